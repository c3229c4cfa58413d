#include "analysis/order/task_dependences.h"

#include "analysis/dependence/access_groups.h"
#include "analysis/memory/alias.h"

typedef struct {
    const LoopQuery *whole;
    const Stretch *stretch;
    Approximation mode;
    const TaskDependence *items[2];
    Role roles[2];
} Match;

/* Each side's iterators are bound apart, also where both are of one construct. */
static Term *side_term(const Match *match, unsigned side, Term *term)
{
    Terms *terms = match->whole->terms;
    const GPtrArray *iterators = match->items[side]->iterators;
    for (unsigned i = 0; i < iterators->len; i++) {
        Term *counter = iterators->pdata[i];
        Term *own = term_intern(terms, (Term){.kind = TERM_COUNTER,
                                              .data = counter,
                                              .value = 2 * match->roles[side] + side,
                                              .high = counter->high});
        term = term_replace(terms, term, counter, term_copy(terms, own, 0, SIDE_BOUND));
    }
    return instance_term(match->stretch, match->roles[side], term);
}

/* To the solver a product is an unknown, so it would not see that `n * i - n * j` is 0 where `i` is `j`. */
static Term *has_zero_parts(Terms *terms, Term *sum, unsigned depth)
{
    for (unsigned i = 0; i < sum_count(sum); i++) {
        const Term *product = sum_monomial(sum, i);
        for (unsigned j = 0; product->kind == TERM_PRODUCT && j < product->count; j++) {
            if (product->operands[j]->depth >= depth)
                continue;
            Term *rows = term_long_divide(terms, sum, product->operands[j]);
            Term *rest = term_subtract(terms, sum, term_multiply(terms, rows, product->operands[j]));
            return term_and(terms, has_zero_parts(terms, rows, depth), has_zero_parts(terms, rest, depth));
        }
    }
    return term_equal(terms, sum, terms->no);
}

static Term *is_same_address(const Match *match, Term *own, Term *other);

static Term *is_same_base(const Match *match, Term *own, Term *other)
{
    Terms *terms = match->whole->terms;
    Term *unsure = match->mode == OVER ? terms->yes : terms->no;
    if (side_term(match, 0, own) == side_term(match, 1, other))
        return terms->yes;
    if (base_object(own) && base_object(other))
        return own == other ? unsure : terms->no;
    if ((!base_object(own) && !is_stable_pointer(match->whole, own)) ||
        (!base_object(other) && !is_stable_pointer(match->whole, other)) || own->kind == TERM_SELECT ||
        other->kind == TERM_SELECT)
        return unsure;
    return bases_are_related(match->whole->state, own, other)
               ? is_same_address(match, own->operands[0], other->operands[0])
               : terms->no;
}

static Term *is_same_address(const Match *match, Term *own, Term *other)
{
    Terms *terms = match->whole->terms;
    Term *bases[] = {own ? address_base(own) : NULL, other ? address_base(other) : NULL};
    if (!bases[0] || !bases[1])
        return match->mode == OVER ? terms->yes : terms->no;
    Term *distance = term_subtract(terms, side_term(match, 0, term_subtract(terms, own, bases[0])),
                                   side_term(match, 1, term_subtract(terms, other, bases[1])));
    Term *same = match->mode == OVER ? term_equal(terms, distance, terms->no)
                                     : has_zero_parts(terms, distance, match->whole->target.depth);
    return term_and(terms, is_same_base(match, bases[0], bases[1]), same);
}

static Term *is_same_storage(const Match *match)
{
    Terms *terms = match->whole->terms;
    Term *ranges = term_and(terms, side_term(match, 0, match->items[0]->range),
                            side_term(match, 1, match->items[1]->range));
    bool is_all = ((match->items[0]->type | match->items[1]->type) & MOD_ALL_MEMORY) != 0;
    return is_all
               ? ranges
               : term_and(terms, is_same_address(match, match->items[0]->address, match->items[1]->address),
                          ranges);
}

/* Items of one type share the storage, unless that type is `out` or `inout`. */
static GPtrArray *matches(Match match, const Task *earlier, const Task *later, bool are_mutexes)
{
    GPtrArray *cases = g_ptr_array_new();
    for (unsigned i = 0; i < earlier->dependences->len * later->dependences->len; i++) {
        match.items[0] = earlier->dependences->pdata[i / later->dependences->len];
        match.items[1] = later->dependences->pdata[i % later->dependences->len];
        Modifier common = match.items[0]->type & match.items[1]->type;
        bool counts = are_mutexes ? (common & MOD_MUTEX) != 0 : !(common & (MOD_IN | MOD_MUTEX | MOD_IN_SET));
        Term *same = counts ? is_same_storage(&match) : match.whole->terms->no;
        if (same != match.whole->terms->no && !g_ptr_array_find(cases, same, NULL))
            g_ptr_array_add(cases, same);
    }
    return cases;
}

static Term *any_case(Terms *terms, GPtrArray *cases, Approximation mode)
{
    Term *any = terms->no;
    for (unsigned i = 0; i < cases->len; i++)
        any = term_or(terms, any, for_some(terms, cases->pdata[i], mode));
    g_ptr_array_unref(cases);
    return any;
}

GPtrArray *dependence_cases(const LoopQuery *whole, const Stretch *stretch, Instance earlier, Instance later,
                            Approximation mode)
{
    if (later.event->kind != EVENT_TASK || !later.event->task)
        return g_ptr_array_new();
    return matches((Match){whole, stretch, mode, .roles = {earlier.role, later.role}}, earlier.event->task,
                   later.event->task, false);
}

Term *depends_on(const LoopQuery *whole, const Stretch *stretch, Instance earlier, Instance later,
                 Approximation mode)
{
    return any_case(whole->terms, dependence_cases(whole, stretch, earlier, later, mode), mode);
}

Term *share_mutex(const LoopQuery *whole, const Stretch *stretch, Approximation mode)
{
    Match match = {whole, stretch, mode, .roles = {AS_EARLIER, AS_LATER}};
    return any_case(whole->terms,
                    matches(match, stretch->earlier.event->task, stretch->later.event->task, true), mode);
}
