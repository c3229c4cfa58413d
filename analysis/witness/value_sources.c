#include "analysis/witness/value_sources.h"

#include "analysis/dependence/access_groups.h"
#include "analysis/memory/alias.h"
#include "analysis/memory/fills.h"

enum { MAX_STEPS = 200000 };

typedef struct {
    const LoopQuery *query;
    GHashTable *seen; /* terms, stores and events */
    unsigned depth;   /* an input that is read this deep in loops is one of many */
    long steps;
    Sources sources;
} Trace;

static void trace_term(Trace *trace, Term *term);

static bool touches(Trace *trace, const Location *at, const Location *other)
{
    State *state = trace->query->state;
    state->fuel++; /* the trace has its own */
    trace->steps++;
    return relation(state, at, other, true) != RELATION_APART;
}

static bool is_inner_value(const Term *term, const void *query)
{
    return is_loop_data(term, query) || term->depth > ((const LoopQuery *)query)->target.depth;
}

/* As in `i == 0 ? x : 0`. */
static void trace_value(Trace *trace, Term *value)
{
    const LoopQuery *query = trace->query;
    g_autoptr(GPtrArray) tests = term_collect(query->terms, value, TERM_IS_ZERO);
    for (unsigned i = 0; i < tests->len; i++)
        if (((const Term *)tests->pdata[i])->depth == query->target.depth &&
            !term_find(query->terms, tests->pdata[i], is_inner_value, query))
            trace->sources |= FROM_ROLE;
    trace_term(trace, value);
}

static void trace_assignment(Trace *trace, Term *value, Term *guard, Term *known, unsigned depth)
{
    if (value && value->depth >= depth && !term_is_condition(value))
        trace->sources |= FROM_ARITHMETIC;
    if (value)
        trace_value(trace, value);
    trace_term(trace, term_given(trace->query->terms, guard, known));
}

static bool is_data_at(const Term *term, const void *depth)
{
    return term_is_leaf(term) && term->kind != TERM_COUNTER && term->depth >= *(const unsigned *)depth;
}

static bool is_carried(const Term *term, const void *loop)
{
    const Object *object = term->kind == TERM_LOAD ? base_object(term->operands[0]) : NULL;
    return object && object->variable && term->iteration == loop;
}

/* As `i == chosen` or `!is_found` may, in a loop that fills an array. */
static bool picks_element(Terms *terms, Term *condition, const Iteration *loop)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(term_given(terms, condition, loop->entry));
    for (unsigned i = 0; i < parts->len && !loop->is_team; i++) {
        Term *part = parts->pdata[i];
        if (part->kind != TERM_CONSTANT && term_find(terms, part, is_carried, loop))
            return true;
        if (part->kind == TERM_IS_ZERO && sum_factor_of(part->operands[0], loop->counter) != 0 &&
            part->depth == loop->depth && !term_find(terms, part, is_data_at, &loop->depth))
            return true;
    }
    return false;
}

static void trace_loop(Trace *trace, const Iteration *loop, const Location *at)
{
    unsigned depth = trace->depth;
    trace->depth = loop->depth + loop->is_team;
    for (unsigned i = 0; i < loop->stores->len; i++) {
        const Store *store = loop->stores->pdata[i];
        if (!store->at.base || !touches(trace, at, &store->at) ||
            !g_hash_table_add(trace->seen, (void *)store))
            continue;
        trace->sources |= store->is_input ? FROM_DATA | FROM_ARITHMETIC : 0;
        Terms *terms = trace->query->terms;
        bool is_last = loop->invariant && loop->end_guard && !store->loop &&
                       term_given(terms, loop->end_guard, store->guard) == terms->no;
        if (at->size < 0 &&
            (is_last || picks_element(terms, store->guard, loop) ||
             (store->value && term_is_condition(store->value) && picks_element(terms, store->value, loop))))
            trace->sources |= FROM_ROLE;
        if (store->loop)
            trace_loop(trace, store->loop, at);
        else
            trace_assignment(trace, store->value, store->guard, loop->entry, loop->depth);
    }
    trace->depth = depth;
}

