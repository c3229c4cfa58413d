/* An offset is read as a number in mixed radix. Each atom that varies is a digit, whose weight is what it is
 * multiplied by. A digit that data decide must stay below the next greater weight. */
#include "analysis/assumptions/bounded_entries.h"

#include "analysis/assumptions/data_text.h"
#include "analysis/assumptions/sighted_range.h"
#include "analysis/dependence/known_entries.h"
#include "analysis/dependence/verdict.h"
#include "analysis/memory/alias.h"

enum { MAX_DIGITS = 8 };

typedef struct {
    Term *atom, *weight;
    bool is_data;
    bool is_owner; /* it tells the iteration or the thread */
} Digit;

typedef struct {
    Offer *offer;
    const Access *access;
    bool is_second;
    Digit digits[MAX_DIGITS];
    unsigned count;
    Term *fixed;        /* the rest of the offset */
    const Event *tally; /* reads a digit from an array in which the loop counts; or NULL */
} Number;

/* NULL unless it leaves no rest. */
static Term *exact_quotient(Terms *terms, Term *term, Term *divisor)
{
    if (divisor->kind == TERM_CONSTANT)
        return divisor->value > 0 && sum_divisor(term) % divisor->value == 0 &&
                       sum_constant(term) % divisor->value == 0
                   ? sum_divided(terms, term, divisor->value)
                   : NULL;
    Term *quotient = term_long_divide(terms, term, divisor);
    return term_multiply(terms, quotient, divisor) == term ? quotient : NULL;
}

static Term *magnitude(Terms *terms, Term *weight)
{
    bool is_negative = sum_count(weight) > 0 || weight->value < 0;
    for (unsigned i = 0; i < sum_count(weight); i++)
        is_negative &= sum_factor(weight, i) < 0;
    return is_negative ? term_scale(terms, weight, -1) : weight;
}

static bool divides(Terms *terms, Term *divisor, Term *term)
{
    return exact_quotient(terms, term, magnitude(terms, divisor)) != NULL;
}

static bool has_data_bounds(const LoopQuery *query, const Term *atom)
{
    const Iteration *iteration = atom->kind == TERM_COUNTER ? atom->iteration : NULL;
    return iteration && atom->depth > query->target.depth &&
           (term_find(query->terms, iteration->first, is_loop_data, query) ||
            (iteration->last && term_find(query->terms, iteration->last, is_loop_data, query)));
}

static bool add_digit(Number *number, Term *atom, Term *weight)
{
    const LoopQuery *query = number->offer->query;
    unsigned at = 0;
    while (at < number->count && number->digits[at].atom != atom)
        at++;
    if (at == MAX_DIGITS || weight->depth >= query->target.depth)
        return false;
    if (at == number->count) {
        bool is_data = term_find(query->terms, atom, is_loop_data, query) || has_data_bounds(query, atom);
        number->digits[number->count++] =
            (Digit){atom, query->terms->no, is_data, !is_data && atom->depth == query->target.depth};
    }
    number->digits[at].weight = term_add(query->terms, number->digits[at].weight, weight);
    return true;
}

/* That it does not wrap around is then needed too. */
static Term *without_wrap(Terms *terms, Term *term, void *query)
{
    if (term->kind != TERM_WRAP || term->type->size < type_int.size ||
        term->depth < ((const LoopQuery *)query)->target.depth)
        return NULL;
    return term_rewrite(terms, term->operands[0], without_wrap, query);
}

/* Whether the next write to the place adds a constant to what was read. */
static bool is_counted_up(const LoopQuery *query, const Event *read)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = read->order + 1; i < events->len; i++) {
        const Event *write = events->pdata[i];
        if (write->kind != EVENT_WRITE || write->at.address != read->at.address)
            continue;
        Term *step =
            write->value
                ? term_subtract(query->terms,
                                term_rewrite(query->terms, write->value, without_wrap, (void *)query),
                                read->value)
                : NULL;
        return step && step->kind == TERM_CONSTANT && step->value > 0 &&
               write->iteration == read->iteration &&
               term_given(query->terms, write->guard, read->guard) == query->terms->yes;
    }
    return false;
}

