#include "analysis/clauses/reduction_cases.h"

#include "analysis/clauses/trial_run.h"

enum { MAX_ACCESSES = 24, MAX_CHOICES = 8 };

/* The value at the end of an iteration of the one loop that holds all accesses, or NULL. */
static Term *final_value(const LoopQuery *query, const Fold *fold, const Group *group, Term *old)
{
    const Event *first = ((const Access *)group->accesses->pdata[0])->event;
    Term *value = old;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        if (event->iteration != first->iteration || event->at.address != first->at.address || !event->value ||
            event->is_partial)
            return NULL;
        if (event->kind == EVENT_WRITE)
            value = term_select(query->terms, term_given(query->terms, event->guard, first->iteration->guard),
                                event->value, value);
    }
    /* Once the old value is fixed, nothing else may depend on it. */
    return is_tainted(fold, term_replace(query->terms, value, old, query->terms->no)) ||
                   is_tainted(fold, term_replace(query->terms, value, old, query->terms->yes))
               ? NULL
               : value;
}

static bool is_choice(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_SELECT;
}

/* The solver takes few cases at once, so choices are made here. */
static bool never(const LoopQuery *query, Term *condition, unsigned choices)
{
    Terms *terms = query->terms;
    Term *choice = choices > 0 ? term_find(terms, condition, is_choice, NULL) : NULL;
    if (!choice)
        return is_impossible(query, condition, terms->yes);
    for (unsigned arm = 1; arm <= 2; arm++) {
        Term *is_taken = arm == 1 ? choice->operands[0] : term_not(terms, choice->operands[0]);
        if (!never(query,
                   term_and(terms, is_taken, term_replace(terms, condition, choice, choice->operands[arm])),
                   choices - 1))
            return false;
    }
    return true;
}

static bool always(const LoopQuery *query, Term *condition)
{
    return never(query, term_not(query->terms, condition), MAX_CHOICES);
}

typedef struct {
    const Fold *fold;
    const Term *old;
} Reading;

static bool is_other_reading(const Term *term, const void *data)
{
    const Reading *reading = data;
    return is_running_value(term, reading->fold) && term != reading->old;
}

Reduction reduction_by_cases(const LoopQuery *query, const Fold *fold, const Group *group)
{
    Terms *terms = query->terms;
    const Access *first = group->accesses->pdata[0];
    Term *old = first->event->value;
    if (first->is_write || !old || !is_running_value(old, fold) ||
        old->iteration != first->event->iteration || !type_is_integer(fold->type) ||
        is_tainted(fold, first->offset) || group->accesses->len > MAX_ACCESSES)
        return REDUCE_NONE;
    Term *value = final_value(query, fold, group, old);
    if (!value || term_find(terms, value, is_other_reading, &(Reading){fold, old}))
        return REDUCE_NONE;
    const Term *entry = fold->type->kind == TYPE_BOOL ? old : entry_value(query, &first->event->at);
    Term *from[] = {term_replace(terms, value, old, terms->no), term_replace(terms, value, old, terms->yes)};
    for (unsigned kept = 0; kept < 2 && entry && entry->low >= 0 && entry->high <= 1; kept++)
        if (always(query, term_equal(terms, from[kept], term_constant(terms, kept))) &&
            always(query, term_equal(terms, from[1 - kept], term_truth(terms, from[1 - kept]))))
            return kept ? REDUCE_OR : REDUCE_AND;
    for (Reduction reduction = REDUCE_MINIMUM; reduction <= REDUCE_MAXIMUM; reduction++) {
        bool is_minimum = reduction == REDUCE_MINIMUM;
        Term *own = term_replace(terms, value, old,
                                 term_constant(terms, (is_minimum ? type_highest : type_lowest)(fold->type)));
        Term *takes_own = is_minimum ? term_less(terms, own, old) : term_less(terms, old, own);
        if (!is_tainted(fold, own) &&
            always(query, term_equal(terms, value, term_select(terms, takes_own, own, old))))
            return reduction;
    }
    return REDUCE_NONE;
}