/* Back to a store that may have set all of it. */
static void trace_log(Trace *trace, const Location *at, unsigned before, bool is_element)
{
    State *state = trace->query->state;
    const Object *object = base_object(at->base);
    bool is_set = false;
    for (const Store *store = memory_newest(state, at); store; store = store->older) {
        if (store->time > before || store->is_incidental || !touches(trace, at, &store->at))
            continue;
        is_set = true;
        if (store->is_input && is_element)
            trace->sources |= FROM_DATA;
        if (store->loop)
            trace_loop(trace, store->loop, at);
        else if (store->value)
            trace_term(trace, store->value);
        else if (!store->at.base || (state->team && store->time > state->team->iteration->time))
            trace->sources |= FROM_ARITHMETIC;
        if (!is_element || store->loop || !store->value)
            return;
    }
    if (is_element && state->has_inputs &&
        !(object && (is_set || object->is_constant || object->is_automatic)))
        trace->sources |= FROM_DATA;
}

static bool is_inside_loop(const Event *event, const Iteration *loop)
{
    const Iteration *iteration = event->iteration;
    while (iteration && iteration != loop)
        iteration = iteration->outer;
    return iteration != NULL;
}

static bool takes_turns(const Event *event)
{
    const Scope *scope = event->sync.scope;
    while (scope && !(scope->directive->constructs & OMP_ORDERED))
        scope = scope->outer;
    return scope || event->sync.held;
}

/* As `i == 0` or `thread < 1` may. */
static bool picks_iterations(const LoopQuery *query, Term *guard, Term *known)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) parts = term_conjuncts(term_given(terms, guard, known));
    for (unsigned i = 0; i < parts->len; i++) {
        Term *part = parts->pdata[i];
        if (part->kind == TERM_CONSTANT || part->depth != query->target.depth)
            continue;
        if (!term_find(terms, part, is_inner_value, query))
            return true;
    }
    return false;
}

/* A private copy that the iteration sets before an inner loop is to that loop as a local variable is. */
static bool acts_as_local(const LoopQuery *query, const Location *at, const Iteration *loop)
{
    const Team *team = query->target.workers;
    bool is_copy = team && loop && loop->depth > query->target.depth && base_object(at->base) &&
                   at->base->depth >= team->iteration->depth;
    for (unsigned i = 0; is_copy && i < loop->first_event; i++) {
        const Event *event = query->target.events->pdata[i];
        if (event->kind == EVENT_WRITE && !event->is_partial && event->at.address == at->address &&
            term_given(query->terms, event->guard, loop->entry) == query->terms->yes)
            return true;
    }
    return is_iteration_local(query, at->base);
}

/* Of a scalar that an inner loop sets, only that loop and the store before it count. False if the judged code
 * stores nothing there. */
static bool trace_writes(Trace *trace, const Location *at, const Iteration *loop)
{
    const LoopQuery *query = trace->query;
    const GPtrArray *events = query->target.events;
    bool is_local = acts_as_local(query, at, loop), is_written = false;
    for (unsigned i = events->len; i-- > 0 && trace->steps++ < MAX_STEPS;) {
        const Event *event = events->pdata[i];
        bool is_before = loop && i < loop->first_event;
        if (event->kind != EVENT_WRITE || (loop && !is_before && !is_inside_loop(event, loop)) ||
            !touches(trace, at, &event->at))
            continue;
        Term *known = loop ? loop->entry : query->iteration->guard;
        is_written = true;
        if (is_local ? picks_iterations(query, event->guard, known) : takes_turns(event))
            trace->sources |= FROM_ROLE;
        if (g_hash_table_add(trace->seen, (void *)event))
            trace_assignment(trace, event->value, event->guard, known, query->target.depth);
        if (is_before)
            break;
    }
    return is_written;
}

