/* The entries of arrays that a loop reads and leaves alone, and what an earlier loop has set them to. */
#ifndef ANALYSIS_DEPENDENCE_KNOWN_ENTRIES_H
#define ANALYSIS_DEPENDENCE_KNOWN_ENTRIES_H

#include "analysis/dependence/dependence.h"
#include "analysis/memory/fills.h"

/* Whether the loop reads the term from a place that varies, in an array that it does not write. */
bool is_fixed_entry(const LoopQuery *query, const Term *term);
GPtrArray *integer_entries(const LoopQuery *query, Term *term); /* those in the term that are integers */
Location entry_array(const LoopQuery *query, const Term *entry);
/* Term: all that the loop itself stores in the entry's array. NULL if that is nothing, or not known. */
GPtrArray *noted_values(const LoopQuery *query, const Term *entry);
const Fill *entry_fill(const LoopQuery *query, const Term *entry); /* a sure one, or NULL */
/* A term of the access, with the value in place of each entry that is a known function of its index. */
Term *with_known_entries(const LoopQuery *query, const Access *access, Term *term);

/* Whether the access only happens after the entry was read, whose address then lies within its object. */
bool is_read_before(const LoopQuery *query, const Access *access, const Term *entry);
bool is_tested(const Access *access,
               const Term *value); /* a comparison of it decides whether the access happens */
/* That the pair's accesses, which each go by an entry of one array, have it from the same place. */
Term *is_same_entry(const LoopQuery *query, const Pair *pair, Term *own, Term *other);

#endif
