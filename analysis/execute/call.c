#include "analysis/execute/call.h"

#include "analysis/control/jump.h"
#include "analysis/effects/call_extents.h"
#include "analysis/effects/call_summary.h"
#include "analysis/effects/libc_call.h"
#include "analysis/effects/task_recursion.h"
#include "analysis/execute/argument_lists.h"
#include "analysis/execute/comparison_call.h"
#include "analysis/execute/expression.h"
#include "analysis/execute/indirect_call.h"
#include "analysis/execute/lvalue.h"
#include "analysis/execute/recursion.h"
#include "analysis/execute/statement.h"
#include "analysis/facts/bound_contract.h"
#include "analysis/facts/mod_ref.h"
#include "analysis/memory/access.h"
#include "analysis/memory/operators.h"

/* Sizes in nodes. Outside the judged loop, only small functions are worth running. */
enum { MAX_SIZE_AROUND = 150, MAX_SIZE_WITHIN = 20000, MAX_FRAMES = 12 };

/* Weights, above which another file's function is left to its summary: any, one that leads to code that is
 * not in sight, and one that comes after a proof has been lost. */
enum { MAX_WEIGHT = 50000, MAX_OPAQUE_WEIGHT = 6000, MAX_WEIGHT_FOR_WITNESS = 400 };

static bool is_followed(const State *state, const Function *function)
{
    return state->visitor && state->visitor->followed && state->visitor->followed[function->index];
}

static bool has_its_arguments(const Function *function, const Node *call)
{
    return function->is_variadic ? function->parameters->len < call->count
                                 : function->parameters->len == call->count - 1;
}

/* A recursion that touches no memory is better left to its summary. */
static bool is_plain_recursion(const State *state, const Function *function)
{
    if (!state->target || state->frame == state->target->frame || state->frame->function != function ||
        function->is_variadic)
        return false;
    return !is_self_contained(usage_mod_ref(state->usage, function));
}

/* Other files bring whole solvers into sight, and no loop is judged in them. An allocator's summary says all
 * that matters of it, and no guard of its own gets into the result. */
static bool is_worth_importing(const State *state, const Function *function)
{
    const ModRef *mod_ref = usage_mod_ref(state->usage, function);
    if (!state->target && (is_allocator(function, mod_ref) || (mod_ref->has_directives && !state->team)))
        return false;
    if (!state->target && !state->team)
        return !mod_ref->is_opaque || mod_ref->weight <= MAX_WEIGHT_FOR_WITNESS;
    if (state->target && state->target->has_unseen_writes && !is_allocator(function, mod_ref) &&
        !mod_ref->has_directives)
        return mod_ref->weight <= MAX_WEIGHT_FOR_WITNESS;
    return mod_ref->weight <= (mod_ref->is_opaque ? MAX_OPAQUE_WEIGHT : MAX_WEIGHT);
}

static bool runs_in_place(const State *state, const Function *function)
{
    unsigned frames = 0;
    for (const Frame *frame = state->frame; frame; frame = frame->caller, frames++)
        if (frame->function == function)
            return false;
    unsigned size = function->body->last - function->body->first;
    if (is_followed(state, function))
        return size <= MAX_SIZE_WITHIN && frames < MAX_FRAMES;
    bool fits = state->target || state->team ? size <= MAX_SIZE_WITHIN && frames < MAX_FRAMES
                                             : size <= MAX_SIZE_AROUND && frames < MAX_FRAMES / 2;
    return fits && (!function->is_imported || is_worth_importing(state, function));
}

static void run_body(State *state, Term **arguments)
{
    const Function *function = state->frame->function;
    Control before = control_now(state);
    for (unsigned i = 0; i < function->parameters->len; i++) {
        const Variable *parameter = function->parameters->pdata[i];
        object_of_variable(state, parameter)->birth = ++state->clock;
        define_variable(state, parameter, arguments[i], function->body);
    }
    execute(state, function->lengths);
    execute(state, function->body);
    land_at(state, function->body);
    control_rejoin(state, before);
}

typedef struct {
    const Function *function;
    Term **arguments;
} Start;

static void start_function(State *state, const void *data)
{
    const Start *start = data;
    state_enter(state, start->function, NULL);
    if (state->target)
        state->target->frame = state->frame;
    run_body(state, start->arguments);
    state_leave(state);
}

static const char argument_count;

bool is_argument_count(const Term *term)
{
    return term->kind == TERM_INPUT && term->data == &argument_count;
}

/* argc is not negative (C11 5.1.2.2.1p2), unless the program calls main itself. */
static Term *input_for(State *state, const Function *function, unsigned at)
{
    const Type *type = ((const Variable *)function->parameters->pdata[at])->type;
    const FunctionUse *use = &state->usage->functions[function->index];
    if (at > 0 || !g_str_equal(function->name, "main") || !type_is_integer(type) || use->call_count > 0 ||
        use->is_pointed_to)
        return state_fresh(state, TERM_INPUT, type);
    return term_intern(state->terms, (Term){.kind = TERM_INPUT,
                                            .data = &argument_count,
                                            .type = type,
                                            .value = ++state->clock,
                                            .high = type_highest(type)});
}

