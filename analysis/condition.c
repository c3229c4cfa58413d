/* Conditions on a loop's parameters that rule a dependence out. */
#include "analysis/trial.h"

enum { MAX_CONDITIONS = 3, MANY_TRIPS = 1000 };

bool varies_in_loop(const Node *node, const void *loop)
{
    return node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node->kind == NODE_BLOCK_VALUE ||
           node_is_step(node) || (node->kind == NODE_VARIABLE && node_changes(loop, node->variable));
}

void gather_names(Trial *trial)
{
    const GPtrArray *events = trial->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        Term *value = event->value;
        if (event->kind == EVENT_READ && value && event->frame == trial->target.frame &&
            value->depth < trial->target.depth && value->kind != TERM_CONSTANT && event->at.type &&
            type_is_integer(event->at.type) && !g_hash_table_contains(trial->names, value) &&
            event->node->type && !node_find(event->node, varies_in_loop, trial->loop))
            g_hash_table_insert(trial->names, value,
                                (void *)trial_printf(trial, event->node->op == OP_DEREFERENCE ? "(%s)" : "%s",
                                                     trial_code(trial, event->node)));
    }
}

static const char *sum_text(const Trial *trial, Term *sum)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i <= sum_count(sum); i++) {
        Wide factor = i < sum_count(sum) ? sum_factor(sum, i) : sum_constant(sum);
        if (ABS(factor) > G_MAXINT32)
            return NULL;
        if (factor == 0 && text->len > 0)
            continue;
        g_string_append(text, text->len == 0 ? factor < 0 ? "-" : "" : factor < 0 ? " - " : " + ");
        unsigned degree = i < sum_count(sum) ? monomial_degree(sum_monomial(sum, i)) : 0;
        if (degree == 0 || ABS(factor) != 1)
            g_string_append_printf(text, "%d%s", (int)ABS(factor), degree > 0 ? " * " : "");
        for (unsigned j = 0; j < degree; j++) {
            const char *atom = term_text(trial, monomial_atom(sum_monomial(sum, i), j));
            if (!atom)
                return NULL;
            g_string_append_printf(text, "%s%s", j > 0 ? " * " : "", atom);
        }
    }
    return trial_printf(trial, "%s", text->str);
}

static bool is_unsigned_leaf(const Term *term, const void *data)
{
    (void)data;
    return term_is_leaf(term) && term->type && type_is_integer(term->type) && !term->type->is_signed;
}

const char *term_text(const Trial *trial, Term *term)
{
    const char *name = g_hash_table_lookup(trial->names, term);
    if (name || term_is_leaf(term) || term_find(trial->terms, term, is_unsigned_leaf, NULL))
        return name;
    if (term->kind == TERM_CONSTANT || term->kind == TERM_SUM || term->kind == TERM_PRODUCT)
        return sum_text(trial, term);
    if (term->kind != TERM_SELECT || term->operands[0]->kind != TERM_AT_LEAST_ZERO)
        return NULL;
    const char *test = term_text(trial, term->operands[0]->operands[0]);
    const char *then = term_text(trial, term->operands[1]), *otherwise = term_text(trial, term->operands[2]);
    return test && then && otherwise ? trial_printf(trial, "(%s >= 0 ? %s : %s)", test, then, otherwise)
                                     : NULL;
}

/* A value from before the loop that isl would split into cases becomes an unknown of its own. */
static Term *as_unknown(Terms *terms, Term *term, void *trial)
{
    if (term->depth >= ((const Trial *)trial)->target.depth || term->kind < TERM_FLOOR ||
        term->kind > TERM_SELECT)
        return NULL;
    return term_intern(terms,
                       (Term){.kind = TERM_OPAQUE, .data = term, .low = term->low, .high = term->high});
}

static bool is_parameter(const Term *term, const void *names)
{
    return term->kind != TERM_COUNTER && g_hash_table_contains((GHashTable *)names, term);
}

static int compare_ids(const void *left, const void *right)
{
    return (int)(*(Term *const *)left)->id - (int)(*(Term *const *)right)->id;
}

/* Gives the names to unknowns. A name for a sum needs one more unknown, which `context` then ties to that
 * sum. */
