#include "analysis/dependence/dependence.h"

#include "analysis/control/induction.h"
#include "analysis/dependence/cursors.h"
#include "analysis/dependence/delinearize.h"
#include "analysis/dependence/nonlinear_test.h"
#include "analysis/dependence/slices.h"
#include "analysis/memory/alias.h"

enum { MAX_MASK = 255, MAX_STRIDE_CHOICES = 3 };

Term *pair_order(const LoopQuery *query, const Pair *pair)
{
    if (query->is_one_iteration)
        return query->terms->yes;
    Term *own = query->iteration->counter, *other = second(query, own);
    bool is_forward = pair->order == ORDER_FORWARD;
    Terms *terms = query->terms;
    Term *order = term_at_most(terms, term_add(terms, is_forward ? own : other, query->iteration->gap),
                               is_forward ? other : own);
    Term *ordinal = strided_ordinal(query->state, query->iteration);
    if (!ordinal || !term_mentions(terms, pair->first->offset, ordinal))
        return order;
    return term_and(terms, order,
                    is_forward ? term_less(terms, ordinal, second(query, ordinal))
                               : term_less(terms, second(query, ordinal), ordinal));
}

Term *pair_guards(const LoopQuery *query, const Pair *pair)
{
    Terms *terms = query->terms;
    return term_and(terms, term_and(terms, pair->first->guard, pair->first->bounds),
                    second(query, term_and(terms, pair->second->guard, pair->second->bounds)));
}

/* Different entries of a table are assumed to point to different objects. */
static Term *same_pointer(const LoopQuery *query, Term *own, Term *other)
{
    Terms *terms = query->terms;
    if (own == other && own->depth < query->target.depth)
        return terms->yes;
    if (!bases_are_related(query->state, own, other))
        return terms->no;
    if (own->kind != TERM_LOAD)
        return terms->yes;
    Term *own_table = address_base(own->operands[0]), *other_table = address_base(other->operands[0]);
    if (!own_table || !other_table)
        return terms->yes;
    Term *same_entry = term_equal(terms, term_subtract(terms, own->operands[0], own_table),
                                  second(query, term_subtract(terms, other->operands[0], other_table)));
    return term_and(terms, same_pointer(query, own_table, other_table), same_entry);
}

Term *pair_same_base(const LoopQuery *query, const Pair *pair)
{
    return same_pointer(query, pair->first->event->at.base, pair->second->event->at.base);
}

/* Bitwise operators with a constant that concerns only the lowest bits are sums of remainders. */
static Term *spell_out_bits(Terms *terms, Term *term, void *data)
{
    if (term->kind != TERM_APPLY || term->value < OP_BIT_AND || term->value > OP_BIT_XOR ||
        term->operands[1]->kind != TERM_CONSTANT)
        return NULL;
    Term *value = term_rewrite(terms, term->operands[0], spell_out_bits, data);
    Wide mask = term->operands[1]->value,
         cleared = term->type->is_signed ? ~mask : type_highest(term->type) - mask;
    if (term->value == OP_BIT_AND && cleared >= 0 && cleared <= MAX_MASK)
        return term_subtract(terms, value, term_low_bits(terms, value, cleared));
    if (mask < 0 || mask > MAX_MASK)
        return NULL;
    Term *both = term_low_bits(terms, value, mask);
    return term->value == OP_BIT_AND ? both
                                     : term_add(terms, term_plus(terms, value, mask),
                                                term_scale(terms, both, term->value == OP_BIT_OR ? -1 : -2));
}

Term *pair_distance(const LoopQuery *query, const Pair *pair)
{
    Term *distance = term_subtract(query->terms, pair->first->offset, second(query, pair->second->offset));
    return term_rewrite(query->terms, distance, spell_out_bits, NULL);
}

/* For a guard, `query` is set. There a difference or data that wraps around is a common kind of test, so it
 * stays. */
static Term *drop_wrap(Terms *terms, Term *term, void *query)
{
    if (term->kind != TERM_WRAP || term->type->size < type_int.size ||
        (query && (term->operands[0]->low < 0 || term_find(terms, term, is_loop_data, query))))
        return NULL;
    return term_rewrite(terms, term->operands[0], drop_wrap, query);
}

/* Such as an `int` that bounds a counter of type `size_t`. In a loop with another way out, -1 may stand for
 * no limit. */
