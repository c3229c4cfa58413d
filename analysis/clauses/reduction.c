#include "analysis/clauses/reduction.h"

#include "analysis/clauses/array_section.h"
#include "analysis/clauses/linear.h"
#include "analysis/clauses/privatize.h"
#include "analysis/dependence/verdict.h"
#include "analysis/execute/induction.h"
#include "analysis/facts/liveness.h"

/* What the location holds before the loop. */
static Term *entry_value(const LoopQuery *query, const Location *at)
{
    return at->address->depth < query->target.depth ? memory_peek(query->state, at) : NULL;
}

/* `found = 1` where it was 0 is a maximum. */
static Reduction flag_of(const LoopQuery *query, const Group *group, const Event *write)
{
    const Term *entry = entry_value(query, &write->at), *value = write->value;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *other = group->accesses->pdata[i];
        if (other->is_write && other->event->value != value)
            return REDUCE_NONE;
    }
    if (!entry || value->kind != TERM_CONSTANT || !type_is_integer(write->at.type))
        return REDUCE_NONE;
    return entry->high <= value->value  ? REDUCE_MAXIMUM
           : entry->low >= value->value ? REDUCE_MINIMUM
                                        : REDUCE_NONE;
}

static Reduction reduction_of(const LoopQuery *query, const Fold *fold, const Group *group,
                              const Access *write)
{
    const Event *event = write->event;
    if (!event->value || !event->old || is_tainted(fold, write->offset))
        return REDUCE_NONE;
    Term *value = without_rounding(fold, event->value), *old = without_rounding(fold, event->old),
         *test = NULL;
    g_autoptr(GPtrArray) parts = term_conjuncts(write->guard);
    for (unsigned i = 0; i < parts->len; i++) {
        if (!is_tainted(fold, parts->pdata[i]))
            continue;
        if (test)
            return REDUCE_NONE;
        test = without_rounding(fold, parts->pdata[i]);
    }
    if (is_tainted(fold, value))
        return test ? REDUCE_NONE : fold_value(fold, value, old);
    return test ? extreme_of(fold, test, value, old) : flag_of(query, group, event);
}

static bool is_temporary(const LoopQuery *query, const Event *event)
{
    const Object *object = base_object(event->at.base);
    return object && object->is_automatic && !object->is_exposed && event->at.type &&
           type_is_scalar(event->at.type) && (!object->variable || type_is_scalar(object->variable->type)) &&
           (is_iteration_local(query, event->at.base) ||
            !is_live_after(query->state->usage, query->loop, object->variable));
}

/* Whether some read of a temporary does not show the value that was written. */
static bool loses_track(const LoopQuery *query, const Term *temporary)
{
    const GPtrArray *events = query->target.events;
    Fold fold = {query->state, temporary, NULL};
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && event->at.base == temporary &&
            (!event->value || is_tainted(&fold, event->value)))
            return true;
    }
    return false;
}

/* Whether the old value reaches nothing but the reduction's own writes. */
static Answer stays_inside(const LoopQuery *query, const Fold *fold)
{
    Answer answer = ANSWER_YES;
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && event->at.base == fold->base &&
            (!event->value || !is_tainted(fold, event->value)))
            return ANSWER_NO;
        if (event->kind == EVENT_READ || event->at.base == fold->base)
            continue;
        bool is_reached = is_tainted(fold, event->guard) ||
                          (event->value && is_tainted(fold, event->value)) ||
                          (event->at.address && is_tainted(fold, event->at.address));
        if (!is_reached)
            continue;
        if (event->kind == EVENT_OBSTACLE || event->kind == EVENT_ASSERTION ||
            (event->kind == EVENT_WRITE && is_temporary(query, event) && loses_track(query, event->at.base)))
            answer = ANSWER_UNSURE;
        else if (event->kind != EVENT_WRITE || !is_temporary(query, event))
            return ANSWER_NO;
    }
    return answer;
}

static const Type *element_type(const Type *type)
{
    return type->kind == TYPE_ARRAY ? element_type(type->element) : type;
}

static bool has_one_type(const Group *group, const Type *type)
{
    bool is_number = type && (type_is_integer(type) || type->kind == TYPE_FLOAT ||
                              (type->kind == TYPE_OTHER && g_str_has_prefix(type->name, "_Complex")));
    for (unsigned i = 0; i < group->accesses->len && is_number; i++) {
        const Location *at = &((const Access *)group->accesses->pdata[i])->event->at;
        if (at->field || !types_are_alike(at->type, type))
            return false;
    }
    return is_number;
}

static bool is_conversion(const Term *term, const void *fold)
{
    return term->kind == TERM_APPLY && term->value == APPLY_CONVERT && term->operands[0]->kind == TERM_LOAD &&
           address_base(term->operands[0]->operands[0]) == ((const Fold *)fold)->base;
}

