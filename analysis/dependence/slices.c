#include "analysis/dependence/slices.h"

enum { MAX_LEVELS = 8 };

bool equates_counters(const LoopQuery *query, const Term *condition)
{
    return !query->is_one_iteration && condition == term_equal(query->terms, query->iteration->counter,
                                                               second(query, query->iteration->counter));
}

/* Whether the bytes at this offset lie within an element of this size. The counters of inner loops stay
 * between their ends. */
static bool stays_within(const LoopQuery *query, const Event *event, Term *offset, Wide size)
{
    Wide low = sum_constant(offset), high = low;
    for (unsigned i = 0; i < sum_count(offset); i++) {
        const Term *counter = sum_monomial(offset, i);
        const Iteration *inner = event->iteration;
        while (inner && inner->counter != counter)
            inner = inner->outer;
        Wide factor = sum_factor(offset, i);
        if (!inner || inner->depth <= query->target.depth || !inner->last ||
            inner->first->kind != TERM_CONSTANT || inner->last->kind != TERM_CONSTANT || !is_narrow(factor) ||
            !is_narrow(inner->first->value) || !is_narrow(inner->last->value) || !inner->guard ||
            term_given(query->terms, inner->guard, event->guard) != query->terms->yes)
            return false;
        low += factor * (factor > 0 ? inner->first : inner->last)->value;
        high += factor * (factor > 0 ? inner->last : inner->first)->value;
    }
    return event->at.size > 0 && low >= 0 && high + event->at.size <= size;
}

/* The subscripts are the access's own, or those of an array that a callee was given. */
static Term *slice_by(const LoopQuery *query, const Access *access, const Subscript *innermost,
                      bool is_argument)
{
    Terms *terms = query->terms;
    if (!innermost || innermost->stride->kind != TERM_CONSTANT ||
        (innermost->outer && !access->is_in_bounds) ||
        (!is_argument && innermost->stride->value != access->event->at.size))
        return NULL;
    Term *parts[2 * MAX_LEVELS + 2], *rest = access->offset;
    unsigned count = 0;
    for (const Subscript *x = innermost; x; x = x->outer) {
        if (count >= 2 * MAX_LEVELS || x->stride->depth >= query->target.depth ||
            (x->outer && (!x->extent || term_multiply(terms, x->extent, x->stride) != x->outer->stride)))
            return NULL;
        if (count == 0 && x->index->depth == query->target.depth &&
            equates_counters(query, term_equal(terms, x->index, second(query, x->index))))
            parts[count++] = x->index;
        if (count > 0)
            parts[count++] = x->stride;
        rest = term_subtract(terms, rest, term_multiply(terms, x->index, x->stride));
    }
    if (count == 0 || (is_argument ? !stays_within(query, access->event, rest, innermost->stride->value)
                                   : rest->depth >= query->target.depth))
        return NULL;
    parts[count++] = is_argument ? terms->no : rest;
    return term_apply(terms, APPLY_OTHER, NULL, NULL, parts, count);
}

Term *access_slice(const LoopQuery *query, const Access *access)
{
    if (!access->offset)
        return NULL;
    Term *slice = slice_by(query, access, access->event->at.subscripts, false);
    for (const Frame *frame = access->event->frame; !slice && frame != query->target.frame;
         frame = frame->caller)
        for (unsigned i = 0; !slice && frame->subscripts && i < frame->subscripts->len; i++)
            slice = slice_by(query, access, frame->subscripts->pdata[i], true);
    return slice;
}
