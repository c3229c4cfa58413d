#include "analysis/control/loop_summary.h"

#include "analysis/control/induction.h"

/* When terms were made: they last as long as their state and its checkpoint, and keep their meaning within
 * one iteration of the loop at their depth. */
typedef struct {
    unsigned serial, epoch, depth, time;
} Lifetime;

typedef struct {
    Induction induction;
    const Variable *variable; /* if the loop's function has a name for it, and the step is a number or none */
    Wide step;
    Lifetime lifetime; /* else this says whether the induction's terms can be used */
} KnownInduction;

typedef struct {
    KnownInduction *inductions;
    unsigned count, room;
    GPtrArray *changing;
    bool has_exits;
    bool has_unseen_writes; /* and they showed before the pass that held, which then ran fewer callees */
} LoopSummary;

static Lifetime lifetime_now(const State *state, unsigned depth)
{
    const Iteration *iteration = iteration_at_depth(state->iteration, depth);
    return (Lifetime){state->serial, state->terms->epoch, depth, iteration ? iteration->time : 0};
}

static bool lasts(const State *state, Lifetime then)
{
    Lifetime now = lifetime_now(state, then.depth);
    return now.serial == then.serial && now.epoch == then.epoch && now.time == then.time;
}

/* A hash of the calls that lead to the loop. What is guessed from other calls could bear itself out: a
 * pointer that is taken to change leads anywhere, and so a store through it may change it. Within the judged
 * loop more pointers are apart. */
static void *key_of(const State *state, const Node *loop, bool is_within_target)
{
    guint64 key = (guint64)loop->first * 2 + is_within_target;
    for (const Frame *frame = state->frame; frame && frame->call; frame = frame->caller)
        key = key * 0x9e3779b97f4a7c15U + frame->call->first + 1;
    return GSIZE_TO_POINTER(key);
}

static void recall_induction(State *state, LoopInvariant *invariant, const KnownInduction *known)
{
    if (!known->variable && !lasts(state, known->lifetime))
        return;
    Induction induction = {.at = known->induction.at,
                           .step = known->induction.step,
                           .wraps = known->induction.wraps,
                           .is_recalled = true};
    if (known->variable) {
        induction.at =
            location_of_object(state, object_of_variable(state, known->variable), known->induction.at.type);
        induction.step = induction.step ? term_constant(state->terms, known->step) : NULL;
    }
    if (!can_be_induction(&induction.at, state_depth(state) + 1) || find_induction(invariant, &induction.at))
        return;
    g_ptr_array_add(invariant->inductions, arena_copy(state->arena, &induction, sizeof induction));
}

void summary_recall(State *state, const Node *loop, LoopInvariant *invariant)
{
    GHashTable *summaries = state->usage->loop_summaries;
    const LoopSummary *summary = g_hash_table_lookup(summaries, key_of(state, loop, state->target != NULL));
    summary = summary ? summary : g_hash_table_lookup(summaries, key_of(state, loop, true));
    if (!summary)
        return;
    invariant->is_recalled = true;
    if (summary->has_unseen_writes && state->target)
        state->target->has_unseen_writes = invariant->has_unseen_writes = true;
    invariant->recalls_exits = summary->has_exits && !invariant->has_exits;
    invariant->has_exits |= summary->has_exits;
    for (unsigned i = 0; i < summary->count; i++)
        recall_induction(state, invariant, &summary->inductions[i]);
    if (summary->changing->len > 0) {
        invariant->changing = arena_list(state->arena);
        g_ptr_array_extend(invariant->changing, summary->changing, NULL, NULL);
    }
}

static bool is_stored_in_body(const State *state, const Induction *induction, unsigned trail_length)
{
    for (unsigned i = state->trail->len; i-- > trail_length;) {
        const Store *store = state->trail->pdata[i];
        if (store->at.address == induction->at.address)
            return store != induction->setting;
    }
    return false;
}

bool summary_misleads(State *state, const Iteration *iteration, unsigned trail_length)
{
    const GPtrArray *inductions = iteration->invariant->inductions;
    for (unsigned i = 0; i < inductions->len; i++) {
        const Induction *induction = inductions->pdata[i];
        if (!induction->is_recalled || !induction->current)
            continue;
        if (iteration->end_guard == state->terms->no || !is_stored_in_body(state, induction, trail_length) ||
            !holds_at_end(state, iteration, induction))
            return true;
        Term *end = induction->step ? NULL : memory_peek(state, &induction->at);
        if (end && term_subtract(state->terms, end, induction->current)->depth < iteration->depth)
            return true;
    }
    return false;
}

bool summary_overstates(State *state, const Iteration *iteration, bool has_exits)
{
    for (unsigned i = 0; iteration->withheld && i < iteration->withheld->len; i++)
        if (!loop_may_change(state, iteration, iteration->withheld->pdata[i]))
            return true;
    return iteration->invariant->recalls_exits && !has_exits;
}

static KnownInduction known_induction(const State *state, const Induction *induction)
{
    const Object *object = base_object(induction->at.base);
    const Term *step = induction->step;
    bool has_name = object == g_hash_table_lookup(state->globals, object->variable) ||
                    (state->frame && object == g_hash_table_lookup(state->frame->objects, object->variable));
    return (KnownInduction){
        .induction = *induction,
        .variable = has_name && (!step || step->kind == TERM_CONSTANT) ? object->variable : NULL,
        .step = step ? step->value : 0,
        .lifetime = lifetime_now(state, MAX(induction->at.address->depth, step ? step->depth : 0))};
}

void summary_keep(State *state, const Iteration *settled)
{
    const LoopInvariant *invariant = settled->invariant;
    Usage *usage = state->usage;
    if (settled->end_guard == state->terms->no || invariant->is_wild)
        return;
    void *key = key_of(state, settled->node, state->target != NULL);
    LoopSummary *summary = g_hash_table_lookup(usage->loop_summaries, key);
    if (!summary) {
        summary = ARENA_NEW(usage->arena, LoopSummary, 1);
        summary->changing = arena_list(usage->arena);
        g_hash_table_insert(usage->loop_summaries, key, summary);
    }
    if (summary->room < invariant->inductions->len) {
        summary->room = invariant->inductions->len;
        summary->inductions = ARENA_NEW(usage->arena, KnownInduction, summary->room);
    }
    summary->count = 0;
    for (unsigned i = 0; i < invariant->inductions->len; i++) {
        const Induction *induction = invariant->inductions->pdata[i];
        if (!induction->is_refuted && !induction->growth)
            summary->inductions[summary->count++] = known_induction(state, induction);
    }
    summary->has_exits = invariant->has_exits;
    summary->has_unseen_writes = invariant->has_unseen_writes;
    g_ptr_array_set_size(summary->changing, 0);
    if (invariant->changing)
        g_ptr_array_extend(summary->changing, invariant->changing, NULL, NULL);
}
