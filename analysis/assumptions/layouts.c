#include "analysis/assumptions/layouts.h"

#include "analysis/assumptions/dimensions.h"
#include "analysis/assumptions/parameters.h"
#include "analysis/dependence/invariant_names.h"
#include "analysis/dependence/verdict.h"

enum { MAX_GUESSES = 12, MAX_KEPT = 4 };

typedef struct {
    Term *holds;
    const char *text;
} Guess;

static void add_guess(const LoopQuery *query, GArray *guesses, Term *holds, const char *text)
{
    if (holds->kind != TERM_CONSTANT && term_given(query->terms, holds, query->iteration->entry) == holds)
        g_array_append_vals(guesses, &(Guess){holds, text}, 1);
}

/* The factors of what varies, and its divisors, as one list. */
static Term *multipliers_in(const LoopQuery *query, Term *term)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) parts = term_collect(terms, term, TERM_PRODUCT), found = g_ptr_array_new();
    g_ptr_array_extend_and_steal(parts, term_collect(terms, term, TERM_APPLY));
    for (unsigned i = 0; i < parts->len; i++) {
        Term *part = parts->pdata[i];
        if (part->depth >= query->target.depth && (part->kind == TERM_PRODUCT || term_is_division(part)))
            g_ptr_array_add(found, part->kind == TERM_PRODUCT ? part : part->operands[1]);
    }
    return found->len > 0 ? term_apply(terms, APPLY_OTHER, NULL, NULL, (Term **)found->pdata, found->len)
                          : NULL;
}

/* That each named value is positive which is made of multipliers alone. */
static GArray *positive_sizes(const LoopQuery *query, Term *multipliers)
{
    Terms *terms = query->terms;
    GArray *guesses = g_array_new(FALSE, FALSE, sizeof(Guess));
    for (unsigned i = 0; i < query->named->len; i++) {
        Term *value = query->named->pdata[i];
        g_autoptr(GPtrArray) atoms = polynomial_atoms(value);
        bool is_size = true;
        for (unsigned j = 0; j < atoms->len; j++)
            is_size &= ((const Term *)atoms->pdata[j])->kind != TERM_COUNTER &&
                       term_mentions(terms, multipliers, atoms->pdata[j]);
        if (is_size)
            add_guess(query, guesses, term_less(terms, terms->no, value),
                      query_printf(query, "%s > 0", term_text(query, value)));
    }
    return guesses;
}

static const char *factor_text(const LoopQuery *query, Term *factor)
{
    const char *text = term_text(query, factor);
    bool is_bare = factor->kind != TERM_SUM || g_hash_table_contains(query->names, factor);
    return !text || is_bare ? text : query_printf(query, "(%s)", text);
}

static const char *product_text(const LoopQuery *query, Term *left, Term *right)
{
    if (left == query->terms->yes || right == query->terms->yes)
        return term_text(query, left == query->terms->yes ? right : left);
    const char *own = factor_text(query, left), *other = factor_text(query, right);
    return own && other ? query_printf(query, "%s * %s", own, other) : NULL;
}

/* Otherwise a condition between the two would only limit the sizes, or never hold. */
static bool can_outgrow(Terms *terms, const Term *room, Term *need)
{
    g_autoptr(GPtrArray) atoms = polynomial_atoms(room);
    for (unsigned i = 0; i < atoms->len; i++)
        if (!term_mentions(terms, need, atoms->pdata[i]))
            return true;
    return false;
}

/* That the inner dimension lies within one step of the outer. */
static void add_nesting(const LoopQuery *query, GArray *guesses, const Dimension *inner,
                        const Dimension *outer)
{
    Terms *terms = query->terms;
    Term *room = term_multiply(terms, outer->stride, inner->divisor);
    const char *left = product_text(query, outer->stride, inner->divisor);
    for (unsigned i = 0; i < MAX_EXTENTS && inner->extents[i] && outer->stride->kind != TERM_CONSTANT; i++) {
        Term *need = term_multiply(terms, inner->extents[i], inner->stride);
        const char *right = product_text(query, inner->extents[i], inner->stride);
        if (left && right && can_outgrow(terms, room, need))
            add_guess(query, guesses, term_at_most(terms, need, room),
                      query_printf(query, "%s >= %s", left, right));
    }
}

/* That each row of bits begins a byte or word. */
static void add_alignment(const LoopQuery *query, GArray *guesses, const Dimension *dimension)
{
    Terms *terms = query->terms;
    const char *text = factor_text(query, dimension->stride);
    if (text && dimension->depth == query->target.depth && dimension->packing <= G_MAXINT32)
        add_guess(query, guesses,
                  term_equal(terms, term_divide(terms, TERM_MODULO, dimension->stride, dimension->packing),
                             terms->no),
                  query_printf(query, "%s %% %d == 0", text, (int)dimension->packing));
}

