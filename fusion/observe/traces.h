/* What runs of a marked program saw, from all of their traces. */
#ifndef FUSION_OBSERVE_TRACES_H
#define FUSION_OBSERVE_TRACES_H

#include "frontend/ast/program.h"

typedef struct {
    bool is_write;
    long long iteration; /* the counter's value, or without one the iteration's number */
    unsigned file, line;
    const char *text; /* with macros expanded; NULL where the access has no place */
    unsigned update;  /* not 0 for the `x` of `x += e` and its kin */
    const char *path; /* of `file` */
} TracedAccess;

typedef struct {
    const char *variable; /* or NULL */
    bool is_collision;    /* the loop's own directive lets it happen; else no clause would remove it */
    bool is_aliased;      /* the loop itself reaches the place through two variables */
    TracedAccess earlier, later;
} TracedConflict;

typedef struct {
    unsigned unit;
    const char *function, *counter; /* the latter may be NULL */
    unsigned ordinal, of;           /* among the loops of the function */
    long long entries, iterations, longest;
    GPtrArray *unseen;    /* text */
    GPtrArray *conflicts; /* TracedConflict */
} TracedLoop;

typedef struct {
    Arena *arena;
    GHashTable *loops, *digests;
    GPtrArray *remarks; /* text: each trace that is not used, with the cause; and what the others lack */
    GPtrArray *paths;   /* of all that were read */
    unsigned used;
    GChecksum *checksum; /* of those */
} Traces;

/* Each of the NULL-terminated paths is a trace or a folder of them. It fails only if one cannot be listed. */
Traces *traces_read(const char *const *paths, GError **error);
void traces_free(Traces *traces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Traces, traces_free)
/* Adds one trace's text, or a remark that says why not. */
void traces_add(Traces *traces, const char *path, const char *text);

/* For each of Program.loops its TracedLoop, or NULL if it never ran two iterations. In the program's arena.
 */
const TracedLoop **traced_loops(const Traces *traces, const Program *program);

#endif
