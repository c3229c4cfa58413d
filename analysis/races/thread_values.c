#include "analysis/races/thread_values.h"

#include "analysis/clauses/privatize.h"

static bool is_from_before(const Term *term, const void *copy)
{
    return term->kind == TERM_LOAD && !term->data && address_base(term->operands[0]) == copy;
}

static bool is_serial_write(const Node *use, const GPtrArray *events)
{
    const Node *whole = lvalue_extent(use);
    if (!node_is_target(whole) && whole->parent->op != OP_ADDRESS && whole->type->kind != TYPE_ARRAY)
        return false;
    for (unsigned i = 0; i < events->len; i++)
        if (node_contains(((const Event *)events->pdata[i])->node, use))
            return false;
    Construct by_one = OMP_MASTER | OMP_SINGLE | OMP_SECTIONS;
    while (use && !node_has_construct(use, &(Construct){OMP_PARALLEL | by_one}))
        use = use->parent;
    return !use || node_has_construct(use, &by_one);
}

/* Without `copyin`, only the first thread has what the code before the region left (OpenMP 5.2, 5.2). */
static void check_threadprivate(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    State *state = query->state;
    const Variable *variable = group->object->variable;
    const Access *read = first_access(group, false);
    if (!read || variable->type->is_const || !state->usage->variables[variable->index].is_written)
        return;
    Location at =
        read->event->at.address == group->base ? read->event->at : location_of_variable(state, variable);
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(Pair));
    if (!term_find(query->terms, memory_peek(state, &at), is_from_before, group->base) ||
        (group->is_written && !find_flows(query, group, flows)))
        return;
    bool is_set_alone = false;
    for (unsigned i = 0; variable->uses && i < variable->uses->len; i++)
        is_set_alone |= is_serial_write(variable->uses->pdata[i], query->target.events);
    if (is_set_alone)
        record_doubt(
            race, REASON_THREAD_LOCAL, read->event,
            query_printf(
                query,
                "`%s` is threadprivate, and without `copyin` not all threads have the value that one gave it",
                variable->name));
    else if (!group->is_written)
        query_assume(query, ASSUME_SAME_IN_THREADS, variable->name);
}

static bool picks_thread(const Term *term, const void *team)
{
    return term->kind == TERM_CHANCE || term == ((const Team *)team)->iteration->counter;
}

/* As `single` does without `copyprivate`. */
static bool is_set_by_some(const RaceQuery *race, const Group *group)
{
    State *state = race->query->state;
    for (unsigned i = state->trail->len; i-- > 0;) {
        const Store *store = state->trail->pdata[i];
        if (store->at.base != group->base)
            continue;
        Term *when = term_given(state->terms, store->guard, state->guard);
        if (when != state->terms->no && term_find(state->terms, when, picks_thread, race->team))
            return true;
        if (when == state->terms->yes && store->at.size == group->object->variable->type->size)
            break;
    }
    return false;
}

void check_thread_values(RaceQuery *race, const Group *group)
{
    const Variable *variable = group->object->variable;
    if (!group->is_written && is_set_by_some(race, group))
        record_doubt(race, REASON_MAY_CARRY, first_access(group, false)->event,
                     query_printf(race->query,
                                  "only some threads have set their own `%s`, so what an iteration reads "
                                  "depends on the schedule",
                                  variable->name));
    else if (variable->is_thread_local)
        check_threadprivate(race, group);
}

/* The thread's number in an address only picks its own memory. */
static bool is_computed_from(Term *value, const Term *thread, unsigned visit)
{
    if (value->visit == visit || term_is_leaf(value))
        return value == thread;
    value->visit = visit;
    for (unsigned i = 0; i < value->count; i++)
        if (is_computed_from(value->operands[i], thread, visit))
            return true;
    return false;
}

void check_thread_results(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    for (unsigned i = 0; i < group->accesses->len && query->target.thread; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        if (event->kind == EVENT_WRITE && event->value &&
            !term_mentions(query->terms, event->at.address, query->target.thread) &&
            is_computed_from(event->value, query->target.thread, ++query->terms->visit))
            query_assume(query, ASSUME_ANY_THREAD, query_text(query, event->node));
    }
}
