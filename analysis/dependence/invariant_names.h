/* C expressions for values that a loop reads and does not change. */
#ifndef ANALYSIS_DEPENDENCE_INVARIANT_NAMES_H
#define ANALYSIS_DEPENDENCE_INVARIANT_NAMES_H

#include "analysis/dependence/query.h"

/* A NodeTest: whether the node may mean something else just before the loop than in it. */
bool varies_in_loop(const Node *node, const void *loop);
void gather_names(LoopQuery *query);
const char *term_text(const LoopQuery *query, Term *term); /* NULL if C has no name for a part of it */
const char *long_text(const LoopQuery *query, Term *term); /* the same, computed in `long` */

#endif
