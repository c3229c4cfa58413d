/* The command line for libclang. Only flags known to change what a file means are kept: others are errors
 * if GCC alone has them, and some write files. */
#include "frontend/source/flags.h"

#include "frontend/ast/pattern.h"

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
    "-std=*",
    "--target=*",
    "-ansi",
    "-nostdinc",
    "-pthread",
    "-m32",
    "-m64",
    "-march=*",
    "-mavx",
    "-mavx2",
    "-mavx512*",
    "-msse",
    "-msse2",
    "-msse3",
    "-msse4*",
    "-mssse3",
    "-mfma",
    "-fsigned-char",
    "-funsigned-char",
    "-fshort-enums",
    "-fshort-wchar",
    "-fpack-struct*",
    "-fms-extensions",
    "-fgnu89-inline",
    "-ffreestanding",
    "-trigraphs",
    "-fstrict-aliasing",
    "-fno-strict-aliasing",
    "-fwrapv",
    "-fno-strict-overflow",
};

static bool names_path(const char *flag)
{
    return !g_str_equal(flag, "-D") && !g_str_equal(flag, "-U") && !g_str_equal(flag, "-target");
}

/* A file to include that is not in the folder is sought along the include path. */
static void add_valued(GStrvBuilder *kept, const char *flag, const char *value, const char *folder)
{
    g_autofree char *path = folder && names_path(flag) && value[0] != '='
                                ? g_build_filename(g_path_is_absolute(value) ? "/" : folder, value, NULL)
                                : NULL;
    bool is_file = g_str_equal(flag, "-include") || g_str_equal(flag, "-imacros");
    g_strv_builder_add_many(kept, flag,
                            path && (!is_file || g_file_test(path, G_FILE_TEST_EXISTS)) ? path : value, NULL);
}

/* Returns how many arguments the flag takes up. */
static unsigned add_flag(GStrvBuilder *kept, const char *flag, const char *next, const char *folder)
{
    if (g_str_equal(flag, "-include-pch"))
        return next ? 2 : 1;
    for (size_t i = 0; i < G_N_ELEMENTS(valued_flags); i++) {
        if (!g_str_has_prefix(flag, valued_flags[i]))
            continue;
        const char *joined = flag + strlen(valued_flags[i]);
        if (joined[0] || next)
            add_valued(kept, valued_flags[i],
                       !joined[0] ? next : joined + g_str_has_prefix(flag, "--sysroot="), folder);
        return joined[0] || !next ? 1 : 2;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(kept_patterns); i++)
        if (matches_pattern(kept_patterns[i], flag))
            g_strv_builder_add(kept, flag);
    return 1;
}

char **flags_that_matter(const char *const *flags, const char *folder)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (; flags && *flags; flags++)
        if (!g_str_equal(*flags, "-Xclang") && !g_str_equal(*flags, "-Xpreprocessor"))
            g_ptr_array_add(words, (void *)*flags);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (unsigned i = 0; i < words->len;)
        i += add_flag(kept, words->pdata[i], i + 1 < words->len ? words->pdata[i + 1] : NULL, folder);
    return g_strv_builder_end(kept);
}

char **flags_joined(char *const *first, char *const *second)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (first)
        g_strv_builder_addv(builder, (const char **)first);
    if (second)
        g_strv_builder_addv(builder, (const char **)second);
    return g_strv_builder_end(builder);
}

GPtrArray *parser_arguments(Program *program, const char *const *flags)
{
    GPtrArray *arguments = arena_list(program->arena);
    g_auto(GStrv) kept = flags_that_matter(flags, NULL);
    program->strict_aliasing = true;
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_flags); i++)
        g_ptr_array_add(arguments, (void *)fixed_flags[i]);
    for (char **flag = kept; *flag; flag++) {
        if (g_str_equal(*flag, "-fstrict-aliasing") || g_str_equal(*flag, "-fno-strict-aliasing"))
            program->strict_aliasing = g_str_equal(*flag, "-fstrict-aliasing");
        if (g_str_equal(*flag, "-fwrapv") || g_str_equal(*flag, "-fno-strict-overflow"))
            program->signed_overflow_wraps = true;
        g_ptr_array_add(arguments, arena_copy(program->arena, *flag, strlen(*flag) + 1));
    }
    return arguments;
}
