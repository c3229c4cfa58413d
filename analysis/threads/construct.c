#include "analysis/threads/construct.h"

#include "analysis/execute/expression.h"
#include "analysis/execute/statement.h"
#include "analysis/memory/uniformity.h"
#include "analysis/threads/data_environment.h"
#include "analysis/threads/locks.h"
#include "analysis/threads/runtime.h"
#include "analysis/threads/team.h"

/* The leaves of a directive that are yet to be entered, outermost first. */
typedef struct {
    const Node *statement;
    const Directive *directive;
    Construct left;
    const Team *team; /* that was running when the directive was met */
    const Run *around;
} Leaves;

Term *clause_value(Machine *machine, const Node *operand)
{
    if (operand->kind != NODE_OPAQUE)
        return evaluate(machine, operand);
    for (unsigned i = 0; i < operand->count; i++)
        evaluate(machine, operand->children[i]);
    return machine_fresh(machine, TERM_OPAQUE, &type_offset);
}

Term *operand_value(Machine *machine, const Node *operand)
{
    Target *target = g_steal_pointer(&machine->target);
    Term *value = operand->kind == NODE_OPAQUE ? NULL : evaluate(machine, operand);
    machine->target = target;
    return value;
}

bool ends_in_barrier(const Scope *scope)
{
    Construct constructs = scope->directive->constructs;
    return (constructs & (OMP_FOR | OMP_LOOP | OMP_SECTIONS | OMP_SINGLE)) &&
           !(constructs & (OMP_PARALLEL | OMP_TEAMS | OMP_DISTRIBUTE)) && scope->team &&
           !(scope->team->kind & OMP_TEAMS) && !directive_clause(scope->directive, "nowait");
}

const Scope *scope_of_loop(const Machine *machine, const Node *loop)
{
    const Scope *scope = machine->scope;
    for (unsigned level = 0;
         scope && scope->frame == machine->frame && directive_loop(scope->directive, level); level++)
        if (directive_loop(scope->directive, level) == loop)
            return scope;
    return NULL;
}

static Term *chance(Machine *machine)
{
    return term_truth(machine->terms, machine_fresh(machine, TERM_CHANCE, &type_truth));
}

/* The judged loop is compared with its sequential self, and so is one that has a team of its own. */
Term *gets_iteration(Machine *machine, const Node *loop)
{
    const Scope *scope = scope_of_loop(machine, loop);
    bool is_judged = machine->target && machine->target->workers && machine->target->node == loop;
    bool is_shared_out = scope && scope->team && scope->team->directive != scope->directive;
    return is_shared_out && !is_judged ? chance(machine) : machine->terms->yes;
}

static void execute_leaves(Machine *machine, const void *data);

static void execute_when(Machine *machine, Term *condition, const Leaves *leaves)
{
    Term *guard = machine->guard;
    machine->guard = term_and(machine->terms, guard, condition);
    if (machine->guard != machine->terms->no)
        execute_leaves(machine, leaves);
    machine->guard = guard;
}

static Term *is_master(Machine *machine, const Directive *directive)
{
    const DirectiveClause *filter = directive_clause(directive, "filter");
    Term *number = filter ? clause_value(machine, filter->value) : machine->terms->no;
    return machine->team && machine->team->numbers_threads
               ? term_equal(machine->terms, thread_view(machine, machine->team->run->counter), number)
               : chance(machine);
}

static Scope *enter_scope(Machine *machine, const Directive *directive, const Team *team, const Run *around)
{
    Scope scope = {.outer = machine->scope,
                   .directive = directive,
                   .frame = machine->frame,
                   .team = team,
                   .around = around,
                   .copies = arena_list(machine->arena)};
    Scope *entered = arena_copy(machine->arena, &scope, sizeof scope);
    machine->scope = entered;
    return entered;
}

/* The first section needs no directive, and each may have several statements. */
static void execute_sections(Machine *machine, const Node *block)
{
    const Scope *scope = machine->scope;
    Term *guard = machine->guard, *has_waited = machine->has_waited, *any_waited = has_waited;
    unsigned count = block->kind == NODE_BLOCK ? block->count : 1;
    for (unsigned i = 0; i < count; i++) {
        const Node *statement = block->kind == NODE_BLOCK ? block->children[i] : block;
        if (i == 0 || node_has_construct(statement, &(Construct){OMP_SECTION})) {
            machine->scope = scope;
            machine->has_waited = has_waited;
            enter_scope(machine, scope->directive, scope->team, scope->around);
            machine->guard = term_and(machine->terms, guard, chance(machine));
        }
        if (statement == block)
            execute_statement(machine, statement);
        else
            execute(machine, statement);
        any_waited = term_or(machine->terms, any_waited, machine->has_waited);
    }
    machine->has_waited = any_waited;
    machine->scope = scope;
    machine->guard = guard;
}

