/* Directives are judged in their function, for any arguments, and again at its calls where those can tell
 * more. */
#include "analysis/directives.h"

#include "analysis/devices/mapping.h"
#include "analysis/execute/call.h"
#include "analysis/execute/call_contexts.h"
#include "analysis/execute/statement.h"
#include "analysis/facts/control_flow.h"
#include "analysis/races/region.h"
#include "analysis/races/thread_values.h"
#include "analysis/races/worksharing.h"
#include "analysis/statuses/give_up.h"
#include "analysis/statuses/loose_tasks.h"
#include "analysis/statuses/orphans.h"
#include "analysis/statuses/transfers.h"
#include "analysis/tasks/check.h"
#include "analysis/threads/construct.h"

enum { MAX_CONTEXTS = 16 };
/* Judging a directive at a call costs as much as judging it did. Where that can only refute an assumption,
 * and the caller is another file's, a large one is judged at so many calls that it has this many nodes in
 * all. */
enum { NODES_AT_FOREIGN_CALLS = 1000 };

typedef struct {
    const Program *program;
    Usage *usage;
    DirectiveResult *general, *at_calls, *mappings; /* by directive */
    unsigned *calls;        /* how often each was judged at a call; above MAX_CONTEXTS if one was left out */
    unsigned *mapped_calls; /* the same for its mapping */
    DirectiveResult loop_tasks; /* of the team that the loop about to be visited has made */
    bool *is_wanted;
    bool *wanted_loops;
    bool *lacks_team;     /* by function: some call to it is in no team that is in sight */
    const Function *root; /* where execution began, if it follows calls */
    bool follows_calls, tests_assumptions, has_tasks;
} DirectiveChecker;

const char *status_name(DirectiveStatus status)
{
    static const char *const names[] = {"safe", "conditional", "unproven", "race"};
    return names[status];
}

const char *why_unjudged(const Directive *directive)
{
    return directive->constructs & (TEAM_MAKERS | OMP_ANY_LOOP | OMP_TARGET) ? NULL
                                                                             : unmodelled_part(directive);
}

bool is_stray_guard(const Directive *directive)
{
    return (directive->constructs & GUARDS) && directive->statement && !unmodelled_part(directive) &&
           !is_inside(directive, TEAM_MAKERS | OMP_ANY_LOOP | OMP_TARGET);
}

static bool is_own_target(const Directive *directive)
{
    return (directive->constructs & OMP_TARGET) && !(directive->function && directive->function->is_imported);
}

static unsigned most_contexts(const DirectiveChecker *checker, const Directive *directive)
{
    unsigned size = directive->statement->last - directive->statement->first + 1;
    bool is_foreign = checker->tests_assumptions && checker->root->is_imported;
    return (is_foreign ? CLAMP(NODES_AT_FOREIGN_CALLS / size, 1, MAX_CONTEXTS) : MAX_CONTEXTS) *
           MAX(directive->collapsed, 1);
}

/* Where the verdict of this visit belongs, or NULL if none is needed. */
static DirectiveResult *record_for(DirectiveChecker *checker, State *state, const Directive *directive)
{
    if (!checker->is_wanted[directive->index])
        return NULL;
    if (!checker->follows_calls)
        return &checker->general[directive->index];
    if (!state->frame || !state->frame->caller || solver_never(state->solver, state->guard))
        return NULL;
    const GPtrArray *flaws = checker->general[directive->index].flaws;
    for (unsigned i = 0;
         i < flaws->len && checker->tests_assumptions && !checker->general[directive->index].asks_callers;
         i++)
        if (call_leaves_open(state, ((const Flaw *)flaws->pdata[i])->assumption))
            return NULL;
    return ++checker->calls[directive->index] <= most_contexts(checker, directive)
               ? &checker->at_calls[directive->index]
               : NULL;
}

static bool assumes(const DirectiveResult *result, AssumptionKind kind)
{
    for (unsigned i = 0; i < result->flaws->len; i++) {
        const Assumption *assumption = ((const Flaw *)result->flaws->pdata[i])->assumption;
        if (assumption && assumption->kind == kind)
            return true;
    }
    return false;
}

/* A call in sight may break the assumption that all threads pass the same arguments. */
static void test_arguments(DirectiveChecker *checker, State *state)
{
    const Frame *frame = state->frame;
    const Directive *owner = first_orphan(checker->program, frame->function);
    if (!owner || !state->team || !frame->arguments ||
        !assumes(&checker->general[owner->index], ASSUME_SAME_ARGUMENTS))
        return;
    check_same_arguments(state, &checker->general[owner->index]);
}

