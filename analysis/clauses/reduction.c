#include "analysis/clauses/reduction.h"

#include "analysis/clauses/array_section.h"
#include "analysis/clauses/linear.h"
#include "analysis/clauses/reduction_cases.h"
#include "analysis/clauses/reduction_start.h"
#include "analysis/clauses/trial_run.h"
#include "analysis/control/induction.h"
#include "analysis/dependence/private_stack.h"
#include "analysis/dependence/verdict.h"
#include "analysis/facts/liveness.h"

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
    Fold fold = {query->state, temporary, NULL, NULL};
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && event->at.base == temporary &&
            (!event->value || is_tainted(&fold, event->value)))
            return true;
    }
    return false;
}

/* Whether an event that the running value reaches carries it out of the iteration. A flag that is set beside
 * another, and work that is skipped, may still be cured. */
static bool shows_running_value(const LoopQuery *query, const Fold *fold, const Event *event,
                                Reduction reduction)
{
    if (event->kind == EVENT_USE)
        return !node_is_loop(event->node) && is_tainted(fold, event->value);
    bool sets_flag = (reduction == REDUCE_AND || reduction == REDUCE_OR) && event->value &&
                     event->value->kind == TERM_CONSTANT && event->at.address->depth < query->target.depth;
    return event->kind == EVENT_WRITE && !sets_flag && !is_iteration_local(query, event->at.base) &&
           !is_temporary(query, event);
}

/* Whether the old value reaches nothing but the reduction's own writes. */
static Answer stays_inside(const LoopQuery *query, const Fold *fold, Reduction reduction)
{
    Answer answer = ANSWER_YES;
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && event->at.base == fold->base &&
            (!event->value || !is_tainted(fold, event->value)))
            answer = ANSWER_UNSURE;
        if (event->kind == EVENT_READ || event->at.base == fold->base)
            continue;
        bool is_reached = is_tainted(fold, event->guard) ||
                          (event->value && is_tainted(fold, event->value)) ||
                          (event->at.address && is_tainted(fold, event->at.address));
        if (!is_reached)
            continue;
        if (shows_running_value(query, fold, event, reduction))
            return ANSWER_NO;
        if (event->kind != EVENT_WRITE || !is_temporary(query, event) || loses_track(query, event->at.base))
            answer = ANSWER_UNSURE;
    }
    return answer;
}

static const Type *element_type(const Type *type)
{
    return type->kind == TYPE_ARRAY ? element_type(type->element) : type;
}

/* Only an operator of the user's own takes a struct. */
static bool has_declared_operator(const Group *group)
{
    return group->object && group->object->item && group->object->item->clause->declared;
}

static bool has_one_type(const Group *group, const Type *type)
{
    bool is_number = type && (type_is_integer(type) || type->kind == TYPE_FLOAT || type->kind == TYPE_OTHER);
    for (unsigned i = 0; i < group->accesses->len && is_number; i++) {
        const Location *at = &((const Access *)group->accesses->pdata[i])->event->at;
        if ((at->field && !has_declared_operator(group)) || !types_are_alike(at->type, type))
            return false;
    }
    return is_number;
}

/* Of the types that are not modelled, those whose arithmetic is known to be that of a reduction. */
static bool has_known_arithmetic(const Group *group, const Type *type)
{
    for (unsigned i = 0; i < group->accesses->len && is_wide_integer(type); i++) {
        const Node *update = ((const Access *)group->accesses->pdata[i])->event->node->parent;
        const Type *operand = update->kind == NODE_ASSIGN ? update->children[1]->type : type;
        if (!type_is_integer(operand) && !is_wide_integer(operand))
            return false;
    }
    return type->kind != TYPE_OTHER || is_wide_integer(type) || g_str_has_prefix(type->name, "_Complex");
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

static Reduction find_operator(const LoopQuery *query, const Fold *fold, const Group *group)
{
    Reduction result = REDUCE_KEEP;
    for (unsigned i = 0; i < group->accesses->len && result != REDUCE_NONE; i++) {
        const Access *access = group->accesses->pdata[i];
        if (access->is_write)
            result = combine_reductions(result, reduction_of(query, fold, group, access));
    }
    return result != REDUCE_NONE ? result : reduction_by_cases(query, fold, group);
}

/* Combining turns any true value into 1, even if no iteration did. */
static bool changes_truth(const LoopQuery *query, const Fold *fold, const Group *group, Reduction reduction)
{
    if ((reduction != REDUCE_AND && reduction != REDUCE_OR) || fold->type->kind == TYPE_BOOL)
        return false;
    const Variable *owner = group->object ? group->object->variable : NULL;
    const Term *entry = owner && type_is_scalar(owner->type)
                            ? entry_value(query, &first_access(group, true)->event->at)
                            : NULL;
    return !entry || entry->low < 0 || entry->high > 1;
}

/* A value that goes through another type, or through a temporary of which track is lost, is not run. */
static bool can_be_run(const LoopQuery *query, const Fold *fold, const Group *group, Answer inside)
{
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *access = group->accesses->pdata[i];
        Term *value = access->is_write ? access->event->value : NULL;
        if (value && (term_find(query->terms, value, is_conversion, fold) ||
                      (inside == ANSWER_UNSURE && term_find(query->terms, value, is_lost_value, query))))
            return false;
    }
    return true;
}

