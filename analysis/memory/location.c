/* From lvalues and pointers to the bytes that they stand for. */
#include "analysis/memory/state.h"

#define MAX_STRIDE ((Wide)1 << 32)

static bool is_pointer(const Term *atom)
{
    return atom->type && atom->type->kind == TYPE_POINTER;
}

Term *address_base(Term *address)
{
    for (unsigned i = 0; i < sum_count(address); i++)
        if (sum_factor(address, i) == 1 && is_pointer(sum_monomial(address, i)))
            return sum_monomial(address, i);
    return NULL;
}

static Term *name_marker(Machine *machine)
{
    if (!machine->name_marker)
        machine->name_marker = term_intern(machine->terms, (Term){.kind = TERM_NAMED});
    return machine->name_marker;
}

Term *location_offset(Machine *machine, const Location *location)
{
    return location->base ? term_subtract(machine->terms, location->address, location->base)
                          : location->address;
}

Location location_at(Machine *machine, Term *address, const Type *type)
{
    Location location = {.address = address, .type = type, .size = type ? type->size : 1};
    location.is_volatile = type && type->is_volatile;
    location.is_named = sum_factor_of(address, name_marker(machine)) == 1;
    if (location.is_named)
        location.address = term_subtract(machine->terms, address, name_marker(machine));
    location.base = address_base(location.address);
    Interval offset = !location.base ? (Interval){location.address->low, location.address->high}
                      : location.address == location.base ? (Interval){0}
                                                          : sum_interval(location.address, location.base);
    location.low = offset.low;
    location.high = location.size < 0 ? UNBOUNDED : offset.high + location.size;
    return location;
}

Location location_of_object(Machine *machine, const Object *object, const Type *type)
{
    return location_at(machine, object->address, type);
}

Location location_spread(Location location)
{
    location.size = -1;
    location.subscripts = NULL;
    return location;
}

Location location_of_variable(Machine *machine, const Variable *variable)
{
    Location location =
        location_spread(location_of_object(machine, object_of_variable(machine, variable), variable->type));
    location.type = NULL;
    return location;
}

Location location_anywhere(bool is_everything)
{
    return (Location){.size = -1, .low = -UNBOUNDED, .high = UNBOUNDED, .is_everything = is_everything};
}

Term *location_pointer(Machine *machine, const Location *location)
{
    return location->is_named ? term_add(machine->terms, location->address, name_marker(machine))
                              : location->address;
}

/* An object fits in the address space, so a 64-bit offset into it is taken not to wrap around. */
Term *as_offset(Term *index)
{
    if (index->kind != TERM_WRAP || index->type->size < type_offset.size)
        return index;
    Term *inner = index->operands[0];
    for (unsigned i = 0; i < sum_count(inner); i++)
        if (ABS(sum_factor(inner, i)) > MAX_STRIDE)
            return index;
    return inner;
}

static Term *count_of(Machine *machine, const Type *array)
{
    if (array->count >= 0)
        return term_constant(machine->terms, array->count);
    if (!array->length)
        return NULL;
    Location length =
        location_of_object(machine, object_of_variable(machine, array->length), array->length->type);
    return as_offset(memory_peek(machine, &length));
}

Term *size_of(Machine *machine, const Type *type)
{
    if (type->size >= 0 || type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION)
        return term_constant(machine->terms, type->size >= 0 ? type->size : 1);
    Term *count = type->kind == TYPE_ARRAY ? count_of(machine, type) : NULL;
    return count ? term_multiply(machine->terms, count, size_of(machine, type->element))
                 : machine_fresh(machine, TERM_OPAQUE, &type_offset);
}

static Location locate_variable(Machine *machine, const Node *node)
{
    const Variable *variable = node->variable;
    const Target *target = machine->target;
    Location location = location_of_object(machine, object_of_variable(machine, variable), variable->type);
    location.is_named = target && target->frame == machine->frame && location.address->depth < target->depth;
    if (variable->is_thread_local && !machine->is_threaded)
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
