#include "fusion/mark/watches.h"

#include "frontend/ast/uses.h"
#include "fusion/mark/sharing.h"

/* What one loop does with one variable. */
typedef struct {
    const Variable *variable;
    unsigned mentions, updates, escapes, changes;
    unsigned steps, header_steps; /* changes that add to it in every iteration; those of them in the header */
    const Node *step;             /* what the last of those in the header adds */
    UpdateKind update;
    const Function *receiver; /* of its address */
    bool is_mixed;            /* in its updates or its receivers */
    bool is_exposed;          /* an iteration may read it before it sets it */
    bool is_set;              /* surely, at this point of the walk */
} Usage;

typedef struct {
    Arena *arena;
    const FunctionWatches *function;
    const Node *loop;
    GHashTable *usages;        /* Variable -> Usage */
    GPtrArray *in_order, *set; /* Usage */
    unsigned conditions;       /* around this point of the walk */
    bool may_store_elsewhere;  /* through a pointer, or in a callee */
} Walk;

static Usage *usage_of(Walk *walk, const Variable *variable)
{
    Usage *usage = g_hash_table_lookup(walk->usages, variable);
    if (!usage) {
        usage = arena_copy(walk->arena, &(Usage){.variable = variable}, sizeof *usage);
        g_hash_table_insert(walk->usages, (void *)variable, usage);
        g_ptr_array_add(walk->in_order, usage);
    }
    return usage;
}

static const Function *receiver_of(const Node *node)
{
    while (node->parent && node->parent->type && node->parent->kind != NODE_CALL &&
           node->parent->kind != NODE_ASSIGN)
        node = node->parent;
    return node->parent && node->parent->kind == NODE_CALL ? callee_of(node->parent) : NULL;
}

static void note_mention(Walk *walk, const Node *mention)
{
    Usage *usage = usage_of(walk, mention->variable);
    Use use = use_of(mention);
    UpdateKind update = update_at(walk->function->updates, mention);
    const Node *change = change_of(mention), *header = walk->loop->children[LOOP_STEP];
    usage->mentions++;
    usage->changes += use == USE_SETS || use == USE_MODIFIES;
    usage->is_exposed |= use != USE_SETS && !usage->is_set;
    if (update != UPDATE_NONE) {
        usage->is_mixed |= usage->updates++ > 0 && usage->update != update;
        usage->update = update;
    }
    if (use == USE_ESCAPES) {
        usage->is_mixed |=
            !receiver_of(mention) || (usage->escapes > 0 && usage->receiver != receiver_of(mention));
        usage->receiver = receiver_of(mention);
        usage->escapes++;
    }
    if (change && step_of(change) && walk->conditions == 0) {
        usage->steps++;
        usage->header_steps += header && node_contains(header, change);
        usage->step = step_of(change);
    }
    if (change && !usage->is_set) {
        usage->is_set = true;
        g_ptr_array_add(walk->set, usage);
    }
}

static void forget_set(Walk *walk, unsigned kept)
{
    while (walk->set->len > kept)
        ((Usage *)g_ptr_array_steal_index(walk->set, walk->set->len - 1))->is_set = false;
}

static void visit(Walk *walk, const Node *node);

/* Code that may not run. An inner `for` is no condition on a step, as the runtime compares the steps. */
static void visit_perhaps(Walk *walk, const Node *node, bool is_condition)
{
    unsigned kept = walk->set->len;
    walk->conditions += is_condition;
    visit(walk, node);
    walk->conditions -= is_condition;
    forget_set(walk, kept);
}

