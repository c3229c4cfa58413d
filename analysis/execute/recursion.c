#include "analysis/execute/recursion.h"

#include "analysis/execute/call.h"
#include "analysis/execute/iteration.h"
#include "analysis/facts/mod_ref.h"

struct Recursion {
    const Function *function;
    Term **steps;   /* for each parameter: a constant, or NULL */
    bool *wanders;  /* the pointer may leave its object */
    Term **current; /* the parameters at the depth that is running */
    Term *goes_on;  /* that this depth calls the next */
    bool is_refuted;
    const Plan *plan;
};

static const Type *parameter_type(const Function *function, unsigned at)
{
    return ((const Variable *)function->parameters->pdata[at])->type;
}

/* A call from the depth that is running stands for all that follow, whose accesses the loop covers. */
Term *recursion_step(Machine *machine, const Node *call, Term **arguments)
{
    Recursion *recursion = machine->frame->recursion;
    Terms *terms = machine->terms;
    for (unsigned i = 0; i < recursion->function->parameters->len; i++) {
        bool leaves_object =
            !recursion->wanders[i] && address_base(arguments[i]) != address_base(recursion->current[i]);
        bool leaves_step = recursion->steps[i] &&
                           arguments[i] != term_add(terms, recursion->current[i], recursion->steps[i]);
        recursion->wanders[i] |= leaves_object;
        recursion->steps[i] = leaves_step ? NULL : recursion->steps[i];
        recursion->is_refuted |= leaves_object || leaves_step;
        record_use(machine, call, arguments[i]);
    }
    recursion->goes_on = term_or(terms, recursion->goes_on, machine->guard);
    for (unsigned i = 0; i < recursion->plan->writes->len; i++)
        memory_put(machine, recursion->plan->writes->pdata[i], NULL);
    return machine_fresh(machine, TERM_OPAQUE, call->type);
}

static Plan *plan_of(Machine *machine, const Summary *summary)
{
    Plan *plan = ARENA_NEW(machine->arena, Plan, 1);
    plan->writes = arena_list(machine->arena);
    plan->inductions = arena_list(machine->arena);
    Location at = location_anywhere(summary->is_opaque);
    if (summary->writes_pointees || summary->is_opaque || summary->has_effects)
        g_ptr_array_add(plan->writes, arena_copy(machine->arena, &at, sizeof at));
    for (unsigned i = 0; i < summary->writes->len; i++) {
        at = location_of_variable(machine, summary->writes->pdata[i]);
        g_ptr_array_add(plan->writes, arena_copy(machine->arena, &at, sizeof at));
    }
    return plan;
}

static bool is_data(const Term *term, const void *run)
{
    return term_is_leaf(term) && term->depth >= ((const Run *)run)->depth &&
           term != ((const Run *)run)->counter;
}

/* What the counter alone says of whether a depth called the next. */
static Term *counted_part(Machine *machine, const Run *run, Term *goes_on)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(term_given(machine->terms, goes_on, run->entry));
    Term *counted = machine->terms->yes;
    for (unsigned i = 0; i < parts->len; i++)
        if (!term_find(machine->terms, parts->pdata[i], is_data, run))
            counted = term_and(machine->terms, counted, parts->pdata[i]);
    return counted;
}

/* With `earlier`, the pass before this one, a depth runs only if the one before it went on. */
static Run *run_depths(Machine *machine, Recursion *recursion, const Node *call, Term **arguments,
                       const Run *earlier)
{
    Terms *terms = machine->terms;
    unsigned trail = machine->trail->len;
    Run *run = run_begin(machine, call);
    run->plan = (Plan *)recursion->plan;
    run->counter = run_counter(machine, run, 0, G_MAXINT32);
    machine->guard = term_and(terms, machine->guard, run_running(machine, run));
    if (earlier) {
        Term *went_on = term_replace(terms, counted_part(machine, earlier, recursion->goes_on),
                                     earlier->counter, term_plus(terms, run->counter, -1));
        machine->guard = term_and(terms, machine->guard,
                                  term_or(terms, term_equal(terms, run->counter, terms->no), went_on));
    }
    for (unsigned i = 0; i < recursion->function->parameters->len; i++) {
        if (recursion->steps[i])
            recursion->current[i] =
                term_add(terms, arguments[i], term_multiply(terms, recursion->steps[i], run->counter));
        else if (address_base(arguments[i]) && !recursion->wanders[i])
            recursion->current[i] =
                term_add(terms, arguments[i], machine_fresh(machine, TERM_OPAQUE, &type_offset));
        else
            recursion->current[i] =
                machine_derived(machine, parameter_type(recursion->function, i), arguments[i]);
        recursion->wanders[i] |= !address_base(arguments[i]);
    }
    recursion->goes_on = terms->no;
    recursion->is_refuted = false;
    record_use(machine, call,
               call_in_frame(machine, recursion->function, call, recursion->current, recursion));
    run_end(machine, run, trail);
    return run;
}

Term *call_recursively(Machine *machine, const Function *function, const Node *call, Term **arguments)
{
    unsigned count = function->parameters->len, events = machine->target->events->len;
    Recursion recursion = {.function = function,
                           .steps = ARENA_NEW(machine->arena, Term *, count),
                           .wanders = ARENA_NEW(machine->arena, bool, count),
                           .current = ARENA_NEW(machine->arena, Term *, count),
                           .plan = plan_of(machine, usage_summary(machine->usage, function))};
    for (unsigned i = 0; i < count; i++) {
        Term *step = term_subtract(machine->terms, arguments[i], machine->frame->arguments[i]);
        recursion.steps[i] =
            step->kind == TERM_CONSTANT && type_is_scalar(parameter_type(function, i)) ? step : NULL;
    }
    const Run *run = NULL;
    for (bool is_settled = false; !is_settled && machine->fuel >= 0;) {
        const Run *earlier = recursion.is_refuted ? NULL : run;
        g_ptr_array_set_size(machine->target->events, (int)events);
        run = run_depths(machine, &recursion, call, arguments, earlier);
        is_settled = earlier && !recursion.is_refuted;
    }
    /* A depth's writes may come after the reads of a deeper one, so they cover nothing. */
    for (unsigned i = events; i < machine->target->events->len; i++)
        ((Event *)machine->target->events->pdata[i])->is_partial = true;
    if (run)
        run_leave(machine, run);
    return machine_fresh(machine, TERM_OPAQUE, call->type);
}
