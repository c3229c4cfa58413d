/* What a directive computes before its loop begins: the step, the number of iterations, and the expressions
 * in its clauses. The sequential loop computes these later, in other types, or never, so that it is defined
 * says nothing of them. */
#ifndef ANALYSIS_DEPENDENCE_PROLOGUE_H
#define ANALYSIS_DEPENDENCE_PROLOGUE_H

#include "analysis/dependence/query.h"

/* A way in which the prologue goes wrong. */
typedef struct {
    Term *happens;
    const Node *node;
    const char *message;
    bool breaks_loop; /* wherever it happens, no directive can be given */
} Fault;

/* The expression's value just before the loop. This leaves no trace, but for its events in `events`, which
 * may be NULL. */
Term *value_before(const LoopQuery *query, const Node *expression, GPtrArray *events);
bool reads_what_loop_writes(const LoopQuery *query, const Node *expression);

/* That all unknowns from before the loop in the term have values that the code in sight gives them, or NULL
 * if one has none. */
Term *sighted_values(const LoopQuery *query, Term *term);

/* Refutes or doubts a fault that happens, or that the values in sight would make happen. True if that leaves
 * it possible, for the caller to assume it away. */
bool fault_stays_open(LoopQuery *query, Fault fault);
/* An assumption that each call in sight is then held to. */
void assume_of_prologue(LoopQuery *query, AssumptionKind kind, const char *subject);
/* Requires that the expression can be evaluated `when` the sequential loop would not do so. `anyway` is
 * evaluated then too, and may be NULL. */
void require_defined(LoopQuery *query, const Node *expression, Term *when, const Node *anyway);
/* Notes what a suggested clause reads. At a call whose loop is empty, no clause is found that would read it.
 */
void note_operand(LoopQuery *query, const Node *operand);
void check_operands(LoopQuery *query, const GPtrArray *operands);
/* Doubts a location that a reduction touches and that the code in sight shows not to exist. True if it is
 * open whether it does. */
bool may_be_missing(LoopQuery *query, const Location *at, const Node *node, const char *text);

#endif
