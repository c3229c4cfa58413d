/* What tasks have of their own: implicit and merged copies, their parts of a reduction, and the threadprivate
 * variables of whichever thread runs them. */
#include "analysis/clauses/reduction.h"
#include "analysis/dependence/verdict.h"
#include "analysis/facts/liveness.h"
#include "analysis/races/check_private.h"
#include "analysis/races/check_reduction.h"
#include "analysis/races/commutativity.h"
#include "analysis/tasks/task_query.h"
#include "analysis/threads/task.h"
#include "analysis/witness/witness.h"

static const Event *event_at(const Group *group, unsigned at)
{
    return ((const Access *)group->accesses->pdata[at])->event;
}

static bool surely_happens(const TaskQuery *own, Term *guard)
{
    const LoopQuery *query = own->race.query;
    return !own->race.is_obscured &&
           really_happens(query, term_given(query->terms, guard, query->iteration->entry));
}

/* The last write, unless that is the copying in. `is_used` tells whether the task reads what it sets, other
 * than to update it. */
static const Event *last_write(const Group *group, bool *is_used)
{
    const Event *write = NULL;
    for (unsigned i = group->object->sharing == SHARING_FIRSTPRIVATE; i < group->accesses->len; i++) {
        const Event *event = event_at(group, i);
        *is_used |= event->kind == EVENT_READ && !node_is_target(event->node) &&
                    (write || event->iteration != event_at(group, 0)->iteration);
        write = event->kind == EVENT_WRITE ? event : write;
    }
    return write;
}

/* A merged task has no copies, and whether one is merged is up to the implementation (OpenMP 5.2, 12.2). */
static void check_lost_write(TaskQuery *own, const Group *group)
{
    RaceQuery *race = &own->race;
    const Object *copy = group->object;
    const Usage *usage = race->query->state->usage;
    const Node *statement = copy->owner->statement;
    bool is_used = false, may_merge = directive_clause(copy->owner, OMPC_MERGEABLE) != NULL;
    bool is_meant = copy->item || directive_clause(copy->owner, OMPC_DEFAULT);
    const Event *write = last_write(group, &is_used);
    if (!write || !is_live_after(usage, statement, copy->variable))
        return;
    bool is_read = sure_reader_after(statement, copy->variable) && is_read_afterwards(usage, statement, copy);
    if (is_meant && !may_merge && (is_used || !is_read))
        return;
    const char *message = may_merge
                              ? query_printf(race->query,
                                             "the task is mergeable, so whether what it writes to its own "
                                             "`%s` reaches the original is up to the compiler",
                                             copy->name)
                              : query_printf(race->query,
                                             "`%s` is %s in the task, so what is written to it here never "
                                             "reaches the code that reads it afterwards",
                                             copy->name, is_meant ? "private" : "implicitly firstprivate");
    if (!is_read || !(may_merge || (!is_used && !is_meant)) || !surely_happens(own, write->guard)) {
        record_doubt(race, REASON_LAST_VALUE, write, message);
        return;
    }
    TaskRace lost = {record_race(race, RACE_LOST_LAST_VALUE, write, message),
                     {copy->owner},
                     {write->frame == event_at(group, 0)->frame ? write->node : NULL},
                     {true},
                     NULL};
    g_array_append_val(own->races, lost);
}

static void check_part(TaskQuery *own, const Group *group)
{
    RaceQuery *race = &own->race;
    const Item *item = group->object->item;
    const Access *write = first_access(group, true);
    const Event *event = write ? write->event : event_at(group, 0);
    Reduction named = named_reduction(item->clause->modifier), found = REDUCE_NONE;
    bool is_reduction =
        write && named != REDUCE_NONE && find_reduction(race->query, group, &found) == ANSWER_YES;
    bool is_plain =
        event->at.type && (event->at.type->kind == TYPE_INTEGER || event->at.type->kind == TYPE_FLOAT);
    if (is_reduction && found == named)
        return;
    if (is_reduction && is_plain && MAX(found, named) <= REDUCE_PRODUCT && event->value != event->old &&
        surely_happens(own, event->guard))
        record_race(
            race, RACE_WRONG_REDUCTION, event,
            query_printf(
                race->query,
                "the task combines `%s` by %s, but in_reduction(%s:%s) combines the tasks' results by %s",
                item->text, reduction_name(found), item->clause->modifier, item->text,
                reduction_name(named)));
    else
        record_doubt(race, REASON_UNCLEAR_REDUCTION, event,
                     query_printf(race->query, "it is not proved that in_reduction(%s:%s) keeps the result",
                                  item->clause->modifier, item->text));
}

static const Scope *reducing_group(const Event *event, const Variable *variable)
{
    for (const Scope *scope = event->sync.scope; scope; scope = scope->outer)
        for (unsigned i = 0; i < scope->directive->items->len; i++) {
            const Item *item = scope->directive->items->pdata[i];
            if (item->clause->name == OMPC_TASK_REDUCTION && item->node->variable == variable)
                return scope;
        }
    return NULL;
}

/* The first write of a task to its part of that group's reduction, or NULL. */
static const Event *first_contribution(const LoopQuery *query, const Scope *group, const Variable *variable)
{
    for (unsigned i = 0; i < query->target.events->len; i++) {
        const Event *event = query->target.events->pdata[i];
        const Object *copy = event->kind == EVENT_WRITE ? base_object(event->at.base) : NULL;
        if (copy && copy->variable == variable && copy->birth > group->time &&
            copy->sharing == SHARING_REDUCTION && reducing_group(event, variable) == group)
            return event;
    }
    return NULL;
}

