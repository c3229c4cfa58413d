/* Whether the functions that a tool has rewritten still compute what they did. */
#ifndef ANALYSIS_REWRITES_H
#define ANALYSIS_REWRITES_H

#include "frontend/ast/program.h"

typedef enum {
    REWRITE_EQUIVALENT,
    REWRITE_ASSUMED,
    REWRITE_DIFFERS,
    REWRITE_OPEN,
    REWRITE_STATUSES
} RewriteStatus;

typedef struct {
    const char *name;
    long long value;
} ChosenValue;

/* What both versions computed from the same made-up data. */
typedef struct {
    GPtrArray *parameters; /* ChosenValue */
    const char *element;
    const char *original, *rewritten;
} OutputDifference;

/* The lines of a definition; both 0 if it is not in the scanned file. */
typedef struct {
    unsigned first, last;
} LineRange;

typedef struct {
    const char *function;
    unsigned line; /* in the rewritten file; 1 if that lacks the function */
    RewriteStatus status;
    const char *message;
    const OutputDifference *witness; /* or NULL */
    bool is_respelled;               /* and no more */
    LineRange original, rewritten;
} Rewrite;

const char *rewrite_status_name(RewriteStatus status);
/* A Rewrite for each function of the original file whose code or directives have changed. The code is taken
 * to run in one thread: whether its directives keep that result is for check_directives to say. */
GPtrArray *compare_programs(Arena *arena, const Program *original, const Program *rewritten);

#endif
