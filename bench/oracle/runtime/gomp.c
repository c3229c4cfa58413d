/* The entry points of libgomp that GCC calls, for the simulated team. */
#include "team.h"

typedef unsigned long long Unsigned;
typedef void Body(void *data);

#define ALIAS(name) __attribute__((alias(#name)))

static Loop loop_of(bool is_upward, bool is_empty, uint64_t first, uint64_t end, uint64_t step, Loop kind)
{
    uint64_t span = is_upward ? end - first : first - end, stride = is_upward ? step : -step;
    kind.first = first;
    kind.step = step;
    kind.count = is_empty ? 0 : (span - 1) / stride + 1;
    return kind;
}

static Loop signed_loop(long first, long end, long step, Loop kind)
{
    return loop_of(step > 0, step > 0 ? first >= end : first <= end, (uint64_t)first, (uint64_t)end,
                   (uint64_t)step, kind);
}

static bool next_unsigned(Unsigned *begin, Unsigned *end)
{
    Chunk chunk;
    bool has_chunk = team_next_chunk(&chunk);
    *begin = team_loop()->first + chunk.begin * team_loop()->step;
    *end = team_loop()->first + chunk.end * team_loop()->step;
    return has_chunk;
}

static bool next_signed(long *begin, long *end)
{
    Unsigned from = 0, to = 0;
    bool has_chunk = next_unsigned(&from, &to);
    *begin = (long)from;
    *end = (long)to;
    return has_chunk;
}

/* A combined construct, whose threads begin within the loop. */
typedef struct {
    Body *body;
    void *data;
    Loop loop;
} Combined;

static void run_combined(void *data)
{
    const Combined *combined = data;
    team_begin_loop(combined->loop);
    combined->body(combined->data);
}

void GOMP_parallel(Body *body, void *data, unsigned threads)
{
    team_fork(body, data, (int)threads);
}

// NOLINTBEGIN(bugprone-macro-parentheses): they are parts of parameter lists
#define WITH_CHUNK(type) , type chunk
#define WITHOUT_CHUNK(type)
#define LOOP(name, CHUNK, ...)                                                                               \
    bool GOMP_loop_##name##_start(long first, long end, long step CHUNK(long), long *from, long *to)         \
    {                                                                                                        \
        team_begin_loop(signed_loop(first, end, step, (Loop){__VA_ARGS__}));                                 \
        return next_signed(from, to);                                                                        \
    }                                                                                                        \
    bool GOMP_loop_ull_##name##_start(bool is_upward, Unsigned first, Unsigned end,                          \
                                      Unsigned step CHUNK(Unsigned), Unsigned *from, Unsigned *to)           \
    {                                                                                                        \
        team_begin_loop(loop_of(is_upward, is_upward ? first >= end : first <= end, first, end, step,        \
                                (Loop){__VA_ARGS__}));                                                       \
        return next_unsigned(from, to);                                                                      \
    }                                                                                                        \
    void GOMP_parallel_loop_##name(Body *body, void *data, unsigned threads, long first, long end,           \
                                   long step CHUNK(long))                                                    \
    {                                                                                                        \
        team_fork(run_combined, &(Combined){body, data, signed_loop(first, end, step, (Loop){__VA_ARGS__})}, \
                  (int)threads);                                                                             \
    }                                                                                                        \
    bool GOMP_loop_##name##_next(long *from, long *to) ALIAS(next_signed);                                   \
    bool GOMP_loop_ull_##name##_next(Unsigned *from, Unsigned *to) ALIAS(next_unsigned);
// NOLINTEND(bugprone-macro-parentheses)

LOOP(dynamic, WITH_CHUNK, .chunk = (uint64_t)chunk, .schedule = DYNAMIC)
LOOP(guided, WITH_CHUNK, .chunk = (uint64_t)chunk, .schedule = GUIDED)
LOOP(runtime, WITHOUT_CHUNK, .schedule = RUNTIME)
LOOP(nonmonotonic_dynamic, WITH_CHUNK, .chunk = (uint64_t)chunk, .schedule = DYNAMIC)
LOOP(nonmonotonic_guided, WITH_CHUNK, .chunk = (uint64_t)chunk, .schedule = GUIDED)
LOOP(maybe_nonmonotonic_runtime, WITHOUT_CHUNK, .schedule = RUNTIME)
LOOP(ordered_static, WITH_CHUNK, .chunk = (uint64_t)chunk, .schedule = STATIC, .is_ordered = true)
LOOP(ordered_dynamic, WITH_CHUNK, .chunk = (uint64_t)chunk, .schedule = DYNAMIC, .is_ordered = true)
LOOP(ordered_guided, WITH_CHUNK, .chunk = (uint64_t)chunk, .schedule = GUIDED, .is_ordered = true)
LOOP(ordered_runtime, WITHOUT_CHUNK, .schedule = RUNTIME, .is_ordered = true)

static Loop sections(unsigned count)
{
    return (Loop){.count = count, .chunk = 1, .schedule = DYNAMIC};
}

unsigned GOMP_sections_next(void)
{
    Chunk chunk;
    return team_next_chunk(&chunk) ? (unsigned)chunk.end : 0;
}

unsigned GOMP_sections_start(unsigned count)
{
    team_begin_loop(sections(count));
    return GOMP_sections_next();
}

void GOMP_parallel_sections(Body *body, void *data, unsigned threads, unsigned count)
{
    team_fork(run_combined, &(Combined){body, data, sections(count)}, (int)threads);
}

bool GOMP_single_start(void)
{
    return team_single();
}

void *GOMP_single_copy_start(void)
{
    return team_single() ? NULL : team_broadcast(NULL);
}

void GOMP_single_copy_end(void *data)
{
    team_broadcast(data);
}

void GOMP_barrier(void)
{
    team_barrier();
}

void GOMP_loop_end_nowait(void)
{
}

void GOMP_loop_end(void) ALIAS(GOMP_barrier);
void GOMP_sections_end(void) ALIAS(GOMP_barrier);
void GOMP_sections_end_nowait(void) ALIAS(GOMP_loop_end_nowait);

static char unnamed_lock, atomic_lock;

void GOMP_critical_start(void)
{
    team_lock(&unnamed_lock);
}

void GOMP_critical_end(void)
{
    team_unlock(&unnamed_lock);
}

void GOMP_critical_name_start(void *name)
{
    team_lock(name);
}

void GOMP_critical_name_end(void *name)
{
    team_unlock(name);
}

void GOMP_atomic_start(void)
{
    team_lock(&atomic_lock);
}

void GOMP_atomic_end(void)
{
    team_unlock(&atomic_lock);
}

void GOMP_ordered_start(void)
{
    team_enter_ordered();
}

void GOMP_ordered_end(void)
{
    team_leave_ordered();
}
