#include "analysis/assumptions/sighted_range.h"

#include "analysis/assumptions/data_text.h"
#include "analysis/assumptions/stated_entries.h"
#include "analysis/dependence/known_entries.h"
#include "analysis/facts/entry_values.h"

enum { MAX_SMALL_RANGE = 1 << 16, MAX_TYPICAL_COUNT = 1 << 20 };

typedef enum { END_LOW = -1, END_HIGH = 1 } End;

typedef struct {
    const LoopQuery *query;
    const Access *access;
    Term *count;
    const Fill *fill; /* while one of its values is looked at */
    bool is_guessed;  /* nothing is in sight of some data, which are taken to be 0 and 1 */
    bool is_noted;    /* what the loop has stored in an array is looked at, which is not done again */
} Sighting;

static Term *extreme(Sighting *sighting, Term *term, End end);

/* What the access's own guard compares the data with. */
static Term *guarded_end(const Sighting *sighting, const Term *atom, End end)
{
    Terms *terms = sighting->query->terms;
    g_autoptr(GPtrArray) parts = term_conjuncts(sighting->access->guard);
    for (unsigned i = parts->len; i-- > 0;) {
        const Term *part = parts->pdata[i];
        if (part->kind != TERM_AT_LEAST_ZERO || sum_factor_of(part->operands[0], atom) != -end)
            continue;
        Term *limit = term_add(terms, term_scale(terms, part->operands[0], end), (Term *)atom);
        if (limit->depth < sighting->query->target.depth)
            return limit;
    }
    return NULL;
}

/* Either may be NULL. */
static Term *further(Terms *terms, Term *found, Term *value, End end)
{
    return value && (!found || term_scale(terms, term_subtract(terms, value, found), end)->high > 0) ? value
                                                                                                     : found;
}

static Term *filled_end(const Sighting *sighting, const Term *entry, End end)
{
    const LoopQuery *query = sighting->query;
    Location array = entry_array(query, entry);
    Sighting inner = {
        query,           sighting->access,
        sighting->count, array.base->depth < query->target.depth ? likely_fill(query->state, &array) : NULL,
        false,           false};
    Term *found = NULL;
    for (unsigned i = 0; inner.fill && i < inner.fill->sources->len; i++) {
        Term *value = extreme(&inner, ((const FillSource *)inner.fill->sources->pdata[i])->store->value, end);
        found = further(query->terms, found, value, end);
    }
    return found;
}

/* An array of constant length that the loop also subscripts with the entry. */
static Wide greatest_subscript(const LoopQuery *query, const Term *entry)
{
    const GPtrArray *events = query->target.events;
    Wide least = -1;
    for (unsigned i = 0; i < events->len; i++)
        for (const Subscript *x = ((const Event *)events->pdata[i])->at.subscripts; x; x = x->outer)
            if (x->index == entry && x->extent && x->extent->kind == TERM_CONSTANT &&
                (least < 0 || x->extent->value - 1 < least))
                least = x->extent->value - 1;
    return least;
}

/* Constants say nothing against a count that is not one. */
static Term *constant_high(const Sighting *sighting, const Term *atom)
{
    const LoopQuery *query = sighting->query;
    const Node *node = atom->kind == TERM_LOAD ? entry_node(query, atom) : NULL;
    Wide high = node ? greatest_entry(query->state->usage, node) : -1;
    if (sighting->count->kind != TERM_CONSTANT)
        return high >= MAX_TYPICAL_COUNT ? term_constant(query->terms, high) : NULL;
    high = high < 0 && node ? greatest_subscript(query, atom) : high;
    /* A row for about every value of a narrow type is meant to be one for all. */
    if (high < 0 && atom->high < MAX_SMALL_RANGE && atom->high < 2 * sighting->count->value)
        high = atom->high;
    return high < 0 ? NULL : term_constant(query->terms, high);
}

