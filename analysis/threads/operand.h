/* The values of the expressions in a directive's clauses. */
#ifndef ANALYSIS_THREADS_OPERAND_H
#define ANALYSIS_THREADS_OPERAND_H

#include "analysis/memory/state.h"

Term *clause_value(State *state, const Node *operand);  /* unknown if the front end could not read it */
Term *operand_value(State *state, const Node *operand); /* NULL in that case; leaves no event */
/* That of the directive's first such clause, or NULL. The directive may be NULL. */
Term *value_of_clause(State *state, const Directive *directive, ClauseName name);
/* That the `if` clauses which apply to this leaf hold (OpenMP 5.2, 3.4). */
Term *leaf_condition(State *state, const Directive *directive, Modifier leaf);
/* The first and the last byte of an array section, as offsets. False if they are not known. */
bool section_ends(State *state, const Item *item, Term *ends[2]);
/* Leaves the events of all of them: the thread that meets the directive reads them, whatever they are for. */
void evaluate_operands(State *state, const Directive *directive);

#endif
