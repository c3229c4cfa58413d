#include "frontend/parse.h"

#include "frontend/clang/unit.h"
#include "frontend/cxx/dialect.h"
#include "frontend/source/command_line.h"
#include "frontend/source/fragment.h"
#include "frontend/source/limits.h"
#include "frontend/source/read_source.h"

/* One of them may be what the file needs. */
static void name_left_out(Program *program, char *const *settled)
{
    g_auto(GStrv) flags = flags_noted(settled, NOTE_LEFT_OUT);
    if (program->errors->len == 0 || !flags[0])
        return;
    g_autofree char *list = g_strjoinv(" ", flags);
    CompileError *first = program->errors->pdata[0];
    first->message = arena_printf(program->arena, "%s (read without %s)", first->message, list);
}

/* libclang keeps its reason to itself. */
static void name_given(GError **error, char *const *settled)
{
    if (!error || !*error || !g_str_has_suffix((*error)->message, "flags"))
        return;
    GString *message = g_string_append_c(g_string_new((*error)->message), ':');
    for (; *settled; settled++)
        if (!g_str_has_prefix(*settled, NOTE))
            g_string_append_printf(message, " %s", *settled);
    g_free((*error)->message);
    (*error)->message = g_string_free(message, FALSE);
}

static Program *parse_text(const char *path, const char *text, const char *const *flags, unsigned extras,
                           GError **error)
{
    g_auto(GStrv) settled = flags_settled(flags, &(FlagOrigin){0}, error);
    if (!settled)
        return NULL;
    g_autoptr(Program) program = program_new();
    program->has_origins = extras & PARSE_ORIGINS;
    program->has_all_digests = extras & PARSE_DIGESTS;
    program->is_cxx = is_read_as_cxx(path, settled);
    if (!read_unit(program, path, text, parser_arguments(program, settled),
                   program->is_cxx ? cxx_dialect() : NULL, error)) {
        name_given(error, settled);
        return NULL;
    }
    name_left_out(program, settled);
    for (unsigned i = program->inputs->len; i-- > 0;)
        if (is_wrapper(((const Input *)program->inputs->pdata[i])->path))
            g_ptr_array_remove_index(program->inputs, i);
    return g_steal_pointer(&program);
}

Program *program_parse_text(const char *path, const char *text, const char *const *flags, GError **error)
{
    return parse_text(path, text, flags, 0, error);
}

Program *program_parse_with(const char *path, const char *const *flags, unsigned extras, GError **error)
{
    g_autofree char *text = read_source(path, error);
    g_autoptr(Program) program =
        text && is_within_limits(text, error) ? parse_text(path, text, flags, extras, error) : NULL;
    unsigned start = 0;
    g_autofree char *wrapped =
        program && program->errors->len > 0 && !program->is_cxx ? fragment_in_function(text, &start) : NULL;
    if (!wrapped)
        return g_steal_pointer(&program);
    Program *fragment = parse_text(path, wrapped, flags, extras & PARSE_DIGESTS, error);
    if (fragment)
        fragment_unwrap(fragment, text, start);
    return fragment;
}

Program *program_parse(const char *path, const char *const *flags, GError **error)
{
    return program_parse_with(path, flags, 0, error);
}

void keep_standard_input(void)
{
    g_free(read_source(STANDARD_INPUT, NULL));
}

char *parser_version(void)
{
    return libclang_version();
}