void execute_function(State *state, const Function *function, bool in_team)
{
    Term **arguments = ARENA_NEW(state->arena, Term *, function->parameters->len);
    for (unsigned i = 0; i < function->parameters->len; i++)
        arguments[i] = input_for(state, function, i);
    state->has_inputs = true;
    Start start = {function, arguments};
    if (in_team)
        state->threads->execute_region(state,
                                       &(Region){NULL, OMP_PARALLEL, function->body, start_function, &start});
    else
        start_function(state, &start);
}

Term *call_in_frame(State *state, const Function *function, const Node *call, Term **arguments,
                    Recursion *recursion)
{
    const Visitor *visitor = state->visitor;
    if (!is_followed(state, function))
        state->visitor = NULL;
    state_enter(state, function, call);
    state->frame->arguments = arguments;
    state->frame->recursion = recursion;
    Location result = location_of_object(state, state->frame->result, function->result);
    result.is_volatile = false;
    run_body(state, arguments);
    Term *value = function->result->kind == TYPE_VOID ? state->terms->no : access_read(state, &result, call);
    state_leave(state);
    state->visitor = visitor;
    return convert(state, value, function->result, call->type);
}

static Term *applied(State *state, const Function *function, const Node *call, Term **arguments)
{
    return term_apply(state->terms, APPLY_CALL, call->type, function, arguments, call->count - 1);
}

/* A read of whatever a pointer may lead to. */
static void read_anywhere(State *state, const Node *call, bool is_everything)
{
    Event *event = record_event(state, EVENT_READ, call);
    if (event)
        event->at = location_anywhere(is_everything);
}

/* The members of a record that the library fills, such as a `struct tm`, are not free to be anything. */
static void fill_records(State *state, const Node *call, Term **arguments)
{
    for (unsigned i = 0; i + 1 < call->count; i++) {
        const Object *object = base_object(address_base(arguments[i]));
        if (object && object->variable && object->variable->type->kind == TYPE_RECORD &&
            !object->is_constant) {
            Location whole = location_at(state, object->address, object->variable->type);
            memory_put(state, &whole, NULL);
        }
    }
}

static Term *call_unseen(State *state, const Function *function, const Node *call, Term **arguments)
{
    bool is_believed = function && attributes_are_believed(function);
    if (is_believed && function->is_const)
        return applied(state, function, call, arguments);
    if (is_believed && function->is_pure) {
        read_anywhere(state, call, true);
        return state_derived(state, call->type, applied(state, function, call, arguments));
    }
    if (!function)
        record_obstacle(state, call, REASON_INDIRECT_CALL, "it is not known which function this calls");
    else if (function->unmodelled)
        record_obstacle(state, call, REASON_UNKNOWN_CALL, "the attribute `%s` of `%s` is not modelled",
                        function->unmodelled, function->name);
    else if (function->body)
        record_obstacle(state, call, REASON_UNKNOWN_CALL, "the linker may replace the weak function `%s`",
                        function->name);
    else
        record_absence(state, call, function);
    /* Before the judged loop, unseen code is as free to choose values as an unseen caller is. */
    access_anything(state, true)->is_input = !state->target;
    if (function && function->is_library && !state->target)
        fill_records(state, call, arguments);
    if (is_believed && function->body && !function->is_malloc && !state->target)
        return linked_value(state, call->type);
    /* The library's results keep to ranges, which are not all known. */
    bool is_free =
        !state->target && !(function && function->is_library && !g_str_has_suffix(function->name, "getenv"));
    if (is_believed && function->is_malloc)
        return allocate(state);
    Term *result = state_fresh(state, is_free ? TERM_INPUT : TERM_OPAQUE, call->type);
    if (state->target && state->guard != state->terms->no && !(function && function->is_library))
        ((Event *)state->target->events->pdata[state->target->events->len - 1])->answer = result;
    return result;
}

static bool is_summarised(const Function *function)
{
    return function && function->body && !function->is_replaceable;
}

/* Whichever of the functions it goes to, the call does no more than all of them together. */
static Term *call_with_variants(State *state, const Function *base, const Node *call, Term **arguments)
{
    if (is_followed(state, base))
        state->visitor->missed[base->index] = true;
    for (unsigned i = 0; i + 1 < call->count; i++)
        record_escape(state, arguments[i]);
    for (unsigned i = 0; i <= base->variants->len; i++) {
        const Function *function = i < base->variants->len ? base->variants->pdata[i] : base;
        if (is_summarised(function) && (function == base || !function->variants)) {
            call_by_summary(state, function, call, arguments);
            continue;
        }
        record_obstacle(state, call, REASON_UNKNOWN_CALL,
                        "`declare variant` may send this call of `%s` to another function", base->name);
        access_anything(state, true);
    }
    return state_fresh(state, TERM_OPAQUE, call->type);
}

/* For a call that is not run. */
static void hand_over(State *state, const Function *function, const Node *call, Term **arguments)
{
    if (function && is_followed(state, function))
        state->visitor->missed[function->index] = true;
    for (unsigned i = 0; i + 1 < call->count; i++)
        record_escape(state, arguments[i]);
}