static bool passes_pointer_twice(const Frame *frame)
{
    const GPtrArray *parameters = frame->function->parameters;
    for (unsigned i = 0; frame->arguments && i < parameters->len; i++)
        for (unsigned j = 0; j < i && address_base(frame->arguments[i]); j++)
            if (frame->arguments[i] == frame->arguments[j])
                return true;
    return false;
}

static void visit_loop(State *state, const Node *loop, void *data)
{
    DirectiveChecker *checker = data;
    const Scope *scope = scope_of_loop(state, loop);
    DirectiveResult *record = scope ? record_for(checker, state, scope->directive) : NULL,
                    found = result_new(checker->program), tasks = checker->loop_tasks;
    checker->loop_tasks.is_judged = false;
    if (!record)
        return;
    if (tasks.is_judged)
        result_merge(record, &tasks);
    if (checker->tests_assumptions)
        test_arguments(checker, state);
    bool lacks_team = !scope->team && (scope->directive->constructs & ~(Construct)OMP_TARGET) != OMP_SIMD;
    checker->lacks_team[scope->directive->function->index] |= lacks_team;
    if (!lacks_team)
        check_shared_loop(state, loop, scope, &found);
    else if (!checker->root || !g_str_equal(checker->root->name, "main") ||
             (scope->directive->constructs & (OMP_SIMD | OMP_LOOP)))
        found = checker->general[scope->directive->index]; /* a team may be running, out of sight */
    DirectiveResult *general = &checker->general[scope->directive->index];
    general->runs_in_place |= checker->tests_assumptions && !lacks_team &&
                              found.status <= DIRECTIVE_CONDITIONAL && assumes(general, ASSUME_NO_OVERLAP) &&
                              passes_pointer_twice(state->frame);
    if (found.flaws != record->flaws)
        result_merge(record, &found);
}

/* A mapping is judged for any arguments, and its sections again at the calls in sight. */
static void visit_target(DirectiveChecker *checker, State *state, const Region *region)
{
    DirectiveResult found = result_new(checker->program);
    if (checker->follows_calls && (!checker->tests_assumptions || !state->frame->caller ||
                                   !checker->mappings[region->directive->index].is_judged ||
                                   ++checker->mapped_calls[region->directive->index] > MAX_CONTEXTS))
        return;
    check_mapping(state, region, &found);
    if (checker->has_tasks && !state->frame->caller && !(region->directive->constructs & TEAM_MAKERS))
        check_tasks(state, region, region->directive, true, &found);
    result_merge(&checker->mappings[region->directive->index], &found);
}

/* Such a directive is judged at its loop, which comes next. */
static void visit_loop_team(DirectiveChecker *checker, State *state, const Region *region)
{
    if (!checker->has_tasks || !checker->is_wanted[region->directive->index])
        return;
    if (!checker->loop_tasks.is_judged)
        checker->loop_tasks = result_new(checker->program);
    checker->loop_tasks.is_judged = true;
    check_tasks(state, region, region->directive, false, &checker->loop_tasks);
}

static void visit_region(State *state, const Region *region, void *data)
{
    DirectiveChecker *checker = data;
    if (region->kind == OMP_TARGET) {
        visit_target(checker, state, region);
        return;
    }
    if (region->directive && (region->directive->constructs & OMP_ANY_LOOP)) {
        visit_loop_team(checker, state, region);
        return;
    }
    const Directive *owner = region->directive
                                 ? region->directive
                                 : first_orphan(checker->program, region->statement->parent->function);
    DirectiveResult *record = record_for(checker, state, owner), found = result_new(checker->program);
    if (!record)
        return;
    check_region(state, region, owner, &found);
    if (checker->has_tasks && region->directive)
        check_tasks(state, region, owner, false, &found);
    result_merge(record, &found);
}

/* Without anything known of what came before. `done` has the statements that have run so. */
static void judge_alone(DirectiveChecker *checker, const Directive *directive, const Visitor *visitor,
                        GHashTable *done)
{
    const Node *statement = directive->statement;
    for (const Node *node = statement->parent; node; node = node->parent)
        statement = node_has_construct(node, &(Construct){TEAM_MAKERS}) ? node : statement;
    if (is_orphaned(directive) || !g_hash_table_add(done, (void *)statement) ||
        irregular_jump(statement, directive->function->body))
        return;
    g_autoptr(State) state = visiting_state(checker->usage, visitor);
    state_enter(state, directive->function, NULL);
    execute(state, statement);
}

