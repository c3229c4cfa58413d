#include "analysis/memory/event.h"

#include "analysis/memory/state.h"

Event *record_event(Machine *machine, EventKind kind, const Node *node)
{
    Target *target = machine->target;
    if (!target || machine->guard == machine->terms->no)
        return NULL;
    Event *event = ARENA_NEW(machine->arena, Event, 1);
    *event = (Event){.kind = kind,
                     .guard = machine->guard,
                     .node = node,
                     .site = node,
                     .frame = machine->frame,
                     .run = machine->run,
                     .subscripts = machine->subscripts,
                     .order = target->events->len,
                     .standing = {.scope = machine->scope,
                                  .holds = machine->holds,
                                  .has_waited = term_given(machine->terms, machine->has_waited,
                                                           machine->guard) != machine->terms->no}};
    if (target->team) {
        Location count = hidden_location(machine, target->team->barriers),
                 last = hidden_location(machine, target->team->last_barrier);
        event->standing.barriers = memory_peek(machine, &count);
        event->standing.last_barrier = memory_peek(machine, &last);
    }
    for (const Frame *frame = machine->frame; frame && frame != target->frame; frame = frame->caller)
        event->site = frame->call;
    g_ptr_array_add(target->events, event);
    return event;
}

void record_obstacle(Machine *machine, const Node *node, ReasonCode code, const char *format, ...)
{
    Event *event = record_event(machine, EVENT_OBSTACLE, node);
    if (!event)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    event->code = code;
    event->message = arena_printf(machine->arena, "%s", message);
}

void record_use(Machine *machine, const Node *node, Term *value)
{
    Event *event = record_event(machine, EVENT_USE, node);
    if (event)
        event->value = value;
}

static bool is_marker(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_NAMED;
}

void record_escape(Machine *machine, Term *value)
{
    if (!machine->target || !term_find(machine->terms, value, is_marker, NULL))
        return;
    g_autoptr(GPtrArray) objects = term_collect(machine->terms, value, TERM_OBJECT);
    for (unsigned i = 0; i < objects->len; i++)
        g_hash_table_add(machine->target->escaped, base_object(objects->pdata[i]));
}
