/* All places where the file uses the entries of an array of integers, whatever the order of its statements,
 * and under whichever name: through copies of the pointer, members, arguments and results. */
#ifndef ANALYSIS_FACTS_ENTRY_USES_H
#define ANALYSIS_FACTS_ENTRY_USES_H

#include "analysis/facts/usage.h"

/* Of the array that the element lies in. Each Node is an element, a list that initialises the array, a call
 * of `calloc` that makes it, or an argument that hands it to a function without a body. */
const GPtrArray *entry_uses(Usage *usage, const Node *element);
/* Those that bear on what the loop reads, and not on a later array of the same name.
 * A member that the loop reads from one record and sets in another is that of a container. Its uses then only
 * count in functions that have a caller in common with the loop's. */
GPtrArray *related_uses(Usage *usage, const Node *element, const Node *loop);
const Node *top_node_of(const Node *node); /* the function or declaration at file scope that has it */

#endif
