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

static const char *step_text(const LoopQuery *query, const Induction *induction)
{
    const Type *element = induction->at.type->element;
    Wide unit = !element ? 1 : element->size;
    if (unit <= 0 || sum_divisor(induction->step) % unit != 0 || sum_constant(induction->step) % unit != 0)
        return NULL;
    return term_text(query, sum_divided(query->terms, induction->step, unit));
}

/* The clause reads its step even where no iteration would. */
static void add_linear(LoopQuery *query, const Variable *variable, const char *step)
{
    query_add_clause(query, CLAUSE_LINEAR, variable->name, step);
    if (strchr(step, '[') || strstr(step, "->") || strstr(step, "(*"))
        query_assume(query, ASSUME_STEP_READABLE, step);
}

bool try_linear(LoopQuery *query, const Group *group)
{
    const Variable *variable = group->object ? group->object->variable : NULL;
    if (!variable || !type_is_scalar(variable->type))
        return false;
    Location at = location_of_object(query->state, group->object, variable->type);
    const Induction *induction = find_induction(query->iteration->invariant, &at);
    if (!induction || !induction->step || !induction->current || !clause_variable(query, group))
        return false;
    const char *step = step_text(query, induction);
    if (induction->step == query->terms->no)
        query_add_clause(query, CLAUSE_FIRSTPRIVATE, variable->name, NULL);
    else if (type_is_integer(variable->type) && is_only_counted(group))
        query_add_clause(query, CLAUSE_REDUCTION, variable->name, "+");
    else if (step)
        add_linear(query, variable, step);
    else
        query_doubt(query, query->loop, REASON_LINEAR_STEP,
                    query_printf(query, "`%s` moves on by a fixed step, for which no expression was found",
                                 variable->name));
    return true;
}
