#include "analysis/execute/loop.h"

#include "analysis/control/induction.h"
#include "analysis/control/iteration.h"
#include "analysis/control/loop_summary.h"
#include "analysis/control/phases.h"
#include "analysis/execute/bound_call.h"
#include "analysis/execute/expression.h"
#include "analysis/execute/statement.h"
#include "frontend/ast/operand.h"

/* The innermost body of a nest runs a few times for each level. */
enum { MAX_LOOP_DEPTH = 12, MAX_ATTEMPTS = 8, MAX_CHANGING = 256 };

static void execute_body(State *state, const Node *loop)
{
    Control before = control_now(state);
    execute(state, loop->children[LOOP_BODY]);
    land_at(state, loop->children[LOOP_BODY]);
    control_rejoin(state, before);
}

/* Threads may work out a loop's first value while others are already in its body. */
static void reread_start(State *state, const Node *loop)
{
    const Node *start = loop->children[LOOP_START];
    while (start && start->kind != NODE_ASSIGN && start->kind != NODE_DECLARE && start->count == 1)
        start = start->children[0];
    const Node *value = start && start->count > 0 ? start->children[start->count - 1] : NULL;
    if (value && value->type)
        evaluate(state, value);
}

static void execute_test(State *state, Iteration *iteration)
{
    Terms *terms = state->terms;
    const Node *test = iteration->node->children[LOOP_TEST];
    unsigned trail = state->trail->len;
    Term *before = state->guard;
    if (state->target && state->target->depth == iteration->depth)
        reread_start(state, iteration->node);
    Term *holds = test ? evaluate_test(state, iteration, test) : terms->yes;
    bool is_pure = state->guard == before;
    for (unsigned i = trail; i < state->trail->len; i++)
        is_pure &= !store_outlives(state->trail->pdata[i], iteration);
    state->guard = term_and(terms, state->guard, holds);
    if (is_pure)
        bound_counter(state, iteration, holds);
}

/* The body, if this thread gets the iteration. It must leave the locks as it found them. */
static void execute_share(State *state, const Iteration *iteration)
{
    Terms *terms = state->terms;
    Target *judged = state->target && state->target->depth == iteration->depth ? state->target : NULL;
    const HeldLock *held = state->held;
    Term *is_own = state->threads ? state->threads->gets_iteration(state, iteration->node) : terms->yes;
    Control before = control_now(state);
    if (judged)
        judged->is_in_body = true;
    state->guard = term_and(terms, state->guard, is_own);
    execute_body(state, iteration->node);
    if (is_own != terms->yes && !control_rejoin(state, before))
        state->guard = term_or(terms, state->guard, term_and(terms, before.guard, term_not(terms, is_own)));
    if (judged)
        judged->is_in_body = false;
    if (state->threads)
        state->threads->expect_locks(state, held, iteration->node);
}

/* `phases` may be NULL. */
static void execute_iteration(State *state, Iteration *iteration, const Phases *phases, unsigned phase)
{
    Terms *terms = state->terms;
    const Node *loop = iteration->node;
    choose_counter(state, iteration);
    set_inductions(state, iteration);
    state->guard = term_and(
        terms, term_and(terms, iteration->entry, term_at_most(terms, iteration->first, iteration->counter)),
        iteration_running(state, iteration));
    if (loop->kind != NODE_DO)
        execute_test(state, iteration);
    if (phases)
        enter_phase(state, iteration, phases, phase);
    iteration->guard = state->guard;
    execute_share(state, iteration);
    execute(state, loop->children[LOOP_STEP]);
    if (loop->kind == NODE_DO && state->guard != terms->no) {
        Term *holds = evaluate_condition(state, loop->children[LOOP_TEST]);
        state->guard = term_and(terms, state->guard, holds);
    }
    iteration->end_guard = state->guard;
    record_use(state, loop, iteration->end_guard);
}

/* Adds the iteration's stores to its invariant. True if no value that was taken for unchanged is among them.
 */
static bool check_writes(State *state, Iteration *iteration)
{
    for (unsigned i = 0; i < iteration->stores->len; i++) {
        Location at = store_footprint(iteration->stores->pdata[i], iteration);
        add_location(state, iteration->invariant->writes, &at);
    }
    LoopInvariant *invariant = iteration->invariant;
    bool holds = true;
    for (unsigned i = 0; i < iteration->crossings->len && state->fuel >= 0; i++) {
        const Location *at = iteration->crossings->pdata[i];
        if (!loop_may_change(state, iteration, at))
            continue;
        holds = false;
        invariant->changing = invariant->changing ? invariant->changing : arena_list(state->arena);
        void *shape = location_shape(state, at);
        if (invariant->changing->len < MAX_CHANGING && !g_ptr_array_find(invariant->changing, shape, NULL))
            g_ptr_array_add(invariant->changing, shape);
    }
    return holds;
}

/* Returns the iteration if its invariant held. */
static Iteration *attempt(State *state, const Node *loop, LoopInvariant *invariant)
{
    unsigned trail = state->trail->len;
    Control before = control_now(state);
    Iteration *iteration = iteration_begin(state, loop);
    iteration->invariant = invariant;
    execute_iteration(state, iteration, NULL, 0);
    invariant->is_misled = summary_misleads(state, iteration, trail);
    bool keeps_inductions = !invariant->is_misled && check_inductions(state, iteration, trail);
    bool has_exits = iteration_collect_exits(state, iteration, before),
         has_new_exits = has_exits && !invariant->has_exits;
    invariant->has_exits |= has_exits;
    iteration_end(state, iteration, trail);
    /* With other inductions the stores go elsewhere, so they tell nothing yet. */
    if (!keeps_inductions || !check_writes(state, iteration) || has_new_exits)
        return NULL;
    invariant->is_misled = invariant->is_recalled && summary_overstates(state, iteration, has_exits);
    return invariant->is_misled ? NULL : iteration;
}

