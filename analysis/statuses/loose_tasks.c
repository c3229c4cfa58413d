#include "analysis/statuses/loose_tasks.h"

#include "analysis/execute/call.h"
#include "analysis/execute/call_contexts.h"
#include "analysis/races/query.h"
#include "analysis/statuses/give_up.h"
#include "analysis/statuses/orphans.h"
#include "analysis/tasks/check.h"
#include "analysis/threads/construct.h"
#include "analysis/threads/task.h"

#define TASK_HOLDERS (TEAM_MAKERS | OMP_TARGET)

typedef struct {
    Usage *usage;
    DirectiveResult *results;
    GHashTable *done; /* Function */
    const Directive *owner;
    DirectiveResult found;
    bool leaves_tasks;
} LooseTasks;

static bool is_held(const Node *node)
{
    while (node && !node_has_construct(node, &(Construct){TASK_HOLDERS}))
        node = node->parent;
    return node != NULL;
}

static bool is_loose(const Directive *directive)
{
    if (!directive->statement || !is_deferred(directive) ||
        (directive->constructs & (OMP_PARALLEL | OMP_TARGET)) == OMP_PARALLEL)
        return false;
    for (const Directive *outer = directive->statement->directive; outer != directive; outer = outer->inner)
        if (outer->constructs & TASK_HOLDERS)
            return false;
    return !is_held(directive->statement->parent);
}

static const Directive *first_loose_task(const Program *program, const Function *function)
{
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        if (directive->function == function && is_loose(directive))
            return directive;
    }
    return NULL;
}

/* Then those teams' queries have run it, with their arguments. A recursion is only ever judged for any. */
static bool runs_only_in_teams(const Usage *usage, const Function *function, unsigned depth)
{
    enum { MAX_DEPTH = 4 };
    bool is_covered = usage->functions[function->index].is_closed && function->calls &&
                      function->calls->len > 0 && depth < MAX_DEPTH;
    for (unsigned i = 0; is_covered && i < function->calls->len; i++) {
        const Function *caller = function_of(function->calls->pdata[i]);
        is_covered = caller && caller != function && !caller->is_imported &&
                     (is_held(function->calls->pdata[i]) || runs_only_in_teams(usage, caller, depth + 1));
    }
    return is_covered;
}

static void visit_function(State *state, const Region *region, void *data)
{
    LooseTasks *loose = data;
    loose->leaves_tasks = check_tasks(state, region, loose->owner, true, &loose->found);
    loose->found.is_judged = true;
    state->fuel = -1; /* nothing more is asked of this run */
}

static bool is_told(const LooseTasks *loose, const Flaw *flaw)
{
    for (unsigned i = 0; flaw->status == DIRECTIVE_RACE && i < loose->usage->program->directives->len; i++) {
        for (unsigned j = 0; j < loose->results[i].flaws->len; j++) {
            const Flaw *known = loose->results[i].flaws->pdata[j];
            if (known->status == DIRECTIVE_RACE &&
                known->reason.at.place.file == flaw->reason.at.place.file &&
                known->reason.at.place.offset == flaw->reason.at.place.offset)
                return true;
        }
    }
    return false;
}

static void keep_flaws(const LooseTasks *loose, const Directive *owner)
{
    DirectiveResult *result = &loose->results[owner->index], found = loose->found;
    for (unsigned i = found.flaws->len; i-- > 0;) {
        if (!is_told(loose, found.flaws->pdata[i]))
            continue;
        result->status = MAX(result->status, DIRECTIVE_UNPROVEN);
        g_ptr_array_add(result->inherited, g_ptr_array_steal_index(found.flaws, i));
    }
    result_merge(result, &found);
}

static void judge_function(LooseTasks *loose, const Function *function, const Directive *owner)
{
    Usage *usage = loose->usage;
    if (!g_hash_table_add(loose->done, (void *)function) || runs_only_in_teams(usage, function, 0))
        return;
    loose->owner = owner;
    loose->found = result_new(usage->program);
    if (usage->functions[function->index].is_regular) {
        Visitor visitor = {.data = loose, .visit_region = visit_function, .threads = &thread_operations};
        g_autoptr(State) state = visiting_state(usage, &visitor);
        execute_function(state, function, true);
    }
    if (!loose->found.is_judged) {
        give_up(usage, owner, loose->results);
        return;
    }
    keep_flaws(loose, owner);
    if (!loose->leaves_tasks || g_str_equal(function->name, "main"))
        return;
    if (!usage->functions[function->index].is_closed)
        result_assume(usage->program, &loose->results[owner->index], ASSUME_CALLERS_WAIT, function->name);
    for (unsigned i = 0; function->calls && i < function->calls->len; i++) {
        const Function *caller = function_of(function->calls->pdata[i]);
        if (caller && !caller->is_imported && !is_held(function->calls->pdata[i]) &&
            !first_loose_task(usage->program, caller))
            judge_function(loose, caller, owner);
    }
}

void check_loose_tasks(Usage *usage, DirectiveResult *results)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    LooseTasks loose = {.usage = usage, .results = results, .done = done};
    for (unsigned i = 0; i < usage->program->directives->len; i++) {
        const Directive *directive = usage->program->directives->pdata[i];
        if (is_loose(directive) && !directive->function->is_imported)
            judge_function(&loose, directive->function, directive);
    }
}
