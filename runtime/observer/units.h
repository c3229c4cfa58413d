/* The marked files of the running program. */
#ifndef RUNTIME_OBSERVER_UNITS_H
#define RUNTIME_OBSERVER_UNITS_H

#include "runtime/observer.h"

#include <stdint.h>

typedef struct {
    const Unit *unit; /* NULL for code that is in none */
    const Site *site; /* or NULL */
} Origin;

void units_add(const Unit *unit);
const Unit *unit_at(unsigned index); /* NULL behind the last */
Origin origin_of(uint32_t code);     /* of a Stamp */
/* Whether the function at this address, or without one that of the callee's name, has marks. */
bool is_marked(Callee *callee, const void *function);

#endif
