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
    HiddenState hidden;
    unsigned birth; /* no pointer from before this time leads to it */
    bool is_automatic, is_exposed, is_constant;
    bool is_granted;     /* an allocation that the judged code is assumed to have got */
    Store *log;          /* automatic objects that no pointer leads to have a log of their own */
    const Node *literal; /* if it is a string literal */
    Term *points_to;     /* its value, if it is a constant pointer of the library's */
    Table *table;        /* its entries, if they are integer constants for ever */
    bool is_zeroed;      /* `calloc` made it */
    Term *bytes;         /* its size, if `malloc` or `calloc` made it */
    GPtrArray *held;     /* HeldValue, if a contract says that it holds any; else NULL */
    bool is_own_buffer;  /* each thread has one, by a contract */
    bool is_published;   /* a thread allocated it, and stored its address where the others find it */
    /* Of a private copy that an OpenMP construct made: */
    Object *original;
    const Directive *owner;
    const Item *item; /* NULL if no clause names it */
    Sharing sharing;  /* which says how it begins */
};

Object *object_new(State *state, const char *name, unsigned depth);
Object *object_of_variable(State *state, const Variable *variable);
Object *object_of_literal(State *state, const void *key);
Object *object_of_hidden_state(State *state, HiddenState hidden);

/* NULL unless it is an object's address. */
static inline Object *base_object(const Term *base)
{
    return base && base->kind == TERM_OBJECT ? (Object *)base->data : NULL;
}

Object *copy_new(State *state, const Variable *variable, unsigned depth);
Object *hidden_counter(State *state, Term *start);
Object *unset_counter(State *state, unsigned depth);
Location hidden_location(State *state, const Object *counter);

#endif
