/* A read is stale if the other processor wrote the byte last, and nothing has brought it over since. If none
 * is, the program runs as it would in one memory. */
#include "analysis/dependence/cursors.h"
#include "analysis/dependence/verdict.h"
#include "analysis/devices/flow_query.h"
#include "analysis/order/instances.h"
#include "analysis/threads/mappings.h"
#include "analysis/witness/witness.h"

typedef struct {
    FlowQuery *own;
    Term *base, *byte; /* an offset from it, which stands for any */
    const GArray *touches;
    const Touch *write, *read;
    const Touch *victim; /* if `read` is a transfer: a later read of what that leaves, or NULL */
} Flow;

static bool is_transfer(const Touch *touch)
{
    return touch->event->kind == EVENT_TRANSFER;
}

static Term *holds_byte(const Flow *flow, const Stretch *stretch, const Touch *touch, Role role)
{
    Terms *terms = stretch->query->terms;
    if (!touch->offset)
        return terms->yes;
    Term *before = term_subtract(terms, flow->byte, instance_term(stretch, role, touch->offset));
    return term_and(terms, term_at_most(terms, terms->no, before),
                    term_less(terms, before, instance_term(stretch, role, touch->bytes)));
}

/* Less what it says of the team's size, and that the thread is one of those. */
static Term *without_team(Terms *terms, Term *guard, const Iteration *team)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(guard), own = term_conjuncts(team->guard);
    Term *size = term_plus(terms, team->last, 1), *rest = terms->yes;
    for (unsigned i = 0; i < parts->len; i++)
        if (size->kind == TERM_CONSTANT || !g_ptr_array_find(own, parts->pdata[i], NULL) ||
            !term_mentions(terms, parts->pdata[i], size))
            rest = term_and(terms, rest, parts->pdata[i]);
    return rest;
}

/* Each team has a thread, and work that is shared out is done by one. With OVER, a team has any number of
 * them. */
static Term *by_some_thread(Terms *terms, const Touch *touch, Approximation mode)
{
    Term *guard = touch->event->guard;
    for (const Iteration *team = touch->event->iteration; team->outer; team = team->outer) {
        Term *rest = team->is_team ? without_team(terms, guard, team) : guard;
        if (mode == OVER || (!term_mentions(terms, rest, team->counter) &&
                             !(touch->offset && term_mentions(terms, touch->offset, team->counter))))
            guard = rest;
    }
    return term_by_any_thread(terms, guard);
}

/* A later write has a pair of its own with the read. An allocation is no such write, as it brings no value.
 */
static bool renews(const Flow *flow, const Touch *touch, Approximation mode)
{
    if (is_transfer(touch))
        return touch->reads && (mode == OVER || touch->processor == flow->write->processor);
    return touch->writes && (mode == OVER || touch->is_sure);
}

/* With OVER it errs towards true. */
static Term *is_stale(const Flow *flow, const LoopQuery *query, Approximation mode)
{
    Terms *terms = query->terms;
    Approximation other = mode == OVER ? UNDER : OVER;
    Stretch stretch = stretch_between(query, flow->write->event, flow->read->event);
    Term *stale = term_and(terms, holds_byte(flow, &stretch, flow->write, AS_EARLIER),
                           holds_byte(flow, &stretch, flow->read, AS_LATER));
    for (const Touch *touch = (const Touch *)flow->touches->data;
         touch < (const Touch *)flow->touches->data + flow->touches->len && stale != terms->no; touch++) {
        if (!renews(flow, touch, other))
            continue;
        query->state->fuel--;
        Event event = *touch->event;
        event.guard = by_some_thread(terms, touch, other);
        bool is_whole = is_transfer(touch) && event.transfer->is_whole && mode == OVER;
        Term *between = lies_between(&stretch, &event);
        stale = term_and(
            terms, stale,
            term_not(terms,
                     for_some(terms,
                              term_and(terms, between,
                                       is_whole ? terms->yes : holds_byte(flow, &stretch, touch, AS_ANY)),
                              other)));
    }
    return stale;
}

