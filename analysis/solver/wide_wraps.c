#include "analysis/solver/wide_wraps.h"

/* Values up to this size are followed exactly. */
#define NEAR ((Wide)1 << 40)

typedef struct {
    GPtrArray *parts;
    bool may_wrap;
    bool has_wraps, is_bound;
} Unwrapping;

static Term *is_between(Terms *terms, Term *value, Wide low, Wide high)
{
    return term_and(terms, term_at_most(terms, term_constant(terms, low), value),
                    term_at_most(terms, value, term_constant(terms, high)));
}

/* A small negative number becomes a huge one without a sign (C11 6.3.1.3p2). */
static Term *unwrap(Terms *terms, Term *term, void *data)
{
    Unwrapping *unwrapping = data;
    if (term_is_unknown(term))
        return term;
    if (term->kind != TERM_WRAP || term->high - term->low <= G_MAXUINT32)
        return NULL;
    unwrapping->has_wraps = true;
    unwrapping->is_bound |= term->is_bound;
    Term *value = term_rewrite(terms, term->operands[0], unwrap, data);
    Term *stays = is_between(terms, value, MAX(term->low, -NEAR), NEAR);
    if (!unwrapping->may_wrap) {
        g_ptr_array_add(unwrapping->parts, stays);
        return value;
    }
    Term *result =
        term_intern(terms, (Term){.kind = TERM_OPAQUE, .data = term, .low = term->low, .high = term->high});
    g_ptr_array_add(unwrapping->parts,
                    term_or(terms, term_not(terms, stays), term_equal(terms, result, value)));
    if (term->low == 0)
        g_ptr_array_add(unwrapping->parts,
                        term_or(terms, term_not(terms, is_between(terms, value, -NEAR, -1)),
                                term_less(terms, term_constant(terms, NEAR), result)));
    return result;
}

static Answer solve_unwrapped(CaseSplit *split, Terms *terms, const GPtrArray *parts, bool may_wrap,
                              long *work)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    Unwrapping unwrapping = {all, may_wrap, false, false};
    for (unsigned i = 0; i < parts->len; i++)
        g_ptr_array_add(all, term_rewrite(terms, parts->pdata[i], unwrap, &unwrapping));
    if (!unwrapping.has_wraps || unwrapping.is_bound)
        return ANSWER_UNSURE;
    for (unsigned i = all->len, first = 0; i-- > 0;)
        if (all->pdata[i] == terms->yes || (g_ptr_array_find(all, all->pdata[i], &first) && first < i))
            g_ptr_array_remove_index(all, i);
    return g_ptr_array_find(all, terms->no, NULL) ? ANSWER_NO : case_split_solve(split, all, NULL, work);
}

Answer solve_around_wraps(CaseSplit *split, Terms *terms, const GPtrArray *parts, long *work)
{
    Answer without = solve_unwrapped(split, terms, parts, false, work);
    if (without != ANSWER_NO)
        return without;
    return solve_unwrapped(split, terms, parts, true, work) == ANSWER_NO ? ANSWER_NO : ANSWER_UNSURE;
}
