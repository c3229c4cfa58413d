#include "analysis/clauses/reduction_start.h"

#include "analysis/clauses/sample.h"
#include "analysis/clauses/trial_run.h"
#include "analysis/dependence/verdict.h"
#include "analysis/facts/origins.h"

#include <math.h>

static bool is_divisor(const Event *read)
{
    const Frame *frame = read->frame;
    for (const Node *node = read->node; node->parent && node->parent->kind != NODE_INDEX;
         node = node->parent) {
        const Node *user = node->parent;
        if ((user->op == OP_DIVIDE || user->op == OP_REMAINDER) && user->children[1] == node &&
            type_is_integer(user->type))
            return true;
        if (node->kind == NODE_RETURN && frame && frame->call)
            return is_divisor(&(Event){.node = frame->call, .frame = frame->caller});
    }
    return false;
}

static bool is_within_variable(const LoopQuery *query, const Location *at, Term *when)
{
    Terms *terms = query->terms;
    const Object *object = base_object(at->base);
    if (!object || !object->variable)
        return object && (object->is_automatic || object->is_constant);
    Term *offset = location_offset(query->state, at);
    Term *room = term_plus(terms, size_of(query->state, object->variable->type), -MAX(at->size, 1));
    return is_impossible(
        query, term_or(terms, term_less(terms, offset, terms->no), term_less(terms, room, offset)), when);
}

/* Whether the sequential loop makes the same read, whatever the running value is. */
static bool is_read_anyway(const LoopQuery *query, const Event *read, Term *when)
{
    Terms *terms = query->terms;
    const GPtrArray *events = query->target.events;
    Term *is_read = terms->no;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *other = events->pdata[i];
        if (other->kind == EVENT_READ && other->at.address == read->at.address &&
            other->at.size == read->at.size && (!is_divisor(read) || is_divisor(other)))
            is_read = term_or(terms, is_read, term_given(terms, other->guard, when));
    }
    return is_impossible(query, term_not(terms, is_read), when);
}

/* `ok = ok && *p` never follows `p` once the answer is known, but a thread that begins anew does. */
bool check_guarded_reads(LoopQuery *query, const Fold *fold)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *read = events->pdata[i];
        if (read->kind != EVENT_READ || !is_tainted(fold, read->guard))
            continue;
        g_autoptr(GPtrArray) parts = term_conjuncts(read->guard);
        Term *when = query->terms->yes;
        for (unsigned j = 0; j < parts->len; j++)
            when = is_tainted(fold, parts->pdata[j]) ? when : term_and(query->terms, when, parts->pdata[j]);
        if (read->at.address && ((!is_divisor(read) && is_within_variable(query, &read->at, when)) ||
                                 is_read_anyway(query, read, when)))
            continue;
        doubt_event(
            query, read, REASON_UNCLEAR_REDUCTION,
            query_printf(query,
                         "the running value decides whether `%s` is used, and a reduction would use it "
                         "where the sequential loop does not",
                         query_text(query, read->node)));
        return false;
    }
    return true;
}

static bool is_from_integer(const Term *value)
{
    return value->kind == TERM_APPLY && value->value == APPLY_CONVERT;
}

/* Clang's copies begin at the greatest finite number or its negative, which then replaces an infinity, and no
 * compiler's begin at NaN. Data are granted to be finite unless the file deals in such values. */
bool check_floating_extreme(LoopQuery *query, const Fold *fold, const Event *write, Reduction reduction)
{
    Specials specials = specials_in_sight(query->state->program);
    Term *entry = entry_value(query, &write->at);
    g_auto(Sample) sample = sample_new(fold, NULL);
    double start = entry ? sample_value(&sample, entry).real : 0;
    bool is_known = entry && (!sample.has_guessed || is_from_integer(entry));
    bool is_replaced = isnan(start) || (isinf(start) && (start > 0) == (reduction == REDUCE_MINIMUM));
    const char *name = query_text(query, write->node);
    if (is_known ? is_replaced : specials != 0)
        query_doubt(
            query, write->site, REASON_PROLOGUE,
            query_printf(query,
                         "`%s` %s as an infinity or NaN, which a reduction's own first value can replace",
                         name, is_known ? "begins" : "may begin"));
    else if (*fold->takes_nan && (specials & SPECIAL_NAN))
        query_doubt(
            query, write->site, REASON_UNCLEAR_REDUCTION,
            query_printf(query, "a NaN would replace `%s`, so the order of the iterations may matter", name));
    else
        return true;
    return false;
}
