/* Statements and conditions. The ways through a branch are kept apart until the next loop, as long as they
 * are few. */
#include "analysis/extents/walk.h"
#include "frontend/ast/operand.h"

#include "analysis/term/term.h"

enum { MAX_WAYS = 8, EXACT_PASSES = 2, MAX_PASSES = 24 };

static void walk_statement(Walk *walk, Ways *ways, const Node *node);

static Ways *ways_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Way));
}

static Way *way_at(const Ways *ways, unsigned at)
{
    return &g_array_index(ways, Way, at);
}

static bool include_way(Way *way, const Way *other, bool widens)
{
    if (way->zone.is_empty || other->zone.is_empty) {
        *way = other->zone.is_empty ? *way : *other;
        return !other->zone.is_empty;
    }
    bool has_grown = zone_join(&way->zone, &other->zone, widens);
    bool keeps_pivot = way->pivot == other->pivot && way->scanned == other->scanned;
    unsigned sentinels = keeps_pivot ? way->sentinels & other->sentinels : 0;
    has_grown |= sentinels != way->sentinels || (way->pivot && !keeps_pivot);
    way->sentinels = sentinels;
    way->pivot = keeps_pivot ? way->pivot : 0;
    for (unsigned i = 0; i < ZONE_SLOTS; i++) {
        int8_t into = way->into[i];
        if (into != other->into[i] && other->into[i] != INTO_NOTHING)
            into = (int8_t)(into == INTO_NOTHING ? other->into[i] : INTO_UNKNOWN);
        uint8_t stops = keeps_pivot ? way->stops[i] & other->stops[i] : 0;
        has_grown |= into != way->into[i] || stops != way->stops[i];
        way->into[i] = into;
        way->stops[i] = stops;
    }
    return has_grown;
}

void way_join(Way *way, const Way *other)
{
    include_way(way, other, false);
}

static void add_way(Ways *ways, const Way *way)
{
    if (ways->len == MAX_WAYS)
        way_join(way_at(ways, MAX_WAYS - 1), way);
    else if (!way->zone.is_empty)
        g_array_append_vals(ways, way, 1);
}

static void move_ways(Ways *to, Ways *from)
{
    for (unsigned i = 0; i < from->len; i++)
        add_way(to, way_at(from, i));
    g_array_set_size(from, 0);
}

/* Joins them all into one, and leaves none. */
static void gather(Ways *ways, Way *all)
{
    all->zone.is_empty = true;
    for (unsigned i = 0; i < ways->len; i++)
        way_join(all, way_at(ways, i));
    g_array_set_size(ways, 0);
}

static unsigned slots_for(const Walk *walk, const Type *type)
{
    return type->element && walk->extents->stride != NO_STRIDE ? 2 : 1;
}

unsigned new_slot(Walk *walk, Way *way, const Type *type)
{
    unsigned slot = walk->slot_count;
    if (!type_is_scalar(type) || type->is_volatile || slot + slots_for(walk, type) > ZONE_SLOTS)
        return 0;
    for (unsigned i = 0; i < slots_for(walk, type); i++)
        walk->types[walk->slot_count++] = type_is_integer(type) ? type : NULL;
    Value unset = value_unknown();
    unset.into = INTO_NOTHING;
    set_slot(walk, way, slot, type, &unset);
    return slot;
}

static void assume_less(Way *holds, Way *fails, Form left, Form right)
{
    zone_assume(&holds->zone, form_plus(left, 1), right);
    zone_assume(&fails->zone, right, left);
}

static void assume_equal(Way *holds, Way *fails, Form left, Form right)
{
    zone_assume(&holds->zone, left, right);
    zone_assume(&holds->zone, right, left);
    if (zone_shows(&fails->zone, left, right))
        zone_assume(&fails->zone, form_plus(left, 1), right);
    else if (zone_shows(&fails->zone, right, left))
        zone_assume(&fails->zone, form_plus(right, 1), left);
}

