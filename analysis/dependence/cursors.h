/* Integers and pointers that an iteration sets and then only moves one way, as in
 * `k = start[i]; for (...) if (...) out[k++] = ...`. They have no closed form, but they stay between their
 * start and the sum of the steps that can have been taken. */
#ifndef ANALYSIS_DEPENDENCE_CURSORS_H
#define ANALYSIS_DEPENDENCE_CURSORS_H

#include "analysis/dependence/access_groups.h"

typedef struct {
    const Event *write;
    Term *old;
    Term *amount; /* in the cursor's direction; not negative */
} CursorStep;

typedef struct {
    const Event *read;          /* gives a value that an access depends on */
    const Iteration *iteration; /* around the read; the loops within that leave the cursor alone */
    const Event *reset;         /* the last write before the read that is no step */
    Term *start;
    CursorStep *steps; /* all writes from there to the next reset, in order */
    unsigned count;
    int sign;
    bool may_wrap;
} Cursor;

/* The arrays whose entries are taken never to decrease. */
typedef struct {
    const GPtrArray *tables; /* Term: their bases */
    GPtrArray *used;         /* gains those that a result rests on */
} RisingTables;

typedef enum { WITHOUT_CLOSED_FORM, ALL_CURSORS } CursorChoice;

/* Those that the access's offset or guard depends on. `rising` may be NULL, here and below. */
GPtrArray *cursors_of(const LoopQuery *query, const Access *access, CursorChoice choice,
                      RisingTables *rising);
bool iteration_contains(const Iteration *outer, const Iteration *inner);
/* Whether it is `table[x + 1] - table[x]`, or a multiple of that. */
bool is_rising_width(const LoopQuery *query, Term *term, RisingTables *rising);

/* cursor_bounds.c */
/* Where the access's cursors lie as it happens. */
Term *cursor_facts(const LoopQuery *query, const Access *access, RisingTables *rising);
/* The most that all its steps add up to, or NULL. */
Term *cursor_reach(const LoopQuery *query, const Cursor *cursor, const Access *access);
/* That the read lies in the part of its array that a cursor has filled in this iteration. */
Term *is_in_filled_part(const LoopQuery *query, const Group *group, const Access *read);

#endif