static GHashTable *name_unknowns(const Trial *trial, Term **context)
{
    Terms *terms = trial->terms;
    GHashTable *names = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    GHashTableIter iterator;
    void *key = NULL;
    for (g_hash_table_iter_init(&iterator, trial->names); g_hash_table_iter_next(&iterator, &key, NULL);)
        if (is_parameter(key, trial->names))
            g_ptr_array_add(named, key);
    g_ptr_array_sort(named, compare_ids);
    for (unsigned i = 0; i < named->len; i++) {
        Term *value = term_rewrite(terms, named->pdata[i], as_unknown, (void *)trial), *unknown = value;
        if (value->kind == TERM_SUM && term_mentions(terms, *context, sum_monomial(value, 0))) {
            unknown = term_intern(
                terms, (Term){.kind = TERM_OPAQUE, .data = value, .low = value->low, .high = value->high});
            *context = term_and(terms, *context, term_equal(terms, unknown, value));
        }
        g_hash_table_insert(names, unknown, g_hash_table_lookup(trial->names, named->pdata[i]));
    }
    return names;
}

static bool is_data(const Term *term, const void *trial)
{
    const Term *own = term->kind == TERM_COPY ? term->data : term;
    return (term_is_leaf(own) || own->kind == TERM_APPLY) && own->kind != TERM_COUNTER &&
           own->depth >= ((const Trial *)trial)->target.depth;
}

/* A condition is of use only if both accesses still happen under it, and the loop can still be long. */
static Term *useful_run(const Trial *trial, Term *guards)
{
    Terms *terms = trial->terms;
    Term *trips = term_subtract(terms, trial->run->counter, trial->run->first);
    Term *is_long = term_at_most(terms, term_constant(terms, MANY_TRIPS), trips);
    Term *wanted = is_impossible(trial, is_long, guards) ? term_less(terms, terms->no, trips) : is_long;
    return term_and(terms, wanted, guards);
}

static char *condition_for(const Trial *trial, const Pair *pair)
{
    Terms *terms = trial->terms;
    Term *distance = term_add(terms, pair_distance(trial, pair), pair_same_base(trial, pair));
    if (!term_find(terms, distance, is_parameter, trial->names) || term_find(terms, distance, is_data, trial))
        return NULL;
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    Term *core = term_and(terms, pair_order(trial, pair), term_less(terms, terms->no, distance));
    Term *guards = term_rewrite(terms, term_and(terms, pair_guards(trial, pair), trial->run->entry),
                                as_unknown, (void *)trial);
    guards = relevant_part(trial, term_rewrite(terms, core, as_unknown, (void *)trial), guards);
    for (Order order = ORDER_FORWARD; order <= ORDER_BACKWARD; order++)
        g_ptr_array_extend_and_steal(
            cases,
            conflict_cases(trial, &(Pair){pair->first, pair->second, order, pair->also}, false, G_MAXUINT));
    for (unsigned i = 0; i < cases->len; i++)
        cases->pdata[i] = term_rewrite(terms, cases->pdata[i], as_unknown, (void *)trial);
    Term *wanted = term_rewrite(terms, useful_run(trial, guards), as_unknown, (void *)trial);
    g_autoptr(GHashTable) names = name_unknowns(trial, &guards);
    return solver_condition(trial->machine->solver, cases, guards, term_and(terms, wanted, guards), names);
}

bool try_conditions(Trial *trial, const GArray *pairs)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < pairs->len; i++) {
        g_autofree char *text = condition_for(trial, &g_array_index(pairs, Pair, i));
        if (text && !g_ptr_array_find_with_equal_func(found, text, g_str_equal, NULL))
            g_ptr_array_add(found, g_strdup(text));
        if (!text || found->len > MAX_CONDITIONS)
            return false;
    }
    for (unsigned i = 0; i < found->len; i++)
        trial_assume(trial, found->pdata[i]);
    return true;
}

bool try_without_wraps(Trial *trial, const GArray *pairs)
{
    for (unsigned i = 0; i < pairs->len; i++)
        if (may_conflict(trial, &g_array_index(pairs, Pair, i), true))
            return false;
    trial_assume(trial, "the unsigned arithmetic in the loop's subscripts and bounds does not wrap around");
    return true;
}
