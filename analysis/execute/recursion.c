#include "analysis/execute/recursion.h"

#include "analysis/control/iteration.h"
#include "analysis/effects/call_summary.h"
#include "analysis/execute/call.h"

struct Recursion {
    const Function *function;
    Term **steps;   /* for each parameter: a constant, or NULL */
    bool *wanders;  /* the pointer may leave its object */
    Term **current; /* the parameters at the depth that is running */
    Term *goes_on;  /* that this depth calls the next */
    bool is_refuted;
    const LoopInvariant *invariant;
};

static const Type *parameter_type(const Function *function, unsigned at)
{
    return ((const Variable *)function->parameters->pdata[at])->type;
}

/* A call from the depth that is running stands for all that follow, whose accesses the loop covers. */
Term *recursion_step(State *state, const Node *call, Term **arguments)
{
    Recursion *recursion = state->frame->recursion;
    Terms *terms = state->terms;
    for (unsigned i = 0; i < recursion->function->parameters->len; i++) {
        bool leaves_object =
            !recursion->wanders[i] && address_base(arguments[i]) != address_base(recursion->current[i]);
        bool leaves_step = recursion->steps[i] &&
                           arguments[i] != term_add(terms, recursion->current[i], recursion->steps[i]);
        recursion->wanders[i] |= leaves_object;
        recursion->steps[i] = leaves_step ? NULL : recursion->steps[i];
        recursion->is_refuted |= leaves_object || leaves_step;
        record_use(state, call, arguments[i]);
    }
    recursion->goes_on = term_or(terms, recursion->goes_on, state->guard);
    const GPtrArray *writes = summary_writes(state, recursion->function, call, arguments);
    for (unsigned i = 0; i < writes->len; i++)
        memory_put(state, writes->pdata[i], NULL);
    return state_fresh(state, TERM_OPAQUE, call->type);
}

static LoopInvariant *invariant_of(State *state, const Function *function, const Node *call, Term **arguments)
{
    LoopInvariant *invariant = ARENA_NEW(state->arena, LoopInvariant, 1);
    invariant->writes = summary_writes(state, function, call, arguments);
    invariant->inductions = arena_list(state->arena);
    return invariant;
}

static bool is_data(const Term *term, const void *iteration)
{
    return term_is_leaf(term) && term->depth >= ((const Iteration *)iteration)->depth &&
           term != ((const Iteration *)iteration)->counter;
}

/* What the counter alone says of whether a depth called the next. */
static Term *counted_part(State *state, const Iteration *iteration, Term *goes_on)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(term_given(state->terms, goes_on, iteration->entry));
    Term *counted = state->terms->yes;
    for (unsigned i = 0; i < parts->len; i++)
        if (!term_find(state->terms, parts->pdata[i], is_data, iteration))
            counted = term_and(state->terms, counted, parts->pdata[i]);
    return counted;
}

/* With `earlier`, the pass before this one, a depth runs only if the one before it went on. */
static Iteration *run_depths(State *state, Recursion *recursion, const Node *call, Term **arguments,
                             const Iteration *earlier)
{
    Terms *terms = state->terms;
    unsigned trail = state->trail->len;
    Iteration *iteration = iteration_begin(state, call);
    iteration->invariant = (LoopInvariant *)recursion->invariant;
    iteration->counter = iteration_counter(state, iteration, 0, G_MAXINT32);
    state->guard = term_and(terms, state->guard, iteration_running(state, iteration));
    if (earlier) {
        Term *went_on = term_replace(terms, counted_part(state, earlier, recursion->goes_on),
                                     earlier->counter, term_plus(terms, iteration->counter, -1));
        state->guard = term_and(terms, state->guard,
                                term_or(terms, term_equal(terms, iteration->counter, terms->no), went_on));
    }
    for (unsigned i = 0; i < recursion->function->parameters->len; i++) {
        if (recursion->steps[i])
            recursion->current[i] =
                term_add(terms, arguments[i], term_multiply(terms, recursion->steps[i], iteration->counter));
        else if (address_base(arguments[i]) && !recursion->wanders[i])
            recursion->current[i] =
                term_add(terms, arguments[i], state_fresh(state, TERM_OPAQUE, &type_offset));
        else
            recursion->current[i] =
                state_derived(state, parameter_type(recursion->function, i), arguments[i]);
        recursion->wanders[i] |= !address_base(arguments[i]);
    }
    recursion->goes_on = terms->no;
    recursion->is_refuted = false;
    record_use(state, call, call_in_frame(state, recursion->function, call, recursion->current, recursion));
    iteration_end(state, iteration, trail);
    return iteration;
}

Term *call_recursively(State *state, const Function *function, const Node *call, Term **arguments)
{
    unsigned count = function->parameters->len, events = state->target->events->len;
    Recursion recursion = {.function = function,
                           .steps = ARENA_NEW(state->arena, Term *, count),
                           .wanders = ARENA_NEW(state->arena, bool, count),
                           .current = ARENA_NEW(state->arena, Term *, count),
                           .invariant = invariant_of(state, function, call, arguments)};
    for (unsigned i = 0; i < count; i++) {
        Term *step = term_subtract(state->terms, arguments[i], state->frame->arguments[i]);
        recursion.steps[i] =
            step->kind == TERM_CONSTANT && type_is_scalar(parameter_type(function, i)) ? step : NULL;
    }
    const Iteration *iteration = NULL;
    for (bool is_settled = false; !is_settled && state->fuel >= 0;) {
        const Iteration *earlier = recursion.is_refuted ? NULL : iteration;
        g_ptr_array_set_size(state->target->events, (int)events);
        iteration = run_depths(state, &recursion, call, arguments, earlier);
        is_settled = earlier && !recursion.is_refuted;
    }
    /* A depth's writes may come after the reads of a deeper one, so they cover nothing. */
    for (unsigned i = events; i < state->target->events->len; i++)
        ((Event *)state->target->events->pdata[i])->is_partial = true;
    if (iteration)
        iteration_leave(state, iteration);
    return state_fresh(state, TERM_OPAQUE, call->type);
}