static Term *both_happen(const Flow *flow, const LoopQuery *query)
{
    Terms *terms = query->terms;
    Term *both = term_and(terms, flow->write->event->guard, second(query, flow->read->event->guard)),
         *counter = query->iteration->counter;
    return query->is_one_iteration ? both
                                   : term_and(terms, both, term_less(terms, counter, second(query, counter)));
}

/* A test may well compare the two copies on purpose. */
static bool is_only_compared(const Node *node)
{
    for (; node && node->type; node = node->parent)
        if (node->kind == NODE_BINARY && (node->op == OP_EQUAL || node->op == OP_NOT_EQUAL))
            return true;
    return false;
}

static Term *surely_stale(const Flow *flow, const LoopQuery *query)
{
    return term_and(query->terms, term_given(query->terms, both_happen(flow, query), query->iteration->entry),
                    is_stale(flow, query, UNDER));
}

/* Mapping what a pointer leads to sets the device's copy of that pointer too. */
static bool is_plain_read(const Touch *read)
{
    const Type *type = read->event->at.type;
    return read->reads && !(type && type->kind == TYPE_POINTER) && read->is_sure && !is_transfer(read) &&
           !is_only_compared(read->event->node);
}

/* A stale transfer does harm once its copy is read. */
static bool finds_victim(Flow *flow, const LoopQuery *query)
{
    Term *overwrites = surely_stale(flow, query);
    for (const Touch *read = flow->read; read < (const Touch *)flow->touches->data + flow->touches->len;
         read++) {
        Flow next = {flow->own, flow->base, flow->byte, flow->touches, flow->read, read, NULL};
        flow->victim = read;
        if (read->processor == flow->write->processor && is_plain_read(read) &&
            really_happens(query, term_and(query->terms, overwrites, surely_stale(&next, query))))
            return true;
    }
    flow->victim = NULL;
    return false;
}

/* Data that a caller has put on the device are not allocated again, and fewer of them are copied. */
static bool is_shown(Flow *flow, const LoopQuery *query)
{
    const Touch *write = flow->write;
    if (flow->own->race.is_obscured || !write->is_sure ||
        ((is_transfer(write) || is_transfer(flow->read)) && is_callers(flow->own, flow->base)) ||
        !query->iteration->is_exact || (!is_transfer(write) && write->event->value == write->event->old))
        return false;
    return is_transfer(flow->read)
               ? query->is_one_iteration && finds_victim(flow, query)
               : is_plain_read(flow->read) && really_happens(query, surely_stale(flow, query));
}

static const char *tell_flow(const Flow *flow, const Section *section, bool is_sure)
{
    const LoopQuery *query = flow->own->race.query;
    const Event *read = flow->read->event;
    const char *text = section_text(section), *way = flow->read->processor == ON_HOST ? "from" : "to";
    const char *cause =
        is_transfer(flow->write)
            ? query_printf(query, "the `omp %s` of %s copies nothing to it", section->directive->name,
                           line_text(query->state, section->directive->place))
            : query_printf(query, "what the %s wrote at %s %s copied",
                           flow->write->processor == ON_HOST ? "host" : "device",
                           line_text(query->state, flow->write->event->node->place),
                           is_sure ? "has not been" : "may not have been");
    if (flow->victim && flow->read->section)
        return query_printf(query,
                            "`%s` is read here after the `omp %s` of %s has overwritten it with the %s's "
                            "copy, and %s; it needs `map(tofrom: %s)`, or `target update %s(%s)` before that",
                            query_text(query, flow->victim->event->node),
                            flow->read->section->directive->name,
                            line_text(query->state, flow->read->section->directive->place),
                            flow->read->processor == ON_HOST ? "host" : "device", cause, text, way, text);
    if (is_transfer(flow->read))
        return query_printf(query, "all of %s is copied %s the device, which may overwrite newer values: %s",
                            text, flow->read->processor == ON_HOST ? "to" : "from", cause);
    return query_printf(query,
                        "the %s %s `%s` here, but %s; it needs `map(%s: %s)`, or `target update %s(%s)` "
                        "while the data stay on the device",
                        flow->read->processor == ON_HOST ? "host" : "device", is_sure ? "reads" : "may read",
                        read->kind == EVENT_READ ? query_text(query, read->node) : text, cause, way, text,
                        way, text);
}

