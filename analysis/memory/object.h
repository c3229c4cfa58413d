/* The objects that the program's names stand for. */
#ifndef ANALYSIS_MEMORY_OBJECT_H
#define ANALYSIS_MEMORY_OBJECT_H

#include "analysis/facts/libc_effects.h"
#include "analysis/memory/location.h"
#include "frontend/ast/directive.h"

/* A variable, an allocation, a literal or a piece of the library's hidden state. */
struct Object {
    const char *name;
    const Variable *variable;
    Term *address;
    HiddenState state;
    unsigned birth; /* no pointer from before this time leads to it */
    bool is_automatic, is_exposed, is_constant;
    Store *log;      /* automatic objects that no pointer leads to have a log of their own */
    Term *points_to; /* its value, if it is a constant pointer of the library's */
    Table *table;    /* its entries, if they are integer constants for ever */
    /* Of a private copy that an OpenMP construct made: */
    Object *original;
    const Directive *owner;
    const Item *item; /* NULL if no clause names it */
    Sharing sharing;  /* which says how it begins */
};

Object *object_new(Machine *machine, const char *name, unsigned depth);
Object *object_of_variable(Machine *machine, const Variable *variable);
Object *object_of_literal(Machine *machine, const void *key);
Object *object_of_state(Machine *machine, HiddenState state);

/* NULL unless it is an object's address. */
static inline Object *base_object(const Term *base)
{
    return base && base->kind == TERM_OBJECT ? (Object *)base->data : NULL;
}

Object *copy_new(Machine *machine, const Variable *variable, unsigned depth);
Object *hidden_counter(Machine *machine, Term *start);
Location hidden_location(Machine *machine, const Object *counter);

#endif
