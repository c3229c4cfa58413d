#include "analysis/witness/ordinary_inputs.h"

enum { SMALL_SIZE = 64, MAX_EVENTS = 256 };

/* Primes that are far apart. */
static const Wide large_values[] = {1009, 100003, 10000019, 1000003, 10007};

static bool is_parameter(const Term *term, const void *query)
{
    return (term->kind == TERM_LOAD || term->kind == TERM_INPUT) && term->type &&
           type_is_integer(term->type) && term->depth < ((const LoopQuery *)query)->target.depth;
}

bool rests_on_parameters(const LoopQuery *query, Term *condition)
{
    return term_find(query->terms, condition, is_parameter, query) != NULL;
}

static GPtrArray *parameters_of(const LoopQuery *query, Term *term)
{
    GPtrArray *found = term_collect(query->terms, term, TERM_LOAD);
    g_ptr_array_extend_and_steal(found, term_collect(query->terms, term, TERM_INPUT));
    for (unsigned i = found->len; i-- > 0;)
        if (!is_parameter(found->pdata[i], query))
            g_ptr_array_remove_index(found, i);
    return found;
}

static Term *without_entry(Terms *terms, Term *term, void *query)
{
    if (term->kind != TERM_LOAD || term->depth < ((const LoopQuery *)query)->target.depth)
        return NULL;
    return term_intern(terms,
                       (Term){.kind = TERM_OPAQUE, .data = term, .type = term->type, .depth = term->depth});
}

/* A parameter that only helps to choose an entry which a guard tests bounds nothing. */
static GPtrArray *sizes_in(const LoopQuery *query, Term *guards)
{
    return parameters_of(query, term_rewrite(query->terms, guards, without_entry, (void *)query));
}

static bool is_stride(const LoopQuery *query, Term *distance, const Term *parameter)
{
    for (unsigned i = 0; i < sum_count(distance); i++) {
        const Term *product = sum_monomial(distance, i);
        for (unsigned j = 0; product->kind == TERM_PRODUCT && j < product->count; j++)
            if (product->operands[j] == parameter && product->depth >= query->target.depth)
                return true;
    }
    return false;
}

/* A stride that also divides is the length of a row, and so a size. Nothing tells how many rows there are, so
 * a witness keeps to the first two. NULL if the stride divides nothing. */
static Term *is_row_length(const LoopQuery *query, Term *distance, Term *stride)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) applied = term_collect(terms, distance, TERM_APPLY);
    Term *fits = NULL;
    for (unsigned i = 0; i < applied->len && is_stride(query, distance, stride); i++) {
        const Term *division = applied->pdata[i];
        if (term_is_division(division) && division->operands[1] == stride)
            fits = term_and(terms, fits ? fits : term_less(terms, terms->yes, stride),
                            term_and(terms, term_at_most(terms, terms->no, division->operands[0]),
                                     term_less(terms, division->operands[0], term_scale(terms, stride, 2))));
    }
    return fits;
}

Term *has_roomy_strides(const LoopQuery *query, const Pair *pair, Spacings spacings)
{
    Terms *terms = query->terms;
    Term *guards = term_and(terms, pair->first->guard, pair->second->guard), *roomy = terms->yes;
    Term *distance = pair_distance(query, pair);
    g_autoptr(GPtrArray) used = parameters_of(query, distance), sizes = sizes_in(query, guards);
    size_t count = 0;
    for (unsigned i = 0; i < used->len; i++) {
        Term *stride = used->pdata[i];
        if (g_ptr_array_find(sizes, stride, NULL) ||
            (spacings == STRIDES_ONLY && !is_stride(query, distance, stride)))
            continue;
        Term *fits = is_row_length(query, distance, stride);
        if (fits) {
            roomy = term_and(terms, roomy, fits);
            continue;
        }
        if (count == G_N_ELEMENTS(large_values))
            return terms->no;
        Wide value = large_values[count++];
        roomy =
            term_and(terms, roomy, term_equal(terms, stride, term_constant(terms, MIN(value, stride->high))));
    }
    for (unsigned i = 0; i < sizes->len && count > 0; i++)
        roomy =
            term_and(terms, roomy,
                     term_and(terms, term_at_most(terms, term_constant(terms, -SMALL_SIZE), sizes->pdata[i]),
                              term_at_most(terms, sizes->pdata[i], term_constant(terms, SMALL_SIZE))));
    return roomy;
}

