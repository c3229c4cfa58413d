/* Entries of integer arrays that the judged loop leaves alone. Each is a function of its address, so one can
 * speak of the entry next to it, or of the one that another iteration reads. */
#ifndef ANALYSIS_DEPENDENCE_TABLE_ENTRIES_H
#define ANALYSIS_DEPENDENCE_TABLE_ENTRIES_H

#include "analysis/dependence/query.h"

bool is_table_entry(const LoopQuery *query, Term *term);
/* Adds those in the term that the list lacks, also from within the subscripts of others. */
void collect_entries(const LoopQuery *query, Term *term, GPtrArray *entries);
Term *entry_table(const Term *entry); /* the base of its address */
/* An array may hold its segments behind their offsets. Whether the entry lies in one, and so is no offset. */
bool lies_behind_offsets(const LoopQuery *query, const Term *entry);
/* What the loop reads there, or would if it did. */
Term *entry_at(const LoopQuery *query, Term *address, const Type *type);
const Event *entry_read(const LoopQuery *query, const Term *entry); /* the first; NULL if there is none */
/* The term with another value for a counter, in subscripts too. NULL if it has other data of that loop. */
Term *with_counter(const LoopQuery *query, Term *term, Term *counter, Term *value);

#endif
