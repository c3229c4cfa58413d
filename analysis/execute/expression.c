#include "analysis/execute/expression.h"

#include "analysis/execute/call.h"
#include "analysis/execute/jump.h"
#include "analysis/execute/lvalue.h"
#include "analysis/execute/statement.h"
#include "analysis/memory/access.h"
#include "analysis/memory/operators.h"

static Term *function_address(Machine *machine, const Function *function)
{
    return term_apply(machine->terms, APPLY_FUNCTION, &type_address, function, NULL, 0);
}

static Term *evaluate_lvalue(Machine *machine, const Node *node)
{
    if (node->type->kind == TYPE_FUNCTION)
        return evaluate(machine, node->children[0]);
    Location at = locate(machine, node);
    if (node->type->kind == TYPE_ARRAY)
        return location_pointer(machine, &at);
    return node->type->kind == TYPE_VOID ? machine->terms->no : access_read(machine, &at, node);
}

/* Evaluates one of two expressions; a missing one gives `fallback`. */
static Term *evaluate_either(Machine *machine, Term *condition, const Node *const arms[2], Term *fallback)
{
    Terms *terms = machine->terms;
    Control before = control_now(machine);
    Term *values[2] = {NULL, NULL}, *merged = terms->no;
    for (unsigned i = 0; i < 2; i++) {
        machine->guard = term_and(terms, before.guard, i == 0 ? condition : term_not(terms, condition));
        if (machine->guard != terms->no)
            values[i] = !arms[i]   ? fallback
                        : fallback ? evaluate_condition(machine, arms[i])
                                   : evaluate(machine, arms[i]);
        merged = term_or(terms, merged, machine->guard);
    }
    machine->guard = merged;
    control_rejoin(machine, before);
    if (!values[0] || !values[1])
        return values[0] ? values[0] : values[1] ? values[1] : terms->no;
    if (fallback)
        return arms[0] ? term_and(terms, condition, values[0]) : term_or(terms, condition, values[1]);
    return term_select(terms, condition, values[0], values[1]);
}

static Term *evaluate_binary(Machine *machine, const Node *node)
{
    const Node *left = node->children[0], *right = node->children[1];
    Terms *terms = machine->terms;
    if (node->op == OP_AND)
        return evaluate_either(machine, evaluate_condition(machine, left), (const Node *[]){right, NULL},
                               terms->no);
    if (node->op == OP_OR)
        return evaluate_either(machine, evaluate_condition(machine, left), (const Node *[]){NULL, right},
                               terms->yes);
    Term *first = evaluate(machine, left), *second = evaluate(machine, right);
    return node->op == OP_COMMA
               ? second
               : operate(machine, node->op, node->type, first, left->type, second, right->type);
}

static const Type *promoted(const Type *type)
{
    return type_is_integer(type) && type->size < type_int.size ? &type_int : type;
}

/* `target op= operand`, where the operand already has the type of the computation (C11 6.5.16.2). */
static Term *update(Machine *machine, const Node *node, Operator op, Term *operand, const Type *operand_type)
{
    const Node *target = node->children[0];
    Location at = locate(machine, target);
    Term *old = access_read(machine, &at, target);
    bool keeps_type = target->type->element || op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT ||
                      target->type->kind == TYPE_OTHER;
    const Type *type = promoted(keeps_type ? target->type : operand_type);
    Term *result =
        operate(machine, op, type, convert(machine, old, target->type, type), type, operand, operand_type);
    result = convert(machine, result, type, target->type);
    access_write(machine, &at, result, target);
    if (node->op == OP_POST_INCREMENT || node->op == OP_POST_DECREMENT)
        return old;
    return at.is_bit_field ? memory_peek(machine, &at) : result;
}

static Term *evaluate_step(Machine *machine, const Node *node)
{
    const Type *type = node->children[0]->type->element ? &type_int : promoted(node->children[0]->type);
    Operator op = node->op == OP_PRE_INCREMENT || node->op == OP_POST_INCREMENT ? OP_ADD : OP_SUBTRACT;
    return update(machine, node, op, convert(machine, machine->terms->yes, &type_int, type), type);
}

static Term *evaluate_assignment(Machine *machine, const Node *node)
{
    const Node *target = node->children[0], *source = node->children[1];
    Term *value = evaluate(machine, source);
    if (node->op != OP_NONE)
        return update(machine, node, node->op, value, source->type);
    Location at = locate(machine, target);
    value = convert(machine, value, source->type, target->type);
    access_write(machine, &at, value, target);
    return at.is_bit_field ? memory_peek(machine, &at) : value;
}

