/* One translation unit through libclang. Nothing of libclang shows here. */
#ifndef FRONTEND_CLANG_UNIT_H
#define FRONTEND_CLANG_UNIT_H

#include "frontend/ast/program.h"

typedef struct Dialect Dialect;

/* Fills an empty program from the text. `arguments` is the command line, which this may add to. `dialect` is
 * NULL for C. */
bool read_unit(Program *program, const char *path, const char *text, GPtrArray *arguments,
               const Dialect *dialect, GError **error);
char *libclang_version(void);

#endif
