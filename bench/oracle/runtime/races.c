/* Finds the races of a simulated team, whichever way its threads happened to take turns: two accesses between
 * the same barriers race unless a lock, `atomic` or `ordered` keeps them apart. */
#include "team.h"

#include <limits.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ACCESSES = 1 << 17,
    BUCKETS = 4093, /* a prime, as the stacks are a power of 2 apart */
    WORD = 8,
    MAX_LANE_ACCESSES = 1 << 9,
    MAX_LANE_COPIES = 8,
    MAX_ITERATIONS = 2000,
    FARTHEST_COUNTER = 48,
    POISON = -77 /* no data has this value, and as a subscript it stays within the arrays */
};

/* The part of an access that lies in one word. */
typedef struct {
    uintptr_t begin, end;
    const void *code;
    int thread, previous; /* the last one before it in its bucket */
    unsigned bucket;
    Use use;
    Order order;
    unsigned released; /* the ordered block that its thread left next, or UINT_MAX */
} Access;

typedef struct {
    uintptr_t begin, end, code;
    int iteration;
    bool is_write;
} LaneAccess;

/* A thread in a loop. Threads do not take turns within the body of a simd loop. */
typedef struct {
    bool has_iterated;
    int iteration, lanes; /* 0 lanes outside a simd body */
    int access_count, copy_count;
    LaneAccess accesses[MAX_LANE_ACCESSES], copies[MAX_LANE_COPIES];
} Walker;

static struct {
    Outcome outcome;
    jmp_buf end;
    bool is_paused;
    bool may_copy_out; /* of a loop that has had no iteration */
    int iterations, access_count;
    int buckets[BUCKETS];          /* the last access of each, or 0 */
    Access accesses[MAX_ACCESSES]; /* from 1 */
    Walker walkers[MAX_THREADS];
} state;

const bool is_team_simulated = true;

static Walker *walker(void)
{
    return &state.walkers[omp_get_thread_num()];
}

static void restart(Walker *walker)
{
    walker->has_iterated = false;
    walker->lanes = walker->access_count = 0;
}

Outcome run_in_team(Entry *entry, const Input *input, int threads, uint64_t schedule)
{
    state.outcome = (Outcome){0};
    state.iterations = 0;
    state.may_copy_out = false;
    for (int i = 0; i < MAX_THREADS; i++)
        restart(&state.walkers[i]);
    team_reset(threads, schedule);
    if (setjmp(state.end) == 0)
        state.outcome.result = call_with(entry, input);
    return state.outcome;
}

void give_up(const char *cause)
{
    state.outcome.fault = cause;
    longjmp(state.end, 1);
}

void races_synchronise(void)
{
    for (; state.access_count > 0; state.access_count--)
        state.buckets[state.accesses[state.access_count].bucket] = 0;
}

void races_leave_ordered(unsigned block)
{
    for (int i = 1; i <= state.access_count; i++)
        if (state.accesses[i].thread == omp_get_thread_num() && state.accesses[i].released == UINT_MAX)
            state.accesses[i].released = block;
}

static bool share_lock(const Order *first, const Order *second)
{
    for (int i = 0; i < MAX_HELD; i++)
        for (int j = 0; j < MAX_HELD; j++)
            if (first->held[i] && first->held[i] == second->held[j])
                return true;
    return false;
}

static bool race(const Access *earlier, const Access *later)
{
    bool is_same_place = earlier->begin == later->begin && earlier->end == later->end;
    return earlier->thread != later->thread && earlier->begin < later->end && later->begin < earlier->end &&
           ((earlier->use | later->use) & USE_WRITE) &&
           !((earlier->use & later->use & USE_ATOMIC) && is_same_place) &&
           earlier->released >= later->order.entered && !share_lock(&earlier->order, &later->order);
}

/* After a loop without iterations, GCC has every thread copy its last values out. That race is GCC's own. */
static bool is_empty_copy_out(const Access *earlier, const Access *later)
{
    return state.may_copy_out && earlier->code == later->code;
}

