/* One translation unit through libclang. Nothing of libclang shows here. */
#ifndef FRONTEND_CLANG_UNIT_H
#define FRONTEND_CLANG_UNIT_H

#include "frontend/ast/program.h"

/* Fills an empty program from the text. `arguments` is the command line, which this may add to. */
bool read_unit(Program *program, const char *path, const char *text, GPtrArray *arguments, GError **error);
char *libclang_version(void);

#endif
