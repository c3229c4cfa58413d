/* A compiler's command line, taken apart so that its C files can be compiled once more in another way. */
#ifndef FRONTEND_SOURCE_COMPILER_COMMAND_H
#define FRONTEND_SOURCE_COMPILER_COMMAND_H

#include "frontend/ast/arena.h"

#include <stdbool.h>

/* Each list is of words, and each but `sources` begins with the compiler. None names an output. */
typedef struct {
    GPtrArray *sources;       /* the C files; none if the command makes no machine code */
    GPtrArray *preprocessing; /* all flags that bear on a file's meaning */
    GPtrArray *compiling;     /* those that still do once it is preprocessed, without OpenMP */
    GPtrArray *linking;       /* the whole command, with NULL for each source; NULL if it does not link */
    const char *output;       /* or NULL */
    const char *standard;     /* the -std flag, or NULL */
    const char *obstacle;     /* a flag that no other instrumentation can stand beside, or NULL */
    const char *cxx_source;   /* the first C++ file, which stays as it is; or NULL */
    bool has_openmp;
} CompilerCommand;

bool compiler_command_read(Arena *arena, char *const *words, CompilerCommand *command, GError **error);

#endif
