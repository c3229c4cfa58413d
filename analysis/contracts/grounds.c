/* The contracts that a verdict names: those that execution met on its way, and those in callees that it only
 * summarised. */
#include "analysis/contract_use.h"

#include "analysis/facts/bound_contract.h"
#include "frontend/ast/operand.h"

typedef struct {
    GPtrArray *found;
    GHashTable *visited; /* Function */
} Search;

static void add_once(GPtrArray *list, const Contract *contract)
{
    if (contract->path && !g_ptr_array_find(list, contract, NULL))
        g_ptr_array_add(list, (void *)contract);
}

static bool note_callee(const Node *node, const void *data)
{
    const Search *search = data;
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    const BoundContract *bound = callee ? callee->contract : node->contract;
    if (bound && !bound->misfit)
        add_once(search->found, bound->contract);
    else if (callee && callee->body && g_hash_table_add(search->visited, (void *)callee))
        node_find_with_clauses(callee->body, note_callee, search);
    return false;
}

static bool note_judged(const Node *node, const Program *program, GPtrArray *found)
{
    const GPtrArray *relied = g_hash_table_lookup(program->reliances, node);
    for (unsigned i = 0; relied && i < relied->len; i++)
        add_once(found, relied->pdata[i]);
    return relied != NULL;
}

static int compare_lines(const void *left, const void *right)
{
    const Contract *a = *(Contract *const *)left, *b = *(Contract *const *)right;
    return a->line != b->line ? (int)a->line - (int)b->line : g_strcmp0(a->subject, b->subject);
}

GPtrArray *contracts_under(const Program *program, const Node *statement)
{
    GPtrArray *found = g_ptr_array_new();
    if (!program->contracts || !statement)
        return found;
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    node_find_with_clauses(statement, note_callee, &(Search){found, visited});
    note_judged(statement, program, found);
    for (unsigned level = 1; statement->directive && directive_loop(statement->directive, level); level++)
        note_judged(directive_loop(statement->directive, level), program, found);
    /* What is wrong with a region is wrong with its loops. That of an orphan is its function's body. */
    for (const Node *outer = statement->parent; outer && statement->directive; outer = outer->parent)
        if (outer->directive || !node_is_loop(outer))
            note_judged(outer, program, found);
    g_ptr_array_sort(found, compare_lines);
    return found;
}
