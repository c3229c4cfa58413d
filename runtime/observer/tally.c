#include "runtime/observer/tally.h"

#include "runtime/observer/pages.h"

#include <string.h>

Tally *tallies;

static Conflict **conflicts;
static uint32_t conflict_count, conflict_capacity;

Tally *tally_new(MarkedLoop *loop)
{
    Tally *tally = loop->tally = take_memory(sizeof *tally);
    tally->loop = loop;
    tally->next = tallies;
    return tallies = tally;
}

void tally_unseen(Tally *tally, const char *name)
{
    for (unsigned i = 0; i < MAX_UNSEEN; i++) {
        tally->unseen[i] = tally->unseen[i] ? tally->unseen[i] : name;
        if (tally->unseen[i] == name || strcmp(tally->unseen[i], name) == 0)
            return;
    }
}

Conflict *tally_find(const Tally *tally, const char *variable, bool is_collision)
{
    Conflict *conflict = tally->conflicts;
    while (conflict && (conflict->variable != variable || conflict->is_collision != is_collision))
        conflict = conflict->next;
    return conflict;
}

Conflict *tally_add(Tally *tally, Conflict conflict)
{
    Conflict **last = &tally->conflicts;
    while (*last)
        last = &(*last)->next;
    MAKE_ROOM(conflicts, conflict_count, conflict_capacity);
    conflict.tally = tally;
    conflict.number = conflict_count + 1;
    *last = conflicts[conflict_count++] = take_memory(sizeof conflict);
    **last = conflict;
    tally->collisions += conflict.is_collision;
    return *last;
}

void confirm_dependence(Conflict *conflict)
{
    conflict->tally->dependences += !conflict->is_dependence;
    conflict->is_dependence = true;
}

Conflict *conflict_numbered(uint32_t number)
{
    return conflicts[number - 1];
}

void tallies_restart(void)
{
    for (Tally *tally = tallies; tally; tally = tally->next)
        tally->entries = tally->iterations = 0;
}
