#include "analysis/contracts/perform.h"

#include "analysis/contracts/footprint.h"
#include "analysis/effects/libc_call.h"
#include "analysis/memory/checkpoint.h"
#include "analysis/memory/operators.h"
#include "analysis/memory/own_buffer.h"
#include "analysis/memory/reliance.h"
#include "analysis/memory/thread_errno.h"
#include "frontend/ast/print.h"

static bool is_atomic(const Application *application, unsigned argument)
{
    return argument < application->count &&
           contract_parameter(application->bound->contract, argument)->is_atomic;
}

/* What no clause mentions may be read, and written unless that is ruled out. */
static void perform_unmentioned(Application *application, unsigned argument, bool writes)
{
    const BoundContract *bound = application->bound;
    const ContractParameter *parameter = contract_parameter(bound->contract, argument);
    const Actual *actual = &application->actuals[argument];
    const Type *element = actual->type->element;
    if (!element || element->kind == TYPE_FUNCTION || parameter->is_mentioned ||
        parameter->sort == SORT_HANDLE || is_passed_by_address(parameter, bound->letter, actual->type))
        return;
    const Object *object = base_object(address_base(actual->value));
    ContractAccess access = {.pointer = &(Amount){AMOUNT_ARGUMENT, .argument = argument},
                             .reads = true,
                             .writes = may_write_unmentioned(bound->contract, parameter) &&
                                       !element->is_const && !(object && object->is_constant),
                             .is_certain = bound->contract->is_listed};
    if (access.writes == writes)
        perform_access(application, &access, argument);
}

/* Those through atomic parameters or the others, and of these the ones that write or the others. */
static void perform_accesses(Application *application, bool atomic, bool writes)
{
    const Contract *contract = application->bound->contract;
    for (unsigned i = 0; i < contract->accesses->len; i++) {
        const ContractAccess *access = contract->accesses->pdata[i];
        unsigned argument = access->pointer ? access->pointer->argument : G_MAXUINT;
        if (access->writes != writes || is_atomic(application, argument) != atomic)
            continue;
        if (argument != ALL_THE_REST)
            perform_access(application, access, argument);
        for (unsigned j = contract->parameters->len; argument == ALL_THE_REST && j < application->count; j++)
            perform_access(application, access, j);
    }
    for (unsigned i = 0; i < application->count; i++)
        if (is_atomic(application, i) == atomic)
            perform_unmentioned(application, i, writes);
}

static void take_numbers(Application *application, bool atomic)
{
    for (unsigned i = 0; i < application->count; i++)
        if (is_atomic(application, i) == atomic)
            take_number(application, i);
}

static bool has_pointee(const Amount *amount)
{
    return amount && (amount->kind == AMOUNT_POINTEE || has_pointee(amount->operands[0]) ||
                      has_pointee(amount->operands[1]) || has_pointee(amount->operands[2]));
}

/* Of a function that only does `sets *p to *p + x` or the like, so that its calls commute; else OP_NONE. */
static Operator atomic_operator(const Application *application)
{
    const Contract *contract = application->bound->contract;
    const ContractAccess *store = contract->accesses->len == 1 ? contract->accesses->pdata[0] : NULL;
    const Amount *value = store && !store->when && !contract->when ? store->value : NULL;
    if (!value || value->kind != AMOUNT_OPERATOR || value->operands[0]->kind != AMOUNT_POINTEE ||
        value->operands[0]->argument != store->pointer->argument || has_pointee(value->operands[1]))
        return OP_NONE;
    if (value->op == OP_ADD || value->op == OP_SUBTRACT)
        return OP_ADD;
    return value->op >= OP_BIT_AND && value->op <= OP_BIT_XOR ? value->op : OP_NONE;
}

/* Sequential code has no use for atomic operations, so there they are as little modelled as `_Atomic` is. */
static void perform_atomically(Application *application)
{
    State *state = application->state;
    if (state->threads)
        state->threads->set_atomic(state, application->node, true);
    else
        record_obstacle(state, application->node, REASON_VOLATILE,
                        "`%s` is atomic, so the order of its calls may matter", application->name);
    /* What a thread learns from the result may order it behind another, as a lock does. */
    if (state->threads && node_value_is_used(application->node))
        record_wait(state);
    unsigned first = state->target ? state->target->events->len : 0;
    take_numbers(application, true);
    perform_accesses(application, true, false);
    perform_accesses(application, true, true);
    if (state->target && !node_value_is_used(application->node))
        mark_updates(state, first, atomic_operator(application));
    if (state->threads)
        state->threads->set_atomic(state, application->node, false);
    if (!state->threads && state->target) {
        g_ptr_array_set_size(state->target->events, (int)first);
        state->target->has_unseen_writes = true;
    }
}

/* Each contract has a byte of its own for witnesses, and may share the others'. */
static void use_hidden_state(const Application *application)
{
    State *state = application->state;
    const Contract *contract = application->bound->contract;
    Location all =
        location_spread(location_of_object(state, object_of_hidden_state(state, STATE_CONTRACTS), NULL));
    all.high = UNBOUNDED;
    Term *own = term_plus(state->terms, all.address, 2 * (Wide)contract->line + (contract->path != NULL));
    bool is_certain = contract->threads == THREADS_UNSAFE && !application->bound->is_tamed;
    for (unsigned i = !is_certain; i < 2; i++) {
        Event *event = record_event(state, EVENT_WRITE, application->node);
        if (event) {
            event->at = i == 0 ? location_at(state, own, NULL) : all;
            event->is_partial = true;
        }
    }
}

