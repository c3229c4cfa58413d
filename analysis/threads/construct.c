#include "analysis/threads/construct.h"

#include "analysis/execute/statement.h"
#include "analysis/memory/uniformity.h"
#include "analysis/threads/atomic.h"
#include "analysis/threads/data_environment.h"
#include "analysis/threads/locks.h"
#include "analysis/threads/mappings.h"
#include "analysis/threads/nesting.h"
#include "analysis/threads/operand.h"
#include "analysis/threads/reduction_parts.h"
#include "analysis/threads/runtime.h"
#include "analysis/threads/task.h"
#include "analysis/threads/team.h"
#include "analysis/threads/waiting.h"

/* The leaves of a directive that are yet to be entered, outermost first. */
typedef struct {
    const Node *statement;
    const Directive *directive;
    Construct left;
    const Team *team; /* that was running when the directive was met */
    const Iteration *around;
    Task *task; /* that its next scope runs as, or NULL */
} Leaves;

bool ends_in_barrier(const Scope *scope)
{
    Construct constructs = scope->directive->constructs;
    return (constructs & (OMP_FOR | OMP_LOOP | OMP_SECTIONS | OMP_SINGLE)) &&
           !(constructs & (OMP_PARALLEL | OMP_TEAMS | OMP_DISTRIBUTE)) && scope->team &&
           !(scope->team->kind & OMP_TEAMS) && !directive_clause(scope->directive, OMPC_NOWAIT);
}

const Scope *scope_of_loop(const State *state, const Node *loop)
{
    const Scope *scope = state->scope;
    for (unsigned level = 0; scope && scope->frame == state->frame && directive_loop(scope->directive, level);
         level++)
        if (directive_loop(scope->directive, level) == loop)
            return scope;
    return NULL;
}

static Term *chance(State *state)
{
    return term_truth(state->terms, state_fresh(state, TERM_CHANCE, &type_truth));
}

/* The judged loop is compared with its sequential self, and so is one that has a team of its own. */
Term *gets_iteration(State *state, const Node *loop)
{
    const Scope *scope = scope_of_loop(state, loop);
    if (scope && is_scanned(scope->directive) && loop == scope->directive->statement)
        begin_scanned_iteration(state, scope);
    bool is_judged = state->target && state->target->workers && state->target->node == loop;
    bool is_shared_out = scope && scope->team && scope->team->directive != scope->directive;
    return is_shared_out && !is_judged ? chance(state) : state->terms->yes;
}

static void execute_leaves(State *state, const void *data);

static void execute_when(State *state, Term *condition, const Leaves *leaves)
{
    Term *guard = state->guard;
    state->guard = term_and(state->terms, guard, condition);
    if (state->guard != state->terms->no)
        execute_leaves(state, leaves);
    state->guard = guard;
}

static Term *is_master(State *state, const Directive *directive)
{
    Term *filter = value_of_clause(state, directive, OMPC_FILTER),
         *number = filter ? filter : state->terms->no;
    return state->team && state->team->numbers_threads
               ? term_equal(state->terms, thread_view(state, state->team->iteration->counter), number)
               : chance(state);
}

static Scope *enter_scope(State *state, const Directive *directive, const Team *team, const Iteration *around)
{
    Scope scope = {.outer = state->scope,
                   .directive = directive,
                   .frame = state->frame,
                   .team = team,
                   .around = around,
                   .copies = arena_list(state->arena),
                   .time = ++state->clock};
    Scope *entered = arena_copy(state->arena, &scope, sizeof scope);
    state->scope = entered;
    return entered;
}

/* The first section needs no directive, and each may have several statements. */
static void execute_sections(State *state, const Node *block)
{
    const Scope *scope = state->scope;
    Term *guard = state->guard, *has_waited = state->has_waited, *any_waited = has_waited;
    unsigned count = block->kind == NODE_BLOCK ? block->count : 1;
    for (unsigned i = 0; i < count; i++) {
        const Node *statement = block->kind == NODE_BLOCK ? block->children[i] : block;
        if (i == 0 || node_has_construct(statement, &(Construct){OMP_SECTION})) {
            state->scope = scope;
            state->has_waited = has_waited;
            enter_scope(state, scope->directive, scope->team, scope->around);
            state->guard = term_and(state->terms, guard, chance(state));
        }
        if (statement == block)
            execute_statement(state, statement);
        else
            execute(state, statement);
        any_waited = term_or(state->terms, any_waited, state->has_waited);
    }
    state->has_waited = any_waited;
    state->scope = scope;
    state->guard = guard;
}

