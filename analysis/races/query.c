/* What a query finds, gathered into a result. */
#include "analysis/races/query.h"

#include "analysis/dependence/invariant_names.h"
#include "analysis/races/reach.h"
#include "analysis/races/surroundings.h"
#include "analysis/suspects/description.h"

DirectiveResult result_new(const Program *program)
{
    return (DirectiveResult){.flaws = arena_list(program->arena),
                             .inherited = arena_list(program->arena),
                             .members = arena_list(program->arena),
                             .guards = arena_list(program->arena)};
}

static bool are_one_flaw(const Flaw *known, const Flaw *flaw)
{
    if (known->status != flaw->status)
        return false;
    if (flaw->assumption)
        return assumptions_are_equal(known->assumption, flaw->assumption);
    return flaw->subject ? known->subject == flaw->subject
                         : g_str_equal(known->reason.message, flaw->reason.message);
}

bool flaw_reaches(const Flaw *flaw, const Directive *loop)
{
    return flaw->spreads && !(flaw->spared && g_ptr_array_find(flaw->spared, loop, NULL));
}

static void join_reach(Flaw *known, const Flaw *flaw)
{
    if (!known->spreads)
        known->spared = flaw->spared;
    known->spreads |= flaw->spreads;
    for (unsigned i = known->spared ? known->spared->len : 0; i-- > 0;)
        if (flaw_reaches(flaw, known->spared->pdata[i]))
            g_ptr_array_remove_index(known->spared, i);
}

static void join_suspects(Flaw *known, const Flaw *flaw)
{
    if (!known->suspects)
        known->suspects = flaw->suspects;
    for (unsigned i = 0; flaw->suspects && i < flaw->suspects->len; i++)
        if (!has_suspect(known->suspects, ((const Suspect *)flaw->suspects->pdata[i])->variable))
            g_ptr_array_add(known->suspects, flaw->suspects->pdata[i]);
}

/* A flaw may be found at several calls, or in several of the loops that `collapse` joins. A repair must then
 * be the same for all. */
void result_add(DirectiveResult *result, Flaw *flaw)
{
    result->status = MAX(result->status, flaw->status);
    for (unsigned i = 0; i < result->flaws->len; i++) {
        Flaw *known = result->flaws->pdata[i];
        if (!are_one_flaw(known, flaw))
            continue;
        if (g_strcmp0(known->repair.clauses, flaw->repair.clauses) != 0 ||
            known->repaired != flaw->repaired || known->repaired_before != flaw->repaired_before)
            known->repair.clauses = NULL;
        g_ptr_array_extend(known->loops, flaw->loops, NULL, NULL);
        join_reach(known, flaw);
        join_suspects(known, flaw);
        known->stores_one_value &= flaw->stores_one_value;
        return;
    }
    g_ptr_array_add(result->flaws, flaw);
}

void result_merge(DirectiveResult *all, const DirectiveResult *one)
{
    for (unsigned i = 0; i < one->flaws->len; i++)
        result_add(all, one->flaws->pdata[i]);
    g_ptr_array_extend(all->members, one->members, NULL, NULL);
    g_ptr_array_extend(all->guards, one->guards, NULL, NULL);
    all->is_judged = true;
    all->asks_callers |= one->asks_callers;
}

void result_assume(const Program *program, DirectiveResult *result, AssumptionKind kind, const char *subject)
{
    Assumption assumption = {.kind = kind, .subject = subject};
    Flaw flaw = {.status = DIRECTIVE_CONDITIONAL,
                 .assumption = arena_copy(program->arena, &assumption, sizeof assumption),
                 .loops = arena_list(program->arena),
                 .spreads = true};
    result_add(result, arena_copy(program->arena, &flaw, sizeof flaw));
}

static Flaw *add_flaw(RaceQuery *race, Flaw flaw)
{
    Arena *arena = race->query->state->program->arena;
    flaw.loops = arena_list(arena);
    g_ptr_array_add(race->result->flaws, arena_copy(arena, &flaw, sizeof flaw));
    return race->result->flaws->pdata[race->result->flaws->len - 1];
}

Flaw *take_flaw(RaceQuery *race, RaceKind rule, const void *subject)
{
    Verdict *verdict = &race->query->verdict;
    if (verdict->kind == VERDICT_PARALLEL)
        return NULL;
    bool is_race = verdict->kind == VERDICT_SEQUENTIAL && rule != RACE_NONE;
    verdict->kind = VERDICT_PARALLEL;
    return add_flaw(race, (Flaw){.status = is_race ? DIRECTIVE_RACE : DIRECTIVE_UNPROVEN,
                                 .rule = is_race ? rule : RACE_NONE,
                                 .reason = verdict->reason,
                                 .subject = subject,
                                 .spreads = is_race});
}