/* Execution may have stopped between two of the loops that `collapse` joins. */
static void doubt_collapsed(DirectiveChecker *checker, const Function *function)
{
    for (unsigned i = 0; i < checker->program->directives->len; i++) {
        const Directive *directive = checker->program->directives->pdata[i];
        if (directive->function == function && directive->collapsed > 1)
            give_up(checker->usage, directive, checker->general);
    }
}

static void want(DirectiveChecker *checker, const Directive *directive, bool is_wanted)
{
    checker->is_wanted[directive->index] = is_wanted;
    for (unsigned level = 0; directive_loop(directive, level); level++)
        if (directive_loop(directive, level)->loop)
            checker->wanted_loops[directive_loop(directive, level)->loop->index] = is_wanted;
}

static bool makes_claim(const DirectiveChecker *checker, const Directive *directive)
{
    return directive->statement && !directive->function->is_imported &&
           ((directive->constructs & (TEAM_MAKERS | OMP_ANY_LOOP)) ||
            (is_orphaned(directive) && directive == first_orphan(checker->program, directive->function)));
}

static void judge_functions(DirectiveChecker *checker)
{
    const GPtrArray *directives = checker->program->directives;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    Visitor visitor = {visit_loop, checker,      checker->wanted_loops, NULL,
                       NULL,       visit_region, &thread_operations};
    for (unsigned i = 0; i < directives->len; i++)
        if (makes_claim(checker, directives->pdata[i]))
            want(checker, directives->pdata[i], true);
    for (unsigned i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        const Function *function = directive->function;
        if ((checker->is_wanted[i] || is_own_target(directive)) &&
            checker->usage->functions[function->index].is_regular &&
            g_hash_table_add(done, (void *)function)) {
            g_autoptr(State) state = visiting_state(checker->usage, &visitor);
            execute_function(state, function, first_orphan(checker->program, function) != NULL);
            if (state->fuel < 0)
                doubt_collapsed(checker, function);
        }
    }
    for (unsigned i = 0; i < directives->len; i++)
        if (checker->general[i].is_judged)
            want(checker, directives->pdata[i], false);
    for (unsigned i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        if (checker->is_wanted[i] && !checker->general[i].is_judged && !directive->function->is_damaged)
            judge_alone(checker, directive, &visitor, done);
        if (checker->is_wanted[i] && !checker->general[i].is_judged)
            give_up(checker->usage, directive, checker->general);
    }
}

static bool run_root(const Function *function, const Visitor *visitor)
{
    DirectiveChecker *checker = visitor->data;
    g_autoptr(State) state = visiting_state(checker->usage, visitor);
    checker->root = function;
    execute_function(state, function, first_orphan(checker->program, function) != NULL);
    return state->fuel >= 0;
}

/* Where every calling team is in sight, no unseen one has to be answered for. */
static void accept_calls(DirectiveChecker *checker, const Directive *directive)
{
    const Directive *owner = first_orphan(checker->program, directive->function);
    if (is_orphaned(directive) && !(owner->constructs & OMP_ANY_LOOP) &&
        !checker->lacks_team[directive->function->index])
        checker->general[owner->index] = result_new(checker->program);
    checker->general[directive->index] = checker->at_calls[directive->index];
}

static bool is_only_called_in_teams(const Function *function)
{
    for (unsigned i = 0; function->calls && i < function->calls->len; i++) {
        const Node *node = function->calls->pdata[i];
        while (node && !node_has_construct(node, &(Construct){TEAM_MAKERS}))
            node = node->parent;
        if (!node)
            return false;
    }
    return true;
}

/* A race at a call, a prologue that fails there, or accesses that may meet there although their pointers were
 * assumed to lie apart. */
static void add_contradictions(DirectiveResult *general, const DirectiveResult *at_calls)
{
    bool is_apart = assumes(general, ASSUME_NO_OVERLAP) || assumes(general, ASSUME_ROWS_APART);
    for (unsigned i = 0; i < at_calls->flaws->len; i++) {
        Flaw *flaw = at_calls->flaws->pdata[i];
        if (flaw->status == DIRECTIVE_RACE || is_contradiction(&flaw->reason) ||
            (is_apart && flaw->status == DIRECTIVE_UNPROVEN && flaw->reason.code == REASON_MAY_DEPEND))
            result_add(general, flaw);
    }
}

