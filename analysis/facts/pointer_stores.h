/* All places where the file stores what may be an address, by where it is stored. */
#ifndef ANALYSIS_FACTS_POINTER_STORES_H
#define ANALYSIS_FACTS_POINTER_STORES_H

#include "analysis/facts/usage.h"

/* A variable, one member of all records of a type, or all entries of what another slot leads to. */
typedef const char *Slot;

typedef struct {
    const Node *node;   /* an assignment, a declaration or a call */
    const Node *target; /* of an assignment, or NULL */
    const Node *value;  /* NULL if it is copied from `source` */
    Slot source;
    bool is_argument; /* of a parameter */
} PointerStore;

Slot slot_of(const Node *lvalue);              /* NULL if it has none */
Slot slot_of_object(const Variable *variable); /* stands for its address */
Slot slot_of_variable(const Variable *variable);
Slot slot_behind(const Node *pointer); /* of what a pointer or an array leads to */
Slot entries_of(Slot slot);
bool may_hold_address(const Type *type);
const GPtrArray *pointer_stores(Usage *usage, Slot slot); /* PointerStore; or NULL */

#endif
