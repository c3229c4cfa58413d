#include "analysis/memory/access.h"

#include "analysis/facts/liveness.h"
#include "analysis/memory/checkpoint.h"
#include "analysis/memory/own_pointers.h"
#include "analysis/memory/thread_errno.h"
#include "analysis/memory/uniformity.h"
#include "frontend/ast/print.h"

enum { MAX_ALTERNATIVES = 16, NULL_PAGE = 4096 };

typedef struct {
    EventKind kind;
    Term *value;
    const Node *node;
    bool is_partial, is_input;
} Access;

static Term *perform(State *state, const Location *at, const Access *access);

/* An access through `c ? p : q` is one through p or one through q. */
static Term *perform_either(State *state, const Location *at, const Access *access)
{
    Terms *terms = state->terms;
    Term *guard = state->guard, *condition = at->base->operands[0], *values[2] = {NULL, NULL};
    for (unsigned i = 0; i < 2; i++) {
        Term *offset = term_subtract(terms, location_pointer(state, at), at->base);
        Location fresh = location_at(state, term_add(terms, at->base->operands[i + 1], offset), at->type),
                 arm = *at;
        arm.address = fresh.address;
        arm.base = fresh.base;
        arm.is_named = fresh.is_named;
        arm.low = fresh.low;
        arm.high = at->size < 0 ? UNBOUNDED : fresh.high + MAX(at->size - fresh.size, 0);
        state->guard = term_and(terms, guard, i == 0 ? condition : term_not(terms, condition));
        Access own = *access;
        if (own.value) /* an update has read through the same choice */
            own.value = term_replace(terms, own.value, condition, i == 0 ? terms->yes : terms->no);
        bool is_null = at->base->operands[i + 1]->kind == TERM_CONSTANT &&
                       ABS(at->base->operands[i + 1]->value) < NULL_PAGE;
        if (state->guard != terms->no && !is_null)
            values[i] = perform(state, &arm, &own);
    }
    state->guard = guard;
    if (values[0] && values[1])
        return term_select(terms, condition, values[0], values[1]);
    return values[0] ? values[0] : values[1] ? values[1] : state_fresh(state, TERM_OPAQUE, at->type);
}

/* A choice among too many pointers counts as a pointer of its own, unless the judged loop makes the choice.
 */
static bool has_base(const State *state, const Location *at)
{
    return at->base &&
           (at->base->kind != TERM_SELECT || !state->target || at->base->depth < state->target->depth);
}

static void note_obstacles(State *state, const Location *at, const Node *node)
{
    if (!state->target || (has_base(state, at) && !at->is_volatile))
        return;
    const char *text = spell_node(state->arena, node);
    if (at->is_volatile)
        record_obstacle(state, node, REASON_VOLATILE,
                        "`%s` is volatile or atomic, so the order of its accesses may matter", text);
    else
        record_obstacle(state, node, REASON_UNKNOWN_POINTER, "it is not known which object `%s` lies in",
                        text);
}

static bool is_own_variable(const State *state, const Location *at)
{
    const Object *object = base_object(at->base);
    return object && object->is_automatic && at->base->depth >= state->target->depth;
}

static bool is_dead_after_loop(const State *state, const Location *at)
{
    const Object *object = base_object(at->base);
    return at->is_named && object && !object->is_exposed &&
           !is_live_after(state->usage, state->target->node, object->variable);
}

static void note_stored(State *state, Event *event, Term *value)
{
    const Location *at = &event->at;
    bool is_own = is_own_variable(state, at);
    if (!is_own || base_object(at->base)->sharing == SHARING_REDUCTION)
        event->old = thread_view(state, memory_peek(state, at));
    if (!address_base(value) && at->type && at->type->kind != TYPE_RECORD)
        return;
    if (is_own || is_dead_after_loop(state, at))
        record_kept(state, at, value);
    else
        record_escape(state, value);
}

static bool is_call(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL;
}

static Term *perform_on_errno(State *state, const Location *at, const Access *access)
{
    if (!node_find(access->node, is_call, NULL))
        record_obstacle(state, access->node, REASON_THREAD_LOCAL,
                        "a pointer to `errno` may lead to that of another thread");
    if (access->kind == EVENT_READ)
        return errno_read(state, at, access->node);
    errno_write(state, at, access->value, access->node);
    return state->terms->no;
}

static Term *perform(State *state, const Location *at, const Access *access)
{
    if (at->base && at->base->kind == TERM_SELECT && at->base->pieces <= MAX_ALTERNATIVES)
        return perform_either(state, at, access);
    if (base_object(at->base) && base_object(at->base)->hidden == STATE_ERRNO)
        return perform_on_errno(state, at, access);
    note_obstacles(state, at, access->node);
    Location place = *at;
    if (!has_base(state, at))
        place.base = NULL;
    bool is_read = access->kind == EVENT_READ;
    Term *value =
        is_read ? thread_view(state, own_pointer(state, &place, memory_peek(state, &place))) : access->value;
    if (is_read && state->target && state->target->data_reads &&
        g_hash_table_contains(state->target->data_reads, access->node))
        value = state_fresh(state, TERM_OPAQUE, at->type);
    state->exchanges += place.is_volatile;
    Event *event = place.base ? record_event(state, access->kind, access->node) : NULL;
    if (event) {
        event->at = place;
        event->value = value;
        event->is_partial = access->is_partial || place.is_bit_field;
    }
    if (is_read) {
        record_reread(state, &place, value);
        return value;
    }
    note_published(state, &place, value);
    if (event && value)
        note_stored(state, event, value);
    if (!place.base)
        access_anything(state, false);
    else
        memory_put(state, &place, value)->is_input = access->is_input;
    return state->terms->no;
}

Term *access_read(State *state, const Location *at, const Node *node)
{
    Term *value = perform(state, at, &(Access){.kind = EVENT_READ, .node = node});
    if (term_is_leaf(value) && !g_hash_table_contains(state->names, value))
        state_note(state, state->names, value, (void *)node);
    return value;
}

void access_write(State *state, const Location *at, Term *value, const Node *node)
{
    perform(state, at, &(Access){.kind = EVENT_WRITE, .value = value, .node = node});
}

void access_may_write(State *state, const Location *at, bool is_input, const Node *node)
{
    perform(state, at,
            &(Access){.kind = EVENT_WRITE, .node = node, .is_partial = true, .is_input = is_input});
}

Store *access_anything(State *state, bool is_everything)
{
    Location anywhere = location_anywhere(is_everything);
    if (state->target)
        state->target->has_unseen_writes = true;
    return memory_put(state, &anywhere, NULL);
}
