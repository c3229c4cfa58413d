/* The external names that a file's own loops and directives depend on. */
#ifndef FRONTEND_LINK_NEEDS_H
#define FRONTEND_LINK_NEEDS_H

#include "frontend/link/symbol_table.h"

/* Whether no file of a project could define it: the compiler or the OpenMP runtime does. */
bool is_implementations(const Function *function);
/* Sets the table's needs and asks. */
void find_needs(Arena *arena, const Program *program, SymbolTable *table);

#endif
