#include "analysis/dependence/verdict.h"

#include "frontend/ast/print.h"

#include <string.h>

const char *verdict_name(VerdictKind kind)
{
    static const char *const names[] = {"unknown", "parallel", "conditional", "sequential"};
    return names[kind];
}

const char *query_text(const LoopQuery *query, const Node *node)
{
    return spell_node(query->state->program->arena, node);
}

const char *query_code(const LoopQuery *query, const Node *node)
{
    return spell_code(query->state->program->arena, node);
}

const char *query_printf(const LoopQuery *query, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_printf(query->state->program->arena, "%s", text);
}

static Excerpt excerpt_of(const LoopQuery *query, const Node *node, bool is_write)
{
    return (Excerpt){
        .text = query_text(query, node), .place = node->place, .end = node->end, .is_write = is_write};
}

static void add_step(const LoopQuery *query, Excerpt *excerpt, const Node *node, const Function *function)
{
    Arena *arena = query->state->program->arena;
    if (!node->place.file)
        return;
    Excerpt step = excerpt_of(query, node, excerpt->is_write);
    step.function = function;
    excerpt->trail = excerpt->trail ? excerpt->trail : arena_list(arena);
    g_ptr_array_add(excerpt->trail, arena_copy(arena, &step, sizeof step));
}

Excerpt query_excerpt(const LoopQuery *query, const Node *node, bool is_write)
{
    const Node *loop = query->loop;
    if (node->place.file == loop->place.file && (node != loop || node->type))
        return excerpt_of(query, node, is_write);
    Excerpt excerpt = {.text = "for",
                       .place = loop->place,
                       .end = loop->place.offset + (loop->loop ? (unsigned)strlen("for") : 1),
                       .is_write = is_write};
    if (node != loop)
        add_step(query, &excerpt, node, function_at(query->state->program, node->place));
    return excerpt;
}

/* The calls behind the event's site that lead to the node, and the node. */
static void add_steps(const LoopQuery *query, Excerpt *excerpt, const Node *node, const Frame *frame)
{
    if (!frame || frame == query->target.frame || !frame->call)
        return;
    add_steps(query, excerpt, frame->call, frame->caller);
    add_step(query, excerpt, node, frame->function);
}

/* The event's site, and the way from there if it ends in another file. */
static Excerpt site_excerpt(const LoopQuery *query, const Event *event, bool is_write)
{
    Excerpt site = query_excerpt(query, event->site, is_write);
    add_steps(query, &site, event->node, event->frame);
    const Excerpt *last = site.trail ? site.trail->pdata[site.trail->len - 1] : NULL;
    if (last && last->place.file == site.place.file)
        site.trail = NULL;
    return site;
}

/* A race is shown where it happens, and a loop's dependence at the call in the loop. */
Excerpt access_excerpt(const LoopQuery *query, const Event *event)
{
    bool is_shown = query->state->threads && event->node->place.file == query->loop->place.file;
    bool is_write = event->kind == EVENT_WRITE;
    Excerpt excerpt =
        is_shown ? query_excerpt(query, event->node, is_write) : site_excerpt(query, event, is_write);
    const Scope *scope = event->sync.scope;
    while (scope && !scope->task)
        scope = scope->outer;
    excerpt.task = scope ? query->state->program->directives->pdata[scope->directive->index] : NULL;
    return excerpt;
}

static void decide(LoopQuery *query, VerdictKind kind, Excerpt at, ReasonCode code, const char *message)
{
    query->verdict.kind = kind;
    query->verdict.reason = (Reason){.code = code, .message = query_printf(query, "%s", message), .at = at};
}

void query_refute(LoopQuery *query, const Node *node, ReasonCode code, const char *message)
{
    if (query->verdict.kind != VERDICT_SEQUENTIAL)
        decide(query, VERDICT_SEQUENTIAL, query_excerpt(query, node, false), code, message);
}

void refute_event(LoopQuery *query, const Event *event, ReasonCode code, const char *message)
{
    if (query->verdict.kind != VERDICT_SEQUENTIAL)
        decide(query, VERDICT_SEQUENTIAL, site_excerpt(query, event, false), code, message);
}

/* The first doubt stands, unless a later one at a call undoes what was granted. */
static bool takes_doubt(const LoopQuery *query, ReasonCode code)
{
    const Frame *frame = query->state->frame;
    bool matters_more = query->verdict.kind == VERDICT_UNKNOWN && frame && frame->caller &&
                        is_contradiction(&(Reason){.code = code}) &&
                        !is_contradiction(&query->verdict.reason);
    return query->verdict.kind == VERDICT_PARALLEL || matters_more;
}