static bool is_comparison(const Node *node)
{
    return node->kind == NODE_BINARY && node->op >= OP_LESS && node->op <= OP_NOT_EQUAL;
}

/* With `ties`, the way on which `<=` or `>=` holds by equality goes there, which is what a swap's two stores
 * hang on. */
static void compare(Walk *walk, const Node *node, Way *holds, Way *fails, Way *ties)
{
    Value sides[] = {walk_value(walk, holds, node->children[0]), walk_value(walk, holds, node->children[1])};
    *fails = *holds;
    const Type *type = node->children[0]->type;
    bool are_comparable = type->element ? sides[0].into >= 0 && sides[0].into == sides[1].into &&
                                              node->children[1]->type->element
                                        : type_is_integer(type) && type_is_integer(node->children[1]->type);
    bool is_swapped = node->op == OP_GREATER || node->op == OP_LESS_EQUAL;
    bool is_strict = node->op == OP_LESS || node->op == OP_GREATER;
    const Value *left = &sides[is_swapped], *right = &sides[!is_swapped];
    if (is_strict)
        sentinels_on_test(holds, fails, left, right);
    if (!are_comparable)
        return;
    Form a = exact_form(left), b = exact_form(right);
    if (node->op == OP_EQUAL || node->op == OP_NOT_EQUAL)
        assume_equal(node->op == OP_EQUAL ? holds : fails, node->op == OP_EQUAL ? fails : holds, a, b);
    else
        assume_less(is_strict ? holds : fails, is_strict ? fails : holds, a, b);
    if (ties && holds->pivot && (node->op == OP_LESS_EQUAL || node->op == OP_GREATER_EQUAL)) {
        *ties = *holds;
        assume_less(holds, ties, b, a);
    }
}

static void split(Walk *walk, const Way *way, const Node *test, Ways *holds, Ways *fails)
{
    test = node_unwrapped(test);
    if (test->kind == NODE_UNARY && test->op == OP_NOT) {
        split(walk, way, test->children[0], fails, holds);
    } else if (test->kind == NODE_BINARY && (test->op == OP_AND || test->op == OP_OR)) {
        g_autoptr(GArray) open = ways_new();
        split(walk, way, test->children[0], test->op == OP_AND ? open : holds,
              test->op == OP_AND ? fails : open);
        for (unsigned i = 0; i < open->len; i++)
            split(walk, way_at(open, i), test->children[1], holds, fails);
    } else {
        g_autofree Way *parts = g_new(Way, 3);
        unsigned slots = walk->slot_count;
        parts[0] = parts[1] = parts[2] = *way;
        parts[2].zone.is_empty = true;
        if (is_comparison(test)) {
            compare(walk, test, &parts[0], &parts[1], test->parent->kind == NODE_IF ? &parts[2] : NULL);
        } else {
            Value value = walk_value(walk, &parts[0], test);
            parts[1] = parts[0];
            if (type_is_integer(test->type))
                assume_equal(&parts[1], &parts[0], exact_form(&value), form_constant(0));
        }
        walk->slot_count = slots;
        add_way(holds, &parts[0]);
        add_way(fails, &parts[1]);
        add_way(holds, &parts[2]);
    }
}

void walk_test(Walk *walk, const Way *way, const Node *test, Way *holds, Way *fails)
{
    g_autoptr(GArray) yes = ways_new(), no = ways_new();
    split(walk, way, test, yes, no);
    gather(yes, holds);
    gather(no, fails);
}

/* Leaves the ways on which the test holds, and adds the others to `fails`. */
static void filter(Walk *walk, Ways *ways, const Node *test, Ways *fails)
{
    g_autoptr(GArray) holds = ways_new();
    for (unsigned i = 0; test && i < ways->len; i++)
        split(walk, way_at(ways, i), test, holds, fails);
    if (test)
        g_array_set_size(ways, 0);
    move_ways(ways, holds);
}