static Term *drop_wraps_of_bounds(const LoopQuery *query, Term *guards, const Access *access)
{
    Terms *terms = query->terms;
    for (const Iteration *loop = access->event->iteration; loop && loop->depth >= query->target.depth;
         loop = loop->outer) {
        g_autoptr(GPtrArray) wraps =
            loop->last && loop->is_exact ? term_collect(terms, loop->last, TERM_WRAP) : NULL;
        for (unsigned i = 0; wraps && i < wraps->len; i++) {
            Term *wrap = wraps->pdata[i], *value = wrap->operands[0];
            if (wrap->depth < query->target.depth && wrap->type->size >= type_int.size &&
                term_is_leaf(value) && !is_impossible(query, term_equal(terms, wrap, value), access->guard))
                guards = term_replace(terms, guards, wrap, value);
        }
    }
    return guards;
}

/* The subscripts of two elements of one array must agree one by one, if all but the first stay in bounds. */
static bool subscripts_differ(const LoopQuery *query, const Pair *pair)
{
    Terms *terms = query->terms;
    const Location *a = &pair->first->event->at, *b = &pair->second->event->at;
    const Subscript *x = a->subscripts, *y = b->subscripts;
    Term *own = pair->first->offset, *other = pair->second->offset;
    bool differ = false;
    if (!x || !y || x->stride->kind != TERM_CONSTANT || x->stride->value != a->size || a->size != b->size)
        return false;
    for (; x && y && x->stride == y->stride && x->stride->depth < query->target.depth;
         x = x->outer, y = y->outer) {
        Term *same = term_equal(terms, x->index, second(query, y->index));
        differ |= same == terms->no || equates_counters(query, same);
        own = term_subtract(terms, own, term_multiply(terms, x->index, x->stride));
        other = term_subtract(terms, other, term_multiply(terms, y->index, y->stride));
        if (differ && own == other && own->depth < query->target.depth && !x->outer && !y->outer)
            return true;
        if (!x->extent || x->extent != y->extent || !pair->first->is_in_bounds || !pair->second->is_in_bounds)
            return false;
    }
    return false;
}

/* Those of the cases that cannot be ruled out, each together with `core`. */
static GPtrArray *remaining_cases(const LoopQuery *query, const GPtrArray *cases, Term *core, Term *guards,
                                  unsigned limit)
{
    GPtrArray *remaining = g_ptr_array_new();
    for (unsigned i = 0; i < cases->len && remaining->len < limit; i++) {
        Term *conflict = term_and(query->terms, term_and(query->terms, core, cases->pdata[i]),
                                  product_bounds(query, cases->pdata[i]));
        if (!is_impossible(query, conflict, guards))
            g_ptr_array_add(remaining, conflict);
    }
    return remaining;
}

/* Each offset is a constant and a multiple of its access's unit. This makes no terms. */
static bool passes_gcd_test(const Access *first, const Access *second)
{
    int64_t sizes[] = {first->event->at.size, second->event->at.size};
    if (first->unit < 0 || second->unit < 0 || sizes[0] < 0 || sizes[1] < 0)
        return false;
    Wide unit = first->unit == second->unit ? first->unit : common_divisor(first->unit, second->unit);
    return are_out_of_phase(sum_constant(second->offset) - sum_constant(first->offset), unit, sizes[0],
                            sizes[1]);
}

static bool keep_to_slices(const Access *first, const Access *second)
{
    return first->slice && first->slice == second->slice;
}

static bool are_plainly_apart(const Pair *pair)
{
    const Location *a = &pair->first->event->at, *b = &pair->second->event->at;
    return keep_to_slices(pair->first, pair->second) || a->high <= b->low || b->high <= a->low ||
           passes_gcd_test(pair->first, pair->second);
}

GPtrArray *conflict_cases(const LoopQuery *query, const Pair *pair, bool ignores_wraps, unsigned limit)
{
    Terms *terms = query->terms;
    const Location *a = &pair->first->event->at, *b = &pair->second->event->at;
    if (are_plainly_apart(pair))
        return g_ptr_array_new();
    Term *same_base = pair_same_base(query, pair), *distance = pair_distance(query, pair);
    if (ignores_wraps) {
        distance = term_rewrite(terms, distance, drop_wrap, NULL);
        same_base = term_rewrite(terms, same_base, drop_wrap, NULL);
    }
    Term *overlap = bytes_overlap(terms, distance, a->size, b->size);
    if (overlap == terms->no || same_base == terms->no || equates_counters(query, overlap) ||
        equates_counters(query, same_base) || subscripts_differ(query, pair))
        return g_ptr_array_new();
    Term *core = term_and(terms, term_and(terms, pair_order(query, pair), same_base), pair->also);
    Term *guards = pair_guards(query, pair);
    if (ignores_wraps) {
        guards = drop_wraps_of_bounds(query, drop_wraps_of_bounds(query, guards, pair->first), pair->second);
        guards = term_rewrite(terms, guards, drop_wrap, (void *)query);
    }
    /* Many pairs differ only in a constant that both add. */
    Term *question = term_apply(terms, APPLY_OTHER, NULL, NULL, (Term *[]){overlap, core, guards}, 3);
    if (g_hash_table_contains(query->settled, question))
        return g_ptr_array_new();
    g_autoptr(GPtrArray) simplest = affine_cases(query, overlap, 0);
    GPtrArray *remaining = remaining_cases(query, simplest, core, guards, limit);
    for (unsigned choice = 1; choice < MAX_STRIDE_CHOICES && remaining->len > 0; choice++) {
        g_autoptr(GPtrArray) cases = affine_cases(query, overlap, choice);
        g_autoptr(GPtrArray) others = cases ? remaining_cases(query, cases, core, guards, 1) : NULL;
        if (others && others->len == 0)
            g_ptr_array_set_size(remaining, 0);
    }
    if (remaining->len > 0 && never_meet(query, pair, term_and(terms, overlap, core), guards))
        g_ptr_array_set_size(remaining, 0);
    if (remaining->len == 0)
        g_hash_table_add(query->settled, question);
    return remaining;
}