void query_doubt(LoopQuery *query, const Node *node, ReasonCode code, const char *message)
{
    if (takes_doubt(query, code))
        decide(query, VERDICT_UNKNOWN, query_excerpt(query, node, false), code, message);
}

void doubt_event(LoopQuery *query, const Event *event, ReasonCode code, const char *message)
{
    if (!takes_doubt(query, code))
        return;
    decide(query, VERDICT_UNKNOWN, site_excerpt(query, event, false), code, message);
    const Node *node = event->node;
    if (node->kind != NODE_CALL || node->count == 0 ||
        (code != REASON_UNKNOWN_CALL && code != REASON_COMPLEX_CALL && code != REASON_INDIRECT_CALL))
        return;
    query->verdict.reason.subject = node;
    query->verdict.reason.callee = event->callee ? event->callee : callee_of(node);
}

bool assumptions_are_equal(const Assumption *a, const Assumption *b)
{
    unsigned count = a->others ? a->others->len : 0;
    bool are_equal = a->kind == b->kind && g_strcmp0(a->subject, b->subject) == 0 &&
                     a->is_plural == b->is_plural && count == (b->others ? b->others->len : 0);
    for (unsigned i = 0; i < count && are_equal; i++)
        are_equal = g_str_equal(a->others->pdata[i], b->others->pdata[i]);
    return are_equal;
}

void add_assumption(GPtrArray *assumptions, const Assumption *assumption)
{
    for (unsigned i = 0; i < assumptions->len; i++)
        if (assumptions_are_equal(assumptions->pdata[i], assumption))
            return;
    g_ptr_array_add(assumptions, (void *)assumption);
}

void query_assume_that(LoopQuery *query, Assumption assumption)
{
    add_assumption(query->verdict.assumptions,
                   arena_copy(query->state->program->arena, &assumption, sizeof assumption));
}

void query_assume(LoopQuery *query, AssumptionKind kind, const char *subject)
{
    query_assume_that(
        query, (Assumption){.kind = kind, .subject = subject ? query_printf(query, "%s", subject) : NULL});
}

static const char *const clause_names[] = {"private", "firstprivate", "lastprivate", "linear", "reduction"};

void require_word(LoopQuery *query, const char *word)
{
    GPtrArray *macros = query->state->program->clause_macros;
    if (macros && g_ptr_array_find_with_equal_func(macros, word, g_str_equal, NULL))
        query_doubt(query, query->loop, REASON_UNSPELLABLE,
                    query_printf(query, "the directive needs the word `%s`, which is a macro here", word));
}

void query_add_clause(LoopQuery *query, ClauseKind kind, const char *item, const char *detail)
{
    require_word(query, clause_names[kind]);
    if (kind == CLAUSE_REDUCTION)
        require_word(query, detail);
    Clause clause = {kind, item, detail ? detail : ""};
    g_ptr_array_add(query->clauses, arena_copy(query->state->arena, &clause, sizeof clause));
}

static int compare_heads(const Clause *a, const Clause *b)
{
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->detail, b->detail);
}

static int compare_clauses(const void *left, const void *right)
{
    const Clause *a = *(Clause *const *)left, *b = *(Clause *const *)right;
    return compare_heads(a, b) != 0 ? compare_heads(a, b) : strcmp(a->item, b->item);
}

const char *spell_clauses(const LoopQuery *query)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const GPtrArray *clauses = query->clauses;
    g_ptr_array_sort(query->clauses, compare_clauses);
    for (unsigned i = 0; i < clauses->len; i++) {
        const Clause *clause = clauses->pdata[i];
        if (i > 0 && compare_heads(clauses->pdata[i - 1], clause) == 0)
            g_string_append(text, ", ");
        else if (clause->kind == CLAUSE_REDUCTION)
            g_string_append_printf(text, " reduction(%s:", clause->detail);
        else
            g_string_append_printf(text, " %s(", clause_names[clause->kind]);
        g_string_append(text, clause->item);
        if (i + 1 == clauses->len || compare_heads(clause, clauses->pdata[i + 1]) != 0)
            g_string_append_printf(text, "%s%s)", clause->kind == CLAUSE_LINEAR ? ":" : "",
                                   clause->kind == CLAUSE_LINEAR ? clause->detail : "");
    }
    return query_printf(query, "%s", g_strchug(text->str));
}

void query_pass(LoopQuery *query, Check check)
{
    query->passed |= 1U << check;
}

