/* Segments whose end the loop does not test: a cursor that starts at `start[i]` or at a slice of its own, or
 * a length that comes from elsewhere. That each has room is proved by a counting pass, or assumed. */
#ifndef ANALYSIS_ASSUMPTIONS_SEGMENT_ROOM_H
#define ANALYSIS_ASSUMPTIONS_SEGMENT_ROOM_H

#include "analysis/assumptions/offset_tables.h"

/* Notes the entries at which the segments end. */
void offer_room(OffsetTables *tables, unsigned side);

#endif
