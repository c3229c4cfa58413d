#include "analysis/effects/call_extents.h"

#include "analysis/control/iteration.h"
#include "analysis/effects/task_recursion.h"
#include "analysis/extents/extents.h"
#include "analysis/facts/mod_ref.h"
#include "analysis/memory/alias.h"

/* So many of the reads, and of the writes, stay as exact as they were, for a witness. */
enum { MAX_EXACT = 3 };

static const Type *parameter_type(const Function *function, unsigned at)
{
    return ((const Variable *)function->parameters->pdata[at])->type;
}

static bool is_access(const Event *event)
{
    return event->kind == EVENT_READ || event->kind == EVENT_WRITE;
}

/* A value that the call made and that execution knows nothing of, such as a local's after a `while`. */
static bool is_lost_value(const Term *term, const void *data)
{
    const MadeCall *made = data;
    if (term->kind == TERM_OPAQUE)
        return term->value > made->time;
    const Object *object = term->kind == TERM_LOAD ? base_object(term->operands[0]) : NULL;
    return object && object->is_automatic && object->birth > made->time;
}

/* Whether a witness would have to know what the events say that are now lost. */
static bool is_made_in_call(const Term *term, const void *data)
{
    const MadeCall *made = data;
    return is_lost_value(term, made) || (term->kind == TERM_LOAD && term->iteration) ||
           (term->kind == TERM_LOAD && term->data && ((const Store *)term->data)->time > made->time) ||
           (term->iteration && term->iteration->time > made->time);
}

static bool is_lost(State *state, const MadeCall *made, const Event *event)
{
    return event->at.size < 0 || term_find(state->terms, event->at.address, is_lost_value, made);
}

/* The bound that is most likely to be the range's own: one with an argument, and with a small constant. */
static Term *best_bound(State *state, const MadeCall *made, const int32_t *bounds, int sign, Term *index,
                        Term **within)
{
    Terms *terms = state->terms;
    Term *best = NULL;
    for (unsigned i = 0; i <= MAX_EXTENT_PARAMETERS; i++) {
        if (bounds[i] == NO_BOUND)
            continue;
        Term *bound = term_plus(terms, i < MAX_EXTENT_PARAMETERS ? made->arguments[i] : terms->no,
                                (Wide)sign * bounds[i]);
        *within = term_and(terms, *within,
                           sign > 0 ? term_at_most(terms, index, bound) : term_at_most(terms, bound, index));
        best = best ? best : bound;
    }
    return best;
}

static Iteration *begin_range(State *state, const MadeCall *made)
{
    Iteration *iteration = iteration_begin(state, made->call);
    iteration->first_event = made->first_event;
    iteration->counter =
        iteration_counter(state, iteration, type_lowest(&type_offset), type_highest(&type_offset));
    iteration->is_bounded = true;
    return iteration;
}

/* The loop over an extent. Its guard is left in the state, and `index` gets the element that it is at. */
static const Iteration *loop_over(State *state, const MadeCall *made, const Extent *extent, Term *stride,
                                  Term **index)
{
    Terms *terms = state->terms;
    Iteration *rows = begin_range(state, made);
    rows->first = best_bound(state, made, extent->below, -1, rows->counter, &state->guard);
    rows->last = best_bound(state, made, extent->above, 1, rows->counter, &state->guard);
    rows->guard = rows->end_guard = state->guard;
    *index = rows->counter;
    if (!extent->is_strided)
        return rows;
    Iteration *row = begin_range(state, made);
    row->counter = iteration_counter(state, row, 0, type_highest(&type_offset));
    row->last = term_plus(terms, stride, -1);
    row->guard = row->end_guard = state->guard =
        term_and(terms, state->guard, term_less(terms, row->counter, stride));
    *index = term_add(terms, term_multiply(terms, rows->counter, stride), row->counter);
    return row;
}

/* What flowed into the access, which it no longer shows. */
static void keep_uses(State *state, const Event *event)
{
    Term *parts[] = {event->at.address, event->guard, event->value ? event->value : state->terms->no};
    Event *use = arena_copy(state->arena, event, sizeof *event);
    use->kind = EVENT_USE;
    use->at = (Location){0};
    use->value = term_apply(state->terms, APPLY_OTHER, NULL, NULL, parts, event->kind == EVENT_WRITE ? 3 : 2);
    use->order = state->target->events->len;
    g_ptr_array_add(state->target->events, use);
}

static Term *array_start(State *state, const MadeCall *made, const Extents *extents, unsigned at)
{
    if (at < made->function->parameters->len)
        return made->arguments[at];
    const Variable *variable = extents->arrays[at];
    Location named = location_of_object(state, object_of_variable(state, variable), variable->type);
    return variable->type->kind == TYPE_ARRAY ? named.address : memory_peek(state, &named);
}

