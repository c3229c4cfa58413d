#include "analysis/statuses/transfers.h"

#include "analysis/devices/flows.h"
#include "analysis/execute/call.h"
#include "analysis/execute/call_contexts.h"
#include "analysis/races/query.h"
#include "analysis/statuses/give_up.h"
#include "analysis/threads/construct.h"
#include "analysis/threads/mappings.h"

static bool uses_device(const Directive *directive)
{
    return (directive->constructs & (OMP_TARGET | OMP_DEVICE_DATA)) && !directive->is_declarative &&
           directive->statement && !directive->function->is_imported;
}

typedef struct {
    DirectiveResult *found; /* by directive */
    bool is_complete;
} Run;

static void visit_root(State *state, const Region *region, void *data)
{
    Run *run = data;
    run->is_complete = check_flows(state, region, run->found);
    state->fuel = -1; /* nothing more is asked of this run */
}

static bool leads_to_device(const Usage *usage, const Function *root)
{
    const Program *program = usage->program;
    g_autofree bool *is_reached = g_new0(bool, program->functions->len);
    mark_with_callees(usage, root, is_reached);
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        if (uses_device(directive) && is_reached[directive->function->index])
            return true;
    }
    return false;
}

/* One that other files' functions call too is run for any arguments. */
static bool is_root(const Usage *usage, const Function *function)
{
    const FunctionUse *use = &usage->functions[function->index];
    return function->body && !function->is_imported &&
           (use->call_count == 0 || use->is_called_from_afar || use->is_pointed_to) &&
           leads_to_device(usage, function);
}

static bool run_root(Usage *usage, const Function *root, DirectiveResult *found)
{
    Run run = {found, false};
    Visitor visitor = {.data = &run, .visit_region = visit_root, .threads = &thread_operations};
    g_autoptr(State) state = visiting_state(usage, &visitor);
    if (usage->functions[root->index].is_regular)
        execute_function(state, root, true);
    return run.is_complete;
}

static bool has_doubted_target(const Program *program, const DirectiveResult *results)
{
    for (unsigned i = 0; i < program->directives->len; i++)
        if (uses_device(program->directives->pdata[i]) && results[i].status != DIRECTIVE_SAFE)
            return true;
    return false;
}

/* Where no data stay on the device, each region's own clauses have settled all but what is an error. */
void check_transfers(Usage *usage, DirectiveResult *results)
{
    const Program *program = usage->program;
    bool decides = keeps_data_on_device(program);
    if (!decides && !has_doubted_target(program, results))
        return;
    DirectiveResult *found = ARENA_NEW(usage->arena, DirectiveResult, program->directives->len);
    for (unsigned i = 0; i < program->directives->len; i++)
        found[i] = result_new(program);
    g_autofree bool *is_missed = g_new0(bool, program->functions->len);
    for (unsigned i = 0; i < program->functions->len; i++)
        if (is_root(usage, program->functions->pdata[i]) &&
            !run_root(usage, program->functions->pdata[i], found))
            mark_with_callees(usage, program->functions->pdata[i], is_missed);
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        if (!uses_device(directive) || (!(directive->constructs & OMP_TARGET) && unmodelled_part(directive)))
            continue;
        for (unsigned j = 0; j < found[i].flaws->len; j++)
            if (decides || ((const Flaw *)found[i].flaws->pdata[j])->status == DIRECTIVE_RACE)
                result_add(&results[i], found[i].flaws->pdata[j]);
        results[i].is_judged = true;
        if (decides && (!found[i].is_judged ||
                        (is_missed[directive->function->index] && found[i].status < DIRECTIVE_UNPROVEN)))
            give_up(usage, directive, results);
        else if (decides && !usage->functions[directive->function->index].is_closed &&
                 !g_str_equal(directive->function->name, "main"))
            result_assume(program, &results[i], ASSUME_SAME_MAPPINGS, directive->function->name);
    }
}
