#include "analysis/facts/entry_values.h"

#include "analysis/facts/entry_uses.h"
#include "analysis/facts/libc_effects.h"
#include "analysis/facts/origins.h"
#include "frontend/ast/directive.h"

#include <string.h>

enum { MAX_STEPS = 6 }; /* through variables, calls and other arrays */

static const Node *loop_around(const Node *node)
{
    for (node = node->parent; node && !node_is_loop(node);)
        node = node->parent;
    return node;
}

static const Node *uncast(const Node *node)
{
    return node->kind == NODE_PAREN || node->kind == NODE_CAST ? uncast(node->children[0]) : node;
}

static const Node *user_of(const Node *node)
{
    const Node *user = node->parent;
    return user && (user->kind == NODE_PAREN || user->kind == NODE_CAST) ? user_of(user) : user;
}

static bool is_element(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_INDEX || node->op == OP_DEREFERENCE;
}

/* What the nearest plain assignment in front of it gave a local variable; or else the expression itself. */
static const Node *resolved(const Node *node)
{
    node = uncast(node);
    const GPtrArray *changes =
        node->kind == NODE_VARIABLE && variable_is_local(node->variable) ? node->variable->changes : NULL;
    for (unsigned i = changes ? changes->len : 0; i-- > 0;) {
        const Node *change = changes->pdata[i], *user = change->parent;
        if (change->last >= node->first)
            continue;
        user = user->kind == NODE_DECLARATIONS ? user->parent : user;
        return change->op == OP_NONE && stored_value(change) && user && user->kind != NODE_FOR
                   ? resolved(stored_value(change))
                   : node;
    }
    return node;
}

static bool is_negative(const Node *node)
{
    node = uncast(node);
    return node->op == OP_NEGATE || (node->kind == NODE_INTEGER && node->value < 0);
}

static bool changes_within(const Node *node, const void *loop)
{
    return node->kind == NODE_CALL ||
           (node->kind == NODE_VARIABLE && (!loop || node_changes(loop, node->variable)));
}

/* With the loop around it, or without one from call to call. */
static bool varies(const Node *node)
{
    const Node *loop = loop_around(node);
    while (loop && loop_around(loop))
        loop = loop_around(loop);
    return node_find(node, changes_within, loop) != NULL;
}

static bool is_random(const Node *call)
{
    const Function *callee = callee_of(call);
    return callee && library_find(callee) && strstr(callee->name, "rand");
}

static Repeats array_repeats(Usage *usage, const GPtrArray *uses, unsigned steps);
static Repeats value_repeats(Usage *usage, const Node *value, unsigned steps);

static Repeats result_repeats(Usage *usage, const Node *node, unsigned steps)
{
    Repeats found = node->kind == NODE_RETURN && node->children[0]
                        ? value_repeats(usage, node->children[0], steps)
                        : REPEATS_UNSEEN;
    for (unsigned i = 0; i < node->count && !node->type; i++) {
        Repeats inner = node->children[i] ? result_repeats(usage, node->children[i], steps) : REPEATS_UNSEEN;
        found = MAX(found, inner);
    }
    return found;
}

/* Whether the operation itself maps several operands to one result. A negative arm only marks a gap. */
static bool merges_values(const Node *value)
{
    const Function *callee = value->kind == NODE_CALL ? callee_of(value) : NULL;
    if (value->kind == NODE_CONDITIONAL)
        return !is_negative(value->children[1]) && !is_negative(value->children[value->count - 1]);
    if (callee && library_find(callee))
        return !g_str_has_prefix(callee->name, "ato") && !g_str_has_prefix(callee->name, "strto");
    return value->type->kind == TYPE_FLOAT || value->op == OP_DIVIDE || value->op == OP_REMAINDER ||
           value->op == OP_SHIFT_RIGHT || value->op == OP_BIT_AND || value->op == OP_NOT ||
           (value->op >= OP_LESS && value->op <= OP_OR);
}

/* A step that only some of the iterations with this use take, or one by a length that may be 0. */
static bool is_unsure_step(const Node *change, const Node *use)
{
    for (const Node *outer = change->parent; !node_contains(outer, use); outer = outer->parent)
        if (outer->kind == NODE_IF || outer->kind == NODE_SWITCH || outer->kind == NODE_CONDITIONAL ||
            node_is_loop(outer))
            return true;
    return change->kind == NODE_ASSIGN && change->op == OP_ADD && varies(change->children[1]);
}

