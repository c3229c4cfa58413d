#include "analysis/threads/team.h"

#include "analysis/control/iteration.h"
#include "analysis/memory/alias.h"
#include "analysis/memory/owners.h"
#include "analysis/threads/locks.h"
#include "analysis/threads/operand.h"
#include "frontend/ast/operand.h"
#include "frontend/ast/pattern.h"

enum { MAX_THREADS = 1 << 20, EXACT_PASSES = 2, MAX_PASSES = 6 };

Location control_variable(State *state, ControlVariable variable)
{
    const Object *all = object_of_hidden_state(state, STATE_THREADS);
    return location_at(state, term_plus(state->terms, all->address, variable * type_int.size), &type_int);
}

/* Whether the pointer is an entry of a table from before the region, or of one that such an entry leads to,
 * which none of the stores may change. The region's verdict names what is taken to lie apart. */
static bool is_fixed_row(State *state, const Team *team, const Term *base)
{
    if (!base || base->kind != TERM_LOAD || !base->iteration || base->depth < team->iteration->depth)
        return false;
    Location entry = location_spread(location_at(state, base->operands[0], base->type));
    const GPtrArray *stores = team->iteration->stores;
    for (unsigned i = 0; i < stores->len; i++)
        if (relation(state, &entry, &((const Store *)stores->pdata[i])->at, true) != RELATION_APART)
            return false;
    return entry.base &&
           (entry.base->depth < team->iteration->depth || is_fixed_row(state, team, entry.base));
}

/* Stands for the rows that any thread may take there, and is the same in each pass. */
static Term *any_row(State *state, const Team *team, Term *base)
{
    Terms *terms = state->terms;
    unsigned depth = team->iteration->depth;
    if (base->depth < depth)
        return base;
    Term *table = address_base(base->operands[0]), *offset = term_subtract(terms, base->operands[0], table);
    Term *any = term_intern(terms, (Term){.kind = TERM_OPAQUE, .type = &type_offset, .depth = depth});
    Term *address =
        term_add(terms, any_row(state, team, table),
                 term_plus(terms, term_scale(terms, any, sum_divisor(offset)), sum_constant(offset)));
    return term_intern(terms, (Term){.kind = TERM_LOAD,
                                     .operands = &address,
                                     .count = 1,
                                     .type = &type_address,
                                     .iteration = team->first_pass,
                                     .depth = depth});
}

/* A pointer that a pass made up is another one in the next pass. So it gives way to one that stands for it
 * in all, or else only the type of the store is kept. */
static Location shared_footprint(State *state, const Team *team, const Store *store, bool is_complete)
{
    Location at = store_footprint(store, team->iteration);
    const Object *object = base_object(at.base);
    if (!at.base || (object && (object->variable || object->hidden != STATE_NONE)) ||
        (at.base->depth < team->iteration->depth && team->passes <= EXACT_PASSES))
        return at;
    Location wide = location_anywhere(false);
    wide.type = at.is_punned || at.is_bit_field ? NULL : at.type;
    wide.is_element = holds_no_owner(at.base);
    if (object && at.base->depth >= team->iteration->depth)
        wide.address = wide.base = team->others_blocks->address;
    else if (is_complete && team->passes <= EXACT_PASSES + 1 && is_fixed_row(state, team, at.base))
        wide.address = wide.base = any_row(state, team, at.base);
    return wide;
}

void note_shared_writes(State *state, GPtrArray *list, Team *team, Store *const *stores, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (!store_outlives(stores[i], team->iteration))
            continue;
        Location at = shared_footprint(state, team, stores[i], list == team->writes);
        team->is_surprised |= add_location(state, list, &at);
    }
}

void forget_locations(State *state, const GPtrArray *locations, unsigned depth)
{
    for (unsigned i = 0; i < locations->len; i++)
        memory_put(state, locations->pdata[i], NULL)->depth = depth;
}

void pass_barrier(State *state, const Node *node)
{
    Team *team = state->team;
    if (!team || team->kind == OMP_TASKLOOP)
        return;
    const HeldLock *outside = state->held;
    while (outside && outside->time > team->iteration->time)
        outside = outside->older;
    keep_locks(state, outside, node);
    Location count = hidden_location(state, team->barriers),
             last = hidden_location(state, team->last_barrier);
    memory_put(state, &count, term_plus(state->terms, memory_peek(state, &count), 1));
    memory_put(state, &last, term_constant(state->terms, node->first));
    /* Outside of loops, all threads see the same after it. */
    forget_locations(state, team->writes, state_depth(state) - (state->iteration == team->iteration));
    team->has_synchronised = true;
}

