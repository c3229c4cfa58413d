#include "analysis/dependence/nonlinear_test.h"

/* A guard bounds a counter with a variable step, and does not say that it moves in whole steps. */
static Term *takes_whole_steps(const LoopQuery *query, const Access *access)
{
    Terms *terms = query->terms;
    Term *facts = terms->yes;
    for (const Iteration *iteration = access->event->iteration;
         iteration && iteration->depth >= query->target.depth; iteration = iteration->outer) {
        if (iteration->gap == terms->yes || !iteration->is_bounded)
            continue;
        Term *steps = term_intern(terms, (Term){.kind = TERM_COUNTER,
                                                .data = iteration->counter,
                                                .value = -1,
                                                .depth = iteration->depth,
                                                .high = UNBOUNDED});
        Term *reached = term_add(terms, iteration->first, term_multiply(terms, iteration->gap, steps));
        facts = term_and(terms, facts, term_equal(terms, iteration->counter, reached));
    }
    return facts;
}

bool never_meet(const LoopQuery *query, const Pair *pair, Term *conflict, Term *guards)
{
    Terms *terms = query->terms;
    if (query->seeks_witness)
        return false;
    Term *steps = term_and(terms, takes_whole_steps(query, pair->first),
                           second(query, takes_whole_steps(query, pair->second)));
    Term *given = term_and(terms, term_and(terms, steps, guards), query->iteration->entry);
    if (given == terms->no || conflict == terms->no)
        return true;
    Term *failure = term_apply(terms, APPLY_OTHER, NULL, NULL, (Term *[]){conflict, given}, 2);
    if (g_hash_table_contains(query->settled, failure))
        return false;
    bool is_never = solver_never_nonlinear(query->state->solver, conflict, given, query->target.depth);
    if (!is_never)
        g_hash_table_add(query->settled, failure);
    return is_never;
}
