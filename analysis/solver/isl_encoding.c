#include "analysis/solver/isl_encoding.h"

#include <isl/aff.h>
#include <isl/space.h>
#include <isl/val.h>

enum { MAX_UNKNOWNS = 48, MAX_CASES = 128 };

struct Encoding {
    isl_ctx *context;
    Terms *terms;
    isl_space *space;
    GPtrArray *unknowns; /* Term */
    GHashTable *values;  /* Term -> isl_pw_aff */
};

static void collect(GPtrArray *unknowns, Term *term, unsigned visit)
{
    if (term->visit == visit)
        return;
    term->visit = visit;
    if (term_is_unknown(term)) {
        g_ptr_array_add(unknowns, term);
        return;
    }
    for (unsigned i = 0; i < term->count; i++)
        collect(unknowns, term->operands[i], visit);
}

static void free_value(void *value)
{
    isl_pw_aff_free(value);
}

Encoding *encoding_new(isl_ctx *context, Terms *terms, Term *const *conditions, unsigned count)
{
    g_autoptr(GPtrArray) unknowns = g_ptr_array_new();
    terms->visit++;
    for (unsigned i = 0; i < count; i++)
        collect(unknowns, conditions[i], terms->visit);
    if (unknowns->len > MAX_UNKNOWNS)
        return NULL;
    Encoding *encoding = g_new(Encoding, 1);
    encoding->context = context;
    encoding->terms = terms;
    encoding->space = isl_space_set_alloc(context, 0, unknowns->len);
    encoding->unknowns = g_steal_pointer(&unknowns);
    encoding->values = g_hash_table_new_full(NULL, NULL, NULL, free_value);
    return encoding;
}

void encoding_free(Encoding *encoding)
{
    g_hash_table_unref(encoding->values);
    g_ptr_array_unref(encoding->unknowns);
    isl_space_free(encoding->space);
    g_free(encoding);
}

const GPtrArray *encoding_unknowns(const Encoding *encoding)
{
    return encoding->unknowns;
}

static __isl_give isl_val *encode_number(const Encoding *encoding, Wide number)
{
    if (number >= G_MINLONG && number <= G_MAXLONG)
        return isl_val_int_from_si(encoding->context, (long)number);
    uint64_t chunks[] = {(uint64_t)ABS(number), (uint64_t)(ABS(number) >> 64)};
    isl_val *size = isl_val_int_from_chunks(encoding->context, 2, sizeof chunks[0], chunks);
    return number < 0 ? isl_val_neg(size) : size;
}

bool decode_value(__isl_keep isl_val *value, Wide *result)
{
    uint64_t size = 0;
    if (isl_val_is_int(value) != isl_bool_true || isl_val_n_abs_num_chunks(value, sizeof size) > 1 ||
        isl_val_get_abs_num_chunks(value, sizeof size, &size) != isl_stat_ok)
        return false;
    *result = isl_val_is_neg(value) == isl_bool_true ? -(Wide)size : (Wide)size;
    return true;
}

static __isl_give isl_set *universe(const Encoding *encoding)
{
    return isl_set_universe(isl_space_copy(encoding->space));
}

__isl_give isl_set *encode_ranges(Encoding *encoding)
{
    isl_set *set = universe(encoding);
    for (unsigned i = 0; i < encoding->unknowns->len; i++) {
        const Term *term = encoding->unknowns->pdata[i];
        if (term->low > -UNBOUNDED)
            set = isl_set_lower_bound_val(set, isl_dim_set, i, encode_number(encoding, term->low));
        if (term->high < UNBOUNDED)
            set = isl_set_upper_bound_val(set, isl_dim_set, i, encode_number(encoding, term->high));
    }
    return set;
}

static __isl_give isl_pw_aff *encode_value(Encoding *encoding, Term *term);

static __isl_give isl_pw_aff *encode_constant(const Encoding *encoding, Wide number)
{
    return isl_pw_aff_val_on_domain(universe(encoding), encode_number(encoding, number));
}

static __isl_give isl_pw_aff *encode_sum(Encoding *encoding, Term *term)
{
    isl_aff *linear = isl_aff_zero_on_domain(isl_local_space_from_space(isl_space_copy(encoding->space)));
    linear = isl_aff_set_constant_val(linear, encode_number(encoding, sum_constant(term)));
    unsigned at = 0;
    for (unsigned i = 0; i < sum_count(term); i++)
        if (g_ptr_array_find(encoding->unknowns, sum_monomial(term, i), &at))
            linear = isl_aff_set_coefficient_val(linear, isl_dim_in, (int)at,
                                                 encode_number(encoding, sum_factor(term, i)));
    isl_pw_aff *sum = isl_pw_aff_from_aff(linear);
    for (unsigned i = 0; i < sum_count(term); i++)
        if (!term_is_unknown(sum_monomial(term, i)))
            sum = isl_pw_aff_add(sum, isl_pw_aff_scale_val(encode_value(encoding, sum_monomial(term, i)),
                                                           encode_number(encoding, sum_factor(term, i))));
    return sum;
}

