/* What a task shares must live until the task is complete (OpenMP 5.2, 12.5). */
#include "analysis/dependence/verdict.h"
#include "analysis/races/conflicts.h"
#include "analysis/tasks/task_query.h"
#include "analysis/threads/task.h"
#include "analysis/witness/witness.h"

static bool may_come_after(const TaskQuery *own, const LoopQuery *query, const Event *access,
                           const Event *end)
{
    Terms *terms = query->terms;
    Term *both = term_and(terms, access->guard, end->guard);
    return !is_impossible(query, may_be_unordered(&own->graph, query, access, end, false), both) &&
           !is_impossible(query, may_be_unordered(&own->graph, query, access, end, true), both);
}

static bool really_comes_after(const TaskQuery *own, const LoopQuery *query, const Event *access,
                               const Event *death)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) ways = ways_unordered(&own->graph, query, access, death);
    Term *both = term_given(terms, term_and(terms, access->guard, death->guard), query->iteration->entry);
    both = term_and(terms, both, has_other_workers(own, task_of_earlier(query, access, death)));
    for (unsigned i = 0;
         i < ways->len && !death->is_partial && !may_be_synchronised(&own->race, access, death); i++)
        if (really_happens(query, term_and(terms, both, ways->pdata[i])))
            return true;
    return false;
}

static void check_death(TaskQuery *own, const LoopQuery *query, const Event *death)
{
    const Event *suspect = NULL;
    bool is_shown = false;
    for (unsigned i = 0; i < own->beside->len && !is_shown; i++) {
        const Event *access = own->beside->pdata[i];
        if (access->kind > EVENT_WRITE || access->at.base != death->at.base || access->order > death->order ||
            !may_come_after(own, query, access, death))
            continue;
        is_shown = really_comes_after(own, query, access, death);
        suspect = suspect && !is_shown ? suspect : access;
    }
    if (!suspect)
        return;
    const char *message = query_printf(
        query, "the task from %s may use `%s` after the block of %s, and with it that variable, has ended",
        line_text(query->state, task_of_earlier(query, suspect, death)->directive->place),
        base_object(death->at.base)->name, line_text(query->state, death->node->place));
    Flaw *flaw = is_shown ? record_race(&own->race, RACE_TASK_RACE, suspect, message)
                          : record_doubt(&own->race, REASON_TASK, suspect, message);
    flaw->spreads = true;
}

void check_lifetimes(TaskQuery *own)
{
    const LoopQuery *whole = own->race.query;
    const GPtrArray *events = whole->target.events;
    LoopQuery query = *whole;
    query.is_one_iteration = true;
    for (unsigned i = 0; i < events->len; i++)
        if (((const Event *)events->pdata[i])->kind == EVENT_DEATH)
            check_death(own, &query, events->pdata[i]);
    Event end = {.kind = EVENT_USE,
                 .guard = whole->iteration->guard,
                 .iteration = whole->iteration,
                 .order = events->len};
    for (unsigned i = 0; i < own->beside->len && !own->region->directive && !own->leaves_tasks; i++) {
        const Event *access = own->beside->pdata[i];
        const Object *object = base_object(access->at.base);
        bool is_callers = !object || (!object->is_automatic && !object->is_constant);
        own->leaves_tasks = access->kind <= EVENT_WRITE && is_callers && deferred_task(access->sync.scope) &&
                            may_come_after(own, &query, access, &end);
    }
}
