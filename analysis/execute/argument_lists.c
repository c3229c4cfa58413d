#include "analysis/execute/argument_lists.h"

#include "analysis/effects/libc_call.h"
#include "analysis/execute/expression.h"
#include "analysis/facts/variadic.h"
#include "analysis/memory/access.h"

static Location list_part(State *state, Term *list, bool is_position)
{
    Location at =
        location_at(state, term_plus(state->terms, list, is_position ? LIST_POSITION : LIST_ARGUMENTS),
                    is_position ? &type_int : &type_offset);
    at.is_punned = true;
    return at;
}

/* No other frame has it, and nothing else computes it. */
static Term *frame_mark(State *state, const Frame *frame)
{
    return term_apply(state->terms, APPLY_OTHER, &type_offset, frame, NULL, 0);
}

/* The frame whose arguments the list leads to, or NULL. */
static const Frame *listed_frame(State *state, Term *list, const Node *node)
{
    Location at = list_part(state, list, false);
    const Term *mark = access_read(state, &at, node);
    for (const Frame *frame = state->frame; frame; frame = frame->caller)
        if (frame->call && frame->arguments && !frame->recursion && mark == frame_mark(state, frame))
            return frame;
    return NULL;
}

/* The call as it would be with the list's arguments spelled out. It outlives the state, as findings name it.
 */
static const Node *spelled_out(State *state, const Node *call, const Frame *frame, Term ***arguments)
{
    Arena *arena = state->usage->arena;
    unsigned own = call->count - 1, named = frame->function->parameters->len,
             more = frame->call->count - 1 - named;
    Function twin = plain_twin(call);
    Node *node = arena_copy(arena, call, sizeof *call);
    Term **values = ARENA_NEW(state->arena, Term *, own + more);
    node->count = own + more;
    node->children = ARENA_NEW(arena, Node *, node->count);
    node->children[0] = arena_copy(arena, node_bare(call->children[0]), sizeof(Node));
    node->children[0]->function = arena_copy(arena, &twin, sizeof twin);
    for (unsigned i = 1; i < node->count; i++) {
        node->children[i] = i < own ? call->children[i] : frame->call->children[1 + named + i - own];
        values[i - 1] = i < own ? (*arguments)[i - 1] : frame->arguments[named + i - own];
    }
    *arguments = values;
    return node;
}

static Term *format_list(State *state, const Node *call, Term **arguments)
{
    const Node *list = call->children[call->count - 1];
    const Frame *frame = listed_frame(state, arguments[call->count - 2], list);
    Location position = list_part(state, arguments[call->count - 2], true);
    if (!frame || access_read(state, &position, list) != state->terms->no)
        return NULL;
    access_write(state, &position, NULL, list);
    const Node *plain = spelled_out(state, call, frame, &arguments);
    return evaluate_libc_call(state, plain, callee_of(plain), arguments, NULL);
}

Term *evaluate_list_call(State *state, const Node *call, Term **arguments)
{
    ListUse use = list_use(call);
    if (use == LIST_NONE || use == LIST_FORMAT)
        return use == LIST_NONE ? NULL : format_list(state, call, arguments);
    for (unsigned is_position = 0; is_position < 2 && use != LIST_END; is_position++) {
        Location to = list_part(state, arguments[0], is_position);
        Term *value = is_position ? state->terms->no : frame_mark(state, state->frame);
        if (use == LIST_COPY) {
            Location from = list_part(state, arguments[1], is_position);
            value = access_read(state, &from, call->children[2]);
        }
        access_write(state, &to, value, call->children[1]);
    }
    return state->terms->no;
}

/* Only an argument of the type that is asked for may be the next (C11 7.16.1.1p2). Integers may differ in
 * sign. */
Term *evaluate_next_argument(State *state, const Node *node)
{
    Terms *terms = state->terms;
    if (!is_next_argument(node) || node_has_side_effect(node))
        return NULL;
    Term *list = evaluate(state, node->children[0]);
    const Frame *frame = listed_frame(state, list, node->children[0]);
    if (!frame)
        return NULL;
    Location at = list_part(state, list, true);
    Term *position = access_read(state, &at, node->children[0]), *value = NULL;
    access_write(state, &at, term_plus(terms, position, 1), node->children[0]);
    unsigned named = frame->function->parameters->len;
    for (unsigned i = named; i + 1 < frame->call->count; i++) {
        const Type *type = frame->call->children[i + 1]->type;
        Term *argument = frame->arguments[i];
        if (node->type->element ? !type->element && argument != terms->no
                                : !types_are_alike(type, node->type))
            argument = node->type->element ? NULL : state_derived(state, node->type, argument);
        if (argument)
            value = value ? term_select(terms, term_equal(terms, position, term_constant(terms, i - named)),
                                        argument, value)
                          : argument;
    }
    return value ? value : state_fresh(state, TERM_OPAQUE, node->type);
}
