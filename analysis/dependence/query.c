#include "analysis/dependence/query.h"

#include "analysis/memory/checkpoint.h"
#include "analysis/memory/reliance.h"

enum { MAX_SIDE_PARTS = 40, MAX_SIDE_PIECES = 16 };

/* Steps of execution, and cases for isl. */
enum { EXECUTION_WORK = 2000000, SOLVER_WORK = 25000, WITNESS_WORK = 2000 };

Term *second(const LoopQuery *query, Term *term)
{
    return query->is_one_iteration ? term : term_copy(query->terms, term, query->target.depth, SIDE_SECOND);
}

bool is_varying_entry(const Term *term, const void *query)
{
    return term->kind == TERM_LOAD && term->iteration && term->type && type_is_integer(term->type) &&
           term->operands[0]->depth >= ((const LoopQuery *)query)->target.depth;
}

bool is_loop_data(const Term *term, const void *query)
{
    return term_is_leaf(term) && term->kind != TERM_COUNTER &&
           term->depth >= ((const LoopQuery *)query)->target.depth &&
           !(term->kind == TERM_COPY && ((const Term *)term->data)->kind == TERM_COUNTER);
}

/* Marks the term's unknowns, or only tells whether one of them has the mark. */
static bool meets(Term *term, unsigned mark, bool adds, unsigned visit)
{
    if (term->visit == visit)
        return false;
    term->visit = visit;
    if (term_is_leaf(term) || term->kind == TERM_APPLY) {
        term->mark = adds ? mark : term->mark;
        return term->mark == mark;
    }
    bool found = false;
    for (unsigned i = 0; i < term->count && (adds || !found); i++)
        found |= meets(term->operands[i], mark, adds, visit);
    return found;
}

/* The conjuncts of `side` that share an unknown with `core`, or with another such conjunct. */
Term *relevant_part(const LoopQuery *query, Term *core, Term *side)
{
    Terms *terms = query->terms;
    unsigned mark = ++terms->visit;
    g_autoptr(GPtrArray) parts = term_conjuncts(side);
    meets(core, mark, true, ++terms->visit);
    Term *kept = side == terms->no ? side : terms->yes;
    for (unsigned count = 0, before = 1; count != before;) {
        before = count;
        for (unsigned i = 0; i < parts->len && count < MAX_SIDE_PARTS; i++) {
            Term *part = parts->pdata[i];
            if (!part || part->pieces > MAX_SIDE_PIECES || !meets(part, mark, false, ++terms->visit))
                continue;
            meets(part, mark, true, ++terms->visit);
            kept = term_and(terms, kept, g_steal_pointer(&parts->pdata[i]));
            count++;
        }
    }
    return kept;
}

bool is_impossible(const LoopQuery *query, Term *core, Term *side)
{
    Terms *terms = query->terms;
    if (core == terms->no || side == terms->no)
        return true;
    Term *whole =
        term_and(terms, core, relevant_part(query, core, term_and(terms, side, query->iteration->entry)));
    return solver_never(query->state->solver, whole);
}

/* The team that is supposed around a function's orphaned directives is judged outside of any frame. */
const Function *first_function(const LoopQuery *query)
{
    const Frame *frame = query->state->frame;
    if (!frame)
        return query->loop->parent->function;
    while (frame->caller)
        frame = frame->caller;
    return frame->function;
}

bool has_unfollowed_calls(const LoopQuery *query)
{
    const Function *alias = first_function(query)->weak_alias;
    return alias && alias->calls && alias->calls->len > 0;
}

bool may_not_run(const LoopQuery *query)
{
    const Iteration *iteration = query->iteration;
    return !iteration->last ||
           !is_impossible(query, term_less(query->terms, iteration->last, iteration->first),
                          query->terms->yes);
}

/* Once a proof is out of reach, only a witness is left to look for, and that is worth less work. */
void limit_work(const LoopQuery *query, bool is_open)
{
    Solver *solver = query->state->solver;
    long left = solver_allow(solver, 0);
    solver_allow(solver, is_open ? MIN(left, WITNESS_WORK) : left);
}

void run_query(State *state, const Node *node, QueryWork *work, void *data)
{
    checkpoint_save(state);
    LoopQuery query = {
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
    solver_renew_nonlinear(state->solver);
    state->fuel = EXECUTION_WORK;
    state->target = &query.target;
    state->has_waited = state->terms->no;
    work(&query, data);
    note_reliances(state);
    solver_allow(state->solver, allowance);
    checkpoint_restore(state);
}
