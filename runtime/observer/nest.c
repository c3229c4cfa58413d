#include "runtime/observer/nest.h"

#include "runtime/observer/pages.h"

#include <string.h>

struct Nest nest;

static uint32_t depth_of(const Level *level)
{
    return (uint32_t)(level - nest.levels);
}

static void tick(void)
{
    if (nest.clock >= UINT32_MAX - 1 || nest.iteration_count >= nest.iteration_limit)
        compact_times();
    nest.clock++;
}

static void add_iteration(unsigned long number, long counter)
{
    MAKE_ROOM(nest.iterations, nest.iteration_count, nest.iteration_capacity);
    nest.iterations[nest.iteration_count++] = (Iteration){nest.clock, 0, number, counter};
}

void nest_begin(void)
{
    MAKE_ROOM(nest.levels, 0, nest.level_capacity);
    nest.top = nest.levels;
    nest.top->is_settled = true;
    add_iteration(0, 0);
}

/* A private copy would lose what an iteration but the last has written. */
static void mark_lost_value(Cell *cell, uintptr_t address, void *conflict)
{
    (void)address;
    if (nest.top->entry <= cell->write.time && cell->write.time < nest.top->iteration)
        cell->if_read = ((Conflict *)conflict)->number;
}

static void settle_counts(const Level *level)
{
    Tally *tally = level->tally;
    tally->longest = level->count > tally->longest ? level->count : tally->longest;
    if (level->count > 0 && level->unseen_calls != nest.unseen_calls)
        tally_unseen(tally, nest.last_unseen);
}

static void pop(void)
{
    const Level *level = nest.top;
    for (uint32_t i = level->first_watch; i < nest.watch_count; i++) {
        const Watch *watch = &nest.watches[i];
        if (watch->doubted && watch->variable->role == LOOPJURY_AGGREGATE && !watch->doubted->is_dependence) {
            watch->doubted->unseen_calls = nest.unseen_calls;
            shadow_visit(watch->doubted_begin, watch->doubted_end, mark_lost_value, watch->doubted);
        }
    }
    settle_counts(level);
    nest.watch_count = level->first_watch;
    nest.iteration_count = level->first_iteration;
    nest.top--;
}

/* Leaves what cannot be around code in this frame, within so many loops of its function. */
static void unwind(uintptr_t frame, unsigned depth)
{
    while (nest.top > nest.levels &&
           (nest.top->frame < frame || (nest.top->frame == frame && nest.top->tally->loop->depth >= depth)))
        pop();
}

static void resume(void)
{
    for (Level *level = nest.top; level->is_suspended; level--)
        level->is_suspended = false;
}

void nest_land(const void *frame, unsigned depth)
{
    unwind((uintptr_t)frame, depth);
    resume();
}

void nest_suspend(void)
{
    for (Level *level = nest.top; level > nest.levels; level--)
        level->is_suspended = true;
}

void nest_enter(loopjury_entry *entry, MarkedLoop *loop, const void *frame, long width)
{
    unwind((uintptr_t)frame, loop->depth);
    tick();
    uint32_t depth = depth_of(nest.top) + 1, region = nest.top->region;
    MAKE_ROOM(nest.levels, depth, nest.level_capacity);
    Tally *tally = loop->tally ? loop->tally : tally_new(loop);
    tally->entries++;
    if (!loop->name && !region)
        nest.allocated_begin = nest.allocated_end = 0;
    const Level *outer = &nest.levels[depth - 1];
    nest.top = &nest.levels[ *entry = depth];
    *nest.top = (Level){
        .entry = nest.clock,
        .iteration = nest.clock,
        .horizon = outer->is_settled && outer->horizon >= outer->entry ? nest.clock : outer->horizon,
        .is_settled = !loop->name || (has_enough_dependences(tally) && !(loop->is_shared_out && region)),
        .first_iteration = nest.iteration_count,
        .first_watch = nest.watch_count,
        .region = loop->name ? region : depth,
        .tally = tally,
        .handle = entry,
        .frame = (uintptr_t)frame,
        .width = width,
        .unseen_calls = nest.unseen_calls,
        .divergences = nest.divergences};
    add_iteration(0, 0);
}

