/* The entries of arrays that a loop reads and leaves alone, and what an earlier loop has set them to. */
#ifndef ANALYSIS_DEPENDENCE_KNOWN_ENTRIES_H
#define ANALYSIS_DEPENDENCE_KNOWN_ENTRIES_H

#include "analysis/dependence/access_groups.h"
#include "analysis/memory/fills.h"

/* Whether the loop reads the term from a place that varies, in an array that it does not write. */
bool is_fixed_entry(const LoopQuery *query, const Term *term);
GPtrArray *integer_entries(const LoopQuery *query, Term *term); /* those in the term that are integers */
Location entry_array(const LoopQuery *query, const Term *entry);
const Fill *entry_fill(const LoopQuery *query, const Term *entry); /* a sure one, or NULL */
/* The access's offset, with the value in place of each entry that is a known function of its index. */
Term *with_known_entries(const LoopQuery *query, const Access *access);

#endif
