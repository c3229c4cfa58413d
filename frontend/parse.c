#include "frontend/parse.h"

#include "frontend/clang/unit.h"
#include "frontend/source/limits.h"
#include "frontend/source/read_source.h"

Program *program_parse_text(const char *path, const char *text, const char *const *flags, GError **error)
{
    g_autoptr(Program) program = program_new();
    bool is_read = read_unit(program, path, text, parser_arguments(program, flags), error);
    return is_read ? g_steal_pointer(&program) : NULL;
}

Program *program_parse(const char *path, const char *const *flags, GError **error)
{
    g_autofree char *text = read_source(path, error);
    return text && is_within_limits(text, error) ? program_parse_text(path, text, flags, error) : NULL;
}

char *parser_version(void)
{
    return libclang_version();
}