/* That no loop begins below 0, as one does that skips a negative margin. */
static void add_natural_starts(const LoopQuery *query, GArray *guesses, const GArray *pairs)
{
    Terms *terms = query->terms;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < pairs->len; i++) {
        for (const Iteration *iteration = g_array_index(pairs, Pair, i).first->event->iteration;
             iteration && iteration->depth >= query->target.depth; iteration = iteration->outer) {
            const char *name = g_hash_table_lookup(query->names, iteration->first);
            if (name && g_hash_table_add(seen, iteration->first))
                add_guess(query, guesses, term_at_most(terms, terms->no, iteration->first),
                          query_printf(query, "%s >= 0", name));
        }
    }
}

static Term *all_but(Terms *terms, const GArray *guesses, unsigned left_out)
{
    Term *all = terms->yes;
    for (unsigned i = 0; i < guesses->len; i++)
        all = i == left_out ? all : term_and(terms, all, g_array_index(guesses, Guess, i).holds);
    return all;
}

typedef struct {
    LoopQuery *query;
    const GArray *pairs;
    Term *multipliers;
    bool ignores_wraps;
} Trial;

static bool is_enough(const Trial *trial, Term *condition)
{
    for (unsigned i = 0; i < trial->pairs->len; i++) {
        Pair pair = g_array_index(trial->pairs, Pair, i);
        pair.also = term_and(trial->query->terms, pair.also, condition);
        if (may_conflict(trial->query, &pair, trial->ignores_wraps))
            return false;
    }
    return true;
}

/* A condition is of use only if both accesses still happen under it. */
static bool is_vacuous(const Trial *trial, Term *condition)
{
    const LoopQuery *query = trial->query;
    Terms *terms = query->terms;
    for (unsigned i = 0; i < trial->pairs->len; i++) {
        const Pair *pair = &g_array_index(trial->pairs, Pair, i);
        Term *goal = term_and(terms, condition, pair_order(query, pair)), *guards = pair_guards(query, pair);
        if (is_impossible(query, goal, guards) ||
            solver_never_nonlinear(query->state->solver, goal,
                                   term_and(terms, guards, query->iteration->entry), 0))
            return true;
    }
    return false;
}

typedef struct {
    Term *holds; /* NULL if no condition is found */
    const char *text;
    unsigned count;
} Condition;

/* As few of the guesses as a proof needs. `dimensions` may be NULL. */
static Condition condition_from(const Trial *trial, const GArray *dimensions)
{
    const LoopQuery *query = trial->query;
    Terms *terms = query->terms;
    Term *multipliers = trial->multipliers;
    for (unsigned i = 0; dimensions && i < dimensions->len; i++)
        multipliers = term_apply(terms, APPLY_OTHER, NULL, NULL,
                                 (Term *[]){multipliers, g_array_index(dimensions, Dimension, i).stride}, 2);
    g_autoptr(GArray) guesses = positive_sizes(query, multipliers);
    add_natural_starts(query, guesses, trial->pairs);
    unsigned signs = guesses->len;
    for (unsigned i = 0; dimensions && i < dimensions->len; i++) {
        const Dimension *dimension = &g_array_index(dimensions, Dimension, i);
        if (i > 0)
            add_nesting(query, guesses, dimension - 1, dimension);
        add_alignment(query, guesses, dimension);
    }
    if (guesses->len == (dimensions ? signs : 0) || guesses->len > MAX_GUESSES ||
        !is_enough(trial, all_but(terms, guesses, G_MAXUINT)))
        return (Condition){0};
    for (unsigned i = 0; i < guesses->len && guesses->len > 1;) {
        if (is_enough(trial, all_but(terms, guesses, i)))
            g_array_remove_index(guesses, i);
        else
            i++;
    }
    Condition condition = {all_but(terms, guesses, G_MAXUINT), g_array_index(guesses, Guess, 0).text,
                           guesses->len};
    for (unsigned i = 1; i < guesses->len; i++)
        condition.text =
            query_printf(query, "%s && %s", condition.text, g_array_index(guesses, Guess, i).text);
    return guesses->len > MAX_KEPT || is_vacuous(trial, condition.holds) ? (Condition){0} : condition;
}

static const char *bracketed(const LoopQuery *query, Condition condition)
{
    return condition.count > 1 ? query_printf(query, "(%s)", condition.text) : condition.text;
}

/* The first of the dimensions with variable strides, if they are two; else NULL. */
static Dimension *inner_of_two(const GArray *dimensions)
{
    unsigned first = 0;
    while (first < dimensions->len &&
           g_array_index(dimensions, Dimension, first).stride->kind == TERM_CONSTANT)
        first++;
    return dimensions->len - first == 2 ? &g_array_index(dimensions, Dimension, first) : NULL;
}

