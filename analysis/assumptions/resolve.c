#include "analysis/assumptions/resolve.h"

#include "analysis/assumptions/bounded_entries.h"
#include "analysis/assumptions/distinct_entries.h"
#include "analysis/assumptions/filled_entries.h"
#include "analysis/assumptions/layouts.h"
#include "analysis/assumptions/monotonic_index.h"
#include "analysis/assumptions/parameters.h"
#include "analysis/assumptions/premise.h"
#include "analysis/assumptions/stated_entries.h"
#include "analysis/dependence/tickets.h"
#include "analysis/dependence/verdict.h"
#include "analysis/memory/reliance.h"

static void offer_tickets(Offer *offer)
{
    bool may_wrap = false;
    Term *fact = tickets_differ(offer->query, offer->pair, &may_wrap);
    offer_premise(offer,
                  (Premise){fact, may_wrap ? GROUND_USUAL : GROUND_PROVED, {.kind = ASSUME_NO_WRAP}, NULL});
}

/* Of premises on one ground, the later ones are the first to be done without. */
static PremiseSource *const sources[] = {
    offer_tickets,        offer_rising_entries,  offer_filled_entries,
    offer_stated_entries, offer_bounded_entries, offer_distinct_entries,
};

/* One variant of the premises, for all pairs of a group. */
typedef struct {
    GArray *needed; /* Premise */
    GArray *rest;   /* Pair: those that still conflict, with their premises */
    Term *facts;    /* all that were offered */
    bool fails;     /* a pair has no premise that can hold */
} Attempt;

static Term *facts_of(Terms *terms, const GArray *premises, unsigned left_out)
{
    Term *facts = terms->yes;
    for (unsigned i = 0; i < premises->len; i++)
        if (i != left_out)
            facts = term_and(terms, facts, g_array_index(premises, Premise, i).fact);
    return facts;
}

static bool keeps_apart(const LoopQuery *query, Pair pair, Term *facts, bool ignores_wraps)
{
    pair.also = term_and(query->terms, pair.also, facts);
    return !may_conflict(query, &pair, ignores_wraps);
}

static void drop_needless(const LoopQuery *query, const Pair *pair, GArray *premises, bool ignores_wraps)
{
    for (Ground ground = GROUND_ASSUMED; ground > GROUND_PROVED; ground--)
        for (unsigned i = premises->len; i-- > 0 && premises->len > 1;)
            if (g_array_index(premises, Premise, i).ground == ground &&
                keeps_apart(query, *pair, facts_of(query->terms, premises, i), ignores_wraps))
                g_array_remove_index(premises, i);
}

/* An assumption is of no use if one of the accesses never happens under it. */
static bool is_vacuous(const LoopQuery *query, const Pair *pair, const GArray *premises)
{
    Terms *terms = query->terms;
    bool is_assumed = false;
    for (unsigned i = 0; i < premises->len; i++)
        is_assumed |= g_array_index(premises, Premise, i).ground == GROUND_ASSUMED;
    return is_assumed &&
           is_impossible(query,
                         term_and(terms, facts_of(terms, premises, G_MAXUINT), pair_order(query, pair)),
                         pair_guards(query, pair));
}

typedef struct {
    const LoopQuery *query;
    Term *facts;
} Covered;

/* Data that the facts speak of vary as freely within those as an inner counter does within its bounds. */
static Term *as_counter(Terms *terms, Term *term, void *data)
{
    const Covered *covered = data;
    const LoopQuery *query = covered->query;
    if (!is_loop_data(term, query) || (term->kind == TERM_COPY && term->value != SIDE_SECOND))
        return NULL;
    Term *own = term->kind == TERM_COPY ? (Term *)term->data : term;
    if (own->kind != TERM_LOAD || !own->type || !type_is_integer(own->type) ||
        (!term_mentions(terms, covered->facts, own) &&
         !term_mentions(terms, covered->facts, second(query, own))))
        return term;
    /* No condition is to rest on the range of a wider type. */
    bool is_small = own->type->size < type_int.size;
    Term *counter = term_intern(terms, (Term){.kind = TERM_COUNTER,
                                              .data = own,
                                              .depth = own->depth,
                                              .low = is_small || own->low == 0 ? own->low : -UNBOUNDED,
                                              .high = is_small ? own->high : UNBOUNDED});
    return own == term ? counter : second(query, counter);
}

static const Access *covered_access(Covered *covered, const Access *access, Term *known)
{
    Terms *terms = covered->query->terms;
    Access *copy = arena_copy(covered->query->state->arena, access, sizeof *access);
    copy->offset = term_rewrite(terms, access->offset, as_counter, covered);
    copy->guard = term_rewrite(terms, access->guard, as_counter, covered);
    copy->bounds = term_rewrite(terms, term_and(terms, access->bounds, known), as_counter, covered);
    return copy;
}

/* The pair under the facts, in a form for which a condition on parameters can be sought. They count as bounds
 * too, so that no condition is found that denies them. */
static Pair covered_pair(const LoopQuery *query, const Pair *pair, Term *facts)
{
    Covered covered = {query, facts};
    Term *also = term_and(query->terms, pair->also, facts);
    return (Pair){covered_access(&covered, pair->first, facts),
                  covered_access(&covered, pair->second, query->terms->yes), pair->order,
                  term_rewrite(query->terms, also, as_counter, &covered)};
}