/* Whether the loop around the variable's use changes it by such steps alone. */
static bool may_stay(const Node *use)
{
    const Node *loop = loop_around(use);
    const GPtrArray *changes = loop && use->kind == NODE_VARIABLE ? use->variable->changes : NULL;
    bool has_step = false;
    for (unsigned i = 0; changes && i < changes->len; i++) {
        const Node *change = changes->pdata[i],
                   *start = loop->kind == NODE_FOR ? loop->children[LOOP_START] : NULL;
        if (!node_contains(loop, change) || (start && node_contains(start, change)))
            continue;
        if (!is_unsure_step(change, use))
            return false;
        has_step = true;
    }
    return has_step;
}

static Repeats value_repeats(Usage *usage, const Node *value, unsigned steps)
{
    value = resolved(value);
    if (steps == 0 || !value->type || !varies(value))
        return REPEATS_UNSEEN;
    if (value->kind == NODE_CALL && is_random(value))
        return REPEATS_BY_CHANCE;
    if (is_element(value, NULL) && type_is_integer(value->type))
        return steps > MAX_STEPS / 2 ? array_repeats(usage, entry_uses(usage, value), MAX_STEPS / 2)
                                     : REPEATS_UNSEEN;
    const Function *callee = value->kind == NODE_CALL ? callee_of(value) : NULL;
    Repeats found = merges_values(value) || may_stay(value) ? REPEATS_LIKELY : REPEATS_UNSEEN;
    if (callee && callee->body)
        found = result_repeats(usage, callee->body, steps / 2);
    for (unsigned i = value->kind == NODE_CALL || value->kind == NODE_CONDITIONAL; i < value->count; i++) {
        Repeats inner = value->children[i]
                            ? value_repeats(usage, value->children[i], steps - (steps > 1 || callee))
                            : REPEATS_UNSEEN;
        found = MAX(found, inner);
    }
    return found;
}

/* The assignment that stores to the element, or NULL. */
static const Node *store_to(const Node *use)
{
    return use->kind != NODE_LIST && use->kind != NODE_CALL && node_is_target(use) &&
                   use->parent->kind == NODE_ASSIGN
               ? use->parent
               : NULL;
}

/* The variable that is all of the element's subscript, or NULL. */
static const Variable *plain_subscript(const Node *element)
{
    element = uncast(element);
    const Node *index = element->kind == NODE_INDEX ? uncast(element->children[1]) : NULL;
    return index && index->kind == NODE_VARIABLE ? index->variable : NULL;
}

/* `a[i] = b[i]` */
static bool copies_in_place(const Node *store)
{
    return plain_subscript(store->children[0]) &&
           plain_subscript(store->children[0]) == plain_subscript(store->children[1]);
}

/* Another store to the array in the same block, whose value is a variable if the store's own is not. */
static bool is_in_swap(const GPtrArray *uses, const Node *store)
{
    bool is_saved = uncast(store->children[1])->kind == NODE_VARIABLE;
    for (unsigned i = 0; i < uses->len; i++) {
        const Node *other = store_to(uses->pdata[i]);
        if (other && other != store && other->parent == store->parent && store->parent->kind != NODE_IF &&
            (is_saved || uncast(other->children[1])->kind == NODE_VARIABLE))
            return true;
    }
    return false;
}

/* `a[i] = a[j]`, other than as the first of the two stores of a swap. */
static bool copies_entry(const GPtrArray *uses, const Node *store)
{
    return store->op == OP_NONE && g_ptr_array_find((GPtrArray *)uses, uncast(store->children[1]), NULL) &&
           !copies_in_place(store) && !is_in_swap(uses, store);
}

static bool has_equal_items(const Node *list)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < list->count; i++) {
        const Node *item = uncast(item_value(list->children[i]));
        if (item->kind == NODE_INTEGER && !g_hash_table_add(seen, GSIZE_TO_POINTER((gsize)item->value)))
            return true;
    }
    return list->type->count > (int64_t)list->count + !g_hash_table_contains(seen, NULL);
}

