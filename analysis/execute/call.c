#include "analysis/execute/call.h"

#include "analysis/execute/expression.h"
#include "analysis/execute/jump.h"
#include "analysis/execute/libc_call.h"
#include "analysis/execute/lvalue.h"
#include "analysis/execute/recursion.h"
#include "analysis/execute/statement.h"
#include "analysis/facts/mod_ref.h"
#include "analysis/memory/access.h"
#include "analysis/memory/operators.h"

/* Sizes in nodes. Outside the judged loop, only small functions are worth running. */
enum { MAX_SIZE_AROUND = 150, MAX_SIZE_WITHIN = 20000, MAX_FRAMES = 12 };

static bool is_followed(const Machine *machine, const Function *function)
{
    return machine->visitor && machine->visitor->followed && machine->visitor->followed[function->index];
}

static bool can_be_run(const Machine *machine, const Function *function, const Node *call)
{
    return machine->usage->functions[function->index].is_regular && !function->is_variadic &&
           function->parameters->len == call->count - 1;
}

static bool is_self_contained(const Summary *summary)
{
    return !summary->reads_pointees && !summary->has_effects &&
           summary->reads->len + summary->writes->len == 0;
}

/* A recursion that touches no memory is better left to its summary. */
static bool is_plain_recursion(const Machine *machine, const Function *function)
{
    if (!machine->target || machine->frame == machine->target->frame || machine->frame->function != function)
        return false;
    return !is_self_contained(usage_summary(machine->usage, function));
}

static bool runs_in_place(const Machine *machine, const Function *function)
{
    unsigned frames = 0;
    for (const Frame *frame = machine->frame; frame; frame = frame->caller, frames++)
        if (frame->function == function)
            return false;
    unsigned size = function->body->last - function->body->first;
    if (machine->target || machine->team || is_followed(machine, function))
        return size <= MAX_SIZE_WITHIN && frames < MAX_FRAMES;
    return size <= MAX_SIZE_AROUND && frames < MAX_FRAMES / 2;
}

static void run_body(Machine *machine, Term **arguments)
{
    const Function *function = machine->frame->function;
    Control before = control_now(machine);
    for (unsigned i = 0; i < function->parameters->len; i++) {
        const Variable *parameter = function->parameters->pdata[i];
        object_of_variable(machine, parameter)->birth = ++machine->clock;
        define_variable(machine, parameter, arguments[i], function->body);
    }
    execute(machine, function->lengths);
    execute(machine, function->body);
    land_at(machine, function->body);
    control_rejoin(machine, before);
}

typedef struct {
    const Function *function;
    Term **arguments;
} Start;

static void start_function(Machine *machine, const void *data)
{
    const Start *start = data;
    machine_enter(machine, start->function, NULL);
    if (machine->target)
        machine->target->frame = machine->frame;
    run_body(machine, start->arguments);
    machine_leave(machine);
}

void execute_function(Machine *machine, const Function *function, bool in_team)
{
    Term **arguments = ARENA_NEW(machine->arena, Term *, function->parameters->len);
    for (unsigned i = 0; i < function->parameters->len; i++)
        arguments[i] =
            machine_fresh(machine, TERM_INPUT, ((const Variable *)function->parameters->pdata[i])->type);
    machine->has_inputs = true;
    Start start = {function, arguments};
    if (in_team)
        machine->threads->execute_region(
            machine, &(Region){NULL, OMP_PARALLEL, function->body, start_function, &start});
    else
        start_function(machine, &start);
}

Term *call_in_frame(Machine *machine, const Function *function, const Node *call, Term **arguments,
                    Recursion *recursion)
{
    const Visitor *visitor = machine->visitor;
    if (!is_followed(machine, function))
        machine->visitor = NULL;
    machine_enter(machine, function, call);
    machine->frame->arguments = arguments;
    machine->frame->recursion = recursion;
    Location result = location_of_object(machine, machine->frame->result, function->result);
    result.is_volatile = false;
    run_body(machine, arguments);
    Term *value =
        function->result->kind == TYPE_VOID ? machine->terms->no : access_read(machine, &result, call);
    machine_leave(machine);
    machine->visitor = visitor;
    return convert(machine, value, function->result, call->type);
}

static Term *applied(Machine *machine, const Function *function, const Node *call, Term **arguments)
{
    return term_apply(machine->terms, APPLY_CALL, call->type, function, arguments, call->count - 1);
}

/* A read of whatever a pointer may lead to. */
static void read_anywhere(Machine *machine, const Node *call, bool is_everything)
{
    Event *event = record_event(machine, EVENT_READ, call);
    if (event)
        event->at = location_anywhere(is_everything);
}

