/* What the file's own stores and uses suggest of the entries of an index array. This proves nothing: it tells
 * what may not be assumed. Each function takes an expression that reads one of the entries. */
#ifndef ANALYSIS_FACTS_ENTRY_VALUES_H
#define ANALYSIS_FACTS_ENTRY_VALUES_H

#include "analysis/facts/usage.h"

typedef enum {
    REPEATS_UNSEEN,
    REPEATS_LIKELY, /* they are constants, quotients, copies of each other, columns or a histogram's keys */
    REPEATS_BY_CHANCE, /* they are random */
} Repeats;

/* Among the entries that this loop reads. */
Repeats entry_repeats(Usage *usage, const Node *entry, const Node *loop);
bool holds_totals(Usage *usage, const Node *entry);   /* each is the one before, and a length */
bool lists_counters(Usage *usage, const Node *entry); /* some loop stores its own counter in the array */
Wide greatest_entry(Usage *usage, const Node *entry); /* that a store is seen to reach, or -1 */
bool is_compressed_row(const Node *loop);             /* it runs from one entry of an array to another */

#endif