/* In `bucket[b * room + count[b]++]`, the count is one digit, whatever is known of its parts. Returns the
 * rest. */
static Term *without_tally(Number *number, Term *offset)
{
    const LoopQuery *query = number->offer->query;
    Terms *terms = query->terms;
    const Event *own = number->access->event;
    for (unsigned i = own->order; i-- > own->iteration->first_event;) {
        const Event *read = query->target.events->pdata[i];
        if (read->kind != EVENT_READ || read->iteration != own->iteration || !read->at.type ||
            !type_is_integer(read->at.type) || read->at.address->depth < query->target.depth ||
            is_iteration_local(query, read->at.base) || !term_find(terms, read->value, is_loop_data, query))
            continue;
        Term *weight = term_long_divide(terms, offset, read->value);
        if (weight == terms->no || weight->depth >= query->target.depth ||
            term_given(terms, read->guard, own->guard) != terms->yes || !is_counted_up(query, read))
            continue;
        number->tally = read;
        number->digits[number->count++] = (Digit){read->value, weight, true, false};
        return term_subtract(terms, offset, term_multiply(terms, read->value, weight));
    }
    return offset;
}

static bool read_digits(Number *number)
{
    const LoopQuery *query = number->offer->query;
    Terms *terms = query->terms;
    Term *offset = term_rewrite(terms, number->access->offset, without_wrap, (void *)query);
    if (term_find(terms, offset, is_loop_data, query))
        offset = without_tally(number, offset);
    number->fixed = term_constant(terms, sum_constant(offset));
    for (unsigned i = 0; i < sum_count(offset); i++) {
        const Term *monomial = sum_monomial(offset, i);
        Term *varying = NULL, *weight = term_constant(terms, sum_factor(offset, i));
        for (unsigned j = 0; j < monomial_degree(monomial); j++) {
            Term *atom = monomial_atom(monomial, j);
            if (!varying && atom->depth >= query->target.depth)
                varying = atom;
            else
                weight = term_multiply(terms, weight, atom);
        }
        if (!varying)
            number->fixed = term_add(terms, number->fixed, weight);
        else if (!add_digit(number, varying, weight))
            return false;
    }
    return true;
}

/* Whether a region writes the array only on the other side of a barrier. */
static bool is_fixed_in_phase(const Number *number, const Term *entry)
{
    const LoopQuery *query = number->offer->query;
    if (!query->target.team || !is_varying_entry(entry, query))
        return false;
    Location array = entry_array(query, entry);
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; array.base && i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_WRITE &&
            relation(query->state, &array, &event->at, true) != RELATION_APART &&
            term_equal(query->terms, event->sync.last_barrier, number->access->event->sync.last_barrier) !=
                query->terms->no)
            return false;
    }
    return array.base && !is_iteration_local(query, array.base);
}

/* Whether a user can tell its range from the data alone. A remainder, a mask or a clamp has a range of its
 * own, which is proved to fit or else is not meant to. */
static bool is_plain_data(const Number *number, Term *term)
{
    const LoopQuery *query = number->offer->query;
    if (term->depth < query->target.depth)
        return true;
    if (term->kind == TERM_COUNTER)
        return term->iteration && (term->iteration->last || term->depth == query->target.depth);
    if (term_is_leaf(term))
        return (is_fixed_entry(query, term) || is_fixed_in_phase(number, term)) &&
               !is_set_unseen(term, query->state);
    bool is_limiting =
        term->kind == TERM_MODULO || term->kind == TERM_REMAINDER || term->kind == TERM_SELECT ||
        term_is_condition(term) ||
        (term->kind == TERM_APPLY && term->value != OP_SHIFT_RIGHT &&
         (term->value == APPLY_TABLE || (term->value >= OP_REMAINDER && term->value <= OP_OR)));
    for (unsigned i = 0; i < term->count && !is_limiting; i++)
        if (!is_plain_data(number, term->operands[i]))
            return false;
    return !is_limiting;
}

