/* The entry points for `ordered(n) schedule(dynamic)`. Each iteration of the outermost loop has a thread of
 * its own. */
#include "bench/tasks/runtime/segments.h"

#include <stdarg.h>

enum { MAX_TRIPS = 16 };

static Past before, all, posts[MAX_TRIPS][MAX_TRIPS];
static long next, trips;
static unsigned rank;

bool GOMP_loop_doacross_dynamic_start(unsigned loops, const long *counts, long chunk, long *first, long *end);
bool GOMP_loop_dynamic_next(long *first, long *end);
void GOMP_loop_end_nowait(void);
void GOMP_doacross_post(const long *counts);
void GOMP_doacross_wait(long first, ...);

bool GOMP_loop_dynamic_next(long *first, long *end)
{
    forget_accesses((uintptr_t)__builtin_frame_address(0), UINTPTR_MAX); /* the last thread's stack */
    past_join(&all, &running.past);
    running.past = before;
    begin_segment();
    *first = next++;
    *end = next;
    return *first < trips;
}

bool GOMP_loop_doacross_dynamic_start(unsigned loops, const long *counts, long chunk, long *first, long *end)
{
    (void)chunk;
    rank = loops;
    trips = counts[0];
    before = running.past;
    return GOMP_loop_dynamic_next(first, end);
}

void GOMP_loop_end_nowait(void)
{
    past_join(&running.past, &all);
}

void GOMP_doacross_post(const long *counts)
{
    posts[counts[0]][rank > 1 ? counts[1] : 0] = running.past;
    begin_segment();
}

void GOMP_doacross_wait(long first, ...)
{
    va_list others;
    va_start(others, first);
    long second = rank > 1 ? va_arg(others, long) : 0;
    va_end(others);
    past_join(&running.past, &posts[first][second]);
}