static void execute_inner(Machine *machine, const Leaves *leaves)
{
    const Directive *directive = leaves->directive;
    if (directive->inner)
        execute_construct(machine, leaves->statement, directive->inner);
    else if (directive->constructs & OMP_SECTIONS)
        execute_sections(machine, leaves->statement);
    else
        execute_statement(machine, leaves->statement);
}

static void execute_exclusively(Machine *machine, const Leaves *leaves)
{
    const DirectiveClause *name = directive_clause(leaves->directive, "critical");
    HoldKind kind = leaves->directive->constructs == OMP_ATOMIC ? HOLD_ATOMIC : HOLD_CRITICAL;
    Term *lock = object_of_literal(machine, g_intern_string(name ? name->argument : ""))->address;
    acquire(machine, kind, lock, leaves->directive);
    execute_inner(machine, leaves);
    release(machine, kind, lock, leaves->statement);
}

static const Team *sharing_team(const Machine *machine, const Leaves *leaves)
{
    Construct constructs = leaves->directive->constructs;
    if ((constructs & OMP_DISTRIBUTE) && !(constructs & OMP_TEAMS) && leaves->team)
        return leaves->team;
    return constructs & (OMP_DISTRIBUTE | OMP_FOR | OMP_LOOP | OMP_TASKLOOP | OMP_SECTIONS | OMP_SINGLE)
               ? machine->team
               : NULL;
}

/* Inside of all teams and guards that the directive makes. */
static void execute_innermost(Machine *machine, const Leaves *leaves)
{
    const Directive *directive = leaves->directive;
    const DirectiveClause *schedule =
        directive_clause(directive, directive->constructs & OMP_FOR ? "schedule" : "dist_schedule");
    Term *guard = machine->guard,
         *chunk = schedule && schedule->value ? clause_value(machine, schedule->value) : NULL;
    Scope *scope = enter_scope(machine, directive, sharing_team(machine, leaves), leaves->around);
    scope->chunk = chunk;
    record_event(machine, EVENT_CONSTRUCT, leaves->statement);
    if (directive->constructs & OMP_SINGLE)
        machine->guard = term_and(machine->terms, guard, chance(machine));
    make_copies(machine, scope);
    if (directive->constructs & (OMP_CRITICAL | OMP_ATOMIC))
        execute_exclusively(machine, leaves);
    else
        execute_inner(machine, leaves);
    drop_copies(machine, scope);
    machine->guard = guard;
    machine->scope = scope->outer;
    if (ends_in_barrier(scope))
        pass_barrier(machine, leaves->statement);
    broadcast_copies(machine, directive);
}

static void execute_leaves(Machine *machine, const void *data)
{
    Leaves rest = *(const Leaves *)data;
    Construct teams = rest.left & (OMP_TEAMS | OMP_PARALLEL);
    Construct entered = teams ? teams : rest.left & OMP_MASTER ? OMP_MASTER : rest.left & OMP_TASKLOOP;
    rest.left &= ~entered;
    if (entered == OMP_MASTER)
        execute_when(machine, is_master(machine, rest.directive), &rest);
    else if (entered)
        execute_region(machine, &(Region){rest.directive, entered, rest.statement, execute_leaves, &rest});
    else
        execute_innermost(machine, &rest);
}

bool is_deferred(const Directive *directive)
{
    return (directive->constructs & OMP_TASK) || directive_clause(directive, "nogroup") ||
           ((directive->constructs & OMP_TARGET) && directive_clause(directive, "nowait"));
}

void execute_construct(Machine *machine, const Node *statement, const Directive *directive)
{
    if (directive->constructs & OMP_UNMODELLED)
        record_obstacle(machine, statement, REASON_UNMODELLED_CONSTRUCT, "`omp %s` is not modelled",
                        directive->name);
    if (is_deferred(directive))
        record_obstacle(machine, statement, REASON_TASK,
                        "what runs beside a task is not proved to be apart from it");
    if (directive->constructs & OMP_BARRIER)
        pass_barrier(machine, statement);
    machine->exchanges += (directive->constructs & OMP_FLUSH) != 0;
    execute_leaves(machine,
                   &(Leaves){statement, directive, directive->constructs, machine->team, machine->run});
}

const ThreadOperations thread_operations = {execute_construct, execute_region, evaluate_runtime,
                                            gets_iteration,    expect_holds,   note_wait};