/* Whether it comes from a list in which the loop has noted nothing but such data. */
static bool is_noted_data(const Number *number, const Term *term)
{
    g_autoptr(GPtrArray) values = noted_values(number->offer->query, term);
    bool varies = false;
    for (unsigned i = 0; values && i < values->len; i++) {
        if (!is_plain_data(number, values->pdata[i]))
            return false;
        varies |= ((const Term *)values->pdata[i])->depth >= number->offer->query->target.depth;
    }
    return varies;
}

static bool is_above(Terms *terms, const Digit *digit, const Digit *data)
{
    Term *weight = magnitude(terms, digit->weight), *own = magnitude(terms, data->weight);
    return weight->kind == TERM_CONSTANT && own->kind == TERM_CONSTANT ? weight->value > own->value
                                                                       : !divides(terms, weight, own);
}

/* The next greater weight: an owner's, or one that lies between the two. NULL for the leading digit. */
static Term *radix_above(const Number *number, const Digit *data)
{
    Terms *terms = number->offer->query->terms;
    Term *radix = NULL;
    bool has_owner = false;
    for (unsigned i = 0; i < number->count; i++) {
        const Digit *digit = &number->digits[i];
        has_owner |= digit->is_owner;
        if (digit->is_owner && is_above(terms, digit, data) &&
            (!radix || divides(terms, digit->weight, radix)))
            radix = magnitude(terms, digit->weight);
    }
    for (unsigned i = 0; i < number->count && (radix || !has_owner); i++) {
        const Digit *digit = &number->digits[i];
        if (is_above(terms, digit, data) && divides(terms, data->weight, digit->weight) &&
            (!radix || divides(terms, digit->weight, radix)))
            radix = magnitude(terms, digit->weight);
    }
    return radix;
}

/* What is added within a row. The first variant takes it for a shift of all rows, unless it is subtracted. */
static Term *shift_within(const Number *number, Term *radix)
{
    Terms *terms = number->offer->query->terms;
    Term *rest = number->fixed, *shift = terms->no;
    if (radix->kind != TERM_CONSTANT)
        rest = term_subtract(terms, rest, term_multiply(terms, term_long_divide(terms, rest, radix), radix));
    for (unsigned i = 0; i <= sum_count(rest); i++) {
        Wide factor = i < sum_count(rest) ? sum_factor(rest, i) : sum_constant(rest);
        factor = radix->kind == TERM_CONSTANT && radix->value > 0 ? factor % radix->value : factor;
        if (factor < 0 || number->offer->variant > 0)
            shift =
                term_add(terms, shift,
                         term_scale(terms, i < sum_count(rest) ? sum_monomial(rest, i) : terms->yes, factor));
    }
    return shift;
}

/* That `value + shift` lies in 0..count - 1, where count is `size / unit`. */
typedef struct {
    Term *value, *shift, *size;
    Wide unit;
} Bound;

static const char *range_text(const LoopQuery *query, const Bound *bound)
{
    Terms *terms = query->terms;
    Term *lowest = term_scale(terms, bound->shift, -1);
    const char *low = data_text(query, lowest), *size = factor_text(query, bound->size);
    const char *high = data_text(query, term_plus(terms, term_add(terms, bound->size, lowest), -1));
    if (bound->unit != 1)
        high = size && lowest->kind == TERM_CONSTANT
                   ? query_printf(query, "%s / %lld %s %lld", size, (long long)bound->unit,
                                  lowest->value > 1 ? "+" : "-", (long long)ABS(lowest->value - 1))
                   : NULL;
    else if (!high && size && lowest == terms->no)
        high = query_printf(query, "%s - 1", data_text(query, bound->size));
    return low && high ? query_printf(query, "%s..%s", low, high) : NULL;
}