static Term *call_unseen(Machine *machine, const Function *function, const Node *call, Term **arguments)
{
    if (function && function->is_const)
        return applied(machine, function, call, arguments);
    if (function && function->is_pure) {
        read_anywhere(machine, call, true);
        return machine_derived(machine, call->type, applied(machine, function, call, arguments));
    }
    if (!function)
        record_obstacle(machine, call, REASON_INDIRECT_CALL, "it is not known which function this calls");
    else if (function->body)
        record_obstacle(machine, call, REASON_UNKNOWN_CALL, "the linker may replace the weak function `%s`",
                        function->name);
    else
        record_obstacle(machine, call, REASON_UNKNOWN_CALL,
                        "`%s` is defined elsewhere, and may have side effects", function->name);
    /* Before the judged loop, unseen code is as free to choose values as an unseen caller is. */
    access_anything(machine, true)->is_input = !machine->target;
    if (!function || !function->is_malloc)
        return machine_fresh(machine, machine->target ? TERM_OPAQUE : TERM_INPUT, call->type);
    return allocate(machine);
}

static Term *call_by_summary(Machine *machine, const Function *function, const Node *call, Term **arguments)
{
    const Summary *summary = usage_summary(machine->usage, function);
    if (summary->is_opaque || summary->has_effects || summary->writes_pointees || summary->writes->len > 0 ||
        (summary->has_directives && machine->threads))
        record_obstacle(machine, call, REASON_COMPLEX_CALL,
                        "`%s` has side effects, and is too large, recursive or irregular to follow",
                        function->name);
    if (summary->is_opaque || summary->writes_pointees)
        access_anything(machine, summary->is_opaque);
    for (unsigned i = 0; i < summary->writes->len; i++) {
        Location at = location_of_variable(machine, summary->writes->pdata[i]);
        memory_put(machine, &at, NULL);
        if (machine->target)
            machine->target->has_unseen_writes = true;
    }
    for (unsigned i = 0; i < summary->reads->len; i++) {
        Event *event = record_event(machine, EVENT_READ, call);
        if (event)
            event->at = location_of_variable(machine, summary->reads->pdata[i]);
    }
    if (summary->reads_pointees)
        read_anywhere(machine, call, false);
    Term *result = applied(machine, function, call, arguments);
    if (!summary->is_opaque && is_self_contained(summary) && call->type->kind != TYPE_POINTER)
        return result;
    return machine_derived(machine, call->type, result);
}

/* An array argument's subscripts stay within bounds, which the pointer that it becomes no longer shows. */
static Term *evaluate_argument(Machine *machine, const Node *argument, GPtrArray *subscripts)
{
    const Node *bare = node_bare(argument);
    bool takes_address =
        bare->kind == NODE_UNARY && bare->op == OP_ADDRESS && bare->children[0]->kind == NODE_INDEX;
    if (!argument->type->element ||
        !(takes_address || (bare->kind == NODE_INDEX && bare->type->kind == TYPE_ARRAY)))
        return evaluate(machine, argument);
    Location at = locate(machine, takes_address ? bare->children[0] : bare);
    g_ptr_array_add(subscripts, (void *)at.subscripts);
    return location_pointer(machine, &at);
}

static const Function *evaluate_callee(Machine *machine, const Node *call)
{
    const Term *callee = evaluate(machine, call->children[0]);
    return callee->kind == TERM_APPLY && callee->value == APPLY_FUNCTION ? callee->data : NULL;
}

Term *evaluate_call(Machine *machine, const Node *call)
{
    if (call->count == 0) {
        execute_opaque(machine, call);
        return machine_fresh(machine, TERM_OPAQUE, call->type);
    }
    const Function *function = evaluate_callee(machine, call);
    Term **arguments = ARENA_NEW(machine->arena, Term *, call->count);
    GPtrArray *subscripts = arena_list(machine->arena);
    for (unsigned i = 1; i < call->count; i++)
        arguments[i - 1] = evaluate_argument(machine, call->children[i], subscripts);
    const LibraryFunction *known = function ? library_find(function) : NULL;
    bool is_seen = function && function->body && !function->is_replaceable;
    Term *answer = function && machine->threads
                       ? machine->threads->evaluate_runtime(machine, call, function, arguments)
                       : NULL;
    if (answer)
        return answer;
    if (known && builtin_fits(call, known))
        return evaluate_builtin(machine, call, function, arguments, subscripts);
    if (is_seen && can_be_run(machine, function, call)) {
        for (unsigned i = 0; i < function->parameters->len; i++)
            arguments[i] = convert(machine, arguments[i], call->children[i + 1]->type,
                                   ((const Variable *)function->parameters->pdata[i])->type);
        if (is_plain_recursion(machine, function))
            return machine->frame->recursion ? recursion_step(machine, call, arguments)
                                             : call_recursively(machine, function, call, arguments);
        if (runs_in_place(machine, function)) {
            machine->subscripts = subscripts;
            return call_in_frame(machine, function, call, arguments, NULL);
        }
    }
    if (function && is_followed(machine, function))
        machine->visitor->missed[function->index] = true;
    for (unsigned i = 0; i + 1 < call->count; i++)
        record_escape(machine, arguments[i]);
    Term *value = is_seen ? call_by_summary(machine, function, call, arguments)
                          : call_unseen(machine, function, call, arguments);
    if (function && function->is_noreturn)
        stop_program(machine, call, function);
    return value;
}
