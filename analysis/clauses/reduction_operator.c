/* Whether a value is an old one combined with others by one operator. */
#include "analysis/clauses/reduction_operator.h"

#include "analysis/memory/operators.h"

#include <string.h>

static const char *library_name(const Term *call)
{
    const Function *function = call->value == APPLY_CALL ? call->data : NULL;
    if (!function || !function->is_library)
        return NULL;
    return plain_name(function);
}

bool calls_math(const Term *term, const char *name)
{
    const char *own = term->kind == TERM_APPLY ? library_name(term) : NULL;
    return own && g_str_has_prefix(own, name) && strlen(own) <= strlen(name) + 1 &&
           strchr("fl", own[strlen(name)]);
}

bool is_wide_integer(const Type *type)
{
    return type->kind == TYPE_OTHER && g_str_has_suffix(type->name, "__int128") &&
           !strstr(type->name, "_Complex");
}

bool is_running_value(const Term *term, const void *fold)
{
    const Fold *own = fold;
    return term->kind == TERM_LOAD && term->depth >= own->state->target->depth &&
           address_base(term->operands[0]) == own->base;
}

bool is_tainted(const Fold *fold, Term *term)
{
    return term_find(fold->state->terms, term, is_running_value, fold) != NULL;
}

static Term *drop_resize(Terms *terms, Term *term, void *data)
{
    return term->kind == TERM_APPLY && term->value == APPLY_RESIZE
               ? term_rewrite(terms, term->operands[0], drop_resize, data)
               : NULL;
}

Term *without_rounding(const Fold *fold, Term *term)
{
    return fold->type->kind == TYPE_FLOAT ? term_rewrite(fold->state->terms, term, drop_resize, NULL) : term;
}

Reduction combine_reductions(Reduction a, Reduction b)
{
    return a == REDUCE_KEEP || a == b ? b : b == REDUCE_KEEP ? a : REDUCE_NONE;
}

Reduction extreme_of(const Fold *fold, Term *takes_new, Term *new_value, Term *old)
{
    Terms *terms = fold->state->terms;
    for (Operator op = OP_LESS; op <= OP_LESS_EQUAL; op++) {
        Term *is_below = compare(fold->state, op, fold->type, new_value, old),
             *is_above = compare(fold->state, op, fold->type, old, new_value);
        if (fold->takes_nan &&
            (takes_new == term_not(terms, is_above) || takes_new == term_not(terms, is_below)))
            *fold->takes_nan = true;
        if (takes_new == is_below || takes_new == term_not(terms, is_above))
            return REDUCE_MINIMUM;
        if (takes_new == is_above || takes_new == term_not(terms, is_below))
            return REDUCE_MAXIMUM;
    }
    return REDUCE_NONE;
}

static Reduction fold_choice(const Fold *fold, Term *value, Term *old)
{
    Term *condition = value->operands[0], *then = value->operands[1], *otherwise = value->operands[2];
    if (!is_tainted(fold, condition))
        return combine_reductions(fold_value(fold, then, old), fold_value(fold, otherwise, old));
    bool then_is_old = is_tainted(fold, then);
    if (then_is_old == is_tainted(fold, otherwise))
        return REDUCE_NONE;
    Term *kept = then_is_old ? then : otherwise;
    Reduction extreme = extreme_of(fold, then_is_old ? term_not(fold->state->terms, condition) : condition,
                                   then_is_old ? otherwise : then, kept);
    return combine_reductions(extreme, fold_value(fold, kept, old));
}

