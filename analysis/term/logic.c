/* Conditions. A conjunction is a chain in the order in which its parts became known, so the guards of nested
 * statements share their beginning. A disjunction is the negation of a conjunction. */
#include "analysis/term/term.h"

enum { MAX_SPLIT_PIECES = 4096, MAX_COMPARISONS = 20000, SHORT_CHAIN = 32 };

static Term *unary(Terms *terms, TermKind kind, Term *operand)
{
    return term_compound(terms, kind, 0, &operand, NULL, 1);
}

static Term *at_least_zero(Terms *terms, Term *term)
{
    if (term->low >= 0 || term->high < 0)
        return term->low >= 0 ? terms->yes : terms->no;
    /* x <= min(a, b) is x <= a and x <= b, which has no cases. */
    for (unsigned i = 0; i < sum_count(term) && term->pieces <= MAX_SPLIT_PIECES; i++) {
        Term *choice = sum_monomial(term, i);
        Wide factor = sum_factor(term, i);
        if (choice->kind != TERM_SELECT || factor * choice->value <= 0)
            continue;
        Term *rest = term_subtract(terms, term, term_scale(terms, choice, factor));
        return term_and(
            terms,
            at_least_zero(terms, term_add(terms, rest, term_scale(terms, choice->operands[1], factor))),
            at_least_zero(terms, term_add(terms, rest, term_scale(terms, choice->operands[2], factor))));
    }
    return unary(terms, TERM_AT_LEAST_ZERO, sum_divided(terms, term, sum_divisor(term)));
}

static Term *at_most(Terms *terms, Term *left, Term *right, G_GNUC_UNUSED int operation)
{
    return at_least_zero(terms, term_subtract(terms, right, left));
}

Term *term_at_most(Terms *terms, Term *left, Term *right)
{
    return term_recall(terms, at_most, left, right, RECENT_AT_MOST);
}

Term *term_inequality(Terms *terms, Term *sum)
{
    if (sum->kind == TERM_CONSTANT)
        return at_least_zero(terms, sum);
    return unary(terms, TERM_AT_LEAST_ZERO, sum_divided(terms, sum, sum_divisor(sum)));
}

Term *term_less(Terms *terms, Term *left, Term *right)
{
    return term_at_most(terms, term_plus(terms, left, 1), right);
}

static Term *equal(Terms *terms, Term *left, Term *right, G_GNUC_UNUSED int operation)
{
    Term *term = term_subtract(terms, left, right);
    if (term->low > 0 || term->high < 0 || term->kind == TERM_CONSTANT)
        return term == terms->no ? terms->yes : terms->no;
    Wide divisor = sum_divisor(term);
    if (divisor != 1 && sum_constant(term) % divisor != 0)
        return terms->no;
    term = sum_divided(terms, term, sum_factor(term, 0) < 0 ? -divisor : divisor);
    if (sum_count(term) == 1 && term_is_condition(sum_monomial(term, 0)))
        return sum_constant(term) == 0 ? term_not(terms, term) : sum_monomial(term, 0);
    return unary(terms, TERM_IS_ZERO, term);
}

Term *term_equal(Terms *terms, Term *left, Term *right)
{
    return term_recall(terms, equal, left, right, RECENT_EQUAL);
}

Term *term_truth(Terms *terms, Term *value)
{
    return term_is_condition(value) ? value : term_not(terms, term_equal(terms, value, terms->no));
}

static Term *negation_of(Terms *terms, Term *condition)
{
    switch (condition->kind) {
    case TERM_CONSTANT:
        return condition == terms->no ? terms->yes : terms->no;
    case TERM_NOT:
        return condition->operands[0];
    case TERM_AT_LEAST_ZERO: /* never split, so that negating twice gives the same term */
        return unary(terms, TERM_AT_LEAST_ZERO,
                     term_subtract(terms, term_constant(terms, -1), condition->operands[0]));
    default:
        return unary(terms, TERM_NOT, condition);
    }
}

Term *term_not(Terms *terms, Term *condition)
{
    if (!condition->negation) {
        condition->negation = negation_of(terms, condition);
        if (condition->id < terms->lasting)
            terms_note_link(terms, (void *)&condition->negation);
    }
    return condition->negation;
}

static const Term *last_part(const Term *chain)
{
    return chain->kind == TERM_AND ? chain->operands[1] : chain;
}

static bool is_indexed(const Terms *terms, const Term *part)
{
    return part->place < terms->chain->len && last_part(terms->chain->pdata[part->place]) == part;
}

