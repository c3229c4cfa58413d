#include "analysis/races/manual_reduction.h"

#include "analysis/clauses/reduction.h"
#include "analysis/facts/liveness.h"
#include "analysis/races/schedule.h"
#include "analysis/witness/under_approximate.h"
#include "analysis/witness/witness.h"

typedef enum { MERGE_RIGHT, MERGE_UNCLEAR, MERGE_WRONG } Merge;

typedef struct {
    const LoopQuery *query;
    const Variable *variable;
    const Node *loop, *region;
    Reduction reduction;
    const Node *culprit;
    Merge worst;
} Merging;

static Reduction reduction_by(Operator op)
{
    static const Reduction reductions[OP_POST_DECREMENT + 1] = {
        [OP_ADD] = REDUCE_SUM,       [OP_MULTIPLY] = REDUCE_PRODUCT, [OP_BIT_AND] = REDUCE_BIT_AND,
        [OP_BIT_OR] = REDUCE_BIT_OR, [OP_BIT_XOR] = REDUCE_BIT_XOR,  [OP_AND] = REDUCE_AND,
        [OP_OR] = REDUCE_OR};
    return reductions[op];
}

/* The user of the value, past subscripts, parentheses and conversions. */
static const Node *user_of(const Node **value)
{
    for (const Node *user = (*value)->parent;; *value = user, user = user->parent)
        if (user->kind != NODE_PAREN && user->kind != NODE_CAST &&
            !(user->kind == NODE_INDEX && user->children[0] == *value))
            return user;
}

static bool is_same_code(const Merging *merging, const Node *a, const Node *b)
{
    return g_str_equal(query_code(merging->query, node_bare(a)), query_code(merging->query, node_bare(b)));
}

/* `if (own > best) best = own;` and its mirror images. */
static Reduction extreme_in(const Merging *merging, const Node *choice)
{
    const Node *test = node_bare(choice->children[0]), *update = choice->children[1];
    while (update->kind == NODE_BLOCK && update->count == 1)
        update = update->children[0];
    if (choice->children[2] || test->kind != NODE_BINARY || test->op < OP_LESS ||
        test->op > OP_GREATER_EQUAL || update->kind != NODE_ASSIGN || update->op != OP_NONE ||
        !node_mentions(update->children[1], merging->variable))
        return REDUCE_NONE;
    for (unsigned own = 0; own < 2; own++)
        if (is_same_code(merging, test->children[own], update->children[1]) &&
            is_same_code(merging, test->children[1 - own], update->children[0]))
            return (test->op >= OP_GREATER) == (own == 0) ? REDUCE_MAXIMUM : REDUCE_MINIMUM;
    return REDUCE_NONE;
}

/* The operator by which the value joins a total: REDUCE_KEEP if it is just stored, REDUCE_NONE if neither. */
static Reduction joined_by(const Merging *merging, const Node *value)
{
    const Node *user = user_of(&value);
    if (user->kind == NODE_ASSIGN && user->children[1] == value)
        return user->op == OP_NONE ? REDUCE_KEEP : reduction_by(user->op);
    const Node *result = user, *update = user->kind == NODE_BINARY ? user_of(&result) : NULL;
    return update && update->kind == NODE_ASSIGN && update->op == OP_NONE &&
                   is_same_code(merging, update->children[0], user->children[user->children[0] == value])
               ? reduction_by(user->op)
               : REDUCE_NONE;
}

static Merge compare_operators(Reduction loop, Reduction merge)
{
    bool are_both_bits =
        loop >= REDUCE_BIT_AND && merge >= REDUCE_BIT_AND && (loop <= REDUCE_OR || merge <= REDUCE_OR);
    /* The greatest of the threads' counts, say, may be just what is wanted. */
    bool is_statistic = loop == REDUCE_SUM && merge >= REDUCE_BIT_AND;
    return loop == merge ? MERGE_RIGHT : are_both_bits || is_statistic ? MERGE_UNCLEAR : MERGE_WRONG;
}

