/* Each thread of a region runs the code outside its worksharing constructs, so what that code does to shared
 * memory happens more often than in the one thread that a comparison runs. */
#ifndef ANALYSIS_EQUIVALENCE_REPLICATION_H
#define ANALYSIS_EQUIVALENCE_REPLICATION_H

#include "analysis/facts/usage.h"

/* A part of the function whose effect depends on the number of threads, or NULL. An unprotected write is left
 * to the check of the region. */
const Node *replicated_effect(Usage *usage, const Function *function);

#endif