/* Questions come in runs about one chain, or about chains with one beginning. */
static void index_chain(Terms *terms, Term *chain)
{
    GPtrArray *known = terms->chain;
    unsigned length = chain->length, shared = length;
    g_ptr_array_set_size(known, (int)length);
    for (; shared > 0 && known->pdata[shared - 1] != chain; chain = --shared > 0 ? chain->operands[0] : NULL)
        known->pdata[shared - 1] = chain;
    for (unsigned at = shared; at < length; at++) {
        Term *part = (Term *)last_part(known->pdata[at]);
        part->place = is_indexed(terms, part) ? MIN(part->place, at) : at;
    }
}

/* Whether the chain has this conjunct, or begins with this chain. */
static bool holds(Terms *terms, Term *chain, const Term *part)
{
    if (chain->length > SHORT_CHAIN) {
        index_chain(terms, chain);
        return is_indexed(terms, part) ||
               (part->length <= chain->length && terms->chain->pdata[part->length - 1] == part);
    }
    for (; chain->kind == TERM_AND; chain = chain->operands[0])
        if (chain == part || chain->operands[1] == part)
            return true;
    return chain == part;
}

static Term *append(Terms *terms, Term *chain, Term *rest)
{
    if (chain == terms->no || rest == terms->no)
        return terms->no;
    if (chain == terms->yes || rest == terms->yes)
        return chain == terms->yes ? rest : chain;
    if (rest->kind == TERM_AND)
        return append(terms, append(terms, chain, rest->operands[0]), rest->operands[1]);
    return term_compound(terms, TERM_AND, 0, (Term *[]){chain, rest}, NULL, 2);
}

/* Disjunctions are simplified only `levels` deep: they share parts, so a full walk may take exponential time.
 * Of a very long conjunction, only the last part is looked at.
 */
static Term *given(Terms *terms, Term *condition, Term *known, unsigned levels)
{
    if (condition->kind == TERM_CONSTANT || known == terms->yes)
        return condition;
    if (holds(terms, known, condition))
        return terms->yes;
    if (condition->kind == TERM_AND) {
        Term *last = given(terms, condition->operands[1], known, levels);
        bool is_too_long = (size_t)condition->length * known->length > MAX_COMPARISONS;
        return last == terms->no ? last
               : is_too_long     ? condition
                                 : append(terms, given(terms, condition->operands[0], known, levels), last);
    }
    if (levels > 0 && condition->kind == TERM_NOT && condition->operands[0]->kind == TERM_AND)
        return term_not(terms, given(terms, condition->operands[0], known, levels - 1));
    return holds(terms, known, term_not(terms, condition)) ? terms->no : condition;
}

static Term *join(Terms *terms, Term *known, Term *condition, int operation)
{
    Term *rest = given(terms, condition, known, 2);
    return operation == RECENT_AND ? append(terms, known, rest) : rest;
}

Term *term_given(Terms *terms, Term *condition, Term *known)
{
    return condition->kind == TERM_CONSTANT ? condition
                                            : term_recall(terms, join, known, condition, RECENT_GIVEN);
}

Term *term_and(Terms *terms, Term *left, Term *right)
{
    return right == terms->yes ? left : term_recall(terms, join, left, right, RECENT_AND);
}

static bool share_monomial(const Term *one, const Term *other)
{
    for (unsigned i = 0; i < sum_count(one); i++)
        if (sum_factor_of(other, sum_monomial(one, i)) != 0)
            return true;
    return false;
}

bool term_is_natural(Terms *terms, Term *term, Term *known)
{
    for (bool is_last = false; !is_last && term->low < 0; known = is_last ? known : known->operands[0]) {
        is_last = known->kind != TERM_AND;
        const Term *part = is_last ? known : known->operands[1];
        if (part->kind == TERM_AT_LEAST_ZERO && share_monomial(term, part->operands[0]) &&
            term_subtract(terms, term, term_scale(terms, part->operands[0], sum_divisor(term)))->low >= 0)
            return true;
    }
    return term->low >= 0;
}

GPtrArray *term_conjuncts(Term *condition)
{
    GPtrArray *parts = g_ptr_array_new();
    g_ptr_array_set_size(parts, (int)condition->length);
    for (; condition->kind == TERM_AND; condition = condition->operands[0])
        parts->pdata[condition->length - 1] = condition->operands[1];
    parts->pdata[0] = condition;
    return parts;
}

Term *term_or(Terms *terms, Term *left, Term *right)
{
    if (left == terms->no || right == terms->no)
        return left == terms->no ? right : left;
    g_autoptr(GPtrArray) parts = term_conjuncts(left);
    Term *common = terms->yes;
    for (unsigned i = 0; i < parts->len; i++)
        if (holds(terms, right, parts->pdata[i]))
            common = append(terms, common, parts->pdata[i]);
    Term *neither = term_and(terms, term_not(terms, term_given(terms, left, common)),
                             term_not(terms, term_given(terms, right, common)));
    return append(terms, common, term_not(terms, neither));
}

