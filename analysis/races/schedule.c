#include "analysis/races/schedule.h"

#include "analysis/races/conflicts.h"
#include "analysis/threads/operand.h"
#include "analysis/threads/task.h"

Term *iteration_number(Terms *terms, const Iteration *iteration)
{
    return iteration->gap == terms->yes ? term_subtract(terms, iteration->counter, iteration->first) : NULL;
}

static bool is_unseen(const Node *node, const void *data)
{
    (void)data;
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    return node->kind == NODE_OPAQUE || (node->kind == NODE_CALL && !(callee && callee->body));
}

static bool is_mentioned_in(const Node *node, const void *statement)
{
    return node->kind == NODE_VARIABLE && node_mentions(statement, node->variable);
}

/* Whether code out of sight decides an `if`, and may rule out just what a witness would show. */
static bool has_unread_condition(const Directive *directive, const Node *statement)
{
    for (unsigned i = 0; directive && i < directive->clauses->len; i++) {
        const DirectiveClause *clause = directive->clauses->pdata[i];
        const Variable *held = clause->name == OMPC_IF && clause->value ? clause->value->variable : NULL;
        if (held && held->is_hidden && node_find(held->initializer, is_unseen, NULL) &&
            node_find(held->initializer, is_mentioned_in, statement))
            return true;
    }
    return false;
}

/* `grainsize` leaves fewer than twice its iterations to one task (OpenMP 5.2, 12.6.1). */
static Term *has_several_grains(const RaceQuery *race)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    const Iteration *iteration = query->iteration;
    const DirectiveClause *grainsize =
        race->team->kind == OMP_TASKLOOP ? directive_clause(race->directive, OMPC_GRAINSIZE) : NULL;
    if (!grainsize)
        return terms->yes;
    Term *grain = grainsize->value ? operand_value(query->state, grainsize->value) : NULL;
    if (!grain || !iteration->last || iteration->gap != terms->yes)
        return terms->no;
    return term_at_most(terms, term_scale(terms, grain, 2),
                        term_plus(terms, term_subtract(terms, iteration->last, iteration->first), 1));
}

/* Tasks run side by side only among several threads, and not within a final task (OpenMP 5.2, 12.3). */
static Term *has_several_workers(const RaceQuery *race)
{
    const State *state = race->query->state;
    const Team *team = race->team;
    for (const Scope *scope = state->scope; team->kind == OMP_TASKLOOP && scope; scope = scope->outer)
        if (scope != race->scope && directive_clause(scope->directive, OMPC_FINAL))
            return state->terms->no;
    while (team && team->kind == OMP_TASKLOOP)
        team = team->outer;
    if (team)
        return team == race->team ? state->terms->yes
                                  : term_less(state->terms, state->terms->yes, team->size);
    return g_str_equal(state->frame->function->name, "main") ? state->terms->no : state->terms->yes;
}

Term *has_several_threads(const RaceQuery *race, Approximation mode)
{
    const Team *team = race->team;
    Terms *terms = race->query->terms;
    if (!team ||
        (mode == UNDER && (team->may_be_alone || has_unread_condition(team->directive, race->query->loop))))
        return terms->no;
    if ((race->directive->constructs & OMP_LOOP) && team->kind == OMP_TEAMS) /* each team may have threads */
        return terms->yes;
    return term_and(terms, term_less(terms, terms->yes, team->size),
                    mode == UNDER ? term_and(terms, has_several_grains(race), has_several_workers(race))
                                  : terms->yes);
}

bool has_any_order(const Directive *directive)
{
    return (directive->constructs & OMP_LOOP) || directive_clause(directive, OMPC_ORDER);
}

/* Static chunks go round the threads, so two of them meet again in a team whose size divides their distance.
 */
static Term *are_dealt_apart(const RaceQuery *race, Term *distance)
{
    Terms *terms = race->query->terms;
    Term *size = race->team->size;
    Term *are_near = term_and(terms, term_less(terms, distance, size),
                              term_less(terms, term_scale(terms, distance, -1), size));
    return term_or(terms, are_near,
                   term_and(terms, term_equal(terms, size, term_constant(terms, 2)),
                            term_truth(terms, term_divide(terms, TERM_MODULO, distance, 2))));
}

/* Behind its least first chunk, the chunks of a long guided loop begin where the number of threads has them.
 */