static void trace_load(Trace *trace, const Term *load)
{
    const LoopQuery *query = trace->query;
    const Store *store = load->data;
    const Iteration *loop = store ? store->loop : load->iteration;
    Location at = location_at(query->state, load->operands[0], load->type);
    const Object *object = base_object(at.base);
    bool is_element = load->operands[0]->depth > 0 && !(object && object->variable && at.address == at.base &&
                                                        type_is_scalar(object->variable->type));
    unsigned time = store ? store->time : loop ? loop->time : 0;
    if (!at.base) {
        trace->sources |= FROM_ARITHMETIC;
        return;
    }
    at = is_element ? whole_array(&at) : at;
    if (time > query->target.time) {
        bool is_local = acts_as_local(query, &at, is_element ? NULL : loop);
        const Team *team = query->target.workers;
        if (is_local && store && !store->at.base)
            trace->sources |= FROM_ARITHMETIC;
        else if (!is_local && !is_element && team && object && at.base->depth >= team->iteration->depth)
            trace->sources |=
                FROM_ROLE; /* a thread's own variable may begin with anything that tells it apart */
        else if (!trace_writes(trace, &at, is_local && !is_element ? loop : NULL) && !is_local)
            trace_log(trace, &at, time, is_element);
        return;
    }
    if (loop)
        trace_loop(trace, loop, &at);
    trace_log(trace, &at, time, is_element);
}

static bool is_about_iteration(const Term *term, const void *data)
{
    const LoopQuery *query = data;
    return term->kind == TERM_COUNTER && term->depth >= query->target.depth && term->iteration &&
           !term->iteration->is_team;
}

/* Code that is asked the same each time may well tell a thread its role, but hardly by a pointer. */
static Sources sources_of_result(const LoopQuery *query, const Term *result)
{
    const GPtrArray *events = query->target.events;
    const Event *call = NULL;
    for (unsigned i = events->len; i-- > 0;) {
        const Event *event = events->pdata[i];
        if (event->answer == result)
            call = event;
        if (call && (result->type->kind == TYPE_POINTER ||
                     (event->kind == EVENT_READ && event->value && event->frame == call->frame &&
                      node_contains(call->node, event->node) &&
                      term_find(query->terms, event->value, is_about_iteration, query))))
            return FROM_DATA;
    }
    return FROM_ARITHMETIC;
}

static void trace_term(Trace *trace, Term *term)
{
    if (!term || trace->steps++ >= MAX_STEPS || !g_hash_table_add(trace->seen, term))
        return;
    if (term->kind == TERM_LOAD) {
        trace_load(trace, term);
        return;
    }
    if (term->kind == TERM_COPY)
        trace_term(trace, (Term *)term->data);
    else if (term->kind == TERM_DISTURBED || (term->kind == TERM_OPAQUE && term->data))
        trace->sources |= term->kind == TERM_DISTURBED ? FROM_ROLE : FROM_ARITHMETIC;
    else if (term->kind == TERM_INPUT && term->depth >= trace->depth)
        trace->sources |= FROM_DATA;
    else if (term->kind == TERM_OPAQUE && term->iteration && term->iteration->end_guard)
        trace_term(trace,
                   term_given(trace->query->terms, term->iteration->end_guard, term->iteration->entry));
    else if (term->kind == TERM_OPAQUE)
        trace->sources |= sources_of_result(trace->query, term);
    for (unsigned i = 0; i < term->count; i++)
        trace_term(trace, term->operands[i]);
}

Sources value_sources(const LoopQuery *query, Term *value)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Trace trace = {query, seen, query->target.depth, 0, 0};
    trace_value(&trace, value);
    return trace.steps < MAX_STEPS ? trace.sources : FROM_ROLE;
}

bool follows_data(const LoopQuery *query, Term *value)
{
    return (value_sources(query, value) & (FROM_DATA | FROM_ROLE)) == FROM_DATA;
}
