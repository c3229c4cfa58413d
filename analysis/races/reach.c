#include "analysis/races/reach.h"

#include "analysis/facts/mod_ref.h"

bool begins_member(const RaceQuery *race, const Event *event)
{
    const Scope *scope = event->sync.scope;
    return event->kind == EVENT_CONSTRUCT && scope->team == race->team &&
           (scope->directive->constructs & OMP_ANY_LOOP);
}

/* In whichever threads, and in whichever iterations of the loops around the two. */
static bool is_behind_barrier(const LoopQuery *query, const Event *event, const Event *loop)
{
    Terms *terms = query->terms;
    Term *overtakes = term_at_most(terms, event->sync.barriers, second(query, loop->sync.barriers));
    return event->order > loop->order &&
           (overtakes->kind == TERM_CONSTANT
                ? overtakes == terms->no
                : is_impossible(query, overtakes, term_and(terms, event->guard, second(query, loop->guard))));
}

/* A loop in a callee may run several times. */
static bool comes_before(const RaceQuery *race, const Directive *loop, const GPtrArray *later)
{
    const GPtrArray *events = race->query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *begin = events->pdata[i];
        for (unsigned j = 0;
             begins_member(race, begin) && begin->sync.scope->directive == loop && j < later->len; j++)
            if (!is_behind_barrier(race->query, later->pdata[j], begin))
                return false;
    }
    return true;
}

static void spare(const RaceQuery *race, Flaw *flaw, const Directive *loop)
{
    if (!flaw->spared)
        flaw->spared = arena_list(race->query->state->program->arena);
    g_ptr_array_add(flaw->spared, (void *)loop);
}

void spare_earlier_loops(const RaceQuery *race, Flaw *flaw, const GPtrArray *events)
{
    const GPtrArray *members = race->result->members;
    for (unsigned i = 0; !race->scope && race->team && i < members->len; i++)
        if (comes_before(race, members->pdata[i], events))
            spare(race, flaw, members->pdata[i]);
}

static void spare_loops_before(const RaceQuery *race, Flaw *flaw, const Group *group)
{
    g_autoptr(GPtrArray) events = g_ptr_array_new();
    for (unsigned i = 0; i < group->accesses->len; i++)
        g_ptr_array_add(events, (void *)((const Access *)group->accesses->pdata[i])->event);
    spare_earlier_loops(race, flaw, events);
}

/* What an allocator reads for its own books does not get into its result. */
static bool passes_value_on(const RaceQuery *race, const Event *event)
{
    const LoopQuery *query = race->query;
    for (const Frame *frame = event->frame; frame && frame != query->target.frame; frame = frame->caller)
        if (returns_fresh_memory(usage_mod_ref(query->state->usage, frame->function)))
            return false;
    return event->kind == EVENT_READ;
}

/* The proofs of later loops may rest on the value that a thread seems to read. */
static void confine(const RaceQuery *race, Flaw *flaw, const GPtrArray *accesses)
{
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    g_autoptr(GPtrArray) involved = g_ptr_array_new();
    for (unsigned i = 0; i < accesses->len; i++) {
        const Event *event = ((const Access *)accesses->pdata[i])->event;
        note_loops(race, &(Flaw){.loops = involved}, event);
        if (passes_value_on(race, event))
            g_ptr_array_add(reads, (void *)event);
    }
    const GPtrArray *members = race->result->members;
    for (unsigned i = 0; i < members->len; i++)
        if (!g_ptr_array_find(involved, members->pdata[i], NULL) &&
            comes_before(race, members->pdata[i], reads))
            spare(race, flaw, members->pdata[i]);
}

void confine_to_pairs(const RaceQuery *race, Flaw *flaw, const GArray *pairs)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    for (unsigned i = 0; i < pairs->len; i++) {
        g_ptr_array_add(accesses, (void *)g_array_index(pairs, Pair, i).first);
        g_ptr_array_add(accesses, (void *)g_array_index(pairs, Pair, i).second);
    }
    confine(race, flaw, accesses);
}

/* Two pointers do no harm until both have been used. */
void confine_to_groups(const RaceQuery *race, Flaw *flaw, const Group *a, const Group *b)
{
    spare_loops_before(race, flaw, a);
    if (a == b)
        return;
    spare_loops_before(race, flaw, b);
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    g_ptr_array_extend(accesses, a->accesses, NULL, NULL);
    g_ptr_array_extend(accesses, b->accesses, NULL, NULL);
    confine(race, flaw, accesses);
}

void spare_loops_before_pairs(const RaceQuery *race, Flaw *flaw, const Group *group,
                              MayHappenInParallel *in_parallel)
{
    const GPtrArray *members = race->result->members;
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_set_size(one, 1);
    for (unsigned i = 0; i < members->len; i++) {
        g_autoptr(GPtrArray) accesses = g_ptr_array_new();
        for (unsigned j = 0; j < group->accesses->len; j++) {
            one->pdata[0] = (void *)((const Access *)group->accesses->pdata[j])->event;
            if (!comes_before(race, members->pdata[i], one))
                g_ptr_array_add(accesses, group->accesses->pdata[j]);
        }
        if (accesses->len == group->accesses->len)
            return;
        Group so_far = *group;
        so_far.accesses = accesses;
        g_autoptr(GArray) pairs = find_parallel_pairs(race, &so_far, in_parallel);
        if (pairs->len > 0)
            return;
        spare(race, flaw, members->pdata[i]);
    }
}