static Term *may_be_cut_anywhere(const LoopQuery *query, Term *number, Term *chunk)
{
    enum { MANY_CHUNKS = 4 };
    Terms *terms = query->terms;
    const Iteration *iteration = query->iteration;
    if (!iteration->last)
        return terms->no;
    Term *trips = term_plus(terms, term_subtract(terms, iteration->last, iteration->first), 1);
    return term_and(terms, term_at_most(terms, chunk, number),
                    term_at_most(terms, term_scale(terms, chunk, MANY_CHUNKS), trips));
}

/* One thread runs a chunk, in order (2.9.2). The chunks of `guided` and of tasks begin anywhere. */
Term *in_different_chunks(const RaceQuery *race, Approximation mode)
{
    const LoopQuery *query = race->query;
    const Directive *directive = race->directive;
    Terms *terms = query->terms;
    const DirectiveClause *schedule = directive_clause(directive, OMPC_SCHEDULE);
    Term *chunk = race->scope->chunk, *number = iteration_number(terms, query->iteration);
    bool goes_round =
        mode == UNDER && schedule && (schedule->modifiers & MOD_STATIC) && number &&
        directive->collapsed == 1 &&
        directive_clause(race->team->directive ? race->team->directive : directive, OMPC_NUM_THREADS);
    if (!chunk || (chunk == terms->yes && !goes_round) || has_any_order(directive) ||
        (mode == OVER && schedule && (schedule->modifiers & MOD_GUIDED)))
        return terms->yes;
    if (schedule && (schedule->modifiers & MOD_SIMD) &&
        (directive->constructs & OMP_SIMD)) /* it is rounded up */
        return mode == OVER ? terms->yes : terms->no;
    if (mode == OVER && (directive->constructs & OMP_DISTRIBUTE) &&
        schedule) /* chunks count from each team's first iteration */
        return terms->yes;
    if (!number || directive->collapsed > 1)
        return mode == OVER || (race->is_outermost && number) ? terms->yes : terms->no;
    Term *own = chunk->kind == TERM_CONSTANT && chunk->value > 0
                    ? term_divide(terms, TERM_FLOOR, number, chunk->value)
                    : term_operate(terms, OP_DIVIDE, &type_int, number, chunk);
    Term *differ = term_not(terms, term_equal(terms, own, second(query, own)));
    if (schedule && (schedule->modifiers & MOD_GUIDED))
        return term_or(terms, differ, may_be_cut_anywhere(query, number, chunk));
    return goes_round
               ? term_and(terms, differ, are_dealt_apart(race, term_subtract(terms, own, second(query, own))))
               : differ;
}

static bool asks_for_thread(const LoopQuery *query, const Access *access)
{
    return term_mentions(query->terms, access->event->at.address, query->target.thread) ||
           term_mentions(query->terms, access->guard, query->target.thread);
}

bool depends_on_thread(const RaceQuery *race, const Pair *pair)
{
    return race->team &&
           (asks_for_thread(race->query, pair->first) || asks_for_thread(race->query, pair->second));
}

Term *on_different_threads(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Term *apart = has_several_threads(race, mode);
    if (apart == terms->no)
        return apart;
    apart = term_and(terms, apart, in_different_chunks(race, mode));
    if (!depends_on_thread(race, pair))
        return apart;
    /* A static schedule ties a thread's number to its iterations, which a witness may then not choose. */
    const DirectiveClause *schedule = directive_clause(race->directive, OMPC_SCHEDULE);
    Term *distance = pair_distance(query, pair);
    if (mode == UNDER && schedule && (schedule->modifiers & MOD_STATIC) &&
        (term_mentions(terms, distance, query->iteration->counter) ||
         term_mentions(terms, distance, second(query, query->iteration->counter))))
        return terms->no;
    Term *own = query->target.thread, *other = second(query, own), *size = race->team->size;
    return term_and(terms, term_and(terms, apart, term_not(terms, term_equal(terms, own, other))),
                    term_and(terms, term_less(terms, own, size), term_less(terms, other, size)));
}

static const Event *earlier_of(const Pair *pair)
{
    return (pair->order == ORDER_FORWARD ? pair->first : pair->second)->event;
}

static const Event *later_of(const Pair *pair)
{
    return (pair->order == ORDER_FORWARD ? pair->second : pair->first)->event;
}

/* Lanes keep a dependence that runs forward in the text, and one of `safelen` iterations or more (2.9.3.1).
 */