/* It runs from one entry of a table to before the next. */
static bool is_row(const LoopQuery *query, const Iteration *loop)
{
    const Term *end = loop->last ? term_plus(query->terms, loop->last, 1) : NULL;
    return end && is_varying_entry(loop->first, query) && is_varying_entry(end, query) &&
           end->operands[0] == term_plus(query->terms, loop->first->operands[0], end->type->size);
}

bool needs_overlapping_rows(const LoopQuery *query, const Pair *pair)
{
    Term *offset = pair->first->offset;
    for (const Iteration *loop = pair->first->event->iteration;
         offset && offset == pair->second->offset && loop != query->iteration; loop = loop->outer)
        if (is_row(query, loop) && sum_factor_of(offset, loop->counter) != 0)
            return true;
    return false;
}

Term *keeps_bounds(const LoopQuery *query, const Iteration *iteration)
{
    Terms *terms = query->terms;
    Term *kept = terms->yes;
    for (; iteration && iteration->depth >= query->target.depth; iteration = iteration->outer) {
        if (is_row(query, iteration))
            kept = term_and(terms, kept, term_at_most(terms, terms->no, iteration->first));
        g_autoptr(GPtrArray) wraps = term_collect(terms, iteration->first, TERM_WRAP);
        if (iteration->guard)
            g_ptr_array_extend_and_steal(
                wraps, term_collect(terms, term_given(terms, iteration->guard, iteration->entry), TERM_WRAP));
        for (unsigned i = 0; i < wraps->len; i++) {
            const Term *wrap = wraps->pdata[i];
            if (wrap->type->size >= type_int.size && wrap->depth < iteration->depth)
                kept = term_and(
                    terms, kept,
                    term_and(terms, term_at_most(terms, term_constant(terms, wrap->low), wrap->operands[0]),
                             term_at_most(terms, wrap->operands[0], term_constant(terms, wrap->high))));
        }
    }
    return kept;
}

/* That an event, which happens, divides by no zero and goes through no null pointer. */
static Term *is_harmless(const LoopQuery *query, const Event *event, Term *required)
{
    Terms *terms = query->terms;
    Term *harmless = terms->yes, *base = event->at.base;
    if (base && base->kind == TERM_RESTRICT)
        base = base->operands[0];
    if (base && base->kind != TERM_OBJECT && base->depth < query->target.depth &&
        term_mentions(terms, required, base))
        harmless = term_truth(terms, base);
    if (event->kind != EVENT_WRITE || !event->value)
        return harmless;
    g_autoptr(GPtrArray) parts = term_collect(terms, event->value, TERM_APPLY);
    g_autoptr(GPtrArray) choices = term_collect(terms, event->value, TERM_SELECT);
    for (unsigned i = 0; i < parts->len && choices->len == 0; i++) {
        const Term *part = parts->pdata[i];
        if ((part->value == OP_DIVIDE || part->value == OP_REMAINDER) && part->type &&
            type_is_integer(part->type) && part->operands[1]->depth < query->target.depth)
            harmless = term_and(terms, harmless, term_truth(terms, part->operands[1]));
    }
    return harmless;
}

Term *stays_defined(const LoopQuery *query, Term *guard, Term *required)
{
    const GPtrArray *events = query->target.events;
    Term *known = term_and(query->terms, query->iteration->entry, guard), *defined = query->terms->yes;
    for (unsigned i = 0; i < MIN(events->len, MAX_EVENTS); i++) {
        const Event *event = events->pdata[i];
        if (event->kind <= EVENT_WRITE && term_given(query->terms, event->guard, known) == query->terms->yes)
            defined = term_and(query->terms, defined, is_harmless(query, event, required));
    }
    return defined;
}