/* Returns whether the flow may be stale there. */
static bool check_level(Flow *flow, const Iteration *loop, bool wants_witness)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    LoopQuery query = query_within(flow->own->race.query, loop, none);
    return !is_impossible(&query, is_stale(flow, &query, OVER), both_happen(flow, &query)) &&
           (!wants_witness || is_shown(flow, &query));
}

static bool check_levels(Flow *flow, bool wants_witness)
{
    const Event *write = flow->write->event, *read = flow->read->event;
    bool is_found = write->order < read->order && check_level(flow, NULL, wants_witness);
    for (const Iteration *loop = read->iteration; !is_found && loop != flow->own->race.query->iteration;
         loop = loop->outer)
        is_found = !loop->is_team && iteration_contains(loop, write->iteration) &&
                   check_level(flow, loop, wants_witness);
    return is_found;
}

static void record_flow(const Flow *flow, bool is_sure)
{
    FlowQuery *own = flow->own;
    const Touch *mapped = flow->read->section ? flow->read : flow->write;
    const Section *section = allocation_of(mapped->section);
    const Scope *target = target_around(mapped->event);
    const Directive *directive = target ? target->directive : mapped->section->directive;
    const char *message = tell_flow(flow, section, is_sure);
    if (is_sure)
        blame(own,
              record_race(&own->race, RACE_STALE_MAPPING, (flow->victim ? flow->victim : flow->read)->event,
                          message),
              directive, section);
    else
        doubt_flow(own, directive, flow->read->event, message);
}

static bool is_repeat(const Flow *flow, const Touch *touch)
{
    const Touch *last = touch > (const Touch *)flow->touches->data ? touch - 1 : NULL;
    return last && !is_transfer(touch) && !is_transfer(last) && last->processor == touch->processor &&
           last->reads == touch->reads && last->writes == touch->writes && last->offset == touch->offset &&
           last->bytes == touch->bytes && last->event->guard == touch->event->guard &&
           last->event->iteration == touch->event->iteration;
}

/* Returns whether it is shown. The first flow that is only doubted goes into `doubted`. */
static bool check_read(Flow *flow, Flow *doubted)
{
    const LoopQuery *query = flow->own->race.query;
    for (unsigned i = 0; i < flow->touches->len && query->state->fuel >= 0; i++) {
        flow->write = &g_array_index(flow->touches, Touch, i);
        if (!flow->write->writes || flow->write->processor == flow->read->processor ||
            is_repeat(flow, flow->write) || !check_levels(flow, false))
            continue;
        if (check_levels(flow, true))
            return true;
        *doubted = doubted->read ? *doubted : *flow;
    }
    return false;
}

/* The callers may read what the function leaves. */
static void check_end(Flow flow)
{
    LoopQuery *query = flow.own->race.query;
    Event end = {.kind = EVENT_USE,
                 .guard = query->iteration->guard,
                 .iteration = query->iteration,
                 .order = query->target.events->len};
    Flow doubted = {0};
    flow.read = &(Touch){.event = &end, .reads = true};
    check_read(&flow, &doubted);
    if (doubted.read)
        query_assume(query, ASSUME_DEVICE_VALUE_UNUSED, section_text(allocation_of(doubted.write->section)));
}

void check_stale_reads(FlowQuery *own, Term *base, const GArray *touches)
{
    Terms *terms = own->race.query->terms;
    Term byte = {.kind = TERM_INPUT,
                 .type = &type_offset,
                 .value = ++own->race.query->state->clock,
                 .low = type_lowest(&type_offset),
                 .high = type_highest(&type_offset)};
    Flow flow = {own, base, term_intern(terms, byte), touches, NULL, NULL, NULL}, doubted = {0};
    for (unsigned i = 0; i < touches->len; i++) {
        flow.read = &g_array_index(touches, Touch, i);
        if (flow.read->reads && !is_repeat(&flow, flow.read) && check_read(&flow, &doubted)) {
            record_flow(&flow, true);
            return;
        }
    }
    if (doubted.read)
        record_flow(&doubted, false);
    else if (!own->is_main && !(base_object(base) && base_object(base)->is_automatic))
        check_end(flow);
}