static bool have_related_strides(Terms *terms, const Dimension *two)
{
    return !can_outgrow(terms, two[0].stride, two[1].stride) ||
           !can_outgrow(terms, two[1].stride, two[0].stride);
}

/* Two unrelated strides serve for storage by rows and by columns alike, so both ways must be allowed. More of
 * them are taken to follow the loops. */
static Condition nested_either_way(const Trial *trial, GArray *dimensions)
{
    const LoopQuery *query = trial->query;
    Terms *terms = query->terms;
    Condition one = condition_from(trial, dimensions);
    Dimension *inner = inner_of_two(dimensions);
    bool are_related = inner && have_related_strides(terms, inner);
    if (!inner || (one.holds && are_related))
        return one;
    Dimension outer = inner[1];
    inner[1] = inner[0];
    inner[0] = outer;
    Condition other = one.holds || are_related ? condition_from(trial, dimensions) : one;
    inner[0] = inner[1];
    inner[1] = outer;
    if (are_related || !other.holds || other.holds == one.holds)
        return other;
    return (Condition){term_or(terms, one.holds, other.holds),
                       query_printf(query, "%s || %s", bracketed(query, one), bracketed(query, other)), 2};
}

/* The pairs still hold their wraps, so what is said of those is checked under the condition. */
static bool assume_no_wraps(const Trial *trial, Term *condition)
{
    g_autoptr(GArray) pairs = g_array_copy((GArray *)trial->pairs);
    for (unsigned i = 0; i < pairs->len; i++) {
        Pair *pair = &g_array_index(pairs, Pair, i);
        pair->also = term_and(trial->query->terms, pair->also, condition);
    }
    return try_without_wraps(trial->query, pairs);
}

static bool is_wrap(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_WRAP;
}

/* A signed value that the loop reads only as a `size_t` is that, converted back. */
static void name_converted(LoopQuery *query)
{
    for (unsigned i = 0, count = query->named->len; i < count; i++) {
        Term *value = query->named->pdata[i];
        if (value->kind != TERM_WRAP || value->type->size != type_offset.size ||
            !term_is_leaf(value->operands[0]) || value->operands[0]->low < type_lowest(&type_offset) ||
            value->operands[0]->high > type_highest(&type_offset) ||
            g_hash_table_contains(query->names, value->operands[0]))
            continue;
        g_hash_table_insert(query->names, value->operands[0],
                            (void *)query_printf(query, "(long)%s", term_text(query, value)));
        g_ptr_array_add(query->named, value->operands[0]);
    }
}

static Condition find_condition(const Trial *trial, GArray *dimensions)
{
    LoopQuery *query = trial->query;
    unsigned named = query->named->len;
    name_converted(query);
    Condition condition = condition_from(trial, NULL);
    condition = condition.holds || !dimensions ? condition : nested_either_way(trial, dimensions);
    while (query->named->len > named)
        g_hash_table_remove(query->names, g_ptr_array_steal_index(query->named, query->named->len - 1));
    return condition;
}

bool try_layouts(LoopQuery *query, const GArray *pairs)
{
    Terms *terms = query->terms;
    Term *whole = terms->no, *question = terms->no;
    for (unsigned i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        Term *distance = pair_distance(query, pair);
        if (term_find(terms, distance, is_loop_data, query))
            return false;
        whole = term_apply(terms, APPLY_OTHER, NULL, NULL,
                           (Term *[]){whole, distance, pair_guards(query, pair)}, 3);
        question =
            term_apply(terms, APPLY_OTHER, NULL, NULL, (Term *[]){question, whole, pair->also, terms->no}, 4);
    }
    Trial trial = {query, pairs, multipliers_in(query, whole), false};
    if (!trial.multipliers || has_unfollowed_calls(query) || g_hash_table_contains(query->settled, question))
        return false;
    g_autoptr(GArray) dimensions = find_dimensions(query, pairs);
    Condition condition = {0};
    for (int way = 0; way <= (term_find(terms, whole, is_wrap, NULL) != NULL) && !condition.holds; way++) {
        trial.ignores_wraps = way > 0;
        condition = find_condition(&trial, dimensions);
    }
    if (!condition.holds || conflicts_in_sight(query, pairs) ||
        (trial.ignores_wraps && !assume_no_wraps(&trial, condition.holds))) {
        g_hash_table_add(query->settled, question);
        return false;
    }
    query_assume(query, ASSUME_CONDITION, condition.text);
    return true;
}

bool try_two_strides(LoopQuery *query, const GArray *pairs)
{
    g_autoptr(GArray) dimensions = find_dimensions(query, pairs);
    const Dimension *inner = dimensions ? inner_of_two(dimensions) : NULL;
    return inner && !have_related_strides(query->terms, inner) && try_layouts(query, pairs);
}
