/* The body runs once for any arguments, and each of its accesses is held to the clauses. */
#include "analysis/contracts/verify.h"

#include "analysis/contracts/amount.h"
#include "analysis/control/iteration.h"
#include "analysis/execute/call.h"
#include "analysis/execute/call_contexts.h"
#include "analysis/facts/mod_ref.h"
#include "analysis/memory/reliance.h"
#include "analysis/witness/message.h"
#include "frontend/ast/print.h"

typedef struct {
    Application application;
    const Contract *contract;
    const Function *function;
    const Node *use;  /* where a breach in another file is shown; or NULL */
    bool is_obscure;  /* so far, something has happened that is not modelled, such as taking a lock */
    bool is_doubtful; /* the body may well do more than the contract says */
    bool is_broken;
} Trial;

static const char *other_line(const Program *program, const Node *node)
{
    g_autofree char *name = g_path_get_basename(node->place.file->path);
    return arena_printf(program->arena, "line %u of %s", node->place.line, name);
}

static void breach(Trial *trial, const Node *node, const char *format, ...) G_GNUC_PRINTF(3, 4);

static void breach(Trial *trial, const Node *node, const char *format, ...)
{
    const Program *program = trial->application.state->program;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Node *shown = node->place.file->is_imported ? trial->use : node;
    if (shown)
        break_contract(program, trial->contract, shown,
                       shown == node
                           ? text
                           : arena_printf(program->arena, "%s, in %s", text, other_line(program, node)));
    trial->is_broken = true;
}

/* An access in a callee of another file is shown at the call that leads there. */
static void breach_by(Trial *trial, const Event *event, const char *remark)
{
    const Node *node = event->node;
    for (const Frame *frame = event->frame;
         node->place.file != trial->function->body->place.file && frame->call; frame = frame->caller)
        node = frame->call;
    const Object *object = base_object(event->at.base);
    bool is_state = object && object->hidden != STATE_NONE;
    breach(trial, node, "`%s` %s `%s`%s", trial->function->name,
           is_state                     ? "calls"
           : event->kind == EVENT_WRITE ? "writes"
                                        : "reads",
           spell_node(trial->application.state->arena,
                      is_state && event->node->kind == NODE_CALL ? event->node->children[0] : event->node),
           remark);
}

static bool allows_anything(const Contract *contract, bool writes)
{
    for (unsigned i = 0; i < contract->accesses->len; i++) {
        const ContractAccess *access = contract->accesses->pdata[i];
        if ((!access->pointer || access->pointer->kind == AMOUNT_HELD) && (access->writes || !writes))
            return true;
    }
    return false;
}

static Term *exact_value(const Trial *trial, const Amount *amount)
{
    Term *value =
        amount ? amount_value(&trial->application, amount, NULL) : trial->application.state->terms->yes;
    return value ? as_offset(value) : NULL;
}

/* That the bytes lie between the first and the last that the clause covers. */
static Term *lies_within(const Trial *trial, const ContractAccess *access, unsigned argument,
                         const Event *event)
{
    const Application *application = &trial->application;
    Terms *terms = application->state->terms;
    Term *offset = location_offset(application->state, &event->at), *when = exact_value(trial, access->when);
    int64_t size = element_size(contract_parameter(trial->contract, argument), application->bound->letter,
                                application->actuals[argument].type);
    Term *start = access->start ? exact_value(trial, access->start) : terms->no;
    if (!start)
        return terms->yes;
    offset = term_subtract(terms, offset, term_scale(terms, start, size));
    Term *within =
        term_and(terms, when ? term_truth(terms, when) : terms->yes, term_at_most(terms, terms->no, offset));
    Term *count = access->count ? exact_value(trial, access->count) : NULL,
         *step = exact_value(trial, access->step), *run = exact_value(trial, access->run);
    if (!count || !step || !run)
        return within;
    Term *elements = term_add(terms, term_multiply(terms, term_plus(terms, count, -1), step), run);
    within = term_and(
        terms, within,
        term_at_most(terms, term_plus(terms, offset, event->at.size), term_scale(terms, elements, size)));
    if (!access->run && step->kind == TERM_CONSTANT && step->value > 1)
        within = term_and(terms, within,
                          term_less(terms, term_divide(terms, TERM_MODULO, offset, step->value * size),
                                    term_constant(terms, size)));
    return access->step ? term_or(terms, term_less(terms, step, run), within) : within;
}

static bool is_not_chosen(const Term *term, const void *data)
{
    (void)data;
    if (term->kind == TERM_COUNTER)
        return term->iteration && !term->iteration->is_exact;
    if (term->kind == TERM_LOAD)
        return term->data || term->iteration;
    return (term_is_leaf(term) && term->kind != TERM_INPUT && term->kind != TERM_RESTRICT) ||
           term->kind == TERM_APPLY;
}

static Term *as_running(Terms *terms, Term *term, void *data)
{
    (void)data;
    return term->kind == TERM_RUNNING && term->iteration->is_exact ? terms->yes : NULL;
}

