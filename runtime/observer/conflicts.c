#include "runtime/observer/conflicts.h"

#include <errno.h>
#include <string.h>

enum { KNOWN_PAIRS = 1 << 14 };

typedef struct {
    Level *level;
    ConflictKind kind;
    uintptr_t address;
    uint32_t earlier_time;
    Watch *watch; /* or NULL */
    Origin origins[2];
} Meeting;

/* Two places in the code whose conflicts in a loop tell nothing new. */
static struct Pair {
    const Tally *tally;
    uint32_t codes[2];
} known[KNOWN_PAIRS];

/* Between the runtime's own frame and the top of this one. */
static bool is_on_stack_below(uintptr_t frame, uintptr_t address)
{
    return (uintptr_t)__builtin_frame_address(0) < address && address < frame;
}

/* Code without marks may have jumped out of it. */
static bool is_running(const Level *level)
{
    return !level->is_suspended && is_on_stack_below(level->frame, (uintptr_t)level->handle) &&
           *level->handle == (loopjury_entry)(level - nest.levels);
}

static bool is_lexical(const Meeting *meeting)
{
    const MarkedLoop *loop = meeting->level->tally->loop;
    for (int i = 0; i < 2; i++) {
        const Origin *origin = &meeting->origins[i];
        if (!origin->site || origin->unit != loop->unit ||
            origin->site < loop->unit->sites + loop->first_site ||
            origin->site >= loop->unit->sites + loop->end_site)
            return false;
    }
    return true;
}

static bool is_reduction(const Meeting *meeting)
{
    const Site *first = meeting->origins[0].site, *second = meeting->origins[1].site;
    if (!first || !second || !first->updated || first->operation != second->operation)
        return false;
    if (meeting->watch)
        return meeting->watch->variable->is_passed &&
               (is_lexical(meeting) || first->only_updates || second->only_updates);
    const unsigned *variable = meeting->level->tally->loop->reducible;
    while (*variable && *variable != first->updated)
        variable++;
    return *variable && first->updated == second->updated && is_lexical(meeting);
}

static Conflict *conflict_of(const Meeting *meeting, bool is_collision)
{
    const Site *written = meeting->origins[meeting->kind != FLOW].site;
    const char *variable = meeting->watch ? meeting->watch->variable->name
                           : written      ? written->variable
                                          : "null";
    Level *level = meeting->level;
    Conflict *conflict = tally_find(level->tally, variable, is_collision);
    if (conflict && (conflict->is_dependence || is_collision))
        return conflict;
    Access earlier = {meeting->origins[0], meeting->kind != ANTI,
                      iteration_at(meeting->earlier_time)->counter},
           later = {meeting->origins[1], meeting->kind != FLOW, iteration_at(level->iteration)->counter};
    if (!conflict)
        conflict = tally_add(level->tally, (Conflict){.variable = variable, .is_collision = is_collision});
    conflict->is_aliased = !meeting->watch && is_lexical(meeting) &&
                           strcmp(earlier.origin.site->variable, later.origin.site->variable) != 0;
    conflict->accesses[0] = earlier;
    conflict->accesses[1] = later;
    return conflict;
}

static void doubt(const Meeting *meeting)
{
    Watch *watch = meeting->watch;
    if (!watch->doubted) {
        watch->doubted = conflict_of(meeting, false);
        watch->doubted_begin = watch->doubted_end = meeting->address;
    }
    watch->doubted_begin = meeting->address < watch->doubted_begin ? meeting->address : watch->doubted_begin;
    watch->doubted_end = meeting->address >= watch->doubted_end ? meeting->address + 1 : watch->doubted_end;
}

static void weigh_dependence(const Meeting *meeting)
{
    const Watch *watch = meeting->watch;
    enum loopjury_role role = watch && (!watch->variable->is_lexical || is_lexical(meeting))
                                  ? watch->variable->role
                                  : LOOPJURY_SHARED;
    bool is_scratch = meeting->kind == OUTPUT && role != LOOPJURY_SHARED;
    if (role == LOOPJURY_CARED_FOR || (is_scratch && role != LOOPJURY_AGGREGATE) || is_reduction(meeting))
        return;
    if (is_scratch || (role == LOOPJURY_STEPPED && !watch->is_uneven))
        doubt(meeting);
    else
        confirm_dependence(conflict_of(meeting, false));
}

