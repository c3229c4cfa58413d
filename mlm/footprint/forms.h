/* Subscripts as sums of products, and locations as paths from a variable. Equal ones are one pointer. */
#ifndef MLM_FOOTPRINT_FORMS_H
#define MLM_FOOTPRINT_FORMS_H

#include "frontend/ast/program.h"

typedef struct Form Form;
typedef struct Location Location;

typedef enum {
    ATOM_COUNTER,   /* of the loop that is voted on */
    ATOM_INNER,     /* of a loop in it: from `parts[0]` to `parts[1]`, which may be NULL */
    ATOM_CONTENT,   /* of `location`, before this iteration has set it */
    ATOM_OPERATION, /* `op` on the parts; OP_NONE for any other function of them */
    ATOM_NARROWED,
    ATOM_THREAD,
} AtomKind;

typedef struct {
    AtomKind kind;
    Operator op;
    size_t serial; /* tells apart those that look alike */
    const Form *parts[2];
    const Location *location;
    unsigned rank; /* the order of their making; no part of their identity */
} Atom;

enum { MAX_TERMS = 5, MAX_FACTORS = 3 };

typedef struct {
    int64_t coefficient;
    const Atom *factors[MAX_FACTORS];
} FormTerm;

struct Form {
    int64_t constant;
    size_t count;
    FormTerm terms[MAX_TERMS];
};

typedef enum {
    STEP_VARIABLE,
    STEP_OWN,    /* a variable or a block of which each iteration has its own */
    STEP_RESULT, /* what a function without a body returns */
    STEP_INDEX,
    STEP_MEMBER,
    STEP_RECAST,
    STEP_FOLLOW, /* to where the pointer in the parent leads */
} StepKind;

struct Location {
    size_t step; /* StepKind */
    const Location *parent;
    const void *subject; /* the Variable, the call, the Function, the Form or the Field */
    /* No part of its identity: */
    const Location *root;
    const Location *object; /* the same without subscripts, and without the members behind the last pointer */
    unsigned depth;
};

typedef struct {
    Arena *arena;
    GHashTable *forms, *atoms, *locations;
} Forms;

Forms forms_new(Arena *arena);
void forms_clear(Forms *forms);

const Form *form_of_number(Forms *forms, int64_t value);
const Form *form_atom(Forms *forms, Atom atom);
const Form *form_added(Forms *forms, const Form *left, const Form *right, int sign);
const Form *form_apply(Forms *forms, Operator op, const Form *left,
                       const Form *right); /* `right` may be NULL */
const Form *form_in_units(Forms *forms, const Form *form,
                          int64_t unit); /* itself, unless the unit divides it */
const Form *form_of_terms(Forms *forms, Form form);
bool terms_are_alike(const FormTerm *left, const FormTerm *right); /* but for their coefficients */

const Location *location_step(Forms *forms, const Location *parent, StepKind step, const void *subject);
const Location *location_moved(Forms *forms, const Location *location, const Form *offset); /* in elements */

#endif