static bool is_in_own_update(const Node *name)
{
    const Node *statement = name;
    while (statement->parent && statement->parent->type)
        statement = statement->parent;
    return !name->variable || node_changes(statement, name->variable);
}

/* The parts are combined as the group ends (5.5.10). */
static void check_original(TaskQuery *own, const Scope *group, const Event *event)
{
    RaceQuery *race = &own->race;
    const LoopQuery *query = race->query;
    const Variable *variable = base_object(event->at.base)->variable;
    const Event *part = first_contribution(query, group, variable);
    if (!part)
        return;
    const char *message =
        query_printf(query, "`%s` is used here before the task group of %s has combined its tasks' parts",
                     variable->name, line_text(query->state, group->directive->place));
    bool is_too_early = event->kind == EVENT_READ && !node_is_target(event->node) &&
                        part->order < event->order && !is_in_own_update(event->node);
    if (is_too_early && surely_happens(own, term_and(query->terms, part->guard, event->guard)))
        record_race(race, RACE_TASK_RACE, event, message);
    else
        record_doubt(race, REASON_UNCLEAR_REDUCTION, event, message);
}

static bool is_only_named_in_tasks(const Variable *variable)
{
    for (unsigned i = 0; variable->uses && i < variable->uses->len; i++) {
        const Node *node = variable->uses->pdata[i];
        while (node && !node_has_construct(node, &(Construct){OMP_TASK}))
            node = node->parent;
        if (!node)
            return false;
    }
    return true;
}

/* At a scheduling point the thread may run another task, and an untied task may change threads anywhere (5.2
 * and 12.9). */
static bool may_switch(const LoopQuery *query, const Event *write, const Event *read)
{
    for (unsigned i = write->order; i < query->target.events->len; i++) {
        const Event *event = query->target.events->pdata[i];
        bool is_point =
            event->kind == EVENT_TASK || (event->kind == EVENT_CONSTRUCT &&
                                          (event->sync.scope->directive->constructs &
                                           (OMP_HARMLESS | OMP_TASKGROUP | OMP_TARGET | OMP_DEVICE_DATA)));
        if (is_point && (i < read->order || (read->iteration != write->iteration &&
                                             event->iteration->depth > write->iteration->depth)))
            return true;
    }
    return false;
}

static bool is_set_in_own_task(const LoopQuery *query, const Group *group, unsigned at)
{
    const Event *read = event_at(group, at), *write = NULL;
    const Scope *task = deferred_task(read->sync.scope);
    unsigned writes = 0;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = event_at(group, i);
        writes += event->kind == EVENT_WRITE;
        if (i < at && event->kind == EVENT_WRITE && !event->is_partial &&
            event->at.address == read->at.address && event->at.size == read->at.size &&
            deferred_task(event->sync.scope) == task &&
            term_given(query->terms, event->guard, read->guard) == query->terms->yes)
            write = event;
    }
    return task && write && !directive_clause(task->directive, OMPC_UNTIED) &&
           (!may_switch(query, write, read) ||
            (writes == 1 && write->value && write->value->kind == TERM_CONSTANT));
}

static void check_thread_local(TaskQuery *own, const Group *group)
{
    LoopQuery *query = own->race.query;
    const Variable *variable = group->object->variable;
    const Event *in_task = NULL, *unset = NULL;
    for (unsigned i = group->accesses->len; i-- > 0;) {
        in_task = deferred_task(event_at(group, i)->sync.scope) ? event_at(group, i) : in_task;
        unset = event_at(group, i)->kind == EVENT_READ && !is_set_in_own_task(query, group, i)
                    ? event_at(group, i)
                    : unset;
    }
    if (in_task && query->state->usage->variables[variable->index].is_written &&
        (unset || !is_only_named_in_tasks(variable)))
        record_doubt(&own->race, REASON_THREAD_LOCAL, unset ? unset : in_task,
                     query_printf(query,
                                  "`%s` is threadprivate, and what a task finds or leaves there depends on "
                                  "which thread runs it, and when",
                                  variable->name));
}

void check_task_data(TaskQuery *own, const Group *group)
{
    const Object *object = group->object;
    if (!object || !object->variable)
        return;
    bool is_tasks = object->owner && object->owner->constructs == OMP_TASK &&
                    is_iteration_local(own->race.query, group->base);
    if (object->variable->is_thread_local)
        check_thread_local(own, group);
    else if (object->item && object->item->clause->name == OMPC_IN_REDUCTION &&
             is_iteration_local(own->race.query, group->base))
        check_part(own, group);
    else if (is_tasks && (object->sharing != SHARING_PRIVATE || check_first_value(&own->race, group)))
        check_lost_write(own, group);
}

void check_reduced_originals(TaskQuery *own)
{
    const GPtrArray *events = own->race.query->target.events;
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Object *object = event->kind <= EVENT_WRITE ? base_object(event->at.base) : NULL;
        const Scope *scope = object && object->variable ? reducing_group(event, object->variable) : NULL;
        if (scope && object->birth < scope->time && g_hash_table_add(told, (void *)object))
            check_original(own, scope, event);
    }
}