/* Each event stays in its place, and stands for any access of its kind within the extent. */
static void spread_events(State *state, const MadeCall *made, unsigned at, const Extents *extents,
                          EventKind kind, unsigned most_exact)
{
    Terms *terms = state->terms;
    const Extent *extent = kind == EVENT_WRITE ? &extents->writes[at] : &extents->reads[at];
    const GPtrArray *events = state->target->events;
    const Type *element = extents->arrays[at]->type->element;
    Term *index = terms->no, *start = array_start(state, made, extents, at), *base = address_base(start);
    Iteration *outer = state->iteration;
    state->guard = extent->is_touched ? made->guard : terms->no;
    const Iteration *range =
        !extent->is_touched ? outer
                            : loop_over(state, made, extent,
                                        extent->is_strided ? made->arguments[extents->stride] : NULL, &index);
    Location place =
        location_at(state, term_add(terms, start, term_scale(terms, index, element->size)), element);
    Term *perhaps = term_truth(terms, state_fresh(state, TERM_OPAQUE, &type_truth));
    for (unsigned i = made->first_event, end = events->len, exact = 0; i < end; i++) {
        Event *event = events->pdata[i];
        if (event->kind != kind || event->at.base != base)
            continue;
        keep_uses(state, event);
        Term *reached = term_given(terms, event->guard, made->guard);
        bool is_exact = exact < most_exact && event->at.size == place.size && !extent->is_strided &&
                        event->iteration == outer &&
                        !term_find(terms, term_add(terms, reached, event->at.address), is_made_in_call, made);
        Term *happens = is_exact
                            ? term_and(terms, reached, term_equal(terms, event->at.address, place.address))
                            : perhaps;
        exact += is_exact;
        place.subscripts = is_exact ? event->at.subscripts : NULL;
        place.type = event->at.is_punned || !types_are_alike(event->at.type, element) ? NULL : event->at.type;
        *event = (Event){.kind = kind,
                         .at = place,
                         .guard = term_and(terms, state->guard, happens),
                         .value = kind == EVENT_READ ? event->value : NULL,
                         .node = event->node,
                         .site = event->site,
                         .frame = event->frame,
                         .iteration = range,
                         .order = event->order,
                         .is_partial = kind == EVENT_WRITE,
                         .sync = event->sync};
    }
    state->iteration = outer;
}

static bool is_named(const ModRef *mod_ref, const Object *object)
{
    for (unsigned is_write = 0; object && object->variable && is_write < 2; is_write++)
        if (g_ptr_array_find(is_write ? mod_ref->writes : mod_ref->reads, object->variable, NULL))
            return true;
    return false;
}

/* Within the judged loop, pointers of different origin are assumed to be so, and the verdict names them. */
static bool arrays_are_apart(State *state, const MadeCall *made)
{
    for (unsigned i = 0; i < made->function->parameters->len; i++) {
        Term *base = address_base(made->arguments[i]);
        if (!parameter_type(made->function, i)->element || made->arguments[i] == state->terms->no)
            continue;
        if (!base || base->kind == TERM_SELECT ||
            is_named(usage_mod_ref(state->usage, made->function), base_object(base)))
            return false;
        for (unsigned j = 0; j < i; j++)
            if (bases_are_related(state, base, address_base(made->arguments[j])))
                return false;
    }
    return true;
}

static bool has_lost_access(State *state, const MadeCall *made, const Term *base)
{
    const GPtrArray *events = state->target->events;
    for (unsigned i = made->first_event; base && i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (is_access(event) && event->at.base == base && is_lost(state, made, event))
            return true;
    }
    return false;
}

/* A reduction may then cure the loop, which the events will no longer show. */
static bool only_updates(State *state, const MadeCall *made, const Term *base)
{
    const GPtrArray *events = state->target->events;
    for (unsigned i = made->first_event; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_WRITE && event->at.base == base && event->value && event->old &&
            !term_mentions(state->terms, event->value, event->old))
            return false;
    }
    return true;
}

void bound_accesses(State *state, const MadeCall *made)
{
    Term *guard = state->guard;
    const GPtrArray *events = state->target->events;
    const Extents *with_names =
        task_recursion_depth(state, made->function) > 0 ? usage_extents(state->usage, made->function) : NULL;
    for (unsigned at = 0;
         at < (with_names ? with_names->count : made->function->parameters->len) && state->fuel >= 0; at++) {
        const Type *element =
            (with_names ? with_names->arrays[at]->type : parameter_type(made->function, at))->element;
        Term *base =
            element && element->size > 0 ? address_base(array_start(state, made, with_names, at)) : NULL;
        const Extents *extents =
            has_lost_access(state, made, base) ? usage_extents(state->usage, made->function) : NULL;
        if (!extents || !extent_is_bounded(&extents->reads[at]) || !extent_is_bounded(&extents->writes[at]) ||
            !arrays_are_apart(state, made))
            continue;
        unsigned most_exact = state->threads || !only_updates(state, made, base) ? MAX_EXACT : 0;
        spread_events(state, made, at, extents, EVENT_READ, most_exact);
        spread_events(state, made, at, extents, EVENT_WRITE, most_exact);
        for (unsigned i = made->first_event; i < events->len; i++) {
            Event *event = events->pdata[i];
            if (event->kind == EVENT_OBSTACLE && event->at.base == base)
                event->guard = state->terms->no;
        }
    }
    state->guard = guard;
}
