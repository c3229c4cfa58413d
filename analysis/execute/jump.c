#include "analysis/execute/jump.h"

Control control_now(const Machine *machine)
{
    const GArray *jumps = machine->jumps;
    return (Control){machine->guard, jumps->len,
                     jumps->len > 0 ? g_array_index(jumps, Jump, jumps->len - 1).time : 0, machine->stops};
}

bool control_rejoin(Machine *machine, Control before)
{
    Control now = control_now(machine);
    bool is_whole =
        now.jumps == before.jumps && now.last_jump == before.last_jump && now.stops == before.stops;
    if (is_whole)
        machine->guard = before.guard;
    return is_whole;
}

void jump_to(Machine *machine, const Node *target, Term *guard)
{
    Jump jump = {target, guard, ++machine->clock};
    if (guard != machine->terms->no)
        g_array_append_val(machine->jumps, jump);
}

void land_at(Machine *machine, const Node *target)
{
    for (unsigned i = machine->jumps->len; i-- > 0;) {
        const Jump *jump = &g_array_index(machine->jumps, Jump, i);
        if (jump->target != target)
            continue;
        machine->guard = term_or(machine->terms, jump->guard, machine->guard);
        g_array_remove_index(machine->jumps, i);
    }
}
