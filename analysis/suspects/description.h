/* A suspect in the user's words. */
#ifndef ANALYSIS_SUSPECTS_DESCRIPTION_H
#define ANALYSIS_SUSPECTS_DESCRIPTION_H

#include "analysis/directives.h"

typedef enum {
    SUSPECT_TEMPORARY,   /* a scalar that is set, and then used */
    SUSPECT_ACCUMULATOR, /* one that is read, and then set */
    SUSPECT_FLAG,        /* one that is only set */
    SUSPECT_SCRATCH,
    SUSPECT_UPDATE, /* of elements */
    SUSPECT_SCATTER,
    SUSPECT_HALF_PROTECTED,
    SUSPECT_DEPENDENCE, /* it has a witness, unless code out of sight protects it */
    SUSPECT_KINDS
} SuspectKind;

/* The variable, the array or the member that the lvalue is, or lies in an element of. */
const char *suspect_name(Arena *arena, const Node *lvalue);
/* Fills in the message. `units` says who may meet, and `target` is the lvalue of the write. */
const Suspect *suspect_new(Arena *arena, Suspect suspect, SuspectKind kind, const char *units,
                           const Node *target);
bool has_suspect(const GPtrArray *suspects, const char *variable);  /* the list may be NULL */
void add_suspect(Arena *arena, Flaw *flaw, const Suspect *suspect); /* unless its variable has one */

#endif
