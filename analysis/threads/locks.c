#include "analysis/threads/locks.h"

#include "analysis/threads/construct.h"
#include "analysis/threads/team.h"
#include "frontend/ast/print.h"

typedef struct {
    Arena *arena;
    const Node *target;
} Mention;

static bool is_other_mention(const Node *node, const void *data)
{
    const Mention *mention = data;
    return node != mention->target && node->kind == mention->target->kind &&
           g_str_equal(spell_code(mention->arena, node), spell_code(mention->arena, mention->target));
}

static void add_targets(const Node *node, GPtrArray *targets)
{
    if (node_is_target(node))
        g_ptr_array_add(targets, (void *)node);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            add_targets(node->children[i], targets);
}

/* The `x` of the forms in 2.17.7: what is both read and written, or else the only thing that fits. */
static const char *atomic_target(Machine *machine, const Directive *directive)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    add_targets(directive->statement, targets);
    if (targets->len == 0)
        return "";
    const Node *found = targets->pdata[0];
    if (directive_clause(directive, "read"))
        return spell_code(machine->arena, node_bare(found->parent->children[found->parent->count - 1]));
    for (unsigned i = 0; directive_clause(directive, "capture") && i < targets->len; i++) {
        const Node *target = targets->pdata[i];
        if (target->parent->op != OP_NONE || node_find(directive->statement, is_other_mention,
                                                       &(Mention){machine->arena, node_unwrapped(target)})) {
            found = target;
            break;
        }
    }
    return spell_code(machine->arena, node_unwrapped(found));
}

void acquire(Machine *machine, HoldKind kind, Term *lock, const Directive *directive)
{
    Term *guard = machine->guard;
    if (machine->team && kind != HOLD_REDUCTION) {
        Term *is_late = term_truth(machine->terms, machine_fresh(machine, TERM_DISTURBED, &type_truth));
        machine->guard = term_and(machine->terms, guard, is_late);
        for (Team *team = machine->team; team; team = team->outer) {
            forget_locations(machine, team->locked_writes, machine_depth(machine));
            team->has_synchronised = true;
        }
        machine->guard = guard;
        machine->exchanges++;
    }
    Hold hold = {.older = machine->holds,
                 .kind = kind,
                 .lock = lock,
                 .guard = guard,
                 .run = machine->run,
                 .target = kind == HOLD_ATOMIC ? atomic_target(machine, directive) : NULL,
                 .time = ++machine->clock,
                 .trail_length = machine->trail->len};
    machine->holds = arena_copy(machine->arena, &hold, sizeof hold);
}

static void note_tangle(Machine *machine, const Node *node)
{
    record_obstacle(machine, node, REASON_TANGLED_LOCKS,
                    "a lock is not set and unset as a pair, so it may order the threads in ways that are not "
                    "modelled");
}

/* Events keep the list as it was, so those above the released one are made anew. */
static const Hold *without(Machine *machine, const Hold *hold, const Hold *released)
{
    Hold *copy = arena_copy(machine->arena, hold, sizeof *hold);
    if (hold != released)
        copy->older = without(machine, hold->older, released);
    else
        copy->guard =
            term_and(machine->terms, hold->guard,
                     term_not(machine->terms, term_given(machine->terms, machine->guard, hold->guard)));
    return copy->guard == machine->terms->no || (hold == released && hold->kind != HOLD_LOCK) ? copy->older
                                                                                              : copy;
}

void release(Machine *machine, HoldKind kind, Term *lock, const Node *node)
{
    const Hold *hold = machine->holds;
    while (hold && (hold->kind != kind || hold->lock != lock))
        hold = hold->older;
    if (!hold || hold->run != machine->run) {
        note_tangle(machine, node);
        return;
    }
    if (kind == HOLD_LOCK && term_given(machine->terms, hold->guard, machine->guard) != machine->terms->yes)
        note_tangle(machine, node);
    for (Team *team = machine->team; team && kind != HOLD_REDUCTION; team = team->outer)
        note_shared_writes(machine, team->locked_writes, team,
                           (Store **)&machine->trail->pdata[hold->trail_length],
                           machine->trail->len - hold->trail_length);
    machine->holds = without(machine, machine->holds, hold);
}

void expect_holds(Machine *machine, const Hold *before, const Node *node)
{
    for (; machine->holds && (!before || machine->holds->time > before->time);
         machine->holds = machine->holds->older) {
        Term *guard = machine->guard;
        machine->guard = machine->holds->guard;
        note_tangle(machine, node);
        machine->guard = guard;
    }
}

/* Threads that go round a loop in step, from barrier to barrier, do not wait for each other's signs. */
void note_wait(Machine *machine, const Run *run)
{
    const Team *team = machine->team;
    if (scope_of_loop(machine, run->node))
        return;
    for (unsigned i = 0; team && i < run->stores->len; i++)
        if (((const Store *)run->stores->pdata[i])->at.base == team->barriers->address)
            return;
    machine->has_waited = term_or(machine->terms, machine->has_waited, machine->guard);
    if (team)
        record_obstacle(machine, run->node, REASON_WAITING_LOOP,
                        "a loop may wait for another thread, and what that orders is not modelled");
}

/* Whether it may protect the access. Of an atomic statement, only one location is accessed atomically. */
bool hold_covers(Machine *machine, const Hold *hold, const Event *event)
{
    return term_given(machine->terms, hold->guard, event->guard) != machine->terms->no &&
           (!hold->target ||
            g_str_equal(hold->target, spell_code(machine->arena, node_unwrapped(event->node))));
}
