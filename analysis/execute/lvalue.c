#include "analysis/execute/lvalue.h"

#include "analysis/execute/expression.h"
#include "analysis/memory/access.h"

static Location locate_variable(Machine *machine, const Node *node)
{
    const Variable *variable = node->variable;
    const Target *target = machine->target;
    Location location = location_of_object(machine, object_of_variable(machine, variable), variable->type);
    location.is_named = target && target->frame == machine->frame && location.address->depth < target->depth;
    if (variable->is_thread_local && !machine->threads)
        record_obstacle(machine, node, REASON_THREAD_LOCAL, "each thread has its own `%s`", variable->name);
    if (variable->is_unusual) {
        record_obstacle(machine, node, REASON_UNSUPPORTED, "an attribute of `%s` is not modelled",
                        variable->name);
        access_anything(machine, true);
    }
    return location;
}

/* A part of `whole`, `offset` bytes into it. */
static Location locate_part(Machine *machine, const Location *whole, Term *offset, const Type *type)
{
    bool is_plain = sum_factor_of(offset, name_marker(machine)) == 0;
    Location part = location_at(
        machine,
        term_add(machine->terms, is_plain ? whole->address : location_pointer(machine, whole), offset), type);
    part.is_named |= is_plain && whole->is_named;
    part.subscripts = whole->subscripts;
    part.is_punned = whole->is_punned;
    part.is_volatile |= whole->is_volatile;
    part.is_bounded = whole->is_bounded;
    if (whole->is_bounded) {
        part.low = MAX(part.low, whole->low);
        part.high = MIN(part.high, whole->high);
    }
    return part;
}

/* The array that an operand is, or else the object that it points to. */
static Location locate_operand(Machine *machine, const Node *operand)
{
    if (operand->type->kind == TYPE_ARRAY || operand->type->kind == TYPE_RECORD)
        return locate(machine, operand);
    return location_at(machine, evaluate(machine, operand), operand->type->element);
}

static Location locate_index(Machine *machine, const Node *node)
{
    unsigned side = node->children[0]->type->element ? 0 : 1;
    const Node *array = node_unwrapped(node->children[side]);
    Location whole = locate_operand(machine, array);
    Subscript *subscript = ARENA_NEW(machine->arena, Subscript, 1);
    subscript->outer = whole.subscripts;
    subscript->node = node;
    subscript->index = as_offset(evaluate(machine, node->children[1 - side]));
    subscript->stride = size_of(machine, node->type);
    /* C11 6.5.6p8. A struct's last member may be longer than it says, and `&` may point one past the end. */
    bool may_grow = array->kind == NODE_MEMBER && array->field->is_last;
    if (array->type->kind == TYPE_ARRAY && !may_grow && node->parent->op != OP_ADDRESS)
        subscript->extent = count_of(machine, array->type);
    Location part = locate_part(
        machine, &whole, term_multiply(machine->terms, subscript->index, subscript->stride), node->type);
    part.subscripts = subscript;
    return part;
}

static Location locate_member(Machine *machine, const Node *node)
{
    const Field *field = node->field;
    Location whole = locate_operand(machine, node->children[0]);
    Location part = locate_part(machine, &whole, term_constant(machine->terms, field->offset), node->type);
    part.is_punned |= field->in_union;
    part.field = field;
    part.is_bit_field = field->is_bit_field;
    part.is_bounded = !field->is_last;
    if (field->is_bit_field) {
        part.high += MAX(field->size - part.size, 0);
        part.size = field->size;
    }
    return part;
}

/* A record that is no lvalue, such as a call's result, is kept in an object of its own. */
static Location locate_temporary(Machine *machine, const Node *node)
{
    Term *value = evaluate(machine, node);
    if (node->kind == NODE_OPAQUE || node->kind == NODE_FUNCTION)
        return location_at(machine, machine_fresh(machine, TERM_OPAQUE, &type_address), node->type);
    Object *object = object_new(machine, "a temporary", machine_depth(machine));
    object->is_automatic = object->is_exposed = true;
    object->birth = ++machine->clock;
    Location location = location_of_object(machine, object, node->type);
    access_write(machine, &location, value, node);
    return location;
}

Location locate(Machine *machine, const Node *lvalue)
{
    switch (lvalue->kind) {
    case NODE_PAREN:
        return locate(machine, lvalue->children[0]);
    case NODE_VARIABLE:
        return locate_variable(machine, lvalue);
    case NODE_STRING:
        return location_of_object(machine, object_of_literal(machine, lvalue), lvalue->type);
    case NODE_INDEX:
        return locate_index(machine, lvalue);
    case NODE_MEMBER:
        return locate_member(machine, lvalue);
    default:
        if (lvalue->kind == NODE_UNARY && lvalue->op == OP_DEREFERENCE) {
            Location whole = locate_operand(machine, lvalue->children[0]);
            return locate_part(machine, &whole, machine->terms->no, lvalue->type);
        }
        return locate_temporary(machine, lvalue);
    }
}
