/* The command line for libclang. */
#ifndef FRONTEND_SOURCE_COMMAND_LINE_H
#define FRONTEND_SOURCE_COMMAND_LINE_H

#include "frontend/ast/program.h"

/* Notes in the program what the settled flags say of aliasing and overflow. The list lives in its arena. */
GPtrArray *parser_arguments(Program *program, char *const *settled);

/* A header that exists only in memory. It includes the system's of the same name, and hides a macro from it.
 */
typedef struct {
    const char *path, *text;
} Wrapper;

const Wrapper *header_wrappers(void); /* up to one without a path */
bool is_wrapper(const char *path);

#endif
