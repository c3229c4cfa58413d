/* The command line for libclang. Only flags known to change what a file means are kept: others are errors
 * if GCC alone has them, and some write files. */
#include "frontend/reader.h"

#include <string.h>

static const char *const fixed_flags[] = {
    "-xc",
    "-ferror-limit=0",
    /* With -fopenmp, libclang hides the bodies of constructs. Later values than this one break omp.h. */
    "-D_OPENMP=201511",
    /* Typo correction would put other names in the tree than the source has. */
    "-fno-spell-checking",
    /* What GCC 12 accepts with a warning. */
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-function-pointer-types",
    "-Wno-return-type",
};

/* Their value is joined to them, or is the next argument. */
static const char *const valued_flags[] = {
    "-I",      "-D",         "-U",        "-include",  "-imacros", "-isystem",
    "-iquote", "-idirafter", "-isysroot", "--sysroot", "-target",
};

static const char *const kept_patterns[] = {
    "-std=*",        "--target=*",     "-ansi",           "-nostdinc",       "-pthread",
    "-m32",          "-m64",           "-march=*",        "-mavx*",          "-msse*",
    "-mssse3",       "-mfma",          "-fsigned-char",   "-funsigned-char", "-fshort-enums",
    "-fshort-wchar", "-fpack-struct*", "-fms-extensions", "-fgnu89-inline",  "-ffreestanding",
    "-trigraphs",
};

static void keep(Reader *reader, const char *flag)
{
    g_ptr_array_add(reader->arguments, (void *)flag);
}

/* Returns how many arguments the flag takes up. */
static unsigned read_flag(Reader *reader, const char *flag, const char *next)
{
    Program *program = reader->program;
    if (g_str_equal(flag, "-fstrict-aliasing") || g_str_equal(flag, "-fno-strict-aliasing"))
        program->strict_aliasing = g_str_equal(flag, "-fstrict-aliasing");
    if (g_str_equal(flag, "-fwrapv") || g_str_equal(flag, "-fno-strict-overflow"))
        program->signed_overflow_wraps = true;
    for (size_t i = 0; i < G_N_ELEMENTS(valued_flags); i++) {
        if (!g_str_has_prefix(flag, valued_flags[i]))
            continue;
        bool is_joined = strlen(flag) > strlen(valued_flags[i]);
        if (is_joined || next)
            keep(reader, flag);
        if (is_joined || !next)
            return 1;
        keep(reader, next);
        return 2;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(kept_patterns); i++)
        if (g_pattern_match_simple(kept_patterns[i], flag))
            keep(reader, flag);
    return 1;
}

void read_flags(Reader *reader, const char *const *flags)
{
    reader->program->strict_aliasing = true;
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_flags); i++)
        keep(reader, fixed_flags[i]);
    while (flags && *flags)
        flags += read_flag(reader, flags[0], flags[1]);
}
