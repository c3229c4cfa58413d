#include "analysis/effects/error_paths.h"

#include "analysis/effects/libc_call.h"
#include "analysis/facts/mod_ref.h"

enum { MAX_PIECES = 64 };

static bool is_own_allocation(const Term *term, const void *state)
{
    const Object *object = base_object(term);
    return object && !object->variable && term->low == 0 &&
           object->birth > ((const State *)state)->target->time;
}

typedef struct {
    State *state;
    Term *fails;       /* what each test of an allocation for a null pointer is to be */
    GPtrArray *tested; /* Object */
} Outcome;

static Term *with_outcome(Terms *terms, Term *term, void *data)
{
    Outcome *outcome = data;
    Term *pointer = term->kind == TERM_IS_ZERO ? term->operands[0] : NULL;
    if (pointer && is_own_allocation(pointer, outcome->state)) {
        g_ptr_array_add(outcome->tested, base_object(pointer));
        return outcome->fails;
    }
    if (!pointer || pointer->kind != TERM_SELECT || !pointer->type || pointer->pieces > MAX_PIECES)
        return NULL;
    Term *parts[3];
    for (unsigned i = 0; i < G_N_ELEMENTS(parts); i++)
        parts[i] = term_rewrite(
            terms, i == 0 ? pointer->operands[0] : term_equal(terms, pointer->operands[i], terms->no),
            with_outcome, outcome);
    return term_or(terms, term_and(terms, parts[0], parts[1]),
                   term_and(terms, term_not(terms, parts[0]), parts[2]));
}

static bool is_noticeable(const Node *node, const void *usage);

static bool rest_is_noticeable(Usage *usage, const Node *from)
{
    const Node *block = from->parent;
    for (unsigned i = 0; block->kind == NODE_BLOCK && i < block->count; i++)
        if (block->children[i] && block->children[i]->first >= from->first &&
            node_find(block->children[i], is_noticeable, usage))
            return true;
    return false;
}

/* To free memory, or to tell the caller, is modelled as it stands. */
static bool is_noticeable(const Node *node, const void *usage)
{
    if (node->kind == NODE_VARIABLE)
        return !variable_is_local(node->variable) && node_is_target(lvalue_extent(node));
    if (node->kind != NODE_CALL)
        return false;
    const LibraryFunction *known = library_of_call(node);
    if (known)
        return known->hidden != STATE_NONE || known->result == RESULT_NEVER;
    const ModRef *callee =
        body_is_known(callee_of(node)) ? usage_mod_ref((Usage *)usage, callee_of(node)) : NULL;
    return !callee || callee->is_opaque || callee->has_effects || callee->output || callee->stop ||
           callee->writes->len > 0;
}

static bool is_jump_of_kind(const Node *node, const void *kind)
{
    return node->kind == *(const NodeKind *)kind;
}

/* In the judged code itself, only a failure that ends the program is left out: what else its iterations do
 * about one is theirs to get right. */
static bool handles_noticeably(State *state, const Node *branch, unsigned side)
{
    const Node *arm = branch->children[side], *other = branch->children[3 - side];
    if (state->frame == state->target->frame)
        return arm && ending_call(state->usage, arm);
    const Node *jump = arm ? node_find(arm, is_jump_of_kind, &(NodeKind){NODE_GOTO}) : NULL;
    return (arm && node_find(arm, is_noticeable, state->usage)) ||
           (jump && rest_is_noticeable(state->usage, jump->target)) ||
           (!arm && node_find(other, is_jump_of_kind, &(NodeKind){NODE_RETURN}) &&
            rest_is_noticeable(state->usage, branch));
}

Term *without_failures(State *state, const Node *branch, Term *condition)
{
    Terms *terms = state->terms;
    if (!state->target || !term_find(terms, condition, is_own_allocation, state))
        return condition;
    g_autoptr(GPtrArray) tested = g_ptr_array_new();
    Term *working = term_rewrite(terms, condition, with_outcome, &(Outcome){state, terms->no, tested});
    Term *failing = term_rewrite(terms, condition, with_outcome, &(Outcome){state, terms->yes, tested});
    bool is_granted = false;
    for (unsigned i = 0; i < tested->len; i++)
        is_granted |= ((const Object *)tested->pdata[i])->is_granted;
    unsigned side = working == terms->no || failing == terms->yes   ? 1
                    : working == terms->yes || failing == terms->no ? 2
                                                                    : 0;
    if (tested->len == 0 || !(is_granted || (side > 0 && handles_noticeably(state, branch, side))))
        return condition;
    for (unsigned i = 0; i < tested->len; i++)
        ((Object *)tested->pdata[i])->is_granted = true;
    record_assumption(state, branch->children[0], (Assumption){.kind = ASSUME_ALLOCATIONS_WORK});
    return working;
}

static bool leaves_library(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL && !library_of_call(node);
}

bool skips_ending(State *state, const Node *arm)
{
    const Node *call =
        arm && state->target && state->guard != state->terms->no ? ending_call(state->usage, arm) : NULL;
    if (!call || !node_find(arm, leaves_library, NULL))
        return false;
    stop_program(state, call, callee_of(call));
    return true;
}