/* What a routine has set for the host, or NULL. A first number of threads is known to omp_get_max_threads. */
static Term *setting_of(State *state, const Directive *directive, ControlVariable variable)
{
    const Scope *scope = state->scope;
    while (scope && !(scope->directive->constructs & (OMP_TARGET | OMP_TEAMS | OMP_PARALLEL)))
        scope = scope->outer;
    if (!directive || (directive->constructs & OMP_TARGET) || scope)
        return NULL;
    Location at = control_variable(state, variable);
    Term *value = memory_peek(state, &at);
    return variable == ICV_THREADS || value->kind != TERM_LOAD ? value : NULL;
}

static Term *limit_of(State *state, const Directive *directive, ClauseName name, ControlVariable variable)
{
    Term *limit = value_of_clause(state, directive, name);
    return limit ? limit : setting_of(state, directive, variable);
}

static Term *inherited_thread_limit(const State *state)
{
    for (const Scope *scope = state->scope; scope; scope = scope->outer)
        if (scope->directive->constructs & (OMP_TEAMS | OMP_TARGET))
            return scope->thread_limit;
    return NULL;
}

/* A limit of 0 is not conforming, and GCC takes it for none. */
static Term *is_at_most(State *state, Term *size, Term *limit)
{
    Terms *terms = state->terms;
    bool is_void =
        !limit ||
        (limit->low < 1 &&
         solver_never(state->solver, term_and(terms, state->guard, term_less(terms, terms->no, limit))));
    return is_void ? terms->yes : term_at_most(terms, size, limit);
}

/* What is known of the number of threads (OpenMP 5.2, 10.1.1), or of tasks (12.6). */
static Term *bound_threads(State *state, const Region *region, const Team *team)
{
    Terms *terms = state->terms;
    const Directive *directive = region->directive;
    bool makes_tasks = region->kind == OMP_TASKLOOP;
    Term *known = term_or(terms, leaf_condition(state, directive, makes_tasks ? MOD_TASKLOOP : MOD_PARALLEL),
                          term_equal(terms, team->size, terms->yes));
    Term *limit = region->kind == OMP_PARALLEL
                      ? limit_of(state, directive, OMPC_NUM_THREADS, ICV_THREADS)
                      : value_of_clause(state, directive, makes_tasks ? OMPC_NUM_TASKS : OMPC_NUM_THREADS);
    known = term_and(terms, known, is_at_most(state, team->size, limit));
    Term *levels = region->kind == OMP_PARALLEL ? setting_of(state, directive, ICV_ACTIVE_LEVELS) : NULL;
    if (levels == terms->no)
        known = term_and(terms, known, term_equal(terms, team->size, terms->yes));
    return makes_tasks ? known : term_and(terms, known, is_at_most(state, team->size, team->thread_limit));
}

static bool asks_runtime(const Node *node, const void *data)
{
    (void)data;
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    return callee &&
           (g_str_equal(callee->name, "omp_in_parallel") || matches_pattern("omp_get_*level", callee->name));
}

/* Such a nested team has several threads only if the one around it has one, or if OMP_NUM_THREADS is a list.
 */
static bool is_switched_off(State *state, const Directive *directive)
{
    Location levels = control_variable(state, ICV_ACTIVE_LEVELS),
             threads = control_variable(state, ICV_THREADS);
    Wide depth = 0;
    Term *most = memory_peek(state, &levels);
    for (const Team *team = state->team; team; team = team->outer)
        depth += (team->kind & OMP_PARALLEL) != 0;
    bool is_off =
        (most->kind == TERM_CONSTANT && most->value <= depth) ||
        (!directive_clause(directive, OMPC_NUM_THREADS) && memory_peek(state, &threads) == state->terms->yes);
    for (unsigned i = 0; i < directive->operands->len; i++)
        is_off |=
            node_find(((const Operand *)directive->operands->pdata[i])->code, asks_runtime, NULL) != NULL;
    return depth > 0 && is_off;
}

/* Sets the team's size, and returns what is known of it. */
static Term *choose_size(State *state, const Region *region, Team *team)
{
    Terms *terms = state->terms;
    const Directive *directive = region->directive;
    Construct constructs = directive ? directive->constructs : 0;
    if (region->kind == OMP_TARGET)
        return team->size = terms->yes;
    team->size = term_intern(terms, (Term){.kind = TERM_INPUT,
                                           .type = &type_int,
                                           .value = ++state->clock,
                                           .depth = state_depth(state),
                                           .low = 1,
                                           .high = MAX_THREADS});
    bool makes_teams = (region->kind & OMP_TEAMS) != 0;
    Term *teams = makes_teams ? limit_of(state, directive, OMPC_NUM_TEAMS, ICV_TEAMS) : NULL;
    Term *own_limit =
        makes_teams ? limit_of(state, directive, OMPC_THREAD_LIMIT, ICV_TEAMS_THREAD_LIMIT) : NULL;
    team->thread_limit = own_limit ? own_limit : inherited_thread_limit(state);
    bool is_in_league = region->kind == OMP_PARALLEL && (constructs & OMP_DISTRIBUTE);
    team->is_league =
        is_in_league ? !state->team || state->team->is_league : makes_teams && teams != terms->yes;
    team->numbers_threads = !team->is_league && region->kind != OMP_TEAMS;
    team->may_be_alone = directive && region->kind == OMP_PARALLEL && !team->is_league &&
                         !(constructs & OMP_TARGET) && is_switched_off(state, directive);
    if (team->numbers_threads)
        return bound_threads(state, region, team);
    return region->kind == OMP_TEAMS && !(constructs & OMP_LOOP) ? is_at_most(state, team->size, teams)
                                                                 : terms->yes;
}