Term *in_different_lanes(const RaceQuery *race, const Pair *pair, Approximation mode)
{
    const LoopQuery *query = race->query;
    const Directive *directive = race->directive;
    Terms *terms = query->terms;
    const Event *earlier = earlier_of(pair), *later = later_of(pair);
    bool is_straight = earlier->iteration == query->iteration && later->iteration == query->iteration;
    Term *has_lanes = race->scope->has_lanes;
    if (has_lanes == terms->no || (earlier->order < later->order && (is_straight || mode == UNDER) &&
                                   !directive_clause(directive, OMPC_ORDER)))
        return terms->no;
    const DirectiveClause *safelen = directive_clause(directive, OMPC_SAFELEN);
    if (!safelen || !safelen->value)
        return has_lanes;
    Term *length = operand_value(query->state, safelen->value);
    if (!length || directive->collapsed > 1 || query->iteration->gap != terms->yes)
        return mode == OVER ? terms->yes : terms->no;
    Term *distance =
        term_subtract(terms, second(query, query->iteration->counter), query->iteration->counter);
    return term_and(terms, term_and(terms, has_lanes, term_less(terms, distance, length)),
                    term_less(terms, term_scale(terms, distance, -1), length));
}

/* Without a clause, `ordered` is for threads (OpenMP 5.2, 15.10.3). */
static bool orders(const Scope *scope, ClauseName level)
{
    const Directive *directive = scope->directive;
    return directive->constructs == OMP_ORDERED &&
           (directive_clause(directive, level) ||
            (level == OMPC_THREADS && !directive_clause(directive, OMPC_SIMD)));
}

/* Whether the block binds to the judged loop, and not to one within it. */
static bool binds_here(const RaceQuery *race, const Scope *block, ClauseName level)
{
    const Scope *scope = block;
    while (scope && scope != race->scope &&
           !(scope->directive->constructs & (level == OMPC_SIMD ? OMP_ANY_LOOP : OMP_FOR | OMP_PARALLEL)))
        scope = scope->outer;
    return block && scope == race->scope && orders(block, level);
}

/* Whether the iteration enters its `ordered` block before the event, or else after it. */
static bool has_ordered_block(const RaceQuery *race, const Event *event, bool before, ClauseName level,
                              Approximation mode)
{
    const LoopQuery *query = race->query;
    bool found = false;
    for (const Scope *scope = event->sync.scope; scope && scope != race->scope; scope = scope->outer)
        found |= binds_here(race, scope, level);
    for (unsigned i = before ? 0 : event->order;
         !found && i < (before ? event->order : query->target.events->len); i++) {
        const Event *entry = query->target.events->pdata[i];
        found =
            entry->kind == EVENT_CONSTRUCT && binds_here(race, entry->sync.scope, level) &&
            (mode == UNDER || (entry->iteration == query->iteration &&
                               term_given(query->terms, entry->guard, event->guard) == query->terms->yes));
    }
    return found;
}

/* An iteration may have only one (OpenMP 5.2, 15.10.2). */
const Event *repeated_ordered_block(const RaceQuery *race)
{
    const LoopQuery *query = race->query;
    const GPtrArray *events = query->target.events;
    Term *has_entered = query->terms->no;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *entry = events->pdata[i];
        if (entry->kind != EVENT_CONSTRUCT || !binds_here(race, entry->sync.scope, OMPC_THREADS))
            continue;
        bool is_in_inner_loop =
            entry->iteration->node != directive_loop(race->directive, race->directive->collapsed - 1);
        if (is_in_inner_loop || !is_impossible(query, has_entered, entry->guard))
            return entry;
        has_entered = term_or(query->terms, has_entered, entry->guard);
    }
    return NULL;
}

/* An iteration's `ordered` block begins after those of all earlier ones have ended (2.17.9). */
bool is_ordered(const RaceQuery *race, const Pair *pair, ClauseName level, Approximation mode)
{
    const Scope *task = deferred_task(earlier_of(pair)->sync.scope);
    if (mode == OVER && task && task->time > race->scope->time)
        return false;
    return (level == OMPC_SIMD || (directive_clause(race->directive, OMPC_ORDERED) && !spans_teams(race))) &&
           has_ordered_block(race, earlier_of(pair), false, level, mode) &&
           has_ordered_block(race, later_of(pair), true, level, mode);
}