static unsigned loops_around(const State *state)
{
    unsigned count = 0;
    for (const Iteration *iteration = state->iteration; iteration; iteration = iteration->outer)
        count += !iteration->is_team;
    return count;
}

Iteration *run_loop(State *state, const Node *loop)
{
    const Visitor *visitor = g_steal_pointer(&state->visitor);
    Target *target = state->target;
    unsigned events = target ? target->events->len : 0;
    if (loops_around(state) >= MAX_LOOP_DEPTH)
        state->fuel = -1;
    LoopInvariant *invariant = invariant_new(state, loop);
    summary_recall(state, loop, invariant);
    Iteration *iteration = NULL;
    Term *has_waited = state->has_waited;
    for (unsigned attempts = 1; !iteration && state->fuel >= 0; attempts++) {
        if (target)
            g_ptr_array_set_size(target->events, (int)events);
        if (target && target->depth == state_depth(state) + 1) {
            target->has_unseen_writes = false;
            g_hash_table_remove_all(target->escaped);
        }
        /* A thread's first iteration comes before all its waits, as does the only one of a loop that is cut.
         */
        if (target && (target->depth == state_depth(state) + 1 || target->cut_depth > 0))
            state->has_waited = has_waited;
        invariant->is_wild = attempts >= MAX_ATTEMPTS;
        bool saw_all = target && !target->has_unseen_writes;
        iteration = attempt(state, loop, invariant);
        invariant->has_unseen_writes |= !iteration && saw_all && target->has_unseen_writes;
        if (invariant->is_misled) {
            invariant = invariant_new(state, loop);
            attempts = 0;
        }
    }
    if (iteration && state->fuel >= 0)
        summary_keep(state, iteration);
    state->visitor = visitor;
    return state->fuel >= 0 ? iteration : NULL;
}

static bool is_of_interest(const Node *node, const void *data)
{
    const Visitor *visitor = data;
    if (node->directive && visitor->visit_region)
        return true;
    if (node->kind == NODE_FUNCTION)
        return visitor->followed && visitor->followed[node->function->index];
    return node->loop && visitor->wanted[node->loop->index];
}

static void visit_pass(State *state, const Iteration *settled, const Phases *phases, unsigned phase)
{
    unsigned trail = state->trail->len;
    Control before = control_now(state);
    Iteration *iteration = iteration_begin(state, settled->node);
    iteration->invariant = settled->invariant;
    iteration->settled = settled;
    execute_iteration(state, iteration, phases, phase);
    iteration_collect_exits(state, iteration, before);
    iteration_end(state, iteration, trail);
}

typedef struct {
    const Visitor *visitor;
    const Node **last;
} Interests;

static bool note_interest(const Node *node, const void *data)
{
    const Interests *interests = data;
    if (is_of_interest(node, interests->visitor))
        *interests->last = node;
    return false;
}

/* One more pass, under the invariant that held, shows the visitor what is inside. The verdicts on a directive
 * add up, so it may be seen in each phase. */
static void visit_inside(State *state, const Iteration *settled)
{
    const Node *loop = settled->node;
    const Node *last = NULL, *outer_last = state->last_to_visit;
    static const unsigned parts[] = {LOOP_TEST, LOOP_BODY, LOOP_STEP};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        node_find_with_clauses(loop->children[parts[i]], note_interest, &(Interests){state->visitor, &last});
    if (!last)
        return;
    state->last_to_visit = state->threads || loop->kind == NODE_DO ? NULL : last;
    Phases phases = state->threads && !state->team ? find_phases(state, settled) : (Phases){0};
    g_autoptr(GArray) variables = phases.variables;
    bool has_phases = variables && variables->len > 0;
    for (unsigned phase = 0; phase <= has_phases; phase++)
        visit_pass(state, settled, has_phases ? &phases : NULL, phase);
    state->last_to_visit = outer_last;
}

static bool runs_once(const Node *loop)
{
    const Node *test = loop->kind == NODE_DO ? node_bare(loop->children[LOOP_TEST]) : NULL;
    return test && test->kind == NODE_INTEGER && test->value == 0;
}

void execute_loop(State *state, const Node *loop)
{
    if (runs_once(loop)) {
        execute_body(state, loop);
        land_at(state, loop);
        return;
    }
    execute(state, loop->children[LOOP_START]);
    if (state->guard == state->terms->no || state->fuel < 0)
        return;
    if (state->target && state->target->cut_depth == state_depth(state) + 1) {
        record_wait(state); /* so no witness rests on what follows the loops around it */
        state->stops++;
        state->guard = state->terms->no;
        return;
    }
    const Visitor *visitor = state->visitor;
    if (visitor && loop->loop && visitor->wanted[loop->loop->index])
        visitor->visit(state, loop, visitor->data);
    if (visitor && loop == state->last_to_visit) {
        state->stops++;
        state->guard = state->terms->no;
        return;
    }
    const HeldLock *held = state->held;
    unsigned exchanges = state->exchanges;
    const Iteration *iteration = run_loop(state, loop);
    if (state->threads)
        state->threads->expect_locks(state, held, loop);
    if (state->threads && iteration && !iteration->is_exact && state->exchanges != exchanges)
        state->threads->note_wait(state, iteration);
    if (iteration && visitor)
        visit_inside(state, iteration);
    if (iteration)
        iteration_leave(state, iteration);
}