/* The ways are joined where the body begins, behind the test, so that the invariant need not hold for those
 * that leave. */
static void walk_loop(Walk *walk, Ways *ways, const Node *loop)
{
    Activation *own = walk->activation;
    g_autoptr(GArray) skips = ways_new(), breaks = ways_new(), continues = ways_new();
    Ways *outer[] = {own->breaks, own->continues};
    g_autofree Way *head = g_new0(Way, 2);
    Way *next = head + 1;
    walk_statement(walk, ways, loop->children[LOOP_START]);
    for (unsigned i = 0; i < ways->len; i++)
        begin_merge(walk, way_at(ways, i), loop);
    if (loop->kind != NODE_DO)
        filter(walk, ways, loop->children[LOOP_TEST], skips);
    gather(ways, head);
    own->breaks = breaks;
    own->continues = continues;
    for (unsigned passes = 0; !walk->has_failed; passes++) {
        *next = *head;
        zone_close(&next->zone);
        add_way(ways, next);
        g_array_set_size(breaks, 0);
        walk_statement(walk, ways, loop->children[LOOP_BODY]);
        move_ways(ways, continues);
        walk_statement(walk, ways, loop->children[LOOP_STEP]);
        filter(walk, ways, loop->children[LOOP_TEST], breaks);
        gather(ways, next);
        if (!include_way(head, next, passes >= EXACT_PASSES))
            break;
        walk->has_failed |= passes == MAX_PASSES;
    }
    own->breaks = outer[0];
    own->continues = outer[1];
    move_ways(breaks, skips);
    gather(breaks, next);
    add_way(ways, next);
}

static void walk_simple(Walk *walk, Way *way, const Node *node)
{
    const Function *function = walk->activation->function;
    const Node *source = node->type ? node : node->children[0];
    if (node->kind == NODE_DECLARE && !variable_is_local(node->variable))
        return;
    Value value = source ? walk_value(walk, way, source) : value_unknown();
    if (node->kind == NODE_DECLARE) {
        walk->has_failed |= node->variable->is_unusual;
        value = source ? converted(walk, way, value, source->type, node->variable->type) : value;
        value.into = source ? value.into : INTO_NOTHING;
        set_variable(walk, way, node->variable, &value);
    } else if (node->kind == NODE_RETURN && source && walk->activation->result) {
        value = converted(walk, way, value, source->type, function->result);
        set_slot(walk, way, walk->activation->result, function->result, &value);
    }
}

static void walk_each_way(Walk *walk, Ways *ways, const Node *node)
{
    unsigned slots = walk->slot_count;
    for (unsigned i = ways->len; i-- > 0; walk->slot_count = slots) {
        walk_simple(walk, way_at(ways, i), node);
        if (way_at(ways, i)->zone.is_empty)
            g_array_remove_index(ways, i);
    }
}

static bool touches_memory(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL || node->kind == NODE_INDEX || node->kind == NODE_MEMBER ||
           node->op == OP_DEREFERENCE;
}

static bool changes_copy(const Node *node, const void *data)
{
    const Directive *task = data;
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    return variable && node_is_target(node) && !directive_item(task, variable, SHARING_SHARED) &&
           !(variable->declaration && node_contains(task->statement, variable->declaration));
}

/* Unless they race, tasks do what their statements would in place, but for what they write to their own
 * copies. */
static bool runs_as_plain_code(const Node *node)
{
    for (const Directive *directive = node->directive; directive; directive = directive->inner)
        if ((directive->constructs & ~(unsigned)(OMP_TASK | OMP_TASKWAIT | OMP_TASKGROUP)) ||
            unmodelled_part(directive) ||
            (directive->constructs == OMP_TASK && node_find(node, changes_copy, directive)))
            return false;
    for (unsigned i = 0; operand_code(node, i); i++)
        if (node_find(operand_code(node, i), touches_memory, NULL))
            return false;
    return true;
}

