/* Statements other than loops. */
#ifndef ANALYSIS_EXECUTE_STATEMENT_H
#define ANALYSIS_EXECUTE_STATEMENT_H

#include "analysis/memory/state.h"

void execute(Machine *machine, const Node *node);
void execute_statement(Machine *machine, const Node *node); /* without its directives */
void execute_opaque(Machine *machine, const Node *node);
void define_variable(Machine *machine, const Variable *variable, Term *value, const Node *node);

#endif