/* In the order of evaluation. A label may be reached with nothing set. */
static void visit(Walk *walk, const Node *node)
{
    if (!node)
        return;
    if (node->kind == NODE_VARIABLE)
        note_mention(walk, node);
    if (node->kind == NODE_LABEL || node->kind == NODE_CASE)
        forget_set(walk, 0);
    walk->may_store_elsewhere |=
        node->kind == NODE_CALL || (node->kind != NODE_VARIABLE && is_access(node) && change_of(node));
    bool branches = node->kind == NODE_IF || node->kind == NODE_CONDITIONAL || node->kind == NODE_SWITCH ||
                    (node->kind == NODE_BINARY && (node->op == OP_AND || node->op == OP_OR));
    for (unsigned i = 0; i < node->count; i++) {
        const Node *child = node->children[node->kind == NODE_ASSIGN ? 1 - i : i];
        if (i > 0 && (branches || node_is_loop(node) || node->kind == NODE_OPAQUE))
            visit_perhaps(walk, child, node->kind != NODE_FOR);
        else
            visit(walk, child);
    }
}

static bool may_vary(const Node *node, const void *walk)
{
    const Usage *usage =
        node->variable ? g_hash_table_lookup(((const Walk *)walk)->usages, node->variable) : NULL;
    return node->kind == NODE_CALL || (usage && usage->changes + usage->escapes > 0);
}

static enum loopjury_role role_of(const Walk *walk, const Usage *usage)
{
    const Type *type = usage->variable->type;
    if (usage->changes + usage->escapes == 0)
        return LOOPJURY_SHARED;
    bool is_stepped = usage->steps == usage->changes && usage->escapes == 0 &&
                      (type_is_integer(type) || type->kind == TYPE_POINTER);
    bool is_counter = is_stepped && usage->header_steps == 1 && usage->steps == 1 &&
                      (node_is_step(usage->step) || !node_find(usage->step, may_vary, walk));
    if (is_counter || (usage->updates == usage->mentions && !usage->is_mixed))
        return LOOPJURY_CARED_FOR;
    return is_stepped                                              ? LOOPJURY_STEPPED
           : type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD ? LOOPJURY_AGGREGATE
                                                                   : LOOPJURY_SCALAR;
}

static bool is_escape(const Node *node, const void *escaped)
{
    if (node->kind == NODE_VARIABLE && use_of(node) == USE_ESCAPES)
        g_hash_table_add((GHashTable *)escaped, node->variable);
    return false;
}

typedef struct {
    Arena *arena;
    FunctionWatches watches;
    GHashTable *escaped; /* Variable */
    GPtrArray *scope;    /* Variable: the locals in sight, the innermost last */
} Planner;

static bool can_be_named(const Walk *walk, const Variable *variable)
{
    return !variable->is_hidden && variable->name[0] &&
           (variable->type->size >= 0 || variable_is_local(variable)) &&
           !(variable->declaration && node_contains(walk->loop->children[LOOP_BODY], variable->declaration));
}

/* A scalar that each iteration sets before it reads it costs nothing, unless threads would share it. */
static void weigh_usage(Planner *planner, const Walk *walk, const Usage *usage, LoopWatches *watches)
{
    const Variable *variable = usage->variable;
    if (variable->type->kind == TYPE_POINTER && usage->updates > 0 && usage->updates == usage->mentions &&
        !usage->is_mixed)
        g_ptr_array_add(watches->reducible, (void *)variable);
    if (!can_be_named(walk, variable))
        return;
    WatchedVariable watch = {
        variable, role_of(walk, usage), !variable_is_local(variable) && usage->escapes == 0,
        usage->updates + usage->escapes == usage->mentions && usage->escapes > 0 && !usage->is_mixed,
        !watches->directive || is_private_in(walk->loop, variable)};
    bool is_scalar = watch.role == LOOPJURY_SCALAR || watch.role == LOOPJURY_STEPPED;
    bool is_needed = watch.role == LOOPJURY_SHARED
                         ? walk->may_store_elsewhere && variable_is_local(variable) &&
                               g_hash_table_contains(planner->escaped, variable)
                         : !variable_is_local(variable) ||
                               g_hash_table_contains(planner->escaped, variable) || !watch.is_private ||
                               watch.role == LOOPJURY_AGGREGATE || (is_scalar && usage->is_exposed);
    if (is_needed) {
        g_ptr_array_add(watches->watched, arena_copy(planner->arena, &watch, sizeof watch));
        g_hash_table_add(planner->watches.in_memory, (void *)variable);
    }
}

