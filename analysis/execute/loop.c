#include "analysis/execute/loop.h"

#include "analysis/execute/expression.h"
#include "analysis/execute/induction.h"
#include "analysis/execute/iteration.h"
#include "analysis/execute/statement.h"

/* Each level of a nest is run at least twice. */
enum { MAX_LOOP_DEPTH = 12, MAX_ATTEMPTS = 8 };

static void execute_body(Machine *machine, const Node *loop)
{
    Control before = control_now(machine);
    execute(machine, loop->children[LOOP_BODY]);
    land_at(machine, loop->children[LOOP_BODY]);
    control_rejoin(machine, before);
}

/* Threads may work out a loop's first value while others are already in its body. */
static void reread_start(Machine *machine, const Node *loop)
{
    const Node *start = loop->children[LOOP_START];
    while (start && start->kind != NODE_ASSIGN && start->kind != NODE_DECLARE && start->count == 1)
        start = start->children[0];
    const Node *value = start && start->count > 0 ? start->children[start->count - 1] : NULL;
    if (value && value->type)
        evaluate(machine, value);
}

static void execute_test(Machine *machine, Run *run)
{
    Terms *terms = machine->terms;
    const Node *test = run->node->children[LOOP_TEST];
    unsigned trail = machine->trail->len;
    Term *before = machine->guard;
    if (machine->target && machine->target->depth == run->depth)
        reread_start(machine, run->node);
    Term *holds = test ? evaluate_condition(machine, test) : terms->yes;
    bool is_pure = machine->guard == before;
    for (unsigned i = trail; i < machine->trail->len; i++)
        is_pure &= !store_outlives(machine->trail->pdata[i], run);
    machine->guard = term_and(terms, machine->guard, holds);
    if (is_pure)
        bound_counter(machine, run, holds);
}

/* The body, if this thread gets the iteration. It must leave the locks as it found them. */
static void execute_share(Machine *machine, const Run *run)
{
    Terms *terms = machine->terms;
    Target *judged = machine->target && machine->target->depth == run->depth ? machine->target : NULL;
    const Hold *holds = machine->holds;
    Term *is_own = machine->threads ? machine->threads->gets_iteration(machine, run->node) : terms->yes;
    Control before = control_now(machine);
    if (judged)
        judged->is_in_body = true;
    machine->guard = term_and(terms, machine->guard, is_own);
    execute_body(machine, run->node);
    if (is_own != terms->yes && !control_rejoin(machine, before))
        machine->guard =
            term_or(terms, machine->guard, term_and(terms, before.guard, term_not(terms, is_own)));
    if (judged)
        judged->is_in_body = false;
    if (machine->threads)
        machine->threads->expect_holds(machine, holds, run->node);
}

static void execute_iteration(Machine *machine, Run *run)
{
    Terms *terms = machine->terms;
    const Node *loop = run->node;
    choose_counter(machine, run);
    set_inductions(machine, run);
    machine->guard =
        term_and(terms, term_and(terms, run->entry, term_at_most(terms, run->first, run->counter)),
                 run_running(machine, run));
    if (loop->kind != NODE_DO)
        execute_test(machine, run);
    run->guard = machine->guard;
    execute_share(machine, run);
    execute(machine, loop->children[LOOP_STEP]);
    if (loop->kind == NODE_DO && machine->guard != terms->no) {
        Term *holds = evaluate_condition(machine, loop->children[LOOP_TEST]);
        machine->guard = term_and(terms, machine->guard, holds);
    }
    run->end_guard = machine->guard;
    record_use(machine, loop, run->end_guard);
}

/* Adds the run's stores to its plan. True if no value that was taken for unchanged is among them. */
static bool check_writes(Machine *machine, Run *run)
{
    for (unsigned i = 0; i < run->stores->len; i++) {
        Location at = store_footprint(run->stores->pdata[i], run);
        add_location(machine, run->plan->writes, &at);
    }
    for (unsigned i = 0; i < run->crossings->len && machine->fuel >= 0; i++)
        if (plan_changes(machine, run, run->crossings->pdata[i]))
            return false;
    return true;
}

/* Returns the run if its plan held. */
static Run *attempt(Machine *machine, const Node *loop, Plan *plan)
{
    unsigned trail = machine->trail->len;
    Control before = control_now(machine);
    Run *run = run_begin(machine, loop);
    run->plan = plan;
    execute_iteration(machine, run);
    bool keeps_inductions = check_inductions(machine, run, trail);
    bool has_new_exits = run_collect_exits(machine, run, before) && !plan->has_exits;
    plan->has_exits |= has_new_exits;
    run_end(machine, run, trail);
    /* With other inductions the stores go elsewhere, so they tell nothing yet. */
    return keeps_inductions && check_writes(machine, run) && !has_new_exits ? run : NULL;
}

Run *run_loop(Machine *machine, const Node *loop)
{
    const Visitor *visitor = g_steal_pointer(&machine->visitor);
    Target *target = machine->target;
    unsigned events = target ? target->events->len : 0;
    if (machine_depth(machine) >= MAX_LOOP_DEPTH)
        machine->fuel = -1;
    Plan *plan = plan_new(machine, loop);
    Run *run = NULL;
    for (unsigned attempts = 1; !run && machine->fuel >= 0; attempts++) {
        if (target)
            g_ptr_array_set_size(target->events, (int)events);
        if (target && target->depth == machine_depth(machine) + 1) {
            target->has_unseen_writes = false;
            g_hash_table_remove_all(target->escaped);
        }
        plan->is_wild = attempts >= MAX_ATTEMPTS;
        run = attempt(machine, loop, plan);
    }
    machine->visitor = visitor;
    return machine->fuel >= 0 ? run : NULL;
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

/* One more pass, under the plan that held, shows the visitor what is inside. */
static void visit_inside(Machine *machine, const Run *settled)
{
    const Node *loop = settled->node;
    bool is_wanted = false;
    for (unsigned i = LOOP_TEST; i <= LOOP_BODY; i++)
        is_wanted |= node_find(loop->children[i], is_of_interest, machine->visitor) != NULL;
    if (!is_wanted)
        return;
    unsigned trail = machine->trail->len;
    Control before = control_now(machine);
    Run *run = run_begin(machine, loop);
    run->plan = settled->plan;
    run->settled = settled;
    execute_iteration(machine, run);
    run_collect_exits(machine, run, before);
    run_end(machine, run, trail);
}

static bool runs_once(const Node *loop)
{
    const Node *test = loop->kind == NODE_DO ? node_bare(loop->children[LOOP_TEST]) : NULL;
    return test && test->kind == NODE_INTEGER && test->value == 0;
}

void execute_loop(Machine *machine, const Node *loop)
{
    if (runs_once(loop)) {
        execute_body(machine, loop);
        land_at(machine, loop);
        return;
    }
    execute(machine, loop->children[LOOP_START]);
    if (machine->guard == machine->terms->no || machine->fuel < 0)
        return;
    const Visitor *visitor = machine->visitor;
    if (visitor && loop->loop && visitor->wanted[loop->loop->index])
        visitor->visit(machine, loop, visitor->data);
    const Hold *holds = machine->holds;
    unsigned exchanges = machine->exchanges;
    const Run *run = run_loop(machine, loop);
    if (machine->threads)
        machine->threads->expect_holds(machine, holds, loop);
    if (machine->threads && run && !run->is_exact && machine->exchanges != exchanges)
        machine->threads->note_wait(machine, run);
    if (run && visitor)
        visit_inside(machine, run);
    if (run)
        run_leave(machine, run);
}
