/* Which pointers the file derives from which, whatever the order of its statements and in whichever function.
 * This proves nothing. It tells which pointers may not be assumed to lie apart. */
#ifndef ANALYSIS_FACTS_DERIVATION_H
#define ANALYSIS_FACTS_DERIVATION_H

#include "analysis/facts/usage.h"

typedef struct Lineage Lineage;

/* Of the pointer that an expression reads. `places` has the statement that uses it, and the calls that lead
 * there. Without `is_traced`, the pointer is known to be new, and can only be what others derive from. */
Lineage *lineage_of_pointer(Usage *usage, const Node *pointer, const GPtrArray *places, bool is_traced);
Lineage *lineage_of_object(const Variable *variable);
void lineage_free(Lineage *lineage);
/* Whether one derives from the other, or both from a third. */
bool lineages_meet(const Lineage *a, const Lineage *b);

#endif