static void offer_range(const Number *number, Term *fact, const char *subject, const char *range)
{
    Offer *offer = number->offer;
    fact = number->is_second ? second(offer->query, fact) : fact;
    for (unsigned i = 0; i < offer->premises->len; i++)
        if (g_array_index(offer->premises, Premise, i).fact == fact)
            return;
    GPtrArray *others = arena_list(offer->query->state->program->arena);
    g_ptr_array_add(others, (void *)range);
    offer_premise(
        offer,
        (Premise){.fact = fact,
                  .ground = GROUND_ASSUMED,
                  .assumption = {.kind = ASSUME_BOUNDED_ENTRIES, .subject = subject, .others = others}});
}

/* A test of the data, or one that goes the same way in all iterations, may leave out those that do not fit.
 */
static const char *subject_of(const Number *number, Term *value)
{
    const LoopQuery *query = number->offer->query;
    const Access *access = number->access;
    const char *text = values_text(query, value);
    g_autoptr(GPtrArray) parts =
        term_conjuncts(term_given(query->terms, access->guard, query->iteration->guard));
    bool is_chosen = is_tested(access, value);
    for (unsigned i = 0; i < parts->len; i++)
        is_chosen |= ((const Term *)parts->pdata[i])->kind != TERM_CONSTANT &&
                     ((const Term *)parts->pdata[i])->depth < query->target.depth;
    return text && is_chosen
               ? query_printf(query, "%s that are used in %s", text, query_text(query, access->event->node))
               : text;
}

/* The value that it has at least in the end, by the steps that no test of data can leave out. */
static Term *last_tally(const Number *number)
{
    const LoopQuery *query = number->offer->query;
    Terms *terms = query->terms;
    Term *steps = terms->yes, *guard = number->tally->guard;
    for (const Iteration *loop = number->tally->iteration;
         loop != query->iteration && number->tally->at.address->depth < loop->depth && loop->last &&
         loop->gap == terms->yes && term_given(terms, guard, loop->guard) == terms->yes;
         loop = loop->outer) {
        steps =
            term_multiply(terms, steps, term_plus(terms, term_subtract(terms, loop->last, loop->first), 1));
        guard = loop->entry;
    }
    return steps->depth < query->target.depth ? term_plus(terms, steps, -1) : terms->no;
}

static const char *tally_subject(const Number *number)
{
    const LoopQuery *query = number->offer->query;
    return query_printf(query, "the values of %s before each step",
                        query_text(query, node_unwrapped(number->tally->node)));
}

static void offer_bound(const Number *number, Bound bound)
{
    const LoopQuery *query = number->offer->query;
    Terms *terms = query->terms;
    Term *part = term_add(terms, bound.value, bound.shift);
    Term *count = term_divide(terms, TERM_FLOOR, bound.size, bound.unit);
    bool is_tally = number->tally && number->tally->value == bound.value;
    const char *subject = is_tally ? tally_subject(number)
                          : is_plain_data(number, bound.value) || is_noted_data(number, bound.value)
                              ? subject_of(number, bound.value)
                              : NULL;
    const char *range = subject ? range_text(query, &bound) : NULL;
    if (!range)
        return;
    if (likely_leaves(query, number->access, part, count) ||
        (is_tally && likely_leaves(query, number->access, last_tally(number), count))) {
        number->offer->objection = query_printf(query, "%s do not seem to lie in %s", subject, range);
        return;
    }
    offer_range(
        number,
        term_and(terms, term_at_most(terms, terms->no, part),
                 term_at_most(terms, term_scale(terms, term_plus(terms, part, 1), bound.unit), bound.size)),
        subject, range);
}

static Term *lone_entry(const LoopQuery *query, Term *end)
{
    Term *entry = end && sum_count(end) == 1 && sum_factor(end, 0) == 1 ? sum_monomial(end, 0) : NULL;
    return entry && is_varying_entry(entry, query) ? entry : NULL;
}