static bool is_shadowed(const GPtrArray *scope, unsigned index)
{
    for (unsigned i = index + 1; i < scope->len; i++)
        if (g_str_equal(((const Variable *)scope->pdata[i])->name,
                        ((const Variable *)scope->pdata[index])->name))
            return true;
    return false;
}

/* Where a thread's own scalar lives on from one iteration to the next, one thread's run says nothing of a
 * team's. */
static bool carries_private(const Walk *walk)
{
    for (unsigned i = 0; i < walk->in_order->len; i++) {
        const Usage *usage = walk->in_order->pdata[i];
        enum loopjury_role role = role_of(walk, usage);
        if ((role == LOOPJURY_SCALAR || role == LOOPJURY_STEPPED) && usage->changes > 0 &&
            can_be_named(walk, usage->variable) && usage->is_exposed &&
            is_private_in(walk->loop, usage->variable) && !is_linear_in(walk->loop, usage->variable))
            return true;
    }
    return false;
}

static void plan_loop(Planner *planner, const Node *loop)
{
    g_autoptr(GHashTable) usages = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) in_order = g_ptr_array_new(), set = g_ptr_array_new();
    g_autoptr(Arena) arena = arena_new();
    Walk walk = {arena, &planner->watches, loop, usages, in_order, set, 0, false};
    visit_perhaps(&walk, loop->children[LOOP_BODY], false);
    visit(&walk, loop->children[LOOP_STEP]);
    visit(&walk, loop->children[LOOP_TEST]);
    for (unsigned i = 0; i < planner->scope->len; i++)
        if (g_hash_table_contains(planner->escaped, planner->scope->pdata[i]) &&
            !is_shadowed(planner->scope, i))
            usage_of(&walk, planner->scope->pdata[i]);
    LoopWatches watches = {arena_list(planner->arena), arena_list(planner->arena), sharing_directive(loop)};
    watches.directive = watches.directive && !carries_private(&walk) ? watches.directive : NULL;
    for (unsigned i = 0; i < in_order->len; i++)
        weigh_usage(planner, &walk, in_order->pdata[i], &watches);
    g_hash_table_insert(planner->watches.loops, (void *)loop,
                        arena_copy(planner->arena, &watches, sizeof watches));
}

static void plan(Planner *planner, const Node *node)
{
    unsigned in_sight = planner->scope->len;
    if (node->kind == NODE_DECLARE)
        g_ptr_array_add(planner->scope, node->variable);
    for (unsigned i = 0; i < node->count; i++) {
        if (node->kind == NODE_FOR && i == LOOP_BODY)
            plan_loop(planner, node);
        if (node->children[i])
            plan(planner, node->children[i]);
    }
    if (node->kind == NODE_BLOCK || node->kind == NODE_FOR)
        g_ptr_array_set_size(planner->scope, (int)in_sight);
}

FunctionWatches find_watches(Arena *arena, const Function *function)
{
    g_autoptr(GPtrArray) scope = g_ptr_array_new();
    Planner planner = {arena,
                       {find_updates(arena, function->body), arena_set(arena), arena_set(arena)},
                       arena_set(arena),
                       scope};
    g_ptr_array_extend(scope, function->parameters, NULL, NULL);
    node_find(function->body, is_escape, planner.escaped);
    node_find(function->body, is_escape, planner.watches.in_memory);
    plan(&planner, function->body);
    return planner.watches;
}

bool lies_in_memory(const FunctionWatches *watches, const Variable *variable)
{
    return !variable_is_local(variable) || !type_is_scalar(variable->type) ||
           g_hash_table_contains(watches->in_memory, variable);
}
