#include "analysis/dependence/canonical_form.h"

#include "analysis/control/induction.h"
#include "analysis/dependence/private_stack.h"
#include "analysis/dependence/prologue.h"
#include "analysis/dependence/trip_count.h"
#include "analysis/dependence/verdict.h"
#include "analysis/facts/control_flow.h"
#include "analysis/facts/origins.h"

static bool refuse(LoopQuery *query, const Node *node, ReasonCode code, const char *message)
{
    query_refute(query, node ? node : query->loop, code, message);
    query->verdict.is_final = true;
    return false;
}

static bool refuse_header(LoopQuery *query, const Node *node, const char *message)
{
    if (!query->loop->text)
        return refuse(query, node, REASON_NOT_CANONICAL, message);
    query_doubt(query, query->loop, REASON_UNSUPPORTED,
                query_printf(query, "%s is not modelled", query->loop->text));
    query->verdict.is_final = true;
    return false;
}

static bool is_counter(const LoopQuery *query, const Node *node)
{
    return node_bare(node)->kind == NODE_VARIABLE && node_bare(node)->variable == query->counter;
}

/* A first value, a bound or a step. */
static bool check_operand(LoopQuery *query, const Node *operand, const char *role)
{
    const Type *type = node_bare(operand)->type;
    if (node_mentions(operand, query->counter))
        return refuse_header(
            query, operand,
            query_printf(query, "the loop's %s depends on its own counter `%s`", role, query->counter->name));
    if (node_has_side_effect(operand))
        return refuse_header(query, operand, query_printf(query, "the loop's %s has a side effect", role));
    if (type && type->kind == TYPE_FLOAT && !g_str_equal(role, "first value"))
        return refuse_header(query, operand, query_printf(query, "the loop's %s is not an integer", role));
    return true;
}

static bool check_start(LoopQuery *query)
{
    const Node *start = query->loop->children[LOOP_START], *value = NULL;
    const Node *only = start && start->kind == NODE_DECLARATIONS && start->count == 1 ? start->children[0]
                       : start                                                        ? node_unwrapped(start)
                                                                                      : NULL;
    if (only && only->kind == NODE_DECLARE) {
        query->counter = only->variable;
        value = only->children[0];
    } else if (only && only->kind == NODE_ASSIGN && only->op == OP_NONE) {
        query->counter = node_unwrapped(only->children[0])->variable;
        value = only->children[1];
    }
    if (!query->counter || !value)
        return refuse_header(query, start && start->type ? start : NULL,
                             "OpenMP needs a loop that begins by setting one counter, as in `i = 0`");
    if (query->counter->type->kind != TYPE_INTEGER && query->counter->type->kind != TYPE_POINTER)
        return refuse_header(query, only,
                             query_printf(query, "the counter `%s` is neither an integer nor a pointer",
                                          query->counter->name));
    return check_operand(query, value, "first value");
}

static bool check_test(LoopQuery *query)
{
    const Node *test = query->loop->children[LOOP_TEST] ? node_bare(query->loop->children[LOOP_TEST]) : NULL;
    bool compares = test && test->kind == NODE_BINARY && test->op >= OP_LESS && test->op <= OP_NOT_EQUAL &&
                    test->op != OP_EQUAL;
    if (!compares || !(is_counter(query, test->children[0]) || is_counter(query, test->children[1])))
        return refuse_header(
            query, test,
            query_printf(query, "OpenMP needs a test that compares `%s` with a bound, and nothing else",
                         query->counter->name));
    return check_operand(query, test->children[is_counter(query, test->children[0]) ? 1 : 0], "bound");
}

static bool check_step(LoopQuery *query)
{
    const Node *step =
        query->loop->children[LOOP_STEP] ? node_unwrapped(query->loop->children[LOOP_STEP]) : NULL;
    bool changes_counter =
        step && (node_is_step(step) || step->kind == NODE_ASSIGN) && is_counter(query, step->children[0]);
    if (changes_counter && node_is_step(step))
        return true;
    if (changes_counter && (step->op == OP_ADD || step->op == OP_SUBTRACT))
        return check_operand(query, step->children[1], "step");
    const Node *sum = changes_counter && step->op == OP_NONE ? node_bare(step->children[1]) : NULL;
    if (sum && sum->kind == NODE_BINARY && (sum->op == OP_ADD || sum->op == OP_SUBTRACT) &&
        is_counter(query, sum->children[0]))
        return check_operand(query, sum->children[1], "step");
    if (sum && sum->kind == NODE_BINARY && sum->op == OP_ADD && is_counter(query, sum->children[1]))
        return check_operand(query, sum->children[0], "step");
    return refuse_header(
        query, step,
        query_printf(query, "OpenMP needs a step that adds a fixed amount to `%s`, and does nothing else",
                     query->counter->name));
}

static bool has_parentheses(const Node *node)
{
    while (node->kind == NODE_CAST && node->is_implicit)
        node = node->children[0];
    return node->kind == NODE_PAREN;
}

/* Clang takes the direction from the step's type, if that has no sign. */
static bool check_step_type(LoopQuery *query, const Header *header)
{
    const Node *step = header->step;
    if (!step || !type_is_integer(step->type) || step->type->is_signed)
        return true;
    bool is_backwards = header->test == OP_NOT_EQUAL
                            ? is_constant_expression(step) && value_before(query, step, NULL)->low > 1
                            : header->subtracts != (header->test >= OP_GREATER);
    return !is_backwards ||
           refuse_header(query, step,
                         "an unsigned step does not move the counter towards its bound, unless it wraps");
}

static bool measures(const Node *node, const void *name)
{
    return node->unevaluated && g_ptr_array_find_with_equal_func(node->unevaluated, name, g_str_equal, NULL);
}

