/* A witness chooses what memory holds, so reads that share a byte must agree on it. */
#ifndef ANALYSIS_WITNESS_SHARED_BYTES_H
#define ANALYSIS_WITNESS_SHARED_BYTES_H

#include "analysis/dependence/query.h"

/* That the loads among the atoms agree with each other; or, given `others`, with those that are a fixed
 * distance away. */
Term *loads_agree(const LoopQuery *query, const GPtrArray *atoms, const GPtrArray *others);

/* The same for loads through different pointers, where the witness chooses both among `pointers`. */
Term *equal_pointers_agree(const LoopQuery *query, const GPtrArray *atoms, GPtrArray *pointers);

#endif