static Reduction fold_application(const Fold *fold, Term *value, Term *old)
{
    static const struct {
        int operation;
        Reduction reduction;
        bool commutes;
    } operations[] = {
        {OP_ADD, REDUCE_SUM, true},
        {OP_SUBTRACT, REDUCE_SUM, false},
        {OP_MULTIPLY, REDUCE_PRODUCT, true},
        {OP_DIVIDE, REDUCE_PRODUCT, false},
        {OP_BIT_AND, REDUCE_BIT_AND, true},
        {OP_BIT_OR, REDUCE_BIT_OR, true},
        {OP_BIT_XOR, REDUCE_BIT_XOR, true},
        {APPLY_MINIMUM, REDUCE_MINIMUM, true},
        {APPLY_MAXIMUM, REDUCE_MAXIMUM, true},
    };
    if (value->value == OP_NEGATE)
        return combine_reductions(REDUCE_PRODUCT, fold_value(fold, value->operands[0], old));
    if (calls_math(value, "fma") && value->count == 3 && !is_tainted(fold, value->operands[0]) &&
        !is_tainted(fold, value->operands[1]))
        return combine_reductions(REDUCE_SUM, fold_value(fold, value->operands[2], old));
    for (size_t i = 0; i < G_N_ELEMENTS(operations) && value->count == 2; i++) {
        if (value->value != operations[i].operation ||
            (value->value == OP_DIVIDE && (type_is_integer(fold->type) || is_wide_integer(fold->type))))
            continue;
        bool is_left = is_tainted(fold, value->operands[0]);
        if (is_left != is_tainted(fold, value->operands[1]) && (is_left || operations[i].commutes))
            return combine_reductions(operations[i].reduction,
                                      fold_value(fold, value->operands[is_left ? 0 : 1], old));
    }
    return REDUCE_NONE;
}

static Reduction fold_logic(const Fold *fold, Term *value, Term *old)
{
    Terms *terms = fold->state->terms;
    Term *truth = truth_of(fold->state, old, fold->type);
    for (Reduction reduction = REDUCE_AND; reduction <= REDUCE_OR; reduction++) {
        if (term_given(terms, truth, value) == terms->yes &&
            !is_tainted(fold, term_given(terms, value, truth)))
            return reduction;
        value = term_not(terms, value);
        truth = term_not(terms, truth);
    }
    return REDUCE_NONE;
}

/* `flag &= test` and `flag |= value` on a _Bool. */
static Reduction fold_flag(const Fold *fold, Term *value, Term *old)
{
    Term *bits = value->kind == TERM_NOT && value->operands[0]->kind == TERM_IS_ZERO
                     ? value->operands[0]->operands[0]
                     : value;
    Reduction reduction = bits->kind == TERM_APPLY ? fold_application(fold, bits, old) : REDUCE_NONE;
    return reduction == REDUCE_BIT_AND ? REDUCE_AND : reduction == REDUCE_BIT_OR ? REDUCE_OR : REDUCE_NONE;
}

/* Wrap-around to the variable's own width, or a greater one, does not change a sum or a product. */
static Term *unwrapped(const Fold *fold, Term *term)
{
    return term->kind == TERM_WRAP && term->type->size >= fold->type->size ? term->operands[0] : term;
}

static Reduction fold_polynomial(const Fold *fold, Term *value, Term *old)
{
    Terms *terms = fold->state->terms;
    if (!is_tainted(fold, term_subtract(terms, value, old)))
        return REDUCE_SUM;
    Term *factor = term_long_divide(terms, value, old);
    return !is_tainted(fold, factor) && term_multiply(terms, factor, old) == value ? REDUCE_PRODUCT
                                                                                   : REDUCE_NONE;
}

Reduction fold_value(const Fold *fold, Term *value, Term *old)
{
    if (value == old)
        return REDUCE_KEEP;
    if (--fold->state->fuel < 0)
        return REDUCE_NONE;
    if (term_is_condition(value)) {
        Reduction flag = fold->type->kind == TYPE_BOOL ? fold_flag(fold, value, old) : REDUCE_NONE;
        return flag != REDUCE_NONE ? flag : fold_logic(fold, value, old);
    }
    if (value->kind == TERM_MODULO && (value->value & (value->value - 1)) == 0)
        return combine_reductions(REDUCE_BIT_AND, fold_value(fold, value->operands[0], old));
    Reduction reduction = fold->type->kind == TYPE_INTEGER
                              ? fold_polynomial(fold, unwrapped(fold, value), unwrapped(fold, old))
                              : REDUCE_NONE;
    if (reduction != REDUCE_NONE)
        return reduction;
    if (value->kind == TERM_SELECT)
        return fold_choice(fold, value, old);
    Term *inner = unwrapped(fold, value);
    reduction = inner->kind == TERM_APPLY ? fold_application(fold, inner, old) : REDUCE_NONE;
    return inner == value || (reduction != REDUCE_MINIMUM && reduction != REDUCE_MAXIMUM) ? reduction
                                                                                          : REDUCE_NONE;
}
