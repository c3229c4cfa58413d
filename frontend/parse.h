/* C source to a Program. */
#ifndef FRONTEND_PARSE_H
#define FRONTEND_PARSE_H

#include "frontend/ast/program.h"

/* Reads `path` as C, with those of the NULL-terminated compiler flags that bear on its meaning.
 * Compile errors are listed in the Program; NULL means that the file could not be read at all. */
Program *program_parse(const char *path, const char *const *flags, GError **error);

/* The same, as if the file held this text. */
Program *program_parse_text(const char *path, const char *text, const char *const *flags, GError **error);

char *parser_version(void);
char *input_digest(const char *text, size_t size); /* as in Program.inputs */

/* Those of the flags that bear on a file's meaning, with their paths taken from the folder. */
char **flags_that_matter(const char *const *flags, const char *folder);
char **flags_joined(char *const *first, char *const *second); /* either may be NULL */

#endif
