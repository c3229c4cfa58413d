/* Statements other than loops. */
#ifndef ANALYSIS_EXECUTE_STATEMENT_H
#define ANALYSIS_EXECUTE_STATEMENT_H

#include "analysis/memory/state.h"

void execute(State *state, const Node *node);
void execute_statement(State *state, const Node *node); /* without its directives */
void execute_opaque(State *state, const Node *node);
void define_variable(State *state, const Variable *variable, Term *value, const Node *node);

#endif
