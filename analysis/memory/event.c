#include "analysis/memory/event.h"

#include "analysis/memory/state.h"

Event *record_event(State *state, EventKind kind, const Node *node)
{
    Target *target = state->target;
    if (!target || state->guard == state->terms->no)
        return NULL;
    Event *event = ARENA_NEW(state->arena, Event, 1);
    *event = (Event){.kind = kind,
                     .guard = state->guard,
                     .node = node,
                     .site = node,
                     .frame = state->frame,
                     .iteration = state->iteration,
                     .subscripts = state->subscripts,
                     .order = target->events->len,
                     .sync = {.scope = state->scope,
                              .held = state->held,
                              .has_waited = term_given(state->terms, state->has_waited, state->guard) !=
                                            state->terms->no}};
    if (target->team) {
        Location count = hidden_location(state, target->team->barriers),
                 last = hidden_location(state, target->team->last_barrier);
        event->sync.barriers = memory_peek(state, &count);
        event->sync.last_barrier = memory_peek(state, &last);
    }
    for (const Frame *frame = state->frame; frame && frame != target->frame; frame = frame->caller)
        event->site = frame->call;
    g_ptr_array_add(target->events, event);
    return event;
}

void record_obstacle(State *state, const Node *node, ReasonCode code, const char *format, ...)
{
    Event *event = record_event(state, EVENT_OBSTACLE, node);
    if (!event)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    event->code = code;
    event->message = arena_printf(state->arena, "%s", message);
}

void record_absence(State *state, const Node *call, const Function *callee)
{
    Event *event = record_event(state, EVENT_OBSTACLE, call);
    if (!event)
        return;
    event->code = REASON_UNKNOWN_CALL;
    event->message =
        arena_printf(state->arena, "`%s` is defined elsewhere, and may have side effects", callee->name);
    event->callee = callee;
}

const char *line_text(const State *state, Place place)
{
    if (!place.file)
        return "a system header";
    if (state->target && state->target->node->place.file == place.file)
        return arena_printf(state->arena, "line %u", place.line);
    g_autofree char *name = g_path_get_basename(place.file->path);
    return arena_printf(state->arena, "line %u of %s", place.line, name);
}

void record_assumption(State *state, const Node *node, Assumption assumption)
{
    Event *event = record_event(state, EVENT_ASSERTION, node);
    if (event)
        event->assumption = arena_copy(state->arena, &assumption, sizeof assumption);
}

void record_use(State *state, const Node *node, Term *value)
{
    Event *event = record_event(state, EVENT_USE, node);
    if (event)
        event->value = value;
}

void record_excess(State *state, const Node *node, Term *part, Term *value)
{
    const Type *type = node->type;
    Target *target = state->target;
    if (!state->team || !target || part->depth > target->depth || !type_is_integer(type) ||
        type->size != type_int.size || (part->kind != TERM_WRAP && part->high <= type_highest(type)))
        return;
    Event *event = record_event(state, EVENT_USE, node);
    if (!event)
        return;
    event->old = part;
    event->value = value;
    target->excesses = target->excesses ? target->excesses : arena_list(state->arena);
    g_ptr_array_add(target->excesses, g_ptr_array_steal_index(target->events, event->order));
}

/* Beyond a few short ways to have waited, all count as such. That only withholds witnesses. */
void record_wait(State *state)
{
    enum { MAX_WAYS = 4, MAX_PARTS = 24 };
    Terms *terms = state->terms;
    if (!state->target)
        return;
    state->has_waited =
        term_not(terms, state->has_waited)->length > MAX_WAYS || state->guard->length > MAX_PARTS
            ? terms->yes
            : term_or(terms, state->has_waited, state->guard);
}

static bool is_marker(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_NAMED;
}

void record_escape(State *state, Term *value)
{
    if (!state->target || !term_find(state->terms, value, is_marker, NULL))
        return;
    g_autoptr(GPtrArray) objects = term_collect(state->terms, value, TERM_OBJECT);
    for (unsigned i = 0; i < objects->len; i++)
        g_hash_table_add(state->target->escaped, base_object(objects->pdata[i]));
}

void record_kept(State *state, const Location *at, Term *value)
{
    Target *target = state->target;
    if (!term_find(state->terms, value, is_marker, NULL))
        return;
    target->kept = target->kept ? target->kept : arena_set(state->arena);
    Store store = {.older = g_hash_table_lookup(target->kept, at->base), .at = *at, .value = value};
    g_hash_table_insert(target->kept, at->base, arena_copy(state->arena, &store, sizeof store));
}

static bool is_load_from(const Term *term, const void *base)
{
    return term->kind == TERM_LOAD && address_base(term->operands[0]) == base;
}

void record_reread(State *state, const Location *at, Term *value)
{
    const Target *target = state->target;
    const Store *store = target && target->kept ? g_hash_table_lookup(target->kept, at->base) : NULL;
    if (!store || (at->type && at->type->kind == TYPE_POINTER &&
                   !term_find(state->terms, value, is_load_from, at->base)))
        return;
    for (; store; store = store->older)
        if (store->at.low < at->high && at->low < store->at.high)
            record_escape(state, store->value);
}
