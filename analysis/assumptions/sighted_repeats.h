/* Whether the code in sight makes an index array's entries repeat. This proves nothing: it tells which may
 * not be taken to be distinct. */
#ifndef ANALYSIS_ASSUMPTIONS_SIGHTED_REPEATS_H
#define ANALYSIS_ASSUMPTIONS_SIGHTED_REPEATS_H

#include "analysis/dependence/access_groups.h"

/* Whether the loop that filled the array may give two elements one value, by its counters alone. */
bool is_filled_twice(const LoopQuery *query, const Term *entry);
bool is_filled_by_chance(const LoopQuery *query, const Term *entry); /* that loop stores random numbers */
/* Of an entry that is one of so many which together choose where the access stores. */
bool likely_repeats(const LoopQuery *query, const Access *access, Term *entry, unsigned key_count);

#endif
