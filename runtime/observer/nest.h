/* The loops and regions that are running, and the clock that tells their iterations apart. */
#ifndef RUNTIME_OBSERVER_NEST_H
#define RUNTIME_OBSERVER_NEST_H

#include "runtime/observer/shadow.h"
#include "runtime/observer/tally.h"

typedef struct {
    uint32_t start;
    uint32_t synchronised; /* the time just before it last did; or 0 */
    unsigned long number;  /* from 1 */
    long counter;
} Iteration;

/* A variable that a running loop names, or that lies in its frame. */
typedef struct {
    uintptr_t begin, end;
    const Watched *variable;
    /* One that a clause removes if the steps stay equal, or if no value is read that it would lose. */
    Conflict *doubted;
    uintptr_t doubted_begin, doubted_end;
    uint64_t value, step;
    bool is_uneven;
} Watch;

typedef struct {
    uint32_t entry, iteration; /* when the first iteration began, and this one */
    uint32_t horizon;          /* each loop that began before is settled */
    bool is_settled;           /* no conflict would tell more */
    bool is_suspended;         /* a longjmp may have left it */
    bool has_steps;
    uint32_t first_iteration, first_watch; /* its own reach to those of the next level */
    uint32_t region;                       /* the level of the innermost one, itself included; or 0 */
    Tally *tally;
    const loopjury_entry *handle;
    uintptr_t frame;
    long width;
    unsigned long count;                     /* of its iterations */
    unsigned long unseen_calls, divergences; /* the program's, at its entry */
} Level;

extern struct Nest {
    Level *levels, *top; /* the first level stands for the time outside of all loops */
    uint32_t level_capacity, clock;
    Iteration *iterations; /* of the running loops, in order of time; without some that no cell remembers */
    uint32_t iteration_count, iteration_capacity, iteration_limit;
    Watch *watches;
    uint32_t watch_count, watch_capacity;
    unsigned long unseen_calls, divergences;
    const char *last_unseen;
    uintptr_t allocated_begin, allocated_end; /* around all that was allocated in the outermost region */

} nest;

/* The innermost level that had begun by then. */
static inline Level *level_at(uint32_t time)
{
    Level *level = nest.top;
    for (int tries = 0; tries < 8; tries++, level--)
        if (level->entry <= time)
            return level;
    Level *low = nest.levels;
    for (Level *high = level + 1; high - low > 1;) {
        Level *middle = low + (high - low) / 2;
        *(middle->entry <= time ? &low : &high) = middle;
    }
    return low;
}

/* nest.c */
void nest_begin(void);
void nest_enter(loopjury_entry *entry, MarkedLoop *loop, const void *frame, long width);
int nest_next(const loopjury_entry *entry, long counter);
void nest_watch(const void *address, size_t size, const Watched *variable);
void nest_leave(const loopjury_entry *entry);
void nest_land(const void *frame, unsigned depth);
void nest_synchronise(void);
void nest_suspend(void);
void nest_allocate(uintptr_t begin, uintptr_t end);
void nest_call_unseen(const char *name);
void nest_settle_counts(void);                          /* before a trace is written */
Watch *watch_at(const Level *level, uintptr_t address); /* or NULL */

/* clock.c */
const Iteration *iteration_at(uint32_t time);
/* Drops the iterations that no cell remembers, and numbers the times anew. */
void compact_times(void);

#endif
