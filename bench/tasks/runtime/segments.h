/* The exact order of one run. A segment is a stretch of a task between two points at which it synchronises.
 */
#ifndef BENCH_TASKS_RUNTIME_SEGMENTS_H
#define BENCH_TASKS_RUNTIME_SEGMENTS_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SEGMENTS = 2048 };

/* Those that are over before it begins, and itself. */
typedef struct {
    uint64_t bits[MAX_SEGMENTS / 64];
} Past;

typedef struct {
    unsigned number;
    Past past;
    uint64_t locks; /* a bit for each that is held */
} Segment;

extern Segment running;

void past_join(Past *past, const Past *other);
void begin_segment(void); /* after the running one */
void forget_accesses(uintptr_t begin, uintptr_t end);
uint64_t lock_bit(const void *name, const void *scope);

#endif