/* Whether each thread of a real team might have had another address here. */
static bool may_be_private(const Meeting *meeting, const Level *region)
{
    uintptr_t address = meeting->address;
    const Level *level = meeting->level;
    return region->divergences != nest.divergences || region->unseen_calls != nest.unseen_calls ||
           (meeting->watch ? meeting->watch->variable->is_private : level->tally->loop->reduces_memory) ||
           (region->frame != level->frame && is_on_stack_below(region->frame, address)) ||
           (nest.allocated_begin <= address && address < nest.allocated_end);
}

/* One thread runs all of a chunk (OpenMP 5.0, 2.9.2). Any release after the first access, with any acquire
 * before the second, is taken to order them. */
static bool is_collision(const Meeting *meeting)
{
    const Level *level = meeting->level, *region = &nest.levels[level->region];
    const Site *first = meeting->origins[0].site, *second = meeting->origins[1].site;
    if (!region->width || !first || !second || (first->is_atomic && second->is_atomic) ||
        may_be_private(meeting, region))
        return false;
    const Iteration *earlier = iteration_at(meeting->earlier_time), *later = iteration_at(level->iteration);
    unsigned long chunk = level->width > 1 ? (unsigned long)level->width : 1;
    return (earlier->number - 1) / chunk != (later->number - 1) / chunk &&
           !(earlier->synchronised >= meeting->earlier_time && later->synchronised);
}

void note_conflict(Level *level, ConflictKind kind, uintptr_t address, Stamp earlier, uint32_t code)
{
    Tally *tally = level->tally;
    Watch *watch = watch_at(level, address);
    if (!watch && is_on_stack_below(level->frame, address))
        return; /* an iteration's own variable, or a callee's */
    bool may_collide = tally->loop->is_shared_out && level->region && tally->collisions < MAX_CONFLICTS;
    tally->repeats += tally->dependences > 0 && tally->repeats < MAX_REPEATS;
    bool may_depend = !has_enough_dependences(tally);
    if (watch) {
        const Watched *variable = watch->variable;
        may_collide &= !variable->is_private;
        may_depend &= variable->is_lexical || !(variable->role == LOOPJURY_CARED_FOR ||
                                                (variable->role == LOOPJURY_SCALAR && kind == OUTPUT));
    }
    struct Pair *pair = &known[((uintptr_t)tally / 16 + earlier.code * 31 + code) % KNOWN_PAIRS];
    may_depend &= watch || pair->tally != tally || pair->codes[0] != earlier.code || pair->codes[1] != code;
    level->is_settled = has_enough_dependences(tally) && !(tally->loop->is_shared_out && level->region);
    if ((!may_depend && !may_collide) || address - (uintptr_t)&errno < sizeof errno || !is_running(level))
        return;
    Meeting meeting = {level, kind, address, earlier.time, watch, {origin_of(earlier.code), origin_of(code)}};
    for (int i = 0; i < 2; i++)
        if (kind == (i == 0 ? ANTI : FLOW) && meeting.origins[i].site && meeting.origins[i].site->copies)
            meeting.origins[i].site--;
    if (may_depend)
        weigh_dependence(&meeting);
    if (may_depend && !watch)
        *pair = (struct Pair){tally, {earlier.code, code}};
    if (may_collide && is_collision(&meeting))
        conflict_of(&meeting, true);
}

/* Code that was not seen may have written another value there. */
__attribute__((noinline)) void note_lost_value(Cell *cell)
{
    Conflict *conflict = conflict_numbered(cell->if_read);
    if (conflict->unseen_calls == nest.unseen_calls)
        confirm_dependence(conflict);
    cell->if_read = 0;
}