static bool repeats(const Access *earlier, const Access *later)
{
    return earlier->thread == later->thread && earlier->begin == later->begin && earlier->end == later->end &&
           earlier->use == later->use && earlier->released == UINT_MAX &&
           memcmp(earlier->order.held, later->order.held, sizeof later->order.held) == 0;
}

static void note_word(uintptr_t begin, uintptr_t end, Use use, const void *code)
{
    unsigned bucket = (unsigned)(begin / WORD % BUCKETS);
    Access access = {begin, end,           code,    omp_get_thread_num(), state.buckets[bucket], bucket,
                     use,   *team_order(), UINT_MAX};
    for (int i = access.previous; i > 0; i = state.accesses[i].previous) {
        if (repeats(&state.accesses[i], &access))
            return;
        if (race(&state.accesses[i], &access) && !is_empty_copy_out(&state.accesses[i], &access))
            state.outcome.fault = "two threads race";
    }
    if (++state.access_count == MAX_ACCESSES)
        abort();
    state.accesses[state.access_count] = access;
    state.buckets[bucket] = state.access_count;
}

/* Lanes keep a dependence that runs forward in the text (OpenMP 5.0, 2.9.3.1). Without optimisation, and with
 * no call or loop in the body, the order of Clang's code is that of the text. */
static void note_lane(Walker *walker, LaneAccess access)
{
    for (int i = 0; i < walker->copy_count; i++)
        if (walker->copies[i].begin <= access.begin && access.begin < walker->copies[i].end)
            return;
    for (int i = 0; i < walker->access_count; i++) {
        const LaneAccess *earlier = &walker->accesses[i];
        int distance = access.iteration - earlier->iteration;
        if (distance > 0 && distance < walker->lanes && earlier->begin < access.end &&
            access.begin < earlier->end && (earlier->is_write || access.is_write) &&
            earlier->code >= access.code)
            state.outcome.fault = "two lanes collide";
    }
    if (walker->access_count == MAX_LANE_ACCESSES)
        abort();
    walker->accesses[walker->access_count++] = access;
}

void trace_access(const void *address, size_t size, Use use, const void *code)
{
    if (state.is_paused)
        return;
    if (use & USE_ATOMIC)
        team_yield();
    uintptr_t begin = (uintptr_t)address, end = begin + size;
    if (!(use & USE_WRITE) && size >= sizeof(int))
        state.outcome.reads_unset |= memcmp(address, &(int){POISON}, sizeof(int)) == 0;
    if (walker()->lanes > 1)
        note_lane(walker(), (LaneAccess){begin, end, (uintptr_t)code, walker()->iteration, use & USE_WRITE});
    for (uintptr_t next; begin < end && omp_get_num_threads() > 1; begin = next) {
        next = (begin / WORD + 1) * WORD;
        note_word(begin, next < end ? next : end, use, code);
    }
}

void trace_pause(void)
{
    state.is_paused = true;
}

void trace_assume(bool holds)
{
    state.is_paused = false;
    state.outcome.is_excused |= !holds;
}

void trace_construct(bool copies_out)
{
    state.may_copy_out = copies_out;
    restart(walker());
}

bool trace_iteration(uint64_t loop, long counter, int lanes)
{
    if (labs(counter) > FARTHEST_COUNTER || ++state.iterations > MAX_ITERATIONS)
        give_up("it runs iterations that the loop does not have");
    bool is_first = !walker()->has_iterated;
    walker()->has_iterated = true;
    state.outcome.loops |= loop;
    state.may_copy_out = false;
    walker()->iteration++;
    walker()->lanes = lanes;
    walker()->copy_count = 0;
    return is_first || lanes > 1;
}

void trace_done(void)
{
    walker()->lanes = 0;
}

void trace_unset(void *copy, size_t size)
{
    for (size_t at = 0; at + sizeof(int) <= size; at += sizeof(int))
        memcpy((char *)copy + at, &(int){POISON}, sizeof(int));
}

void trace_lane_copy(void *copy, size_t size)
{
    walker()->copies[walker()->copy_count++] =
        (LaneAccess){.begin = (uintptr_t)copy, .end = (uintptr_t)copy + size};
}

void trace_escape(void *variable, ...)
{
    (void)variable;
}
