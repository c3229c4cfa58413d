#include "fusion/scan/instances.h"

#include <string.h>

static unsigned status_rank(const DirectiveResult *results, const Directive *directive)
{
    const DirectiveResult *result = directive ? &results[directive->index] : NULL;
    return !result ? 0 : 1 + (result->is_judged ? result->status : DIRECTIVE_UNPROVEN);
}

static bool is_on_loop(const Directive *directive)
{
    return directive->statement && directive->statement->loop &&
           directive->statement->loop->directive == directive;
}

/* A combined directive may also have been read as a region and a loop. The loop then speaks for both. */
static bool outranks(const DirectiveResult *results, const Directive *rival, const Directive *directive)
{
    unsigned own = status_rank(results, directive), other = status_rank(results, rival);
    if (rival == directive || !g_str_equal(rival->text, directive->text) ||
        (is_on_loop(directive) && !is_on_loop(rival)))
        return false;
    if (is_on_loop(rival) != is_on_loop(directive))
        return other >= own && results[directive->index].flaws->len == 0;
    return rival->function != directive->function &&
           (other > own || (other == own && rival->index < directive->index));
}

static bool is_same_place(Place a, Place b)
{
    return a.file == b.file && a.offset == b.offset;
}

/* Both lists are in the order of places. */
bool directive_is_outranked(const Program *program, const DirectiveResult *results,
                            const Directive *directive)
{
    Directive *const *all = (Directive *const *)program->directives->pdata;
    unsigned at = directive->index;
    while (at > 0 && is_same_place(all[at - 1]->place, directive->place))
        at--;
    for (;
         program->is_cxx && at < program->directives->len && is_same_place(all[at]->place, directive->place);
         at++)
        if (outranks(results, all[at], directive))
            return true;
    return false;
}

static unsigned loop_rank(const DirectiveResult *results, const Verdict *verdicts, const Loop *loop)
{
    static const unsigned ranks[] = {
        [VERDICT_PARALLEL] = 0, [VERDICT_CONDITIONAL] = 1, [VERDICT_UNKNOWN] = 2, [VERDICT_SEQUENTIAL] = 3};
    return status_rank(results, loop->directive) * (unsigned)G_N_ELEMENTS(ranks) +
           (verdicts ? ranks[verdicts[loop->index].kind] : 0);
}

bool loop_is_outranked(const Program *program, const DirectiveResult *results, const Verdict *verdicts,
                       const Loop *loop)
{
    Loop *const *all = (Loop *const *)program->loops->pdata;
    unsigned at = loop->index, own = loop_rank(results, verdicts, loop);
    while (at > 0 && is_same_place(all[at - 1]->place, loop->place))
        at--;
    for (; program->is_cxx && at < program->loops->len && is_same_place(all[at]->place, loop->place); at++) {
        unsigned other = loop_rank(results, verdicts, all[at]);
        if (all[at]->function != loop->function && (other > own || (other == own && at < loop->index)))
            return true;
    }
    return false;
}

const char *with_instance(const Program *program, const Directive *directive, const char *message)
{
    const char *name = directive && directive->function ? directive->function->name : "";
    bool has_arguments = strchr(name, '<') && strrchr(name, '>') > strchr(name, '<');
    return has_arguments ? arena_printf(program->arena, "%s (in `%s`)", message, name) : message;
}