Verdict query_conclude(LoopQuery *query)
{
    const Verdict *found = &query->verdict;
    if (query->passed != (1U << CHECK_COUNT) - 1)
        query_doubt(query, query->loop, REASON_UNSUPPORTED, "a part of the proof could not be made");
    Verdict verdict = {.kind = found->kind == VERDICT_SEQUENTIAL ? VERDICT_SEQUENTIAL : VERDICT_UNKNOWN,
                       .assumptions = found->assumptions,
                       .reason = found->reason,
                       .is_final = found->is_final,
                       .asks_callers = found->kind == VERDICT_UNKNOWN && query->target.has_unsure_callee};
    if (found->kind != VERDICT_PARALLEL) {
        g_ptr_array_set_size(verdict.assumptions, 0);
        return verdict;
    }
    return (Verdict){.kind = found->assumptions->len > 0 ? VERDICT_CONDITIONAL : VERDICT_PARALLEL,
                     .pragma = query_printf(query, "#pragma omp parallel for%s%s",
                                            query->clauses->len > 0 ? " " : "", spell_clauses(query)),
                     .assumptions = found->assumptions,
                     .reassociates = found->reassociates,
                     .is_final = found->assumptions->len == 0,
                     .asks_callers = found->asks_callers,
                     .rests_on_types = found->rests_on_types,
                     .operands = found->operands};
}

bool is_contradiction(const Reason *reason)
{
    return reason->code == REASON_PROLOGUE || reason->code == REASON_TOO_LARGE ||
           reason->code == REASON_NOT_CANONICAL || reason->is_contrary;
}

/* An array element that a subscript of the pair is made from, or NULL. */
static const Node *index_array_of(const LoopQuery *query, const Pair *pair)
{
    Term *load = term_find(query->terms, pair->second->event->at.address, is_varying_entry, query);
    load = load ? load : term_find(query->terms, pair->first->event->at.address, is_varying_entry, query);
    return load ? g_hash_table_lookup(query->state->names, load) : NULL;
}

void doubt_budget(LoopQuery *query)
{
    query_doubt(query, query->loop, REASON_BUDGET,
                query->target.team ? "the region is too large to analyse within the work limit"
                                   : "the loop is too large to analyse within the work limit");
}

static void doubt_index(LoopQuery *query, const Event *write, const Node *entry, const char *unit)
{
    if (!takes_doubt(query, REASON_INDEX_ARRAY))
        return;
    doubt_event(query, write, REASON_INDEX_ARRAY,
                query_printf(query, "whether %ss collide in `%s` depends on the values of `%s`%s%s", unit,
                             query_text(query, write->node), query_text(query, entry),
                             query->objection ? ", and " : "", query->objection ? query->objection : ""));
    query->verdict.reason.is_contrary = query->objection != NULL;
    entry = node_bare(entry);
    if (entry->kind == NODE_INDEX)
        query->verdict.reason.subject = node_bare(entry->children[0]);
}

static void doubt_segments(LoopQuery *query, const Event *write, const char *unit)
{
    if (!takes_doubt(query, REASON_INDEX_ARRAY))
        return;
    doubt_event(query, write, REASON_INDEX_ARRAY,
                query_printf(query, "different %ss may touch the same `%s`, as %s", unit,
                             query_text(query, write->node), query->objection));
    query->verdict.reason.is_contrary = true;
}

void doubt_dependence(LoopQuery *query, const Group *group, const Pair *pair)
{
    const Event *write = pair->second->event, *other = pair->first->event;
    HiddenState hidden = group->object ? group->object->hidden : STATE_NONE;
    const char *text = query_text(query, write->node), *other_text = query_text(query, other->node);
    const Node *index = index_array_of(query, pair);
    const char *unit = query->target.team ? "thread" : "iteration";
    if (solver_is_spent(query->state->solver))
        doubt_budget(query);
    else if (hidden != STATE_NONE)
        doubt_event(query, write, hidden == STATE_STREAMS ? REASON_MAY_INPUT_OUTPUT : REASON_MAY_HIDDEN_STATE,
                    query_printf(query, "if several %ss call `%s`, their order matters", unit,
                                 query_text(query, write->node->children[0])));
    else if (index)
        doubt_index(query, write, index, unit);
    else if (query->objection)
        doubt_segments(query, write, unit);
    else if (write == other || g_str_equal(text, other_text))
        doubt_event(query, write, REASON_MAY_DEPEND,
                    query_printf(query, "different %ss may touch the same `%s`", unit, text));
    else
        doubt_event(query, write, REASON_MAY_DEPEND,
                    query_printf(query, "`%s` in one %s may be `%s` in another", text, unit, other_text));
}
