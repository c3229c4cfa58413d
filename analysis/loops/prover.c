/* Loops are judged in their function, for any arguments. Where all calls of a function are in sight, those
 * that are not yet proved are judged again at each call. So are those whose proof a call may contradict. */
#include "analysis/prover.h"

#include "analysis/dependence/verdict.h"
#include "analysis/execute/call.h"
#include "analysis/execute/call_contexts.h"
#include "analysis/execute/statement.h"
#include "analysis/facts/control_flow.h"
#include "analysis/facts/mod_ref.h"
#include "analysis/loops/classify.h"

enum { MAX_CONTEXTS = 16 }; /* how often one loop is judged again */

/* A loop's verdicts at the calls of its function. */
typedef struct {
    Verdict verdict;
    unsigned count;
} Contexts;

typedef struct {
    const Program *program;
    Usage *usage;
    Verdict *verdicts;
    Contexts *contexts;
    bool *wanted;            /* by loop */
    bool *followed, *missed; /* by function */
} Prover;

static bool run_function(const Function *function, const Visitor *visitor)
{
    g_autoptr(State) state = visiting_state(((const Prover *)visitor->data)->usage, visitor);
    execute_function(state, function, false);
    return state->fuel >= 0;
}

static void classify_in_function(State *state, const Node *loop, void *data)
{
    Prover *prover = data;
    prover->verdicts[loop->loop->index] = classify_loop(state, loop, NULL);
    prover->wanted[loop->loop->index] = false;
}

/* Without anything known of what came before. */
static Verdict judge_alone(const Prover *prover, const Loop *loop)
{
    g_autoptr(State) state = visiting_state(prover->usage, NULL);
    state_enter(state, loop->function, NULL);
    const Node *irregular = irregular_jump(loop->node, loop->function->body);
    if (!irregular)
        execute(state, loop->node->children[LOOP_START]);
    state->guard = state->terms->yes;
    return classify_loop(state, loop->node, irregular);
}

static Verdict unreadable(const Prover *prover, const Loop *loop)
{
    Reason reason = {.code = REASON_COMPILE_ERROR,
                     .message = "a compile error may have changed or hidden parts of this loop",
                     .at = {.text = "for", .place = loop->place, .end = loop->place.offset}};
    if (prover->program->is_fragment) {
        reason.code = REASON_FRAGMENT;
        reason.message = FRAGMENT_REASON;
    } else if (loop_is_intact(loop) && loop->node->kind != NODE_FOR) {
        reason.code = REASON_UNSUPPORTED;
        reason.message = arena_printf(prover->program->arena, "%s is not modelled", loop->node->text);
    }
    return (Verdict){.kind = VERDICT_UNKNOWN,
                     .assumptions = arena_list(prover->program->arena),
                     .reason = reason,
                     .is_final = true};
}

static void judge_functions(Prover *prover, bool only_directed)
{
    const GPtrArray *loops = prover->program->loops;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    Visitor visitor = {.visit = classify_in_function, .data = prover, .wanted = prover->wanted};
    for (unsigned i = 0; i < loops->len; i++) {
        const Loop *loop = loops->pdata[i];
        prover->wanted[i] = loop_is_intact(loop) && loop->node->kind == NODE_FOR &&
                            !loop->function->is_imported && (loop->directive || !only_directed);
        if (!prover->wanted[i])
            prover->verdicts[i] = unreadable(prover, loop);
    }
    for (unsigned i = 0; i < loops->len; i++) {
        const Loop *loop = loops->pdata[i];
        if (prover->wanted[i] && prover->usage->functions[loop->function->index].is_regular &&
            g_hash_table_add(done, loop->function))
            run_function(loop->function, &visitor);
        if (prover->wanted[i])
            prover->verdicts[i] = judge_alone(prover, loop);
    }
}

/* Whether a verdict at a call shows that what was assumed or granted may be false there. */
static bool belies(const Verdict *verdict)
{
    return verdict->kind == VERDICT_UNKNOWN &&
           (verdict->reason.code == REASON_MAY_DEPEND || verdict->reason.code == REASON_INDEX_ARRAY ||
            is_contradiction(&verdict->reason));
}

/* Whether a call gives up on a row's address, which only its type kept from the loop's stores. */
static bool loses_row(const Verdict *at_call, const Verdict *general)
{
    return general->rests_on_types && at_call->kind == VERDICT_UNKNOWN &&
           at_call->reason.code == REASON_UNKNOWN_POINTER;
}

static void merge_context(Contexts *contexts, const Verdict *verdict)
{
    Verdict *all = &contexts->verdict;
    if (contexts->count++ == 0 || verdict->kind == VERDICT_SEQUENTIAL || belies(verdict)) {
        *all = *verdict;
    } else if (!all->pragma || !verdict->pragma || !g_str_equal(all->pragma, verdict->pragma)) {
        all->kind = VERDICT_UNKNOWN;
    } else if (verdict->kind == VERDICT_CONDITIONAL && all->kind != VERDICT_UNKNOWN) {
        all->kind = VERDICT_CONDITIONAL;
        for (unsigned i = 0; i < verdict->assumptions->len; i++)
            add_assumption(all->assumptions, verdict->assumptions->pdata[i]);
    }
}

