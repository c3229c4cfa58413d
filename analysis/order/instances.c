#include "analysis/order/instances.h"

#include "analysis/dependence/cursors.h"
#include "analysis/dependence/exposed_reads.h"

Stretch stretch_between(const LoopQuery *query, const Event *earlier, const Event *later)
{
    unsigned depth = query->is_one_iteration ? shared_depth(earlier->iteration, later->iteration) + 1
                                             : query->target.depth;
    return (Stretch){query, {earlier, AS_EARLIER}, {later, AS_LATER}, depth};
}

Term *instance_term(const Stretch *stretch, Role role, Term *term)
{
    return role == AS_EARLIER ? term
           : role == AS_LATER ? second(stretch->query, term)
                              : term_copy(stretch->query->terms, term, stretch->depth, SIDE_BOUND);
}

Term *takes_place(const Stretch *stretch, Instance instance)
{
    Terms *terms = stretch->query->terms;
    Term *guard = term_given(terms, instance_term(stretch, instance.role, instance.event->guard),
                             stretch->earlier.event->guard);
    return term_given(terms, guard, instance_term(stretch, AS_LATER, stretch->later.event->guard));
}

/* The threads of an inner team count as one. */
static Term *precedes(const Stretch *stretch, Instance first, Instance other)
{
    Terms *terms = stretch->query->terms;
    Term *precedes = first.event->order < other.event->order ? terms->yes : terms->no;
    unsigned shared = shared_depth(first.event->iteration, other.event->iteration);
    for (const Iteration *loop = first.event->iteration; loop && loop->depth >= stretch->depth;
         loop = loop->outer) {
        if (loop->depth > shared || loop->is_team)
            continue;
        Term *own = instance_term(stretch, first.role, loop->counter),
             *next = instance_term(stretch, other.role, loop->counter);
        precedes = precedes == terms->yes ? term_at_most(terms, own, next)
                                          : term_or(terms, term_less(terms, own, next),
                                                    term_and(terms, term_equal(terms, own, next), precedes));
    }
    return precedes;
}

Term *lies_between(const Stretch *stretch, const Event *event)
{
    Terms *terms = stretch->query->terms;
    Instance any = {event, AS_ANY};
    Term *between =
        term_and(terms, precedes(stretch, stretch->earlier, any), precedes(stretch, any, stretch->later));
    return between == terms->no ? between : term_and(terms, between, takes_place(stretch, any));
}

Term *for_some(Terms *terms, Term *condition, Approximation mode)
{
    return !condition->is_bound                         ? condition
           : mode == OVER || is_freely_bound(condition) ? term_exists(terms, condition)
                                                        : terms->no;
}

LoopQuery query_within(const LoopQuery *whole, const Iteration *loop, const GPtrArray *events)
{
    Arena *arena = whole->state->arena;
    LoopQuery query = *whole;
    query.groups = arena_list(arena);
    query.settled = arena_set(arena);
    query.is_one_iteration = !loop;
    if (loop) {
        query.iteration = loop;
        query.counter = loop->primary ? base_object(loop->primary->at.base)->variable : NULL;
        query.target.depth = loop->depth;
        query.target.team = NULL;
    }
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (unsigned i = 0; i < events->len; i++)
        if (iteration_contains(query.iteration, ((const Event *)events->pdata[i])->iteration))
            g_ptr_array_add(own, events->pdata[i]);
    gather_groups_of(&query, own);
    return query;
}

void add_loops_around(const LoopQuery *whole, const Event *event, GPtrArray *loops)
{
    const Iteration *innermost = event->iteration;
    for (const Iteration *loop = innermost; loop != whole->iteration; loop = loop->outer)
        innermost = loop->is_team ? loop->outer : innermost;
    for (const Iteration *loop = innermost; loop != whole->iteration; loop = loop->outer)
        if (!g_ptr_array_find(loops, loop, NULL))
            g_ptr_array_add(loops, (void *)loop);
}
