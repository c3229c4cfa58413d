/* The functions that a pointer may lead to, by all that the program stores in it, whatever the order. */
#ifndef ANALYSIS_FACTS_CALL_TARGETS_H
#define ANALYSIS_FACTS_CALL_TARGETS_H

#include "analysis/facts/usage.h"

typedef struct {
    GPtrArray *functions; /* Function, in the order in which they were found */
    bool is_open;         /* code that is not in sight may store others */
    bool is_free;         /* each of them can be there whenever a caller wants it to */
} CallTargets;

/* NULL if no function is in sight, or if a value of unknown origin may get there. */
const CallTargets *call_targets(Usage *usage, const Node *pointer);

static inline bool points_to_function(const Type *type)
{
    return type && type->kind == TYPE_POINTER && type->element->kind == TYPE_FUNCTION;
}

#endif
