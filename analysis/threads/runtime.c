#include "analysis/threads/runtime.h"

#include "analysis/memory/access.h"
#include "analysis/memory/uniformity.h"
#include "analysis/threads/locks.h"
#include "analysis/threads/nesting.h"
#include "analysis/threads/team.h"
#include "frontend/ast/pattern.h"

typedef enum {
    ROUTINE_THREAD,
    ROUTINE_THREADS,
    ROUTINE_TEAM,
    ROUTINE_TEAMS,
    ROUTINE_GET_LIMIT,
    ROUTINE_SET_LIMIT,
    ROUTINE_SET_NESTED,
    ROUTINE_SET_LOCK,
    ROUTINE_UNSET_LOCK,
    ROUTINE_TEST_LOCK,
    ROUTINE_MAKE_LOCK,
    ROUTINE_SET_MUTEX, /* of POSIX, which may be initialised where it is declared */
    ROUTINE_UNSET_MUTEX,
    ROUTINE_FIXED, /* its result is the same throughout a region */
    ROUTINE_HARMLESS,
} Routine;

typedef struct {
    const char *pattern;
    Routine routine;
    unsigned arguments;       /* at least */
    ControlVariable variable; /* that it gets or sets */
} RoutineRow;

static const RoutineRow routines[] = {
    {"omp_get_thread_num", ROUTINE_THREAD, .arguments = 0},
    {"omp_get_num_threads", ROUTINE_THREADS, .arguments = 0},
    {"omp_get_team_num", ROUTINE_TEAM, .arguments = 0},
    {"omp_get_num_teams", ROUTINE_TEAMS, .arguments = 0},
    {"omp_get_max_threads", ROUTINE_GET_LIMIT, .arguments = 0},
    {"omp_set_num_threads", ROUTINE_SET_LIMIT, .arguments = 1},
    {"omp_set_num_teams", ROUTINE_SET_LIMIT, 1, ICV_TEAMS},
    {"omp_set_teams_thread_limit", ROUTINE_SET_LIMIT, 1, ICV_TEAMS_THREAD_LIMIT},
    {"omp_set_*lock", ROUTINE_SET_LOCK, .arguments = 1},
    {"omp_unset_*lock", ROUTINE_UNSET_LOCK, .arguments = 1},
    {"omp_test_*lock", ROUTINE_TEST_LOCK, .arguments = 1},
    {"omp_init_*lock*", ROUTINE_MAKE_LOCK, .arguments = 1},
    {"omp_destroy_*lock", ROUTINE_MAKE_LOCK, .arguments = 1},
    {"pthread_mutex_lock", ROUTINE_SET_MUTEX, .arguments = 1},
    {"pthread_mutex_unlock", ROUTINE_UNSET_MUTEX, .arguments = 1},
    {"pthread_spin_lock", ROUTINE_SET_MUTEX, .arguments = 1},
    {"pthread_spin_unlock", ROUTINE_UNSET_MUTEX, .arguments = 1},
    {"omp_get_wt*", ROUTINE_HARMLESS, .arguments = 0},
    {"omp_get_num_procs", ROUTINE_FIXED, .arguments = 0},
    {"omp_get_num_devices", ROUTINE_FIXED, .arguments = 0},
    {"omp_get_thread_limit", ROUTINE_FIXED, .arguments = 0},
    {"omp_get_*level*", ROUTINE_HARMLESS, .arguments = 0},
    {"omp_?et_dynamic", ROUTINE_HARMLESS, .arguments = 0},
    {"omp_get_nested", ROUTINE_HARMLESS, .arguments = 0},
    {"omp_set_nested", ROUTINE_SET_NESTED, 1, ICV_ACTIVE_LEVELS},
    {"omp_set_max_active_levels", ROUTINE_SET_LIMIT, 1, ICV_ACTIVE_LEVELS},
    {"omp_set_schedule", ROUTINE_HARMLESS, .arguments = 0},
    {"omp_in_*", ROUTINE_HARMLESS, .arguments = 0},
    {"omp_is_initial_device", ROUTINE_FIXED, .arguments = 0},
};

/* Outside of any team in sight, a caller's team decides. */
static Term *some_number(State *state, Wide lowest)
{
    return term_intern(state->terms, (Term){.kind = state->team ? TERM_OPAQUE : TERM_INPUT,
                                            .type = &type_int,
                                            .value = ++state->clock,
                                            .depth = state_depth(state),
                                            .low = lowest,
                                            .high = type_highest(&type_int)});
}