static Term *end_path(State *state, const Node *call)
{
    state->stops++;
    state->guard = state->terms->no;
    return state_fresh(state, TERM_OPAQUE, call->type);
}

static Term *run_or_summarise(State *state, const Function *function, const Node *call, Term **arguments,
                              GPtrArray *subscripts)
{
    if (state->usage->functions[function->index].is_regular && has_its_arguments(function, call)) {
        unsigned depth = task_recursion_depth(state, function);
        if (depth > 0 && state->target->unrolls)
            return depth == 1 ? call_in_frame(state, function, call, arguments, NULL) : end_path(state, call);
        if (depth == 0 && is_plain_recursion(state, function))
            return state->frame->recursion ? recursion_step(state, call, arguments)
                                           : call_recursively(state, function, call, arguments);
        if (runs_in_place(state, function)) {
            state->subscripts = subscripts;
            return call_in_frame(state, function, call, arguments, NULL);
        }
    }
    hand_over(state, function, call, arguments);
    Term *value = call_by_summary(state, function, call, arguments);
    if (function->is_noreturn)
        stop_program(state, call, function);
    return value;
}

static Term *call_seen(State *state, const Function *function, const Node *call, Term **arguments,
                       GPtrArray *subscripts)
{
    const ModRef *mod_ref = usage_mod_ref(state->usage, function);
    if (mod_ref->never_returns && !is_followed(state, function)) {
        stop_program(state, call, function);
        return state_fresh(state, TERM_OPAQUE, call->type);
    }
    bool fits = has_its_arguments(function, call);
    for (unsigned i = 0; fits && i < function->parameters->len; i++)
        arguments[i] = convert(state, arguments[i], call->children[i + 1]->type,
                               ((const Variable *)function->parameters->pdata[i])->type);
    MadeCall made = {
        function,    call, arguments, state->guard, state->target ? state->target->events->len : 0,
        state->clock};
    unsigned tasks_made = state->tasks_made;
    Term *value = run_or_summarise(state, function, call, arguments, subscripts);
    /* One extent for all of a call would lose which of its tasks touches what. */
    bool has_run_tasks = state->tasks_made != tasks_made &&
                         (task_recursion_depth(state, function) == 0 || state->target->unrolls);
    if (state->target && fits && !state->frame->recursion && !has_run_tasks)
        bound_accesses(state, &made);
    return value;
}

/* An array argument's subscripts stay within bounds, which the pointer that it becomes no longer shows. */
static Term *evaluate_argument(State *state, const Node *argument, GPtrArray *subscripts)
{
    const Node *bare = node_bare(argument);
    bool takes_address =
        bare->kind == NODE_UNARY && bare->op == OP_ADDRESS && bare->children[0]->kind == NODE_INDEX;
    if (!argument->type->element ||
        !(takes_address || (bare->kind == NODE_INDEX && bare->type->kind == TYPE_ARRAY)))
        return evaluate(state, argument);
    Location at = locate(state, takes_address ? bare->children[0] : bare);
    g_ptr_array_add(subscripts, (void *)at.subscripts);
    return location_pointer(state, &at);
}

static Term *call_function(State *state, const Function *function, const Node *call, Term **arguments,
                           GPtrArray *subscripts)
{
    if (call->chosen && state->threads && (call->chosen == function || !call->chosen->variants))
        function = call->chosen;
    else if (function && function->variants)
        return call_with_variants(state, function, call, arguments);
    const LibraryFunction *known = function ? library_find(function) : NULL;
    bool is_seen = function && function->body && !function->is_replaceable && !function->unmodelled;
    Term *answer = function && state->threads
                       ? state->threads->evaluate_runtime(state, call, function, arguments)
                       : NULL;
    const BoundContract *bound = function ? function->contract : call->contract;
    if (!answer && bound)
        answer = bound->call(state, bound, function, call, arguments, subscripts);
    if (answer)
        return answer;
    if (known && libc_call_fits(call, known))
        return evaluate_libc_call(state, call, function, arguments, subscripts);
    answer = evaluate_list_call(state, call, arguments);
    answer = answer ? answer : evaluate_comparison_call(state, call, arguments, call_function);
    if (answer)
        return answer;
    if (is_seen)
        return call_seen(state, function, call, arguments, subscripts);
    hand_over(state, function, call, arguments);
    Term *value = call_unseen(state, function, call, arguments);
    if (function && function->is_noreturn)
        stop_program(state, call, function);
    return value;
}

Term *evaluate_call(State *state, const Node *call)
{
    if (call->count == 0) {
        execute_opaque(state, call);
        return state_fresh(state, TERM_OPAQUE, call->type);
    }
    Term *callee = evaluate(state, call->children[0]);
    Term **arguments = ARENA_NEW(state->arena, Term *, call->count);
    GPtrArray *subscripts = arena_list(state->arena);
    for (unsigned i = 1; i < call->count; i++)
        arguments[i - 1] = evaluate_argument(state, call->children[i], subscripts);
    return callee_of(call) ? call_function(state, callee_of(call), call, arguments, subscripts)
                           : call_through(state, callee, call, arguments, subscripts, call_function);
}