/* A plain store keeps each thread's value only if it has a subscript. */
static Merge judge_use(const Merging *merging, const Node *use)
{
    const Node *value = use, *user = user_of(&value);
    Reduction joined = joined_by(merging, use);
    bool is_conditional = false, is_by_one = false;
    for (const Node *around = use; around && around != merging->region; around = around->parent) {
        if (around->kind == NODE_IF && extreme_in(merging, around) != REDUCE_NONE)
            joined = extreme_in(merging, around);
        else if (!node_contains(around, merging->loop))
            is_conditional |= around->kind == NODE_IF || around->kind == NODE_SWITCH ||
                              node_has_construct(around, &(Construct){OMP_FOR | OMP_SECTIONS});
        is_by_one |= node_has_construct(around, &(Construct){OMP_SINGLE | OMP_MASTER});
    }
    if (node_is_target(value) && user->op == OP_NONE)
        return MERGE_RIGHT;
    if (is_conditional || joined == REDUCE_NONE)
        return MERGE_UNCLEAR;
    if (is_by_one || (joined == REDUCE_KEEP && node_bare(user->children[0])->kind == NODE_VARIABLE &&
                      node_has_construct(user, &(Construct){OMP_CRITICAL | OMP_ATOMIC})))
        return MERGE_WRONG;
    if (joined == REDUCE_KEEP)
        return node_bare(user->children[0])->kind == NODE_INDEX ? MERGE_RIGHT : MERGE_UNCLEAR;
    return compare_operators(merging->reduction, joined);
}

/* Freeing a buffer is no use of its contents. */
static void judge_uses(Merging *merging, const Node *node)
{
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    if (node->last <= merging->loop->last || (callee && g_str_equal(callee->name, "free")))
        return;
    Merge merge = node->kind == NODE_VARIABLE && node->variable == merging->variable
                      ? judge_use(merging, node)
                      : MERGE_RIGHT;
    if (merge > merging->worst) {
        merging->worst = merge;
        merging->culprit = node;
    }
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            judge_uses(merging, node->children[i]);
}

static const Variable *root_variable(const Node *access)
{
    while (access->count > 0 && access->kind != NODE_CALL)
        access = access->children[0];
    return access->variable;
}

/* Every thread would bring another first value into a sum or a product. */
static bool starts_neutral(const RaceQuery *race, const Group *group, Reduction reduction)
{
    const Variable *variable = group->object->variable;
    if (!variable || variable->is_thread_local || !type_is_scalar(variable->type) ||
        (reduction > REDUCE_PRODUCT && reduction != REDUCE_BIT_XOR))
        return true;
    Location at = location_of_object(race->query->state, group->object, variable->type);
    const Term *start = certainly(race->query, memory_peek(race->query->state, &at));
    return start && start->kind == TERM_CONSTANT && start->value == (reduction == REDUCE_PRODUCT);
}

/* A single partial result is joined alike by any operator. */
static bool has_two_partials(const RaceQuery *race, const Access *write)
{
    const LoopQuery *query = race->query;
    Terms *terms = query->terms;
    Term *runs = term_given(terms, query->iteration->guard, query->iteration->entry);
    Term *both = term_and(terms, term_and(terms, write->guard, second(query, runs)),
                          pair_order(query, &(Pair){write, write, ORDER_FORWARD, terms->yes}));
    return really_happens(
        query, term_and(terms, both,
                        term_and(terms, has_several_threads(race, UNDER), in_different_chunks(race, UNDER))));
}

void check_partial_results(RaceQuery *race, const Group *group, Reduction reduction, const Node *region)
{
    LoopQuery *query = race->query;
    const Event *write = first_access(group, true)->event;
    Merging merging = {
        query, group->object->variable, race->directive->statement, region, reduction, NULL, MERGE_RIGHT};
    if (!merging.variable && write->frame == query->target.frame)
        merging.variable = root_variable(write->node);
    if (merging.variable)
        judge_uses(&merging, region ? region : race->directive->function->body);
    const char *name = merging.variable ? merging.variable->name : query_text(query, write->node);
    if (merging.worst == MERGE_WRONG &&
        sure_reader_after(merging.loop, merging.variable) == merging.culprit && !race->is_obscured &&
        has_two_partials(race, first_access(group, true))) {
        Flaw *flaw =
            record_race(race, RACE_WRONG_REDUCTION, write,
                        query_printf(query,
                                     "each thread combines its own `%s` by %s, but here the threads' "
                                     "results are not combined by %s",
                                     name, reduction_name(reduction), reduction_name(reduction)));
        flaw->reason.at = flaw->reason.accesses[1] = query_excerpt(query, merging.culprit, false);
    } else if (merging.worst != MERGE_RIGHT || !merging.variable || !starts_neutral(race, group, reduction) ||
               !reader_after(query->state->usage, merging.loop, merging.variable)) {
        query_assume(query, ASSUME_PARTIALS_COMBINED, name);
    }
}
