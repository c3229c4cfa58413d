/* The shipped models, built into the program so that it needs no file at run time. */
#include "mlm/model/model.h"

__asm__(".pushsection .rodata\n"
        ".hidden shipped_begin, tiny_begin, tiny_end\n"
        ".global shipped_begin, tiny_begin, tiny_end\n"
        "shipped_begin: .incbin \"" SHIPPED_MODEL "\"\n"
        "tiny_begin: .incbin \"" TINY_MODEL "\"\n"
        "tiny_end:\n"
        ".popsection\n");

extern const unsigned char shipped_begin[], tiny_begin[], tiny_end[];

static Model *model_between(const unsigned char *begin, const unsigned char *end, GError **error)
{
    return model_parse(begin, (size_t)((guintptr)end - (guintptr)begin), error);
}

Model *model_shipped(GError **error)
{
    return model_between(shipped_begin, tiny_begin, error);
}

Model *model_named(const char *name, GError **error)
{
    return !name                       ? model_shipped(error)
           : g_str_equal(name, "tiny") ? model_between(tiny_begin, tiny_end, error)
                                       : model_read(name, error);
}
