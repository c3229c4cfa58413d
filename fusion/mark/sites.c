/* Which access the compiler means by a line and a column. GCC names the operator, and for a plain variable
 * the operator that uses it. Clang names where the expression begins, a member's name, or the `=`. */
#include "frontend/ast/print.h"
#include "frontend/ast/uses.h"
#include "fusion/mark/marker.h"

static bool is_other_use(const Node *node, const void *data)
{
    const Marker *marker = ((const void *const *)data)[0];
    return node->kind == NODE_VARIABLE && node->variable == ((const void *const *)data)[1] &&
           update_at(marker->watches.updates, node) == UPDATE_NONE;
}

static int add_copying_site(Marker *marker, const Node *node, bool is_atomic, bool copies)
{
    LineOrigin origin = marker->unit->lines[node->place.line];
    if (origin.is_system)
        return NO_SITE;
    const Variable *variable = node_origin(node);
    UpdateKind update = variable ? update_at(marker->watches.updates, node) : UPDATE_NONE;
    bool only_updates = update != UPDATE_NONE && variable->storage == STORAGE_PARAMETER &&
                        !node_find(marker->function->body, is_other_use, (const void *[]){marker, variable});
    return (int)add_row(&marker->sites, "{%u, %u, %s, %s, %u, %d, %d, %d, %d}", origin.file, origin.line,
                        c_string(marker, json_string(marker, spell_node(marker->arena, node))),
                        c_string(marker, json_string(marker, variable ? variable->name : NULL)),
                        update != UPDATE_NONE ? variable->index + 1 : 0, update, only_updates,
                        is_atomic || marker->atomics > 0, copies);
}

int add_site(Marker *marker, const Node *node, bool is_atomic)
{
    return add_copying_site(marker, node, is_atomic, false);
}

/* It loads or stores, and does not only compute an address for the access around it. */
static bool touches_memory(const Marker *marker, const Node *node)
{
    const Node *parent = node->parent;
    while (parent->kind == NODE_PAREN)
        parent = parent->parent;
    if (!is_access(node) || node->type->kind == TYPE_ARRAY ||
        (parent->kind == NODE_MEMBER && !type_is_scalar(node->type)))
        return false;
    return node->kind != NODE_VARIABLE || lies_in_memory(&marker->watches, node->variable);
}

/* The access that an operator stands for, or NULL. */
static const Node *operand_access(const Marker *marker, const Node *node)
{
    if (node->kind == NODE_DECLARE && node->children[0] && lies_in_memory(&marker->watches, node->variable))
        return node;
    for (unsigned i = 0; i < node->count && node->kind != NODE_BLOCK && !is_access(node); i++) {
        const Node *operand = node->children[i] ? node_bare(node->children[i]) : NULL;
        if (operand && operand->type && (operand->kind == NODE_VARIABLE || change_of(operand)) &&
            touches_memory(marker, operand))
            return operand;
    }
    return NULL;
}

/* Clang 19 reports no access to a part of a local, unless a pointer leads there. */
const char *open_local(Marker *marker, const Node *node)
{
    if (!marker->unit->is_clangs || node->kind != NODE_VARIABLE || node->variable->is_hidden ||
        type_is_scalar(node->type) || !variable_is_local(node->variable) ||
        !g_hash_table_contains(marker->watches.in_memory, node->variable) || !is_first_mark(marker, node, 3))
        return NULL;
    edits_insert(marker->edits, node->place.offset, SITE_THERE, "(*({ __auto_type loopjury_local = &");
    return "; loopjury_local; }))";
}

void paint_node(Marker *marker, const Node *node)
{
    const Node *access = node->type && touches_memory(marker, node) ? node : operand_access(marker, node);
    if (!access || (access == node && change_of(node)))
        return;
    bool begins_access =
        access == node && is_access(node->parent) && node->parent->place.offset == node->place.offset;
    const Node *value =
        node->kind == NODE_ASSIGN && node->op == OP_NONE ? node_bare(node->children[1]) : NULL;
    bool copies = value && value != access && touches_memory(marker, value) &&
                  add_site(marker, value, false) != NO_SITE;
    edits_paint(marker->edits, node->place.offset + begins_access, node->end,
                add_copying_site(marker, access, false, copies));
    if (!begins_access)
        edits_insert(marker->edits, node->place.offset, NO_SITE, "%s", ""); /* where a long line may break */
}
