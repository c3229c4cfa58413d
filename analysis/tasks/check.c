#include "analysis/tasks/check.h"

#include "analysis/assumptions/no_alias.h"
#include "analysis/dependence/exposed_reads.h"
#include "analysis/dependence/invariant_names.h"
#include "analysis/races/surroundings.h"
#include "analysis/tasks/repairs.h"
#include "analysis/threads/task.h"
#include "analysis/threads/team.h"

bool has_deferred_tasks(const Program *program)
{
    for (unsigned i = 0; i < program->directives->len; i++)
        if (is_deferred(program->directives->pdata[i]))
            return true;
    return false;
}

/* Without the solver, so it errs towards true. `tasks` has an event at the end of each. */
static bool may_be_beside(const TaskQuery *own, const LoopQuery *query, const GArray *tasks,
                          const Event *event)
{
    for (const Event *task = (const Event *)tasks->data; task < (const Event *)tasks->data + tasks->len;
         task++) {
        bool is_within = task->sync.scope->task->birth->order < event->order && event->order < task->order;
        if (is_within || shared_depth(task->iteration, event->iteration) > query->target.depth ||
            (task->order <= event->order &&
             may_be_unordered(&own->graph, query, task, event, false) != query->terms->no))
            return true;
    }
    return false;
}

static void find_events_beside(TaskQuery *own)
{
    const GPtrArray *events = own->race.query->target.events;
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(Event));
    LoopQuery query = *own->race.query;
    query.is_one_iteration = true;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Task *task = event->kind == EVENT_TASK ? event->task : NULL;
        own->has_recursion |= event->kind == EVENT_TASK && event->is_partial;
        if (task && task->scope && deferred_task(task->scope) == task->scope)
            g_array_append_vals(tasks,
                                &(Event){.guard = event->guard,
                                         .iteration = event->iteration,
                                         .order = MAX(task->end, i + 1),
                                         .sync = {task->scope, .barriers = event->sync.barriers}},
                                1);
    }
    const Event *last = NULL;
    bool is_beside = false;
    for (unsigned i = 0; i < events->len && tasks->len > 0; i++) {
        const Event *event = events->pdata[i];
        if (!last || last->kind == EVENT_TASK || event->kind == EVENT_TASK || last->guard != event->guard ||
            last->iteration != event->iteration || last->sync.scope != event->sync.scope ||
            last->sync.barriers != event->sync.barriers)
            is_beside = may_be_beside(own, &query, tasks, event);
        last = event;
        if (is_beside)
            g_ptr_array_add(own->beside, (void *)event);
    }
}

static bool concerns_tasks(const Event *event)
{
    return event->kind == EVENT_OBSTACLE &&
           (event->code == REASON_TASK || event->code == REASON_UNMODELLED_CONSTRUCT ||
            event->code == REASON_TANGLED_LOCKS);
}

/* Those of the code that runs while no task does are no task's concern. Where another query tells of them,
 * they only withhold witnesses here. */
static void check_task_obstacles(TaskQuery *own)
{
    RaceQuery *race = &own->race;
    LoopQuery *query = race->query;
    GPtrArray *events = query->target.events, *flaws = race->result->flaws;
    g_autoptr(GPtrArray) relevant = g_ptr_array_new();
    for (unsigned i = 0, next = 0; i < events->len; i++) {
        bool is_beside = next < own->beside->len && own->beside->pdata[next] == events->pdata[i];
        next += is_beside;
        if (is_beside || concerns_tasks(events->pdata[i]))
            g_ptr_array_add(relevant, events->pdata[i]);
    }
    check_surroundings(race);
    query->target.events = relevant;
    check_obstacles(race);
    query->target.events = events;
    for (unsigned i = flaws->len; !own->is_alone && i-- > 0;) {
        ReasonCode code = ((const Flaw *)flaws->pdata[i])->reason.code;
        if (code != REASON_TASK && code != REASON_MAPPING)
            g_ptr_array_remove_index(flaws, i);
    }
    if (!own->is_alone)
        g_ptr_array_set_size(query->verdict.assumptions, 0);
}

static void check_pointers(TaskQuery *own)
{
    LoopQuery *query = own->race.query;
    gather_groups_of(query, own->beside);
    check_overlaps(query);
    Flaw *flaw = take_flaw(&own->race, RACE_NONE, NULL);
    if (flaw)
        flaw->spreads = true;
    g_ptr_array_set_size(query->groups, 0);
}

static bool makes_tasks(const GPtrArray *events)
{
    for (unsigned i = 0; i < events->len; i++)
        if (((const Event *)events->pdata[i])->kind == EVENT_TASK)
            return true;
    return false;
}

static void query_tasks(LoopQuery *query, void *data)
{
    TaskQuery *own = data;
    RaceQuery *race = &own->race;
    race->query = query;
    query->target.pairs_tasks = true;
    query->target.unrolls = own->unrolls;
    race->team = run_region(query->state, own->region);
    query->iteration = race->team ? race->team->iteration : NULL;
    if (race->team && (own->is_alone || makes_tasks(query->target.events) || is_deferred(race->directive))) {
        own->graph = task_graph_new(query);
        own->beside = arena_list(query->state->arena);
        find_events_beside(own);
        check_task_obstacles(own);
        gather_names(query);
        if (own->is_alone)
            check_pointers(own);
        gather_groups(query);
        for (unsigned i = 0; i < query->groups->len; i++)
            check_task_data(own, query->groups->pdata[i]);
        check_reduced_originals(own);
        check_task_conflicts(own);
        check_lifetimes(own);
    }
    close_race_query(race);
}

/* A summary proves, but shows no race. So a recursion is then run a level deeper, for witnesses alone. */
static void run_queries(State *state, TaskQuery *own)
{
    DirectiveResult *result = own->race.result, deeper = result_new(state->program);
    TaskQuery again = *own;
    run_query(state, own->region->statement, query_tasks, own);
    if (!own->has_recursion || result->flaws->len == 0)
        return;
    again.race.result = &deeper;
    again.unrolls = true;
    run_query(state, own->region->statement, query_tasks, &again);
    for (unsigned i = 0; i < deeper.flaws->len; i++)
        if (((const Flaw *)deeper.flaws->pdata[i])->status == DIRECTIVE_RACE)
            g_ptr_array_add(result->flaws, deeper.flaws->pdata[i]);
}

typedef struct {
    State *state;
    TaskQuery blank;
} Rerun;

static void run_again(DirectiveResult *result, void *data)
{
    const Rerun *rerun = data;
    g_autoptr(GArray) races = g_array_new(FALSE, FALSE, sizeof(TaskRace));
    TaskQuery own = rerun->blank;
    own.race.result = result;
    own.races = races;
    run_query(rerun->state, own.region->statement, query_tasks, &own);
}

bool check_tasks(State *state, const Region *region, const Directive *owner, bool is_alone,
                 DirectiveResult *result)
{
    g_autoptr(GArray) races = g_array_new(FALSE, FALSE, sizeof(TaskRace));
    DirectiveResult found = result_new(state->program);
    TaskQuery own = {{.result = &found, .directive = owner}, region, .races = races, .is_alone = is_alone};
    Rerun rerun = {state, own};
    run_queries(state, &own);
    find_task_repairs(&(Trial){state->program, &found, run_again, &rerun}, races);
    for (unsigned i = 0; i < found.flaws->len; i++)
        result_add(result, found.flaws->pdata[i]);
    g_ptr_array_extend(result->guards, found.guards, NULL, NULL);
    return own.leaves_tasks;
}