static const void *subject_of(const Event *event)
{
    const Object *object = base_object(event->at.base);
    return object && object->variable ? (const void *)object->variable : event->node;
}

Flaw *record_race(RaceQuery *race, RaceKind rule, const Event *event, const char *message)
{
    LoopQuery *query = race->query;
    query_refute(query, event->site, REASON_NONE, message);
    query->verdict.reason.at = query->verdict.reason.accesses[0] = access_excerpt(query, event);
    return take_flaw(race, rule, subject_of(event));
}

Flaw *record_doubt(RaceQuery *race, ReasonCode code, const Event *event, const char *message)
{
    doubt_event(race->query, event, code, message);
    return take_flaw(race, RACE_NONE, subject_of(event));
}

/* The access follows its obstacle, unless it is not known which object it lies in. */
static bool is_volatile_access(const GPtrArray *events, unsigned obstacle)
{
    const Event *next = obstacle + 1 < events->len ? events->pdata[obstacle + 1] : NULL;
    return next && next->kind <= EVENT_WRITE && next->at.is_volatile &&
           next->node == ((const Event *)events->pdata[obstacle])->node;
}

static const void *obstacle_key(const Event *event)
{
    return event->callee ? (const void *)event->callee : event->node;
}

static void record_obstacles_like(RaceQuery *race, const Event *first)
{
    const GPtrArray *events = race->query->target.events;
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    for (unsigned i = 0; race->result->members->len > 0 && i < events->len; i++)
        if (((const Event *)events->pdata[i])->kind == EVENT_OBSTACLE &&
            obstacle_key(events->pdata[i]) == obstacle_key(first))
            g_ptr_array_add(alike, events->pdata[i]);
    Flaw *flaw = record_doubt(race, first->code, first, first->message);
    flaw->spreads = true;
    spare_earlier_loops(race, flaw, alike);
}

static bool obscures(const Event *event)
{
    return event->kind == EVENT_OBSTACLE &&
           (event->code == REASON_UNMODELLED_CONSTRUCT || event->code == REASON_TANGLED_LOCKS);
}

/* Each obstacle is told once. Ending the program is no race. */
void check_obstacles(RaceQuery *race)
{
    LoopQuery *query = race->query;
    const GPtrArray *events = query->target.events;
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if ((event->kind != EVENT_OBSTACLE && event->kind != EVENT_ASSERTION) ||
            is_impossible(query, term_given(query->terms, event->guard, query->iteration->entry),
                          query->terms->yes))
            continue;
        if (event->assumption) {
            query_assume_that(query, *event->assumption);
            continue;
        }
        if (event->kind == EVENT_ASSERTION || event->code == REASON_MAY_STOP) {
            query_assume(query, event->kind == EVENT_ASSERTION ? ASSUME_ASSERTS_HOLD : ASSUME_NO_EXIT, NULL);
            continue;
        }
        /* Its accesses race as any others do, and their order is all that a team changes (C11 5.1.2.3p6). */
        if (event->code == REASON_VOLATILE && is_volatile_access(events, i)) {
            query_assume(query, ASSUME_ANY_ORDER, query_text(query, event->node));
            continue;
        }
        race->is_obscured |= obscures(event);
        if (g_hash_table_add(told, (void *)obstacle_key(event)))
            record_obstacles_like(race, event);
        race->has_obstacles = true;
    }
}

const void *group_subject(const Group *group)
{
    return subject_of(((const Access *)group->accesses->pdata[0])->event);
}

/* No witness has a subscript that rests on data. */
static bool is_stored_to_plainly(const LoopQuery *query, const Group *group)
{
    for (unsigned i = 0; i < group->accesses->len && !is_iteration_local(query, group->base); i++) {
        const Access *access = group->accesses->pdata[i];
        if (access->is_write && access->offset && access->offset->depth >= query->target.depth &&
            !term_find(query->terms, access->offset, is_loop_data, query))
            return true;
    }
    return false;
}

static bool is_written_variable(const Group *group)
{
    const Object *object = group->object;
    return group->is_written && object && object->variable && !object->owner &&
           type_is_scalar(object->variable->type);
}

