#include "analysis/threads/host_threads.h"

#include "analysis/facts/libc_effects.h"
#include "analysis/facts/mod_ref.h"
#include "frontend/ast/pattern.h"

typedef struct {
    const Usage *usage;
    const Directive *directive;
} Goal;

static bool leads_to_directive(const Node *node, const void *data)
{
    const Goal *goal = data;
    return node->kind == NODE_FUNCTION &&
           calls_by_name(goal->usage, node->function, goal->directive->function);
}

static GPtrArray *starts_of(const Goal *goal)
{
    static const char *const starters[] = {"pthread_create", "thrd_create", NULL};
    const GPtrArray *functions = goal->usage->program->functions;
    GPtrArray *starts = g_ptr_array_new();
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        for (unsigned j = 0;
             function->calls && g_strv_contains(starters, function->name) && j < function->calls->len; j++)
            if (node_find(function->calls->pdata[j], leads_to_directive, goal))
                g_ptr_array_add(starts, function->calls->pdata[j]);
    }
    return starts;
}

const Function *thread_starter(const Usage *usage, const Directive *directive)
{
    g_autoptr(GPtrArray) starts = starts_of(&(Goal){usage, directive});
    return starts->len > 0 ? callee_of(starts->pdata[0]) : NULL;
}

static bool is_synchronisation(const Node *node)
{
    static const char *const patterns[] = {"*atomic*", "__sync_*", "*_lock", "*_trylock"};
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    for (size_t i = 0; callee && callee->is_library && i < G_N_ELEMENTS(patterns); i++)
        if (matches_pattern(patterns[i], callee->name))
            return true;
    return node_has_construct(node, &(Construct){OMP_CRITICAL | OMP_ATOMIC});
}

typedef struct {
    unsigned after, before; /* numbers of nodes */
} Stretch;

static bool lies_in(const Node *node, const Stretch *stretch)
{
    return node->first > stretch->after && node->last < stretch->before;
}

static bool is_claim(const Node *node, const void *stretch)
{
    return lies_in(node, stretch) && is_synchronisation(node);
}

bool follows_claim(const Directive *directive)
{
    return node_find(directive->function->body, is_claim, &(Stretch){0, directive->statement->first}) != NULL;
}

static bool may_hold_back(const Node *node, const void *stretch)
{
    if (!lies_in(node, stretch))
        return false;
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    return is_synchronisation(node) || node->kind == NODE_OPAQUE || node->kind == NODE_WHILE ||
           node->kind == NODE_DO || (node->kind == NODE_FOR && !node->children[LOOP_STEP]) ||
           (node->kind >= NODE_GOTO && node->kind <= NODE_RETURN) ||
           (node->type && node->type->is_volatile) ||
           (node->kind == NODE_CALL && !(callee && library_find(callee)));
}

/* Whether a thread that enters the node's function gets there without a choice or a wait. */
static bool is_reached_at_once(const Node *node, const Function *function)
{
    for (const Node *around = node->parent; around && around != function->body; around = around->parent)
        if (around->directive || around->kind == NODE_CONDITIONAL || around->kind == NODE_BINARY ||
            around->kind == NODE_IF || (around->kind >= NODE_WHILE && around->kind <= NODE_SWITCH))
            return false;
    return !node_find(function->body, may_hold_back, &(Stretch){0, node->first});
}

static bool runs_directive(const Goal *goal, const Function *function, unsigned calls_left)
{
    if (function == goal->directive->function)
        return is_reached_at_once(goal->directive->statement, function);
    const Node *name =
        function->body && calls_left > 0 ? node_find(function->body, leads_to_directive, goal) : NULL;
    const Node *call = name;
    while (call && call->kind != NODE_CALL)
        call = call->parent;
    return call && callee_of(call) == name->function && is_reached_at_once(call, function) &&
           runs_directive(goal, name->function, calls_left - 1);
}

static bool has_two_trips(const Node *loop)
{
    const Node *start = loop->children[LOOP_START], *test = loop->children[LOOP_TEST],
               *step = loop->children[LOOP_STEP];
    if (!start || !test || !step || !node_is_step(step) || test->kind != NODE_BINARY || test->op != OP_LESS)
        return false;
    while (start->count > 0 && start->children[start->count - 1] && start->kind != NODE_BINARY &&
           start->kind != NODE_UNARY)
        start = start->children[start->count - 1];
    const Node *bound = node_bare(test->children[1]);
    return start->kind == NODE_INTEGER && bound->kind == NODE_INTEGER && bound->value - start->value >= 2;
}

/* The start is a statement of its own: in a counted loop, or in a block with the next one. */
static bool is_soon_repeated(const Node *start, const Node *next)
{
    const Node *block = start->parent, *loop = block->kind == NODE_BLOCK ? block->parent : block;
    if (next && block->kind == NODE_BLOCK && next->parent == block)
        return !node_find(block, may_hold_back, &(Stretch){start->last, next->first});
    return loop && loop->kind == NODE_FOR && has_two_trips(loop) &&
           !node_find(loop, may_hold_back, &(Stretch){loop->first, start->first}) &&
           !node_find(loop, may_hold_back, &(Stretch){start->last, loop->last + 1});
}

bool is_entered_twice_at_once(const Usage *usage, const Directive *directive)
{
    enum { MAX_CALLS = 8 };
    Goal goal = {usage, directive};
    g_autoptr(GPtrArray) starts = starts_of(&goal);
    for (unsigned i = starts->len; i-- > 0;)
        if (!runs_directive(&goal, node_find(starts->pdata[i], leads_to_directive, &goal)->function,
                            MAX_CALLS))
            g_ptr_array_remove_index(starts, i);
    for (unsigned i = 0; i < starts->len; i++)
        if (is_soon_repeated(starts->pdata[i], i + 1 < starts->len ? starts->pdata[i + 1] : NULL))
            return true;
    return false;
}