static void run_pass(State *state, const Region *region, Team *team)
{
    Terms *terms = state->terms;
    Term *guard = state->guard;
    const HeldLock *held = state->held;
    unsigned trail = state->trail->len;
    Term *has_waited = state->has_waited;
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    state->guard = term_and(terms, guard, team->known);
    Control before = control_now(state);
    Iteration *iteration = team->iteration = iteration_begin(state, region->statement);
    iteration->counter = iteration_counter(state, iteration, 0, MAX_THREADS - 1);
    iteration->last = term_plus(terms, team->size, -1);
    iteration->is_team = iteration->is_bounded = iteration->is_exact = true;
    iteration->guard = iteration->end_guard = state->guard =
        term_and(terms, state->guard, term_less(terms, iteration->counter, team->size));
    team->first_pass = team->first_pass ? team->first_pass : iteration;
    team->others_blocks->birth = ++state->clock;
    team->copies = copies;
    team->barriers = hidden_counter(state, terms->no);
    team->last_barrier = hidden_counter(state, terms->no);
    team->passes++;
    state->team = team;

    if (state->target && state->target->depth == iteration->depth)
        state->target->team = team;
    region->work(state, region->data);
    expect_locks(state, held, region->statement);
    state->team = team->outer;
    state->has_waited = has_waited;
    team->copies = NULL;
    iteration_collect_exits(state, iteration, before);
    iteration_end(state, iteration, trail);
    /* The first thread's copy of a threadprivate variable is the original. */
    g_autoptr(GList) variables = g_hash_table_get_keys(copies);
    for (const GList *variable = variables; variable; variable = variable->next)
        if (!g_ptr_array_find(team->thread_locals, variable->data, NULL))
            g_ptr_array_add(team->thread_locals, variable->data);
    state->guard = guard;
}

Team *run_region(State *state, const Region *region)
{
    const Visitor *visitor = g_steal_pointer(&state->visitor);
    Target *target = state->target;
    Team *team = ARENA_NEW(state->arena, Team, 1);
    *team = (Team){.outer = state->team,
                   .directive = region->directive,
                   .kind = region->kind,
                   .writes = arena_list(state->arena),
                   .thread_locals = arena_list(state->arena),
                   .locked_writes = arena_list(state->arena)};
    team->others_blocks = object_new(state, NULL, state_depth(state) + 1);
    team->others_blocks->is_exposed = true;
    /* No thread of the judged team reads its clauses. */
    state->target = target && target->depth > state_depth(state) ? NULL : target;
    team->known = choose_size(state, region, team);
    state->target = target;
    unsigned events = target ? target->events->len : 0;
    for (bool is_settled = false; !is_settled && state->fuel >= 0;) {
        team->is_surprised = false;
        if (target)
            g_ptr_array_set_size(target->events, (int)events);
        run_pass(state, region, team);
        note_shared_writes(state, team->writes, team, (Store **)team->iteration->stores->pdata,
                           team->iteration->stores->len);
        is_settled = !team->has_synchronised || !team->is_surprised;
        if (!is_settled && team->passes == MAX_PASSES)
            state->fuel = -1;
    }
    state->visitor = visitor;
    return state->fuel >= 0 ? team : NULL;
}

void execute_region(State *state, const Region *region)
{
    const Visitor *visitor = state->visitor;
    if (visitor && visitor->visit_region)
        visitor->visit_region(state, region, visitor->data);
    Team *team = run_region(state, region);
    if (!team)
        return;
    if (visitor)
        run_pass(state, region, team);
    iteration_leave(state, team->iteration);
    for (unsigned i = 0; i < team->thread_locals->len; i++) {
        Location at = location_of_variable(state, team->thread_locals->pdata[i]);
        memory_put(state, &at, NULL);
    }
}

const Scope *share_of(const Team *team, const Event *event)
{
    const Scope *scope = event->sync.scope;
    while (scope && scope->team != team)
        scope = scope->outer;
    return scope;
}
