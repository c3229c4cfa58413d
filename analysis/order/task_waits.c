#include "analysis/order/task_waits.h"

#include "analysis/dependence/cursors.h"
#include "analysis/dependence/exposed_reads.h"
#include "analysis/order/task_dependences.h"

enum { MAX_FOLLOWERS = 48, MAX_DETOURS = 24 };

TaskGraph task_graph_new(const LoopQuery *whole)
{
    TaskGraph graph = {whole, arena_list(whole->state->arena)};
    for (unsigned i = 0; i < whole->target.events->len; i++) {
        Event *event = whole->target.events->pdata[i];
        if (event->kind == EVENT_TASK && (!event->task || event->task->dependences->len > 0))
            g_ptr_array_add(graph.nodes, event);
    }
    return graph;
}

const Scope *generator_of(const Scope *scope)
{
    while (scope && !scope->task &&
           !(scope->directive->constructs & (OMP_PARALLEL | OMP_TEAMS | OMP_TARGET | OMP_TASKLOOP)))
        scope = scope->outer;
    return scope;
}

bool is_around_both(const Stretch *stretch, const Scope *scope)
{
    const Scope *other = stretch->later.event->sync.scope;
    while (other && other != scope)
        other = other->outer;
    return other &&
           (stretch->query->is_one_iteration || !scope->around || scope->around->depth < stretch->depth);
}

static bool is_sibling(const Stretch *stretch, const Event *node)
{
    return generator_of(node->sync.scope) == generator_of(stretch->earlier.event->sync.scope);
}

/* The innermost task group of its parent's that it is in, or NULL. */
static const Scope *group_of(const Event *node)
{
    const Scope *scope = node->sync.scope, *parent = generator_of(scope);
    while (scope != parent && scope->directive->constructs != OMP_TASKGROUP)
        scope = scope->outer;
    return scope != parent ? scope : NULL;
}

/* That the parent waits for the task before it gets to the stretch's end. */
static Term *holds_parent(const Stretch *stretch, Instance node, Approximation mode)
{
    const Scope *group = group_of(node.event);
    Stretch own = *stretch;
    own.depth = node.role == AS_LATER ? G_MAXUINT : stretch->depth;
    bool has_ended = group && !is_around_both(&own, group);
    if (node.role == AS_ANY && group)
        has_ended = mode == OVER ? has_ended || (group->around && group->around->depth >= stretch->depth)
                                 : has_ended && stretch->query->is_one_iteration;
    return has_ended ? stretch->query->terms->yes
                     : instance_term(stretch, node.role, node.event->task->is_undeferred);
}

/* A task, and that it completes after the stretch's first. */
typedef struct {
    Instance task;
    Term *follows;
} Follower;

/* Whether each iteration of the query's loop makes the task, and has it wait for that of the iteration
 * before. */
static bool forms_chain(const TaskGraph *graph, const Stretch *stretch, const Event *node)
{
    const LoopQuery *query = stretch->query;
    const Iteration *loop = query->iteration;
    Terms *terms = query->terms;
    if (query->is_one_iteration || node->iteration != loop || !loop->is_exact || loop->gap != terms->yes ||
        term_given(terms, node->guard, loop->guard) != terms->yes)
        return false;
    Term *waits =
        depends_on(graph->whole, stretch, (Instance){node, AS_EARLIER}, (Instance){node, AS_LATER}, UNDER);
    return term_replace(terms, waits, second(query, loop->counter), term_plus(terms, loop->counter, 1)) ==
           terms->yes;
}

static Term *follows_any(const TaskGraph *graph, const Stretch *stretch, const GArray *followers,
                         Instance task, Term *follows)
{
    Terms *terms = graph->whole->terms;
    for (unsigned i = 0; i < followers->len && follows != terms->yes; i++) {
        const Follower *earlier = &g_array_index(followers, Follower, i);
        bool is_chain = earlier->task.event == task.event && forms_chain(graph, stretch, task.event);
        follows = term_or(
            terms, follows,
            term_and(terms, earlier->follows,
                     is_chain ? terms->yes : depends_on(graph->whole, stretch, earlier->task, task, UNDER)));
    }
    return follows;
}