/* A counter that runs up to an entry, from another one or from a constant, is bounded by those. */
static bool offer_ends(const Number *number, Bound bound)
{
    const LoopQuery *query = number->offer->query;
    Terms *terms = query->terms;
    const Iteration *iteration = bound.value->kind == TERM_COUNTER ? bound.value->iteration : NULL;
    Term *end = iteration ? lone_entry(query, iteration->last) : NULL;
    if (!end || bound.unit != 1 || bound.shift != terms->no || iteration->last != term_plus(terms, end, -1) ||
        (iteration->first->low < 0 && lone_entry(query, iteration->first) != iteration->first))
        return false;
    bound.size = term_plus(terms, bound.size, 1);
    offer_bound(number, (Bound){end, bound.shift, bound.size, 1});
    if (iteration->first->low < 0)
        offer_bound(number, (Bound){iteration->first, bound.shift, bound.size, 1});
    return true;
}

/* With `value` in units of `weight`; the shift is rounded down to those. */
static void offer_in_units(const Number *number, Term *value, Term *weight, Term *radix)
{
    Terms *terms = number->offer->query->terms;
    Term *shift = shift_within(number, radix), *size = exact_quotient(terms, radix, weight);
    Wide unit = 1;
    if (!size) {
        Wide common = common_divisor(weight->value, common_divisor(sum_divisor(radix), sum_constant(radix)));
        size = sum_divided(terms, radix, common);
        unit = weight->value / common;
    }
    if (size->kind == TERM_CONSTANT) {
        size = term_constant(terms, size->value / unit);
        unit = 1;
    }
    if (weight->kind != TERM_CONSTANT)
        shift = term_long_divide(terms, shift, weight);
    else
        shift =
            sum_divisor(shift) % weight->value == 0 ? sum_divided(terms, shift, weight->value) : terms->no;
    if (!offer_ends(number, (Bound){value, shift, size, unit}))
        offer_bound(number, (Bound){value, shift, size, unit});
}

/* The digit is bounded by itself if the lower ones fit into its weight, and else together with them. */
static void offer_digit(const Number *number, const Digit *data, Term *radix)
{
    Terms *terms = number->offer->query->terms;
    bool is_alone = data->weight == magnitude(terms, data->weight) &&
                    (data->weight->kind == TERM_CONSTANT || divides(terms, data->weight, radix));
    Term *lower = terms->no;
    for (unsigned i = 0; i < number->count; i++) {
        const Digit *digit = &number->digits[i];
        if (digit->is_owner ? is_above(terms, digit, data) : divides(terms, radix, digit->weight))
            continue;
        lower = term_add(terms, lower, term_multiply(terms, digit->atom, digit->weight));
        is_alone &= digit == data || (divides(terms, digit->weight, data->weight) &&
                                      !divides(terms, data->weight, digit->weight));
    }
    Wide unit = common_divisor(sum_divisor(lower), common_divisor(sum_divisor(radix), sum_constant(radix)));
    if (is_alone)
        offer_in_units(number, data->atom, data->weight, radix);
    else if (unit > 0)
        offer_in_units(number, sum_divided(terms, lower, unit), term_constant(terms, unit), radix);
}

/* A call in sight may leave each iteration a row of one element. */
static void object_to_call(const Number *number, const Digit *data)
{
    const LoopQuery *query = number->offer->query;
    const Frame *frame = query->state->frame;
    for (unsigned i = 0; frame && frame->caller && i < number->count; i++)
        if (number->digits[i].is_owner && number->digits[i].weight == data->weight)
            number->offer->objection = "a call leaves no room for them to vary";
}

static void offer_for(Offer *offer, const Access *access, bool is_second)
{
    Number number = {.offer = offer, .access = access, .is_second = is_second};
    if (!access->offset || !read_digits(&number))
        return;
    for (unsigned i = 0; i < number.count; i++) {
        const Digit *digit = &number.digits[i];
        Term *radix = digit->is_data ? radix_above(&number, digit) : NULL;
        if (radix)
            offer_digit(&number, digit, radix);
        else if (digit->is_data && is_varying_entry(digit->atom, offer->query))
            object_to_call(&number, digit);
    }
}

void offer_bounded_entries(Offer *offer)
{
    if (offer->weakest < GROUND_ASSUMED)
        return;
    offer_for(offer, offer->pair->first, false);
    offer_for(offer, offer->pair->second, true);
}
