#include "frontend/source/command_line.h"

#include "frontend/source/flag_table.h"
#include "frontend/source/flags.h"

#include <string.h>

#define WRAPPERS "/loopjury-wrappers"
#define WRAPPER(header, macro, instead)                                                                      \
    {WRAPPERS "/" header, "#pragma push_macro(\"" macro "\")\n#undef " macro "\n" instead                    \
                          "#include_next <" header ">\n#pragma pop_macro(\"" macro "\")\n"}

/* Under -O, glibc replaces functions by inline bodies, macros and checked variants. Those do the same, but
 * are not the functions whose effects are known. From OpenMP 5.0 on, Clang's omp.h needs -fopenmp. */
static const Wrapper wrappers[] = {
    WRAPPER("features.h", "__OPTIMIZE__", ""),
    WRAPPER("ctype.h", "__OPTIMIZE__", ""),
    WRAPPER("libintl.h", "__OPTIMIZE__", ""),
    WRAPPER("netinet/in.h", "__OPTIMIZE__", ""),
    WRAPPER("omp.h", "_OPENMP", "#define _OPENMP 201511\n"),
    {0},
};

static const char *const fixed_flags[] = {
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

/* What g++ 12 accepts, with a warning or without. */
static const char cxx_flags[] =
    "-xc++ -Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal "
    "-Wno-dynamic-exception-spec -Wno-enum-constexpr-conversion -Wno-invalid-constexpr";

const Wrapper *header_wrappers(void)
{
    return wrappers;
}

bool is_wrapper(const char *path)
{
    return g_str_has_prefix(path, WRAPPERS "/");
}

/* The last flag of either list decides. */
static bool is_on(char *const *flags, const char *on, const char *off, bool otherwise)
{
    for (; *flags; flags++)
        otherwise = is_listed(on, *flags) || (otherwise && !is_listed(off, *flags));
    return otherwise;
}

static void add_words(Program *program, GPtrArray *arguments, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++)
        g_ptr_array_add(arguments, arena_copy(program->arena, *word, strlen(*word) + 1));
}

GPtrArray *parser_arguments(Program *program, char *const *settled)
{
    program->strict_aliasing = is_on(settled, "-fstrict-aliasing", "-fno-strict-aliasing", true);
    program->signed_overflow_wraps = is_on(settled, "-fwrapv", "-fno-wrapv", false) ||
                                     is_on(settled, "-fno-strict-overflow", "-fstrict-overflow", false);
    program->asks_for_openmp = is_on(settled, "-fopenmp -fopenmp=* -qopenmp -fiopenmp", "-fno-openmp", false);
    GPtrArray *arguments = arena_list(program->arena);
    add_words(program, arguments, program->is_cxx ? cxx_flags : "-xc");
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_flags); i++)
        g_ptr_array_add(arguments, (void *)fixed_flags[i]);
    if (is_on(settled, "-O* -fopenmp-version=*", "", false))
        add_words(program, arguments, "-isystem " WRAPPERS);
    /* Alone, this turns on the simd directives, and not the macro. */
    if (is_on(settled, "-fopenmp-simd -qopenmp-simd", "-fno-openmp-simd", false) && !program->asks_for_openmp)
        add_words(program, arguments, "-U_OPENMP");
    for (char *const *flag = settled; *flag; flag++) {
        const char *translation = flag_translation(*flag);
        /* One set of flags may serve files of both languages. */
        if (g_str_has_prefix(*flag, "-std=") ? (strstr(*flag, "++") != NULL) != program->is_cxx
                                             : program->is_cxx && g_str_equal(*flag, "-fgnu89-inline"))
            continue;
        if (g_str_equal(*flag, "-include")) /* the driver would take a precompiled one that lies beside it */
            add_words(program, arguments, "-Xclang -include -Xclang");
        else if (translation)
            add_words(program, arguments, translation);
        else if (!g_str_has_prefix(*flag, NOTE))
            g_ptr_array_add(arguments, arena_copy(program->arena, *flag, strlen(*flag) + 1));
    }
    return arguments;
}
