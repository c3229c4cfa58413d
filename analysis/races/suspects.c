#include "analysis/races/suspects.h"

#include "analysis/assumptions/resolve.h"
#include "analysis/races/degenerate_inputs.h"
#include "analysis/races/schedule.h"
#include "analysis/suspects/assigned_scalars.h"
#include "analysis/suspects/by_hand.h"
#include "analysis/suspects/description.h"
#include "analysis/suspects/places.h"
#include "analysis/witness/witness.h"

/* For each group: steps of execution, cases for isl, and pairs that are asked about. */
enum { GROUP_FUEL = 100000, GROUP_WORK = 600, MAX_QUESTIONS = 32 };

typedef struct {
    RaceQuery *race;
    MayHappenInParallel *in_parallel;
    const Group *group;
    Flaw *doubt;
    unsigned questions;
} Search;

static const char *name_of(const RaceQuery *race, const Event *write)
{
    const LoopQuery *query = race->query;
    const Object *object = base_object(write->at.base);
    const Node *node = write->node;
    if (object && object->variable && (node->kind == NODE_CALL || write->frame != query->target.frame))
        return object->variable->name;
    if (node->kind == NODE_CALL && g_hash_table_contains(query->state->names, write->at.base))
        node = g_hash_table_lookup(query->state->names, write->at.base);
    return suspect_name(query->state->program->arena, node);
}

static void record(const Search *search, SuspectKind kind, const Access *write, const Access *other)
{
    const RaceQuery *race = search->race;
    const LoopQuery *query = race->query;
    Arena *arena = query->state->program->arena;
    g_autoptr(GArray) pairs =
        kind == SUSPECT_FLAG ? find_parallel_pairs(race, search->group, search->in_parallel) : NULL;
    Suspect suspect = {.variable = name_of(race, write->event),
                       .subject = group_subject(search->group),
                       .accesses = {access_excerpt(query, other->event), access_excerpt(query, write->event)},
                       .is_element = place_shape(query, race->team, write).kind != PLACE_FIXED,
                       .stores_one_value = pairs && store_one_value(query, race->team, pairs)};
    if (suspect.stores_one_value && !race->team) /* lanes belong to one thread */
        return;
    const char *units = race->scope ? "iterations" : "threads";
    add_suspect(arena, search->doubt, suspect_new(arena, suspect, kind, units, write->event->node));
}

/* Two parts of a region are only compared where nothing could stand for a barrier between them. */
static bool are_in_one_phase(const RaceQuery *race, const Event *a, const Event *b)
{
    const GPtrArray *events = race->query->target.events;
    if (race->scope)
        return true;
    for (unsigned i = MIN(a->order, b->order); i < MAX(a->order, b->order); i++)
        if (((const Event *)events->pdata[i])->kind == EVENT_OBSTACLE)
            return false;
    return a->sync.barriers == b->sync.barriers && a->sync.last_barrier == b->sync.last_barrier;
}

/* The ways in which the two may meet. */
static GArray *meetings(Search *search, const Access *write, const Access *other)
{
    const RaceQuery *race = search->race;
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    if (!are_in_one_phase(race, write->event, other->event) || ++search->questions > MAX_QUESTIONS)
        return pairs;
    for (Order order = ORDER_FORWARD; order <= (write == other ? ORDER_FORWARD : ORDER_BACKWARD); order++) {
        Pair pair = {other, write, order, race->query->terms->yes};
        if (exclude_each_other(race, &pair, UNDER) != race->query->terms->no)
            continue;
        pair.also = search->in_parallel(race, &pair, OVER);
        if (pair.also != race->query->terms->no && may_conflict(race->query, &pair, true))
            g_array_append_val(pairs, pair);
    }
    return pairs;
}

/* The first access to the same place, or with `only_reads` the first read; or NULL. */
static const Access *first_alike(const Group *group, const Access *write, bool only_reads)
{
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        if ((access->event->at.address == write->event->at.address ||
             access->event->node == write->event->node) &&
            !(only_reads && access->is_write))
            return access;
    }
    return NULL;
}

/* Whether the write is part of `x += ...`, or of the same in several steps. */
static bool is_update(const Group *group, const Access *write)
{
    return !first_alike(group, write, false)->is_write || write->event->update != OP_NONE;
}

/* A plain store through an index array is no suspect, unless its subscripts seem to repeat or other data
 * choose what is read. Nor is anything that would be assumed away, were it not for another obstacle. */
static bool is_excused(const Search *search, const GArray *pairs, PlaceShape own, PlaceShape other)
{
    LoopQuery *query = search->race->query;
    const Pair *pair = &g_array_index(pairs, Pair, 0);
    query->objection = NULL;
    if (own.kind != PLACE_PICKED && other.kind != PLACE_PICKED)
        return false;
    if (try_all_premises(query, pairs))
        return true;
    return !is_update(search->group, pair->second) && !own.is_folded && !query->objection &&
           (pair->first->is_write || own.key == other.key);
}

static SuspectKind kind_of(const Search *search, const Access *write, const Access *other, PlaceKind place)
{
    bool updates = is_update(search->group, write);
    if (holds_lock(search->race, write->event) || holds_lock(search->race, other->event))
        return SUSPECT_HALF_PROTECTED;
    if (place == PLACE_FIXED)
        return updates ? SUSPECT_ACCUMULATOR : other->is_write ? SUSPECT_FLAG : SUSPECT_TEMPORARY;
    return updates ? SUSPECT_UPDATE : place == PLACE_SCRATCH ? SUSPECT_SCRATCH : SUSPECT_SCATTER;
}

