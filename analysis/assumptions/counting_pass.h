/* Count, sum, fill: whether the pass that made a table of offsets has left room for what the judged loop puts
 * into a segment. */
#ifndef ANALYSIS_ASSUMPTIONS_COUNTING_PASS_H
#define ANALYSIS_ASSUMPTIONS_COUNTING_PASS_H

#include "analysis/assumptions/prefix_sums.h"
#include "analysis/dependence/cursors.h"

typedef enum {
    ROOM_DOUBTED, /* the code in sight counts something else */
    ROOM_UNSEEN,  /* the table is made elsewhere */
    ROOM_LIKELY,
    ROOM_PROVED, /* for the slots in the range of the widths */
} Room;

typedef struct {
    const Access *access;
    Term *slot;           /* of the entry where the segment begins */
    const Cursor *cursor; /* NULL if the segment has a length of its own */
    Wide unit;            /* how far the cursor moves for an element */
    Term *reach;          /* the most that it can get, in those units; or NULL */
} Demand;

Room room_for(const Widths *widths, const Demand *demand);

#endif
