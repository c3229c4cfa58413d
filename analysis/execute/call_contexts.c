#include "analysis/execute/call_contexts.h"

#include "analysis/execute/initializer.h"

enum { EXECUTION_WORK = 20000000, SOLVER_WORK = 50000 };

State *visiting_state(Usage *usage, const Visitor *visitor)
{
    State *state = state_new(usage, constant_at);
    state->visitor = visitor;
    state->threads = visitor ? visitor->threads : NULL;
    state->fuel = EXECUTION_WORK;
    solver_allow(state->solver, SOLVER_WORK);
    return state;
}

static bool calls_followed(const FunctionUse *use, const bool *followed)
{
    for (unsigned i = 0; i < use->callees->len; i++)
        if (followed[((const Function *)use->callees->pdata[i])->index])
            return true;
    return false;
}

void visit_call_contexts(const Usage *usage, bool *followed, const Visitor *visitor, RootRunner *run_root)
{
    const GPtrArray *functions = usage->program->functions;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (unsigned i = 0; i < functions->len; i++)
            if (!followed[i] && usage->functions[i].is_closed &&
                calls_followed(&usage->functions[i], followed))
                followed[i] = has_grown = true;
    }
    g_autofree bool *is_done = g_new0(bool, functions->len + 1);
    for (bool has_run = true; has_run;) {
        has_run = false;
        for (unsigned i = 0; i < functions->len; i++) {
            const FunctionUse *use = &usage->functions[i];
            if (is_done[i] || (use->is_closed && !visitor->missed[i]) || !calls_followed(use, followed))
                continue;
            is_done[i] = has_run = true;
            if (use->is_regular && run_root(functions->pdata[i], visitor))
                continue;
            for (unsigned j = 0; j < use->callees->len; j++)
                visitor->missed[((const Function *)use->callees->pdata[j])->index] = true;
        }
    }
}
