#include "analysis/execute/indirect_call.h"

#include "analysis/control/jump.h"
#include "analysis/execute/expression.h"
#include "analysis/facts/call_targets.h"
#include "analysis/facts/mod_ref.h"
#include "frontend/ast/print.h"

enum { MAX_RUNS = 64 };

typedef struct {
    const Node *node;
    Term **arguments;
    GPtrArray *subscripts;
    DirectCall *call_directly;
    unsigned runs;
} Call;

static const char free_choice;

const Term *chosen_pointer(const Term *atom)
{
    return atom->kind == TERM_APPLY && atom->data == &free_choice ? atom->operands[0] : NULL;
}

static Term *run_target(State *state, Call *call, const Function *function)
{
    call->runs++;
    Term **arguments = arena_copy(state->arena, call->arguments, call->node->count * sizeof(Term *));
    return call->call_directly(state, function, call->node, arguments, call->subscripts);
}

static bool is_orphaned_loop(const Directive *directive)
{
    const Node *node =
        directive->constructs & (OMP_FOR | OMP_DISTRIBUTE | OMP_LOOP) ? directive->statement : NULL;
    const Node *around = node;
    while (around && !node_has_construct(around, &(Construct){OMP_PARALLEL | OMP_TEAMS}))
        around = around->parent;
    return node && !around;
}

/* A region leaves the pairs within such a loop to that loop, which is judged again only at calls by name. */
static bool may_share_out_work(State *state, const Function *function)
{
    const GPtrArray *directives = state->program->directives;
    if (!state->team || !function->body || !usage_mod_ref(state->usage, function)->has_directives)
        return false;
    for (unsigned i = 0; i < directives->len; i++)
        if (is_orphaned_loop(directives->pdata[i]) &&
            calls_by_name(state->usage, function, ((const Directive *)directives->pdata[i])->function))
            return true;
    return false;
}

static Term *run_function(State *state, Call *call, const Function *function)
{
    if (may_share_out_work(state, function))
        record_obstacle(state, call->node, REASON_UNMODELLED_CONSTRUCT,
                        "`%s` is called through a pointer, and may share out a loop among the threads",
                        function->name);
    return run_target(state, call, function);
}

/* The ways through a call, as far as they have been run. */
typedef struct {
    Control before;
    Term *left;   /* the guard of those that have not */
    Term *merged; /* the guard behind those that have */
    GPtrArray *conditions, *values;
} Ways;

static Ways ways_begin(State *state)
{
    return (Ways){control_now(state), state->guard, state->terms->no, arena_list(state->arena),
                  arena_list(state->arena)};
}

/* Returns whether the next way, which has this condition, can be taken. */
static bool way_begin(State *state, Ways *ways, Term *condition)
{
    state->guard = term_and(state->terms, ways->left, condition);
    ways->left = term_and(state->terms, ways->left, term_not(state->terms, condition));
    return state->guard != state->terms->no &&
           (state->guard == ways->before.guard || !solver_never(state->solver, state->guard));
}

static void way_end(State *state, Ways *ways, Term *condition, Term *value)
{
    if (state->guard == state->terms->no)
        return;
    ways->merged = term_or(state->terms, ways->merged, state->guard);
    g_ptr_array_add(ways->conditions, condition);
    g_ptr_array_add(ways->values, value);
}

static Term *ways_end(State *state, const Ways *ways)
{
    state->guard = ways->merged;
    control_rejoin(state, ways->before);
    Term *value = NULL;
    for (unsigned i = ways->values->len; i-- > 0;)
        value = value ? term_select(state->terms, ways->conditions->pdata[i], ways->values->pdata[i], value)
                      : ways->values->pdata[i];
    return value ? value : state->terms->no;
}

/* The expression that first gave the pointer tells best where it comes from, also in a callee. */
static const Node *source_of(const State *state, const Call *call, const Term *pointer)
{
    const Node *name = g_hash_table_lookup(state->names, pointer);
    const Node *node =
        name && name->kind != NODE_CALL && points_to_function(name->type) ? name : call->node->children[0];
    for (node = node_bare(node); node->op == OP_DEREFERENCE && node->type->kind == TYPE_FUNCTION;)
        node = node_bare(node->children[0]);
    return node;
}

static void assume_targets(State *state, const Call *call, const Node *source, const CallTargets *targets)
{
    Arena *arena = state->program->arena;
    GPtrArray *names = arena_list(arena);
    for (unsigned i = 0; i < targets->functions->len; i++)
        g_ptr_array_add(names, (void *)((const Function *)targets->functions->pdata[i])->name);
    record_assumption(
        state, call->node,
        (Assumption){.kind = ASSUME_TARGETS, .subject = spell_node(arena, source), .others = names});
}

/* No witness chooses a function's address, so it takes an atom of its own to let one. */
static Term *leads_to(State *state, Term *pointer, const Function *function, bool is_free)
{
    Terms *terms = state->terms;
    Term *operands[] = {pointer, term_constant(terms, function->index)};
    return is_free ? term_truth(terms, term_apply(terms, APPLY_OTHER, &type_truth, &free_choice, operands, 2))
                   : term_equal(terms, pointer, function_address(state, function));
}

/* Only a verdict can name an assumption, so outside of the judged code an open pointer stays unknown. */
static Term *run_candidates(State *state, Call *call, Term *pointer)
{
    const Node *source = source_of(state, call, pointer);
    const CallTargets *targets =
        call->runs < MAX_RUNS && !call->node->contract ? call_targets(state->usage, source) : NULL;
    if (state->target)
        state->target->has_unsure_callee = true;
    if (!targets || (targets->is_open && !state->target))
        return run_target(state, call, NULL);
    if (targets->is_open)
        assume_targets(state, call, source, targets);
    Ways ways = ways_begin(state);
    for (unsigned i = 0; i < targets->functions->len; i++) {
        const Function *function = targets->functions->pdata[i];
        Term *is_it = i + 1 < targets->functions->len ? leads_to(state, pointer, function, targets->is_free)
                                                      : state->terms->yes;
        if (way_begin(state, &ways, is_it))
            way_end(state, &ways, is_it, run_function(state, call, function));
    }
    return ways_end(state, &ways);
}

static Term *run_pointer(State *state, Call *call, Term *pointer)
{
    if (pointer->kind == TERM_APPLY && pointer->value == APPLY_FUNCTION)
        return run_function(state, call, pointer->data);
    if (pointer == state->terms->no) {
        state->stops++; /* the call is undefined, so the program does not go on from there */
        state->guard = state->terms->no;
        return pointer;
    }
    if (pointer->kind != TERM_SELECT || call->runs >= MAX_RUNS)
        return run_candidates(state, call, pointer);
    Ways ways = ways_begin(state);
    for (unsigned i = 0; i < 2; i++) {
        Term *condition = i == 0 ? pointer->operands[0] : state->terms->yes;
        if (way_begin(state, &ways, condition))
            way_end(state, &ways, condition, run_pointer(state, call, pointer->operands[i + 1]));
    }
    return ways_end(state, &ways);
}

Term *call_through(State *state, Term *pointer, const Node *call, Term **arguments, GPtrArray *subscripts,
                   DirectCall *call_directly)
{
    return run_pointer(state, &(Call){call, arguments, subscripts, call_directly, 0}, pointer);
}