bool may_conflict(const LoopQuery *query, const Pair *pair, bool ignores_wraps)
{
    g_autoptr(GPtrArray) cases =
        are_plainly_apart(pair) ? NULL : conflict_cases(query, pair, ignores_wraps, 1);
    if (!cases || cases->len == 0)
        return false;
    Term *facts = term_and(query->terms, cursor_facts(query, pair->first, NULL),
                           second(query, cursor_facts(query, pair->second, NULL)));
    Pair bounded = {pair->first, pair->second, pair->order, term_and(query->terms, pair->also, facts)};
    g_autoptr(GPtrArray) rest =
        bounded.also == pair->also ? NULL : conflict_cases(query, &bounded, ignores_wraps, 1);
    return !rest || rest->len > 0;
}

bool next_pair(const LoopQuery *query, const Group *group, bool skips_repeats, PairCursor *at, Pair *pair)
{
    static const struct {
        bool first_writes;
        Order order;
    } kinds[] = {{false, ORDER_BACKWARD}, {false, ORDER_FORWARD}, {true, ORDER_FORWARD}};
    const Access *const *accesses = (const Access *const *)group->accesses->pdata;
    size_t count = group->accesses->len;
    for (; at->kind < G_N_ELEMENTS(kinds); at->kind++, at->first = 0) {
        for (; at->first < count; at->first++, at->second = 0) {
            const Access *first = accesses[at->first];
            if (first->is_write != kinds[at->kind].first_writes || (skips_repeats && first->is_repeat))
                continue;
            while (at->second < count) {
                const Access *other = accesses[at->second++];
                if (--query->state->fuel < 0)
                    return false;
                if (other->is_write && !(skips_repeats && other->is_repeat)) {
                    *pair = (Pair){first, other, kinds[at->kind].order, query->terms->yes};
                    return true;
                }
            }
        }
    }
    return false;
}

/* As the three pairs of two updates have. */
static bool has_earlier_offsets(const GArray *pairs, unsigned at)
{
    const Pair *pair = &g_array_index(pairs, Pair, at);
    for (const Pair *other = pair - at; other < pair; other++)
        if (other->first->offset == pair->first->offset && other->second->offset == pair->second->offset)
            return true;
    return false;
}

/* Where data decide, all pairs conflict until something is assumed of those. */
bool are_all_pairs(const GArray *pairs)
{
    enum { MAX_PAIRS = 40, MAX_DATA_PAIRS = 128 };
    unsigned plain = 0;
    for (unsigned i = 0; i < pairs->len && pairs->len >= MAX_PAIRS; i++)
        plain += !g_array_index(pairs, Pair, i).first->rests_on_data &&
                 !g_array_index(pairs, Pair, i).second->rests_on_data && !has_earlier_offsets(pairs, i);
    return plain < MAX_PAIRS && pairs->len < MAX_DATA_PAIRS;
}

GArray *find_conflicts(const LoopQuery *query, const Group *group, unsigned limit)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    Pair pair = {0};
    bool is_sliced = true;
    for (unsigned i = 0; i < group->accesses->len; i++)
        is_sliced &= ((const Access *)group->accesses->pdata[i])->is_repeat ||
                     keep_to_slices(group->accesses->pdata[0], group->accesses->pdata[i]);
    for (PairCursor at = {0};
         !is_sliced && pairs->len < limit && next_pair(query, group, true, &at, &pair);) {
        if (!may_conflict(query, &pair, false))
            continue;
        g_array_append_val(pairs, pair);
        if (!are_all_pairs(pairs))
            break;
    }
    return pairs;
}
