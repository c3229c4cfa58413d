#include "analysis/threads/reduction_parts.h"

#include "analysis/memory/access.h"

static const Item *reducing_item(const Directive *directive, const Variable *variable)
{
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        const DirectiveClause *clause = item->clause;
        bool takes_tasks = clause->sharing == SHARING_REDUCTION &&
                           ((clause->modifiers & MOD_TASK) || (directive->constructs & OMP_TASKLOOP));
        if (item->node->variable == variable && (takes_tasks || clause->name == OMPC_TASK_REDUCTION))
            return item;
    }
    return NULL;
}

/* Whether only copies for reductions lie between the object and what the construct reduces. */
static bool is_reduced_by(const Object *object, const Scope *scope)
{
    while (object->birth > scope->time && object->sharing == SHARING_REDUCTION)
        object = object->original;
    return !object->owner || object->birth <= scope->time;
}

void join_reduction(State *state, const Scope *scope, const Item *item)
{
    const Variable *variable = item->node->variable;
    const Object *original = object_of_variable(state, variable);
    const Scope *owner = scope->outer;
    while (owner && !reducing_item(owner->directive, variable) &&
           !(owner->directive->constructs & OMP_PARALLEL))
        owner = owner->outer;
    const Item *reduced = owner ? reducing_item(owner->directive, variable) : NULL;
    if (!reduced || (variable_is_local(variable) && owner->frame != state->frame) ||
        !is_reduced_by(original, owner) || !g_str_equal(reduced->clause->modifier, item->clause->modifier))
        record_obstacle(state, item->node, REASON_TASK,
                        "no reduction of `%s` by %s is in sight around this task", item->text,
                        item->clause->modifier);
    else if (item->rank > 0 || reduced->rank > 0 || item->is_member)
        record_obstacle(state, item->node, REASON_TASK, "a task's reduction of the part `%s` is not modelled",
                        item->text);
    else if (reduced->clause->sharing == SHARING_REDUCTION && original->sharing != SHARING_REDUCTION) {
        Location at =
            location_of_variable(state, variable); /* the construct's copy is the original, to this query */
        access_may_write(state, &at, false, item->node);
    }
}

void combine_task_reductions(State *state, const Scope *group)
{
    for (unsigned i = 0; i < group->directive->items->len; i++) {
        const Item *item = group->directive->items->pdata[i];
        const Variable *variable = item->node->variable;
        if (item->clause->name != OMPC_TASK_REDUCTION)
            continue;
        Location at = type_is_scalar(variable->type)
                          ? location_of_object(state, object_of_variable(state, variable), variable->type)
                          : location_of_variable(state, variable);
        access_may_write(state, &at, false, item->node);
    }
}

bool is_scanned(const Directive *loop)
{
    return directive_has(loop, OMPC_OTHER, MOD_INSCAN);
}

static void set_phase(State *state, const Scope *loop, bool is_scan_phase)
{
    for (unsigned i = 0; i < loop->copies->len; i++) {
        Object *object = loop->copies->pdata[i];
        if (!object->item || !(object->item->clause->modifiers & MOD_INSCAN))
            continue;
        if (is_scan_phase) {
            object = copy_new(state, object->variable, state_depth(state));
            Location at = location_of_object(state, object, object->variable->type);
            memory_put(state, &at, NULL);
        }
        g_hash_table_insert(state->frame->objects, (void *)object->variable, object);
    }
}

void begin_scanned_iteration(State *state, const Scope *loop)
{
    const Node *scan = node_find(loop->directive->statement, node_has_construct, &(Construct){OMP_SCAN});
    if (!scan || scan->parent->parent != loop->directive->statement)
        record_obstacle(state, loop->directive->statement, REASON_UNMODELLED_CONSTRUCT,
                        "`inscan` is modelled only with `omp scan` in the body of one loop");
    else
        set_phase(state, loop, directive_clause(scan->directive, OMPC_EXCLUSIVE) != NULL);
}

void pass_scan(State *state, const Directive *scan)
{
    const Scope *loop = state->scope;
    if (loop && loop->frame == state->frame && is_scanned(loop->directive) &&
        scan->statement->parent->parent == loop->directive->statement)
        set_phase(state, loop, directive_clause(scan, OMPC_INCLUSIVE) != NULL);
    else
        record_obstacle(state, scan->statement, REASON_UNMODELLED_CONSTRUCT,
                        "`omp scan` is modelled only in the body of one loop with `inscan`");
}

void end_scanned_iteration(State *state, const Scope *loop)
{
    set_phase(state, loop, false);
}