static GArray *premises_for(LoopQuery *query, const Pair *pair, Ground weakest, unsigned variant)
{
    Offer offer = {query, pair, weakest, variant, g_array_new(FALSE, FALSE, sizeof(Premise)), NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        sources[i](&offer);
    query->objection = query->objection ? query->objection : offer.objection;
    return offer.premises;
}

static void add_pair(const LoopQuery *query, Attempt *attempt, const Pair *pair, GArray *premises)
{
    Terms *terms = query->terms;
    Term *facts = facts_of(terms, premises, G_MAXUINT);
    if (premises->len == 0) {
        g_array_append_val(attempt->rest, *pair);
        return;
    }
    bool is_apart = keeps_apart(query, *pair, facts, false);
    if (is_apart)
        drop_needless(query, pair, premises, false);
    attempt->fails |= is_vacuous(query, pair, premises);
    g_array_append_vals(attempt->needed, premises->data, premises->len);
    if (!is_apart) {
        Pair rest = covered_pair(query, pair, facts);
        g_array_append_val(attempt->rest, rest);
    }
}

static void free_premises(void *premises)
{
    g_array_unref(premises);
}

/* It fails at once if nothing is offered, or the same as in an earlier variant. */
static Attempt attempt_new(LoopQuery *query, const GArray *pairs, Ground weakest, const Attempt *earlier,
                           unsigned variant)
{
    Terms *terms = query->terms;
    Attempt attempt = {g_array_new(FALSE, FALSE, sizeof(Premise)), g_array_new(FALSE, FALSE, sizeof(Pair)),
                       terms->yes, true};
    g_autoptr(GPtrArray) offers = g_ptr_array_new_with_free_func(free_premises);
    for (unsigned i = 0; i < pairs->len; i++) {
        GArray *premises = premises_for(query, &g_array_index(pairs, Pair, i), weakest, variant);
        g_ptr_array_add(offers, premises);
        attempt.facts = term_apply(terms, APPLY_OTHER, NULL, NULL,
                                   (Term *[]){attempt.facts, facts_of(terms, premises, G_MAXUINT)}, 2);
        attempt.fails &= premises->len == 0;
    }
    for (unsigned i = 0; i < variant; i++)
        attempt.fails |= earlier[i].facts == attempt.facts;
    for (unsigned i = 0; i < pairs->len && !attempt.fails; i++)
        add_pair(query, &attempt, &g_array_index(pairs, Pair, i), offers->pdata[i]);
    return attempt;
}

static bool try_parameters(LoopQuery *query, const GArray *pairs)
{
    unsigned assumed = query->verdict.assumptions->len;
    if (try_two_strides(query, pairs))
        return true;
    if (try_conditions(query, pairs) && !has_unfollowed_calls(query) && !conflicts_in_sight(query, pairs))
        return true;
    g_ptr_array_set_size(query->verdict.assumptions, (int)assumed);
    return false;
}

static bool is_settled(LoopQuery *query, const GArray *pairs)
{
    (void)query;
    return pairs->len == 0;
}

static void accept(LoopQuery *query, const Premise *premise)
{
    if (premise->ground == GROUND_STATED)
        rely_on(query->state, premise->contract);
    else if (premise->ground != GROUND_PROVED)
        query_assume_that(query, premise->assumption);
}

/* The variant that needs nothing more is the best. */
static bool try_premises(LoopQuery *query, const GArray *pairs, Ground weakest)
{
    static bool (*const finishes[])(LoopQuery *, const GArray *) = {is_settled, try_parameters,
                                                                    try_without_wraps, try_layouts};
    Attempt attempts[PREMISE_VARIANTS] = {0};
    const Attempt *found = NULL;
    unsigned made = 0;
    size_t ways = weakest == GROUND_ASSUMED ? G_N_ELEMENTS(finishes) : weakest == GROUND_USUAL ? 2 : 1;
    for (size_t i = 0; i < ways; i++) {
        for (unsigned j = 0; j < (weakest == GROUND_ASSUMED ? PREMISE_VARIANTS : 1) && !found; j++) {
            if (j == made)
                attempts[made++] = attempt_new(query, pairs, weakest, attempts, j);
            if (!attempts[j].fails && finishes[i](query, attempts[j].rest))
                found = &attempts[j];
        }
    }
    for (unsigned i = 0; found && i < found->needed->len; i++)
        accept(query, &g_array_index(found->needed, Premise, i));
    for (unsigned i = 0; i < made; i++) {
        g_array_unref(attempts[i].needed);
        g_array_unref(attempts[i].rest);
    }
    return found != NULL;
}

bool try_usual_premises(LoopQuery *query, const GArray *pairs)
{
    query->objection = NULL;
    return try_premises(query, pairs, GROUND_USUAL);
}

bool try_all_premises(LoopQuery *query, const GArray *pairs)
{
    return try_layouts(query, pairs) || try_premises(query, pairs, GROUND_ASSUMED);
}

/* A condition that a user can check says more than a witness for other parameters. That nothing wraps around
 * is assumed last, as a witness would show it to be false. */
Resolution resolve_conflicts(LoopQuery *query, const GArray *pairs, bool is_complete, WitnessSearch *search,
                             void *data)
{
    query->objection = NULL;
    if (is_complete && try_premises(query, pairs, GROUND_STATED))
        return RESOLVED_BY_CONDITION;
    if (is_complete && try_two_strides(query, pairs))
        return RESOLVED_BY_CONDITION;
    if (is_complete && try_conditions(query, pairs))
        return has_unfollowed_calls(query) || conflicts_in_sight(query, pairs) ? UNRESOLVED
                                                                               : RESOLVED_BY_CONDITION;
    if (is_complete && try_usual_premises(query, pairs))
        return RESOLVED_BY_CONDITION;
    if (search(data))
        return RESOLVED_BY_WITNESS;
    solver_renew_nonlinear(query->state->solver);
    if (is_complete && try_without_wraps(query, pairs))
        return RESOLVED_WITHOUT_WRAPS;
    return is_complete && try_all_premises(query, pairs) ? RESOLVED_BY_CONDITION : UNRESOLVED;
}