static bool suspect_pair(Search *search, const Access *write, PlaceShape own, const Access *other)
{
    const RaceQuery *race = search->race;
    PlaceShape shape = other == write ? own : place_shape(race->query, race->team, other);
    if ((shape.kind == PLACE_OWN && own.kind != PLACE_PICKED) ||
        (own.kind == PLACE_FIXED && shape.kind == PLACE_PICKED) || seems_protected(race->query, other->event))
        return false;
    g_autoptr(GArray) pairs = meetings(search, write, other);
    if (pairs->len == 0 || is_excused(search, pairs, own, shape))
        return false;
    const Access *read = other == write ? first_alike(search->group, write, true) : NULL;
    other = read && read->event->node->kind != NODE_CALL && !holds_lock(race, read->event) ? read : other;
    record(search, kind_of(search, write, other, own.kind), write, other);
    return true;
}

static bool are_like_places(const Location *a, const Location *b)
{
    return a->low < b->high && b->low < a->high && (a->field == b->field || a->address == b->address);
}

static void suspect_write(Search *search, const Access *write)
{
    const RaceQuery *race = search->race;
    const GPtrArray *accesses = search->group->accesses;
    PlaceShape own = place_shape(race->query, race->team, write);
    if (own.kind == PLACE_OWN || has_suspect(search->doubt->suspects, name_of(race, write->event)) ||
        seems_protected(race->query, write->event) || suspect_pair(search, write, own, write))
        return;
    for (unsigned i = 0; i < accesses->len && search->questions < MAX_QUESTIONS; i++) {
        const Access *other = accesses->pdata[i];
        if (other != write && !other->is_repeat && are_like_places(&write->event->at, &other->event->at) &&
            suspect_pair(search, write, own, other))
            return;
    }
}

/* A witness that was withheld only because a function out of sight may take a lock. */
static void suspect_dependence(const Search *search)
{
    RaceQuery *race = search->race;
    LoopQuery *query = race->query;
    g_autoptr(GArray) pairs = find_parallel_pairs(race, search->group, search->in_parallel);
    for (unsigned i = 0; i < pairs->len; i++) {
        Pair pair = g_array_index(pairs, Pair, i);
        const Event *other = pair.first->event, *write = pair.second->event;
        if (!may_be_synchronised(race, other, write) || seems_protected(query, other) ||
            seems_protected(query, write))
            continue;
        pair.also =
            term_and(query->terms, search->in_parallel(race, &pair, UNDER), is_plausible(race, &pair));
        if (pair.also != query->terms->no && try_witness(query, search->group, &pair)) {
            record(search, SUSPECT_DEPENDENCE, pair.second, pair.first);
            return;
        }
    }
}

static void search_group(Search *search)
{
    const RaceQuery *race = search->race;
    const Group *group = search->group;
    State *state = race->query->state;
    unsigned known = search->doubt->suspects ? search->doubt->suspects->len : 0;
    state->fuel = GROUP_FUEL;
    solver_allow(state->solver, GROUP_WORK);
    for (unsigned i = 0; i < group->accesses->len && search->questions < MAX_QUESTIONS; i++) {
        const Access *access = group->accesses->pdata[i];
        if (access->is_write && !access->is_repeat &&
            (!access->event->is_partial || access->event->at.is_bit_field))
            suspect_write(search, access);
    }
    if (race->scope && race->has_obstacles && !race->is_obscured && !group->is_unstable &&
        known == (search->doubt->suspects ? search->doubt->suspects->len : 0))
        suspect_dependence(search);
}

/* The callers of a function with orphaned constructs may hand each thread memory of its own. */
static bool is_shared(const RaceQuery *race, const Group *group)
{
    const Object *object = group->object;
    if (!object)
        return group->base && (race->scope || (race->team && race->team->directive));
    return object->hidden == STATE_NONE && object->owner != race->directive && !object->is_own_buffer &&
           !is_iteration_local(race->query, group->base) &&
           !(race->team && object->address->depth >= race->team->iteration->depth);
}

static Flaw *flaw_on(const RaceQuery *race, DirectiveStatus status, const void *subject)
{
    for (unsigned i = 0; i < race->result->flaws->len; i++) {
        Flaw *flaw = race->result->flaws->pdata[i];
        if (flaw->status == status && (!subject || flaw->subject == subject))
            return flaw;
    }
    return NULL;
}

void find_suspects(RaceQuery *race, MayHappenInParallel *in_parallel)
{
    LoopQuery *query = race->query;
    State *state = query->state;
    Flaw *first = flaw_on(race, DIRECTIVE_UNPROVEN, NULL);
    if (state->program->is_cxx && race->is_obscured) /* a clause that is not modelled may copy any object */
        return;
    if (first && !query->iteration)
        suspect_assigned_scalars(state->program, race->directive, first);
    if (!first || !query->iteration ||
        (race->team && is_impossible(query, has_several_threads(race, UNDER), query->terms->yes)))
        return;
    const Reliance *reliance = state->reliance;
    bool was_cut_short = state->fuel < 0;
    for (unsigned i = 0; i < query->groups->len; i++) {
        const Group *group = query->groups->pdata[i];
        if (!group->is_written || !is_shared(race, group) ||
            flaw_on(race, DIRECTIVE_RACE, group_subject(group)))
            continue;
        Flaw *doubt = flaw_on(race, DIRECTIVE_UNPROVEN, group_subject(group));
        if (doubt || was_cut_short || group->is_unstable)
            search_group(&(Search){race, in_parallel, group, doubt ? doubt : first, 0});
    }
    state->reliance = reliance;
}