static Term *evaluate_unary(Machine *machine, const Node *node)
{
    const Node *operand = node->children[0];
    Terms *terms = machine->terms;
    if (node_is_step(node))
        return evaluate_step(machine, node);
    if (node->op == OP_DEREFERENCE)
        return evaluate_lvalue(machine, node);
    if (node->op == OP_NOT)
        return term_not(terms, evaluate_condition(machine, operand));
    if (node->op == OP_ADDRESS && operand->type->kind != TYPE_FUNCTION) {
        Location at = locate(machine, operand);
        return location_pointer(machine, &at);
    }
    Term *value = evaluate(machine, operand);
    if (node->op == OP_PLUS || node->op == OP_ADDRESS)
        return value;
    if (!type_is_integer(node->type))
        return term_apply(terms, (int)node->op, node->type, NULL, &value, 1);
    return operate(machine, OP_SUBTRACT, node->type, term_constant(terms, node->op == OP_NEGATE ? 0 : -1),
                   node->type, value, node->type);
}

static Term *evaluate_list(Machine *machine, const Node *node)
{
    if (node->count == 1 && !node->is_implicit && type_is_scalar(node->type))
        return convert(machine, evaluate(machine, node->children[0]), node->children[0]->type, node->type);
    g_autofree Term **parts = g_new(Term *, node->count + 1);
    for (unsigned i = 0; i < node->count; i++) {
        parts[i] = evaluate(machine, node->children[i]);
        record_escape(machine, parts[i]);
    }
    return term_apply(machine->terms, APPLY_LIST, node->type, node, parts, node->count);
}

static bool has_effect(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node_is_step(node);
}

/* The operand of a sizeof whose type has a variable length is evaluated (C11 6.5.3.4p2), but libclang may
 * list it twice. */
static Term *evaluate_sizeof(Machine *machine, const Node *node)
{
    if (node_find(node, has_effect, NULL))
        execute_opaque(machine, node);
    for (unsigned i = 0; i < node->count; i++)
        evaluate(machine, node->children[i]);
    const Type *type = node->count == 1 ? node->children[0]->type : NULL;
    return type && type->kind == TYPE_ARRAY ? size_of(machine, type)
                                            : machine_fresh(machine, TERM_OPAQUE, node->type);
}

static Term *evaluate_block(Machine *machine, const Node *node)
{
    const Node *block = node->count == 1 ? node->children[0] : NULL;
    const Node *last = block && block->count > 0 ? block->children[block->count - 1] : NULL;
    if (!last || !last->type) {
        execute(machine, block);
        return machine_fresh(machine, TERM_OPAQUE, node->type);
    }
    for (unsigned i = 0; i + 1 < block->count; i++)
        execute(machine, block->children[i]);
    return evaluate(machine, last);
}

static Term *evaluate_by_kind(Machine *machine, const Node *node)
{
    switch (node->kind) {
    case NODE_INTEGER:
        return term_constant(machine->terms, node->value);
    case NODE_FLOAT:
        return term_apply(machine->terms, APPLY_LITERAL, node->type, g_intern_string(node->text), NULL, 0);
    case NODE_FUNCTION:
        return function_address(machine, node->function);
    case NODE_STRING:
    case NODE_VARIABLE:
    case NODE_INDEX:
    case NODE_MEMBER:
        return evaluate_lvalue(machine, node);
    case NODE_PAREN:
        return evaluate(machine, node->children[0]);
    case NODE_CAST:
        return convert(machine, evaluate(machine, node->children[0]), node->children[0]->type, node->type);
    case NODE_UNARY:
        return evaluate_unary(machine, node);
    case NODE_BINARY:
        return evaluate_binary(machine, node);
    case NODE_ASSIGN:
        return evaluate_assignment(machine, node);
    case NODE_CONDITIONAL:
        return evaluate_either(machine, evaluate_condition(machine, node->children[0]),
                               (const Node *[]){node->children[1], node->children[2]}, NULL);
    case NODE_CALL:
        return evaluate_call(machine, node);
    case NODE_LIST:
        return evaluate_list(machine, node);
    case NODE_SIZEOF:
        return evaluate_sizeof(machine, node);
    case NODE_BLOCK_VALUE:
        return evaluate_block(machine, node);
    default:
        execute_opaque(machine, node);
        return machine_fresh(machine, TERM_OPAQUE, node->type);
    }
}

Term *evaluate(Machine *machine, const Node *node)
{
    return --machine->fuel < 0 ? machine->terms->no : evaluate_by_kind(machine, node);
}

Term *evaluate_condition(Machine *machine, const Node *node)
{
    return truth_of(machine, evaluate(machine, node), node->type ? node->type : &type_int);
}
