#include "analysis/facts/origins.h"

#include "frontend/ast/pattern.h"

#include <math.h>
#include <string.h>

enum { MAX_NODES = 2000, MAX_SHIFT = 64 };

typedef struct {
    Reach reach;
    GHashTable *seen; /* Variable and Function */
    unsigned nodes;
    Wide greatest;
} Search;

const Node *stored_value(const Node *change)
{
    return change->kind == NODE_DECLARE  ? change->children[0]
           : change->kind == NODE_ASSIGN ? change->children[1]
                                         : NULL;
}

static bool is_computed(const Node *node, const void *data)
{
    (void)data;
    return node->kind != NODE_INTEGER && node->kind != NODE_FLOAT && node->kind != NODE_PAREN &&
           node->kind != NODE_CAST && node->kind != NODE_BINARY && node->kind != NODE_CONDITIONAL &&
           (node->kind != NODE_UNARY || node->op == OP_DEREFERENCE);
}

bool is_constant_expression(const Node *node)
{
    return !node_find(node, is_computed, NULL);
}

static Wide magnitude(Search *search, const Node *node, const Function *function);

static void search_stores(Search *search, const GPtrArray *changes)
{
    for (unsigned i = 0; changes && i < changes->len && search->nodes < MAX_NODES; i++) {
        search->nodes++;
        if (stored_value(changes->pdata[i]))
            magnitude(search, stored_value(changes->pdata[i]), function_of(changes->pdata[i]));
    }
}

static void search_variable(Search *search, const Variable *variable, const Function *function)
{
    if (!variable || !g_hash_table_add(search->seen, (void *)variable))
        return;
    search_stores(search, variable->changes);
    search_stores(search, variable->fills);
    unsigned at = 0;
    if (search->reach != THROUGH_CALLS || !function || !function->calls ||
        !g_ptr_array_find(function->parameters, variable, &at))
        return;
    for (unsigned i = 0; i < function->calls->len; i++) {
        const Node *call = function->calls->pdata[i];
        if (at + 1 < call->count)
            magnitude(search, call->children[at + 1], function_of(call));
    }
}

/* A mask, a divisor or a test bounds a value and does not make it large. */
static bool passes_on(const Node *node, unsigned child)
{
    if (node->kind == NODE_CONDITIONAL)
        return child > 0;
    if (node->op == OP_DIVIDE || node->op == OP_SHIFT_RIGHT)
        return child == 0;
    return node->kind != NODE_CALL && node->kind != NODE_SIZEOF && node->op != OP_REMAINDER &&
           node->op != OP_BIT_AND && (node->op < OP_LESS || node->op > OP_OR);
}

/* Roughly that of a constant expression, and 0 for any other. */
static Wide magnitude(Search *search, const Node *node, const Function *function)
{
    const Wide most = (Wide)1 << (MAX_SHIFT - 2);
    Wide own = 0, parts[2] = {0, 0};
    if (++search->nodes > MAX_NODES)
        return 0;
    if (node->kind == NODE_VARIABLE || node->kind == NODE_INDEX || node->kind == NODE_MEMBER) {
        search_variable(search, node->variable ? node->variable : node_origin(node), function);
        return 0;
    }
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i] && passes_on(node, i))
            parts[i > 0] = magnitude(search, node->children[i], function);
    if (node->kind == NODE_INTEGER)
        own = ABS(node->value);
    else if (node->kind == NODE_FLOAT && node->text)
        own = (Wide)fmin(g_ascii_strtod(node->text, NULL), (double)most);
    else if (node->op == OP_SHIFT_LEFT)
        own = parts[0] << MIN(parts[1], MAX_SHIFT - 2);
    else
        own = node->op == OP_MULTIPLY ? parts[0] * parts[1] : MAX(parts[0], parts[1]);
    own = MIN(own, most);
    search->greatest = MAX(search->greatest, own);
    return own;
}

Wide greatest_constant(const Node *expression, const Function *function, Reach reach)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Search search = {.reach = reach, .seen = seen};
    magnitude(&search, expression, function);
    return search.greatest;
}

static bool is_zero(const Node *node)
{
    node = node_bare(node);
    return (node->kind == NODE_INTEGER && node->value == 0) ||
           (node->kind == NODE_FLOAT && node->text && g_ascii_strtod(node->text, NULL) == 0);
}

static bool note_division(const Node *node, const void *data)
{
    Specials *found = (Specials *)data;
    if (node->op == OP_DIVIDE && node->type && node->type->kind == TYPE_FLOAT && is_zero(node->children[1]))
        *found |= is_zero(node->children[0]) ? SPECIAL_NAN : SPECIAL_INFINITY;
    return false;
}

Specials specials_in_sight(const Program *program)
{
    static const struct {
        const char *pattern;
        Specials specials;
    } makers[] = {
        {"nan", SPECIAL_NAN},         {"nan?", SPECIAL_NAN},
        {"isnan*", SPECIAL_NAN},      {"inf", SPECIAL_INFINITY},
        {"inf?", SPECIAL_INFINITY},   {"huge_val*", SPECIAL_INFINITY},
        {"isinf*", SPECIAL_INFINITY}, {"isfinite", SPECIAL_INFINITY | SPECIAL_NAN},
    };
    Specials found = 0;
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        const char *name = plain_name(function);
        for (size_t j = 0; j < G_N_ELEMENTS(makers) && function->calls && function->is_library; j++)
            if (matches_pattern(makers[j].pattern, name))
                found |= makers[j].specials;
    }
    for (unsigned i = 0; i < program->top_level->len; i++)
        node_find(program->top_level->pdata[i], note_division, &found);
    return found;
}