/* Whether the node lies in between, in the very iterations of the end that has this role. */
static bool is_on_the_way(const Stretch *stretch, const Event *node, Role role)
{
    const Event *first = stretch->earlier.event, *last = stretch->later.event;
    bool is_by_first = node->order > first->order && iteration_contains(node->iteration, first->iteration);
    bool is_by_last = node->order < last->order && iteration_contains(node->iteration, last->iteration);
    if (stretch->query->is_one_iteration)
        return role == AS_EARLIER && first->order < node->order && node->order < last->order &&
               (is_by_first || is_by_last);
    return node->iteration->depth >= stretch->depth && (role == AS_EARLIER ? is_by_first : is_by_last);
}

/* That one instance of the node in between passes the order on. Each case is a term of its own, as the solver
 * subtracts them one by one. */
static Term *passes_through(const TaskGraph *graph, const Stretch *stretch, const Event *node,
                            unsigned *count)
{
    Terms *terms = graph->whole->terms;
    Instance any = {node, AS_ANY};
    Term *between = lies_between(stretch, node), *passes = terms->no;
    if (!node->task || between == terms->no)
        return for_some(terms, between, UNDER);
    g_autoptr(GPtrArray) into = dependence_cases(graph->whole, stretch, stretch->earlier, any, UNDER),
                         onward = dependence_cases(graph->whole, stretch, any, stretch->later, UNDER);
    g_ptr_array_add(onward, holds_parent(stretch, any, UNDER));
    for (unsigned i = 0; i < into->len * onward->len && *count < MAX_DETOURS; i++) {
        Term *way = for_some(
            terms,
            term_and(terms, term_and(terms, into->pdata[i / onward->len], onward->pdata[i % onward->len]),
                     between),
            UNDER);
        *count += way != terms->no;
        passes = term_or(terms, passes, way);
    }
    return passes;
}

Term *is_awaited(const TaskGraph *graph, const Stretch *stretch, bool searches)
{
    Terms *terms = graph->whole->terms;
    g_autoptr(GArray) followers = g_array_new(FALSE, FALSE, sizeof(Follower));
    g_array_append_vals(followers, &(Follower){stretch->earlier, terms->yes}, 1);
    Term *has_waited = stretch->earlier.event->task->is_undeferred;
    for (unsigned i = 0; i < 2 * graph->nodes->len && has_waited != terms->yes; i++) {
        Instance node = {graph->nodes->pdata[i % graph->nodes->len],
                         i < graph->nodes->len ? AS_EARLIER : AS_LATER};
        graph->whole->state->fuel--;
        if (node.event->is_partial || !is_on_the_way(stretch, node.event, node.role) ||
            !is_sibling(stretch, node.event))
            continue;
        Term *follows = takes_place(stretch, node);
        follows = node.event->task
                      ? term_and(terms, follows, follows_any(graph, stretch, followers, node, has_waited))
                      : follows;
        if (node.event->task && follows != terms->no && followers->len < MAX_FOLLOWERS)
            g_array_append_vals(followers, &(Follower){node, follows}, 1);
        has_waited = term_or(terms, has_waited,
                             node.event->task ? term_and(terms, follows, holds_parent(stretch, node, UNDER))
                                              : follows);
    }
    Term *follows = follows_any(graph, stretch, followers, stretch->later, has_waited);
    for (unsigned i = 0, count = 0; searches && i < graph->nodes->len && follows != terms->yes; i++) {
        const Event *node = graph->nodes->pdata[i];
        if (!node->is_partial && is_sibling(stretch, node) && node->iteration->depth >= stretch->depth)
            follows = term_or(terms, follows, passes_through(graph, stretch, node, &count));
    }
    return follows;
}

