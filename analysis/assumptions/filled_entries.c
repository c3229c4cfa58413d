#include "analysis/assumptions/filled_entries.h"

#include "analysis/assumptions/data_text.h"
#include "analysis/dependence/known_entries.h"
#include "analysis/dependence/verdict.h"

enum { MAX_ENTRIES = 4, MAX_GUARD_PIECES = 4 };

typedef struct {
    Term *entry;
    const Fill *fill;
    Term *is_covered;
} FilledEntry;

/* What varies in the filling loop gets the value that it had as the entry was stored. */
static Term *as_stored(Terms *terms, Term *term, void *data)
{
    FilledEntry *filled = data;
    if (term->depth < filled->fill->loop->depth)
        return term;
    if (!term_is_leaf(term))
        return NULL;
    return term_intern(terms, (Term){.kind = TERM_OPAQUE,
                                     .data = term,
                                     .operands = &filled->entry,
                                     .count = 1,
                                     .type = term->type,
                                     .low = term->low,
                                     .high = term->high});
}

static Term *comes_from(Terms *terms, FilledEntry *filled, const Store *store)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(term_given(terms, store->guard, filled->fill->loop->entry));
    Term *happens = remainder_ranges(terms, store->value);
    for (unsigned i = 0; i < parts->len; i++)
        if (((const Term *)parts->pdata[i])->pieces <= MAX_GUARD_PIECES)
            happens = term_and(terms, happens, parts->pdata[i]);
    Term *fact =
        term_and(terms, term_rewrite(terms, happens, as_stored, filled),
                 term_equal(terms, filled->entry, term_rewrite(terms, store->value, as_stored, filled)));
    Term *address = term_rewrite(terms, store->at.address, as_stored, filled);
    return filled->fill->is_shuffled
               ? fact
               : term_and(terms, fact, term_equal(terms, filled->entry->operands[0], address));
}

static Term *is_stored(Terms *terms, FilledEntry *filled)
{
    const GPtrArray *sources = filled->fill->sources;
    Term *any = term_not(terms, filled->is_covered);
    for (unsigned i = 0; i < sources->len; i++)
        any = term_or(terms, any, comes_from(terms, filled, ((const FillSource *)sources->pdata[i])->store));
    return any;
}

/* One store sets one element in an iteration. */
static Term *are_stored_apart(const LoopQuery *query, FilledEntry *own, FilledEntry *other)
{
    Terms *terms = query->terms;
    if (own->fill != other->fill || own->fill->sources->len != 1)
        return terms->yes;
    const GPtrArray *loops = ((const FillSource *)own->fill->sources->pdata[0])->loops;
    Term *holds =
        term_or(terms, term_equal(terms, own->entry->operands[0], second(query, other->entry->operands[0])),
                term_not(terms, term_and(terms, own->is_covered, second(query, other->is_covered))));
    for (unsigned i = 0; i < loops->len; i++) {
        Term *counter = ((const Iteration *)loops->pdata[i])->counter;
        Term *same = term_equal(terms, term_rewrite(terms, counter, as_stored, own),
                                second(query, term_rewrite(terms, counter, as_stored, other)));
        holds = term_or(terms, holds, term_not(terms, same));
    }
    return holds;
}

/* A comparison of two sizes, in the user's names. One with a constant would only limit the trip count. */
static const char *comparison_text(const LoopQuery *query, const Term *comparison)
{
    Terms *terms = query->terms;
    Term *sum = comparison->kind == TERM_AT_LEAST_ZERO ? comparison->operands[0] : terms->no,
         *less = terms->no;
    for (unsigned i = 0; i < sum_count(sum); i++)
        if (sum_factor(sum, i) < 0)
            less = term_subtract(terms, less, term_scale(terms, sum_monomial(sum, i), sum_factor(sum, i)));
    Term *more = term_add(terms, sum, less);
    const char *sides[] = {data_text(query, more), data_text(query, less)};
    return sum_count(more) > 0 && sum_count(less) > 0 && sides[0] && sides[1]
               ? query_printf(query, "%s >= %s", sides[0], sides[1])
               : NULL;
}

