/* The runtime's own memory. It does not come from malloc, which the program may have marked. */
#ifndef RUNTIME_OBSERVER_PAGES_H
#define RUNTIME_OBSERVER_PAGES_H

#include <stddef.h>

/* Both give zeroed memory, and end the program with a message if there is none. */
void *take_memory(size_t size);                             /* for good */
void *grow_memory(void *old, size_t old_size, size_t size); /* `old` came from here, or is NULL */

/* Makes room for one more item in an array from grow_memory. */
#define MAKE_ROOM(items, count, capacity)                                                                    \
    do {                                                                                                     \
        if ((count) == (capacity)) {                                                                         \
            size_t larger = (capacity) ? 2 * (size_t)(capacity) : 256;                                       \
            (items) = grow_memory(items, (capacity) * sizeof *(items), larger * sizeof *(items));            \
            (capacity) = (__typeof__(capacity))larger;                                                       \
        }                                                                                                    \
    } while (0)

#endif
