/* What a trial finds, gathered into a verdict. */
#ifndef ANALYSIS_DEPENDENCE_VERDICT_H
#define ANALYSIS_DEPENDENCE_VERDICT_H

#include "analysis/dependence/dependence.h"

void doubt_budget(Trial *trial);
void doubt_dependence(Trial *trial, const Group *group, const Pair *pair);
const char *trial_text(const Trial *trial, const Node *node); /* for a message */
const char *trial_code(const Trial *trial, const Node *node); /* for a clause or a condition */
const char *trial_printf(const Trial *trial, const char *format, ...) G_GNUC_PRINTF(2, 3);
Excerpt trial_excerpt(const Trial *trial, const Node *node, bool is_write);
Excerpt access_excerpt(const Trial *trial, const Event *event);
void trial_refute(Trial *trial, const Node *node, ReasonCode code, const char *message);
void trial_doubt(Trial *trial, const Node *node, ReasonCode code, const char *message);
bool assumptions_are_equal(const Assumption *a, const Assumption *b);
void add_assumption(GPtrArray *assumptions, const Assumption *assumption); /* unless an equal one is there */
void trial_assume_that(Trial *trial, Assumption assumption);
void trial_assume(Trial *trial, AssumptionKind kind, const char *subject);
void trial_add_clause(Trial *trial, ClauseKind kind, const char *item, const char *detail);
const char *spell_clauses(const Trial *trial);
void trial_conclude(Trial *trial);

#endif
