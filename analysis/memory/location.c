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

Term *name_marker(State *state)
{
    if (!state->name_marker)
        state->name_marker = term_intern(state->terms, (Term){.kind = TERM_NAMED});
    return state->name_marker;
}

Term *location_offset(State *state, const Location *location)
{
    return location->base ? term_subtract(state->terms, location->address, location->base)
                          : location->address;
}

Location location_at(State *state, Term *address, const Type *type)
{
    Location location = {.address = address, .type = type, .size = type ? type->size : 1};
    location.is_volatile = type && type->is_volatile;
    location.is_named = sum_factor_of(address, name_marker(state)) == 1;
    if (location.is_named)
        location.address = term_subtract(state->terms, address, name_marker(state));
    location.base = address_base(location.address);
    Interval offset = !location.base ? (Interval){location.address->low, location.address->high}
                      : location.address == location.base ? (Interval){0}
                                                          : sum_interval(location.address, location.base);
    location.low = offset.low;
    location.high = location.size < 0 ? UNBOUNDED : offset.high + location.size;
    return location;
}

Location location_of_object(State *state, const Object *object, const Type *type)
{
    return location_at(state, object->address, type);
}

Location location_spread(Location location)
{
    location.size = -1;
    location.subscripts = NULL;
    return location;
}

Location location_of_variable(State *state, const Variable *variable)
{
    Location location =
        location_spread(location_of_object(state, object_of_variable(state, variable), variable->type));
    location.type = NULL;
    return location;
}

Location location_anywhere(bool is_everything)
{
    return (Location){.size = -1, .low = -UNBOUNDED, .high = UNBOUNDED, .is_everything = is_everything};
}

Term *location_pointer(State *state, const Location *location)
{
    return location->is_named ? term_add(state->terms, location->address, name_marker(state))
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

Term *count_of(State *state, const Type *array)
{
    if (array->count >= 0)
        return term_constant(state->terms, array->count);
    if (!array->length)
        return NULL;
    Location length =
        location_of_object(state, object_of_variable(state, array->length), array->length->type);
    return as_offset(memory_peek(state, &length));
}

Term *size_of(State *state, const Type *type)
{
    if (type->size >= 0 || type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION)
        return term_constant(state->terms, type->size >= 0 ? type->size : 1);
    Term *count = type->kind == TYPE_ARRAY ? count_of(state, type) : NULL;
    return count ? term_multiply(state->terms, count, size_of(state, type->element))
                 : state_fresh(state, TERM_OPAQUE, &type_offset);
}

static guint64 mixed(guint64 hash, guint64 more)
{
    hash = (hash ^ more) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

/* The order of operands is that of their terms, so it must not count. */
static guint64 term_shape(const State *state, const Term *term, int *budget)
{
    const Object *object = base_object(term);
    if (object)
        return object->variable ? (guintptr)object->variable : (guintptr)object->name;
    const Node *name =
        term_is_leaf(term) && term->kind != TERM_LOAD ? g_hash_table_lookup(state->names, term) : NULL;
    guint64 hash = mixed(term->kind, !name            ? (guint64)sum_constant(term)
                                     : name->variable ? (guintptr)name->variable
                                                      : (guintptr)name);
    for (unsigned i = 0; i < term->count && --*budget > 0; i++)
        hash += mixed(term_shape(state, term->operands[i], budget),
                      term->factors ? (guint64)term->factors[i] : 1);
    return hash;
}

void *location_shape(const State *state, const Location *location)
{
    enum { MAX_PARTS = 64 };
    return GSIZE_TO_POINTER(
        mixed(term_shape(state, location->address, &(int){MAX_PARTS}), (guint64)location->size));
}