static void walk_statement(Walk *walk, Ways *ways, const Node *node)
{
    Activation *own = walk->activation;
    walk->has_failed |= node && !runs_as_plain_code(node);
    if (!node || ways->len == 0 || walk->has_failed || node->kind == NODE_EMPTY)
        return;
    if (node->kind == NODE_BLOCK || node->kind == NODE_DECLARATIONS) {
        for (unsigned i = 0; i < node->count; i++)
            walk_statement(walk, ways, node->children[i]);
    } else if (node->kind == NODE_IF) {
        g_autoptr(GArray) others = ways_new();
        filter(walk, ways, node->children[0], others);
        walk_statement(walk, ways, node->children[1]);
        walk_statement(walk, others, node->children[2]);
        move_ways(ways, others);
    } else if (node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_DO) {
        walk_loop(walk, ways, node);
    } else if ((node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) && own->breaks) {
        move_ways(node->kind == NODE_BREAK ? own->breaks : own->continues, ways);
    } else if (node->kind == NODE_DECLARE || node->kind == NODE_RETURN ||
               (node->type && node->kind < NODE_BLOCK)) {
        walk_each_way(walk, ways, node);
        if (node->kind == NODE_RETURN)
            move_ways(own->returns, ways);
    } else {
        walk->has_failed = true;
    }
}

static bool takes_address(const Node *node, const void *variable)
{
    return node->kind == NODE_VARIABLE && node->variable == variable &&
           lvalue_extent(node)->parent->op == OP_ADDRESS;
}

static void give_slot(Walk *walk, Way *way, const Variable *variable)
{
    const Activation *own = walk->activation;
    if (variable_is_local(variable) && !node_find(own->function->body, takes_address, variable))
        g_hash_table_insert(own->slots, (void *)variable,
                            GUINT_TO_POINTER(new_slot(walk, way, variable->type)));
}

static void give_slots(Walk *walk, Way *way, const Node *node)
{
    const Variable *cursors[3];
    if (node->kind == NODE_DECLARE)
        give_slot(walk, way, node->variable);
    if (merge_cursors(node, cursors)) {
        unsigned slot = new_slot(walk, way, cursors[0]->type);
        walk->types[slot] = NULL; /* it need not fit any */
        g_hash_table_insert(walk->activation->slots, (void *)node, GUINT_TO_POINTER(slot));
    }
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            give_slots(walk, way, node->children[i]);
}

/* Nothing is kept of the slots from this one on, so that they do not hold up a loop's invariant. */
static void release_slots(Walk *walk, Way *way, unsigned first)
{
    for (unsigned slot = first; slot < walk->slot_count; slot++) {
        zone_assign(&way->zone, slot, (Form){0});
        way->stops[slot] = 0;
    }
    if (way->pivot >= first)
        way->pivot = way->sentinels = 0;
    walk->slot_count = first;
}

Value walk_body(Walk *walk, Way *way, const Function *function, const Value *arguments)
{
    g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) ways = ways_new(), returns = ways_new();
    Activation own = {walk->activation, function, slots, new_slot(walk, way, function->result),
                      .returns = returns};
    unsigned first = walk->slot_count;
    walk->activation = &own;
    walk->has_failed |= function->is_damaged || (function->lengths && function->lengths->count > 0);
    for (unsigned i = 0; i < function->parameters->len; i++) {
        Value argument = arguments[i];
        argument.is_element = false;
        give_slot(walk, way, function->parameters->pdata[i]);
        set_variable(walk, way, function->parameters->pdata[i], &argument);
    }
    give_slots(walk, way, function->body);
    add_way(ways, way);
    walk_statement(walk, ways, function->body);
    move_ways(returns, ways);
    gather(returns, way);
    release_slots(walk, way, first);
    walk->activation = own.caller;
    return own.result ? slot_value(walk, way, own.result, function->result) : value_unknown();
}
