#include "analysis/races/mapping.h"

#include "analysis/facts/liveness.h"

#include <string.h>

typedef struct {
    const Variable *variable;
    bool is_write;
} Use;

/* The largest expression that designates a part of what the name leads to. */
static const Node *designation(const Node *node)
{
    while (node->parent->kind == NODE_PAREN || node->parent->op == OP_DEREFERENCE ||
           ((node->parent->kind == NODE_INDEX || node->parent->kind == NODE_MEMBER) &&
            node->parent->children[0] == node))
        node = node->parent;
    return node;
}

/* An address that is handed on may be used either way. */
static bool is_use(const Node *node, const void *data)
{
    const Use *use = data;
    if (node->kind != NODE_VARIABLE || node->variable != use->variable || is_privatized(node, node->variable))
        return false;
    const Node *whole = designation(node);
    if (whole->parent->op == OP_ADDRESS || whole->type->element)
        return true;
    return use->is_write ? node_is_target(whole) : !node_is_target(whole) || whole->parent->op != OP_NONE;
}

static void assume(const Usage *usage, Judgement *judgement, AssumptionKind kind, const char *name)
{
    Arena *arena = usage->program->arena;
    Flaw flaw = {.status = DIRECTIVE_CONDITIONAL, .loops = arena_list(arena), .spreads = true};
    flaw.assumption = arena_copy(arena, &(Assumption){.kind = kind, .subject = name}, sizeof(Assumption));
    judgement_add(judgement, arena_copy(arena, &flaw, sizeof flaw));
}

static bool is_named(const Directive *directive, const Variable *variable)
{
    for (unsigned i = 0; i < directive->items->len; i++)
        if (((const Item *)directive->items->pdata[i])->node->variable == variable)
            return true;
    return false;
}

/* A scalar that no clause names is firstprivate. */
static void judge_scalars(const Usage *usage, const Directive *target, const Node *node, Judgement *judgement)
{
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    if (variable && type_is_scalar(variable->type) && node_changes(node, variable) &&
        !is_named(target, variable) && !is_privatized(node, variable) &&
        is_live_after(usage, target->statement, variable))
        assume(usage, judgement, ASSUME_DEVICE_VALUE_UNUSED, variable->name);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            judge_scalars(usage, target, node->children[i], judgement);
}

void check_mapping(const Usage *usage, const Directive *target, Judgement *judgement)
{
    for (unsigned i = 0; i < target->items->len; i++) {
        const Item *item = target->items->pdata[i];
        Modifier kind = item->clause->modifiers;
        if (item->clause->name != OMPC_MAP || !kind)
            continue;
        if (!(kind & MOD_FROM) && node_find(target->statement, is_use, &(Use){item->node->variable, true}))
            assume(usage, judgement, ASSUME_DEVICE_VALUE_UNUSED, item->text);
        if (!(kind & MOD_TO) && node_find(target->statement, is_use, &(Use){item->node->variable, false}))
            assume(usage, judgement, ASSUME_HOST_VALUE_UNUSED, item->text);
    }
    if (!directive_clause(target, OMPC_DEFAULTMAP))
        judge_scalars(usage, target, target->statement, judgement);
}
