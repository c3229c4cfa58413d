/* Data and their sizes in the user's own names. These are for a reader, so their arithmetic is exact. */
#ifndef ANALYSIS_ASSUMPTIONS_DATA_TEXT_H
#define ANALYSIS_ASSUMPTIONS_DATA_TEXT_H

#include "analysis/dependence/query.h"

bool is_in_scope(const LoopQuery *query, const Variable *variable); /* as the loop begins */

/* Each is NULL if a part has no name. */
const Node *entry_node(const LoopQuery *query, const Term *entry); /* where the loop reads it */
const char *data_text(const LoopQuery *query, Term *term);
const char *factor_text(const LoopQuery *query, Term *term); /* in parentheses, if it is a sum */
/* "the values of a[2 * i]", or "the entries of a" where the loop goes through all of them. */
const char *values_text(const LoopQuery *query, Term *term);

#endif
