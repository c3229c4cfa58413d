/* The values of a contract's expressions at one call. */
#ifndef ANALYSIS_CONTRACTS_AMOUNT_H
#define ANALYSIS_CONTRACTS_AMOUNT_H

#include "analysis/contracts/fit.h"
#include "analysis/memory/state.h"

typedef struct {
    const Node *node;
    const Type *type;
    Term *value;
    Term *number; /* what an amount sees: the value, or what it points to */
} Actual;

typedef struct {
    State *state;
    const BoundContract *bound;
    const Node *node; /* the call */
    const char *name;
    Actual *actuals;
    unsigned count;
    GPtrArray *operands; /* Term: the arguments, and what is read through them */
} Application;

/* What an Object holds by a contract, such as the arrays of a plan. */
typedef struct {
    const char *name;
    Term *value;
    int64_t size; /* of an element, if it is a pointer */
} HeldValue;

/* One element of this size at the address, with the type that the argument gives it. */
Location element_at(State *state, const Actual *actual, Term *address, int64_t size);
/* Sets the argument's number, and reads it if it is passed by its address. */
void take_number(Application *application, unsigned argument);
/* NULL if it needs a held value that is not known. It computes in `type`, or exactly if that is NULL. */
Term *amount_value(const Application *application, const Amount *amount, const Type *type);
const HeldValue *held_value(const Application *application, const Amount *amount); /* or NULL */

#endif