/* Whether the store's function has got to the other store before, itself or by a call. */
static bool comes_after(const Node *store, const Node *other)
{
    const Node *own = top_node_of(store), *root = top_node_of(other);
    const GPtrArray *calls = root != own && root->function ? root->function->calls : NULL;
    for (unsigned i = 0; calls && i < calls->len; i++)
        if (top_node_of(calls->pdata[i]) == own && ((const Node *)calls->pdata[i])->last < store->first)
            return true;
    return root == own && other->last < store->first;
}

/* Whether a loop has stored varying values before. */
static bool follows_fill(const GPtrArray *uses, const Node *store)
{
    for (unsigned i = 0; i < uses->len; i++) {
        const Node *other = store_to(uses->pdata[i]);
        if (other && comes_after(store, other) && loop_around(other) && varies(other->children[1]))
            return true;
    }
    return false;
}

typedef enum { SETS_NOTHING, SETS_ALL_ALIKE, SETS_VALUES } Setting;

static Setting setting_of(const Node *use)
{
    const Node *store = store_to(use), *call = use->parent;
    if (use->kind == NODE_LIST)
        return has_equal_items(use) ? SETS_ALL_ALIKE : SETS_VALUES;
    if (use->kind == NODE_CALL)
        return SETS_ALL_ALIKE;
    if (store)
        return store->op != OP_NONE || varies(store->children[1])       ? SETS_VALUES
               : loop_around(store) && !is_negative(store->children[1]) ? SETS_ALL_ALIKE
                                                                        : SETS_NOTHING;
    if (type_is_integer(use->type))
        return node_is_target(use) || call->op == OP_ADDRESS ? SETS_VALUES : SETS_NOTHING;
    const Function *callee = callee_of(call);
    if (!callee || !library_find(callee))
        return SETS_VALUES;
    if (call->children[1] != use || !library_writes(call, 0))
        return SETS_NOTHING;
    return g_str_has_suffix(callee->name, "memset") ? SETS_ALL_ALIKE : SETS_VALUES;
}

/* A single element that is set after the others, or a constant that only some get. */
static bool is_patch(const GPtrArray *uses, const Node *store)
{
    const Node *value = store->children[1], *loop = loop_around(store), *branch = store->parent;
    if (store->op != OP_NONE || is_negative(value) || (loop && varies(value)))
        return false;
    while (loop && branch != loop && branch->kind != NODE_IF)
        branch = branch->parent;
    return (loop && branch != loop) || follows_fill(uses, store);
}

/* `a[i + 1] = a[i] + length` or `a[i + 1] += a[i]`, which stays as it was wherever a length is 0. */
static bool is_running_total(const GPtrArray *uses, const Node *store)
{
    const Node *value = resolved(store->children[1]);
    if (store->op == OP_ADD)
        return g_ptr_array_find((GPtrArray *)uses, value, NULL);
    for (unsigned i = 0; value->kind == NODE_BINARY && value->op == OP_ADD && i < 2; i++)
        if (g_ptr_array_find((GPtrArray *)uses, resolved(value->children[i]), NULL) &&
            varies(value->children[1 - i]))
            return true;
    return false;
}

static Repeats store_repeats(Usage *usage, const GPtrArray *uses, const Node *store, unsigned steps)
{
    const Node *value = store->children[1];
    if (is_running_total(uses, store))
        return REPEATS_LIKELY;
    if (g_ptr_array_find((GPtrArray *)uses, resolved(value), NULL))
        return copies_entry(uses, store) ? REPEATS_LIKELY : REPEATS_UNSEEN;
    Repeats found = value_repeats(usage, value, steps);
    return found == REPEATS_UNSEEN && (is_patch(uses, store) || merges_values(store)) ? REPEATS_LIKELY
                                                                                      : found;
}

