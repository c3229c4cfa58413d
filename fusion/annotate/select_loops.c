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

/* It begins a comment or a line, unlike the one in `end omp parallel`, and no loop of its own was commented
 * out with it. */
static bool mentions_directive(const SourceFile *file, unsigned begin, unsigned end)
{
    static const char pattern[] =
        "(^|//|/\\*)[ \\t/*#]*(\\w*pragma[\\W_]+omp|\\w*omp[ _]+(parallel|for|simd))"
        "(?!.*\\bfor\\s*\\()";
    g_autofree char *text =
        begin < end ? g_strdelimit(g_strndup(file->text + begin, end - begin), "\r", '\n') : NULL;
    return text && strpbrk(text, "/#") &&
           g_regex_match_simple(pattern, text,
                                G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* Between a statement and what precedes it lie only comments, skipped code and punctuation. */
static bool follows_dead_directive(const Node *node, const void *file)
{
    if (!node->parent || node->place.file != file || node->parent->place.file != file ||
        (node->kind != NODE_FOR && node->kind != NODE_BLOCK))
        return false;
    unsigned begin = node->parent->place.offset;
    for (Node **sibling = node->parent->children; *sibling != node; sibling++)
        begin = *sibling && (*sibling)->place.file == file ? (*sibling)->end : begin;
    return mentions_directive(file, begin, node->place.offset);
}

/* The authors have tried threads on it, in it or around it, and have taken them out. */
static bool is_commented_out(const Node *loop)
{
    for (const Node *around = loop->parent; around; around = around->parent)
        if (follows_dead_directive(around, loop->place.file))
            return true;
    return node_find(loop, follows_dead_directive, loop->place.file) != NULL;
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

/* Their threads would be started from a thread. */
static void leave_callees(const Survey *survey, const Program *program, Choice *choices)
{
    bool *is_called = ARENA_NEW(program->arena, bool, program->functions->len + 1);
    for (unsigned i = 0; i < program->loops->len; i++)
        if (choices[i].decision == DECISION_CHOSEN)
            mark_callees(is_called, ((const Loop *)program->loops->pdata[i])->node);
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Function *function = ((const Loop *)program->loops->pdata[i])->function;
        if (choices[i].decision != DECISION_NONE &&
            (is_called[function->index] ||
             survey_has_threads(survey, function_label(program->arena, function))))
            choices[i].decision = DECISION_CALLED_IN_PARALLEL;
    }
}

Choice *choose_loops(const AnnotateOptions *options, const Program *program, const Verdict *verdicts)
{
    Choice *choices = ARENA_NEW(program->arena, Choice, program->loops->len + 1);
    Estimator *estimator = estimator_new(options, program);
    const Node *settled = NULL; /* no loop in it is looked at */
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Loop *loop = program->loops->pdata[i];
        if (!verdict_is_yes(verdicts[i].kind) || loop->place.file->index > 0 ||
            (settled && node_contains(settled, loop->node)) || is_near_directive(loop->node))
            continue;
        choices[i].decision = !is_spelled(loop)                     ? DECISION_IN_MACRO
                              : loop->function->takes_no_directives ? DECISION_GENERIC
                              : !pays_for_threads(estimator, loop->node, &choices[i].guard) ? DECISION_SMALL
                              : is_preprocessed(loop)        ? DECISION_PREPROCESSED
                              : is_commented_out(loop->node) ? DECISION_COMMENTED_OUT
                              : verdicts[i].kind == VERDICT_CONDITIONAL && !options->takes_conditional
                                  ? DECISION_CONDITIONAL
                                  : DECISION_CHOSEN;
        settled = choices[i].decision == DECISION_CHOSEN ? loop->node : settled;
    }
    leave_callees(options->survey, program, choices);
    return choices;
}
