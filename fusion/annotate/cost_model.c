/* Starting threads costs about as much as a few thousand operations. Only the choice of loops hangs on these
 * guesses, never a proof. */
#include "fusion/annotate/annotate.h"

#include <math.h>

#define UNKNOWN_TRIPS 1000.0
#define SHORT_TRIPS 30.0 /* of a `while`, deep in a nest, and where the bounds change with an outer loop */
#define CALL_WORK 20.0

enum { MAX_DEFINITIONS = 16 };

struct Estimator {
    double *work; /* by function; 0 until it is known */
};

Estimator *estimator_new(const Program *program)
{
    return arena_copy(program->arena,
                      &(Estimator){ARENA_NEW(program->arena, double, program->functions->len + 1)},
                      sizeof(Estimator));
}

/* Something other than its initialiser may set it. */
static bool is_changed(const Variable *variable)
{
    return variable->changes &&
           (variable->changes->len > 1 || ((const Node *)variable->changes->pdata[0])->kind != NODE_DECLARE);
}

/* NaN unless it is a constant. */
static double value_of(const Node *node, unsigned definitions)
{
    if (!node || definitions > MAX_DEFINITIONS)
        return NAN;
    if (node->kind == NODE_INTEGER)
        return (double)node->value;
    if (node->kind == NODE_VARIABLE)
        return is_changed(node->variable) ? NAN : value_of(node->variable->initializer, definitions + 1);
    if (node->kind == NODE_PAREN || node->kind == NODE_CAST || node->op == OP_NEGATE)
        return (node->op == OP_NEGATE ? -1 : 1) * value_of(node->children[0], definitions);
    if (node->kind != NODE_BINARY)
        return NAN;
    double a = value_of(node->children[0], definitions + 1), b = value_of(node->children[1], definitions + 1);
    return node->op == OP_ADD           ? a + b
           : node->op == OP_SUBTRACT    ? a - b
           : node->op == OP_MULTIPLY    ? a * b
           : node->op == OP_DIVIDE      ? trunc(a / b)
           : node->op == OP_SHIFT_LEFT  ? a * exp2(b)
           : node->op == OP_SHIFT_RIGHT ? trunc(a / exp2(b))
                                        : NAN;
}

static bool is_outer_counter(const Node *node, const void *loop)
{
    for (const Node *outer = ((const Node *)loop)->parent; node->kind == NODE_VARIABLE && outer;
         outer = outer->parent)
        if (outer->kind == NODE_FOR && loop_counter(outer) == node->variable)
            return true;
    return false;
}

static double trips_of(const Node *loop)
{
    const Node *start = loop->children[LOOP_START], *test = loop->children[LOOP_TEST],
               *step = loop->children[LOOP_STEP];
    if (!start || !test || !step || node_bare(test)->kind != NODE_BINARY)
        return SHORT_TRIPS;
    start = node_bare(start->kind == NODE_DECLARATIONS && start->count > 0 ? start->children[0] : start);
    test = node_bare(test);
    step = node_bare(step);
    const Node *first = start->count > 0 ? start->children[start->count - 1] : NULL;
    const Node *bound =
        test->children[node_bare(test->children[1])->variable != loop_counter(loop) || !loop_counter(loop)];
    double stride = step->kind == NODE_ASSIGN ? fabs(value_of(step->children[1], 0)) : 1;
    double span = fabs(value_of(bound, 0) - value_of(first, 0)) +
                  (test->op == OP_LESS_EQUAL || test->op == OP_GREATER_EQUAL);
    if (isfinite(span))
        return ceil(span / (stride >= 1 ? stride : 1));
    bool is_deep = loop->loop && loop->loop->depth > 2;
    return is_deep || node_find(first, is_outer_counter, loop) || node_find(bound, is_outer_counter, loop)
               ? SHORT_TRIPS
               : UNKNOWN_TRIPS;
}

static double work_of(Estimator *estimator, const Node *node)
{
    if (!node)
        return 0;
    double work =
        node->op != OP_NONE || node->kind == NODE_INDEX || node->kind == NODE_ASSIGN || node->kind == NODE_IF;
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    if (callee && estimator->work[callee->index] == 0) {
        estimator->work[callee->index] = CALL_WORK; /* also what a recursive call counts for */
        if (callee->body)
            estimator->work[callee->index] = 1 + work_of(estimator, callee->body);
    }
    for (unsigned i = 0; i < node->count; i++)
        work += work_of(estimator, node->children[i]);
    return node_is_loop(node) ? work * trips_of(node) : work + (callee ? estimator->work[callee->index] : 0);
}

double estimate_work(Estimator *estimator, const Node *loop)
{
    return trips_of(loop) < 2 ? 0 : work_of(estimator, loop);
}
