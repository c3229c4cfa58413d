#include "analysis/facts/recursive_tasks.h"

#include "analysis/facts/control_flow.h"
#include "analysis/facts/mod_ref.h"
#include "frontend/ast/operand.h"

#define OF_TASKS (OMP_TASK | OMP_TASKWAIT | OMP_TASKGROUP | OMP_CRITICAL | OMP_ATOMIC | OMP_HARMLESS)

static bool is_reached(Usage *usage, const Function *function, const Directive *directive)
{
    return directive->statement && directive->function && calls_by_name(usage, function, directive->function);
}

const Directive *first_task(Usage *usage, const Function *function)
{
    const GPtrArray *directives = usage->program->directives;
    const Directive *first = NULL;
    if (function->is_imported || !node_find(function->body, node_has_construct, &(Construct){OMP_TASK}))
        return NULL;
    for (unsigned i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        if (((directive->constructs & ~(unsigned)OF_TASKS) || unmodelled_part(directive) ||
             directive_clause(directive, OMPC_IN_REDUCTION) ||
             (directive->function && directive->function->is_imported)) &&
            is_reached(usage, function, directive))
            return NULL;
        first =
            first || directive->function != function || directive->constructs != OMP_TASK ? first : directive;
    }
    return first;
}

static bool is_plain_taskwait(const Node *statement)
{
    const Directive *directive = statement->directive;
    return directive && directive->constructs == OMP_TASKWAIT && directive->clauses->len == 0;
}

static bool leaves(const Node *node, const void *root)
{
    return node->kind != NODE_LABEL && is_jump_or_label(node, root);
}

/* Whether each way on from the task comes to a `taskwait` of its parent's, or stays in a task group. */
static bool is_awaited_here(const Directive *task)
{
    bool is_awaited = false, may_leave = false;
    for (const Directive *outer = task->statement->directive; outer != task; outer = outer->inner)
        if (outer->constructs & (OMP_TASKGROUP | OMP_TASK))
            return outer->constructs == OMP_TASKGROUP;
    for (const Node *node = task->statement; node->parent; node = node->parent) {
        const Node *parent = node->parent;
        for (unsigned i = 0; i < parent->count && !is_awaited; i++) {
            const Node *next = parent->children[i];
            bool may_follow = next && (node_is_loop(parent) || next->first > node->last);
            may_leave |= may_follow && node_find(next, leaves, next);
            is_awaited = may_follow && !may_leave && parent->kind == NODE_BLOCK && is_plain_taskwait(next);
        }
        if (node_has_construct(parent, &(Construct){OMP_TASKGROUP}))
            return true;
        if (node_has_construct(parent, &(Construct){OMP_TASK}) && !is_awaited)
            may_leave = true;
    }
    return is_awaited;
}

bool awaits_own_tasks(Usage *usage, const Function *function)
{
    for (unsigned i = 0; i < usage->program->directives->len; i++) {
        const Directive *directive = usage->program->directives->pdata[i];
        if (directive->constructs == OMP_TASK && is_reached(usage, function, directive) &&
            !is_awaited_here(directive))
            return false;
    }
    return true;
}

typedef struct {
    Usage *usage;
    const Function *function;
    const Variable *root;
    unsigned position;
} Walker;

static bool is_link(const Walker *walker, const Node *node)
{
    node = node_bare(node);
    const Type *record = walker->root->type->element;
    return node->kind == NODE_MEMBER && node_bare(node->children[0])->variable == walker->root &&
           node->type->kind == TYPE_POINTER && g_strcmp0(node->type->element->name, record->name) == 0;
}

/* It touches only what its arguments lead to at once, and stores no pointer. */
static bool keeps_to_arguments(const Walker *walker, const Node *call)
{
    const Function *callee = callee_of(call);
    bool passes_root = false;
    for (unsigned i = 1; i < call->count; i++) {
        const Node *argument = node_bare(call->children[i]);
        passes_root |= argument->variable == walker->root;
        if (argument->type->element && argument->variable != walker->root && !argument->string)
            return false;
    }
    if (!body_is_known(callee))
        return callee && callee->is_library && !passes_root;
    const GPtrArray *effects = usage_mod_ref(walker->usage, callee)->effects;
    for (unsigned i = 0; i < effects->len; i++) {
        const Effect *effect = effects->pdata[i];
        if (effect->area.kind != AREA_ARGUMENT || effect->area.load_count > 0 ||
            effect->offset == ANY_OFFSET ||
            (effect->is_write && (!effect->type || effect->type->kind == TYPE_POINTER)))
            return false;
    }
    return !calls_by_name(walker->usage, callee, walker->function);
}

static bool leaves_tree(const Node *node, const void *data)
{
    const Walker *walker = data;
    if (node->kind == NODE_CALL)
        return callee_of(node) == walker->function
                   ? node->count <= walker->position + 1 ||
                         !is_link(walker, node->children[walker->position + 1])
                   : !keeps_to_arguments(walker, node);
    if (node->kind == NODE_VARIABLE)
        return node->variable == walker->root && node_changes(node, walker->root);
    bool is_access = node->kind == NODE_MEMBER || node->kind == NODE_INDEX || node->op == OP_DEREFERENCE;
    const Node *pointer = is_access ? node_bare(node->children[0]) : NULL;
    if (node->kind == NODE_OPAQUE ||
        (is_access && node_is_target(node) && (node->type->element || node->type->kind == TYPE_RECORD)))
        return true;
    return pointer &&
           (pointer->type->kind == TYPE_POINTER || !pointer->type->element != (node->kind == NODE_MEMBER)) &&
           (node->kind != NODE_MEMBER || (pointer->variable != walker->root && !is_link(walker, pointer)));
}

const Variable *tree_root(Usage *usage, const Function *function)
{
    Walker walker = {usage, function, NULL, 0};
    for (unsigned i = 0; i < function->parameters->len; i++) {
        const Variable *parameter = function->parameters->pdata[i];
        if (!type_is_scalar(parameter->type) || (parameter->type->element && walker.root))
            return NULL;
        walker = parameter->type->element ? (Walker){usage, function, parameter, i} : walker;
    }
    return walker.root && walker.root->type->element->kind == TYPE_RECORD &&
                   !node_find_with_clauses(function->body, leaves_tree, &walker)
               ? walker.root
               : NULL;
}
