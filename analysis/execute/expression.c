#include "analysis/execute/expression.h"

#include "analysis/control/jump.h"
#include "analysis/execute/argument_lists.h"
#include "analysis/execute/call.h"
#include "analysis/execute/lvalue.h"
#include "analysis/execute/statement.h"
#include "analysis/memory/access.h"
#include "analysis/memory/operators.h"
#include "analysis/memory/rereads.h"

/* A weak function that nothing defines has a null address. */
Term *function_address(State *state, const Function *function)
{
    Term *address = term_apply(state->terms, APPLY_FUNCTION, &type_address, function, NULL, 0);
    address->low = function->body || !function->is_replaceable ? 1 : address->low;
    return address;
}

static Term *evaluate_lvalue(State *state, const Node *node)
{
    if (node->type->kind == TYPE_FUNCTION)
        return evaluate(state, node->children[0]);
    Location at = locate(state, node);
    if (node->type->kind == TYPE_ARRAY)
        return location_pointer(state, &at);
    if (node->type->kind == TYPE_VOID)
        return state->terms->no;
    Term *value = access_read(state, &at, node);
    if (node->kind == NODE_VARIABLE)
        note_read(state, node, &at, value);
    return value;
}

static Term *evaluate_variable(State *state, const Node *node)
{
    Term *value = reread(state, node);
    return value ? value : evaluate_lvalue(state, node);
}

/* Evaluates one of two expressions; a missing one gives `fallback`. */
static Term *evaluate_either(State *state, Term *condition, const Node *const arms[2], Term *fallback)
{
    Terms *terms = state->terms;
    Control before = control_now(state);
    Term *values[2] = {NULL, NULL}, *merged = terms->no;
    for (unsigned i = 0; i < 2; i++) {
        state->guard = term_and(terms, before.guard, i == 0 ? condition : term_not(terms, condition));
        if (state->guard != terms->no)
            values[i] = !arms[i]   ? fallback
                        : fallback ? evaluate_condition(state, arms[i])
                                   : evaluate(state, arms[i]);
        merged = term_or(terms, merged, state->guard);
    }
    state->guard = merged;
    control_rejoin(state, before);
    if (!values[0] || !values[1])
        return values[0] ? values[0] : values[1] ? values[1] : terms->no;
    if (fallback)
        return arms[0] ? term_and(terms, condition, values[0]) : term_or(terms, condition, values[1]);
    return term_select(terms, condition, values[0], values[1]);
}

static Term *evaluate_binary(State *state, const Node *node)
{
    const Node *left = node->children[0], *right = node->children[1];
    Terms *terms = state->terms;
    if (node->op == OP_AND)
        return evaluate_either(state, evaluate_condition(state, left), (const Node *[]){right, NULL},
                               terms->no);
    if (node->op == OP_OR)
        return evaluate_either(state, evaluate_condition(state, left), (const Node *[]){NULL, right},
                               terms->yes);
    Term *first = evaluate(state, left), *second = evaluate(state, right);
    if (node->op == OP_COMMA)
        return second;
    Term *value = operate(state, node->op, node->type, first, left->type, second, right->type);
    if (node->op == OP_MULTIPLY || node->op == OP_DIVIDE)
        record_excess(state, node, node->op == OP_DIVIDE ? first : value, value);
    return value;
}

static const Type *promoted(const Type *type)
{
    return type_is_integer(type) && type->size < type_int.size ? &type_int : type;
}

/* `target op= operand`, where the operand already has the type of the computation (C11 6.5.16.2). */
static Term *update(State *state, const Node *node, Operator op, Term *operand, const Type *operand_type)
{
    const Node *target = node->children[0];
    Location at = locate(state, target);
    Term *old = access_read(state, &at, target);
    bool keeps_type = target->type->element || op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT ||
                      target->type->kind == TYPE_OTHER;
    const Type *type = promoted(keeps_type ? target->type : operand_type);
    Term *result =
        operate(state, op, type, convert(state, old, target->type, type), type, operand, operand_type);
    result = convert(state, result, type, target->type);
    access_write(state, &at, result, target);
    if (node->op == OP_POST_INCREMENT || node->op == OP_POST_DECREMENT)
        return old;
    return at.is_bit_field ? memory_peek(state, &at) : result;
}

static Term *evaluate_step(State *state, const Node *node)
{
    const Type *type = node->children[0]->type->element ? &type_int : promoted(node->children[0]->type);
    Operator op = node->op == OP_PRE_INCREMENT || node->op == OP_POST_INCREMENT ? OP_ADD : OP_SUBTRACT;
    return update(state, node, op, convert(state, state->terms->yes, &type_int, type), type);
}

static Term *evaluate_assignment(State *state, const Node *node)
{
    const Node *target = node->children[0], *source = node->children[1];
    Term *value = evaluate(state, source);
    if (node->op != OP_NONE)
        return update(state, node, node->op, value, source->type);
    Location at = locate(state, target);
    value = convert(state, value, source->type, target->type);
    access_write(state, &at, value, target);
    return at.is_bit_field ? memory_peek(state, &at) : value;
}