static bool is_in_task(const State *state)
{
    for (const Scope *scope = state->scope; scope && scope->around != state->team->iteration->outer;
         scope = scope->outer)
        if (scope->directive->constructs & (OMP_TASK | OMP_TARGET))
            return true;
    return false;
}

static Term *ask_team(State *state, Routine routine)
{
    const Team *team = state->team;
    bool wants_size = routine == ROUTINE_THREADS || routine == ROUTINE_TEAMS;
    if (routine == ROUTINE_TEAM || routine == ROUTINE_TEAMS) {
        while (team && !(team->kind & OMP_TEAMS))
            team = team->outer;
        team = team && team->kind == OMP_TEAMS ? team : NULL;
    } else if (team &&
               (!team->numbers_threads || is_in_task(state) || (wants_size && team->kind == OMP_TASKLOOP))) {
        team = NULL;
    }
    return !team        ? some_number(state, wants_size)
           : wants_size ? team->size
                        : thread_view(state, team->iteration->counter);
}

static Term *test_lock(State *state, Term *lock)
{
    Term *guard = state->guard,
         *is_taken = term_truth(state->terms, state_fresh(state, TERM_CHANCE, &type_truth));
    state->guard = term_and(state->terms, guard, is_taken);
    acquire(state, LOCK_ROUTINE, lock, NULL);
    state->guard = guard;
    return is_taken;
}

static bool initialises_locks(const Program *program)
{
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        if (function->calls && g_str_has_prefix(function->name, "omp_init_"))
            return true;
    }
    return false;
}

/* Whether execution has seen all that happened to the object, and none of it may have initialised a lock. */
static bool is_still_blank(const State *state, const Object *object)
{
    const Frame *root = state->frame;
    while (root->caller)
        root = root->caller;
    if (!object->bytes && !object->is_automatic &&
        !(object->variable && g_str_equal(root->function->name, "main")))
        return false;
    bool exists = !object->bytes; /* the first store to a block is its allocation */
    for (unsigned i = 0; i < state->trail->len; i++) {
        const Term *base = ((const Store *)state->trail->pdata[i])->at.base;
        if (exists && (base == object->address || !base_object(base)))
            return false;
        exists |= base == object->address;
    }
    return true;
}

static bool defines_main(const Program *program)
{
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        if (function->body && g_str_equal(function->name, "main"))
            return true;
    }
    return false;
}

static bool lacks_initialisation(const State *state, const Object *object)
{
    return is_still_blank(state, object) ||
           (object->variable &&
            (object->variable->storage != STORAGE_EXTERNAL || defines_main(state->program)) &&
            !initialises_locks(state->program));
}

/* To initialise or destroy a lock is a plain write, which races with its use (OpenMP 5.2, 18.9). Uses leave
 * an event only where that may matter, as each adds a pointer to be told apart. */
static void touch_lock(State *state, const Node *call, Term *lock, bool makes_it)
{
    Location at = location_at(state, lock, NULL);
    const Object *object = base_object(at.base);
    bool matters = object != NULL;
    if (state->target && object && !makes_it && lacks_initialisation(state, object))
        record_obstacle(state, call, REASON_TANGLED_LOCKS,
                        "nothing in sight initialises this lock before it is used");
    for (Team *team = state->team; team; team = team->outer)
        matters |= team->makes_locks |= makes_it;
    if (makes_it)
        access_may_write(state, &at, false, call->children[1]);
    else if (matters)
        access_read(state, &at, call->children[1]);
}

/* A destroyed lock gets a content by which it is known until it is initialised again (OpenMP 5.2, 18.9.3). */
static void follow_destruction(State *state, const Node *call, const Function *function, Term *lock)
{
    Location at = location_at(state, lock, &type_int);
    Term *mark = term_constant(state->terms, type_highest(&type_int));
    if (g_str_has_prefix(function->name, "omp_destroy_"))
        memory_put(state, &at, mark);
    else if (!g_str_has_prefix(function->name, "omp_init_") && memory_peek(state, &at) == mark)
        record_obstacle(state, call, REASON_TANGLED_LOCKS, "this lock has been destroyed");
}

static Term *fixed_result(State *state, const Node *call, const Function *function)
{
    const Scope *scope = state->scope;
    while (scope && !(scope->directive->constructs & (OMP_TARGET | OMP_TEAMS)))
        scope = scope->outer;
    Term *place = term_constant(state->terms, scope ? scope->directive->index + 1 : 0);
    return term_apply(state->terms, APPLY_CALL, call->type, function, &place, 1);
}