static bool is_judged_at_all_calls(const DirectiveChecker *checker, const Directive *directive,
                                   const bool *missed)
{
    return !missed[directive->function->index] &&
           checker->calls[directive->index] <= MAX_CONTEXTS * MAX(directive->collapsed, 1);
}

/* Where all calls are in sight, each thread may pass a buffer of its own. Then only a call shows a race. */
static void doubt_missed_teams(DirectiveChecker *checker, const bool *missed)
{
    const Program *program = checker->program;
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        if (is_orphaned(directive) && checker->usage->functions[directive->function->index].is_closed &&
            !is_judged_at_all_calls(checker, directive, missed) &&
            assumes(&checker->general[first_orphan(program, directive->function)->index],
                    ASSUME_SAME_ARGUMENTS))
            doubt_unseen_team(program, &checker->general[i]);
    }
}

/* A caller's region leaves the pairs within an orphaned loop to that loop, so it is judged at every call. One
 * call is enough for a race. A proof needs all of them. */
static void judge_calls(DirectiveChecker *checker)
{
    const Program *program = checker->program;
    bool *followed = ARENA_NEW(checker->usage->arena, bool, program->functions->len);
    bool *missed = ARENA_NEW(checker->usage->arena, bool, program->functions->len);
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        bool is_open = checker->general[i].is_judged && checker->general[i].status != DIRECTIVE_SAFE;
        is_open |= checker->general[i].asks_callers;
        if (makes_claim(checker, directive))
            want(checker, directive,
                 is_orphaned(directive) ||
                     (is_open && checker->usage->functions[directive->function->index].is_closed));
        if (checker->is_wanted[i])
            followed[directive->function->index] = true;
    }
    checker->follows_calls = true;
    visit_call_contexts(checker->usage, followed,
                        &(Visitor){visit_loop, checker, checker->wanted_loops, followed, missed, visit_region,
                                   &thread_operations},
                        run_root);
    doubt_missed_teams(checker, missed);
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        if (!checker->is_wanted[i])
            continue;
        unsigned function = directive->function->index;
        /* The callers' regions answer for all but a loop. */
        if (is_orphaned(directive) && !(directive->constructs & OMP_ANY_LOOP) &&
            checker->usage->functions[function].is_closed && !missed[function] &&
            is_only_called_in_teams(directive->function))
            checker->general[i] = result_new(program);
        if (!checker->at_calls[i].is_judged)
            continue;
        bool may_improve = is_orphaned(directive) || checker->general[i].status != DIRECTIVE_SAFE;
        if (may_improve && checker->usage->functions[function].is_closed &&
            is_judged_at_all_calls(checker, directive, missed))
            accept_calls(checker, directive);
        else if (checker->at_calls[i].status == DIRECTIVE_RACE)
            result_merge(&checker->general[i], &checker->at_calls[i]);
        else if (checker->general[i].asks_callers)
            add_contradictions(&checker->general[i], &checker->at_calls[i]);
    }
}

static bool is_spared(const DirectiveResult *region, const Directive *loop)
{
    for (unsigned i = 0; i < region->flaws->len; i++) {
        const Flaw *flaw = region->flaws->pdata[i];
        if (!flaw->assumption && (flaw_reaches(flaw, loop) || g_ptr_array_find(flaw->loops, loop, NULL)))
            return false;
    }
    return true;
}

/* A region that is not proved may still lend its assumptions to one of its loops. */
static bool rests_on_assumptions(const DirectiveResult *result)
{
    bool assumes_any = false, has_use = result->status == DIRECTIVE_CONDITIONAL;
    for (unsigned i = 0; i < result->flaws->len; i++)
        assumes_any |= ((const Flaw *)result->flaws->pdata[i])->assumption != NULL;
    for (unsigned i = 0; i < result->members->len; i++)
        has_use |= is_spared(result, result->members->pdata[i]);
    return assumes_any && has_use;
}

