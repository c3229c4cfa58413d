#include "analysis/execute/call_contexts.h"

#include "analysis/execute/initializer.h"

#include <string.h>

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

typedef bool FunctionTest(const FunctionUse *use);

/* Execution begins in the functions that are not `is_inner`, and in those whose calls were missed. */
static void visit_from_roots(const Usage *usage, bool *followed, const Visitor *visitor, RootRunner *run_root,
                             FunctionTest *is_inner)
{
    const GPtrArray *functions = usage->program->functions;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (unsigned i = 0; i < functions->len; i++)
            if (!followed[i] && is_inner(&usage->functions[i]) &&
                calls_followed(&usage->functions[i], followed))
                followed[i] = has_grown = true;
    }
    g_autofree bool *is_done = g_new0(bool, functions->len + 1);
    for (bool has_run = true; has_run;) {
        has_run = false;
        for (unsigned i = 0; i < functions->len; i++) {
            const FunctionUse *use = &usage->functions[i];
            if (is_done[i] || (is_inner(use) && !visitor->missed[i]) || !calls_followed(use, followed))
                continue;
            is_done[i] = has_run = true;
            if (use->is_regular && run_root(functions->pdata[i], visitor))
                continue;
            for (unsigned j = 0; j < use->callees->len; j++)
                visitor->missed[((const Function *)use->callees->pdata[j])->index] = true;
        }
    }
}

static bool is_closed(const FunctionUse *use)
{
    return use->is_closed;
}

static bool is_called(const FunctionUse *use)
{
    return use->call_count > 0;
}

void visit_call_contexts(const Usage *usage, bool *followed, const Visitor *visitor, RootRunner *run_root)
{
    visit_from_roots(usage, followed, visitor, run_root, is_closed);
}

void visit_callers_in_sight(const Usage *usage, bool *followed, const Visitor *visitor, RootRunner *run_root)
{
    visit_from_roots(usage, followed, visitor, run_root, is_called);
}

void mark_with_callees(const Usage *usage, const Function *function, bool *marks)
{
    const GPtrArray *callees = usage->functions[function->index].callees;
    if (marks[function->index])
        return;
    marks[function->index] = true;
    for (unsigned i = 0; i < callees->len; i++)
        mark_with_callees(usage, callees->pdata[i], marks);
}

bool *with_further_callers(const Usage *usage)
{
    const GPtrArray *functions = usage->program->functions;
    bool *marks = ARENA_NEW(usage->arena, bool, functions->len);
    for (unsigned i = 0; i < functions->len; i++)
        if (is_called(&usage->functions[i]) && !is_closed(&usage->functions[i]))
            mark_with_callees(usage, functions->pdata[i], marks);
    return marks;
}

static bool is_name_part(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_';
}

bool has_name(const char *text, const char *name)
{
    for (const char *at = strstr(text, name); at && *name; at = strstr(at + 1, name))
        if ((at == text || !is_name_part(at[-1])) && !is_name_part(at[strlen(name)]))
            return true;
    return false;
}

typedef struct {
    const Term **only;
} Leaves;

static bool is_second_leaf(const Term *term, const void *data)
{
    const Term **only = ((const Leaves *)data)->only;
    if (term->kind < TERM_COUNTER || term == *only)
        return false;
    bool is_second = *only != NULL;
    *only = term;
    return is_second;
}

bool call_leaves_open(const State *state, const Assumption *assumption)
{
    const Frame *frame = state->frame;
    if (!assumption || assumption->kind != ASSUME_CONDITION || !frame->arguments)
        return false;
    const Term *only = NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < frame->function->parameters->len; i++) {
        const Variable *parameter = frame->function->parameters->pdata[i];
        if (!type_is_integer(parameter->type) || frame->arguments[i]->kind == TERM_CONSTANT ||
            !has_name(assumption->subject, parameter->name))
            continue;
        if (term_find(state->terms, frame->arguments[i], is_second_leaf, &(Leaves){&only}))
            return true;
        count++;
    }
    return count == 1;
}
