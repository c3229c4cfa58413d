/* From pointers and objects to the bytes that they stand for. */
#ifndef ANALYSIS_MEMORY_LOCATION_H
#define ANALYSIS_MEMORY_LOCATION_H

#include "analysis/memory/types.h"

struct Subscript {
    const Subscript *outer;
    const Node *node;
    Term *index;
    Term *stride; /* in bytes */
    Term *extent; /* NULL unless C keeps the index below this */
};

typedef struct {
    Wide low, high; /* its bytes lie at these offsets from the base, `high` excluded */
    Term *address;
    Term *base;   /* the pointer that the address is an offset from; NULL for wherever a pointer may lead */
    int64_t size; /* in bytes; -1 for any of the bytes from `low` to `high` */
    const Type *type;            /* NULL for plain bytes */
    const Subscript *subscripts; /* innermost first */
    const Field *field;          /* the member that it is, if any */
    bool is_named; /* the judged loop reaches it by a variable's name, so a private copy would take its place
                    */
    bool is_bit_field; /* the bytes are shared with other members */
    bool is_punned;    /* a member of a union */
    bool is_volatile;
    bool is_bounded; /* an array that subscripts cannot leave */
    bool is_element; /* without a base: it lies among a container's elements, and those hold no container */
    bool is_tree;    /* also all nodes that are reached from there */
    bool is_everything; /* also the variables that only other functions can name */
} Location;

Term *address_base(Term *address);
Location location_at(State *state, Term *address, const Type *type);
Location location_of_object(State *state, const Object *object, const Type *type);
Location location_of_variable(State *state, const Variable *variable); /* any of its bytes, of any type */
Location location_spread(Location location);                           /* any of the bytes that it may have */
Location location_anywhere(bool is_everything);
Term *location_pointer(State *state, const Location *location);
Term *location_offset(State *state, const Location *location);
Term *size_of(State *state, const Type *type);
Term *as_offset(Term *index);
Term *count_of(State *state, const Type *array); /* NULL if it is not known */
Term *name_marker(State *state);
/* A hash that mostly stays the same when the code runs again with other terms. */
void *location_shape(const State *state, const Location *location);

#endif
