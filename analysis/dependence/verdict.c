#include "analysis/dependence/verdict.h"

#include "frontend/ast/print.h"

#include <string.h>

const char *verdict_name(VerdictKind kind)
{
    static const char *const names[] = {"unknown", "parallel", "conditional", "sequential"};
    return names[kind];
}

const char *trial_text(const Trial *trial, const Node *node)
{
    return spell_node(trial->state->program->arena, node);
}

const char *trial_code(const Trial *trial, const Node *node)
{
    return spell_code(trial->state->program->arena, node);
}

const char *trial_printf(const Trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_printf(trial->state->program->arena, "%s", text);
}

Excerpt trial_excerpt(const Trial *trial, const Node *node, bool is_write)
{
    if (node->place.file != trial->loop->place.file || (node == trial->loop && !node->type))
        return (Excerpt){"for", trial->loop->place,
                         trial->loop->place.offset + (trial->loop->loop ? (unsigned)strlen("for") : 1),
                         is_write};
    return (Excerpt){trial_text(trial, node), node->place, node->end, is_write};
}

/* A race is shown where it happens, and a loop's dependence at the call in the loop. */
Excerpt access_excerpt(const Trial *trial, const Event *event)
{
    bool is_shown = trial->state->threads && event->node->place.file == trial->loop->place.file;
    return trial_excerpt(trial, is_shown ? event->node : event->site, event->kind == EVENT_WRITE);
}

static void decide(Trial *trial, VerdictKind kind, const Node *node, ReasonCode code, const char *message)
{
    trial->verdict.kind = kind;
    trial->verdict.reason = (Reason){
        .code = code, .message = trial_printf(trial, "%s", message), .at = trial_excerpt(trial, node, false)};
}

void trial_refute(Trial *trial, const Node *node, ReasonCode code, const char *message)
{
    if (trial->verdict.kind != VERDICT_SEQUENTIAL)
        decide(trial, VERDICT_SEQUENTIAL, node, code, message);
}

void trial_doubt(Trial *trial, const Node *node, ReasonCode code, const char *message)
{
    if (trial->verdict.kind == VERDICT_PARALLEL)
        decide(trial, VERDICT_UNKNOWN, node, code, message);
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

void trial_assume_that(Trial *trial, Assumption assumption)
{
    add_assumption(trial->verdict.assumptions,
                   arena_copy(trial->state->program->arena, &assumption, sizeof assumption));
}

void trial_assume(Trial *trial, AssumptionKind kind, const char *subject)
{
    trial_assume_that(
        trial, (Assumption){.kind = kind, .subject = subject ? trial_printf(trial, "%s", subject) : NULL});
}

void trial_add_clause(Trial *trial, ClauseKind kind, const char *item, const char *detail)
{
    Clause clause = {kind, item, detail ? detail : ""};
    g_ptr_array_add(trial->clauses, arena_copy(trial->state->arena, &clause, sizeof clause));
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

const char *spell_clauses(const Trial *trial)
{
    static const char *const names[] = {"private", "firstprivate", "lastprivate", "linear", "reduction"};
    g_autoptr(GString) text = g_string_new(NULL);
    const GPtrArray *clauses = trial->clauses;
    g_ptr_array_sort(trial->clauses, compare_clauses);
    for (unsigned i = 0; i < clauses->len; i++) {
        const Clause *clause = clauses->pdata[i];
        if (i > 0 && compare_heads(clauses->pdata[i - 1], clause) == 0)
            g_string_append(text, ", ");
        else if (clause->kind == CLAUSE_REDUCTION)
            g_string_append_printf(text, " reduction(%s:", clause->detail);
        else
            g_string_append_printf(text, " %s(", names[clause->kind]);
        g_string_append(text, clause->item);
        if (i + 1 == clauses->len || compare_heads(clause, clauses->pdata[i + 1]) != 0)
            g_string_append_printf(text, "%s%s)", clause->kind == CLAUSE_LINEAR ? ":" : "",
                                   clause->kind == CLAUSE_LINEAR ? clause->detail : "");
    }
    return trial_printf(trial, "%s", g_strchug(text->str));
}

void trial_conclude(Trial *trial)
{
    Verdict *verdict = &trial->verdict;
    if (verdict->kind != VERDICT_PARALLEL) {
        g_ptr_array_set_size(verdict->assumptions, 0);
        verdict->reassociates = false;
        return;
    }
    verdict->pragma = trial_printf(trial, "#pragma omp parallel for%s%s", trial->clauses->len > 0 ? " " : "",
                                   spell_clauses(trial));
    verdict->kind = verdict->assumptions->len > 0 ? VERDICT_CONDITIONAL : VERDICT_PARALLEL;
    verdict->is_final = verdict->kind == VERDICT_PARALLEL;
}

/* An array element that a subscript of the pair is made from, or NULL. */
static const Node *index_array_of(const Trial *trial, const Pair *pair)
{
    Term *load = term_find(trial->terms, pair->second->event->at.address, is_varying_entry, trial);
    load = load ? load : term_find(trial->terms, pair->first->event->at.address, is_varying_entry, trial);
    return load ? g_hash_table_lookup(trial->state->names, load) : NULL;
}

void doubt_budget(Trial *trial)
{
    trial_doubt(trial, trial->loop, REASON_BUDGET,
                trial->target.team ? "the region is too large to analyse within the work limit"
                                   : "the loop is too large to analyse within the work limit");
}

void doubt_dependence(Trial *trial, const Group *group, const Pair *pair)
{
    const Event *write = pair->second->event, *other = pair->first->event;
    HiddenState hidden = group->object ? group->object->hidden : STATE_NONE;
    const char *text = trial_text(trial, write->node), *other_text = trial_text(trial, other->node);
    const Node *index = index_array_of(trial, pair);
    const char *unit = trial->target.team ? "thread" : "iteration";
    if (solver_is_spent(trial->state->solver))
        doubt_budget(trial);
    else if (hidden != STATE_NONE)
        trial_doubt(trial, write->site,
                    hidden == STATE_STREAMS ? REASON_MAY_INPUT_OUTPUT : REASON_MAY_HIDDEN_STATE,
                    trial_printf(trial, "if several %ss call `%s`, their order matters", unit,
                                 trial_text(trial, write->node->children[0])));
    else if (index)
        trial_doubt(trial, write->site, REASON_INDEX_ARRAY,
                    trial_printf(trial, "whether %ss collide in `%s` depends on the values of `%s`", unit,
                                 text, trial_text(trial, index)));
    else if (write == other || g_str_equal(text, other_text))
        trial_doubt(trial, write->site, REASON_MAY_DEPEND,
                    trial_printf(trial, "different %ss may touch the same `%s`", unit, text));
    else
        trial_doubt(trial, write->site, REASON_MAY_DEPEND,
                    trial_printf(trial, "`%s` in one %s may be `%s` in another", text, unit, other_text));
}
