#include "fusion/report/excerpt.h"

#include "fusion/io/escape.h"

#include <string.h>

enum { MAX_SHOWN_LINE = 240 };

Snippet snippet_of(Arena *arena, const Excerpt *excerpt)
{
    g_autofree char *line = place_line(excerpt->place);
    size_t rest = strlen(line) - MIN(strlen(line), excerpt->place.column - 1);
    unsigned length = excerpt->end - MIN(excerpt->end, excerpt->place.offset);
    return (Snippet){excerpt->place.line, excerpt->place.column, (unsigned)MAX(MIN(rest, length), 1),
                     valid_text(arena, strlen(line) <= MAX_SHOWN_LINE ? line : NULL)};
}

GPtrArray *accesses_of(Arena *arena, const Reason *reason)
{
    GPtrArray *accesses = arena_list(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(reason->accesses) && reason->accesses[i].text; i++) {
        const Excerpt *excerpt = &reason->accesses[i];
        AccessReport access = {
            valid_text(arena, excerpt->text), excerpt->is_write ? ACCESS_KIND_WRITE : ACCESS_KIND_READ,
            snippet_of(arena, excerpt),
            reason->has_counters ? arena_copy(arena, &reason->counters[i], sizeof(long long)) : NULL};
        g_ptr_array_add(accesses, arena_copy(arena, &access, sizeof access));
    }
    return accesses;
}

GPtrArray *parameters_of(Arena *arena, const Reason *reason)
{
    GPtrArray *parameters = arena_list(arena);
    for (unsigned i = 0; reason->parameters && i < reason->parameters->len; i++) {
        const Binding *binding = reason->parameters->pdata[i];
        Binding copy = {arena_printf(arena, "%s", binding->name), binding->value};
        g_ptr_array_add(parameters, arena_copy(arena, &copy, sizeof copy));
    }
    return parameters;
}
