#include "analysis/tasks/repairs.h"

#include "frontend/ast/print.h"

enum { MAX_REPAIRS = 6 }; /* as each try is a query */

/* A NodeTest: whether it would mean something else where the task's directive stands, or have an effect
 * there. */
static bool is_tasks_own(const Node *node, const void *statement)
{
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    return node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node_is_step(node) || node->from_macro ||
           (variable && variable->declaration && node_contains(statement, variable->declaration));
}

static Node *name_in(const Node *access, const Directive *task)
{
    const Node *name = access && !node_find(access, is_tasks_own, task->statement) ? node_bare(access) : NULL;
    while (name && name->kind != NODE_VARIABLE)
        name = name->count > 0 ? node_bare(name->children[0]) : NULL;
    return (Node *)name;
}

static bool try_sharing(const Trial *trial, const TaskRace *race, Sharing sharing)
{
    const Directive *task = race->tasks[0];
    Node *name = name_in(race->accesses[0], task);
    if (!name || task->constructs != OMP_TASK ||
        (sharing == SHARING_FIRSTPRIVATE &&
         (name != node_bare(race->accesses[0]) || node_changes(task->statement, name->variable))))
        return false;
    DirectiveClause clause = {.modifier = "", .argument = "", .sharing = sharing};
    return try_clause(
        trial, race->flaw, task, (Item){.clause = &clause, .text = name->variable->name, .node = name},
        arena_printf(trial->program->arena, "%s(%s)", sharing == SHARING_SHARED ? "shared" : "firstprivate",
                     name->variable->name));
}

/* The access itself is the item. */
static bool try_dependence(const Trial *trial, const TaskRace *race, unsigned side)
{
    const Directive *task = race->tasks[side];
    Node *name = task && task->constructs == OMP_TASK ? name_in(race->accesses[side], task) : NULL;
    if (!name || (race->accesses[side]->field && race->accesses[side]->field->is_bit_field))
        return false;
    Arena *arena = trial->program->arena;
    DirectiveClause clause = {
        .name = OMPC_DEPEND, .modifiers = race->writes[side] ? 0 : MOD_IN, .modifier = "", .argument = ""};
    Node *statements[] = {(Node *)race->accesses[side], NULL};
    Node locator = {.kind = NODE_BLOCK, .children = statements, .count = 2};
    const char *text = spell_code(arena, race->accesses[side]);
    return try_clause(
        trial, race->flaw, task,
        (Item){.clause = &clause, .text = text, .node = name, .is_member = true, .locator = &locator},
        arena_printf(arena, "depend(%s: %s)", race->writes[side] ? "inout" : "in", text));
}

/* The repairs that leave most to run at once come first. */
static void find_repair(const Trial *trial, const TaskRace *race)
{
    const Node *statement = race->statement;
    if (race->flaw->rule == RACE_LOST_LAST_VALUE)
        try_sharing(trial, race, SHARING_SHARED);
    else if (!(!race->writes[0] && !race->tasks[1] && try_sharing(trial, race, SHARING_FIRSTPRIVATE)) &&
             !try_dependence(trial, race, 1) && !try_dependence(trial, race, 0) && statement &&
             statement->parent && statement->parent->kind == NODE_BLOCK &&
             statement != race->tasks[0]->statement)
        try_taskwait(trial, race->flaw, statement);
}

void find_task_repairs(const Trial *trial, const GArray *races)
{
    for (unsigned i = 0; i < MIN(races->len, MAX_REPAIRS); i++)
        find_repair(trial, &g_array_index(races, TaskRace, i));
}
