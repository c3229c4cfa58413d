#include "frontend/source/compiler_command.h"

#include "frontend/source/flag_table.h"
#include "frontend/source/flags.h"
#include "frontend/source/response_file.h"

#include <string.h>

#define NO_MACHINE_CODE                                                                                      \
    "-E -S -M -MM -fsyntax-only -emit-llvm -emit-pch -### --version --help -print-* -dump*"
#define OBSTACLES                                                                                            \
    "--coverage -coverage -fprofile-arcs -fprofile-generate* -fprofile-instr-generate* -fpack-struct*"
#define SECOND_OUTPUTS                                                                                       \
    "-MD -MMD -MP -MG -Wp,-MD,* -Wp,-MMD,* -save-temps* -ftime-* -fopt-info* -fdump-* -fstack-usage -v -H"
#define NOT_FOR_PREPROCESSING                                                                                \
    "-P -C -CC -dD -g* -pedantic* --pedantic* -Werror* -Wl,* -shared* -static* -s -r -rdynamic"
#define NOT_FOR_COMPILING                                                                                    \
    "-Wp,* -fopenmp* -fopenacc -flto* -ffat-lto-objects -ffunction-sections -fpreprocessed -fsanitize*"

typedef struct {
    CompilerCommand *command;
    const char *language; /* the last -x, or NULL */
    bool makes_code, links;
} Splitting;

static void add_to(GPtrArray *list, const char *word, const char *value)
{
    g_ptr_array_add(list, (void *)word);
    if (value)
        g_ptr_array_add(list, (void *)value);
}

/* The object takes the place of a source, so -x must not reach it. */
static void read_operand(Splitting *splitting, const char *word)
{
    CompilerCommand *command = splitting->command;
    bool is_c = splitting->language ? g_str_equal(splitting->language, "c") : g_str_has_suffix(word, ".c");
    splitting->makes_code &= !g_str_equal(word, "-"); /* standard input is read only once */
    if (!is_c && !command->cxx_source &&
        (splitting->language ? g_str_equal(splitting->language, "c++")
                             : language_of_name(word) == LANGUAGE_CXX))
        command->cxx_source = word;
    if (is_c)
        g_ptr_array_add(command->sources, (void *)word);
    if (splitting->language && !is_c)
        add_to(command->linking, "-x", splitting->language);
    g_ptr_array_add(command->linking, is_c ? NULL : (void *)word);
    if (splitting->language && !is_c)
        add_to(command->linking, "-x", "none");
}

/* `next` is the word that holds its value, or NULL if the flag itself does. */
static void read_valued(Splitting *splitting, const ValuedFlag *flag, const char *word, const char *value,
                        const char *next)
{
    CompilerCommand *command = splitting->command;
    if (flag->kind == VALUE_LANGUAGE)
        splitting->language = g_strcmp0(value, "none") == 0 ? NULL : value;
    if (is_listed("-o* --output*", word))
        command->output = value;
    if (g_str_has_prefix(word, "-std="))
        command->standard = word;
    if (flag->kind == VALUE_LANGUAGE || flag->use == FLAG_OUTPUT)
        return;
    add_to(command->linking, word, next);
    add_to(command->preprocessing, word, next);
    if (is_listed("-std* --std* -target --target* --sysroot* -B* --param* -mllvm -Xassembler", word))
        add_to(command->compiling, word, next);
}

static void read_flag(Splitting *splitting, const char *word, const char *next)
{
    CompilerCommand *command = splitting->command;
    splitting->makes_code &= !is_listed(NO_MACHINE_CODE, word);
    splitting->links &= !g_str_equal(word, "-c");
    command->has_openmp =
        is_listed("-fopenmp -fopenmp=*", word) || (command->has_openmp && !g_str_equal(word, "-fno-openmp"));
    if (is_listed(OBSTACLES, word) || (g_str_has_prefix(word, "-fsanitize=") &&
                                       g_regex_match_simple("address|thread|memory|leak", word, 0, 0)))
        command->obstacle = word;
    if (is_listed(SECOND_OUTPUTS " -c", word))
        return;
    add_to(command->linking, word, next);
    if (is_listed(NOT_FOR_PREPROCESSING, word))
        return;
    add_to(command->preprocessing, word, next);
    if (!next && !is_listed(NOT_FOR_COMPILING, word))
        add_to(command->compiling, word, NULL);
}

bool compiler_command_read(Arena *arena, char *const *words, CompilerCommand *command, GError **error)
{
    GPtrArray *all = arena_list(arena);
    for (; *words; words++)
        if (!add_expanded(&(ResponseFiles){arena, NULL, arena_list(arena)}, all, *words, error))
            return false;
    *command = (CompilerCommand){arena_list(arena), arena_list(arena), arena_list(arena),
                                 .linking = arena_list(arena)};
    Splitting splitting = {command, NULL, true, true};
    /* A launcher such as ccache stands before the compiler. */
    unsigned first =
        all->len > 1 && is_listed("*ccache *distcc", all->pdata[0]) && *(const char *)all->pdata[1] != '-';
    GPtrArray *lists[] = {command->preprocessing, command->compiling, command->linking};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_add(lists[i], all->pdata[first]);
    for (unsigned i = first + 1; i < all->len; i++) {
        const char *word = all->pdata[i], *joined = NULL;
        const ValuedFlag *flag = valued_flag(word, &joined);
        bool takes_next = i + 1 < all->len && (flag ? !joined : is_listed("-Xclang -Xpreprocessor", word));
        const char *next = takes_next ? all->pdata[++i] : NULL;
        if (flag)
            read_valued(&splitting, flag, word, joined ? joined : next, next);
        else if (word[0] == '-' && word[1])
            read_flag(&splitting, word, next);
        else
            read_operand(&splitting, word);
    }
    if (!splitting.makes_code)
        g_ptr_array_set_size(command->sources, 0);
    command->cxx_source = splitting.makes_code ? command->cxx_source : NULL;
    command->linking = splitting.links ? command->linking : NULL;
    return true;
}
