/* The shipped models, built into the program so that it needs no file at run time. */
#include "mlm/model/model.h"

#define SHIPPED(name, file)                                                                                  \
    __asm__(".pushsection .rodata\n.hidden " #name "_begin, " #name "_end\n.global " #name "_begin, " #name  \
            "_end\n" #name "_begin: .incbin \"" SHIPPED_MODELS file ".safetensors\"\n" #name                 \
            "_end:\n.popsection\n");                                                                         \
    extern const unsigned char name##_begin[], name##_end[];

SHIPPED(default_model, "loopjury")
SHIPPED(outline_model, "outline")
SHIPPED(plain_model, "plain")
SHIPPED(tiny_model, "tiny")

static const struct Shipped {
    const char *name;
    const unsigned char *begin, *end;
} shipped[] = {{"default", default_model_begin, default_model_end},
               {"outline", outline_model_begin, outline_model_end},
               {"plain", plain_model_begin, plain_model_end},
               {"tiny", tiny_model_begin, tiny_model_end}};

static const struct Shipped *shipped_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shipped); i++)
        if (!name || g_str_equal(name, shipped[i].name))
            return &shipped[i];
    return NULL;
}

bool is_shipped_name(const char *name)
{
    return shipped_named(name) != NULL;
}

Model *model_shipped(GError **error)
{
    return model_named(NULL, error);
}

Model *model_named(const char *name, GError **error)
{
    const struct Shipped *own = shipped_named(name);
    return own ? model_parse(own->begin, (size_t)((guintptr)own->end - (guintptr)own->begin), error)
               : model_read(name, error);
}
