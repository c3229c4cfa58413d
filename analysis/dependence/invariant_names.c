#include "analysis/dependence/invariant_names.h"

#include "analysis/dependence/access_groups.h"
#include "analysis/dependence/prologue.h"
#include "analysis/dependence/verdict.h"

bool varies_in_loop(const Node *node, const void *loop)
{
    return node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node->kind == NODE_BLOCK_VALUE ||
           node_is_step(node) || (node->kind == NODE_VARIABLE && node_changes(loop, node->variable));
}

/* The loop may have set through a pointer what it then reads by name. */
static bool is_stale(const LoopQuery *query, const Event *read)
{
    const Object *object = base_object(read->at.base);
    bool is_plain =
        read->node->kind == NODE_VARIABLE && object && object->is_automatic && !object->is_exposed;
    return query->counter && !is_plain && value_before(query, read->node, NULL) != read->value;
}

/* Whether the read's text has its value before the loop too. A library function may get a number by its
 * address: the node is then `n` of `&n`, or else the pointer. */
static bool is_nameable(const LoopQuery *query, const Event *read, GHashTable *changed)
{
    const Node *node = read->node, *bare = node_bare(node);
    bool is_lent = node->parent && node->parent->op == OP_ADDRESS && node->kind == NODE_VARIABLE;
    if (!is_lent &&
        (g_hash_table_contains(changed, node->variable) || node_find(node, varies_in_loop, query->loop))) {
        if (node->kind == NODE_VARIABLE)
            g_hash_table_add(changed, node->variable);
        return false;
    }
    if (!is_lent && !node->type->element)
        return !is_stale(query, read);
    return (is_lent || (bare->kind == NODE_VARIABLE && bare->type->element &&
                        types_are_alike(bare->type->element, read->at.type))) &&
           read->at.base && read->at.address == read->at.base && read->at.base->depth < query->target.depth &&
           !is_written_in_loop(query, &read->at, G_MAXUINT);
}

static const char *text_of(const LoopQuery *query, Term *term, const char *cast);

void gather_names(LoopQuery *query)
{
    const GPtrArray *events = query->target.events;
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        Term *value = event->value;
        if (event->kind != EVENT_READ || !value || event->frame != query->target.frame ||
            value->depth >= query->target.depth || value->kind == TERM_CONSTANT || !event->at.type ||
            !type_is_integer(event->at.type) || g_hash_table_contains(query->names, value) ||
            !event->node->type || term_find(query->terms, value, is_set_unseen, query->state) ||
            !is_nameable(query, event, changed))
            continue;
        g_hash_table_insert(query->names, value,
                            (void *)query_printf(query,
                                                 event->node->type->element          ? "(*%s)"
                                                 : event->node->op == OP_DEREFERENCE ? "(%s)"
                                                                                     : "%s",
                                                 query_code(query, event->node)));
        g_ptr_array_add(query->named, value);
    }
}

static const char *sum_text(const LoopQuery *query, Term *sum, const char *cast)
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
            const char *atom = text_of(query, monomial_atom(sum_monomial(sum, i), j), j == 0 ? cast : "");
            if (!atom)
                return NULL;
            g_string_append_printf(text, "%s%s", j > 0 ? " * " : "", atom);
        }
    }
    return query_printf(query, "%s", text->str);
}

static bool is_unsigned_leaf(const Term *term, const void *data)
{
    (void)data;
    return term_is_leaf(term) && term->type && type_is_integer(term->type) && !term->type->is_signed;
}

/* `end - begin`, where the two share parts that have no name. */
static const char *difference_text(const LoopQuery *query, const Term *term, const char *cast)
{
    const GPtrArray *named = query->named;
    for (unsigned i = 0; i < named->len; i++) {
        const char *begin =
            g_hash_table_lookup(query->names, term_subtract(query->terms, named->pdata[i], (Term *)term));
        if (begin)
            return query_printf(query, "(%s%s - %s)", cast,
                                (const char *)g_hash_table_lookup(query->names, named->pdata[i]), begin);
    }
    return NULL;
}

static const char *quotient_text(const LoopQuery *query, const Term *quotient, const char *cast)
{
    const char *dividend = quotient->value <= G_MAXINT32 ? text_of(query, quotient->operands[0], cast) : NULL;
    const char *format = term_is_leaf(quotient->operands[0]) ? "(%s / %d)" : "((%s) / %d)";
    return dividend ? query_printf(query, format, dividend, (int)quotient->value) : NULL;
}

/* The cast is put on enough names for all arithmetic to be in its type. */
static const char *text_of(const LoopQuery *query, Term *term, const char *cast)
{
    const char *name = g_hash_table_lookup(query->names, term);
    bool is_wide = term_is_leaf(term) && term->type && term->type->size >= type_offset.size;
    if (name || term_is_leaf(term) || term_find(query->terms, term, is_unsigned_leaf, NULL))
        return name && cast[0] && !is_wide ? query_printf(query, "%s%s", cast, name) : name;
    name = difference_text(query, term, cast);
    if (name || term->kind == TERM_CONSTANT || term->kind == TERM_SUM || term->kind == TERM_PRODUCT)
        return name && term->kind != TERM_CONSTANT ? name : sum_text(query, term, cast);
    if (term->kind == TERM_QUOTIENT || (term->kind == TERM_FLOOR && term->operands[0]->low >= 0))
        return quotient_text(query, term, cast);
    if (term->kind != TERM_SELECT || term->operands[0]->kind != TERM_AT_LEAST_ZERO)
        return NULL;
    const char *test = text_of(query, term->operands[0]->operands[0], cast);
    const char *then = text_of(query, term->operands[1], cast),
               *otherwise = text_of(query, term->operands[2], cast);
    return test && then && otherwise ? query_printf(query, "(%s >= 0 ? %s : %s)", test, then, otherwise)
                                     : NULL;
}

const char *term_text(const LoopQuery *query, Term *term)
{
    return text_of(query, term, "");
}

const char *long_text(const LoopQuery *query, Term *term)
{
    if (term->kind == TERM_CONSTANT)
        return ABS(term->value) <= G_MAXINT64 ? query_printf(query, "%lldL", (long long)term->value) : NULL;
    return text_of(query, term, "(long)");
}