/* Another thread may step in between the read and the write. */
static bool changes_locks(const Group *group)
{
    const Event *read = first_access(group, false)->event, *write = first_access(group, true)->event;
    return read->sync.held != write->sync.held;
}

/* An induction's closed form hides its old value, so only the source shows whether that is stored elsewhere.
 */
static bool stores_running_value(const LoopQuery *query, const Group *group)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *write = events->pdata[i];
        if (write->kind != EVENT_WRITE || write->at.base == group->base ||
            is_iteration_local(query, write->at.base) || is_temporary(query, write))
            continue;
        const Node *statement = node_is_target(write->node) ? write->node->parent : write->node;
        for (unsigned j = 0; j < group->accesses->len; j++)
            if (node_contains(statement, ((const Access *)group->accesses->pdata[j])->event->node))
                return true;
    }
    return false;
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

static Fold fold_of(const LoopQuery *query, const Group *group)
{
    const Event *write = first_access(group, true)->event;
    const Variable *variable = named_variable(query, group);
    return (Fold){query->state, write->at.base,
                  variable && !has_declared_operator(group) ? element_type(variable->type) : write->at.type,
                  NULL};
}

Answer find_reduction(const LoopQuery *query, const Group *group, Reduction *reduction)
{
    const Event *write = first_access(group, true)->event;
    Fold fold = fold_of(query, group);
    const Variable *variable = named_variable(query, group);
    /* A number may be updated through a copy of its bytes. No operator of OpenMP's own takes a pointer
     * (OpenMP 5.0, 2.19.5.1). */
    if (!has_one_type(group, fold.type))
        return has_declared_operator(group) || (variable && type_is_scalar(variable->type) &&
                                                !variable->type->element && first_access(group, false))
                   ? ANSWER_UNSURE
                   : ANSWER_NO;
    if (!reads_only_to_update(group))
        return write->at.field ? ANSWER_UNSURE : ANSWER_NO;
    const Induction *induction =
        query->iteration->invariant ? find_induction(query->iteration->invariant, &write->at) : NULL;
    *reduction = REDUCE_SUM;
    if (induction && induction->step)
        return is_only_counted(group)               ? ANSWER_YES
               : stores_running_value(query, group) ? ANSWER_NO
                                                    : ANSWER_UNSURE;
    *reduction = find_operator(query, &fold, group);
    if (*reduction == REDUCE_NONE && !first_access(group, false))
        return ANSWER_NO;
    Answer inside = stays_inside(query, &fold, *reduction);
    if (*reduction == REDUCE_NONE)
        return inside == ANSWER_NO || changes_locks(group) ||
                       (can_be_run(query, &fold, group, inside) &&
                        run_breaks_reduction(query, group, REDUCE_NONE))
                   ? ANSWER_NO
                   : ANSWER_UNSURE;
    Answer answer = *reduction == REDUCE_KEEP || changes_truth(query, &fold, group, *reduction) ||
                            !has_known_arithmetic(group, fold.type)
                        ? ANSWER_UNSURE
                        : ANSWER_YES;
    return MIN(answer, inside);
}

bool check_identity(LoopQuery *query, const Group *group, Reduction reduction)
{
    Fold fold = fold_of(query, group);
    if (!check_guarded_reads(query, &fold))
        return false;
    if (reduction < REDUCE_MINIMUM || fold.type->kind != TYPE_FLOAT)
        return true;
    fold.takes_nan = &(bool){false};
    find_operator(query, &fold, group);
    return check_floating_extreme(query, &fold, first_access(group, true)->event, reduction);
}

Answer try_reduction(LoopQuery *query, const Group *group)
{
    const Variable *variable = named_variable(query, group),
                   *owner = group->object ? group->object->variable : NULL;
    if (!has_base_variable(query, group) ||
        (owner && !variable && (type_is_scalar(owner->type) || is_in_callee(query, group))))
        return ANSWER_NO;
    Reduction reduction = REDUCE_NONE;
    Answer answer = find_reduction(query, group, &reduction);
    if (answer != ANSWER_YES)
        return answer;
    if (variable != clause_variable(query, group) || !check_identity(query, group, reduction))
        return ANSWER_UNSURE;
    /* Clang 19 gives the loop the original, and not the copy, of a section of an array at file scope. */
    bool is_whole = variable && !variable_is_local(variable) && reserve_copy(query, variable);
    const char *item = is_whole ? variable->name : element_section(query, group);
    if (!item && variable && reserve_copy(query, variable))
        item = variable->name;
    if (!item)
        item = range_section(query, group);
    if (!item && variable)
        doubt_size(query, variable);
    if (!item)
        return ANSWER_UNSURE;
    query_add_clause(query, CLAUSE_REDUCTION, item, reduction_name(reduction));
    const Type *type = first_access(group, true)->event->at.type;
    query->verdict.reassociates |= !type_is_integer(type) && !is_wide_integer(type) &&
                                   (reduction == REDUCE_SUM || reduction == REDUCE_PRODUCT);
    return ANSWER_YES;
}