/* Whether some arguments surely make the condition hold. */
static bool can_be_shown(Trial *trial, Term *condition)
{
    State *state = trial->application.state;
    condition = term_rewrite(state->terms, condition, as_running, NULL);
    if (term_find(state->terms, condition, is_not_chosen, NULL))
        return false;
    g_autoptr(GHashTable) example = solver_example(state->solver, condition);
    if (!example)
        return false;
    return condition == state->terms->yes ||
           with_values(state->terms, condition, example) == state->terms->yes;
}

/* Whether any clause lets the function do so through the argument. `within` gains where. */
static bool is_allowed(const Trial *trial, unsigned argument, const Event *event, Term **within)
{
    const Contract *contract = trial->contract;
    const ContractParameter *parameter = contract_parameter(contract, argument);
    Terms *terms = trial->application.state->terms;
    bool writes = event->kind == EVENT_WRITE;
    bool is_found = (!writes && parameter->is_followed) ||
                    (!parameter->is_mentioned && (!writes || may_write_unmentioned(contract, parameter)));
    *within = is_found ? terms->yes : terms->no;
    for (unsigned i = 0; i < contract->accesses->len; i++) {
        const ContractAccess *access = contract->accesses->pdata[i];
        if (!access->pointer || contract_parameter(contract, access->pointer->argument) != parameter ||
            (writes && !access->writes))
            continue;
        is_found = true;
        *within = term_or(terms, *within,
                          event->at.size < 0 ? terms->yes : lies_within(trial, access, argument, event));
    }
    return is_found;
}

static int argument_at(const Trial *trial, const Term *base)
{
    base = base->kind == TERM_RESTRICT ? base->operands[0] : base;
    for (unsigned i = 0; i < trial->application.count; i++)
        if (trial->application.actuals[i].value == base)
            return (int)i;
    return -1;
}

static void check_argument(Trial *trial, unsigned argument, const Event *event)
{
    State *state = trial->application.state;
    const char *name = ((const Variable *)trial->function->parameters->pdata[argument])->name;
    Term *within = NULL;
    if (!is_allowed(trial, argument, event, &within))
        breach_by(trial, event, arena_printf(state->arena, ", through its argument `%s`", name));
    else if (can_be_shown(trial, term_and(state->terms, event->guard, term_not(state->terms, within))))
        breach_by(trial, event, arena_printf(state->arena, ", outside of the stated part of `%s`", name));
}

/* Contracts speak of what the arguments point to, and of nothing that is reached from there. */
static void check_indirect_write(Trial *trial, const Event *event)
{
    Term *root = event->at.base;
    while (root && argument_at(trial, root) < 0 && root->kind == TERM_LOAD)
        root = address_base(root->operands[0]);
    int argument = root ? argument_at(trial, root) : -1;
    Term *within = NULL;
    if (argument >= 0 && !is_allowed(trial, (unsigned)argument, event, &within))
        breach_by(trial, event, "");
    else if (argument >= 0 || !trial->is_obscure)
        trial->is_doubtful |= trial->contract->returns != RETURNS_OWN_BUFFER;
}

static bool is_changed_in_sight(const Variable *variable)
{
    for (unsigned i = 0; variable->uses && i < variable->uses->len; i++)
        if (node_is_target(lvalue_extent(variable->uses->pdata[i])))
            return true;
    return false;
}

/* A function may keep state of its own where it says so, or where it may hold a lock. */
static void check_object(Trial *trial, const Object *object, const Event *event)
{
    const Contract *contract = trial->contract;
    const Variable *variable = object->variable;
    bool writes = event->kind == EVENT_WRITE;
    bool may_keep_state = !contract->is_pure && (contract->threads != THREADS_SAFE || trial->is_obscure ||
                                                 contract->returns >= RETURNS_OWN_BUFFER);
    if (object->hidden == STATE_STREAMS || object->hidden == STATE_CLOCK) {
        if (contract->is_pure)
            breach_by(trial, event, "");
    } else if (object->hidden != STATE_NONE && object->hidden != STATE_ERRNO && !may_keep_state) {
        breach_by(trial, event, ", which is not thread-safe");
    } else if (variable && !object->is_automatic && !object->is_constant && !may_keep_state &&
               (contract->is_pure || !variable->is_thread_local)) {
        if (writes && (contract->is_pure || event->at.address->depth == 0))
            breach_by(trial, event, "");
        else if (writes)
            trial->is_doubtful = true;
        else if (is_changed_in_sight(variable) && contract->is_pure)
            breach_by(trial, event, ", which the program changes");
        else
            trial->is_doubtful |= is_changed_in_sight(variable);
    }
}