/* What only some compilers take. A directive that is written has been taken. */
static bool check_portable(LoopQuery *query, const Header *header)
{
    const Node *start = query->loop->children[LOOP_START], *test = query->loop->children[LOOP_TEST];
    if (has_parentheses(start) || (start->kind == NODE_ASSIGN && has_parentheses(start->children[0])))
        return refuse_header(query, start, "OpenMP allows no parentheses around the setting of the counter");
    if (has_parentheses(test))
        return refuse_header(query, test, "OpenMP allows no parentheses around the loop's test");
    if (header->test == OP_NOT_EQUAL && header->step && !is_constant_expression(header->step))
        return refuse_header(query, header->step,
                             "with `!=` as its test, OpenMP needs a constant step of 1 or -1");
    if (node_find(header->bound, measures, header->counter->name))
        return refuse_header(query, header->bound,
                             "Clang takes no bound that names the counter, even in `sizeof`");
    if (!header->counter->type->element && node_bare(header->bound)->type->element)
        return refuse_header(query, header->bound, "the loop's bound is not an integer");
    return true;
}

bool check_form(LoopQuery *query)
{
    if (!check_start(query) || !check_test(query) || !check_step(query))
        return false;
    Header header = header_of(query->loop);
    if (header.counter &&
        (!check_step_type(query, &header) || (!query->state->threads && !check_portable(query, &header))))
        return false;
    const Node *jump = leaving_jump(query->loop);
    if (!jump) {
        query_pass(query, CHECK_FORM);
        return true;
    }
    const char *word = jump->kind == NODE_BREAK ? "break" : jump->kind == NODE_RETURN ? "return" : "goto";
    return refuse(query, jump, REASON_EARLY_EXIT,
                  query_printf(query, "`%s` leaves the loop early, which a parallel loop may not do", word));
}

static bool is_in_body(const LoopQuery *query, const Event *event)
{
    return node_contains(query->loop->children[LOOP_BODY], event->site);
}

static const Event *body_write_to(const LoopQuery *query, const Location *at)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_WRITE && is_in_body(query, event) && event->at.address == at->address &&
            !is_impossible(query, term_given(query->terms, event->guard, query->iteration->entry),
                           query->terms->yes))
            return event;
    }
    return NULL;
}

static void check_header_event(LoopQuery *query, const Event *event)
{
    bool is_varying =
        event->kind == EVENT_READ && (!event->value || event->value->depth >= query->target.depth);
    const Event *write = is_varying && event->value ? body_write_to(query, &event->at) : NULL;
    if (event->kind == EVENT_WRITE)
        query_refute(query, event->site, REASON_NOT_CANONICAL, "the loop's header has a side effect");
    else if (write)
        query_refute(query, write->site, REASON_BOUND_CHANGES,
                     query_printf(query, "the body changes `%s`, on which the loop's header depends",
                                  query_text(query, event->node)));
    else if (is_varying && event->iteration == query->iteration)
        query_doubt(query, event->site, REASON_BOUND_MAY_CHANGE,
                    query_printf(query, "the body may change `%s`, on which the loop's header depends",
                                 query_text(query, event->node)));
    else if (event->kind == EVENT_READ && is_varying && is_written_in_loop(query, &event->at, G_MAXUINT))
        query_doubt(query, event->site, REASON_BOUND_MAY_CHANGE,
                    query_printf(query, "the body may change what `%s` reads in the loop's header",
                                 query_text(query, event->site)));
}

static void check_direction(LoopQuery *query, const Location *counter)
{
    const Induction *induction = find_induction(query->iteration->invariant, counter);
    const Term *step = induction ? induction->step : NULL;
    Operator op = header_of(query->loop).test;
    Wide unit = counter->type->element ? MAX(counter->type->element->size, 1) : 1;
    const Node *node = query->loop->children[LOOP_STEP];
    if (step && op == OP_NOT_EQUAL && (step->kind != TERM_CONSTANT || ABS(step->value) != unit))
        refuse_header(query, node, "with `!=` as its test, OpenMP needs a step of 1 or -1");
    else if (step && op != OP_NOT_EQUAL &&
             (op == OP_LESS || op == OP_LESS_EQUAL ? step->high <= 0 : step->low >= 0))
        refuse_header(query, node, "the step does not move the counter towards its bound");
    else if (!query->iteration->is_bounded || (query->iteration->guard != query->terms->no &&
                                               (!induction || induction != query->iteration->primary)))
        query_doubt(query, query->loop->children[LOOP_TEST], REASON_TRIP_COUNT,
                    query_printf(query,
                                 "the number of iterations cannot be worked out, as `%s` may wrap around or "
                                 "its bound may change",
                                 query->counter->name));
}

void check_header(LoopQuery *query)
{
    State *state = query->state;
    Location counter =
        location_of_object(state, object_of_variable(state, query->counter), query->counter->type);
    const Event *write = body_write_to(query, &counter);
    if (write)
        query_refute(query, write->site, REASON_COUNTER_CHANGES,
                     query_printf(query, "the body changes the counter `%s`", query->counter->name));
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        bool is_access = event->kind == EVENT_READ || event->kind == EVENT_WRITE;
        if (is_access && !is_in_body(query, event) && event->at.base != counter.base &&
            !is_iteration_local(query, event->at.base))
            check_header_event(query, event);
    }
    check_direction(query, &counter);
    if (query->verdict.kind == VERDICT_PARALLEL ||
        (query->verdict.kind == VERDICT_UNKNOWN && state->frame->caller))
        check_trip_count(query);
    if (state->threads && state->scope && state->scope->directive->statement == query->loop)
        check_stack(query, state->scope);
    query_pass(query, CHECK_HEADER);
}