/* Of the values that the loop itself has stored in the entry's array. */
static Term *noted_end(Sighting *sighting, const Term *entry, End end)
{
    Terms *terms = sighting->query->terms;
    g_autoptr(GPtrArray) values = sighting->is_noted ? NULL : noted_values(sighting->query, entry);
    Term *found = NULL;
    sighting->is_noted |= values != NULL;
    for (unsigned i = 0; values && i < values->len; i++)
        found = further(terms, found, extreme(sighting, values->pdata[i], end), end);
    return found;
}

static Term *data_end(Sighting *sighting, Term *atom, End end)
{
    Terms *terms = sighting->query->terms;
    Term *found = guarded_end(sighting, atom, end);
    if (!found && is_varying_entry(atom, sighting->query) && is_fixed_entry(sighting->query, atom)) {
        found = filled_end(sighting, atom, end);
        found = found ? found : stated_bound(sighting->query, atom, end == END_HIGH);
    }
    if (!found)
        found = noted_end(sighting, atom, end);
    if (!found && (atom->kind == TERM_FLOOR || atom->kind == TERM_QUOTIENT || atom->kind == TERM_WRAP)) {
        Sighting inner = *sighting;
        inner.is_guessed = false;
        found = extreme(&inner, atom->operands[0], end);
        found = !found || inner.is_guessed ? NULL
                : atom->kind == TERM_WRAP  ? found
                                           : term_divide(terms, atom->kind, found, atom->value);
    }
    if (!found && end == END_HIGH)
        found = constant_high(sighting, atom);
    sighting->is_guessed |= !found;
    return found ? found : end == END_HIGH ? terms->yes : terms->no;
}

/* Of what a filling loop computes. */
static Term *computed_end(Sighting *sighting, Term *atom, End end)
{
    Terms *terms = sighting->query->terms;
    if (atom->kind == TERM_MODULO || atom->kind == TERM_REMAINDER)
        return term_constant(terms, end == END_HIGH ? atom->value - 1 : 0);
    if (atom->kind == TERM_APPLY && atom->value == OP_REMAINDER)
        return end == END_LOW ? terms->no : extreme(sighting, term_plus(terms, atom->operands[1], -1), end);
    if (atom->kind == TERM_FLOOR || atom->kind == TERM_QUOTIENT || atom->kind == TERM_WRAP) {
        Term *inner = extreme(sighting, atom->operands[0], end);
        return !inner || atom->kind == TERM_WRAP ? inner : term_divide(terms, atom->kind, inner, atom->value);
    }
    bool is_random = atom->kind == TERM_INPUT && atom->low == 0 && atom->type && atom->type->is_signed;
    return is_random ? term_constant(terms, end == END_HIGH ? atom->high : 0) : NULL;
}

static unsigned varying_depth(const Sighting *sighting)
{
    return sighting->fill ? sighting->fill->loop->depth : sighting->query->target.depth;
}

static Term *atom_end(Sighting *sighting, Term *atom, End end)
{
    if (atom->kind == TERM_COUNTER && atom->iteration) {
        Term *bound = end == END_HIGH ? atom->iteration->last : atom->iteration->first;
        bool is_data = bound && term_find(sighting->query->terms, bound, is_loop_data, sighting->query);
        if (bound && (sighting->fill || !is_data))
            return extreme(sighting, bound, end);
    }
    return sighting->fill ? computed_end(sighting, atom, end) : data_end(sighting, atom, end);
}

/* Factors are taken to be positive. NULL if nothing is in sight. */
static Term *extreme(Sighting *sighting, Term *term, End end)
{
    Terms *terms = sighting->query->terms;
    Term *sum = term_constant(terms, sum_constant(term));
    for (unsigned i = 0; i < sum_count(term); i++) {
        Term *product = term_constant(terms, sum_factor(term, i));
        for (unsigned j = 0; j < monomial_degree(sum_monomial(term, i)); j++) {
            Term *atom = monomial_atom(sum_monomial(term, i), j);
            if (atom->depth >= varying_depth(sighting))
                atom = atom_end(sighting, atom, sum_factor(term, i) < 0 ? -end : end);
            if (!atom)
                return NULL;
            product = term_multiply(terms, product, atom);
        }
        sum = term_add(terms, sum, product);
    }
    return sum;
}

