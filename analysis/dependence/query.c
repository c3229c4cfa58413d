#include "analysis/dependence/query.h"

#include "analysis/memory/checkpoint.h"

enum { MAX_SIDE_PARTS = 40, MAX_SIDE_PIECES = 16 };

/* Steps of execution, and cases for isl. */
enum { EXECUTION_WORK = 2000000, SOLVER_WORK = 25000, WITNESS_WORK = 2000 };

Term *second(const Trial *trial, Term *term)
{
    return term_copy(trial->terms, term, trial->target.depth, SIDE_SECOND);
}

bool is_varying_entry(const Term *term, const void *trial)
{
    return term->kind == TERM_LOAD && term->iteration && term->type && type_is_integer(term->type) &&
           term->operands[0]->depth >= ((const Trial *)trial)->target.depth;
}

bool is_loop_data(const Term *term, const void *trial)
{
    return term_is_leaf(term) && term->kind != TERM_COUNTER &&
           term->depth >= ((const Trial *)trial)->target.depth &&
           !(term->kind == TERM_COPY && ((const Term *)term->data)->kind == TERM_COUNTER);
}

/* Adds the term's unknowns to the set, or only tells whether one of them is in it. */
static bool meets(Term *term, GHashTable *unknowns, bool adds, unsigned visit)
{
    if (term->visit == visit)
        return false;
    term->visit = visit;
    if (term_is_leaf(term) || term->kind == TERM_APPLY)
        return adds ? !g_hash_table_add(unknowns, term) : g_hash_table_contains(unknowns, term);
    bool found = false;
    for (unsigned i = 0; i < term->count && (adds || !found); i++)
        found |= meets(term->operands[i], unknowns, adds, visit);
    return found;
}

/* The conjuncts of `side` that share an unknown with `core`, or with another such conjunct. */
Term *relevant_part(const Trial *trial, Term *core, Term *side)
{
    Terms *terms = trial->terms;
    g_autoptr(GHashTable) unknowns = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) parts = term_conjuncts(side);
    meets(core, unknowns, true, ++terms->visit);
    Term *kept = side == terms->no ? side : terms->yes;
    for (unsigned count = 0, before = 1; count != before;) {
        before = count;
        for (unsigned i = 0; i < parts->len && count < MAX_SIDE_PARTS; i++) {
            Term *part = parts->pdata[i];
            if (!part || part->pieces > MAX_SIDE_PIECES || !meets(part, unknowns, false, ++terms->visit))
                continue;
            meets(part, unknowns, true, ++terms->visit);
            kept = term_and(terms, kept, g_steal_pointer(&parts->pdata[i]));
            count++;
        }
    }
    return kept;
}

bool is_impossible(const Trial *trial, Term *core, Term *side)
{
    Terms *terms = trial->terms;
    if (core == terms->no || side == terms->no)
        return true;
    Term *query =
        term_and(terms, core, relevant_part(trial, core, term_and(terms, side, trial->iteration->entry)));
    return solver_never(trial->state->solver, query);
}

bool may_not_run(const Trial *trial)
{
    const Iteration *iteration = trial->iteration;
    return !iteration->last ||
           !is_impossible(trial, term_less(trial->terms, iteration->last, iteration->first),
                          trial->terms->yes);
}

/* Once a proof is out of reach, only a witness is left to look for, and that is worth less work. */
void limit_work(const Trial *trial, bool is_open)
{
    Solver *solver = trial->state->solver;
    long left = solver_allow(solver, 0);
    solver_allow(solver, is_open ? MIN(left, WITNESS_WORK) : left);
}

void hold_trial(State *state, const Node *node, TrialWork *work, void *data)
{
    checkpoint_save(state);
    Trial trial = {
        .state = state,
        .terms = state->terms,
        .loop = node,
        .target = {.node = node,
                   .frame = state->frame,
                   .depth = state_depth(state) + 1,
                   .time = ++state->clock,
                   .events = arena_list(state->arena),
                   .escaped = arena_set(state->arena)},
        .groups = arena_list(state->arena),
        .clauses = arena_list(state->arena),
        .names = arena_set(state->arena),
        .settled = arena_set(state->arena),
        .named = arena_list(state->arena),
        .verdict = {.kind = VERDICT_PARALLEL, .assumptions = arena_list(state->program->arena)},
    };
    long allowance = solver_allow(state->solver, SOLVER_WORK);
    state->fuel = EXECUTION_WORK;
    state->target = &trial.target;
    state->has_waited = state->terms->no;
    work(&trial, data);
    solver_allow(state->solver, allowance);
    checkpoint_restore(state);
}