/* Offers the condition that the loop reads no further than the other one filled. */
static void offer_cover(Offer *offer, const FilledEntry *filled, bool is_second)
{
    const LoopQuery *query = offer->query;
    Terms *terms = query->terms;
    const Iteration *loop = query->iteration;
    Term *address = filled->entry->operands[0], *end = filled->fill->span.end;
    Wide step = sum_factor_of(address, loop->counter);
    if (offer->weakest < GROUND_ASSUMED || step <= 0 || !loop->last || loop->is_team ||
        is_behind_cursor(terms, filled->fill, filled->fill->sources->pdata[0]) ||
        term_subtract(terms, address, term_scale(terms, loop->counter, step))->depth >= query->target.depth)
        return;
    Term *fits = term_less(terms, term_replace(terms, address, loop->counter, loop->last), end);
    const char *text = comparison_text(query, fits);
    Term *fact = term_less(terms, address, end);
    if (text && !has_unfollowed_calls(query) && !is_impossible(query, fits, loop->guard))
        offer_premise(offer, (Premise){.fact = is_second ? second(query, fact) : fact,
                                       .ground = GROUND_ASSUMED,
                                       .assumption = {.kind = ASSUME_CONDITION, .subject = text}});
    else if (is_impossible(query, fits, loop->guard))
        offer->objection = "the loop reads more of them than were set";
}

static GArray *filled_entries(const LoopQuery *query, const Access *access)
{
    Terms *terms = query->terms;
    GArray *found = g_array_new(FALSE, FALSE, sizeof(FilledEntry));
    g_autoptr(GPtrArray) entries = integer_entries(
        query, term_apply(terms, APPLY_OTHER, NULL, NULL, (Term *[]){access->offset, access->guard}, 2));
    for (unsigned i = 0; i < entries->len && found->len < MAX_ENTRIES; i++) {
        FilledEntry filled = {entries->pdata[i], entry_fill(query, entries->pdata[i]), NULL};
        if (!filled.fill)
            continue;
        filled.is_covered = fill_covers(terms, filled.fill, filled.entry->operands[0]);
        if (filled.fill->is_whole && !is_read_before(query, access, filled.entry))
            continue;
        if (is_impossible(query, term_not(terms, filled.is_covered),
                          term_and(terms, access->guard, access->bounds)))
            filled.is_covered = terms->yes;
        if (filled.is_covered != terms->no)
            g_array_append_val(found, filled);
    }
    return found;
}

void offer_filled_entries(Offer *offer)
{
    const LoopQuery *query = offer->query;
    Terms *terms = query->terms;
    if (!offer->pair->first->offset || !offer->pair->second->offset)
        return;
    g_autoptr(GArray) own = filled_entries(query, offer->pair->first),
                      others = filled_entries(query, offer->pair->second);
    Term *facts = terms->yes;
    for (unsigned i = 0; i < own->len; i++)
        facts = term_and(terms, facts, is_stored(terms, &g_array_index(own, FilledEntry, i)));
    for (unsigned j = 0; j < others->len; j++) {
        FilledEntry *other = &g_array_index(others, FilledEntry, j);
        facts = term_and(terms, facts, second(query, is_stored(terms, other)));
        for (unsigned i = 0; i < own->len; i++)
            facts =
                term_and(terms, facts, are_stored_apart(query, &g_array_index(own, FilledEntry, i), other));
    }
    offer_premise(offer, (Premise){.fact = facts, .ground = GROUND_PROVED});
    for (unsigned i = 0; i < own->len + others->len; i++) {
        const FilledEntry *filled = i < own->len ? &g_array_index(own, FilledEntry, i)
                                                 : &g_array_index(others, FilledEntry, i - own->len);
        if (filled->is_covered != terms->yes)
            offer_cover(offer, filled, i >= own->len);
    }
}
