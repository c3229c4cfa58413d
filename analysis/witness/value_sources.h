/* Where a value comes from that execution has lost: one that an inner or an earlier loop computed, or code
 * that is not in sight. */
#ifndef ANALYSIS_WITNESS_VALUE_SOURCES_H
#define ANALYSIS_WITNESS_VALUE_SOURCES_H

#include "analysis/dependence/query.h"

/* With none of these, constants and scalar parameters alone decide the value. */
typedef enum {
    FROM_DATA = 1,       /* the elements of an input, or what unseen code answers about an iteration */
    FROM_ARITHMETIC = 2, /* it is more than a choice among values that many share */
    FROM_ROLE = 4        /* the order in which threads get somewhere, or a test that picks one of them */
} Sources;

Sources value_sources(const LoopQuery *query, Term *value);
bool follows_data(const LoopQuery *query, Term *value); /* and no role */

#endif