static __isl_give isl_pw_aff *encode_wrap(Encoding *encoding, const Term *term)
{
    isl_pw_aff *shifted =
        isl_pw_aff_sub(encode_value(encoding, term->operands[0]), encode_constant(encoding, term->low));
    isl_pw_aff *rest = isl_pw_aff_mod_val(shifted, encode_number(encoding, term->high - term->low + 1));
    return isl_pw_aff_add(rest, encode_constant(encoding, term->low));
}

static __isl_give isl_set *encode_signed(Encoding *encoding, Term *condition, bool holds);

static __isl_give isl_pw_aff *encode_choice(Encoding *encoding, Term *condition, __isl_take isl_pw_aff *then,
                                            __isl_take isl_pw_aff *otherwise)
{
    return isl_pw_aff_union_add(
        isl_pw_aff_intersect_domain(then, encode_signed(encoding, condition, true)),
        isl_pw_aff_intersect_domain(otherwise, encode_signed(encoding, condition, false)));
}

static __isl_give isl_pw_aff *encode_by_kind(Encoding *encoding, Term *term)
{
    if (term_is_condition(term))
        return encode_choice(encoding, term, encode_constant(encoding, 1), encode_constant(encoding, 0));
    switch (term->kind) {
    case TERM_FLOOR:
        return isl_pw_aff_floor(isl_pw_aff_scale_down_val(encode_value(encoding, term->operands[0]),
                                                          encode_number(encoding, term->value)));
    case TERM_MODULO:
        return isl_pw_aff_mod_val(encode_value(encoding, term->operands[0]),
                                  encode_number(encoding, term->value));
    case TERM_QUOTIENT:
        return isl_pw_aff_tdiv_q(encode_value(encoding, term->operands[0]),
                                 encode_constant(encoding, term->value));
    case TERM_REMAINDER:
        return isl_pw_aff_tdiv_r(encode_value(encoding, term->operands[0]),
                                 encode_constant(encoding, term->value));
    case TERM_WRAP:
        return encode_wrap(encoding, term);
    case TERM_SELECT:
        return encode_choice(encoding, term->operands[0], encode_value(encoding, term->operands[1]),
                             encode_value(encoding, term->operands[2]));
    default:
        return encode_sum(encoding, term);
    }
}

static __isl_give isl_pw_aff *encode_value(Encoding *encoding, Term *term)
{
    if (!g_hash_table_contains(encoding->values, term)) {
        isl_pw_aff *value = encode_by_kind(encoding, term);
        g_hash_table_insert(encoding->values, term,
                            isl_pw_aff_n_piece(value) > MAX_CASES ? isl_pw_aff_free(value) : value);
    }
    return isl_pw_aff_copy(g_hash_table_lookup(encoding->values, term));
}

static __isl_give isl_set *encode_exists(Encoding *encoding, const Term *condition)
{
    isl_set *set =
        isl_set_intersect(encode_signed(encoding, condition->operands[0], true), encode_ranges(encoding));
    for (unsigned i = 0; i < encoding->unknowns->len; i++)
        if (((const Term *)encoding->unknowns->pdata[i])->is_bound)
            set = isl_set_eliminate(set, isl_dim_set, i, 1);
    return isl_set_coalesce(set);
}

static __isl_give isl_set *encode_test(Encoding *encoding, Term *condition, bool holds)
{
    switch (condition->kind) {
    case TERM_NOT:
        return encode_signed(encoding, condition->operands[0], !holds);
    case TERM_AND: {
        isl_set *first = encode_signed(encoding, condition->operands[0], holds);
        return first ? (holds ? isl_set_intersect
                              : isl_set_union)(first, encode_signed(encoding, condition->operands[1], holds))
                     : NULL;
    }
    case TERM_AT_LEAST_ZERO:
        return (holds ? isl_pw_aff_ge_set : isl_pw_aff_lt_set)(encode_value(encoding, condition->operands[0]),
                                                               encode_constant(encoding, 0));
    case TERM_IS_ZERO:
        return (holds ? isl_pw_aff_zero_set
                      : isl_pw_aff_non_zero_set)(encode_value(encoding, condition->operands[0]));
    case TERM_EXISTS:
        return holds ? encode_exists(encoding, condition)
                     : isl_set_complement(encode_exists(encoding, condition));
    default:
        return (holds ? isl_pw_aff_gt_set : isl_pw_aff_le_set)(encode_value(encoding, condition),
                                                               encode_constant(encoding, 0));
    }
}

static __isl_give isl_set *encode_signed(Encoding *encoding, Term *condition, bool holds)
{
    isl_set *set = encode_test(encoding, condition, holds);
    return isl_set_n_basic_set(set) > MAX_CASES ? isl_set_free(set) : set;
}

__isl_give isl_set *encode_condition(Encoding *encoding, Term *condition)
{
    return encode_signed(encoding, condition, true);
}
