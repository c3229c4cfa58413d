#include "analysis/order/doacross.h"

#include "analysis/memory/loop_state.h"
#include "analysis/order/instances.h"
#include "analysis/threads/operand.h"
#include "analysis/threads/task.h"

enum { MAX_RANK = 8, MAX_SINKS = 16 };

typedef struct {
    const Event *event;
    Wide distance[MAX_RANK]; /* in iterations, back to the one that it waits for */
    bool is_forward;         /* none of those is negative */
} Sink;

struct Doacross {
    const LoopQuery *query;
    const Directive *directive;
    const Iteration *loops[MAX_RANK]; /* NULL for those around the query's */
    unsigned rank, sink_count;
    Sink sinks[MAX_SINKS];
    const Event *source;
    bool is_plain; /* a box, each of whose iterations comes to all sinks and then to the source */
};

static const Iteration *loop_at(const Doacross *nest, const Event *event, unsigned level)
{
    const Iteration *loop = event->iteration;
    while (loop && loop->node != associated_loop(nest->directive, level))
        loop = loop->outer;
    return loop && !loop->is_team ? loop : NULL;
}

/* An entry is the loop's counter, plus or minus a constant. False unless that is a whole number of steps. */
static bool read_distance(const Doacross *nest, const Node *entry, unsigned level, Wide *distance)
{
    State *state = nest->query->state;
    const Induction *primary = nest->loops[level]->primary;
    entry = node_bare(entry);
    bool is_sum = entry->kind == NODE_BINARY && (entry->op == OP_ADD || entry->op == OP_SUBTRACT);
    const Term *offset = is_sum ? operand_value(state, entry->children[1]) : state->terms->no;
    if (!primary || !primary->step || primary->step->kind != TERM_CONSTANT || !offset ||
        offset->kind != TERM_CONSTANT || !type_is_integer(primary->at.type) ||
        node_bare(is_sum ? entry->children[0] : entry)->variable != loop_counter(nest->loops[level]->node))
        return false;
    *distance = (entry->op == OP_ADD ? -offset->value : offset->value) / primary->step->value;
    return offset->value % primary->step->value == 0;
}

static const char *add_sink(Doacross *nest, const Event *event, const GPtrArray *vector)
{
    Sink sink = {event, {vector->len == 0}, true};
    bool is_read = nest->sink_count < MAX_SINKS && (vector->len == nest->rank || nest->rank == 1);
    for (unsigned i = 0; is_read && i < vector->len; i++)
        is_read = vector->len == nest->rank && read_distance(nest, vector->pdata[i], i, &sink.distance[i]);
    if (!is_read)
        return "the vector of a sink is not modelled";
    unsigned first = 0;
    while (first + 1 < nest->rank && sink.distance[first] == 0)
        first++;
    for (unsigned i = 0; i < nest->rank; i++)
        sink.is_forward &= sink.distance[i] >= 0;
    nest->sinks[nest->sink_count++] = sink;
    return sink.distance[first] > 0 ? NULL
                                    : "a sink waits for an iteration that does not come before its own";
}

static bool is_in_each_iteration(const Doacross *nest, const Event *event)
{
    const Iteration *innermost = nest->loops[nest->rank - 1];
    return event->iteration == innermost &&
           term_given(nest->query->terms, event->guard, innermost->guard) == nest->query->terms->yes;
}

static const char *add_directive(Doacross *nest, const Event *event)
{
    const GPtrArray *clauses = event->sync.scope->directive->clauses;
    const char *fault = NULL;
    for (unsigned i = 0; i < nest->rank; i++) {
        nest->loops[i] = loop_at(nest, event, i);
        if (!nest->loops[i] || event->frame != nest->query->target.frame)
            return "a sink or a source outside of the ordered loops is not modelled";
    }
    for (unsigned i = 0; i < clauses->len && !fault; i++) {
        const DirectiveClause *clause = clauses->pdata[i];
        if (clause->name == OMPC_DOACROSS && clause->values)
            fault = add_sink(nest, event, clause->values);
        else if (clause->name == OMPC_DOACROSS && (nest->source || !is_in_each_iteration(nest, event)))
            fault = "an iteration may not pass its source exactly once";
        else if (clause->name == OMPC_DOACROSS)
            nest->source = event;
    }
    return fault;
}

