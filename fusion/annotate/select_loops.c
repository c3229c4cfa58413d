/* Which loops get a directive. */
#include "fusion/annotate/annotate.h"

#include "fusion/scan/fuse.h"

#include <string.h>

static const Construct any_construct = (Construct) ~(unsigned)OMP_HARMLESS;

static bool is_near_directive(const Node *loop)
{
    for (const Node *around = loop; around; around = around->parent)
        if (around->directive)
            return true;
    return node_find(loop, node_has_construct, &any_construct) != NULL;
}

static bool begins_line(const char *text, size_t length, const char *pattern)
{
    g_autofree char *part = g_strdelimit(g_strndup(text, length), "\r", '\n');
    return strchr(part, '#') && g_regex_match_simple(pattern, part, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* The proof says nothing of the code that another build would take. And a compiler's own pragma for a loop,
 * or an OpenMP one that this build leaves out, must stay next to its `for`. */
static bool is_preprocessed(const Loop *loop)
{
    enum { LINES_BEFORE = 3 };
    const char *text = loop->place.file->text, *begin = text + loop->place.offset, *before = begin;
    for (unsigned lines = 0; before > text && lines <= LINES_BEFORE; before--)
        lines += before[-1] == '\n' || (before[-1] == '\r' && before[0] != '\n');
    return begins_line(begin, loop->node->end - loop->place.offset, "^\\s*#\\s*(if|el|endif|include)") ||
           begins_line(before, (size_t)(begin - before),
                       "^\\s*#\\s*pragma\\s+(omp|acc|GCC\\s+(ivdep|unroll|novector)|clang\\s+loop|(no)?"
                       "unroll|ivdep|simd|vector)\\b.*\\n(\\s*(#|//|/\\*).*\\n)*\\s*\\z");
}

static bool is_spelled(const Loop *loop)
{
    return !loop->node->from_macro && loop->node->end > loop->place.offset &&
           g_str_has_prefix(loop->place.file->text + loop->place.offset, "for");
}

static void mark_callees(bool *is_called, const Node *node)
{
    if (node && node->kind == NODE_FUNCTION && !is_called[node->function->index]) {
        is_called[node->function->index] = true;
        mark_callees(is_called, node->function->body);
    }
    for (unsigned i = 0; node && i < node->count; i++)
        mark_callees(is_called, node->children[i]);
}

/* Their threads would be started from a thread. A function with an orphaned directive is called from a
 * region, if only in another file. */
static void leave_callees(const Program *program, Decision *decisions)
{
    bool *is_called = ARENA_NEW(program->arena, bool, program->functions->len + 1);
    const unsigned starts_threads = OMP_PARALLEL | OMP_TEAMS | OMP_TARGET,
                   needs_threads = OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_BARRIER | OMP_MASTER;
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        const Node *region = directive->statement;
        while (region && !node_has_construct(region, &(Construct){starts_threads}))
            region = region->parent;
        mark_callees(is_called, directive->stands_alone ? NULL : directive->statement);
        if (!region && directive->function && (directive->constructs & needs_threads))
            is_called[directive->function->index] = true;
    }
    for (unsigned i = 0; i < program->loops->len; i++)
        if (decisions[i] == DECISION_CHOSEN)
            mark_callees(is_called, ((const Loop *)program->loops->pdata[i])->node);
    for (unsigned i = 0; i < program->loops->len; i++)
        if (decisions[i] != DECISION_NONE &&
            is_called[((const Loop *)program->loops->pdata[i])->function->index])
            decisions[i] = DECISION_CALLED_IN_PARALLEL;
}

Decision *choose_loops(const AnnotateOptions *options, const Program *program, const Verdict *verdicts)
{
    Decision *decisions = ARENA_NEW(program->arena, Decision, program->loops->len + 1);
    Estimator *estimator = estimator_new(program);
    const Node *settled = NULL; /* no loop in it is looked at */
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Loop *loop = program->loops->pdata[i];
        if (!verdict_is_yes(verdicts[i].kind) || loop->place.file->index > 0 ||
            (settled && node_contains(settled, loop->node)) || is_near_directive(loop->node))
            continue;
        decisions[i] = !is_spelled(loop)                                            ? DECISION_IN_MACRO
                       : estimate_work(estimator, loop->node) < options->least_work ? DECISION_SMALL
                       : is_preprocessed(loop)                                      ? DECISION_PREPROCESSED
                       : verdicts[i].kind == VERDICT_CONDITIONAL && !options->takes_conditional
                           ? DECISION_CONDITIONAL
                           : DECISION_CHOSEN;
        settled = decisions[i] == DECISION_CHOSEN ? loop->node : settled;
    }
    leave_callees(program, decisions);
    return decisions;
}
