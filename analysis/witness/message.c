#include "analysis/witness/message.h"

#include "analysis/control/induction.h"
#include "analysis/dependence/verdict.h"

static Term *look_up(Terms *terms, Term *term, void *values)
{
    (void)terms;
    return g_hash_table_lookup(values, term);
}

Term *with_values(Terms *terms, Term *term, GHashTable *values)
{
    return term_rewrite(terms, term, look_up, values);
}

/* One of the two iterations of a witness. */
typedef struct {
    const LoopQuery *query;
    const Event *event;
    GHashTable *values;
    bool is_copy;
} Moment;

static bool number_of(const Moment *moment, Term *term, long long *number)
{
    const LoopQuery *query = moment->query;
    const Term *value =
        with_values(query->terms, moment->is_copy ? second(query, term) : term, moment->values);
    *number = (long long)value->value;
    return value->kind == TERM_CONSTANT;
}

static bool counter_of(const Moment *moment, long long *number)
{
    const LoopQuery *query = moment->query;
    const Iteration *iteration = query->iteration;
    return iteration->primary && type_is_integer(query->counter->type) &&
           number_of(moment, induction_value(query->state, iteration, iteration->primary, iteration->counter),
                     number);
}

static const char *iteration_text(const Moment *moment)
{
    const LoopQuery *query = moment->query;
    long long number = 0;
    if (query->target.team && number_of(moment, query->iteration->counter, &number))
        return query_printf(query, "%s %lld", query->target.team->kind == OMP_TEAMS ? "team" : "thread",
                            number);
    if (counter_of(moment, &number))
        return query_printf(query, "%s=%lld", query->counter->name, number);
    if (number_of(moment, term_subtract(query->terms, query->iteration->counter, query->iteration->first),
                  &number))
        return query_printf(query, "iteration %lld", number + 1);
    return "one iteration";
}

/* The access as it is written, with numbers for the subscripts that have one. */
static const char *element_text(const Moment *moment, const Node *node)
{
    const LoopQuery *query = moment->query;
    node = node_unwrapped(node);
    if (node->kind == NODE_MEMBER && node->field->is_hidden)
        return element_text(moment, node->children[0]);
    if (node->kind == NODE_MEMBER && node->children[0]->type->kind == TYPE_RECORD &&
        node_unwrapped(node->children[0])->op == OP_NONE)
        return query_printf(query, "%s.%s", element_text(moment, node->children[0]), node->field->name);
    const Subscript *subscript = moment->event->at.subscripts;
    while (subscript && subscript->node != node)
        subscript = subscript->outer;
    const Node *array = subscript ? node_unwrapped(node->children[0]) : NULL;
    if (!array || !array->type->element ||
        (array->kind != NODE_VARIABLE && array->kind != NODE_INDEX && array->kind != NODE_MEMBER))
        return query_text(query, node);
    long long number = 0;
    if (number_of(moment, subscript->index, &number))
        return query_printf(query, "%s[%lld]", element_text(moment, array), number);
    return query_printf(query, "%s[%s]", element_text(moment, array), query_text(query, node->children[1]));
}

static const char *place_text(const Moment *moment)
{
    const Event *event = moment->event;
    const char *text = element_text(moment, event->node);
    if (!event->at.type)
        text = query_printf(moment->query, "bytes at %s", text);
    return event->frame == moment->query->target.frame
               ? text
               : query_printf(moment->query, "%s in %s()", text, event->frame->function->name);
}

/* The named values that occur in the term, or without one all of them. */
static GPtrArray *bindings_in(const LoopQuery *query, Term *term, GHashTable *values)
{
    Arena *arena = query->state->program->arena;
    GPtrArray *bindings = arena_list(arena);
    for (unsigned i = 0; i < query->named->len; i++) {
        const Term *named = query->named->pdata[i];
        const char *name = g_hash_table_lookup(query->names, named);
        const Term *value = g_hash_table_lookup(values, named);
        if (value && (!term || term_mentions(query->terms, term, named)))
            g_ptr_array_add(bindings,
                            arena_copy(arena, &(Binding){name, (long long)value->value}, sizeof(Binding)));
    }

    return bindings;
}

/* The message names only the parameters on which the two addresses depend. */
static const char *parameters_text(const LoopQuery *query, const Pair *pair, GHashTable *values)
{
    const GPtrArray *bindings = bindings_in(query, pair_distance(query, pair), values);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < bindings->len; i++) {
        const Binding *binding = bindings->pdata[i];
        g_string_append_printf(text, ", %s%s=%lld", i == 0 ? "when " : "", binding->name, binding->value);
    }
    return query_printf(query, "%s", text->str);
}

static void tell_hidden_state(LoopQuery *query, HiddenState hidden, const Event *event)
{
    const Function *callee = callee_of(event->node);
    const char *name = callee ? callee->name : "this call";
    if (hidden == STATE_STREAMS)
        refute_event(query, event, REASON_INPUT_OUTPUT,
                     query_printf(query, "`%s` does input or output, which must keep its order", name));
    else
        refute_event(query, event, REASON_HIDDEN_STATE,
                     query_printf(query, "each call of `%s` depends on state that the last one left", name));
}

void tell_dependence(LoopQuery *query, const Group *group, const Pair *pair, GHashTable *values)
{
    bool is_forward = pair->order == ORDER_FORWARD;
    Moment earlier = {query, (is_forward ? pair->first : pair->second)->event, values, !is_forward};
    Moment later = {query, (is_forward ? pair->second : pair->first)->event, values, is_forward};
    if (group->object && group->object->hidden != STATE_NONE) {
        tell_hidden_state(query, group->object->hidden, later.event);
        return;
    }
    bool wrote = earlier.event->kind == EVENT_WRITE, writes = later.event->kind == EVENT_WRITE;
    const char *before = place_text(&earlier), *after = place_text(&later);
    const char *message = query_printf(
        query, "%s %s %s, which %s %s%s%s%s", iteration_text(&later), writes ? "writes" : "reads", after,
        iteration_text(&earlier), wrote ? "wrote" : "read", g_str_equal(before, after) ? "" : " as ",
        g_str_equal(before, after) ? "" : before, parameters_text(query, pair, values));
    if (query->target.team)
        message = query_printf(query, "%s %s %s while %s %s %s%s", iteration_text(&later),
                               writes ? "writes" : "reads", after, iteration_text(&earlier),
                               wrote ? "writes" : "reads", g_str_equal(before, after) ? "it" : before,
                               parameters_text(query, pair, values));
    refute_event(query, later.event,
                 !writes ? REASON_FLOW_DEPENDENCE
                 : wrote ? REASON_OUTPUT_DEPENDENCE
                         : REASON_ANTI_DEPENDENCE,
                 message);
    Reason *reason = &query->verdict.reason;
    reason->has_counters =
        counter_of(&earlier, &reason->counters[0]) && counter_of(&later, &reason->counters[1]);
    reason->parameters = bindings_in(query, NULL, values);
    reason->accesses[0] = access_excerpt(query, earlier.event);
    reason->at = reason->accesses[1] = access_excerpt(query, later.event);
}
