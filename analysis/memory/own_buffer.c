#include "analysis/memory/own_buffer.h"

#include "analysis/memory/checkpoint.h"

static const char buffer_mark;

static const void *key_of(const Team *team)
{
    return team ? (const void *)team->iteration : &buffer_mark;
}

Term *own_buffer(State *state, const Node *call, const char *name)
{
    const Team *team = state->team;
    for (const Team *inner = team; inner; inner = inner->outer)
        if (g_hash_table_contains(state->globals, key_of(inner->outer)))
            record_obstacle(state, call, REASON_THREAD_LOCAL,
                            "one thread's buffer from `%s` may be one that it got before the region", name);
    Object *buffer = g_hash_table_lookup(state->globals, key_of(team));
    if (!buffer) {
        buffer = object_new(state, "the thread's buffer", team ? team->iteration->depth : 0);
        buffer->is_exposed = buffer->is_own_buffer = true;
        buffer->birth = ++state->clock;
        state_note(state, state->globals, key_of(team), buffer);
    }
    Term *place = term_intern(state->terms, (Term){.kind = TERM_OPAQUE,
                                                   .data = &buffer_mark,
                                                   .type = &type_offset,
                                                   .value = ++state->clock,
                                                   .depth = state_depth(state)});
    return term_add(state->terms, buffer->address, place);
}

bool is_in_buffer_of_iteration(const State *state, Term *address)
{
    for (unsigned i = 0; i < sum_count(address); i++) {
        const Term *part = sum_monomial(address, i);
        if (part->data == &buffer_mark && part->depth >= state->target->depth && sum_factor(address, i) == 1)
            return true;
    }
    return false;
}
