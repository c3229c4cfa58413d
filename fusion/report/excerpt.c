#include "fusion/report/excerpt.h"

#include "analysis/contract_use.h"
#include "fusion/io/escape.h"
#include "fusion/io/paths.h"

#include <string.h>

enum { MAX_SHOWN_LINE = 240 };

static GPtrArray *steps_of(Arena *arena, const GPtrArray *trail)
{
    GPtrArray *steps = arena_list(arena);
    for (unsigned i = 0; i < trail->len; i++) {
        const Excerpt *excerpt = trail->pdata[i];
        g_autofree char *path = path_shown(excerpt->place.file->path);
        TrailStep step = {valid_text(arena, path),
                          g_utf8_validate(path, -1, NULL) ? NULL : arena_printf(arena, "%s", path),
                          valid_text(arena, excerpt->function ? excerpt->function->name : NULL),
                          valid_text(arena, excerpt->text), snippet_of(arena, excerpt)};
        g_ptr_array_add(steps, arena_copy(arena, &step, sizeof step));
    }
    return steps;
}

Snippet snippet_of(Arena *arena, const Excerpt *excerpt)
{
    g_autofree char *line = place_line(excerpt->place);
    size_t rest = strlen(line) - MIN(strlen(line), excerpt->place.column - 1);
    unsigned length = excerpt->end - MIN(excerpt->end, excerpt->place.offset);
    return (Snippet){excerpt->place.line, excerpt->place.column, (unsigned)MAX(MIN(rest, length), 1),
                     valid_text(arena, strlen(line) <= MAX_SHOWN_LINE ? line : NULL),
                     excerpt->trail ? steps_of(arena, excerpt->trail) : NULL};
}

Excerpt directive_excerpt(const Directive *directive)
{
    const char *text = directive->place.file->text + directive->place.offset;
    unsigned name = (unsigned)strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    return (Excerpt){.text = directive->text,
                     .place = directive->place,
                     .end = MAX(directive->end, directive->place.offset + name)};
}

Excerpt excerpt_under(Arena *arena, const Directive *directive, const Excerpt *excerpt)
{
    if (excerpt->place.file == directive->place.file)
        return *excerpt;
    Excerpt own = directive_excerpt(directive);
    own.is_write = excerpt->is_write;
    if (!excerpt->place.file)
        return own;
    own.text = excerpt->text;
    own.trail = arena_list(arena);
    Excerpt *first = arena_copy(arena, excerpt, sizeof *excerpt);
    first->trail = NULL;
    g_ptr_array_add(own.trail, first);
    if (excerpt->trail)
        g_ptr_array_extend(own.trail, excerpt->trail, NULL, NULL);
    return own;
}

static const TaskReport *task_of(Arena *arena, const Excerpt *access)
{
    const Directive *task = access->task;
    if (!task)
        return NULL;
    TaskReport report = {valid_text(arena, task->text),
                         task->place.file == access->place.file ? task->place.line : 0};
    return arena_copy(arena, &report, sizeof report);
}

GPtrArray *accesses_of(Arena *arena, const Reason *reason)
{
    GPtrArray *accesses = arena_list(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(reason->accesses) && reason->accesses[i].text; i++) {
        const Excerpt *excerpt = &reason->accesses[i];
        AccessReport access = {
            valid_text(arena, excerpt->text), excerpt->is_write ? ACCESS_KIND_WRITE : ACCESS_KIND_READ,
            snippet_of(arena, excerpt),
            reason->has_counters ? arena_copy(arena, &reason->counters[i], sizeof(long long)) : NULL,
            task_of(arena, excerpt)};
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

ReasonReport *reason_report(Arena *arena, const Reason *reason)
{
    ReasonReport report = {reason->code, valid_text(arena, reason->message), snippet_of(arena, &reason->at),
                           accesses_of(arena, reason), parameters_of(arena, reason)};
    return arena_copy(arena, &report, sizeof report);
}

GPtrArray *contracts_of(Arena *arena, const Program *program, const Node *statement)
{
    g_autoptr(GPtrArray) contracts = contracts_under(program, statement);
    GPtrArray *list = contracts->len > 0 ? arena_list(arena) : NULL;
    for (unsigned i = 0; i < contracts->len; i++) {
        const Contract *contract = contracts->pdata[i];
        ContractReport item = {valid_text(arena, contract->subject), valid_text(arena, contract->path),
                               contract->line};
        g_ptr_array_add(list, arena_copy(arena, &item, sizeof item));
    }
    return list;
}
