#include "analysis/memory/location.h"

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

Term *name_marker(Machine *machine)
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

Term *count_of(Machine *machine, const Type *array)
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