static bool binds_to(const Event *event, const Scope *loop)
{
    const Scope *scope = event->sync.scope;
    while (scope && !(scope->directive->constructs & (OMP_FOR | OMP_PARALLEL)))
        scope = scope->outer;
    return scope == loop;
}

static bool is_box(const Doacross *nest)
{
    unsigned depth = nest->loops[0]->depth;
    for (unsigned i = 0; i < nest->rank; i++) {
        const Iteration *loop = nest->loops[i];
        bool has_run = loop->is_exact || loop->depth < nest->query->target.depth;
        if (!has_run || !loop->last || loop->first->depth >= depth || loop->last->depth >= depth ||
            (i > 0 &&
             term_given(nest->query->terms, loop->entry, nest->loops[i - 1]->guard) !=
                 nest->query->terms->yes &&
             loop->depth > nest->query->target.depth))
            return false;
    }
    return true;
}

const Doacross *doacross_new(const LoopQuery *query, const Scope *loop, const char **fault)
{
    Doacross nest = {query, loop->directive, .rank = loop->directive->ordered};
    *fault = nest.rank > MAX_RANK ? "so many ordered loops are not modelled" : NULL;
    for (unsigned i = 0; i < query->target.events->len && !*fault; i++) {
        const Event *event = query->target.events->pdata[i];
        if (event->kind == EVENT_CONSTRUCT && event->sync.scope->directive->constructs == OMP_DOACROSS &&
            binds_to(event, loop))
            *fault = nest.rank > 0 ? add_directive(&nest, event)
                                   : "a sink or a source needs a number in the loop's `ordered`";
    }
    if (!*fault && nest.sink_count > 0 && !nest.source)
        *fault = "a sink waits for ever, as the loop has no source";
    if (*fault || nest.sink_count == 0)
        return NULL;
    nest.is_plain = is_box(&nest);
    for (unsigned i = 0; i < nest.rank && !nest.is_plain; i++)
        *fault = nest.loops[i]->sign == 0 ? "ordered loops with steps that do not form a box are not modelled"
                                          : *fault;
    if (*fault)
        return NULL;
    return arena_copy(query->state->arena, &nest, sizeof nest);
}

/* The two accesses of a pair, and how many iterations of each loop the later one is ahead. */
typedef struct {
    const Doacross *nest;
    const Event *earlier, *later;
    Term *ahead[MAX_RANK], *at[MAX_RANK]; /* the latter are the later one's counters */
    bool is_later_copy;
} Gap;

/* That the earlier iteration comes before the one that the sink waits for, or is that one. With
 * `shares_thread`, both are also in one iteration of the collapsed loops, which one thread runs in order. */
static Term *is_up_to_sink(const Gap *gap, const Sink *sink, bool shares_thread)
{
    Terms *terms = gap->nest->query->terms;
    Term *is_up_to = terms->yes;
    for (unsigned i = gap->nest->rank; i-- > 0;) {
        Term *slack = term_plus(terms, gap->ahead[i], -sink->distance[i]);
        is_up_to =
            term_or(terms,
                    shares_thread && i < gap->nest->directive->collapsed ? terms->no
                                                                         : term_less(terms, terms->no, slack),
                    term_and(terms, term_equal(terms, slack, terms->no), is_up_to));
    }
    return is_up_to;
}

/* A sink outside of the iteration space is ignored. */
static Term *is_in_space(const Gap *gap, const Sink *sink)
{
    Terms *terms = gap->nest->query->terms;
    Term *is_inside = terms->yes;
    for (unsigned i = 0; i < gap->nest->rank; i++) {
        const Iteration *loop = gap->nest->loops[i];
        Term *target = term_plus(terms, gap->at[i], -sink->distance[i]);
        is_inside = term_and(terms, is_inside,
                             gap->nest->is_plain
                                 ? term_and(terms, term_at_most(terms, loop->first, target),
                                            term_at_most(terms, target, loop->last))
                                 : term_equal(terms, gap->ahead[i], term_constant(terms, sink->distance[i])));
    }
    return is_inside;
}

/* That the gap is this sink's distance, and then any multiples of those of others. In a box, all iterations
 * on that way exist. */
