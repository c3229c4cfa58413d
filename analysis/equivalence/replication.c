#include "analysis/equivalence/replication.h"

#include "analysis/equivalence/normal_form.h"
#include "analysis/facts/libc_effects.h"
#include "analysis/facts/liveness.h"
#include "analysis/facts/mod_ref.h"
#include "frontend/ast/directive.h"

#define MAKES_TEAM (OMP_PARALLEL | OMP_TEAMS)
#define RUNS_ONCE ((OMP_ANY_LOOP & ~(Construct)OMP_SIMD) | OMP_SINGLE | OMP_MASTER | OMP_SECTIONS)

/* The region whose threads each run the node, or NULL. */
static const Node *replicating_region(const Node *node)
{
    for (; node; node = node->parent) {
        bool runs_once = node_has_construct(node, &(Construct){RUNS_ONCE & ~(Construct)OMP_TASKLOOP});
        if (runs_once || node_has_construct(node, &(Construct){MAKES_TEAM}))
            return runs_once ? NULL : node;
    }
    return NULL;
}

static bool is_own(const Node *region, const Node *lvalue)
{
    const Variable *variable = node_origin(lvalue);
    return variable && variable_is_local(variable) &&
           ((variable->declaration && node_contains(region, variable->declaration)) ||
            is_privatized(lvalue, variable));
}

static bool is_number(const Node *node, int wanted)
{
    double value = 0;
    while (node->kind == NODE_CAST || node->kind == NODE_PAREN ||
           (node->kind == NODE_LIST && node->count == 1))
        node = node->children[0];
    return node->kind == NODE_INTEGER
               ? node->value == wanted
               : node->kind == NODE_FLOAT && float_literal(node->text, node->type, &value) && value == wanted;
}

/* Whether all that each thread stores there by itself is the operator's identity. */
static bool begins_neutral(const Variable *partial, Operator op)
{
    const GPtrArray *lists[] = {partial->changes, partial->fills};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (unsigned j = 0; lists[i] && j < lists[i]->len; j++) {
            const Node *change = lists[i]->pdata[j];
            bool is_set =
                change->kind == NODE_DECLARE || (change->kind == NODE_ASSIGN && change->op == OP_NONE);
            const Node *value = is_set ? change->children[change->count - 1] : change;
            if (value && replicating_region(change) && !(value->type && value->type->kind == TYPE_POINTER) &&
                !is_number(value, op == OP_MULTIPLY))
                return false;
        }
    }
    return true;
}

/* `total += partial`, or `total = total + partial`. */
static bool merges_partial(const Node *region, const Node *change)
{
    const Node *value = change->kind == NODE_ASSIGN ? node_bare(change->children[1]) : NULL;
    Operator op = change->op;
    if (value && op == OP_NONE && value->kind == NODE_BINARY &&
        node_origin(node_bare(value->children[0])) == node_origin(change->children[0])) {
        op = value->op;
        value = node_bare(value->children[1]);
    }
    return value && (op == OP_ADD || op == OP_MULTIPLY) &&
           (value->kind == NODE_VARIABLE || value->kind == NODE_INDEX) && is_own(region, value) &&
           begins_neutral(node_origin(value), op);
}

static bool is_protected(const Node *node, const Node *region)
{
    for (; node != region->parent; node = node->parent)
        if (node_has_construct(node, &(Construct){OMP_CRITICAL | OMP_ATOMIC}))
            return true;
    return false;
}

static bool is_reduced(const Node *region, const Node *lvalue)
{
    const Variable *variable = node_origin(lvalue);
    return variable && directive_item(region->directive, variable, SHARING_REDUCTION);
}

static bool has_shared_effect(Usage *usage, const Function *callee)
{
    const LibraryFunction *known = callee ? library_find(callee) : NULL;
    if (known)
        return known->hidden != STATE_NONE;
    return !callee || !body_is_known(callee) || !is_self_contained(usage_mod_ref(usage, callee));
}

static bool depends_on_team(const Node *node, const void *usage)
{
    const Function *callee = node->kind == NODE_CALL && node->count > 0 ? callee_of(node) : NULL;
    if (callee && g_str_has_prefix(callee->name, "omp_") && !g_str_has_prefix(callee->name, "omp_get_wt"))
        return true;
    bool is_change = node->kind == NODE_ASSIGN || node_is_step(node);
    const Node *region = is_change || node->kind == NODE_CALL ? replicating_region(node) : NULL;
    if (!region || !is_change)
        return region && has_shared_effect((Usage *)usage, callee);
    const Node *target = node->children[0];
    return !is_own(region, target) && (is_protected(node, region) || is_reduced(region, target)) &&
           !merges_partial(region, node);
}

const Node *replicated_effect(Usage *usage, const Function *function)
{
    return node_find(function->body, depends_on_team, usage);
}
