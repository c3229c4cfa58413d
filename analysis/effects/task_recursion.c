#include "analysis/effects/task_recursion.h"

#include "analysis/facts/mod_ref.h"
#include "analysis/facts/recursive_tasks.h"
#include "analysis/memory/access.h"

unsigned task_recursion_depth(const State *state, const Function *function)
{
    unsigned depth = 0;
    for (const Frame *frame = state->threads && state->target ? state->frame : NULL; frame;
         frame = frame->caller)
        depth += frame->function == function;
    return depth > 0 && first_task(state->usage, function) ? depth : 0;
}

void begin_descendants(State *state, const Function *function, const Node *call)
{
    Event *wait = record_event(state, EVENT_TASK, call);
    if (wait)
        wait->is_partial = true;
    if (!wait || awaits_own_tasks(state->usage, function))
        return;
    Scope *scope = ARENA_NEW(state->arena, Scope, 1);
    Task *task = ARENA_NEW(state->arena, Task, 1);
    Event *birth = record_event(state, EVENT_TASK, call);
    birth->task = task;
    *task = (Task){
        scope, birth, arena_list(state->arena), state->terms->no, state->terms->no, .is_descendant = true};
    *scope = (Scope){.outer = state->scope,
                     .directive = first_task(state->usage, function),
                     .around = state->iteration,
                     .copies = arena_list(state->arena),
                     .task = task,
                     .time = ++state->clock};
    state->scope = scope;
    state->tasks_made++;
}

bool touch_tree(State *state, const Function *function, const Node *call, Term **arguments)
{
    const Variable *root = tree_root(state->usage, function);
    unsigned position = 0;
    if (!root || !g_ptr_array_find(function->parameters, root, &position))
        return false;
    const GPtrArray *effects = usage_mod_ref(state->usage, function)->effects;
    Location at = location_spread(location_at(state, arguments[position], NULL));
    bool writes = false;
    for (unsigned i = 0; i < effects->len; i++)
        writes |= ((const Effect *)effects->pdata[i])->is_write;
    at.high = UNBOUNDED;
    at.is_tree = true;
    access_read(state, &at, call->children[position + 1]);
    if (writes) {
        access_may_write(state, &at, false, call->children[position + 1]);
        record_assumption(state, call, (Assumption){.kind = ASSUME_TREE, .subject = root->name});
    }
    return true;
}