/* A task that may lie in between. A path has a first step and a last one; of the others, only that there may
 * be any is known. */
typedef struct {
    const Event *event;
    Term *is_spared[2]; /* that it is not the first step, and not the last */
    bool is_reached[2]; /* from the one end, and back from the other */
} Waypoint;

static Term *holds_nowhere(Terms *terms, Term *between, const GPtrArray *cases)
{
    Term *none = terms->yes;
    for (unsigned i = 0; i < cases->len; i++)
        none = term_and(terms, none,
                        term_not(terms, for_some(terms, term_and(terms, cases->pdata[i], between), OVER)));
    return none;
}

static Waypoint waypoint_new(const TaskGraph *graph, const Stretch *stretch, const Event *node, Term *between)
{
    Terms *terms = graph->whole->terms;
    Instance any = {node, AS_ANY};
    g_autoptr(GPtrArray) into = dependence_cases(graph->whole, stretch, stretch->earlier, any, OVER),
                         onward = dependence_cases(graph->whole, stretch, any, stretch->later, OVER);
    g_ptr_array_add(onward, holds_parent(stretch, any, OVER));
    Term *first = holds_nowhere(terms, between, into), *last = holds_nowhere(terms, between, onward);
    return (Waypoint){node, {first, last}, {first != terms->yes, last != terms->yes}};
}

static bool may_lead_to(const TaskGraph *graph, const Stretch *stretch, const Event *from, const Event *to)
{
    return (from->order < to->order || shared_depth(from->iteration, to->iteration) >= stretch->depth) &&
           depends_on(graph->whole, stretch, (Instance){from, AS_ANY}, (Instance){to, AS_EARLIER}, OVER) !=
               graph->whole->terms->no;
}

static void spread_reach(const TaskGraph *graph, const Stretch *stretch, GArray *points, unsigned from,
                         unsigned side)
{
    const Event *own = g_array_index(points, Waypoint, from).event;
    for (unsigned i = 0; i < points->len; i++) {
        Waypoint *point = &g_array_index(points, Waypoint, i);
        graph->whole->state->fuel--;
        if (point->is_reached[side] ||
            !may_lead_to(graph, stretch, side ? point->event : own, side ? own : point->event))
            continue;
        point->is_reached[side] = true;
        spread_reach(graph, stretch, points, i, side);
    }
}

/* Either no path has its first step, or none its last. */
void add_ways_unawaited(const TaskGraph *graph, const Stretch *stretch, GPtrArray *ways)
{
    Terms *terms = graph->whole->terms;
    Term *is_apart =
        term_and(terms, term_not(terms, stretch->earlier.event->task->is_undeferred),
                 term_not(terms, depends_on(graph->whole, stretch, stretch->earlier, stretch->later, OVER)));
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Waypoint));
    for (unsigned i = 0; i < graph->nodes->len && is_apart != terms->no; i++) {
        const Event *node = graph->nodes->pdata[i];
        Term *between = is_sibling(stretch, node) ? lies_between(stretch, node) : terms->no;
        if (!node->task)
            is_apart = term_and(terms, is_apart, term_not(terms, for_some(terms, between, OVER)));
        else if (between != terms->no)
            g_array_append_vals(points, (Waypoint[]){waypoint_new(graph, stretch, node, between)}, 1);
    }
    for (unsigned side = 0; side < 2 && is_apart != terms->no; side++) {
        Term *way = is_apart;
        for (unsigned i = 0; i < points->len; i++)
            if (g_array_index(points, Waypoint, i).is_reached[side])
                spread_reach(graph, stretch, points, i, side);
        for (unsigned i = 0; i < points->len; i++)
            if (g_array_index(points, Waypoint, i).is_reached[side])
                way = term_and(terms, way, g_array_index(points, Waypoint, i).is_spared[1 - side]);
        if (way != terms->no && !g_ptr_array_find(ways, way, NULL))
            g_ptr_array_add(ways, way);
    }
}
