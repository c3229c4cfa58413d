#include "analysis/execute/comparison_call.h"

#include "analysis/control/iteration.h"
#include "analysis/effects/bytes.h"
#include "analysis/memory/access.h"

/* The places of the arguments, from the array on (C11 7.22.5). */
enum { ARRAY, COUNT, SIZE, COMPARISON };

static Term *some_element(State *state, Term *const *array)
{
    Terms *terms = state->terms;
    Term *index = state_fresh(state, TERM_OPAQUE, &type_offset);
    state->guard = term_and(terms, state->guard,
                            term_and(terms, term_at_most(terms, terms->no, index),
                                     term_less(terms, index, as_offset(array[COUNT]))));
    return term_add(terms, array[ARRAY], term_multiply(terms, index, as_offset(array[SIZE])));
}

/* The call that the library makes, in the place of the one that the program makes. */
static const Node *inner_call(State *state, const Node *call, unsigned array)
{
    Arena *arena = state->program->arena;
    Node *inner = arena_copy(arena, call, sizeof *call);
    Node *children[] = {call->children[1 + array + COMPARISON], call->children[1], call->children[1 + array]};
    inner->children = arena_copy(arena, children, sizeof children);
    inner->count = G_N_ELEMENTS(children);
    inner->type = (Type *)&type_int;
    return inner;
}

/* One comparison stands for all, as long as it leaves nothing behind for the next. */
static void compare_some(State *state, const Node *call, Term **arguments, unsigned array,
                         DirectCall *call_directly)
{
    unsigned trail = state->trail->len;
    Control before = control_now(state);
    Iteration *iteration = iteration_begin(state, call);
    iteration->counter = iteration_counter(state, iteration, 0, type_highest(&type_offset));
    Term *pair[] = {array > 0 ? arguments[0] : some_element(state, arguments), NULL, NULL};
    pair[1] = some_element(state, arguments + array);
    iteration->guard = iteration->end_guard = state->guard;
    if (state->guard != state->terms->no)
        call_through(state, arguments[array + COMPARISON], inner_call(state, call, array), pair,
                     arena_list(state->arena), call_directly);
    iteration_collect_exits(state, iteration, before);
    iteration_end(state, iteration, trail);
    iteration_leave(state, iteration);
    if (iteration->stores->len == 0)
        return;
    record_obstacle(state, call, REASON_COMPLEX_CALL, "the comparison that `%s` calls has side effects",
                    callee_of(call)->name);
    access_anything(state, true);
}

Term *evaluate_comparison_call(State *state, const Node *call, Term **arguments, DirectCall *call_directly)
{
    Terms *terms = state->terms;
    const Function *function = callee_of(call);
    if (!function || function->body || !function->is_library || !(state->target || state->team))
        return NULL;
    if (g_str_equal(function->name, "bsearch") && call->count == COMPARISON + 3) {
        compare_some(state, call, arguments, 1, call_directly);
        Term *is_found = term_truth(terms, state_fresh(state, TERM_OPAQUE, &type_truth));
        return term_select(terms, is_found,
                           term_add(terms, arguments[1], state_fresh(state, TERM_OPAQUE, &type_offset)),
                           terms->no);
    }
    if (!g_str_equal(function->name, "qsort") || call->count != COMPARISON + 2)
        return NULL;
    Term *guard = state->guard, *count = as_offset(arguments[COUNT]);
    state->guard = term_and(terms, guard, term_less(terms, terms->yes, count));
    if (state->guard != terms->no) {
        Term *contents = touch_bytes(state, &(Bytes){call->children[1], arguments[ARRAY],
                                                     term_multiply(terms, count, as_offset(arguments[SIZE])),
                                                     .reads = true, .writes = true, .is_exact = true});
        record_use(state, call, contents);
        compare_some(state, call, arguments, 0, call_directly);
    }
    state->guard = guard;
    return terms->no;
}
