#include "analysis/dependence/canonical_form.h"

#include "analysis/dependence/verdict.h"
#include "analysis/execute/induction.h"
#include "analysis/facts/control_flow.h"

static bool refuse(Trial *trial, const Node *node, ReasonCode code, const char *message)
{
    trial_refute(trial, node ? node : trial->loop, code, message);
    trial->verdict.is_final = true;
    return false;
}

static bool refuse_header(Trial *trial, const Node *node, const char *message)
{
    return refuse(trial, node, REASON_NOT_CANONICAL, message);
}

static bool is_counter(const Trial *trial, const Node *node)
{
    return node_bare(node)->kind == NODE_VARIABLE && node_bare(node)->variable == trial->counter;
}

/* A first value, a bound or a step. */
static bool check_operand(Trial *trial, const Node *operand, const char *role)
{
    const Type *type = node_bare(operand)->type;
    if (node_mentions(operand, trial->counter))
        return refuse_header(
            trial, operand,
            trial_printf(trial, "the loop's %s depends on its own counter `%s`", role, trial->counter->name));
    if (node_has_side_effect(operand))
        return refuse_header(trial, operand, trial_printf(trial, "the loop's %s has a side effect", role));
    if (type && type->kind == TYPE_FLOAT && !g_str_equal(role, "first value"))
        return refuse_header(trial, operand, trial_printf(trial, "the loop's %s is not an integer", role));
    return true;
}

static bool check_start(Trial *trial)
{
    const Node *start = trial->loop->children[LOOP_START], *value = NULL;
    const Node *only = start && start->kind == NODE_DECLARATIONS && start->count == 1 ? start->children[0]
                       : start                                                        ? node_unwrapped(start)
                                                                                      : NULL;
    if (only && only->kind == NODE_DECLARE) {
        trial->counter = only->variable;
        value = only->children[0];
    } else if (only && only->kind == NODE_ASSIGN && only->op == OP_NONE) {
        trial->counter = node_unwrapped(only->children[0])->variable;
        value = only->children[1];
    }
    if (!trial->counter || !value)
        return refuse_header(trial, start && start->type ? start : NULL,
                             "OpenMP needs a loop that begins by setting one counter, as in `i = 0`");
    if (trial->counter->type->kind != TYPE_INTEGER && trial->counter->type->kind != TYPE_POINTER)
        return refuse_header(trial, only,
                             trial_printf(trial, "the counter `%s` is neither an integer nor a pointer",
                                          trial->counter->name));
    return check_operand(trial, value, "first value");
}

/* The test's operator, with the counter on its left. */
static Operator test_operator(const Trial *trial)
{
    static const Operator mirrored[] = {[OP_LESS] = OP_GREATER, [OP_LESS_EQUAL] = OP_GREATER_EQUAL,
                                        [OP_GREATER] = OP_LESS, [OP_GREATER_EQUAL] = OP_LESS_EQUAL,
                                        [OP_EQUAL] = OP_EQUAL,  [OP_NOT_EQUAL] = OP_NOT_EQUAL};
    const Node *test = node_bare(trial->loop->children[LOOP_TEST]);
    return is_counter(trial, test->children[0]) ? test->op : mirrored[test->op];
}

static bool check_test(Trial *trial)
{
    const Node *test = trial->loop->children[LOOP_TEST] ? node_bare(trial->loop->children[LOOP_TEST]) : NULL;
    bool compares = test && test->kind == NODE_BINARY && test->op >= OP_LESS && test->op <= OP_NOT_EQUAL &&
                    test->op != OP_EQUAL;
    if (!compares || !(is_counter(trial, test->children[0]) || is_counter(trial, test->children[1])))
        return refuse_header(
            trial, test,
            trial_printf(trial, "OpenMP needs a test that compares `%s` with a bound, and nothing else",
                         trial->counter->name));
    return check_operand(trial, test->children[is_counter(trial, test->children[0]) ? 1 : 0], "bound");
}

static bool check_step(Trial *trial)
{
    const Node *step =
        trial->loop->children[LOOP_STEP] ? node_unwrapped(trial->loop->children[LOOP_STEP]) : NULL;
    bool changes_counter =
        step && (node_is_step(step) || step->kind == NODE_ASSIGN) && is_counter(trial, step->children[0]);
    if (changes_counter && node_is_step(step))
        return true;
    if (changes_counter && (step->op == OP_ADD || step->op == OP_SUBTRACT))
        return check_operand(trial, step->children[1], "step");
    const Node *sum = changes_counter && step->op == OP_NONE ? node_bare(step->children[1]) : NULL;
    if (sum && sum->kind == NODE_BINARY && (sum->op == OP_ADD || sum->op == OP_SUBTRACT) &&
        is_counter(trial, sum->children[0]))
        return check_operand(trial, sum->children[1], "step");
    if (sum && sum->kind == NODE_BINARY && sum->op == OP_ADD && is_counter(trial, sum->children[1]))
        return check_operand(trial, sum->children[0], "step");
    return refuse_header(
        trial, step,
        trial_printf(trial, "OpenMP needs a step that adds a fixed amount to `%s`, and does nothing else",
                     trial->counter->name));
}

