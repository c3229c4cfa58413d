#include "analysis/effects/streams.h"

#include "analysis/memory/access.h"
#include "frontend/ast/print.h"

static const char file_mark;

Term *opened_file(State *state, const Type *type)
{
    return term_intern(state->terms, (Term){.kind = TERM_INPUT,
                                            .data = &file_mark,
                                            .type = type,
                                            .value = ++state->clock,
                                            .depth = state_depth(state)});
}

bool use_stream(State *state, const Node *call, Term *stream)
{
    bool is_file = !stream || (stream->kind == TERM_INPUT && stream->data == &file_mark);
    if (state->usage->streams >= (is_file ? STREAMS_ANY_IN_MEMORY : STREAMS_SOME_IN_MEMORY)) {
        record_obstacle(state, call, REASON_MAY_INPUT_OUTPUT,
                        "`%s` may use a stream that reads or writes the program's memory",
                        spell_node(state->arena, call->children[0]));
        /* Within the judged loop no proof is left, and the calls' order is still a witness. */
        if (!state->target)
            access_anything(state, true)->is_by_stream = true;
        return is_file || !state->target || stream->depth < state->target->depth;
    }
    /* Another file may have opened it on memory, and it then stores its length and its bytes. */
    if (!is_file && !state->target) {
        Location lengths = location_anywhere(false);
        lengths.type = &type_offset;
        memory_put(state, &lengths, NULL);
    }
    return true;
}
