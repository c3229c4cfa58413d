/* Two accesses from different iterations of a loop have met. Would a clause remove that, and does the loop's
 * own directive? */
#ifndef RUNTIME_OBSERVER_CONFLICTS_H
#define RUNTIME_OBSERVER_CONFLICTS_H

#include "runtime/observer/nest.h"

typedef enum { FLOW, ANTI, OUTPUT } ConflictKind;

/* The read of a flow or an anti-dependence is one that no write of its own iteration came before. */
void note_conflict(Level *level, ConflictKind kind, uintptr_t address, Stamp earlier, uint32_t code);
void note_lost_value(Cell *cell); /* one with an `if_read` is read */

#endif