static void perform_effects(Application *application)
{
    State *state = application->state;
    const Contract *contract = application->bound->contract;
    Term *guard = state->guard;
    bool has_atomics = false;
    for (unsigned i = 0; i < application->count; i++) {
        has_atomics |= is_atomic(application, i);
        if (contract_parameter(contract, i)->is_kept)
            record_escape(state, application->actuals[i].value);
    }
    take_numbers(application, false);
    require_amount(application, contract->when);
    perform_accesses(application, false, false);
    if (has_atomics)
        perform_atomically(application);
    perform_accesses(application, false, true);
    state->guard = guard;
    if (contract->threads != THREADS_SAFE)
        use_hidden_state(application);
}

static Term *new_holder(const Application *application)
{
    State *state = application->state;
    const BoundContract *bound = application->bound;
    Term *address = allocate(state);
    Object *object = base_object(address);
    for (unsigned i = 0; object && i < bound->contract->held->len; i++) {
        const NamedAmount *named = bound->contract->held->pdata[i];
        const Actual *actual =
            named->amount->kind == AMOUNT_ARGUMENT ? &application->actuals[named->amount->argument] : NULL;
        HeldValue held = {named->name, amount_value(application, named->amount, NULL), 0};
        if (actual && actual->type->element)
            held.size = element_size(contract_parameter(bound->contract, named->amount->argument),
                                     bound->letter, actual->type);
        object->held = object->held ? object->held : arena_list(state->arena);
        if (held.value)
            g_ptr_array_add(object->held, arena_copy(state->arena, &held, sizeof held));
    }
    return address;
}

/* Outside of the judged code, a function of the project's is as free to choose its result as a caller is. */
static Term *some_result(const Application *application, const Function *function)
{
    State *state = application->state;
    const Contract *contract = application->bound->contract;
    const Type *type = application->node->type;
    Term **operands = (Term **)application->operands->pdata;
    unsigned count = application->operands->len;
    if (contract->is_pure && function)
        return term_apply(state->terms, APPLY_CALL, type, function, operands, count);
    if (!state->target && contract->path && !(function && (function->is_library || function->body)))
        return state_fresh(state, TERM_INPUT, type);
    Term *result =
        state_derived(state, type, term_apply(state->terms, APPLY_OTHER, NULL, NULL, operands, count));
    if (function && type_is_scalar(type) && !contract->path)
        library_range(function, &result->low, &result->high);
    return result;
}

static Term *result_of(const Application *application, const Function *function)
{
    State *state = application->state;
    const Contract *contract = application->bound->contract;
    const Node *call = application->node;
    Term *value = contract->result ? amount_value(application, contract->result, NULL) : NULL;
    if (value)
        return call->type->element ? value : convert(state, value, &type_offset, call->type);
    if (contract->returns == RETURNS_NEW)
        return new_holder(application);
    if (contract->returns == RETURNS_OWN_BUFFER)
        return own_buffer(state, call, application->name);
    if (contract->returns != RETURNS_NEVER)
        return some_result(application, function);
    stop_program(state, call, function ? function : &(Function){.name = application->name});
    return state->terms->no;
}

Term *call_by_contract(State *state, const BoundContract *bound, const Function *function, const Node *call,
                       Term **arguments, GPtrArray *subscripts)
{
    const Contract *contract = bound->contract;
    const char *name = function ? function->name : spell_node(state->arena, call->children[0]);
    const char *misfit =
        bound->misfit || callee_of(call) ? bound->misfit : call_misfit(state->arena, bound, call);
    if (misfit) {
        record_obstacle(state, call, REASON_UNKNOWN_CALL, "%s contract for `%s` does not fit: %s",
                        contract->path ? "the" : "the library's", name, misfit);
        return NULL;
    }
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    Application application = {
        state, bound, call, name, ARENA_NEW(state->arena, Actual, call->count), call->count - 1, operands};
    for (unsigned i = 0; i < application.count; i++) {
        application.actuals[i] =
            (Actual){call->children[i + 1], call->children[i + 1]->type, arguments[i], NULL};
        g_ptr_array_add(operands, arguments[i]);
    }
    rely_on(state, contract);
    if (function && state->visitor && state->visitor->followed && state->visitor->followed[function->index])
        state->visitor->missed[function->index] = true;
    unsigned trail = state->trail->len;
    state->subscripts = subscripts;
    perform_effects(&application);
    state->subscripts = NULL;
    /* What the function writes may depend on any argument. */
    if (state->trail->len > trail)
        record_use(
            state, call,
            term_apply(state->terms, APPLY_OTHER, NULL, NULL, (Term **)operands->pdata, operands->len));
    if (contract_sets_errno(contract))
        errno_may_be_set(state, call);
    Term *result = result_of(&application, function);
    if (function && function->is_noreturn && contract->returns != RETURNS_NEVER)
        stop_program(state, call, function);
    return result;
}