/* Equal values only clear the array if others are stored too. */
static Repeats array_repeats(Usage *usage, const GPtrArray *uses, unsigned steps)
{
    bool is_set[SETS_VALUES + 1] = {false};
    Repeats found = REPEATS_UNSEEN;
    for (unsigned i = 0; i < uses->len && found != REPEATS_BY_CHANCE; i++) {
        const Node *store = store_to(uses->pdata[i]);
        Repeats own = store ? store_repeats(usage, uses, store, steps) : REPEATS_UNSEEN;
        is_set[setting_of(uses->pdata[i])] = true;
        found = MAX(found, own);
    }
    return is_set[SETS_ALL_ALIKE] && !is_set[SETS_VALUES] ? MAX(found, REPEATS_LIKELY) : found;
}

static bool reads_element(const Node *bound)
{
    bound = resolved(bound);
    return bound->kind == NODE_BINARY ? reads_element(bound->children[0]) : is_element(bound, NULL);
}

bool is_compressed_row(const Node *loop)
{
    const Node *start = loop->kind == NODE_FOR ? loop->children[LOOP_START] : NULL;
    const Node *test = start && loop->children[LOOP_TEST] ? uncast(loop->children[LOOP_TEST]) : NULL;
    start = start && start->kind == NODE_DECLARATIONS && start->count > 0 ? start->children[0] : start;
    return test && test->kind == NODE_BINARY && stored_value(start) && reads_element(stored_value(start)) &&
           reads_element(test->children[1]);
}

static bool is_column(const Node *use)
{
    const Node *loop = loop_around(use);
    return use->kind == NODE_INDEX && loop && loop->loop && loop->loop->counters->len > 0 &&
           is_compressed_row(loop) && uncast(use->children[1])->variable == loop->loop->counters->pdata[0];
}

static bool sets_anew(const Node *node, const void *array)
{
    return node->kind == NODE_ASSIGN && node->op == OP_NONE &&
           is_element(node_unwrapped(node->children[0]), NULL) && node_origin(node->children[0]) == array &&
           !node_mentions(node->children[1], array);
}

/* Whether the element counts something, or is updated under mutual exclusion. */
static bool is_bin(const Node *element)
{
    const Node *update = element->parent, *loop = loop_around(element);
    if (!loop || !node_is_target(element) || node_find(loop, sets_anew, node_origin(element)))
        return false;
    for (const Node *outer = update; outer != loop; outer = outer->parent)
        if (node_has_construct(outer, &(Construct){OMP_ATOMIC | OMP_CRITICAL}))
            return true;
    const Node *value = update->kind == NODE_ASSIGN ? uncast(update->children[1]) : NULL;
    if (value && update->op == OP_NONE)
        value = value->op == OP_ADD ? uncast(value->children[1]) : value;
    return !value || (value->kind == NODE_INTEGER && (update->op == OP_NONE || update->op == OP_ADD));
}

static bool is_key(const Node *value, unsigned steps)
{
    const Node *user = user_of(value);
    if (!user || steps == 0)
        return false;
    if (user->kind == NODE_INDEX)
        return node_contains(user->children[1], value) && is_bin(user);
    if (user->kind == NODE_BINARY && (user->op == OP_ADD || user->op == OP_SUBTRACT))
        return is_key(user, steps);
    const Variable *copy = user->kind == NODE_DECLARE ? user->variable
                           : user->kind == NODE_ASSIGN && node_contains(user->children[1], value)
                               ? uncast(user->children[0])->variable
                               : NULL;
    for (unsigned i = 0; copy && copy->uses && i < copy->uses->len; i++)
        if (resolved(copy->uses->pdata[i]) == uncast(stored_value(user)) &&
            is_key(copy->uses->pdata[i], steps - 1))
            return true;
    return false;
}

/* Whether the counter of the loop around the store is its value, and also chooses its element. */
static bool numbers_element(const Node *store)
{
    const Node *loop = loop_around(store);
    const Variable *counter = uncast(store->children[1])->variable;
    return loop && loop->loop && g_ptr_array_find(loop->loop->counters, counter, NULL) &&
           node_mentions(store->children[0], counter);
}