static bool is_lost_value(const Term *term, const void *query)
{
    const Object *object = term->kind == TERM_LOAD ? base_object(address_base(term->operands[0])) : NULL;
    return object && object->is_automatic && term->depth >= ((const LoopQuery *)query)->target.depth;
}

/* Whether each element that is read is also written, as in an update. */
static bool reads_only_to_update(const Group *group)
{
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (unsigned i = group->accesses->len; i-- > 0;) {
        const Access *access = group->accesses->pdata[i];
        if (access->is_write)
            g_hash_table_add(written, access->event->at.address);
    }
    for (unsigned i = 0; i < group->accesses->len; i++)
        if (!g_hash_table_contains(written, ((const Access *)group->accesses->pdata[i])->event->at.address))
            return false;
    return true;
}

/* Whether the writes are of one operator. A value that goes through another type, or through a temporary of
 * which track is lost, leaves that open. */
static Answer find_operator(const LoopQuery *query, const Fold *fold, const Group *group, Reduction *result)
{
    *result = REDUCE_KEEP;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        if (!access->is_write)
            continue;
        *result = combine_reductions(*result, reduction_of(query, fold, group, access));
        if (*result != REDUCE_NONE)
            continue;
        Term *value = access->event->value;
        bool is_open = value && ((fold->type->kind == TYPE_BOOL && is_tainted(fold, value)) ||
                                 term_find(query->terms, value, is_conversion, fold));
        is_open |= value && term_find(query->terms, value, is_lost_value, query) &&
                   stays_inside(query, fold) == ANSWER_UNSURE;
        return is_open ? ANSWER_UNSURE : ANSWER_NO;
    }
    const Variable *owner = group->object ? group->object->variable : NULL;
    const Term *entry = owner && type_is_scalar(owner->type)
                            ? entry_value(query, &first_access(group, true)->event->at)
                            : NULL;
    bool is_logical = (*result == REDUCE_AND || *result == REDUCE_OR) && fold->type->kind != TYPE_BOOL;
    /* Combining turns any true value into 1, even if no iteration did. */
    return *result == REDUCE_KEEP || (is_logical && (!entry || entry->low < 0 || entry->high > 1))
               ? ANSWER_UNSURE
               : ANSWER_YES;
}

static bool is_in_callee(const LoopQuery *query, const Group *group)
{
    for (unsigned i = 0; i < group->accesses->len; i++)
        if (((const Access *)group->accesses->pdata[i])->event->frame != query->target.frame)
            return true;
    return false;
}

const char *reduction_name(Reduction reduction)
{
    static const char *const operators[] = {
        [REDUCE_SUM] = "+",    [REDUCE_PRODUCT] = "*",   [REDUCE_BIT_AND] = "&",
        [REDUCE_BIT_OR] = "|", [REDUCE_BIT_XOR] = "^",   [REDUCE_AND] = "&&",
        [REDUCE_OR] = "||",    [REDUCE_MINIMUM] = "min", [REDUCE_MAXIMUM] = "max",
    };
    return operators[reduction];
}

Answer find_reduction(const LoopQuery *query, const Group *group, Reduction *reduction)
{
    const Event *write = first_access(group, true)->event;
    const Variable *variable = clause_variable(query, group);
    Fold fold = {query->state, write->at.base, variable ? element_type(variable->type) : write->at.type};
    if (!has_one_type(group, fold.type) || !reads_only_to_update(group))
        return ANSWER_NO;
    /* An induction's closed form hides its old value. */
    const Induction *induction =
        query->iteration->invariant ? find_induction(query->iteration->invariant, &write->at) : NULL;
    *reduction = REDUCE_SUM;
    if (induction && induction->step && is_only_counted(group))
        return ANSWER_YES;
    Answer answer = find_operator(query, &fold, group, reduction);
    Answer inside = answer == ANSWER_NO ? answer : stays_inside(query, &fold);
    return MIN(answer, inside);
}

Answer try_reduction(LoopQuery *query, const Group *group)
{
    const Variable *variable = clause_variable(query, group),
                   *owner = group->object ? group->object->variable : NULL;
    if (!has_base_variable(query, group) ||
        (owner && !variable && (type_is_scalar(owner->type) || is_in_callee(query, group))))
        return ANSWER_NO;
    Reduction reduction = REDUCE_NONE;
    Answer answer = find_reduction(query, group, &reduction);
    if (answer != ANSWER_YES)
        return answer;
    const char *item = element_section(query, group);
    if (!item && variable && is_small(variable))
        item = variable->name;
    if (!item)
        item = range_section(query, group);
    if (!item && variable)
        doubt_size(query, variable);
    if (!item)
        return ANSWER_UNSURE;
    query_add_clause(query, CLAUSE_REDUCTION, item, reduction_name(reduction));
    query->verdict.reassociates |= !type_is_integer(first_access(group, true)->event->at.type) &&
                                   (reduction == REDUCE_SUM || reduction == REDUCE_PRODUCT);
    return ANSWER_YES;
}
