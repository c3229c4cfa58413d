/* A simulated OpenMP team. Its threads are coroutines that take turns as a seed decides, so a run depends
 * neither on timing nor on the number of cores. gomp.c and kmpc.c give it the entry points that GCC and Clang
 * call, and races.c watches it. Regions do not nest. */
#ifndef ORACLE_TEAM_H
#define ORACLE_TEAM_H

#include "directives.h"

enum { MAX_HELD = 3 };

/* What orders a thread's accesses, within the stretch between two barriers. */
typedef struct {
    const void *held[MAX_HELD]; /* its locks, then NULLs */
    unsigned entered;           /* the number of the last ordered block that it entered, from 1 */
} Order;

/* How a loop is shared out. STATIC with a chunk of 0 makes one block for each thread. */
typedef enum { STATIC, DYNAMIC, GUIDED, RUNTIME } Schedule;

typedef struct {
    uint64_t first, step, count, chunk;
    Schedule schedule;
    bool is_ordered;
} Loop;

/* Iterations by their numbers, without `end`. */
typedef struct {
    uint64_t begin, end;
} Chunk;

/* team.c */
void team_reset(int threads, uint64_t seed);
void team_fork(void (*function)(void *), void *data, int threads); /* 0 threads leave it to the run */
void team_barrier(void);
void team_yield(void);
void team_lock(const void *lock);
void team_unlock(const void *lock);
void team_begin_loop(Loop loop);
const Loop *team_loop(void);
bool team_next_chunk(Chunk *chunk);
bool team_single(void);
void *team_broadcast(void *data); /* a barrier, at which all get what one brings */
void team_enter_ordered(void);
void team_leave_ordered(void);
const Order *team_order(void);
Chunk static_block(uint64_t count);
int omp_get_thread_num(void);
int omp_get_num_threads(void);

/* races.c */
void races_synchronise(void);              /* all that came before is ordered with all that follows */
void races_leave_ordered(unsigned block);  /* all that the thread did is ordered with the later blocks */
_Noreturn void give_up(const char *cause); /* ends the run */

#endif
