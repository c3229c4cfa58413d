#include "analysis/memory/access.h"

#include "analysis/facts/liveness.h"
#include "analysis/memory/checkpoint.h"
#include "analysis/memory/uniformity.h"
#include "frontend/ast/print.h"

enum { MAX_ALTERNATIVES = 16, NULL_PAGE = 4096 };

typedef struct {
    EventKind kind;
    Term *value;
    const Node *node;
    bool is_partial, is_input;
} Access;

static Term *perform(Machine *machine, const Location *at, const Access *access);

/* An access through `c ? p : q` is one through p or one through q. */
static Term *perform_either(Machine *machine, const Location *at, const Access *access)
{
    Terms *terms = machine->terms;
    Term *guard = machine->guard, *condition = at->base->operands[0], *values[2] = {NULL, NULL};
    for (unsigned i = 0; i < 2; i++) {
        Term *offset = term_subtract(terms, location_pointer(machine, at), at->base);
        Location fresh = location_at(machine, term_add(terms, at->base->operands[i + 1], offset), at->type),
                 arm = *at;
        arm.address = fresh.address;
        arm.base = fresh.base;
        arm.is_named = fresh.is_named;
        arm.low = fresh.low;
        arm.high = at->size < 0 ? UNBOUNDED : fresh.high + MAX(at->size - fresh.size, 0);
        machine->guard = term_and(terms, guard, i == 0 ? condition : term_not(terms, condition));
        bool is_null = at->base->operands[i + 1]->kind == TERM_CONSTANT &&
                       ABS(at->base->operands[i + 1]->value) < NULL_PAGE;
        if (machine->guard != terms->no && !is_null)
            values[i] = perform(machine, &arm, access);
    }
    machine->guard = guard;
    if (values[0] && values[1])
        return term_select(terms, condition, values[0], values[1]);
    return values[0] ? values[0] : values[1] ? values[1] : machine_fresh(machine, TERM_OPAQUE, at->type);
}

/* A choice among too many pointers counts as a pointer of its own, unless the judged loop makes the choice.
 */
static bool has_base(const Machine *machine, const Location *at)
{
    return at->base &&
           (at->base->kind != TERM_SELECT || !machine->target || at->base->depth < machine->target->depth);
}

static void note_obstacles(Machine *machine, const Location *at, const Node *node)
{
    if (!machine->target || (has_base(machine, at) && !at->is_volatile))
        return;
    const char *text = spell_node(machine->arena, node);
    if (at->is_volatile)
        record_obstacle(machine, node, REASON_VOLATILE,
                        "`%s` is volatile or atomic, so the order of its accesses may matter", text);
    else
        record_obstacle(machine, node, REASON_UNKNOWN_POINTER, "it is not known which object `%s` lies in",
                        text);
}

static bool is_own_variable(const Machine *machine, const Location *at)
{
    const Object *object = base_object(at->base);
    return object && object->is_automatic && at->base->depth >= machine->target->depth;
}

static bool is_dead_after_loop(const Machine *machine, const Location *at)
{
    const Object *object = base_object(at->base);
    return at->is_named && object && !object->is_exposed &&
           !is_live_after(machine->usage, machine->target->node, object->variable);
}

static Term *perform(Machine *machine, const Location *at, const Access *access)
{
    if (at->base && at->base->kind == TERM_SELECT && at->base->pieces <= MAX_ALTERNATIVES)
        return perform_either(machine, at, access);
    note_obstacles(machine, at, access->node);
    Location place = *at;
    if (!has_base(machine, at))
        place.base = NULL;
    bool is_read = access->kind == EVENT_READ;
    Term *value = is_read ? thread_view(machine, memory_peek(machine, &place)) : access->value;
    machine->exchanges += place.is_volatile;
    Event *event = place.base ? record_event(machine, access->kind, access->node) : NULL;
    if (event) {
        event->at = place;
        event->value = value;
        event->is_partial = access->is_partial || place.is_bit_field;
    }
    if (is_read)
        return value;
    if (event && value && !is_own_variable(machine, &place)) {
        event->old = thread_view(machine, memory_peek(machine, &place));
        if ((address_base(value) || !place.type || place.type->kind == TYPE_RECORD) &&
            !is_dead_after_loop(machine, &place))
            record_escape(machine, value);
    }
    if (!place.base)
        access_anything(machine, false);
    else
        memory_put(machine, &place, value)->is_input = access->is_input;
    return machine->terms->no;
}

Term *access_read(Machine *machine, const Location *at, const Node *node)
{
    Term *value = perform(machine, at, &(Access){.kind = EVENT_READ, .node = node});
    if (term_is_leaf(value) && !g_hash_table_contains(machine->names, value))
        machine_note(machine, machine->names, value, (void *)node);
    return value;
}

void access_write(Machine *machine, const Location *at, Term *value, const Node *node)
{
    perform(machine, at, &(Access){.kind = EVENT_WRITE, .value = value, .node = node});
}

void access_may_write(Machine *machine, const Location *at, bool is_input, const Node *node)
{
    perform(machine, at,
            &(Access){.kind = EVENT_WRITE, .node = node, .is_partial = true, .is_input = is_input});
}

Store *access_anything(Machine *machine, bool is_everything)
{
    Location anywhere = location_anywhere(is_everything);
    if (machine->target)
        machine->target->has_unseen_writes = true;
    return memory_put(machine, &anywhere, NULL);
}