static void execute_inner(State *state, const Leaves *leaves)
{
    const Directive *directive = leaves->directive;
    if (directive->inner)
        execute_construct(state, leaves->statement, directive->inner);
    else if (directive->constructs & OMP_SECTIONS)
        execute_sections(state, leaves->statement);
    else
        execute_statement(state, leaves->statement);
}

static void execute_exclusively(State *state, const Leaves *leaves)
{
    LockKind kind = leaves->directive->constructs == OMP_ATOMIC ? LOCK_ATOMIC : LOCK_CRITICAL;
    Term *lock = object_of_literal(state, g_intern_string(critical_name(leaves->directive)))->address;
    acquire(state, kind, lock, NULL);
    unsigned first = state->target ? state->target->events->len : 0;
    execute_inner(state, leaves);
    if (kind == LOCK_ATOMIC && state->target && state->held)
        narrow_atomic(state, leaves->directive, first);
    release(state, kind, lock, leaves->statement);
}

/* Compilers make `omp atomic` of the same instructions as their builtins. */
static void set_atomic(State *state, const Node *call, bool begins)
{
    Term *lock = object_of_literal(state, g_intern_string(""))->address;
    if (begins)
        acquire(state, LOCK_ATOMIC, lock, NULL);
    else
        release(state, LOCK_ATOMIC, lock, call);
}

static const Team *sharing_team(const State *state, const Leaves *leaves)
{
    Construct constructs = leaves->directive->constructs;
    if ((constructs & OMP_DISTRIBUTE) && !(constructs & OMP_TEAMS) && leaves->team)
        return leaves->team;
    return constructs & (OMP_DISTRIBUTE | OMP_FOR | OMP_LOOP | OMP_TASKLOOP | OMP_SECTIONS | OMP_SINGLE)
               ? state->team
               : NULL;
}

/* Inside of all teams and guards that the directive makes. */
static void execute_innermost(State *state, const Leaves *leaves)
{
    const Directive *directive = leaves->directive;
    Term *guard = state->guard,
         *chunk = value_of_clause(state, directive,
                                  directive->constructs & OMP_FOR ? OMPC_SCHEDULE : OMPC_DIST_SCHEDULE);
    Term *has_lanes =
        directive->constructs & OMP_SIMD ? leaf_condition(state, directive, MOD_SIMD) : state->terms->no;
    Term *thread_limit = directive->constructs & OMP_TEAMS    ? state->team->thread_limit
                         : directive->constructs & OMP_TARGET ? state->scope->thread_limit
                                                              : NULL;
    Scope *scope = enter_scope(state, directive, sharing_team(state, leaves), leaves->around);
    const HeldLock *held = state->held;
    unsigned tasks_made = state->tasks_made;
    begin_task(scope, leaves->task);
    scope->chunk = chunk;
    scope->has_lanes = has_lanes;
    scope->thread_limit = thread_limit;
    record_event(state, EVENT_CONSTRUCT, leaves->statement);
    if (directive->constructs & OMP_SINGLE)
        state->guard = term_and(state->terms, guard, chance(state));
    if (directive->constructs == OMP_DEVICE_DATA)
        begin_mappings(state, scope);
    make_copies(state, scope);
    if (directive->constructs & (OMP_CRITICAL | OMP_ATOMIC))
        execute_exclusively(state, leaves);
    else
        execute_inner(state, leaves);
    if (state->tasks_made != tasks_made && state->target && state->target->pairs_tasks)
        end_copies(state, scope);
    drop_copies(state, scope);
    end_mappings(state, scope);
    end_task(state, scope, held);
    state->guard = guard;
    state->scope = scope->outer;
    combine_task_reductions(state, scope);
    if (ends_in_barrier(scope) ||
        (directive->constructs == OMP_SCOPE && !directive_clause(directive, OMPC_NOWAIT)))
        pass_barrier(state, leaves->statement);
    broadcast_copies(state, directive);
}

