/* Shadow memory: for each location, its last write and the reads since. */
#ifndef RUNTIME_OBSERVER_SHADOW_H
#define RUNTIME_OBSERVER_SHADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The clock ticks when a loop or an iteration begins. `code` is the low half of a return address. */
typedef struct {
    uint32_t time, code;
} Stamp;

/* Of the reads since the write, the first in each running loop is kept, the latest of those in front. */
typedef struct {
    Stamp stamp;
    uint32_t earlier; /* in shadow.reads; or 0 */
} Read;

typedef struct {
    Stamp write;
    Read read;
    uint32_t if_read; /* the number of a conflict that is a dependence once this value is read; or 0 */
} Cell;

/* A line of the program's memory has a cell for each 8 bytes, or for fewer once a narrower access has come.
 */
enum { LINE_BITS = 8, LINE_BYTES = 1 << LINE_BITS, PAGE_BITS = 20, ADDRESS_BITS = 48, WIDEST_GRAIN = 3 };

typedef struct Line {
    unsigned grain;    /* a cell stands for 2 to this power bytes */
    struct Line *next; /* among those of all addresses, or the spare ones */
    struct Line **link;
    Cell cells[];
} Line;

extern struct Shadow {
    Line **pages[1 << (ADDRESS_BITS - PAGE_BITS - LINE_BITS)];
    Read *reads;
    uint32_t read_count, read_capacity, spare_read;
    size_t cell_count;
} shadow;

static inline Line *shadow_line(uintptr_t address)
{
    Line **page =
        shadow.pages[(address >> (LINE_BITS + PAGE_BITS)) % (sizeof shadow.pages / sizeof *shadow.pages)];
    return page ? page[(address >> LINE_BITS) % (1 << PAGE_BITS)] : NULL;
}

/* The line of this address, made and refined so that cells begin at it and at `end`. */
Line *shadow_line_for(uintptr_t address, uintptr_t end);

typedef void CellVisit(Cell *cell, uintptr_t address, void *data);
/* Visits the cells that there are for these bytes. */
void shadow_visit(uintptr_t begin, uintptr_t end, CellVisit *visit, void *data);
void shadow_forget(uintptr_t begin, uintptr_t end);
void shadow_visit_times(void (*visit)(uint32_t *time));

uint32_t shadow_keep_read(Read read); /* returns its index */

static inline uint32_t shadow_drop_read(uint32_t index) /* returns the earlier one */
{
    uint32_t earlier = shadow.reads[index].earlier;
    shadow.reads[index] = (Read){.earlier = shadow.spare_read};
    shadow.spare_read = index;
    return earlier;
}

static inline void shadow_drop_reads(Cell *cell)
{
    for (uint32_t index = cell->read.earlier; index;)
        index = shadow_drop_read(index);
    cell->read = (Read){0};
}

#endif
