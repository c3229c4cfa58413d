/* Loops as published sets have them: statements without a function around them, and without declarations. */
#ifndef FRONTEND_SOURCE_FRAGMENT_H
#define FRONTEND_SOURCE_FRAGMENT_H

#include "frontend/ast/program.h"

/* A function around the text, in which each name has a declaration that fits its uses. NULL unless the text
 * has a `for` outside of all braces, and defines no function. `start` gets where the text lies in it. */
char *fragment_in_function(const char *text, unsigned *start);
/* Makes the places of that function's program those of the text. */
void fragment_unwrap(Program *program, const char *text, unsigned start);

#endif
