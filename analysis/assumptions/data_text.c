#include "analysis/assumptions/data_text.h"

#include "analysis/dependence/table_entries.h"
#include "analysis/dependence/verdict.h"

const Node *entry_node(const LoopQuery *query, const Term *entry)
{
    const Node *node = g_hash_table_lookup(query->state->names, entry);
    return node && node->type ? node_unwrapped(node) : NULL;
}

bool is_in_scope(const LoopQuery *query, const Variable *variable)
{
    const Node *block = variable->declaration ? variable->declaration->parent : NULL;
    return !variable->is_hidden &&
           (variable->storage == STORAGE_PARAMETER || variable->storage == STORAGE_EXTERNAL ||
            (variable->storage == STORAGE_STATIC && !(block && block->parent)) ||
            (block && block->parent && node_contains(block->parent, query->loop)));
}

/* The first variable that has the value as the loop begins. */
static const char *holder_before(const LoopQuery *query, const Term *value)
{
    State *state = query->state;
    const Variable *found = NULL;
    GHashTableIter all;
    void *key = NULL, *object = NULL;
    if (!query->target.frame)
        return NULL;
    for (g_hash_table_iter_init(&all, query->target.frame->objects);
         g_hash_table_iter_next(&all, &key, &object);) {
        const Variable *variable = key;
        if (!object || !type_is_integer(variable->type) || variable->type->is_volatile ||
            !is_in_scope(query, variable) || (found && found->index < variable->index))
            continue;
        Location at = location_of_object(state, object, variable->type);
        if (memory_peek(state, &at) == value)
            found = variable;
    }
    return found ? found->name : NULL;
}

static bool is_returned(const Node *node)
{
    const Node *user = node->parent;
    return user->kind == NODE_PAREN || user->kind == NODE_CAST ? is_returned(user)
                                                               : user->kind == NODE_RETURN;
}

/* The first variable that the loop reads the value from. What a callee has left in one of its own is named by
 * the call. */
static const char *holder_within(const LoopQuery *query, const Term *value)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind != EVENT_READ || event->value != value || event->node->kind != NODE_VARIABLE ||
            event->node->variable->is_hidden)
            continue;
        bool is_result = event->frame->caller == query->target.frame && event->site->kind == NODE_CALL &&
                         is_returned(event->node);
        return is_result ? query_text(query, event->site) : event->node->variable->name;
    }
    return NULL;
}

static const char *fixed_name(const LoopQuery *query, Term *term)
{
    const char *name = g_hash_table_lookup(query->names, term);
    name = name ? name : holder_before(query, term);
    const Node *node = name ? NULL : entry_node(query, term);
    return node && (node->kind != NODE_VARIABLE || !variable_is_local(node->variable))
               ? query_text(query, node)
               : name;
}

static const char *operation_text(const LoopQuery *query, Term *atom)
{
    if (atom->kind == TERM_APPLY && (atom->value == OP_BIT_XOR || atom->value == OP_BIT_OR)) {
        const char *left = factor_text(query, atom->operands[0]),
                   *right = factor_text(query, atom->operands[1]);
        return left && right
                   ? query_printf(query, "%s %c %s", left, atom->value == OP_BIT_OR ? '|' : '^', right)
                   : NULL;
    }
    bool is_by_constant = atom->kind == TERM_QUOTIENT || atom->kind == TERM_FLOOR;
    if (!is_by_constant &&
        !(atom->kind == TERM_APPLY && atom->value == OP_DIVIDE && type_is_integer(atom->type)))
        return NULL;
    Term *divisor = is_by_constant ? term_constant(query->terms, atom->value) : atom->operands[1];
    const char *left = factor_text(query, atom->operands[0]), *right = data_text(query, divisor);
    bool is_compound = divisor->kind == TERM_SUM || divisor->kind == TERM_PRODUCT;
    return left && right ? query_printf(query, is_compound ? "%s / (%s)" : "%s / %s", left, right) : NULL;
}

static const char *atom_text(const LoopQuery *query, Term *atom, bool is_alone)
{
    bool is_fixed = atom->depth < query->target.depth;
    const char *name = is_fixed ? fixed_name(query, atom) : NULL;
    if (name)
        return name;
    if (!is_fixed && atom->kind == TERM_LOAD && !base_object(atom->operands[0]))
        return entry_node(query, atom) ? query_text(query, entry_node(query, atom)) : NULL;
    name = operation_text(query, atom);
    if (name)
        return is_alone ? name : query_printf(query, "(%s)", name);
    name = holder_within(query, atom);
    return name || atom->kind != TERM_WRAP ? name : factor_text(query, atom->operands[0]);
}

static bool append_part(const LoopQuery *query, GString *text, Wide factor, const Term *monomial)
{
    unsigned degree = monomial ? monomial_degree(monomial) : 0;
    g_string_append(text, text->len == 0 ? factor < 0 ? "-" : "" : factor < 0 ? " - " : " + ");
    if (degree == 0 || ABS(factor) != 1)
        g_string_append_printf(text, "%lld%s", (long long)ABS(factor), degree > 0 ? " * " : "");
    for (unsigned i = 0; i < degree; i++) {
        const char *atom = atom_text(query, monomial_atom(monomial, i), degree == 1 && ABS(factor) == 1);
        if (!atom)
            return false;
        g_string_append_printf(text, "%s%s", i > 0 ? " * " : "", atom);
    }
    return ABS(factor) <= G_MAXINT64;
}

const char *data_text(const LoopQuery *query, Term *term)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (unsigned at = 0, count = sum_count(term); at < 2 * count; at++) {
            unsigned i = at % count; /* products first */
            if (sign * sum_factor(term, i) > 0 &&
                (sum_monomial(term, i)->kind == TERM_PRODUCT) == (at < count) &&
                !append_part(query, text, sum_factor(term, i), sum_monomial(term, i)))
                return term->depth < query->target.depth ? fixed_name(query, term) : NULL;
        }
        if (sign * sum_constant(term) > 0 && !append_part(query, text, sum_constant(term), NULL))
            return NULL;
    }
    return query_printf(query, "%s", text->len > 0 ? text->str : "0");
}

const char *factor_text(const LoopQuery *query, Term *term)
{
    const char *text = data_text(query, term);
    return text && term->kind == TERM_SUM ? query_printf(query, "(%s)", text) : text;
}

static bool is_read_densely(const LoopQuery *query, const Term *entry)
{
    const Term *address = entry->operands[0];
    for (unsigned i = 0; i < sum_count(address); i++)
        if (sum_monomial(address, i)->depth >= query->target.depth &&
            sum_monomial(address, i)->kind != TERM_PRODUCT && sum_monomial(address, i)->kind != TERM_LOAD &&
            ABS(sum_factor(address, i)) == entry->type->size)
            return true;
    return false;
}

const char *values_text(const LoopQuery *query, Term *term)
{
    const Node *node = term->kind == TERM_LOAD ? entry_node(query, term) : NULL;
    if (node && node->kind == NODE_INDEX && node->children[0]->type->element &&
        is_read_densely(query, term) && !lies_behind_offsets(query, term))
        return query_printf(query, "the entries of %s", query_text(query, node->children[0]));
    const char *text = data_text(query, term);
    return text ? query_printf(query, "the values of %s", text) : NULL;
}
