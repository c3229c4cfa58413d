/* The shipped model, built into the program so that it needs no file at run time. */
#include "mlm/model.h"

__asm__(".pushsection .rodata\n"
        ".hidden shipped_begin, shipped_end\n"
        ".global shipped_begin, shipped_end\n"
        "shipped_begin: .incbin \"" SHIPPED_MODEL "\"\n"
        "shipped_end:\n"
        ".popsection\n");

extern const unsigned char shipped_begin[], shipped_end[];

Model *model_shipped(GError **error)
{
    return model_parse(shipped_begin, (size_t)((guintptr)shipped_end - (guintptr)shipped_begin), error);
}
