/* Compiler flags. */
#ifndef FRONTEND_SOURCE_FLAGS_H
#define FRONTEND_SOURCE_FLAGS_H

#include "frontend/ast/program.h"

/* Those of the flags that bear on a file's meaning, with their paths taken from the folder. */
char **flags_that_matter(const char *const *flags, const char *folder);
char **flags_joined(char *const *first, char *const *second); /* either may be NULL */

/* Notes in the program what the flags say of aliasing and overflow. Returns the command line for libclang,
 * which lives in the program's arena. */
GPtrArray *parser_arguments(Program *program, const char *const *flags);

#endif
