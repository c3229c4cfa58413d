/* C source to a Program. */
#ifndef FRONTEND_PARSE_H
#define FRONTEND_PARSE_H

#include "frontend/program.h"

/* Reads `path` as C, with those of the NULL-terminated compiler flags that bear on its meaning.
 * Compile errors are listed in the Program; NULL means that the file could not be read at all. */
Program *program_parse(const char *path, const char *const *flags, GError **error);

#endif
