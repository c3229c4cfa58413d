#include "frontend/ast/operand.h"

const Node *operand_code(const Node *statement, unsigned index)
{
    for (const Directive *directive = statement->directive; directive; directive = directive->inner) {
        if (index < directive->operands->len)
            return ((const Operand *)directive->operands->pdata[index])->code;
        index -= directive->operands->len;
    }
    return NULL;
}

const Node *node_find_with_clauses(const Node *root, NodeTest *test, const void *data)
{
    if (!root || test(root, data))
        return root;
    const Node *found = NULL;
    for (unsigned i = 0; root->directive && !found && operand_code(root, i); i++)
        found = node_find(operand_code(root, i), test, data);
    for (unsigned i = 0; i < root->count && !found; i++)
        found = node_find_with_clauses(root->children[i], test, data);
    return found;
}
