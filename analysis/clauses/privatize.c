#include "analysis/clauses/privatize.h"

#include "analysis/dependence/exposed_reads.h"
#include "analysis/dependence/private_stack.h"
#include "analysis/dependence/verdict.h"
#include "analysis/facts/liveness.h"

enum { MAX_FLOWS = 8 };

/* Whether every iteration that gets to the read has first made all the stores that this write makes in any.
 * That needs no look at the subscripts. */
static bool is_renewed_for(const LoopQuery *query, const Access *write, const Access *read)
{
    Terms *terms = query->terms;
    const Event *event = write->event;
    if (event->is_partial || event->at.size < 0 || event->order > read->event->order || !write->offset ||
        event->at.base->depth >= query->target.depth || event->frame->recursion ||
        shared_depth(event->iteration, read->event->iteration) > query->target.depth)
        return false;
    Term *besides = term_given(terms, write->guard, read->guard);
    return besides != terms->no && !term_find(terms, write->offset, differs_by_iteration, query) &&
           !term_find(terms, besides, differs_by_iteration, query);
}

/* Adds the pairs in which the read may get what another iteration wrote. True if it may get the first value.
 */
static bool add_flows(const LoopQuery *query, const Group *group, const Access *read, GArray *flows)
{
    Terms *terms = query->terms;
    Term *uncovered = is_uncovered(query, group, read, OVER);
    if (uncovered != terms->yes &&
        is_impossible(query, uncovered, term_and(terms, read->guard, read->bounds)))
        return false;
    for (Order order = ORDER_BACKWARD;; order = ORDER_FORWARD) {
        for (unsigned i = 0; i < group->accesses->len && flows->len < MAX_FLOWS; i++) {
            Pair pair = {read, group->accesses->pdata[i], order, uncovered};
            if (pair.second->is_write && !pair.second->is_repeat &&
                !is_renewed_for(query, pair.second, read) && may_conflict(query, &pair, false))
                g_array_append_val(flows, pair);
        }
        if (order == ORDER_FORWARD)
            return true;
    }
}

bool find_flows(const LoopQuery *query, const Group *group, GArray *flows)
{
    bool needs_first = false;
    for (unsigned i = 0; i < group->accesses->len && flows->len < MAX_FLOWS; i++) {
        const Access *access = group->accesses->pdata[i];
        /* A repeated read is covered at least as well as the first. */
        if (!access->is_write && !access->is_repeat)
            needs_first |= add_flows(query, group, access, flows);
    }
    return needs_first;
}

bool differs_by_iteration(const Term *term, const void *query)
{
    unsigned depth = ((const LoopQuery *)query)->target.depth;
    return term_is_leaf(term) && term->depth >= depth && (term->kind != TERM_COUNTER || term->depth == depth);
}

/* Whether the last iteration writes the bytes that this write does in any. */
static bool is_rewritten(const LoopQuery *query, const Group *group, const Access *write,
                         bool *is_conditional)
{
    Terms *terms = query->terms;
    if (term_find(terms, write->offset, differs_by_iteration, query))
        return false;
    Term *every = term_given(terms, query->iteration->guard, query->iteration->entry), *uniform = terms->yes;
    g_autoptr(GPtrArray) parts = term_conjuncts(term_given(terms, write->guard, every));
    bool is_uniform = !write->event->is_partial;
    for (unsigned i = 0; i < parts->len; i++) {
        if (term_find(terms, parts->pdata[i], differs_by_iteration, query))
            is_uniform = false;
        else
            uniform = term_and(terms, uniform, parts->pdata[i]);
    }
    *is_conditional |= uniform != terms->yes;
    if (is_uniform)
        return true;
    Event end = {.at = write->event->at,
                 .guard = query->terms->yes,
                 .iteration = query->iteration,
                 .order = G_MAXUINT};
    Access last = {.event = &end, .offset = write->offset, .guard = term_and(terms, every, uniform)};
    Term *uncovered = is_uncovered(query, group, &last, OVER);
    if (query->iteration->is_exact && query->iteration->last)
        uncovered =
            term_and(terms, uncovered, term_equal(terms, query->iteration->counter, query->iteration->last));
    return is_impossible(query, uncovered, last.guard);
}

const Access *write_that_may_be_last(const LoopQuery *query, const Group *group, bool *has_condition)
{
    bool is_always_set = false;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        bool is_conditional = false;
        if (!access->is_write || access->is_repeat)
            continue;
        if (!is_rewritten(query, group, access, &is_conditional))
            return access;
        is_always_set |= !is_conditional && access->event->at.size == group->object->variable->type->size;
    }
    *has_condition = !is_always_set;
    return NULL;
}

Answer try_private(LoopQuery *query, const Group *group, GArray **flows, const Access **last)
{
    const Variable *variable = named_variable(query, group);
    if (!variable)
        return ANSWER_NO;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Pair));
    bool needs_first = find_flows(query, group, found);
    if (found->len > 0) {
        *flows = g_steal_pointer(&found);
        return ANSWER_NO;
    }
    /* An array that the loop only writes is its result, whether or not anything looks at it. */
    bool is_result = !first_access(group, false) && variable->type->kind == TYPE_ARRAY,
         is_conditional = false;
    bool needs_last = is_result || is_live_after(query->state->usage, query->loop, variable);
    *last = needs_last ? write_that_may_be_last(query, group, &is_conditional) : NULL;
    if (*last)
        return is_result ? ANSWER_NO : ANSWER_UNSURE;
    if (!clause_variable(query, group))
        return ANSWER_UNSURE;
    if (needs_last && variable->type->has_const_part) {
        query_doubt(
            query, query->loop, REASON_UNSPELLABLE,
            query_printf(query, "`%s` has a const member, so lastprivate cannot assign it", variable->name));
        return ANSWER_UNSURE;
    }
    if (!reserve_copy(query, variable)) {
        doubt_size(query, variable);
        return ANSWER_UNSURE;
    }
    /* Without an iteration, a last value is unspecified (2.19.4.5) unless it was copied in. */
    if (needs_first || is_conditional || (needs_last && may_not_run(query)))
        query_add_clause(query, CLAUSE_FIRSTPRIVATE, variable->name, NULL);
    if (needs_last)
        query_add_clause(query, CLAUSE_LASTPRIVATE, variable->name, NULL);
    if (!needs_first && !needs_last)
        query_add_clause(query, CLAUSE_PRIVATE, variable->name, NULL);
    return ANSWER_YES;
}
