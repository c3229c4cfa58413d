/* One C file to an object file with marks, by the user's own compiler. */
#ifndef CLI_DRIVER_MARKED_BUILD_H
#define CLI_DRIVER_MARKED_BUILD_H

#include "frontend/parse.h"

typedef struct {
    const CompilerCommand *command;
    const char *folder;         /* for the files on the way */
    const char *stub, *runtime; /* the installed parts of runtime/ */
} MarkedBuild;

/* It parses the file, so it is a worker's job. */
bool build_marked(const MarkedBuild *build, const char *source, const char *object, GError **error);
/* Runs the words of both lists, of which the second ends with NULL. A failure has the compiler's first error.
 */
bool run_quietly(const GPtrArray *command, const char *const *more, char **output, GError **error);

#endif