static void check_event(Trial *trial, const Event *event)
{
    State *state = trial->application.state;
    if (event->kind == EVENT_USE || event->kind == EVENT_CONSTRUCT ||
        solver_never(state->solver, event->guard))
        return;
    if (event->kind != EVENT_READ && event->kind != EVENT_WRITE) {
        trial->is_obscure |= event->kind == EVENT_OBSTACLE && event->code != REASON_MAY_STOP;
        return;
    }
    const Object *object = base_object(event->at.base);
    if (!event->at.base || allows_anything(trial->contract, event->kind == EVENT_WRITE))
        return;
    int argument = argument_at(trial, event->at.base);
    if (argument >= 0)
        check_argument(trial, (unsigned)argument, event);
    else if (object)
        check_object(trial, object, event);
    else if (event->kind == EVENT_WRITE && trial->contract->is_pure && event->at.base->kind == TERM_LOAD)
        breach_by(trial, event, "");
    else if (event->kind == EVENT_WRITE && event->at.base->kind == TERM_LOAD)
        check_indirect_write(trial, event);
}

static bool is_return(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_RETURN && node->count > 0 && node->children[0];
}

static bool is_loop(const Node *node, const void *data)
{
    (void)data;
    return node_is_loop(node) || node->kind == NODE_GOTO;
}

static void check_result(Trial *trial, Term *result, Term *returns)
{
    State *state = trial->application.state;
    Terms *terms = state->terms;
    const Contract *contract = trial->contract;
    const Function *function = trial->function;
    const Node *place = node_find(function->body, is_return, NULL);
    place = place ? place : function->body;
    Term *base = address_base(result),
         *claimed = contract->result ? exact_value(trial, contract->result) : NULL;
    const Object *object = base_object(base);
    bool is_shared =
        object && object->variable && !object->is_automatic && !object->variable->is_thread_local &&
        term_subtract(terms, location_at(state, result, NULL).address, base)->kind == TERM_CONSTANT;
    if (contract->returns == RETURNS_NEVER && !trial->is_obscure &&
        !node_find(function->body, is_loop, NULL) && can_be_shown(trial, returns))
        breach(trial, place, "`%s` returns", function->name);
    else if ((contract->returns == RETURNS_NEW || contract->returns == RETURNS_OWN_BUFFER) && is_shared)
        breach(trial, place, "`%s` returns the same place in `%s` to every caller", function->name,
               object->name);
    else if (contract->returns == RETURNS_NEW && base && argument_at(trial, base) >= 0)
        breach(trial, place, "`%s` returns a pointer that it was given", function->name);
    else if (claimed && type_is_integer(function->result) &&
             can_be_shown(trial, term_and(terms, returns,
                                          term_not(terms, term_equal(terms, as_offset(result), claimed)))))
        breach(trial, place, "`%s` returns another value", function->name);
}

static Term **take_arguments(Trial *trial)
{
    Application *application = &trial->application;
    State *state = application->state;
    Term **arguments = ARENA_NEW(state->arena, Term *, application->count + 1);
    application->actuals = ARENA_NEW(state->arena, Actual, application->count + 1);
    for (unsigned i = 0; i < application->count; i++) {
        const Type *type = ((const Variable *)trial->function->parameters->pdata[i])->type;
        arguments[i] = state_fresh(state, TERM_INPUT, type);
        application->actuals[i] = (Actual){application->node, type, arguments[i], NULL};
    }
    for (unsigned i = 0; i < application->count; i++)
        take_number(application, i);
    return arguments;
}

Agreement hold_to_contract(Usage *usage, const BoundContract *bound, const Function *function,
                           const Node *use)
{
    if (!usage->functions[function->index].is_regular ||
        function->parameters->len < bound->contract->parameters->len)
        return CONTRACT_SAYS_MORE;
    g_autoptr(State) state = visiting_state(usage, NULL);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    const Node *body = function->body;
    Trial trial = {{state, bound, body, function->name, NULL, function->parameters->len, operands},
                   bound->contract,
                   function,
                   use,
                   .is_obscure = usage_mod_ref(usage, function)->has_directives};
    state_enter(state, function, NULL);
    Term **arguments = take_arguments(&trial);
    Target target = {.node = body,
                     .frame = state->frame,
                     .depth = 1,
                     .time = ++state->clock,
                     .events = arena_list(state->arena),
                     .escaped = arena_set(state->arena)};
    state->target = &target;
    state->has_waited = state->terms->no;
    iteration_begin(state, body);
    const Node call = {.kind = NODE_CALL, .type = function->result, .place = body->place, .end = body->end};
    Term *result = call_in_frame(state, function, &call, arguments, NULL);
    bool is_understood = state->fuel >= 0 && !function->is_variadic && !function->is_replaceable;
    for (unsigned i = 0; i < target.events->len && state->fuel >= 0 && !trial.is_broken; i++) {
        const Event *event = target.events->pdata[i];
        const Object *object = base_object(event->at.base);
        is_understood &= event->kind != EVENT_OBSTACLE && !(object && object->hidden != STATE_NONE);
        check_event(&trial, event);
    }
    if (state->fuel >= 0 && !trial.is_broken)
        check_result(&trial, result, state->guard);
    if (trial.is_broken || trial.is_doubtful)
        return BODY_DISAGREES;
    return !is_understood || trial.is_obscure || bound->contract->returns == RETURNS_OWN_BUFFER
               ? CONTRACT_SAYS_MORE
               : BODY_SAYS_ALL;
}