/* Makes its level the top, if it still has one. */
static bool return_to(const loopjury_entry *entry)
{
    if (nest.top->handle == entry)
        return true;
    if (*entry > depth_of(nest.top) || nest.levels[*entry].handle != entry)
        return false;
    while (nest.top->handle != entry)
        pop();
    return true;
}

static uint64_t value_of(const Watch *watch)
{
    uint64_t value = 0;
    memcpy(&value, (const void *)watch->begin, watch->end - watch->begin);
    return value;
}

static void follow_steps(const Level *level)
{
    for (uint32_t i = level->first_watch; i < nest.watch_count; i++) {
        Watch *watch = &nest.watches[i];
        if (watch->variable->role != LOOPJURY_STEPPED)
            continue;
        uint64_t value = value_of(watch), step = (value - watch->value)
                                                 << (64 - 8 * (watch->end - watch->begin));
        watch->is_uneven |= level->count > 2 && step != watch->step;
        watch->value = value;
        watch->step = step;
        if (watch->is_uneven && watch->doubted)
            confirm_dependence(watch->doubted);
    }
}

int nest_next(const loopjury_entry *entry, long counter)
{
    if (!return_to(entry))
        return false;
    tick();
    resume();
    Level *level = nest.top;
    level->tally->iterations++;
    level->iteration = nest.clock;
    if (++level->count == 1) {
        level->horizon = level->horizon >= level->entry ? nest.clock : level->horizon;
        level->entry = nest.clock;
        nest.iteration_count--;
    } else if (level->has_steps) {
        follow_steps(level);
    }
    add_iteration(level->count, counter == LOOPJURY_NO_COUNTER ? (long)level->count : counter);
    return level->count == 1;
}

void nest_watch(const void *address, size_t size, const Watched *variable)
{
    MAKE_ROOM(nest.watches, nest.watch_count, nest.watch_capacity);
    Watch *watch = &nest.watches[nest.watch_count++];
    *watch = (Watch){.begin = (uintptr_t)address, .end = (uintptr_t)address + size, .variable = variable};
    if (variable->role == LOOPJURY_STEPPED) {
        watch->value = value_of(watch);
        nest.top->has_steps = true;
    }
}

Watch *watch_at(const Level *level, uintptr_t address)
{
    uint32_t end = level == nest.top ? nest.watch_count : level[1].first_watch;
    for (uint32_t i = level->first_watch; i < end; i++)
        if (nest.watches[i].begin <= address && address < nest.watches[i].end)
            return &nest.watches[i];
    return NULL;
}

void nest_leave(const loopjury_entry *entry)
{
    if (return_to(entry))
        pop();
}

/* Outside of the loops that are shared out, it lets the threads of a team take different values. */
void nest_synchronise(void)
{
    if (!nest.top->region)
        return;
    tick();
    bool is_shared_out = false;
    for (const Level *level = nest.top; level->region; level--) {
        uint32_t end = level == nest.top ? nest.iteration_count : level[1].first_iteration;
        nest.iterations[end - 1].synchronised = nest.clock - 1;
        is_shared_out |= level->region == nest.top->region && level->tally->loop->is_shared_out;
    }
    nest.divergences += !is_shared_out;
}

void nest_allocate(uintptr_t begin, uintptr_t end)
{
    if (!nest.top->region)
        return;
    nest.allocated_begin = nest.allocated_end && nest.allocated_begin < begin ? nest.allocated_begin : begin;
    nest.allocated_end = nest.allocated_end > end ? nest.allocated_end : end;
}

void nest_call_unseen(const char *name)
{
    nest.unseen_calls++;
    nest.last_unseen = name;
    if (nest.top->count > 0)
        tally_unseen(nest.top->tally, name);
}

void nest_settle_counts(void)
{
    for (const Level *level = nest.top; level > nest.levels; level--)
        settle_counts(level);
}
