#include "team.h"

#include <stdlib.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 16, MAX_SHARES = 64 };

/* A worksharing construct. */
typedef struct {
    Loop loop;
    uint64_t next;     /* the first iteration that no thread has taken */
    uint64_t finished; /* of an ordered loop, the first that is not done */
} Share;

typedef struct {
    ucontext_t context;
    bool is_waiting, is_done;
    Order order;
    int shares;     /* how many it has come to */
    uint64_t taken; /* chunks of the last */
    Chunk chunk;
} Thread;

static struct {
    uint64_t seed;
    int wanted;        /* threads */
    unsigned patience; /* a thread gives way at one in so many chances */
    int size, current, arrived, share_count;
    unsigned barriers, ordered_blocks;
    void (*function)(void *);
    void *data, *broadcast;
    ucontext_t outside;
    Share shares[MAX_SHARES];
    Thread threads[MAX_THREADS];
} team;

static _Alignas(16) char stacks[MAX_THREADS][STACK_BYTES];

static Thread *me(void)
{
    return &team.threads[team.current];
}

static void form_team(int size)
{
    team.size = size;
    team.current = team.arrived = team.share_count = 0;
    for (int i = 0; i < size; i++) {
        Thread *thread = &team.threads[i];
        thread->is_waiting = thread->is_done = false;
        thread->order = (Order){0};
        thread->shares = 0;
    }
    races_synchronise();
}

void team_reset(int threads, uint64_t seed)
{
    team.seed = seed;
    team.wanted = threads;
    team.patience = draw(&team.seed, 4) > 0 ? 1 : 4;
    team.ordered_blocks = 0;
    form_team(1);
}

/* Goes on with any thread that can run, or outside the team if all are done. */
static void take_turns(ucontext_t *from)
{
    int ready[MAX_THREADS];
    unsigned count = 0;
    bool is_over = true;
    for (int i = 0; i < team.size; i++) {
        is_over &= team.threads[i].is_done;
        if (!team.threads[i].is_done && !team.threads[i].is_waiting)
            ready[count++] = i;
    }
    if (count == 0 && !is_over)
        give_up("the threads deadlock");
    team.current = is_over ? 0 : ready[draw(&team.seed, count)];
    ucontext_t *to = is_over ? &team.outside : &me()->context;
    if (to != from)
        swapcontext(from, to);
}

void team_yield(void)
{
    if (team.size > 1 && draw(&team.seed, team.patience) == 0)
        take_turns(&me()->context);
}

static void wait_for_change(void)
{
    me()->is_waiting = true;
    take_turns(&me()->context);
}

static void announce_change(void)
{
    for (int i = 0; i < team.size; i++)
        team.threads[i].is_waiting = false;
}

static void run_thread(void)
{
    team.function(team.data);
    me()->is_done = true;
    take_turns(&me()->context);
}

static void prepare_thread(int number)
{
    ucontext_t *context = &team.threads[number].context;
    if (getcontext(context) != 0)
        abort();
    context->uc_stack = (stack_t){.ss_sp = stacks[number], .ss_size = STACK_BYTES};
    context->uc_link = NULL;
    makecontext(context, run_thread, 0);
}

void team_fork(void (*function)(void *), void *data, int threads)
{
    team.function = function;
    team.data = data;
    form_team(threads > 0 && threads < team.wanted ? threads : team.wanted);
    for (int i = 0; i < team.size; i++)
        prepare_thread(i);
    take_turns(&team.outside);
    form_team(1);
}

void team_barrier(void)
{
    unsigned barriers = team.barriers;
    if (++team.arrived == team.size) {
        team.arrived = 0;
        team.barriers++;
        races_synchronise();
        announce_change();
        team_yield();
    }
    while (team.barriers == barriers)
        wait_for_change();
}

void *team_broadcast(void *data)
{
    team.broadcast = data ? data : team.broadcast;
    team_barrier();
    return team.broadcast;
}

static const void **place_of(Thread *thread, const void *lock)
{
    for (int i = 0; i < MAX_HELD; i++)
        if (thread->order.held[i] == lock)
            return &thread->order.held[i];
    return NULL;
}

static bool is_held(const void *lock)
{
    for (int i = 0; i < team.size; i++)
        if (place_of(&team.threads[i], lock))
            return true;
    return false;
}

void team_lock(const void *lock)
{
    team_yield();
    while (is_held(lock))
        wait_for_change();
    *place_of(me(), NULL) = lock;
}

void team_unlock(const void *lock)
{
    *place_of(me(), lock) = NULL;
    announce_change();
}

const Order *team_order(void)
{
    return &me()->order;
}

void team_begin_loop(Loop loop)
{
    if (me()->shares == MAX_SHARES)
        abort();
    if (me()->shares == team.share_count)
        team.shares[team.share_count++] = (Share){.loop = loop};
    me()->shares++;
    me()->taken = 0;
    me()->chunk = (Chunk){0};
}

static Share *my_share(void)
{
    return &team.shares[me()->shares - 1];
}

const Loop *team_loop(void)
{
    return &my_share()->loop;
}

Chunk static_block(uint64_t count)
{
    uint64_t number = (uint64_t)team.current, least = count / (uint64_t)team.size,
             rest = count % (uint64_t)team.size;
    uint64_t begin = number * least + (number < rest ? number : rest);
    return (Chunk){begin, begin + least + (number < rest)};
}

static void await_my_chunk(void)
{
    while (my_share()->finished != me()->chunk.begin)
        wait_for_change();
}

static Chunk take_chunk(Share *share)
{
    const Loop *loop = &share->loop;
    uint64_t size = loop->chunk, turn = me()->taken++;
    if (loop->schedule == STATIC && size == 0)
        return turn == 0 ? static_block(loop->count) : (Chunk){0};
    uint64_t begin = (turn * (uint64_t)team.size + (uint64_t)team.current) * size;
    if (loop->schedule != STATIC) {
        team_yield();
        size =
            (loop->schedule == RUNTIME ? 1 : size) + (loop->schedule != DYNAMIC && draw(&team.seed, 4) == 0);
        begin = share->next;
        share->next += size;
    }
    return (Chunk){begin, begin + size < loop->count ? begin + size : loop->count};
}

bool team_next_chunk(Chunk *chunk)
{
    Share *share = my_share();
    if (share->loop.is_ordered && me()->chunk.begin < me()->chunk.end) {
        await_my_chunk();
        share->finished = me()->chunk.end;
        announce_change();
    }
    *chunk = me()->chunk = take_chunk(share);
    return chunk->begin < chunk->end;
}

bool team_single(void)
{
    team_begin_loop((Loop){.count = 1, .chunk = 1, .schedule = DYNAMIC});
    return team_next_chunk(&(Chunk){0});
}

void team_enter_ordered(void)
{
    await_my_chunk();
    me()->order.entered = ++team.ordered_blocks;
}

void team_leave_ordered(void)
{
    races_leave_ordered(me()->order.entered);
}

int omp_get_thread_num(void)
{
    return team.current;
}

int omp_get_num_threads(void)
{
    return team.size;
}

void omp_init_lock(void *lock)
{
    (void)lock;
}

void omp_destroy_lock(void *lock) __attribute__((alias("omp_init_lock")));
void omp_set_lock(const void *lock) __attribute__((alias("team_lock")));
void omp_unset_lock(const void *lock) __attribute__((alias("team_unlock")));
