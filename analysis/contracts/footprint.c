/* The accesses are those of loops over the elements, so that proofs and witnesses need nothing of their own.
 */
#include "analysis/contracts/footprint.h"

#include "analysis/control/iteration.h"
#include "analysis/effects/bytes.h"
#include "analysis/effects/libc_call.h"
#include "analysis/memory/access.h"
#include "analysis/memory/operators.h"
#include "analysis/memory/uniformity.h"

typedef struct {
    Application *application;
    const ContractAccess *access;
    const Actual *actual;
    int64_t size; /* of an element */
    Term *run;    /* how many lie side by side */
    bool is_certain;
} Walk;

static void require_chance(State *state)
{
    state->guard = term_and(state->terms, state->guard,
                            term_truth(state->terms, state_fresh(state, TERM_OPAQUE, &type_truth)));
}

void require_amount(const Application *application, const Amount *condition)
{
    State *state = application->state;
    Term *value = condition ? amount_value(application, condition, NULL) : state->terms->yes;
    if (value)
        state->guard = term_and(state->terms, state->guard, term_truth(state->terms, value));
    else
        require_chance(state);
}

static Term *new_value(const Walk *walk, const Location *at, Term *old)
{
    State *state = walk->application->state;
    const ContractAccess *access = walk->access;
    const Type *type = at->type;
    if (access->allocates)
        return type && type->kind == TYPE_POINTER ? allocate(state) : NULL;
    if (access->value && type && type_is_integer(type)) {
        Term *value = amount_value(walk->application, access->value, type);
        return value && type_wraps(state, type) ? term_wrap(state->terms, value, type) : value;
    }
    if (!access->adds || !type || type->element || type->kind == TYPE_RECORD)
        return NULL;
    return operate(state, OP_ADD, type, old, type, state_fresh(state, TERM_OPAQUE, type), type);
}

void mark_updates(State *state, unsigned first, Operator op)
{
    for (unsigned i = first; i < state->target->events->len; i++)
        ((Event *)state->target->events->pdata[i])->update = op;
}

/* Before the judged code, what a function of the project's leaves is as free as what any unseen code does. A
 * library's integers keep to ranges that are not known. */
static bool leaves_input(const Walk *walk, const Type *type)
{
    return !walk->application->state->target && !walk->access->allocates && !walk->access->value &&
           (walk->application->bound->contract->path || (type && type->kind == TYPE_FLOAT));
}

static void touch_element(const Walk *walk, Term *address)
{
    State *state = walk->application->state;
    const ContractAccess *access = walk->access;
    const Node *node = walk->actual->node;
    Location at = element_at(state, walk->actual, address, walk->size);
    at.is_volatile &=
        !contract_parameter(walk->application->bound->contract, access->pointer->argument)->is_atomic;
    unsigned trail = state->trail->len, first = state->target ? state->target->events->len : 0;
    Term *old = access->reads ? access_read(state, &at, node) : NULL;
    if (old && !access->adds)
        record_use(state, node, old);
    if (access->writes && walk->is_certain)
        access_write(state, &at, new_value(walk, &at, old), node);
    else if (access->writes)
        access_may_write(state, &at, false, node);
    if (access->adds && state->target)
        mark_updates(state, first, OP_ADD);
    for (unsigned i = trail; i < state->trail->len && !access->reads; i++)
        ((Store *)state->trail->pdata[i])->is_input = leaves_input(walk, at.type);
}

static void touch_runs(const Walk *walk, Term *pointer, Term *count, Term *step)
{
    State *state = walk->application->state;
    Terms *terms = state->terms;
    Term *guard = term_and(terms, state->guard, term_less(terms, terms->no, count));
    if (guard == terms->no)
        return;
    unsigned trail = state->trail->len;
    Iteration *iteration = count == terms->yes ? NULL : iteration_begin(state, walk->actual->node);
    if (iteration) {
        iteration->counter =
            iteration_counter(state, iteration, 0, MIN(count->high - 1, type_highest(&type_offset)));
        iteration->last = term_plus(terms, count, -1);
        iteration->is_exact = iteration->is_bounded = true;
        state->guard = term_and(terms, state->guard, term_less(terms, iteration->counter, count));
        iteration->guard = iteration->end_guard = state->guard;
        pointer = term_add(terms, pointer,
                           term_multiply(terms, iteration->counter, term_scale(terms, step, walk->size)));
    }
    Walk inner = *walk;
    inner.run = terms->yes;
    if (walk->run == terms->yes)
        touch_element(walk, pointer);
    else
        touch_runs(&inner, pointer, walk->run, terms->yes);
    if (iteration) {
        iteration_end(state, iteration, trail);
        iteration_leave(state, iteration);
    }
}

/* BLAS walks a vector with a negative increment from its far end, and so over the same elements. */
static void touch_vector(const Walk *walk, Term *pointer, Term *count, Term *step)
{
    State *state = walk->application->state;
    Terms *terms = state->terms;
    Term *guard = state->guard, *rises = term_at_most(terms, terms->no, step);
    for (int sign = 1; sign >= -1; sign -= 2) {
        state->guard = term_and(terms, guard, sign > 0 ? rises : term_not(terms, rises));
        touch_runs(walk, pointer, count, term_scale(terms, step, sign));
    }
    state->guard = guard;
}

