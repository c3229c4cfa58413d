#include "analysis/memory/state.h"

const Type type_truth = {.kind = TYPE_BOOL, .size = 1};
const Type type_int = {.kind = TYPE_INTEGER, .size = 4, .is_signed = true};
const Type type_offset = {.kind = TYPE_INTEGER, .size = 8, .is_signed = true};
const Type type_byte = {.kind = TYPE_INTEGER, .size = 1};
const Type type_address = {.kind = TYPE_POINTER, .size = 8, .element = (Type *)&type_byte};

State *state_new(Usage *usage, ConstantLookup *constant_at)
{
    Arena *arena = arena_new();
    State *state = ARENA_NEW(arena, State, 1);
    state->program = usage->program;
    state->usage = usage;
    state->serial = ++usage->states;
    state->constant_at = constant_at;
    state->arena = arena;
    state->terms = terms_new(arena);
    state->solver = solver_new(state->terms);
    state->guard = state->terms->yes;
    state->has_waited = state->terms->no;
    state->trail = arena_list(arena);
    state->jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    state->globals = g_hash_table_new(NULL, NULL);
    state->names = g_hash_table_new(NULL, NULL);
    state->copies = g_hash_table_new(NULL, NULL);
    state->firsts = g_hash_table_new(NULL, NULL);
    state->stretches = arena_set(arena);
    state->retries = g_hash_table_new(NULL, NULL);
    return state;
}

void state_free(State *state)
{
    while (state->frame)
        state_leave(state);
    g_array_unref(state->jumps);
    g_hash_table_unref(state->globals);
    g_hash_table_unref(state->names);
    g_hash_table_unref(state->copies);
    g_hash_table_unref(state->firsts);
    g_hash_table_unref(state->retries);
    solver_free(state->solver);
    terms_free(state->terms);
    arena_free(state->arena);
}

unsigned state_depth(const State *state)
{
    return state->iteration ? state->iteration->depth : 0;
}

const Iteration *iteration_at_depth(const Iteration *iteration, unsigned depth)
{
    while (iteration && iteration->depth > depth)
        iteration = iteration->outer;
    return iteration && iteration->depth == depth ? iteration : NULL;
}

Term *state_fresh(State *state, TermKind kind, const Type *type)
{
    return term_intern(
        state->terms,
        (Term){.kind = kind, .type = type, .value = ++state->clock, .depth = state_depth(state)});
}

Term *state_derived(State *state, const Type *type, Term *source)
{
    return term_intern(state->terms, (Term){.kind = TERM_OPAQUE,
                                            .type = type,
                                            .value = ++state->clock,
                                            .operands = &source,
                                            .count = 1,
                                            .depth = state_depth(state)});
}

void state_enter(State *state, const Function *function, const Node *call)
{
    Frame *frame = ARENA_NEW(state->arena, Frame, 1);
    *frame = (Frame){.caller = state->frame, .function = function, .call = call, .depth = state_depth(state)};
    frame->objects = g_hash_table_new(NULL, NULL);
    frame->subscripts = g_steal_pointer(&state->subscripts);
    frame->result = object_new(state, "the result", frame->depth);
    frame->result->is_automatic = true;
    state->frame = frame;
}

void state_leave(State *state)
{
    g_clear_pointer(&state->frame->objects, g_hash_table_unref);
    state->frame = state->frame->caller;
}