static Term *is_chained(const Gap *gap, const Sink *last)
{
    const Doacross *nest = gap->nest;
    Terms *terms = nest->query->terms;
    Term *covers = nest->is_plain && last->is_forward ? terms->yes : terms->no;
    for (unsigned i = 0; i < nest->rank && covers != terms->no; i++) {
        Term *rest = term_plus(terms, gap->ahead[i], -last->distance[i]);
        for (const Sink *sink = nest->sinks; sink < nest->sinks + nest->sink_count; sink++) {
            Term *times = term_intern(
                terms, (Term){.kind = TERM_COUNTER, .data = sink, .high = type_highest(&type_int)});
            if (sink->is_forward && sink->event->order <= nest->source->order &&
                is_in_each_iteration(nest, sink->event))
                rest = term_subtract(
                    terms, rest,
                    term_scale(terms, term_copy(terms, times, 0, SIDE_BOUND), sink->distance[i]));
        }
        covers = term_and(terms, covers,
                          i < nest->directive->collapsed ? term_equal(terms, rest, terms->no)
                                                         : term_at_most(terms, terms->no, rest));
    }
    return for_some(terms, covers, UNDER);
}

static Term *surely_waits(const Gap *gap)
{
    const Doacross *nest = gap->nest;
    Terms *terms = nest->query->terms;
    Term *waits = terms->no;
    if (gap->earlier->order > nest->source->order ||
        deferred_task(gap->earlier->sync.scope) != deferred_task(nest->source->sync.scope))
        return waits;
    for (const Sink *sink = nest->sinks; sink < nest->sinks + nest->sink_count; sink++) {
        Term *is_passed = term_given(terms, sink->event->guard, gap->later->guard);
        if (sink->event->order < gap->later->order && sink->event->iteration == nest->loops[nest->rank - 1])
            waits = term_or(
                terms, waits,
                term_and(terms, gap->is_later_copy ? second(nest->query, is_passed) : is_passed,
                         term_or(terms,
                                 term_and(terms, is_up_to_sink(gap, sink, true), is_in_space(gap, sink)),
                                 is_chained(gap, sink))));
    }
    return waits;
}

/* Whatever comes before an iteration that is waited for may be over. A sink within one thread's share adds
 * nothing. */
static Term *may_wait(const Gap *gap)
{
    const Doacross *nest = gap->nest;
    Terms *terms = nest->query->terms;
    Term *waits = terms->no;
    for (const Sink *sink = nest->sinks; sink < nest->sinks + nest->sink_count; sink++) {
        bool crosses_threads = false;
        Term *is_that_one = terms->yes;
        for (unsigned i = 0; i < nest->rank; i++) {
            crosses_threads |= i < nest->directive->collapsed && sink->distance[i] != 0;
            is_that_one = term_and(terms, is_that_one,
                                   term_equal(terms, gap->ahead[i], term_constant(terms, sink->distance[i])));
        }
        bool is_missed = gap->earlier->order > nest->source->order || gap->later->order < sink->event->order;
        if (crosses_threads)
            waits = term_or(terms, waits,
                            term_and(terms, is_up_to_sink(gap, sink, false),
                                     is_missed ? term_not(terms, is_that_one) : terms->yes));
    }
    return waits;
}

Term *is_waited_for(const Doacross *nest, const Pair *pair, Approximation mode)
{
    const LoopQuery *query = nest->query;
    bool is_forward = pair->order == ORDER_FORWARD;
    Gap gap = {nest, (is_forward ? pair->first : pair->second)->event,
               (is_forward ? pair->second : pair->first)->event, .is_later_copy = is_forward};
    for (unsigned i = 0; i < nest->rank; i++) {
        const Iteration *loop = nest->loops[i];
        if (!loop || loop_at(nest, gap.earlier, i) != loop || loop_at(nest, gap.later, i) != loop)
            return mode == OVER ? query->terms->yes : query->terms->no;
        gap.at[i] = is_forward ? second(query, loop->counter) : loop->counter;
        gap.ahead[i] =
            term_subtract(query->terms, gap.at[i], is_forward ? loop->counter : second(query, loop->counter));
    }
    return mode == OVER ? may_wait(&gap) : surely_waits(&gap);
}