/* The pointer type of the term, if it is an address. */
static const Type *pointer_type(const Term *term)
{
    for (unsigned i = 0; i < sum_count(term); i++) {
        const Type *type = sum_monomial(term, i)->type;
        if (type && type->kind == TYPE_POINTER)
            return type;
    }
    return NULL;
}

/* Whether the condition is `left < right` or `left <= right`, in one of their spellings. */
static bool says_at_most(Terms *terms, Term *condition, Term *left, Term *right)
{
    if (left->pieces * right->pieces > MAX_SPLIT_PIECES)
        return false;
    return condition == term_less(terms, left, right) || condition == term_at_most(terms, left, right) ||
           condition == term_not(terms, term_less(terms, right, left)) ||
           condition == term_not(terms, term_at_most(terms, right, left));
}

/* The term, with C's quotients rounded down where `known` gives the sign of their dividends. */
static Term *with_floors(Terms *terms, Term *term, Term *known)
{
    Term *result = term;
    for (unsigned i = 0; i < sum_count(term); i++) {
        Term *quotient = sum_monomial(term, i);
        if (quotient->kind != TERM_QUOTIENT)
            continue;
        for (int sign = 1; sign >= -1; sign -= 2) {
            Term *size = term_scale(terms, quotient->operands[0], sign);
            if (!term_is_natural(terms, size, known))
                continue;
            Term *floor = term_scale(terms, term_divide(terms, TERM_FLOOR, size, quotient->value), sign);
            result = term_add(terms, result,
                              term_scale(terms, term_subtract(terms, floor, quotient), sum_factor(term, i)));
            break;
        }
    }
    return result;
}

/* Tiled loops round a quotient down or up by a choice on its sign, and both sides then say the same. */
static Term *as_one_quotient(Terms *terms, Term *condition, Term *then, Term *otherwise)
{
    if (condition->kind != TERM_AT_LEAST_ZERO)
        return NULL;
    Term *first = with_floors(terms, then, condition);
    return first != then && first == with_floors(terms, otherwise, term_not(terms, condition)) ? first : NULL;
}

static bool has_name_mark(const Term *address)
{
    for (unsigned i = 0; i < sum_count(address); i++)
        if (sum_monomial(address, i)->kind == TERM_NAMED)
            return true;
    return false;
}

/* A choice between two places behind one pointer is a choice of offsets, unless the mark of a name has to
 * stay beside that pointer. */
static Term *common_pointer(const Term *then, const Term *otherwise)
{
    if (has_name_mark(then) || has_name_mark(otherwise))
        return NULL;
    for (unsigned i = 0; i < sum_count(then); i++) {
        Term *pointer = sum_monomial(then, i);
        if (pointer_type(pointer) && sum_factor(then, i) == 1 && sum_factor_of(otherwise, pointer) == 1)
            return pointer;
    }
    return NULL;
}

Term *term_select(Terms *terms, Term *condition, Term *then, Term *otherwise)
{
    if (condition->kind == TERM_CONSTANT || then == otherwise)
        return condition == terms->no ? otherwise : then;
    if (condition->kind == TERM_NOT)
        return term_select(terms, condition->operands[0], otherwise, then);
    if (then == terms->yes && otherwise == terms->no && term_is_condition(condition))
        return condition;
    Term *pointer = common_pointer(then, otherwise);
    if (pointer)
        return term_add(terms, pointer,
                        term_select(terms, condition, term_subtract(terms, then, pointer),
                                    term_subtract(terms, otherwise, pointer)));
    Term *quotient = as_one_quotient(terms, condition, then, otherwise);
    if (quotient)
        return quotient;
    Term shape = {.kind = TERM_SELECT,
                  .operands = (Term *[]){condition, then, otherwise},
                  .count = 3,
                  .low = MIN(then->low, otherwise->low),
                  .high = MAX(then->high, otherwise->high)};
    shape.type = pointer_type(then) ? pointer_type(then) : pointer_type(otherwise);
    shape.value = says_at_most(terms, condition, then, otherwise)   ? 1
                  : says_at_most(terms, condition, otherwise, then) ? -1
                                                                    : 0;
    if (shape.value > 0 && MIN(then->high, otherwise->high) > shape.low)
        shape.high = MIN(then->high, otherwise->high);
    if (shape.value < 0 && MAX(then->low, otherwise->low) < shape.high)
        shape.low = MAX(then->low, otherwise->low);
    return term_intern(terms, shape);
}

Term *term_exists(Terms *terms, Term *condition)
{
    return condition->kind == TERM_CONSTANT ? condition : unary(terms, TERM_EXISTS, condition);
}
