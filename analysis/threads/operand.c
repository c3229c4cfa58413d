#include "analysis/threads/operand.h"

#include "analysis/execute/expression.h"
#include "analysis/execute/statement.h"
#include "analysis/memory/operators.h"
#include "frontend/ast/operand.h"

Term *clause_value(State *state, const Node *operand)
{
    return operand->kind == NODE_OPAQUE ? state_fresh(state, TERM_OPAQUE, &type_offset)
                                        : evaluate(state, operand);
}

Term *operand_value(State *state, const Node *operand)
{
    Target *target = g_steal_pointer(&state->target);
    Term *value = operand->kind == NODE_OPAQUE ? NULL : evaluate(state, operand);
    state->target = target;
    return value;
}

Term *value_of_clause(State *state, const Directive *directive, ClauseName name)
{
    const DirectiveClause *clause = directive ? directive_clause(directive, name) : NULL;
    return clause && clause->value ? clause_value(state, clause->value) : NULL;
}

Term *leaf_condition(State *state, const Directive *directive, Modifier leaf)
{
    Term *holds = state->terms->yes;
    for (unsigned i = 0; directive && i < directive->clauses->len; i++) {
        const DirectiveClause *clause = directive->clauses->pdata[i];
        if (clause->name == OMPC_IF && clause->value && (!clause->modifiers || clause->modifiers == leaf))
            holds = term_and(state->terms, holds,
                             truth_of(state, clause_value(state, clause->value), clause->value->type));
    }
    return holds;
}

bool section_ends(State *state, const Item *item, Term *ends[2])
{
    Terms *terms = state->terms;
    const Type *type = item->node->type;
    ends[0] = ends[1] = terms->no;
    for (unsigned i = 0; i < item->rank; i++, type = type->element) {
        Term *start = operand_value(state, item->starts[i]);
        Term *length = item->lengths[i] ? operand_value(state, item->lengths[i])
                       : type->count >= 0 && start
                           ? term_subtract(terms, term_constant(terms, type->count), start)
                           : NULL;
        if (!start || !length || !type->element)
            return false;
        Term *stride = size_of(state, type->element);
        ends[0] = term_add(terms, ends[0], term_multiply(terms, start, stride));
        ends[1] =
            term_add(terms, ends[1],
                     term_multiply(terms, term_plus(terms, term_add(terms, start, length), -1), stride));
    }
    ends[1] = term_plus(terms, term_add(terms, ends[1], size_of(state, type)), -1);
    return true;
}

void evaluate_operands(State *state, const Directive *directive)
{
    for (unsigned i = 0; i < directive->operands->len; i++)
        execute_statement(state, ((const Operand *)directive->operands->pdata[i])->code);
}