/* The libraries refuse a leading dimension below the number of rows, and touch nothing then. */
static void touch_matrix(const Walk *walk, Term *pointer, Term *count, Term *step)
{
    State *state = walk->application->state;
    Terms *terms = state->terms;
    Term *is_valid = term_at_most(terms, walk->run, step);
    if (is_valid == terms->no)
        record_obstacle(state, walk->actual->node, REASON_UNKNOWN_CALL,
                        "a leading dimension in this call of `%s` is too small for its matrix",
                        walk->application->name);
    state->guard = term_and(terms, state->guard, is_valid);
    if (walk->run == step) { /* the columns lie end to end */
        Walk flat = *walk;
        flat.run = terms->yes;
        state->guard = term_and(terms, state->guard, term_less(terms, terms->no, step));
        touch_runs(&flat, pointer, term_multiply(terms, count, step), terms->yes);
    } else {
        touch_runs(walk, pointer, count, step);
    }
}

static void touch_onwards(const Walk *walk, Term *pointer)
{
    State *state = walk->application->state;
    const Node *node = walk->actual->node;
    Bytes bytes = {node,
                   pointer,
                   .limit = array_limit(state, node, 1),
                   .reads = walk->access->reads,
                   .writes = walk->access->writes,
                   .is_input = leaves_input(walk, NULL)};
    Term *contents = touch_bytes(state, &bytes);
    if (contents) {
        record_use(state, node, contents);
        g_ptr_array_add(walk->application->operands, contents);
    }
}

static void touch_anything(const Application *application, const ContractAccess *access, const char *what)
{
    State *state = application->state;
    if (access->writes) {
        record_obstacle(state, application->node, REASON_UNKNOWN_CALL, "`%s` may write %s", application->name,
                        what);
        access_anything(state, !access->pointer)->is_input = !state->target;
    }
    Event *event = access->writes ? NULL : record_event(state, EVENT_READ, application->node);
    if (event)
        event->at = location_anywhere(true);
    g_ptr_array_add(application->operands, state_fresh(state, TERM_OPAQUE, NULL));
}

/* One handle always holds the same arrays, so its first byte stands for them in a witness. */
static void touch_unknown_held(const Walk *walk)
{
    State *state = walk->application->state;
    if (walk->access->writes && walk->is_certain && state->target && walk->actual->type->element) {
        Location first = location_at(state, walk->actual->value, NULL);
        access_may_write(state, &first, false, walk->actual->node);
    }
    touch_anything(walk->application, walk->access,
                   "the arrays that its argument was made for, and it is not known which those are");
}

static Term *extent_value(const Application *application, const Amount *amount)
{
    Term *value = amount ? amount_value(application, amount, NULL) : application->state->terms->yes;
    return value ? as_offset(value) : NULL;
}

static void touch_extent(Walk *walk, Term *pointer)
{
    Application *application = walk->application;
    State *state = application->state;
    const ContractAccess *access = walk->access;
    Term *count = access->count ? extent_value(application, access->count) : NULL,
         *step = extent_value(application, access->step);
    Term *start = access->start ? extent_value(application, access->start) : state->terms->no;
    pointer = term_add(
        state->terms, pointer,
        term_scale(state->terms, start ? start : state_fresh(state, TERM_OPAQUE, &type_offset), walk->size));
    walk->run = extent_value(application, access->run);
    if (!count || !step || !walk->run) {
        touch_onwards(walk, pointer);
        return;
    }
    if (access->reads) { /* what a pure function's result depends on */
        Location all = location_spread(location_at(state, pointer, NULL));
        all.high = step == state->terms->yes && !access->run && count->high < G_MAXINT32
                       ? all.high + count->high * walk->size
                       : UNBOUNDED;
        g_ptr_array_add(application->operands,
                        application->bound->contract->is_pure && all.base && all.base->kind != TERM_SELECT
                            ? memory_peek(state, &all)
                            : state_fresh(state, TERM_OPAQUE, NULL));
    }
    if (access->run)
        touch_matrix(walk, pointer, count, step);
    else
        touch_vector(walk, pointer, count, step);
}

void perform_access(Application *application, const ContractAccess *access, unsigned argument)
{
    State *state = application->state;
    Term *guard = state->guard;
    require_amount(application, access->when);
    if (!access->is_certain && state->target)
        require_chance(state);
    const Actual *actual = access->pointer ? &application->actuals[argument] : NULL;
    bool is_held = actual && access->pointer->kind == AMOUNT_HELD;
    const HeldValue *held = is_held ? held_value(application, access->pointer) : NULL;
    Walk walk = {application, access, actual, .is_certain = access->is_certain};
    if (state->guard == state->terms->no) {
        state->guard = guard;
        return;
    }
    if (!actual) {
        touch_anything(application, access, "memory that its arguments do not show");
    } else if (is_held && (!held || held->size == 0)) {
        touch_unknown_held(&walk);
    } else if (is_held) {
        walk.size = held->size;
        touch_extent(&walk, thread_view(state, held->value));
    } else if (actual->type->element && actual->value != state->terms->no) {
        const BoundContract *bound = application->bound;
        const ContractParameter *parameter = contract_parameter(bound->contract, argument);
        walk.size = element_size(parameter, bound->letter, actual->type);
        /* An array keeps its type in a call, so the function may take it for bytes. */
        if (parameter->sort == SORT_ANY && actual->type->kind == TYPE_ARRAY && access->count &&
            state->target && bound->contract->path && !bound->contract->letter && walk.size > 1 &&
            parameter->is_counted && access->count->kind != AMOUNT_NUMBER) {
            walk.is_certain = false;
            require_chance(state);
        }
        touch_extent(&walk, actual->value);
    }
    state->guard = guard;
}
