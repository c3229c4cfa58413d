#include "analysis/contracts/amount.h"

#include "analysis/effects/bytes.h"
#include "analysis/memory/access.h"
#include "analysis/memory/operators.h"
#include "analysis/memory/uniformity.h"

#include <string.h>

static const Type *element_of_size(const Type *type, int64_t size)
{
    while (type && type->kind == TYPE_ARRAY)
        type = type->element;
    return type && type->size == size && type->kind != TYPE_VOID ? type : NULL;
}

Location element_at(State *state, const Actual *actual, Term *address, int64_t size)
{
    const Type *declared = element_of_size(actual->type->element, size);
    const Type *own =
        actual->node->type ? element_of_size(pointer_argument(actual->node)->type->element, size) : NULL;
    const Type *type = own && (!declared || own->kind == declared->kind) ? own : declared;
    Location at = location_at(state, address, type);
    at.high += size - at.size;
    at.size = size;
    at.is_punned = !declared;
    at.is_volatile = actual->node->type && points_to_volatile(actual->node, actual->value);
    return at;
}

/* The first character of a string literal, or of one among several; else NULL. */
static Term *first_character(Terms *terms, Term *pointer)
{
    if (pointer->kind == TERM_SELECT) {
        Term *then = first_character(terms, pointer->operands[1]),
             *otherwise = first_character(terms, pointer->operands[2]);
        return then && otherwise ? term_select(terms, pointer->operands[0], then, otherwise) : NULL;
    }
    const Node *literal = literal_at(pointer);
    return literal && literal->string[0] == '"' && g_ascii_isalnum(literal->string[1])
               ? term_constant(terms, literal->string[1])
               : NULL;
}

/* What an amount sees of a floating value: 0 or 1 if the code spells that out, and 2 for any other. An
 * unknown one is 0 or 2, and no witness may choose which. */
static Term *floating_number(State *state, Term *value)
{
    Terms *terms = state->terms;
    if (value->kind == TERM_SELECT)
        return term_select(terms, value->operands[0], floating_number(state, value->operands[1]),
                           floating_number(state, value->operands[2]));
    if (value->kind == TERM_CONSTANT)
        return value->value == 0 || value->value == 1 ? value : term_constant(terms, 2);
    bool is_applied = value->kind == TERM_APPLY && !(value->type && type_is_integer(value->type));
    if (is_applied && (value->value == APPLY_CONVERT || value->value == APPLY_RESIZE))
        return floating_number(state, value->operands[0]);
    if (is_applied && value->value == OP_NEGATE)
        return term_select(terms, term_truth(terms, floating_number(state, value->operands[0])),
                           term_constant(terms, 2), terms->no);
    char *end = NULL;
    double number =
        is_applied && value->value == APPLY_LITERAL && value->data ? g_ascii_strtod(value->data, &end) : 0;
    if (end && end != value->data && (number == 0 || (float)number != 0))
        return term_constant(terms, number == 0 ? 0 : number == 1 && !strpbrk(end, "iIjJ") ? 1 : 2);
    return term_select(terms, term_truth(terms, state_fresh(state, TERM_OPAQUE, &type_truth)),
                       term_constant(terms, 2), terms->no);
}

/* `n` for `&n`, so that a condition can name the number. */
static const Node *place_of(const Node *argument, const Type *type)
{
    const Node *address = argument->type ? node_bare(pointer_argument(argument)) : argument;
    return type && address->op == OP_ADDRESS && types_are_alike(address->children[0]->type, type)
               ? address->children[0]
               : argument;
}

void take_number(Application *application, unsigned argument)
{
    State *state = application->state;
    char letter = application->bound->letter;
    const ContractParameter *parameter = contract_parameter(application->bound->contract, argument);
    Actual *actual = &application->actuals[argument];
    Sort sort = parameter_sort(parameter, letter);
    Term *value = actual->value;
    if (parameter->is_followed || is_passed_by_address(parameter, letter, actual->type)) {
        Location at = element_at(state, actual, value, element_size(parameter, letter, actual->type));
        at.is_volatile &= !parameter->is_atomic;
        value = at.size == 1 ? first_character(state->terms, value) : NULL;
        value = value ? value
                      : access_read(state, &at,
                                    parameter->is_atomic ? actual->node : place_of(actual->node, at.type));
        value = sort < SORT_FLOAT ? convert(state, value, at.type, actual->type->element) : value;
        g_ptr_array_add(application->operands, value);
    }
    if (parameter->is_followed || parameter->is_number)
        actual->number = sort >= SORT_FLOAT ? floating_number(state, value) : value;
}

const HeldValue *held_value(const Application *application, const Amount *amount)
{
    const Object *object = base_object(application->actuals[amount->argument].value);
    for (unsigned i = 0; object && object->held && i < object->held->len; i++)
        if (g_str_equal(((const HeldValue *)object->held->pdata[i])->name, amount->text))
            return object->held->pdata[i];
    return NULL;
}

static Term *operation_value(State *state, Operator op, const Type *type, Term *left, Term *right)
{
    Terms *terms = state->terms;
    if (op == OP_AND || op == OP_OR)
        return (op == OP_AND ? term_and : term_or)(terms, term_truth(terms, left), term_truth(terms, right));
    if (op >= OP_LESS)
        return compare(state, op, &type_offset, left, right);
    return type ? operate(state, op, type, left, type, right, type)
                : term_operate(terms, op, &type_offset, left, right);
}

Term *amount_value(const Application *application, const Amount *amount, const Type *type)
{
    State *state = application->state;
    Term *parts[G_N_ELEMENTS(amount->operands)] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && amount->operands[i]; i++) {
        parts[i] = amount_value(application, amount->operands[i], type);
        if (!parts[i])
            return NULL;
    }
    switch (amount->kind) {
    case AMOUNT_NUMBER:
        return term_constant(state->terms, amount->value);
    case AMOUNT_OPERATOR:
        return operation_value(state, amount->op, type, parts[0], parts[1]);
    case AMOUNT_CHOICE:
        return term_select(state->terms, term_truth(state->terms, parts[0]), parts[1], parts[2]);
    case AMOUNT_HELD: {
        const HeldValue *held = held_value(application, amount);
        return held ? thread_view(state, held->value) : NULL;
    }
    default: {
        const Actual *actual = &application->actuals[amount->argument];
        return actual->number ? actual->number : actual->value;
    }
    }
}
