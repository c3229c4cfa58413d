#include "fusion/scan/blockers.h"

#include "frontend/ast/print.h"
#include "fusion/io/escape.h"
#include "fusion/io/paths.h"
#include "fusion/report/draft.h"
#include "fusion/report/excerpt.h"

typedef struct {
    Arena *arena;
    const Program *program;
    const Directive *directive;
    GPtrArray *blockers;
} BlockerList;

static BodyAbsence absence_of(const Function *callee)
{
    if (callee->body || callee->unmodelled || callee->variants)
        return BODY_NOT_SOUGHT;
    switch (callee->absence) {
    case ABSENT_ERRORS:
        return BODY_HAS_ERRORS;
    case ABSENT_AMBIGUOUS:
        return BODY_AMBIGUOUS;
    case ABSENT_TOO_LARGE:
        return BODY_TOO_LARGE;
    case ABSENT_NO_OPENMP:
        return BODY_NO_OPENMP;
    case ABSENT_ALIASED:
    case ABSENT_UNDEFINED:
        break;
    }
    return callee->is_library ? BODY_IN_LIBRARY : BODY_UNDEFINED;
}

static void add_file(Arena *arena, Cause *cause, const char *path)
{
    g_autofree char *shown = path_shown(path);
    cause->files = cause->files ? cause->files : arena_list(arena);
    g_ptr_array_add(cause->files, (void *)valid_text(arena, shown));
}

static const char *subject_of(const BlockerList *list, const Reason *reason)
{
    const Node *node = reason->subject;
    if (reason->callee || !node)
        return reason->callee ? reason->callee->name : NULL;
    return spell_node(list->program->arena, node->kind == NODE_CALL ? node_bare(node->children[0]) : node);
}

/* None is offered that the code in sight speaks against. */
static char *draft_of(const Reason *reason)
{
    if (!reason->subject || reason->is_contrary)
        return NULL;
    return reason->code == REASON_INDEX_ARRAY ? draft_for_array(reason->subject)
                                              : draft_for_call(reason->subject, reason->callee);
}

static Cause cause_of(const BlockerList *list, const Reason *reason)
{
    const Function *callee = reason->callee;
    g_autofree char *draft = draft_of(reason);
    Cause cause = {.code = reason->code != REASON_NONE ? reason->code : REASON_MAY_DEPEND,
                   .subject = valid_text(list->arena, subject_of(list, reason)),
                   .contract = valid_text(list->arena, draft),
                   .absence = callee ? absence_of(callee) : BODY_NOT_SOUGHT};
    for (unsigned i = 0; callee && callee->definers && i < callee->definers->len; i++)
        add_file(list->arena, &cause, callee->definers->pdata[i]);
    if (reason->code == REASON_COMPILE_ERROR)
        add_file(list->arena, &cause, ((const SourceFile *)list->program->files->pdata[0])->path);
    return cause;
}

static bool is_unseen_call(ReasonCode code)
{
    return code == REASON_UNKNOWN_CALL || code == REASON_INDIRECT_CALL || code == REASON_COMPLEX_CALL;
}

/* Work is cut short once a proof is out of reach, so a spent budget only counts if it comes first. Behind a
 * call that may have changed any pointer, all of them are unknown. */
static void add_blocker(const BlockerList *list, const Reason *reason, bool is_first)
{
    const char *message = valid_text(list->arena, reason->message);
    if (reason->code == REASON_BUDGET && !is_first)
        return;
    Cause cause = cause_of(list, reason);
    for (unsigned i = 0; i < list->blockers->len; i++) {
        const Blocker *known = list->blockers->pdata[i];
        if ((g_str_equal(known->message, message) && g_strcmp0(known->cause.subject, cause.subject) == 0) ||
            (cause.code == REASON_UNKNOWN_POINTER && is_unseen_call(known->cause.code)))
            return;
    }
    Excerpt at = excerpt_under(list->arena, list->directive, &reason->at);
    Blocker blocker = {cause, message, snippet_of(list->arena, &at)};
    g_ptr_array_add(list->blockers, arena_copy(list->arena, &blocker, sizeof blocker));
}

static void add_flaws(const BlockerList *list, const GPtrArray *flaws)
{
    bool is_first = true;
    for (unsigned i = 0; i < flaws->len; i++) {
        const Flaw *flaw = flaws->pdata[i];
        if (flaw->status == DIRECTIVE_UNPROVEN)
            add_blocker(list, &flaw->reason, is_first);
        else if (flaw->status == DIRECTIVE_RACE)
            add_blocker(list,
                        &(Reason){.code = REASON_RACING_REGION,
                                  .message = "the region that runs it has a race",
                                  .at = flaw->reason.at},
                        is_first);
        is_first &= flaw->status < DIRECTIVE_UNPROVEN;
    }
}

GPtrArray *own_blockers(Arena *arena, const Program *program, const Directive *directive,
                        const DirectiveResult *result)
{
    BlockerList list = {arena, program, directive, arena_list(arena)};
    add_flaws(&list, result->flaws);
    return list.blockers;
}

GPtrArray *loop_blockers(Arena *arena, const Program *program, const Directive *directive,
                         const DirectiveResult *result)
{
    if (result->is_judged && result->status != DIRECTIVE_UNPROVEN)
        return NULL;
    BlockerList list = {arena, program, directive, own_blockers(arena, program, directive, result)};
    add_flaws(&list, result->inherited);
    const char *why = why_unjudged(directive);
    if (list.blockers->len == 0)
        add_blocker(&list,
                    &(Reason){.code = REASON_UNMODELLED_CONSTRUCT,
                              .message = why ? why : "this directive is not judged on its loop"},
                    true);
    return list.blockers;
}
