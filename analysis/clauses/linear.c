#include "analysis/clauses/linear.h"

#include "analysis/dependence/invariant_names.h"
#include "analysis/dependence/verdict.h"
#include "analysis/execute/induction.h"

#include <string.h>

/* Whether the variable is only ever counted up or down, and nothing looks at the running value. */
bool is_only_counted(const Group *group)
{
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Node *node = ((const Access *)group->accesses->pdata[i])->event->node, *update = node->parent;
        if (!node_is_target(node) || node_value_is_used(update) ||
            !(node_is_step(update) || update->op == OP_ADD || update->op == OP_SUBTRACT))
            return false;
    }
    return true;
}

static const char *step_text(const Trial *trial, const Induction *induction)
{
    const Type *element = induction->at.type->element;
    Wide unit = !element ? 1 : element->size;
    if (unit <= 0 || sum_divisor(induction->step) % unit != 0 || sum_constant(induction->step) % unit != 0)
        return NULL;
    return term_text(trial, sum_divided(trial->terms, induction->step, unit));
}

/* The clause reads its step even where no iteration would. */
static void add_linear(Trial *trial, const Variable *variable, const char *step)
{
    trial_add_clause(trial, CLAUSE_LINEAR, variable->name, step);
    if (strchr(step, '[') || strstr(step, "->") || strstr(step, "(*"))
        trial_assume(trial, ASSUME_STEP_READABLE, step);
}

bool try_linear(Trial *trial, const Group *group)
{
    const Variable *variable = group->object ? group->object->variable : NULL;
    if (!variable || !type_is_scalar(variable->type))
        return false;
    Location at = location_of_object(trial->state, group->object, variable->type);
    const Induction *induction = find_induction(trial->iteration->invariant, &at);
    if (!induction || !induction->step || !induction->current || !clause_variable(trial, group))
        return false;
    const char *step = step_text(trial, induction);
    if (induction->step == trial->terms->no)
        trial_add_clause(trial, CLAUSE_FIRSTPRIVATE, variable->name, NULL);
    else if (type_is_integer(variable->type) && is_only_counted(group))
        trial_add_clause(trial, CLAUSE_REDUCTION, variable->name, "+");
    else if (step)
        add_linear(trial, variable, step);
    else
        trial_doubt(trial, trial->loop, REASON_LINEAR_STEP,
                    trial_printf(trial, "`%s` moves on by a fixed step, for which no expression was found",
                                 variable->name));
    return true;
}
