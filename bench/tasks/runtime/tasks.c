/* The entry points for tasks that GCC 12 calls (libgomp's libgomp_g.h). Each task runs in place, in segments
 * that have only the order which OpenMP 5.2 promises. */
#include "bench/tasks/runtime/segments.h"

#include <stdlib.h>
#include <string.h>

enum { FLAG_FINAL = 2, FLAG_DEPEND = 8, FLAG_GRAINSIZE = 512, FLAG_NOGROUP = 2048, MAX_ITEMS = 256 };

typedef enum { ITEM_OUT, ITEM_MUTEX, ITEM_IN } ItemKind;

typedef struct {
    const void *address;
    ItemKind kind;
    Past end; /* of the task that has it */
} Item;

typedef struct Group {
    struct Group *outer;
    Past ends; /* of all descendants */
} Group;

typedef struct {
    Past children; /* their ends */
    Item items[MAX_ITEMS];
    unsigned item_count;
    bool is_final;
} Task;

typedef void Work(void *data);

static Task first_task, *task = &first_task;
static Group first_group, *group = &first_group;

void GOMP_parallel(Work *work, void *data, unsigned threads, unsigned flags);
bool GOMP_single_start(void);
void GOMP_barrier(void);
void GOMP_critical_start(void);
void GOMP_critical_end(void);
void GOMP_critical_name_start(void **name);
void GOMP_critical_name_end(void **name);
void GOMP_task(Work *work, void *data, void (*copy)(void *, void *), long size, long alignment,
               bool may_defer, unsigned flags, void **depend);
void GOMP_taskloop(Work *work, void *data, void (*copy)(void *, void *), long size, long alignment,
                   unsigned flags, unsigned long tasks, int priority, long first, long end, long step);
void GOMP_taskwait(void);
void GOMP_taskwait_depend(void **depend);
void GOMP_taskyield(void);
void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);

static void *zeroed(size_t size)
{
    void *block = calloc(1, size + 1);
    if (!block)
        abort();
    return block;
}

void GOMP_taskgroup_start(void)
{
    Group *inner = zeroed(sizeof *inner);
    inner->outer = group;
    group = inner;
}

void GOMP_barrier(void)
{
    past_join(&running.past, &group->ends);
}

void GOMP_taskgroup_end(void)
{
    GOMP_barrier();
    group = group->outer;
}

void GOMP_parallel(Work *work, void *data, unsigned threads, unsigned flags)
{
    (void)threads, (void)flags;
    work(data);
    GOMP_barrier();
}

bool GOMP_single_start(void)
{
    return true;
}

void GOMP_critical_name_start(void **name)
{
    running.locks |= lock_bit(name, NULL);
}

void GOMP_critical_name_end(void **name)
{
    running.locks &= ~lock_bit(name, NULL);
}

void GOMP_critical_start(void)
{
    GOMP_critical_name_start(NULL);
}

void GOMP_critical_end(void)
{
    GOMP_critical_name_end(NULL);
}

/* The list begins with the counts of all items and of `out`; or with 0, and those of all, `out`,
 * `mutexinoutset` and `in`. */
static Item item_at(void **depend, uintptr_t at)
{
    uintptr_t outs = (uintptr_t)depend[depend[0] ? 1 : 2], mutexes = depend[0] ? 0 : (uintptr_t)depend[3];
    return (Item){.address = depend[at + (depend[0] ? 2 : 5)],
                  .kind = at < outs             ? ITEM_OUT
                          : at < outs + mutexes ? ITEM_MUTEX
                                                : ITEM_IN};
}

static uintptr_t item_count(void **depend)
{
    return depend ? (uintptr_t)depend[depend[0] ? 0 : 1] : 0;
}

void GOMP_taskwait_depend(void **depend)
{
    for (uintptr_t i = 0; i < item_count(depend); i++) {
        Item own = item_at(depend, i);
        for (const Item *other = task->items; other < task->items + task->item_count; other++)
            if (other->address == own.address && (own.kind == ITEM_OUT || own.kind != other->kind))
                past_join(&running.past, &other->end);
    }
}

static void run_task(Work *work, void *data, bool may_defer, unsigned flags, void **depend)
{
    Segment maker = running;
    Task *parent = task;
    GOMP_taskwait_depend(depend);
    begin_segment();
    may_defer &= !parent->is_final;
    running.locks = may_defer ? 0 : running.locks;
    for (uintptr_t i = 0; i < item_count(depend); i++)
        running.locks |=
            item_at(depend, i).kind == ITEM_MUTEX ? lock_bit(item_at(depend, i).address, parent) : 0;
    task = zeroed(sizeof *task);
    task->is_final = parent->is_final || (flags & FLAG_FINAL);
    work(data);
    task = parent;
    past_join(&task->children, &running.past);
    past_join(&group->ends, &running.past);
    for (uintptr_t i = 0; i < item_count(depend); i++) {
        if (task->item_count == MAX_ITEMS)
            abort();
        task->items[task->item_count] = item_at(depend, i);
        task->items[task->item_count++].end = running.past;
    }
    if (!may_defer)
        past_join(&maker.past, &running.past);
    running = maker;
    begin_segment();
}

/* It is never freed, so no two tasks have theirs at one address. */
static void *captured(void *data, void (*copy)(void *, void *), long size)
{
    void *own = zeroed((size_t)size);
    if (copy)
        copy(own, data);
    else if (size > 0)
        memcpy(own, data, (size_t)size);
    return own;
}

void GOMP_task(Work *work, void *data, void (*copy)(void *, void *), long size, long alignment,
               bool may_defer, unsigned flags, void **depend)
{
    (void)alignment;
    run_task(work, captured(data, copy, size), may_defer, flags, flags & FLAG_DEPEND ? depend : NULL);
}

/* Each iteration is a task, unless there is to be only one. The data begin with a task's bounds. */
void GOMP_taskloop(Work *work, void *data, void (*copy)(void *, void *), long size, long alignment,
                   unsigned flags, unsigned long tasks, int priority, long first, long end, long step)
{
    (void)alignment, (void)priority;
    long share = tasks == 1 && !(flags & FLAG_GRAINSIZE) ? end - first : step;
    if (!(flags & FLAG_NOGROUP))
        GOMP_taskgroup_start();
    for (long i = first; i < end; i += share) {
        long *own = captured(data, copy, size);
        own[0] = i;
        own[1] = i + share;
        run_task(work, own, true, 0, NULL);
    }
    if (!(flags & FLAG_NOGROUP))
        GOMP_taskgroup_end();
}

void GOMP_taskwait(void)
{
    past_join(&running.past, &task->children);
}

void GOMP_taskyield(void)
{
}
