/* An event is over when its task is. That must be awaited by its parent before the parent ends, and so on
 * outwards, up to the task or the thread that both events come from. Each such step is a link. */
#include "analysis/order/happens_before.h"

#include "analysis/order/task_dependences.h"

/* At their end, these wait for all descendants (OpenMP 5.2, 1.3, 12.6 and 15.4). */
static bool is_group(const Scope *scope)
{
    Construct constructs = scope->directive->constructs;
    return (constructs & (OMP_TASKGROUP | OMP_PARALLEL | OMP_TEAMS | OMP_TARGET)) ||
           ((constructs & OMP_TASKLOOP) && !directive_clause(scope->directive, OMPC_NOGROUP));
}

/* Scope: from the inside out, the tasks that have to be awaited. */
static GPtrArray *open_tasks(const LoopQuery *query, const Event *earlier, const Event *later)
{
    Stretch stretch = stretch_between(query, earlier, later);
    GPtrArray *tasks = g_ptr_array_new();
    for (const Scope *scope = earlier->sync.scope; scope && !is_around_both(&stretch, scope);
         scope = scope->outer) {
        if (is_group(scope))
            g_ptr_array_set_size(tasks, 0);
        if (scope->task && scope->task->birth &&
            (!is_group(scope) || (scope->directive->constructs & OMP_TARGET)))
            g_ptr_array_add(tasks, (void *)scope);
    }
    return tasks;
}

const Scope *task_of_earlier(const LoopQuery *query, const Event *earlier, const Event *later)
{
    g_autoptr(GPtrArray) tasks = open_tasks(query, earlier, later);
    return tasks->len > 0 ? tasks->pdata[tasks->len - 1] : NULL;
}

const Scope *task_of_later(const LoopQuery *query, const Event *earlier, const Event *later)
{
    Stretch stretch = stretch_between(query, later, earlier);
    const Scope *outermost = NULL;
    for (const Scope *scope = later->sync.scope; scope && !is_around_both(&stretch, scope);
         scope = scope->outer)
        outermost = generator_of(scope) == scope ? scope : outermost;
    return outermost && outermost->task && outermost->task->birth ? outermost : NULL;
}

typedef struct {
    LoopQuery within; /* for the links inside a task */
    Event end;
} LinkParts;

/* The link from one of the tasks to the end of the next, or from the last to where the later event branches
 * off. */
static Stretch link_at(const LoopQuery *query, const GPtrArray *tasks, unsigned at,
                       const Event *const events[2], LinkParts *parts)
{
    const Event *birth = ((const Scope *)tasks->pdata[at])->task->birth;
    if (at + 1 == tasks->len) {
        const Scope *branch = task_of_later(query, events[0], events[1]);
        return stretch_between(query, birth, branch ? branch->task->birth : events[1]);
    }
    const Scope *parent = tasks->pdata[at + 1];
    parts->within = *query;
    parts->within.is_one_iteration = true;
    parts->end = (Event){.kind = EVENT_USE,
                         .guard = birth->guard,
                         .iteration = parent->task->birth->iteration,
                         .order = parent->task->end,
                         .sync.scope = parent};
    return stretch_between(&parts->within, birth, &parts->end);
}

/* A barrier waits for all tasks of its team (15.3.1). */
static Term *between_same_barriers(const LoopQuery *query, const Event *earlier, const Event *later)
{
    return later->sync.barriers
               ? term_equal(query->terms, earlier->sync.barriers, second(query, later->sync.barriers))
               : query->terms->yes;
}

Term *may_be_unordered(const TaskGraph *graph, const LoopQuery *query, const Event *earlier,
                       const Event *later, bool searches)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) tasks = open_tasks(query, earlier, later);
    Term *together = tasks->len > 0 ? between_same_barriers(query, earlier, later) : terms->no,
         *is_over = terms->yes;
    for (unsigned i = 0; i < tasks->len && together != terms->no && is_over != terms->no; i++) {
        LinkParts parts;
        Stretch link = link_at(query, tasks, i, (const Event *[]){earlier, later}, &parts);
        is_over = link.earlier.event->task->is_descendant
                      ? terms->no
                      : term_and(terms, is_over, is_awaited(graph, &link, searches));
    }
    return term_and(terms, together, term_not(terms, is_over));
}

GPtrArray *ways_unordered(const TaskGraph *graph, const LoopQuery *query, const Event *earlier,
                          const Event *later)
{
    g_autoptr(GPtrArray) tasks = open_tasks(query, earlier, later);
    GPtrArray *ways = g_ptr_array_new();
    for (unsigned i = tasks->len; i-- > 0;) {
        LinkParts parts;
        Stretch link = link_at(query, tasks, i, (const Event *[]){earlier, later}, &parts);
        add_ways_unawaited(graph, &link, ways);
    }
    for (unsigned i = 0; i < ways->len; i++)
        ways->pdata[i] = term_and(query->terms, between_same_barriers(query, earlier, later), ways->pdata[i]);
    return ways;
}

Term *are_in_one_mutex_set(const TaskGraph *graph, const LoopQuery *query, const Event *earlier,
                           const Event *later, Approximation mode)
{
    const Scope *own = task_of_earlier(query, earlier, later), *other = task_of_later(query, earlier, later);
    if (!own || !other ||
        (mode == UNDER &&
         (generator_of(earlier->sync.scope) != own || generator_of(later->sync.scope) != other)))
        return query->terms->no;
    Stretch stretch = stretch_between(query, own->task->birth, other->task->birth);
    return share_mutex(graph->whole, &stretch, mode);
}