/* The `target` leaf has a scope of its own, as its copies are shared by the threads of the other leaves. */
static void execute_on_device(State *state, const void *data)
{
    Leaves inner = *(const Leaves *)data, *leaves = &inner;
    inner.around = state->iteration;
    Directive *leaf = arena_copy(state->arena, leaves->directive, sizeof *leaf);
    leaf->constructs = OMP_TARGET;
    leaf->collapsed = 0;
    Term *thread_limit = value_of_clause(state, leaf, OMPC_THREAD_LIMIT);
    Scope *scope = enter_scope(state, leaf, NULL, leaves->around);
    scope->thread_limit = thread_limit;
    const HeldLock *held = state->held;
    begin_task(scope, g_steal_pointer(&leaves->task));
    begin_mappings(state, scope);
    bool judges_mappings = (state->team && state->team->directive == leaves->directive) ||
                           (state->target && state->target->entered);
    if (!judges_mappings)
        make_target_copies(state, scope);
    execute_leaves(state, leaves);
    drop_copies(state, scope);
    end_mappings(state, scope);
    end_task(state, scope, held);
    state->scope = scope->outer;
}

static void execute_target(State *state, const Leaves *leaves)
{
    const Visitor *visitor = state->visitor;
    if (visitor)
        visitor->visit_region(
            state, &(Region){leaves->directive, OMP_TARGET, leaves->statement, execute_on_device, leaves},
            visitor->data);
    execute_on_device(state, leaves);
}

static void execute_leaves(State *state, const void *data)
{
    Leaves rest = *(const Leaves *)data;
    Construct teams = rest.left & (OMP_TEAMS | OMP_PARALLEL);
    Construct entered = rest.left & OMP_TARGET   ? OMP_TARGET
                        : teams                  ? teams
                        : rest.left & OMP_MASTER ? OMP_MASTER
                                                 : rest.left & OMP_TASKLOOP;
    rest.left &= ~entered;
    if (entered == OMP_TARGET)
        execute_target(state, &rest);
    else if (entered == OMP_MASTER)
        execute_when(state, is_master(state, rest.directive), &rest);
    else if (entered)
        execute_region(state, &(Region){rest.directive, entered, rest.statement, execute_leaves, &rest});
    else
        execute_innermost(state, &rest);
}

void execute_construct(State *state, const Node *statement, const Directive *directive)
{
    if (unmodelled_part(directive))
        record_obstacle(state, statement, REASON_UNMODELLED_CONSTRUCT, "%s", unmodelled_part(directive));
    const char *misplacement = nesting_fault(state, directive);
    if (misplacement)
        record_obstacle(state, statement, REASON_UNMODELLED_CONSTRUCT, "%s", misplacement);
    evaluate_operands(state, directive);
    Task *task = generate_task(state, statement, directive);
    if (directive->constructs == OMP_CANCEL)
        cancel_construct(state, statement, directive);
    if (directive->constructs == OMP_SCAN)
        pass_scan(state, directive);
    if (directive->constructs & OMP_BARRIER)
        pass_barrier(state, statement);
    state->exchanges += (directive->constructs & OMP_FLUSH) != 0;
    execute_leaves(
        state, &(Leaves){statement, directive, directive->constructs, state->team, state->iteration, task});
}

static void leave_block(State *state, const Node *statement, unsigned time, unsigned tasks_made)
{
    const Scope *scope = state->scope;
    if (scope && scope->frame == state->frame && statement->parent == scope->directive->statement &&
        is_scanned(scope->directive))
        end_scanned_iteration(state, scope);
    if (state->tasks_made != tasks_made && state->target && state->target->pairs_tasks)
        end_lifetimes(state, statement, time);
}

const ThreadOperations thread_operations = {execute_construct, execute_region, evaluate_runtime,
                                            gets_iteration,    expect_locks,   note_wait,
                                            leave_block,       set_atomic};