/* Whether the array is set to `p[i] = i`, and otherwise only numbered, copied or swapped. */
static bool is_arranged(const GPtrArray *uses)
{
    bool is_set = false;
    for (unsigned i = 0; i < uses->len; i++) {
        const Node *use = uses->pdata[i], *store = store_to(use);
        const Function *variadic = use->parent->kind == NODE_CALL ? callee_of(use->parent) : NULL;
        if (setting_of(use) != SETS_VALUES || (variadic && variadic->body))
            continue;
        if (!store || store->op != OP_NONE)
            return false;
        if (numbers_element(store))
            is_set |= uncast(store->children[1])->variable == plain_subscript(store->children[0]);
        else if (!g_ptr_array_find((GPtrArray *)uses, resolved(store->children[1]), NULL) ||
                 !(copies_in_place(store) || is_in_swap(uses, store)))
            return false;
    }
    return is_set;
}

/* How the entries are made says more than what they are used for. */
Repeats entry_repeats(Usage *usage, const Node *entry, const Node *loop)
{
    g_autoptr(GPtrArray) uses = related_uses(usage, entry, loop);
    Repeats found = array_repeats(usage, uses, MAX_STEPS);
    if (is_arranged(uses))
        return found;
    for (unsigned i = 0; i < uses->len && found == REPEATS_UNSEEN; i++)
        if (is_key(uses->pdata[i], 2) || (is_column(uses->pdata[i]) && !is_compressed_row(loop)))
            found = REPEATS_LIKELY;
    return found;
}

bool holds_totals(Usage *usage, const Node *entry)
{
    const GPtrArray *uses = entry_uses(usage, entry);
    for (unsigned i = 0; i < uses->len; i++)
        if (store_to(uses->pdata[i]) && is_running_total(uses, store_to(uses->pdata[i])))
            return true;
    return false;
}

bool lists_counters(Usage *usage, const Node *entry)
{
    const GPtrArray *uses = entry_uses(usage, entry);
    for (unsigned i = 0; i < uses->len; i++) {
        const Node *store = store_to(uses->pdata[i]), *loop = store ? loop_around(store) : NULL;
        if (loop && loop->loop &&
            g_ptr_array_find(loop->loop->counters, uncast(store->children[1])->variable, NULL))
            return true;
    }
    return false;
}

/* Of the last value of a counter that is compared with a constant. */
static Wide greatest_count(const Node *variable)
{
    for (const Node *loop = loop_around(variable); loop; loop = loop_around(loop)) {
        const Node *test = loop->children[LOOP_TEST] ? uncast(loop->children[LOOP_TEST]) : NULL;
        if (test && (test->op == OP_LESS || test->op == OP_LESS_EQUAL) &&
            uncast(test->children[0])->variable == variable->variable &&
            uncast(test->children[1])->kind == NODE_INTEGER)
            return uncast(test->children[1])->value - (test->op == OP_LESS);
    }
    return -1;
}

static Wide greatest_value(const Node *value, unsigned steps)
{
    value = resolved(value);
    if (value->kind == NODE_INTEGER || value->kind == NODE_VARIABLE)
        return value->kind == NODE_INTEGER ? value->value : greatest_count(value);
    if (value->kind == NODE_CALL)
        return is_random(value) && type_is_integer(value->type) ? G_MAXINT32 : -1;
    if (value->kind != NODE_BINARY || steps == 0)
        return -1;
    Wide left = greatest_value(value->children[0], steps - 1),
         right = greatest_value(value->children[1], steps - 1);
    if (value->op == OP_REMAINDER || value->op == OP_BIT_AND)
        return right <= 0 ? -1
               : left < 0 ? right - (value->op == OP_REMAINDER)
                          : MIN(left, right - (value->op == OP_REMAINDER));
    if (left < 0 || right < 0 || MAX(left, right) > G_MAXUINT32)
        return -1;
    return value->op == OP_ADD ? left + right : value->op == OP_MULTIPLY ? left * right : -1;
}

Wide greatest_entry(Usage *usage, const Node *entry)
{
    const GPtrArray *uses = entry_uses(usage, entry);
    Wide greatest = -1;
    for (unsigned i = 0; i < uses->len; i++) {
        const Node *use = uses->pdata[i], *store = store_to(use);
        for (unsigned j = 0; j < (use->kind == NODE_LIST ? use->count : store && store->op == OP_NONE); j++) {
            Wide value = greatest_value(store ? store->children[1] : item_value(use->children[j]), MAX_STEPS);
            greatest = MAX(greatest, value);
        }
    }
    return greatest;
}
