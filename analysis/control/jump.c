#include "analysis/control/jump.h"

Control control_now(const State *state)
{
    const GArray *jumps = state->jumps;
    return (Control){state->guard, jumps->len,
                     jumps->len > 0 ? g_array_index(jumps, Jump, jumps->len - 1).time : 0, state->stops};
}

bool control_rejoin(State *state, Control before)
{
    Control now = control_now(state);
    bool is_whole =
        now.jumps == before.jumps && now.last_jump == before.last_jump && now.stops == before.stops;
    if (is_whole)
        state->guard = before.guard;
    return is_whole;
}

void jump_to(State *state, const Node *target, Term *guard)
{
    Jump jump = {target, guard, ++state->clock};
    if (guard != state->terms->no)
        g_array_append_val(state->jumps, jump);
}

void land_at(State *state, const Node *target)
{
    for (unsigned i = state->jumps->len; i-- > 0;) {
        const Jump *jump = &g_array_index(state->jumps, Jump, i);
        if (jump->target != target)
            continue;
        state->guard = term_or(state->terms, jump->guard, state->guard);
        g_array_remove_index(state->jumps, i);
    }
}