/* Each task has control variables of its own (OpenMP 5.2, 2.4), so the code behind it does not get this one.
 */
static void set_control(State *state, const Location *variable, Term *value)
{
    for (const Scope *scope = state->scope; scope; scope = scope->outer)
        if (scope->directive->constructs & (OMP_TASK | OMP_TASKLOOP | OMP_TARGET))
            value = NULL;
    memory_put(state, variable, value);
}

/* Lanes and unordered iterations may take turns on one thread, even between a lock's routines
 * (OpenMP 5.2, 10.3 and 10.4). A thread that sets a simple lock twice waits for ever (18.9.4). */
static void check_locking(State *state, const Node *call, const Function *function, Term *lock)
{
    const Directive *loop = lanes_around(state) ? lanes_around(state) : unordered_loop_around(state);
    if (loop)
        record_obstacle(state, call, REASON_TANGLED_LOCKS, "a lock may not be set within the `omp %s` of %s",
                        loop->name, line_text(state, loop->place));
    for (const HeldLock *held = state->held; held && g_str_equal(function->name, "omp_set_lock");
         held = held->older)
        if (held->kind == LOCK_ROUTINE && held->lock == lock &&
            term_given(state->terms, held->guard, state->guard) == state->terms->yes)
            record_obstacle(state, call, REASON_TANGLED_LOCKS,
                            "this lock is set already, and is not nestable");
}

static Term *perform_routine(State *state, const Node *call, const Function *function, const RoutineRow *row,
                             Term *argument)
{
    Routine routine = row->routine;
    Location limit = control_variable(state, row->variable);
    if (routine >= ROUTINE_SET_LOCK && routine <= ROUTINE_MAKE_LOCK) {
        touch_lock(state, call, argument, routine == ROUTINE_MAKE_LOCK);
        follow_destruction(state, call, function, argument);
    }
    switch (routine) {
    case ROUTINE_GET_LIMIT:
        return memory_peek(state, &limit);
    case ROUTINE_SET_LIMIT:
        set_control(state, &limit, argument);
        break;
    case ROUTINE_SET_NESTED: /* it leaves at most one level, or allows all (OpenMP 5.2, 18.2.9) */
        set_control(state, &limit, argument == state->terms->no ? state->terms->yes : NULL);
        break;
    case ROUTINE_SET_LOCK:
        check_locking(state, call, function, argument);
        acquire(state, LOCK_ROUTINE, argument, NULL);
        break;
    case ROUTINE_UNSET_LOCK:
        release(state, LOCK_ROUTINE, argument, call);
        break;
    case ROUTINE_SET_MUTEX: /* it is taken to succeed */
        check_locking(state, call, function, argument);
        acquire(state, LOCK_ROUTINE, argument, NULL);
        return state->terms->no;
    case ROUTINE_UNSET_MUTEX:
        release(state, LOCK_ROUTINE, argument, call);
        return state->terms->no;
    case ROUTINE_TEST_LOCK:
        return test_lock(state, argument);
    case ROUTINE_FIXED:
        return fixed_result(state, call, function);
    case ROUTINE_MAKE_LOCK:
    case ROUTINE_HARMLESS:
        break;
    default:
        if (unordered_loop_around(state)) /* OpenMP 5.2, 10.3 */
            record_obstacle(state, call, REASON_UNMODELLED_CONSTRUCT,
                            "iterations that run in no order may not call `%s`", function->name);
        return ask_team(state, routine);
    }
    return state_fresh(state, TERM_OPAQUE, call->type);
}

Term *evaluate_runtime(State *state, const Node *call, const Function *function, Term **arguments)
{
    bool may_be_listed =
        g_str_has_prefix(function->name, "omp_") || g_str_has_prefix(function->name, "pthread_");
    for (size_t i = 0; i < G_N_ELEMENTS(routines) && may_be_listed; i++) {
        if (function->body || call->count <= routines[i].arguments ||
            !matches_pattern(routines[i].pattern, function->name))
            continue;
        /* As a location, an address loses the mark of having been taken from a name. */
        Term *argument = call->count > 1 ? location_at(state, arguments[0], NULL).address : NULL;
        return perform_routine(state, call, function, &routines[i], argument);
    }
    return NULL;
}