bool check_form(Trial *trial)
{
    if (!check_start(trial) || !check_test(trial) || !check_step(trial))
        return false;
    const Node *jump = leaving_jump(trial->loop);
    if (!jump)
        return true;
    const char *word = jump->kind == NODE_BREAK ? "break" : jump->kind == NODE_RETURN ? "return" : "goto";
    return refuse(trial, jump, REASON_EARLY_EXIT,
                  trial_printf(trial, "`%s` leaves the loop early, which a parallel loop may not do", word));
}

static bool is_in_body(const Trial *trial, const Event *event)
{
    return node_contains(trial->loop->children[LOOP_BODY], event->site);
}

static const Event *body_write_to(const Trial *trial, const Location *at)
{
    const GPtrArray *events = trial->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_WRITE && is_in_body(trial, event) && event->at.address == at->address &&
            !is_impossible(trial, term_given(trial->terms, event->guard, trial->iteration->entry),
                           trial->terms->yes))
            return event;
    }
    return NULL;
}

static void check_header_event(Trial *trial, const Event *event)
{
    bool is_varying =
        event->kind == EVENT_READ && (!event->value || event->value->depth >= trial->target.depth);
    const Event *write = is_varying && event->value ? body_write_to(trial, &event->at) : NULL;
    if (event->kind == EVENT_WRITE)
        trial_refute(trial, event->site, REASON_NOT_CANONICAL, "the loop's header has a side effect");
    else if (write)
        trial_refute(trial, write->site, REASON_BOUND_CHANGES,
                     trial_printf(trial, "the body changes `%s`, on which the loop's header depends",
                                  trial_text(trial, event->node)));
    else if (is_varying && event->iteration == trial->iteration)
        trial_doubt(trial, event->site, REASON_BOUND_MAY_CHANGE,
                    trial_printf(trial, "the body may change `%s`, on which the loop's header depends",
                                 trial_text(trial, event->node)));
    else if (event->kind == EVENT_READ && is_varying && is_written_in_loop(trial, &event->at, G_MAXUINT))
        trial_doubt(trial, event->site, REASON_BOUND_MAY_CHANGE,
                    trial_printf(trial, "the body may change what `%s` reads in the loop's header",
                                 trial_text(trial, event->site)));
}

static void check_direction(Trial *trial, const Location *counter)
{
    const Induction *induction = find_induction(trial->iteration->invariant, counter);
    const Term *step = induction ? induction->step : NULL;
    Operator op = test_operator(trial);
    Wide unit = counter->type->element ? MAX(counter->type->element->size, 1) : 1;
    const Node *node = trial->loop->children[LOOP_STEP];
    if (step && op == OP_NOT_EQUAL && (step->kind != TERM_CONSTANT || ABS(step->value) != unit))
        refuse_header(trial, node, "with `!=` as its test, OpenMP needs a step of 1 or -1");
    else if (step && op != OP_NOT_EQUAL &&
             (op == OP_LESS || op == OP_LESS_EQUAL ? step->high <= 0 : step->low >= 0))
        refuse_header(trial, node, "the step does not move the counter towards its bound");
    else if (!trial->iteration->is_bounded || (trial->iteration->guard != trial->terms->no &&
                                               (!induction || induction != trial->iteration->primary)))
        trial_doubt(trial, trial->loop->children[LOOP_TEST], REASON_TRIP_COUNT,
                    trial_printf(trial,
                                 "the number of iterations cannot be worked out, as `%s` may wrap around or "
                                 "its bound may change",
                                 trial->counter->name));
}

void check_header(Trial *trial)
{
    State *state = trial->state;
    Location counter =
        location_of_object(state, object_of_variable(state, trial->counter), trial->counter->type);
    const Event *write = body_write_to(trial, &counter);
    if (write)
        trial_refute(trial, write->site, REASON_COUNTER_CHANGES,
                     trial_printf(trial, "the body changes the counter `%s`", trial->counter->name));
    const GPtrArray *events = trial->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        bool is_access = event->kind == EVENT_READ || event->kind == EVENT_WRITE;
        if (is_access && !is_in_body(trial, event) && event->at.base != counter.base &&
            !is_iteration_local(trial, event->at.base))
            check_header_event(trial, event);
    }
    check_direction(trial, &counter);
}
