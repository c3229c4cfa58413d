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
/* The same of an event, which may lie in a callee of another file. */
void refute_event(LoopQuery *query, const Event *event, ReasonCode code, const char *message);
void doubt_event(LoopQuery *query, const Event *event, ReasonCode code, const char *message);
bool assumptions_are_equal(const Assumption *a, const Assumption *b);
void add_assumption(GPtrArray *assumptions, const Assumption *assumption); /* unless an equal one is there */
void query_assume_that(LoopQuery *query, Assumption assumption);
void query_assume(LoopQuery *query, AssumptionKind kind, const char *subject);
void require_word(LoopQuery *query, const char *word); /* that can be written in a directive */
void query_add_clause(LoopQuery *query, ClauseKind kind, const char *item, const char *detail);
const char *spell_clauses(const LoopQuery *query);
void query_pass(LoopQuery *query, Check check);
/* It is unknown unless it was refuted, or passed every check with nothing held against it. */
Verdict query_conclude(LoopQuery *query);
/* Whether a reason that was found at a call undoes what was granted or assumed for any arguments. */
bool is_contradiction(const Reason *reason);

#endif
