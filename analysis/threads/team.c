#include "analysis/threads/team.h"

#include "analysis/execute/iteration.h"
#include "analysis/threads/construct.h"
#include "analysis/threads/locks.h"

enum { MAX_THREADS = 1 << 20, EXACT_PASSES = 2, MAX_PASSES = 6 };

Location thread_limit(Machine *machine)
{
    return location_of_object(machine, object_of_state(machine, STATE_THREADS), &type_int);
}

/* A pointer that a pass made up is another one in the next pass, so in the end only its type is kept. */
void note_shared_writes(Machine *machine, GPtrArray *list, Team *team, Store *const *stores, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        Location at = store_footprint(stores[i], team->run);
        const Object *object = base_object(at.base);
        if (!store_outlives(stores[i], team->run))
            continue;
        if (at.base && !(object && (object->variable || object->state != STATE_NONE)) &&
            (at.base->depth >= team->run->depth || team->passes > EXACT_PASSES)) {
            Location wide = location_anywhere(false);
            wide.type = at.is_punned || at.is_bit_field ? NULL : at.type;
            at = wide;
        }
        team->is_surprised |= add_location(machine, list, &at);
    }
}

void forget_locations(Machine *machine, const GPtrArray *locations, unsigned depth)
{
    for (unsigned i = 0; i < locations->len; i++)
        memory_put(machine, locations->pdata[i], NULL)->depth = depth;
}

void pass_barrier(Machine *machine, const Node *node)
{
    Team *team = machine->team;
    if (!team || team->kind == OMP_TASKLOOP)
        return;
    const Hold *outside = machine->holds;
    while (outside && outside->time > team->run->time)
        outside = outside->older;
    expect_holds(machine, outside, node);
    Location count = hidden_location(machine, team->barriers),
             last = hidden_location(machine, team->last_barrier);
    memory_put(machine, &count, term_plus(machine->terms, memory_peek(machine, &count), 1));
    memory_put(machine, &last, term_constant(machine->terms, node->first));
    /* Outside of loops, all threads see the same after it. */
    forget_locations(machine, team->writes, machine_depth(machine) - (machine->run == team->run));
    team->has_synchronised = true;
}

static Term *limit_of(Machine *machine, const Directive *directive, const char *name)
{
    const DirectiveClause *clause = directive ? directive_clause(directive, name) : NULL;
    return clause && clause->value ? clause_value(machine, clause->value) : NULL;
}

/* That `if` allows more than one thread. */
static Term *may_fork(Machine *machine, const Region *region)
{
    Term *allowed = machine->terms->yes;
    for (unsigned i = 0; region->directive && i < region->directive->clauses->len; i++) {
        const DirectiveClause *clause = region->directive->clauses->pdata[i];
        const char *own = region->kind == OMP_TASKLOOP ? "taskloop" : "parallel";
        if (g_str_equal(clause->name, "if") && (!clause->modifier[0] || g_str_equal(clause->modifier, own)))
            allowed = term_and(machine->terms, allowed,
                               term_truth(machine->terms, clause_value(machine, clause->value)));
    }
    return allowed;
}

/* Sets the team's size, and returns what is known of it (2.6.1). */
static Term *choose_size(Machine *machine, const Region *region, Team *team)
{
    Terms *terms = machine->terms;
    Construct constructs = region->directive ? region->directive->constructs : 0;
    team->size = term_intern(terms, (Term){.kind = TERM_INPUT,
                                           .type = &type_int,
                                           .value = ++machine->clock,
                                           .depth = machine_depth(machine),
                                           .low = 1,
                                           .high = MAX_THREADS});
    Term *teams = region->kind & OMP_TEAMS ? limit_of(machine, region->directive, "num_teams") : NULL;
    bool is_in_league = region->kind == OMP_PARALLEL && (constructs & OMP_DISTRIBUTE);
    team->is_league = is_in_league ? !machine->team || machine->team->is_league
                                   : (region->kind & OMP_TEAMS) && teams != terms->yes;
    team->numbers_threads = !team->is_league && region->kind != OMP_TEAMS;
    Term *limit = region->kind == OMP_TEAMS && !(constructs & OMP_LOOP) ? teams
                  : team->numbers_threads ? limit_of(machine, region->directive, "num_threads")
                                          : NULL;
    Term *known = team->numbers_threads
                      ? term_or(terms, may_fork(machine, region), term_equal(terms, team->size, terms->yes))
                      : terms->yes;
    bool is_on_host = !(constructs & (OMP_TARGET | OMP_TEAMS)) && !machine->scope;
    if (!limit && region->directive && region->kind == OMP_PARALLEL && team->numbers_threads && is_on_host) {
        Location at = thread_limit(machine);
        limit = memory_peek(machine, &at);
    }
    return limit ? term_and(terms, known, term_at_most(terms, team->size, limit)) : known;
}

