#include "analysis/statuses/give_up.h"

#include "analysis/races/query.h"
#include "analysis/suspects/assigned_scalars.h"

void give_up(const Usage *usage, const Directive *directive, DirectiveResult *results)
{
    Arena *arena = usage->program->arena;
    const Function *function = directive->function;
    Flaw flaw = {.status = DIRECTIVE_UNPROVEN, .loops = arena_list(arena), .spreads = true};
    flaw.reason = (Reason){.code = REASON_BUDGET,
                           .message = "its function is too large to analyse, or never gets here"};
    if (usage->program->is_fragment)
        flaw.reason = (Reason){.code = REASON_FRAGMENT, .message = FRAGMENT_REASON};
    else if (function->is_damaged)
        flaw.reason = (Reason){.code = REASON_COMPILE_ERROR,
                               .message = "a compile error may have changed or hidden parts of its code"};
    else if (!usage->functions[function->index].is_regular)
        flaw.reason = (Reason){.code = REASON_IRREGULAR_JUMP,
                               .message = "its function has jumps that are not modelled"};
    for (const Directive *own = directive; own && flaw.reason.code == REASON_BUDGET; own = own->inner)
        if (unmodelled_part(own))
            flaw.reason = (Reason){.code = REASON_UNMODELLED_CONSTRUCT, .message = unmodelled_part(own)};
    suspect_assigned_scalars(usage->program, directive, &flaw);
    result_add(&results[directive->index], arena_copy(arena, &flaw, sizeof flaw));
    results[directive->index].is_judged = true;
}