static bool has_offset(const LoopQuery *query, const Term *part)
{
    for (unsigned i = 0; i < sum_count(part); i++)
        if (sum_monomial(part, i)->depth < query->target.depth || sum_factor(part, i) < 0)
            return true;
    return sum_constant(part) < 0;
}

/* As in `by_rows ? n : 1`. */
static bool may_be_one(const LoopQuery *query, const Access *access, Term *count)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) choices = term_collect(terms, count, TERM_SELECT);
    for (unsigned i = 0; i < 2 * choices->len; i++) {
        Term *choice = choices->pdata[i / 2], *when = choice->operands[0];
        if (choice->value == 0 &&
            term_replace(terms, count, choice, choice->operands[1 + i % 2]) == terms->yes &&
            !is_impossible(query, i % 2 == 0 ? when : term_not(terms, when), access->guard))
            return true;
    }
    return false;
}

static Term *is_typical_count(Terms *terms, Term *count)
{
    Term *is_typical = term_less(terms, terms->yes, count);
    return count->kind == TERM_CONSTANT
               ? is_typical
               : term_and(terms, is_typical,
                          term_less(terms, count, term_constant(terms, MAX_TYPICAL_COUNT)));
}

bool is_filled_beyond(const LoopQuery *query, const Term *entry, Term *least, Term *greatest)
{
    Terms *terms = query->terms;
    const Sighting sighting = {.query = query};
    Term *low = least ? filled_end(&sighting, entry, END_LOW) : NULL;
    Term *high = greatest ? filled_end(&sighting, entry, END_HIGH) : NULL;
    return (low && is_impossible(query, term_at_most(terms, least, low), terms->yes)) ||
           (high && is_impossible(query, term_at_most(terms, high, greatest),
                                  is_typical_count(terms, term_plus(terms, greatest, 1))));
}

/* A running total, or a counter that runs up to one. */
static bool is_total(const Term *term, const void *data)
{
    const LoopQuery *query = data;
    if (term->kind == TERM_COUNTER && term->depth > query->target.depth && term->iteration &&
        term->iteration->last) {
        g_autoptr(GPtrArray) atoms = polynomial_atoms(term->iteration->last);
        return atoms->len == 1 && is_total(atoms->pdata[0], query);
    }
    const Node *node = is_varying_entry(term, query) ? entry_node(query, term) : NULL;
    return node && holds_totals(query->state->usage, node);
}

/* Totals outgrow any constant, unless the code tests them against one. */
static bool outgrows(const LoopQuery *query, const Access *access, Term *part, const Term *count)
{
    for (unsigned i = 0; count->kind == TERM_CONSTANT && i < sum_count(part); i++) {
        const Term *atom = sum_monomial(part, i);
        if (sum_factor(part, i) > 0 && is_total(atom, query) &&
            !guarded_end(&(Sighting){.query = query, .access = access}, atom, END_HIGH))
            return true;
    }
    return false;
}

bool likely_leaves(const LoopQuery *query, const Access *access, Term *part, Term *count)
{
    Terms *terms = query->terms;
    for (End end = END_LOW; end <= END_HIGH; end += END_HIGH - END_LOW) {
        Sighting sighting = {query, access, count, NULL, false, false};
        Term *reach = extreme(&sighting, part, end);
        Term *fits = !reach || (sighting.is_guessed && has_offset(query, part)) ? terms->yes
                     : end == END_HIGH ? term_less(terms, reach, count)
                                       : term_at_most(terms, terms->no, reach);
        if (is_impossible(query, term_and(terms, fits, is_typical_count(terms, count)), terms->yes))
            return true;
    }
    return may_be_one(query, access, count) || outgrows(query, access, part, count);
}