/* No assumption stands that a caller in sight breaks, even if other files may call the function too. */
static void test_assumptions(DirectiveChecker *checker)
{
    const Program *program = checker->program;
    const bool *has_callers = with_further_callers(checker->usage);
    bool *followed = ARENA_NEW(checker->usage->arena, bool, program->functions->len);
    bool *missed = ARENA_NEW(checker->usage->arena, bool, program->functions->len);
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        checker->at_calls[i] = result_new(program);
        checker->calls[i] = 0;
        if (makes_claim(checker, directive))
            want(checker, directive,
                 (rests_on_assumptions(&checker->general[i]) || checker->general[i].asks_callers) &&
                     has_callers[directive->function->index]);
        if (checker->is_wanted[i] ||
            (is_own_target(directive) && checker->mappings[i].status <= DIRECTIVE_CONDITIONAL &&
             checker->usage->functions[directive->function->index].call_count > 0))
            followed[directive->function->index] = true;
    }
    checker->tests_assumptions = true;
    visit_callers_in_sight(checker->usage, followed,
                           &(Visitor){visit_loop, checker, checker->wanted_loops, followed, missed,
                                      visit_region, &thread_operations},
                           run_root);
    for (unsigned i = 0; i < program->directives->len; i++)
        add_contradictions(&checker->general[i], &checker->at_calls[i]);
}

static void lower(DirectiveResult *results, const DirectiveResult *region, const Directive *loop, Flaw *flaw,
                  DirectiveStatus status)
{
    DirectiveResult *result = &results[loop->index];
    result->status = MAX(result->status, status);
    if (region->status >= DIRECTIVE_UNPROVEN && !g_ptr_array_find(result->inherited, flaw, NULL))
        g_ptr_array_add(result->inherited, flaw);
}

/* What is wrong with a region is wrong with the loops that it concerns. */
static void spread_flaws(const Program *program, DirectiveResult *results)
{
    for (unsigned i = 0; i < program->directives->len; i++) {
        const DirectiveResult *region = &results[i];
        for (unsigned j = 0; j < region->flaws->len; j++) {
            Flaw *flaw = region->flaws->pdata[j];
            for (unsigned k = 0; k < flaw->loops->len; k++)
                lower(results, region, flaw->loops->pdata[k], flaw, flaw->status);
            for (unsigned k = 0; k < region->members->len; k++)
                if (flaw_reaches(flaw, region->members->pdata[k]))
                    lower(results, region, region->members->pdata[k], flaw,
                          MIN(flaw->status, DIRECTIVE_UNPROVEN));
        }
    }
}

static void judge_device(DirectiveChecker *checker, const Directive *target)
{
    DirectiveResult *result = &checker->general[target->index];
    const GPtrArray *directives = checker->program->directives;
    if (checker->mappings[target->index].is_judged)
        result_merge(result, &checker->mappings[target->index]);
    else
        give_up(checker->usage, target, checker->general);
    for (unsigned i = target->index + 1; i < directives->len; i++) {
        const Directive *inner = directives->pdata[i];
        if ((inner->constructs & OMP_ANY_LOOP) && node_contains(target->statement, inner->statement))
            g_ptr_array_add(result->members, (void *)inner);
    }
}

const DirectiveResult *check_directives(const Program *program, bool whole_program)
{
    unsigned count = program->directives->len;
    if (count == 0)
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    DirectiveChecker checker = {.program = program,
                                .usage = usage_new(arena, program, whole_program),
                                .general = ARENA_NEW(program->arena, DirectiveResult, count),
                                .at_calls = ARENA_NEW(arena, DirectiveResult, count),
                                .mappings = ARENA_NEW(arena, DirectiveResult, count),
                                .calls = ARENA_NEW(arena, unsigned, count),
                                .mapped_calls = ARENA_NEW(arena, unsigned, count),
                                .is_wanted = ARENA_NEW(arena, bool, count),
                                .lacks_team = ARENA_NEW(arena, bool, program->functions->len + 1),
                                .wanted_loops = ARENA_NEW(arena, bool, program->loops->len + 1)};
    checker.usage->obeys_directives = true;
    checker.has_tasks = has_deferred_tasks(program);
    for (unsigned i = 0; i < count; i++) {
        checker.general[i] = result_new(program);
        checker.at_calls[i] = result_new(program);
        checker.mappings[i] = result_new(program);
    }
    judge_functions(&checker);
    judge_calls(&checker);
    test_assumptions(&checker);
    check_imported_loops(checker.usage, checker.general);
    for (unsigned i = 0; i < count; i++)
        if (is_own_target(program->directives->pdata[i]))
            judge_device(&checker, program->directives->pdata[i]);
    for (unsigned i = 0; i < count; i++) {
        const Directive *directive = program->directives->pdata[i];
        checker.general[i].speaks_for_function =
            is_orphaned(directive) && directive == first_orphan(program, directive->function);
    }
    check_loose_tasks(checker.usage, checker.general);
    check_transfers(checker.usage, checker.general);
    spread_flaws(program, checker.general);
    return checker.general;
}
