/* Subscripts that a loop computes from an entry, in a way that is meant to give each entry a place of its
 * own. This proves nothing: it tells which values may stand in an assumption as if they were entries. */
#ifndef ANALYSIS_DEPENDENCE_COMPUTED_KEYS_H
#define ANALYSIS_DEPENDENCE_COMPUTED_KEYS_H

#include "analysis/dependence/query.h"

/* The entry that the key is made from, and that varies with the iteration; or NULL. A key joins the bits of
 * two entries, as in `high[i] ^ low[j]`, or adds up what a table has for each part of one, as a ranking does.
 */
Term *key_source(const LoopQuery *query, Term *key);

#endif