static void classify_at_call(State *state, const Node *loop, void *data)
{
    Prover *prover = data;
    Contexts *contexts = &prover->contexts[loop->loop->index];
    if (!state->frame->caller || solver_never(state->solver, state->guard))
        return;
    Verdict verdict = contexts->count < MAX_CONTEXTS
                          ? classify_again(state, loop, &prover->verdicts[loop->loop->index])
                          : (Verdict){.kind = VERDICT_UNKNOWN};
    merge_context(contexts, &verdict);
    bool is_lost =
        verdict.kind == VERDICT_UNKNOWN && (!prover->verdicts[loop->loop->index].pragma || belies(&verdict));
    prover->wanted[loop->loop->index] =
        contexts->count <= MAX_CONTEXTS && verdict.kind != VERDICT_SEQUENTIAL && !is_lost;
}

/* Marks the loops that their callers may decide. */
static void choose_followed(Prover *prover)
{
    const Program *program = prover->program;
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Function *function = ((const Loop *)program->loops->pdata[i])->function;
        const Verdict *verdict = &prover->verdicts[i];
        prover->wanted[i] = (!verdict->is_final || verdict->asks_callers) &&
                            prover->usage->functions[function->index].is_closed;
        if (prover->wanted[i])
            prover->followed[function->index] = true;
    }
}

/* One call is enough for a witness, or to show that an assumption is false. A proof needs all of them. */
static bool overrules(const Verdict *at_calls, const Verdict *general, bool has_all_calls)
{
    if (at_calls->kind == VERDICT_SEQUENTIAL)
        return general->kind != VERDICT_SEQUENTIAL;
    if (loses_row(at_calls, general))
        return true;
    if (at_calls->kind == VERDICT_UNKNOWN)
        return general->kind == VERDICT_CONDITIONAL || general->rests_on_types
                   ? belies(at_calls)
                   : general->pragma && is_contradiction(&at_calls->reason);
    return has_all_calls && general->kind != VERDICT_PARALLEL;
}

static void judge_calls(Prover *prover)
{
    const Program *program = prover->program;
    choose_followed(prover);
    visit_call_contexts(
        prover->usage, prover->followed,
        &(Visitor){classify_at_call, prover, prover->wanted, prover->followed, prover->missed, NULL, NULL},
        run_function);
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Contexts *contexts = &prover->contexts[i];
        if (contexts->count > 0 &&
            overrules(&contexts->verdict, &prover->verdicts[i],
                      !prover->missed[((const Loop *)program->loops->pdata[i])->function->index]))
            prover->verdicts[i] = contexts->verdict;
    }
}

/* Whether all that the verdict assumes of its parameters is that pointers lie apart. */
static bool only_assumes_apart(const Verdict *verdict)
{
    bool has_pointers = verdict->rests_on_types;
    for (unsigned i = 0; i < verdict->assumptions->len; i++) {
        AssumptionKind kind = ((const Assumption *)verdict->assumptions->pdata[i])->kind;
        if (kind == ASSUME_CONDITION || kind == ASSUME_RISING_ENTRIES)
            return false;
        has_pointers |= kind == ASSUME_NO_OVERLAP || kind == ASSUME_ROWS_APART;
    }
    return has_pointers;
}

static void test_at_call(State *state, const Node *loop, void *data)
{
    Prover *prover = data;
    unsigned index = loop->loop->index;
    if (!state->frame->caller || solver_never(state->solver, state->guard))
        return;
    Verdict *general = &prover->verdicts[index];
    for (unsigned i = 0; i < general->assumptions->len && !general->asks_callers; i++)
        if (call_leaves_open(state, general->assumptions->pdata[i]))
            return;
    Verdict verdict = classify_again(state, loop, general);
    if (verdict.kind == VERDICT_SEQUENTIAL || is_contradiction(&verdict.reason) ||
        loses_row(&verdict, general) || (belies(&verdict) && only_assumes_apart(general)))
        *general = verdict;
    prover->wanted[index] = general->pragma && ++prover->contexts[index].count < MAX_CONTEXTS;
}

/* No assumption stands that a caller in sight breaks, even if other files may call the function too. */
static void test_assumptions(Prover *prover)
{
    const Program *program = prover->program;
    const bool *has_callers = with_further_callers(prover->usage);
    bool *followed = ARENA_NEW(prover->usage->arena, bool, program->functions->len);
    bool *missed = ARENA_NEW(prover->usage->arena, bool, program->functions->len);
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Function *function = ((const Loop *)program->loops->pdata[i])->function;
        prover->contexts[i].count = 0;
        prover->wanted[i] =
            (prover->verdicts[i].kind == VERDICT_CONDITIONAL || prover->verdicts[i].asks_callers) &&
            has_callers[function->index];
        if (prover->wanted[i])
            followed[function->index] = true;
    }
    Visitor visitor = {.visit = test_at_call,
                       .data = prover,
                       .wanted = prover->wanted,
                       .followed = followed,
                       .missed = missed};
    visit_callers_in_sight(prover->usage, followed, &visitor, run_function);
}

const Verdict *prove_loops(const Program *program, bool whole_program, bool only_directed)
{
    g_autoptr(Arena) arena = arena_new();
    Prover prover = {
        .program = program,
        .usage = usage_new(arena, program, whole_program),
        .verdicts = ARENA_NEW(program->arena, Verdict, program->loops->len),
        .contexts = ARENA_NEW(arena, Contexts, program->loops->len),
        .wanted = ARENA_NEW(arena, bool, program->loops->len),
        .followed = ARENA_NEW(arena, bool, program->functions->len),
        .missed = ARENA_NEW(arena, bool, program->functions->len),
    };
    judge_functions(&prover, only_directed);
    judge_calls(&prover);
    test_assumptions(&prover);
    for (unsigned i = 0; i < program->loops->len; i++)
        prover.verdicts[i].calls_elsewhere =
            calls_elsewhere(prover.usage, ((const Loop *)program->loops->pdata[i])->node);
    return prover.verdicts;
}
