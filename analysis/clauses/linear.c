#include "analysis/clauses/linear.h"

#include "analysis/control/induction.h"
#include "analysis/dependence/invariant_names.h"
#include "analysis/dependence/prologue.h"
#include "analysis/dependence/trip_count.h"
#include "analysis/dependence/verdict.h"

#include <string.h>

enum { MAX_PLAIN_STEP = 1024 };

/* The plain assignment whose value is this one plus or minus others, or NULL. */
static const Node *adding_assignment(const Node *read)
{
    for (const Node *node = read;; node = node->parent) {
        const Node *user = node->parent;
        if (user->kind == NODE_ASSIGN)
            return user->op == OP_NONE && user->children[1] == node ? user : NULL;
        bool adds = user->kind == NODE_BINARY &&
                    (user->op == OP_ADD || (user->op == OP_SUBTRACT && user->children[0] == node));
        if (!(adds || user->kind == NODE_PAREN || user->kind == NODE_CAST) ||
            user->type->size < read->type->size || user->type->kind != read->type->kind)
            return NULL;
    }
}

/* Whether the variable is only ever counted up or down, and nothing looks at the running value. */
bool is_only_counted(const Group *group)
{
    const Node *open = NULL; /* the `n = n + 1` that has read and not yet written */
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        const Node *node = access->event->node, *update = node->parent;
        if (!node_is_target(node)) {
            open = open || access->is_write || !node->type ? NULL : adding_assignment(node);
            if (!open)
                return false;
            continue;
        }
        bool counts =
            open ? update == open : node_is_step(update) || update->op == OP_ADD || update->op == OP_SUBTRACT;
        if (!counts || node_value_is_used(update))
            return false;
        open = NULL;
    }
    return !open;
}

/* Clang multiplies the step by the number of the iteration, in a type that may have 32 bits and no sign. */
static const char *step_text(const LoopQuery *query, const Induction *induction)
{
    const Type *element = induction->at.type->element;
    Wide unit = !element ? 1 : element->size;
    if (unit <= 0 || sum_divisor(induction->step) % unit != 0 || sum_constant(induction->step) % unit != 0)
        return NULL;
    Term *step = sum_divided(query->terms, induction->step, unit);
    bool is_plain = induction->at.size < type_offset.size
                        ? !induction->wraps || step->count == 0 || term_is_leaf(step)
                        : step->low >= 0 && step->high <= MAX_PLAIN_STEP;
    return (is_plain ? term_text : long_text)(query, step);
}

/* The clause reads the names in its step even where no iteration would. */
static void add_linear(LoopQuery *query, const Variable *variable, const char *step)
{
    query_add_clause(query, CLAUSE_LINEAR, variable->name, step);
    const GPtrArray *events = query->target.events;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < events->len; i++) {
        const Event *read = events->pdata[i];
        const char *name = read->kind == EVENT_READ && read->frame == query->target.frame && read->node->type
                               ? g_hash_table_lookup(query->names, read->value)
                               : NULL;
        if (!name || !strstr(step, name) || !strstr(name, query_code(query, read->node)) ||
            !g_hash_table_add(seen, read->value))
            continue;
        bool is_always = term_given(query->terms, read->guard, query->iteration->guard) == query->terms->yes;
        note_operand(query, read->node);
        require_defined(query, read->node, is_always ? is_empty_loop(query) : query->terms->yes, NULL);
    }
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
