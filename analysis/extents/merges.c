/* In a merge, the output's cursor moves with one of two others. Differences alone do not bound it. This only
 * chooses which sum a zone keeps track of. */
#include "analysis/extents/walk.h"

static const Variable *bounded_by(const Node *test)
{
    test = node_bare(test);
    const Variable *variable = test->kind == NODE_BINARY && (test->op == OP_LESS || test->op == OP_LESS_EQUAL)
                                   ? node_bare(test->children[0])->variable
                                   : NULL;
    return variable && type_is_integer(variable->type) ? variable : NULL;
}

static bool steps_another(const Node *node, const void *data)
{
    const Variable *const *cursors = data;
    const Variable *variable = node_is_step(node) ? node_bare(node->children[0])->variable : NULL;
    return variable && type_is_integer(variable->type) && variable != cursors[0] && variable != cursors[1];
}

bool merge_cursors(const Node *loop, const Variable *cursors[3])
{
    const Node *test = (loop->kind == NODE_WHILE || loop->kind == NODE_FOR) && loop->children[LOOP_TEST]
                           ? node_bare(loop->children[LOOP_TEST])
                           : NULL;
    if (!test || test->kind != NODE_BINARY || test->op != OP_AND)
        return false;
    cursors[0] = bounded_by(test->children[0]);
    cursors[1] = bounded_by(test->children[1]);
    const Node *step =
        cursors[0] && cursors[1] && cursors[0] != cursors[1] ? node_find(loop, steps_another, cursors) : NULL;
    cursors[2] = step ? node_bare(step->children[0])->variable : NULL;
    return step != NULL;
}

void begin_merge(const Walk *walk, Way *way, const Node *loop)
{
    GHashTable *known = walk->activation->slots;
    unsigned balance = GPOINTER_TO_UINT(g_hash_table_lookup(known, loop));
    const Variable *cursors[3];
    uint8_t slots[3];
    if (!balance || !merge_cursors(loop, cursors))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++)
        slots[i] = (uint8_t)GPOINTER_TO_UINT(g_hash_table_lookup(known, cursors[i]));
    if (slots[0] && slots[1] && slots[2])
        zone_balance(&way->zone, balance, slots);
}