static Term *evaluate_unary(State *state, const Node *node)
{
    const Node *operand = node->children[0];
    Terms *terms = state->terms;
    if (node_is_step(node))
        return evaluate_step(state, node);
    if (node->op == OP_DEREFERENCE)
        return evaluate_lvalue(state, node);
    if (node->op == OP_NOT)
        return term_not(terms, evaluate_condition(state, operand));
    if (node->op == OP_ADDRESS && operand->type->kind != TYPE_FUNCTION) {
        Location at = locate(state, operand);
        return location_pointer(state, &at);
    }
    Term *value = evaluate(state, operand);
    if (node->op == OP_PLUS || node->op == OP_ADDRESS)
        return value;
    if (!type_is_integer(node->type))
        return term_apply(terms, (int)node->op, node->type, NULL, &value, 1);
    return operate(state, OP_SUBTRACT, node->type, term_constant(terms, node->op == OP_NEGATE ? 0 : -1),
                   node->type, value, node->type);
}

static Term *evaluate_list(State *state, const Node *node)
{
    if (node->count == 1 && !node->is_implicit && type_is_scalar(node->type))
        return convert(state, evaluate(state, node->children[0]), node->children[0]->type, node->type);
    g_autofree Term **parts = g_new(Term *, node->count + 1);
    for (unsigned i = 0; i < node->count; i++) {
        parts[i] = evaluate(state, node->children[i]);
        record_escape(state, parts[i]);
    }
    return term_apply(state->terms, APPLY_LIST, node->type, node, parts, node->count);
}

static bool has_effect(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node_is_step(node);
}

/* The operand of a sizeof whose type has a variable length is evaluated (C11 6.5.3.4p2), but libclang may
 * list it twice. */
static Term *evaluate_sizeof(State *state, const Node *node)
{
    if (node_find(node, has_effect, NULL))
        execute_opaque(state, node);
    for (unsigned i = 0; i < node->count; i++)
        evaluate(state, node->children[i]);
    const Type *type = node->count == 1 ? node->children[0]->type : NULL;
    return type && type->kind == TYPE_ARRAY ? size_of(state, type)
                                            : state_fresh(state, TERM_OPAQUE, node->type);
}

static Term *evaluate_block(State *state, const Node *node)
{
    const Node *block = node->count == 1 ? node->children[0] : NULL;
    const Node *last = block && block->count > 0 ? block->children[block->count - 1] : NULL;
    if (!last || !last->type) {
        execute(state, block);
        return state_fresh(state, TERM_OPAQUE, node->type);
    }
    for (unsigned i = 0; i + 1 < block->count; i++)
        execute(state, block->children[i]);
    return evaluate(state, last);
}

static Term *evaluate_opaque(State *state, const Node *node)
{
    Term *argument = evaluate_next_argument(state, node);
    if (!argument)
        execute_opaque(state, node);
    return argument ? argument : state_fresh(state, TERM_OPAQUE, node->type);
}

static Term *evaluate_by_kind(State *state, const Node *node)
{
    switch (node->kind) {
    case NODE_INTEGER:
        return term_constant(state->terms, node->value);
    case NODE_FLOAT:
        return term_apply(state->terms, APPLY_LITERAL, node->type, g_intern_string(node->text), NULL, 0);
    case NODE_FUNCTION:
        return function_address(state, node->function);
    case NODE_VARIABLE:
        return evaluate_variable(state, node);
    case NODE_STRING:
    case NODE_INDEX:
    case NODE_MEMBER:
        return evaluate_lvalue(state, node);
    case NODE_PAREN:
        return evaluate(state, node->children[0]);
    case NODE_CAST:
        return convert(state, evaluate(state, node->children[0]), node->children[0]->type, node->type);
    case NODE_UNARY:
        return evaluate_unary(state, node);
    case NODE_BINARY:
        return evaluate_binary(state, node);
    case NODE_ASSIGN:
        return evaluate_assignment(state, node);
    case NODE_CONDITIONAL:
        return evaluate_either(state, evaluate_condition(state, node->children[0]),
                               (const Node *[]){node->children[1], node->children[2]}, NULL);
    case NODE_CALL:
        return evaluate_call(state, node);
    case NODE_LIST:
        return evaluate_list(state, node);
    case NODE_SIZEOF:
        return evaluate_sizeof(state, node);
    case NODE_BLOCK_VALUE:
        return evaluate_block(state, node);
    default:
        return evaluate_opaque(state, node);
    }
}

/* Each thread has its own floating-point environment (C11 7.6p1). */
static void note_arithmetic(State *state, const Node *node)
{
    bool computes = node->kind == NODE_BINARY || node->kind == NODE_CALL || node->kind == NODE_CAST ||
                    node_is_step(node) || (node->kind == NODE_ASSIGN && node->op != OP_NONE);
    const Type *types[] = {node->type,
                           computes && node->count > 0 ? node->children[node->count - 1]->type : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(types) && computes; i++)
        if (types[i] && (types[i]->kind == TYPE_FLOAT || types[i]->kind == TYPE_OTHER))
            record_obstacle(
                state, node, REASON_THREAD_LOCAL,
                "each thread has its own rounding mode and floating-point flags, and the file uses `%s`",
                state->usage->fenv_user->name);
}

Term *evaluate(State *state, const Node *node)
{
    if (state->usage->fenv_user && state->target)
        note_arithmetic(state, node);
    return --state->fuel < 0 ? state->terms->no : evaluate_by_kind(state, node);
}

Term *evaluate_condition(State *state, const Node *node)
{
    return truth_of(state, evaluate(state, node), node->type ? node->type : &type_int);
}