/* Shared variables cost little, so they are still looked at once the arrays have spent all fuel. */
static void check_variables(RaceQuery *race, unsigned first,
                            void (*check)(RaceQuery *race, const Group *group))
{
    enum { FUEL = 200000 };
    const LoopQuery *query = race->query;
    GPtrArray *flaws = race->result->flaws;
    query->state->fuel = FUEL;
    race->has_obstacles = true;
    for (unsigned i = first; i < query->groups->len && query->state->fuel >= 0; i++) {
        if (!is_written_variable(query->groups->pdata[i]))
            continue;
        g_ptr_array_set_size(flaws, (int)race->checked);
        check(race, query->groups->pdata[i]);
        race->checked = query->state->fuel >= 0 ? flaws->len : race->checked;
    }
    query->state->fuel = -1;
}

void check_shallow_code(RaceQuery *race, void (*check)(RaceQuery *race, const Group *group))
{
    const GPtrArray *events = race->query->target.events;
    check_surroundings(race);
    for (unsigned i = 0; i < events->len; i++)
        race->is_obscured |= obscures(events->pdata[i]);
    race->keeps_order = !race->is_obscured;
    race->is_obscured = true;
    gather_groups(race->query);
    gather_names(race->query);
    check_variables(race, 0, check);
    close_race_query(race);
}

/* The search for a proof about some arrays may spend all work, so a few others get a little more for a
 * witness. */
void check_groups(RaceQuery *race, void (*check)(RaceQuery *race, const Group *group))
{
    enum { MAX_RENEWALS = 6 };
    const LoopQuery *query = race->query;
    unsigned i = 0;
    for (unsigned renewals = 0; i < query->groups->len && query->state->fuel >= 0; i++) {
        if (race->result->flaws->len > 0 && renewals < MAX_RENEWALS &&
            is_stored_to_plainly(query, query->groups->pdata[i])) {
            renewals++;
            solver_allow(query->state->solver, G_MAXINT); /* which is limited at once */
        }
        limit_work(query, race->result->flaws->len > 0);
        check(race, query->groups->pdata[i]);
        race->checked = query->state->fuel >= 0 ? race->result->flaws->len : race->checked;
    }
    if (query->state->fuel < 0)
        check_variables(race, i, check);
}

static void note_guards(const RaceQuery *race)
{
    const GPtrArray *events = race->query->target.events;
    for (unsigned i = 0; race->query->iteration && i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Directive *directive = event->kind == EVENT_CONSTRUCT ? event->sync.scope->directive : NULL;
        if (directive && (directive->constructs & GUARDS) &&
            !g_ptr_array_find(race->result->guards, directive, NULL))
            g_ptr_array_add(race->result->guards, (void *)directive);
    }
}

/* Without fuel, only the races that were shown before mean anything. */
void close_race_query(RaceQuery *race)
{
    if (race->query->state->fuel < 0) {
        GPtrArray *flaws = race->result->flaws;
        for (unsigned i = flaws->len; i-- > 0;)
            if (i >= race->checked || ((const Flaw *)flaws->pdata[i])->status != DIRECTIVE_RACE)
                g_ptr_array_remove_index(flaws, i);
        doubt_budget(race->query);
        take_flaw(race, RACE_NONE, NULL)->spreads = true;
    }
    note_guards(race);
    race->result->asks_callers |= race->query->verdict.asks_callers ||
                                  (race->query->target.has_unsure_callee && race->result->flaws->len > 0);
    const GPtrArray *assumptions = race->query->verdict.assumptions;
    for (unsigned i = 0; i < assumptions->len; i++)
        add_flaw(
            race,
            (Flaw){.status = DIRECTIVE_CONDITIONAL, .assumption = assumptions->pdata[i], .spreads = true});
}

/* Whether the event is in such a construct, somewhere inside of `outermost`. */
bool is_within(const Event *event, Construct construct, const Scope *outermost)
{
    for (const Scope *scope = event->sync.scope; scope && scope != outermost; scope = scope->outer)
        if (scope->directive->constructs & construct)
            return true;
    return false;
}

void note_loops(const RaceQuery *race, Flaw *flaw, const Event *event)
{
    for (const Scope *scope = race->scope ? NULL : event->sync.scope; scope; scope = scope->outer)
        if ((scope->team == race->team && (scope->directive->constructs & OMP_ANY_LOOP)) ||
            (scope->directive->constructs & OMP_TASKLOOP))
            g_ptr_array_add(flaw->loops, (void *)scope->directive);
}
