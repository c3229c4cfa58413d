#include "analysis/races/tasks.h"

#include "analysis/memory/alias.h"
#include "analysis/races/conflicts.h"
#include "analysis/races/schedule.h"
#include "analysis/witness/witness.h"

#include <string.h>

enum { MAX_TASK_EVENTS = 2000 };

/* NULL for the thread's implicit task. */
static const Scope *task_of(const Scope *scope)
{
    while (scope && !(scope->directive->constructs & OMP_TASK))
        scope = scope->outer;
    return scope;
}

static bool is_undeferred(const Scope *task)
{
    for (const Scope *outer = task_of(task->outer); outer; outer = task_of(outer->outer))
        if (directive_clause(outer->directive, OMPC_FINAL))
            return true;
    return directive_clause(task->directive, OMPC_IF) != NULL;
}

/* Different names of plain variables are different storage. Anything else may be the same. */
static bool may_share_item(const char *list, const char *other)
{
    if (strpbrk(list, "[*.->(") || strpbrk(other, "[*.->(") || strstr(list, "omp_all_memory") ||
        strstr(other, "omp_all_memory"))
        return true;
    g_auto(GStrv) names = g_strsplit_set(list, ", ", -1), others = g_strsplit_set(other, ", ", -1);
    for (char **name = names; *name; name++)
        if (**name && g_strv_contains((const char *const *)others, *name))
            return true;
    return false;
}

static bool may_depend(const Directive *later, const Directive *earlier)
{
    for (unsigned i = 0; i < later->clauses->len; i++) {
        const DirectiveClause *a = later->clauses->pdata[i];
        for (unsigned j = 0; j < earlier->clauses->len && a->name == OMPC_DEPEND; j++) {
            const DirectiveClause *b = earlier->clauses->pdata[j];
            if (b->name == OMPC_DEPEND && !((a->modifiers & MOD_IN) && (b->modifiers & MOD_IN)) &&
                ((a->modifiers & MOD_DEPOBJ) || (b->modifiers & MOD_DEPOBJ) ||
                 may_share_item(a->argument, b->argument)))
                return true;
        }
    }
    return false;
}

/* Whether the construct waits for one of these tasks, which are children of the task that meets it. */
static bool awaits(const Scope *scope, const GPtrArray *tasks)
{
    bool awaits_all =
        scope->directive->constructs == OMP_TASKWAIT && !directive_clause(scope->directive, OMPC_DEPEND);
    for (unsigned i = 0; i < tasks->len; i++) {
        const Scope *task = tasks->pdata[i];
        if (task && task_of(task->outer) == task_of(scope->outer) &&
            (awaits_all || may_depend(scope->directive, task->directive)))
            return true;
    }
    return false;
}

/* Adds a task whose remaining accesses come after the first access, and the parents that wait for it. */
static void add_follower(GPtrArray *followers, const Scope *task)
{
    g_ptr_array_add(followers, (void *)task);
    if (task && is_undeferred(task))
        add_follower(followers, task_of(task->outer));
}

static void pass_construct(GPtrArray *followers, const Scope *scope)
{
    const Scope *parent = task_of(scope->outer);
    if (scope->directive->constructs == OMP_TASK &&
        (g_ptr_array_find(followers, parent, NULL) || awaits(scope, followers)))
        add_follower(followers, scope);
    else if (scope->directive->constructs == OMP_TASKWAIT && awaits(scope, followers))
        add_follower(followers, parent);
}

/* A task group or a team that holds the one access and not the other waits for it. */
static bool is_enclosed_apart(const Event *first, const Event *later)
{
    for (const Scope *scope = first->sync.scope; scope; scope = scope->outer) {
        const Scope *shared = later->sync.scope;
        while (shared && shared != scope)
            shared = shared->outer;
        if (!shared && (scope->directive->constructs &
                        (OMP_TASKGROUP | OMP_TASKLOOP | OMP_PARALLEL | OMP_TEAMS | OMP_TARGET)))
            return true;
    }
    return false;
}