static void run_pass(Machine *machine, const Region *region, Team *team)
{
    Terms *terms = machine->terms;
    Term *guard = machine->guard;
    const Hold *holds = machine->holds;
    unsigned trail = machine->trail->len;
    Term *has_waited = machine->has_waited;
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    machine->guard = term_and(terms, guard, team->known);
    Control before = control_now(machine);
    Run *run = team->run = run_begin(machine, region->statement);
    run->counter = run_counter(machine, run, 0, MAX_THREADS - 1);
    run->last = term_plus(terms, team->size, -1);
    run->is_team = run->is_bounded = run->is_exact = true;
    run->guard = run->end_guard = machine->guard =
        term_and(terms, machine->guard, term_less(terms, run->counter, team->size));
    team->copies = copies;
    team->barriers = hidden_counter(machine, terms->no);
    team->last_barrier = hidden_counter(machine, terms->no);
    team->passes++;
    machine->team = team;

    if (machine->target && machine->target->depth == run->depth)
        machine->target->team = team;
    region->work(machine, region->data);
    expect_holds(machine, holds, region->statement);
    machine->team = team->outer;
    machine->has_waited = has_waited;
    team->copies = NULL;
    run_collect_exits(machine, run, before);
    run_end(machine, run, trail);
    /* The first thread's copy of a threadprivate variable is the original. */
    g_autoptr(GList) variables = g_hash_table_get_keys(copies);
    for (const GList *variable = variables; variable; variable = variable->next)
        if (!g_ptr_array_find(team->thread_locals, variable->data, NULL))
            g_ptr_array_add(team->thread_locals, variable->data);
    machine->guard = guard;
}

Team *run_region(Machine *machine, const Region *region)
{
    const Visitor *visitor = g_steal_pointer(&machine->visitor);
    Target *target = machine->target;
    Team *team = ARENA_NEW(machine->arena, Team, 1);
    *team = (Team){.outer = machine->team,
                   .directive = region->directive,
                   .kind = region->kind,
                   .writes = arena_list(machine->arena),
                   .thread_locals = arena_list(machine->arena),
                   .locked_writes = arena_list(machine->arena)};
    /* No thread of the judged team reads its clauses. */
    machine->target = target && target->depth > machine_depth(machine) ? NULL : target;
    team->known = choose_size(machine, region, team);
    machine->target = target;
    unsigned events = target ? target->events->len : 0;
    for (bool is_settled = false; !is_settled && machine->fuel >= 0;) {
        team->is_surprised = false;
        if (target)
            g_ptr_array_set_size(target->events, (int)events);
        run_pass(machine, region, team);
        note_shared_writes(machine, team->writes, team, (Store **)team->run->stores->pdata,
                           team->run->stores->len);
        is_settled = !team->has_synchronised || !team->is_surprised;
        if (!is_settled && team->passes == MAX_PASSES)
            machine->fuel = -1;
    }
    machine->visitor = visitor;
    return machine->fuel >= 0 ? team : NULL;
}

void execute_region(Machine *machine, const Region *region)
{
    const Visitor *visitor = machine->visitor;
    bool is_one_loop = region->directive && (region->directive->constructs & OMP_ANY_LOOP);
    if (visitor && visitor->visit_region && !is_one_loop)
        visitor->visit_region(machine, region, visitor->data);
    Team *team = run_region(machine, region);
    if (!team)
        return;
    if (visitor)
        run_pass(machine, region, team);
    run_leave(machine, team->run);
    for (unsigned i = 0; i < team->thread_locals->len; i++) {
        Location at = location_of_variable(machine, team->thread_locals->pdata[i]);
        memory_put(machine, &at, NULL);
    }
}
