/* What a query finds, gathered into a verdict. */
#ifndef ANALYSIS_DEPENDENCE_VERDICT_H
#define ANALYSIS_DEPENDENCE_VERDICT_H

#include "analysis/dependence/dependence.h"

void doubt_budget(LoopQuery *query);
void doubt_dependence(LoopQuery *query, const Group *group, const Pair *pair);
const char *query_text(const LoopQuery *query, const Node *node); /* for a message */
const char *query_code(const LoopQuery *query, const Node *node); /* for a clause or a condition */
const char *query_printf(const LoopQuery *query, const char *format, ...) G_GNUC_PRINTF(2, 3);
Excerpt query_excerpt(const LoopQuery *query, const Node *node, bool is_write);
Excerpt access_excerpt(const LoopQuery *query, const Event *event);
void query_refute(LoopQuery *query, const Node *node, ReasonCode code, const char *message);
void query_doubt(LoopQuery *query, const Node *node, ReasonCode code, const char *message);
bool assumptions_are_equal(const Assumption *a, const Assumption *b);
void add_assumption(GPtrArray *assumptions, const Assumption *assumption); /* unless an equal one is there */
void query_assume_that(LoopQuery *query, Assumption assumption);
void query_assume(LoopQuery *query, AssumptionKind kind, const char *subject);
void query_add_clause(LoopQuery *query, ClauseKind kind, const char *item, const char *detail);
const char *spell_clauses(const LoopQuery *query);
void query_conclude(LoopQuery *query);

#endif