static bool may_race(const RaceQuery *race, const Event *first, const Event *later)
{
    const Object *object = base_object(first->at.base);
    return (later->kind == EVENT_WRITE || (later->kind == EVENT_READ && first->kind == EVENT_WRITE)) &&
           later->at.base == first->at.base &&
           !(object &&
             (object->hidden != STATE_NONE || (object->variable && object->variable->is_thread_local))) &&
           relation(race->query->state, &first->at, &later->at, true) == RELATION_SAME &&
           !(holds_lock(race, first) && holds_lock(race, later)) && !may_be_synchronised(race, first, later);
}

static bool tell_task_race(RaceQuery *race, const Event *first, const Event *later, Term *also)
{
    LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Term *both = term_given(terms, term_and(terms, first->guard, later->guard), query->iteration->entry);
    if (!really_happens(query,
                        term_and(terms, term_and(terms, both, also), has_several_threads(race, UNDER))))
        return false;
    const char *text = query_text(query, later->node),
               *verb = later->kind == EVENT_WRITE ? "written" : "read";
    Flaw *flaw =
        record_race(race, RACE_TASK_RACE, later,
                    query_printf(query, "`%s` is %s here while the task from %s may still %s it", text, verb,
                                 line_text(query->state, task_of(first->sync.scope)->directive->place),
                                 first->kind == EVENT_WRITE ? "write" : "read"));
    flaw->reason.accesses[1] = flaw->reason.accesses[0];
    flaw->reason.accesses[0] = access_excerpt(query, first);
    return true;
}

static void check_later(RaceQuery *race, const Event *first)
{
    const GPtrArray *events = race->query->target.events;
    g_autoptr(GPtrArray) followers = g_ptr_array_new();
    add_follower(followers, task_of(first->sync.scope));
    for (unsigned i = first->order + 1; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->sync.barriers != first->sync.barriers)
            return;
        if (event->kind == EVENT_CONSTRUCT)
            pass_construct(followers, event->sync.scope);
        else if (!g_ptr_array_find(followers, task_of(event->sync.scope), NULL) &&
                 !is_enclosed_apart(first, event) && may_race(race, first, event) &&
                 tell_task_race(race, first, event, race->query->terms->yes))
            return;
    }
}

static bool may_wait(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL ||
           node_has_construct(node, &(Construct){~(unsigned)(OMP_TASK | OMP_CRITICAL | OMP_ATOMIC |
                                                             OMP_SECTIONS | OMP_SINGLE | OMP_PARALLEL)});
}

/* Each iteration of a loop that waits for nothing makes a task, and all of them write one place. */
static void check_siblings(RaceQuery *race, const Event *write)
{
    const Scope *task = task_of(write->sync.scope);
    const Iteration *iteration = task->around;
    Terms *terms = race->query->terms;
    if (write->kind == EVENT_WRITE && !iteration->is_team && iteration->is_exact && !is_undeferred(task) &&
        !directive_clause(task->directive, OMPC_DEPEND) && write->at.address->depth < iteration->depth &&
        !node_find(iteration->node, may_wait, NULL) &&
        term_given(terms, write->guard, iteration->guard) == terms->yes && may_race(race, write, write))
        tell_task_race(race, write, write, term_less(terms, iteration->first, iteration->counter));
}

/* A firstprivate variable is read when the task is made, not when it runs. */
static bool is_capture(const Scope *task, const Event *event)
{
    for (unsigned i = 0; i < task->copies->len; i++)
        if (((const Object *)task->copies->pdata[i])->original == base_object(event->at.base))
            return true;
    return false;
}

void check_tasks(RaceQuery *race)
{
    const GPtrArray *events = race->query->target.events;
    for (unsigned i = 0; i < events->len && events->len <= MAX_TASK_EVENTS; i++) {
        const Event *event = events->pdata[i];
        const Scope *task = task_of(event->sync.scope);
        const Object *object = base_object(event->at.base);
        bool is_access = (event->kind == EVENT_READ || event->kind == EVENT_WRITE) && event->at.base;
        if (!is_access || !task || !task->around || task->around->depth < race->query->target.depth ||
            (object && object->owner == task->directive) || is_capture(task, event))
            continue;
        check_siblings(race, event);
        check_later(race, event);
    }
}
