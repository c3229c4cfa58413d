#include "analysis/races/commutativity.h"

#include "analysis/clauses/privatize.h"
#include "analysis/clauses/reduction.h"
#include "analysis/facts/liveness.h"
#include "analysis/memory/operators.h"
#include "analysis/races/conflicts.h"
#include "analysis/races/schedule.h"

static Term *may_swap(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    Terms *terms = race->query->terms;
    bool is_kept_apart = depends_on_thread(race, pair) ||
                         (holds_lock(race, pair->first->event) && holds_lock(race, pair->second->event));
    if (!is_kept_apart || is_ordered(race, pair, race->team ? OMPC_THREADS : OMPC_SIMD, mode))
        return terms->no;
    if (race->doacross && mode == UNDER)
        return terms->no;
    return race->team &&
                   !(mode == OVER && (has_any_order(race->directive) || race->scope->has_lanes != terms->no))
               ? term_and(terms, has_several_threads(race, mode), in_different_chunks(race, mode))
               : terms->yes;
}

Operator update_operator(const Event *event)
{
    const Node *node = event->node, *update = node->parent;
    if (event->update != OP_NONE)
        return event->update;
    if (!node_is_target(node) || node_value_is_used(update) || !node->type || node->type->kind == TYPE_BOOL)
        return OP_NONE;
    if (node_is_step(update) || update->op == OP_SUBTRACT)
        return OP_ADD;
    bool rounds = type_is_integer(node->type) && !type_is_integer(update->children[1]->type);
    bool commutes = update->op == OP_ADD || update->op == OP_MULTIPLY ||
                    (update->op >= OP_BIT_AND && update->op <= OP_BIT_XOR);
    return commutes && !rounds ? update->op : OP_NONE;
}

static bool commute(const LoopQuery *query, const Pair *pair)
{
    const Event *a = pair->first->event, *b = pair->second->event;
    bool store_the_same =
        pair->first->is_write && a->value && a->value == b->value && a->value->depth < query->target.depth;
    return types_are_alike(a->at.type, b->at.type) &&
           (store_the_same || (update_operator(a) != OP_NONE && update_operator(a) == update_operator(b)));
}

static bool is_disturbance(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_DISTURBED;
}

static bool chooses_place(const LoopQuery *query, const Event *draw)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = draw->order + 1; i < events->len && draw->old->depth >= query->target.depth; i++) {
        const Event *write = events->pdata[i];
        if (write->kind == EVENT_WRITE && write->at.address &&
            term_mentions(query->terms, write->at.address, draw->old))
            return true;
    }
    return false;
}

/* Counters that hand out tickets, lists, and updates that first look at what is there, are written for any
 * order. */
static bool expects_any_order(const LoopQuery *query, const Group *group)
{
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        const Event *event = access->event;
        if (!access->is_write)
            continue;
        if (!event->value || !event->old || event->at.field || !event->at.type ||
            event->at.type->kind == TYPE_POINTER ||
            term_find(query->terms, access->guard, is_disturbance, NULL))
            return true;
        Term *step = term_subtract(query->terms,
                                   event->value->kind == TERM_WRAP ? event->value->operands[0] : event->value,
                                   event->old);
        if (step->kind == TERM_CONSTANT || chooses_place(query, event) ||
            (!first_access(group, false) && event->value->depth < query->target.depth))
            return true;
    }
    return false;
}

static Term *carries_value(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    const LoopQuery *query = race->query;
    if (depends_on_thread(race, pair) || (!pair->first->is_write && pair->order == ORDER_FORWARD))
        return query->terms->no;
    return may_swap(race, pair, mode);
}

/* Which store comes last matters only if they differ. */
static Term *leaves_other_value(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    Terms *terms = race->query->terms;
    Term *own = pair->first->event->value, *other = pair->second->event->value;
    if (!own || !other || !pair->first->event->at.type)
        return terms->no;
    Term *differ = compare(race->query->state, OP_NOT_EQUAL, pair->first->event->at.type, own,
                           second(race->query, other));
    return term_and(terms, carries_value(race, pair, mode), differ);
}

bool updates_commute(const LoopQuery *query, const Group *group, const GArray *pairs)
{
    Reduction reduction = REDUCE_NONE;
    bool all_commute = are_all_pairs(pairs);
    for (unsigned i = 0; i < pairs->len; i++)
        all_commute &= commute(query, &g_array_index(pairs, Pair, i));
    return all_commute || find_reduction(query, group, &reduction) == ANSWER_YES;
}

void assume_any_order(LoopQuery *query, const GArray *pairs)
{
    query_assume(query, ASSUME_ANY_ORDER,
                 query_text(query, g_array_index(pairs, Pair, 0).second->event->node));
}

/* Each thread's last value in a place of its own is no result that a sequential loop could have. */
static bool needs_order(RaceQuery *race, const Group *group, const GArray *pairs, GArray *flows)
{
    LoopQuery *query = race->query;
    if (updates_commute(query, group, pairs))
        return false;
    bool is_per_thread = true;
    for (unsigned i = 0; i < pairs->len; i++)
        is_per_thread &= depends_on_thread(race, &g_array_index(pairs, Pair, i));
    find_flows(query, group, flows);
    const Variable *variable = clause_variable(query, group);
    return flows->len > 0 ||
           !(is_per_thread ||
             (variable && !is_live_after(query->state->usage, race->directive->statement, variable)));
}

void check_order(RaceQuery *race, const Group *group)
{
    LoopQuery *query = race->query;
    g_autoptr(GArray) pairs = find_parallel_pairs(race, group, may_swap),
                      flows = g_array_new(FALSE, FALSE, sizeof(Pair));
    if (pairs->len == 0 || check_streams(race, group, pairs) || !needs_order(race, group, pairs, flows))
        return;
    Reduction reduction = REDUCE_NONE;
    bool is_result = !first_access(group, false);
    if (!expects_any_order(query, group) && find_reduction(query, group, &reduction) == ANSWER_NO &&
        (is_result ? find_witness(race, group, pairs, leaves_other_value) != NULL
                   : find_flow_witness(race, group, flows, carries_value))) {
        query->verdict.reason.message = query_printf(query, "%s; mutual exclusion does not keep that order",
                                                     query->verdict.reason.message);
        take_flaw(race, RACE_ORDER_DEPENDENCE, group_subject(group));
    } else {
        assume_any_order(query, pairs);
    }
}
