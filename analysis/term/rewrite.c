/* Searching and rewriting terms. Each shared part is visited once. */
#include "analysis/term/term.h"

enum { FEW_PARTS = 8 };

static Term *find(Term *term, TermTest *test, const void *data, unsigned visit)
{
    if (term->visit == visit)
        return NULL;
    term->visit = visit;
    Term *found = test(term, data) ? term : NULL;
    for (unsigned i = 0; i < term->count && !found; i++)
        found = find(term->operands[i], test, data, visit);
    return found;
}

Term *term_find(Terms *terms, Term *term, TermTest *test, const void *data)
{
    return find(term, test, data, ++terms->visit);
}

static bool is_same(const Term *term, const void *other)
{
    return term == other;
}

bool term_mentions(Terms *terms, Term *term, const Term *part)
{
    return term_find(terms, term, is_same, part) != NULL;
}

typedef struct {
    TermKind kind;
    GPtrArray *found;
} Collection;

static bool collect(const Term *term, const void *data)
{
    const Collection *collection = data;
    if (term->kind == collection->kind)
        g_ptr_array_add(collection->found, (void *)term);
    return false;
}

GPtrArray *term_collect(Terms *terms, Term *term, TermKind kind)
{
    Collection collection = {kind, g_ptr_array_new()};
    term_find(terms, term, collect, &collection);
    return collection.found;
}

static Term *rebuild_polynomial(Terms *terms, const Term *term, Term **parts)
{
    Term *result = term->kind == TERM_SUM ? term_constant(terms, term->value) : terms->yes;
    for (unsigned i = 0; i < term->count; i++)
        result = term->kind == TERM_SUM
                     ? term_add(terms, result, term_scale(terms, parts[i], term->factors[i]))
                     : term_multiply(terms, result, parts[i]);
    return result;
}

Term *term_rebuild(Terms *terms, const Term *term, Term **parts)
{
    switch (term->kind) {
    case TERM_SUM:
    case TERM_PRODUCT:
        return rebuild_polynomial(terms, term, parts);
    case TERM_WRAP:
        return term_wrap(terms, parts[0], term->type);
    case TERM_SELECT:
        return term_select(terms, parts[0], parts[1], parts[2]);
    case TERM_AT_LEAST_ZERO:
        return term_at_most(terms, terms->no, parts[0]);
    case TERM_IS_ZERO:
        return term_equal(terms, parts[0], terms->no);
    case TERM_NOT:
        return term_not(terms, parts[0]);
    case TERM_AND:
        return term_and(terms, parts[0], parts[1]);
    case TERM_EXISTS:
        return term_exists(terms, parts[0]);
    case TERM_APPLY:
        if (term->value >= OP_DIVIDE && term->value <= OP_BIT_XOR && term->type &&
            type_is_integer(term->type))
            return term_operate(terms, (Operator)term->value, term->type, parts[0], parts[1]);
        return term_apply(terms, (int)term->value, term->type, term->data, parts, term->count);
    default:
        return term_divide(terms, term->kind, parts[0], term->value);
    }
}

/* A rule that rewrites a term itself only makes this do some work again. */
static Term *rewrite(Terms *terms, Term *term, TermRule *rule, void *data, unsigned rewriting)
{
    if (term->rewriting == rewriting)
        return term->rewritten;
    Term *result = rule(terms, term, data);
    if (!result && !term_is_leaf(term) && term->count > 0) {
        Term *few[FEW_PARTS] = {0};
        g_autofree Term **many = term->count > FEW_PARTS ? g_new0(Term *, term->count) : NULL;
        Term **parts = many ? many : few;
        bool is_changed = false;
        for (unsigned i = 0; i < term->count; i++) {
            parts[i] = rewrite(terms, term->operands[i], rule, data, rewriting);
            is_changed |= parts[i] != term->operands[i];
        }
        result = is_changed ? term_rebuild(terms, term, parts) : term;
    }
    term->rewriting = rewriting;
    term->rewritten = result ? result : term;
    return term->rewritten;
}

Term *term_rewrite(Terms *terms, Term *term, TermRule *rule, void *data)
{
    return rewrite(terms, term, rule, data, ++terms->rewriting);
}

static Term *replace_one(Terms *terms, Term *term, void *data)
{
    (void)terms;
    Term **pair = data;
    return term == pair[0] ? pair[1] : term->depth < pair[0]->depth ? term : NULL;
}

Term *term_replace(Terms *terms, Term *term, Term *old, Term *replacement)
{
    return term_rewrite(terms, term, replace_one, (Term *[]){old, replacement});
}

static Term *take_chance(Terms *terms, Term *term, void *data)
{
    (void)data;
    return term->kind == TERM_CHANCE ? terms->yes : NULL;
}

Term *term_by_any_thread(Terms *terms, Term *guard)
{
    return term_rewrite(terms, guard, take_chance, NULL);
}

typedef struct {
    unsigned depth;
    Side side;
} Copying;

static Term *copy_leaf(Terms *terms, Term *term, void *data)
{
    const Copying *copying = data;
    if (term->depth < copying->depth)
        return term;
    if (term->copies[copying->side - 1] && term->copy_depths[copying->side - 1] == copying->depth)
        return term->copies[copying->side - 1];
    if (!term_is_leaf(term))
        return NULL;
    return term_intern(terms, (Term){.kind = TERM_COPY,
                                     .data = term,
                                     .value = copying->side,
                                     .type = term->type,
                                     .depth = term->depth,
                                     .low = term->low,
                                     .high = term->high});
}

Term *term_copy(Terms *terms, Term *term, unsigned depth, Side side)
{
    if (term->depth < depth)
        return term;
    if (term->id < terms->lasting)
        terms_note_link(terms, (void *)&term->copies[side - 1]);
    term->copies[side - 1] = term_rewrite(terms, term, copy_leaf, &(Copying){depth, side});
    term->copy_depths[side - 1] = depth;
    return term->copies[side - 1];
}
