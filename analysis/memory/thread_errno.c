#include "analysis/memory/thread_errno.h"

#include "analysis/facts/errno_reads.h"

/* Unseen code may set it, but no pointer of the caller's leads to it. */
Location errno_location(State *state)
{
    Object *object = object_of_hidden_state(state, STATE_ERRNO);
    object->is_exposed = true;
    object->birth = G_MAXUINT;
    return location_of_object(state, object, &type_int);
}

/* Whether this thread has surely assigned it since the judged iteration began. The lanes of `simd` share one,
 * and a task may go to any thread. */
static bool is_own(State *state, const Location *at)
{
    unsigned since = MAX(state->target->time, state->team ? state->team->iteration->time : 0);
    for (const Scope *scope = state->scope; scope; scope = scope->outer)
        if (scope->directive->constructs & (OMP_SIMD | OMP_TASK))
            return false;
    for (const Store *store = state->log; store && store->time > since; store = store->older)
        if (store->at.base == at->base && store->value &&
            term_given(state->terms, store->guard, state->guard) == state->terms->yes)
            return true;
    return false;
}

Term *errno_read(State *state, const Location *at, const Node *node)
{
    if (!state->target || is_own(state, at))
        return memory_peek(state, at);
    record_obstacle(state, node, REASON_THREAD_LOCAL,
                    "each thread has its own `errno`, and this may read what earlier code left in it");
    return state_fresh(state, TERM_OPAQUE, at->type);
}

void errno_write(State *state, const Location *at, Term *value, const Node *node)
{
    const Node *reader = state->target ? errno_reader_after(state->usage, state->target->node) : NULL;
    if (reader)
        record_obstacle(state, node, REASON_THREAD_LOCAL,
                        "each thread has its own `errno`, and %s may read what this leaves in it",
                        line_text(state, reader->place));
    memory_put(state, at, value);
}

void errno_may_be_set(State *state, const Node *call)
{
    if (state->usage->errno_reads->len == 0)
        return;
    Location at = errno_location(state);
    errno_write(state, &at, NULL, call);
}
