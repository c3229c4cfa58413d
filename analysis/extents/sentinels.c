/* Hoare's partition keeps its scans within the range by the data alone: the pivot's own element stops the
 * first scans, and each swap puts an element that stopped one scan in the way of the same scan. So one index
 * is kept for each kind, at which the array holds a value that is not below the pivot, or not above it. Only
 * `<` and `>` are reasoned about, so NaNs do no harm. */
#include "analysis/extents/walk.h"

enum { ALL_KINDS = (1 << SENTINEL_KINDS) - 1 };

static bool is_before(const Way *way, Form left, Form right)
{
    return zone_shows(&way->zone, form_plus(left, 1), right);
}

static void place_sentinel(Way *way, unsigned kind, Form index)
{
    zone_assign(&way->zone, SLOT_SENTINELS + kind, index);
    way->sentinels |= 1U << kind;
}

void sentinels_on_read(const Way *way, const Value *pointer, Value *value)
{
    value->index = exact_form(pointer);
    value->is_element = pointer->into >= 0 && value->index.divisor != 0;
    value->into = value->is_element ? pointer->into : INTO_UNKNOWN;
    for (unsigned kind = 0; kind < SENTINEL_KINDS && pointer->into == way->scanned; kind++) {
        Form sentinel = form_slot(SLOT_SENTINELS + kind);
        if (zone_shows(&way->zone, value->index, sentinel) && zone_shows(&way->zone, sentinel, value->index))
            value->stops |= way->sentinels & (1U << kind);
    }
}

void sentinels_on_write(Way *way, const Value *pointer, const Value *value)
{
    Form index = value ? exact_form(pointer) : (Form){0};
    for (unsigned kind = 0; kind < SENTINEL_KINDS && way->pivot && pointer->into == way->scanned; kind++) {
        Form sentinel = form_slot(SLOT_SENTINELS + kind);
        if (value && (value->stops & (1U << kind)))
            place_sentinel(way, kind, index);
        else if (!is_before(way, index, sentinel) && !is_before(way, sentinel, index))
            way->sentinels &= ~(1U << kind);
    }
}

static bool is_scan_against(const Node *node, const void *variable)
{
    const Node *test = node_is_loop(node) ? node->children[LOOP_TEST] : NULL;
    return test && node_mentions(test, variable);
}

void sentinels_on_assignment(const Walk *walk, Way *way, const Variable *variable, unsigned slot,
                             const Value *value)
{
    bool begins = value->is_element && node_find(walk->activation->function->body, is_scan_against, variable);
    way->stops[slot] = (uint8_t)value->stops;
    if (!begins && slot != way->pivot)
        return;
    for (unsigned i = 0; i < ZONE_SLOTS; i++)
        way->stops[i] = begins && i == slot ? ALL_KINDS : 0;
    way->sentinels = 0;
    way->pivot = begins ? slot : 0;
    way->scanned = value->into;
    for (unsigned kind = 0; kind < SENTINEL_KINDS && begins; kind++)
        place_sentinel(way, kind, value->index);
}

static bool is_assignment(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_ASSIGN;
}

bool may_change_pivot(const Node *expression)
{
    return node_find(expression, is_assignment, NULL) != NULL;
}

void sentinels_on_test(Way *holds, Way *fails, const Value *left, const Value *right)
{
    const Value *element = right->is_pivot ? left : right;
    if (left->is_pivot == right->is_pivot || !element->is_element || !holds->pivot ||
        element->into != holds->scanned)
        return;
    unsigned kind = right->is_pivot ? NOT_BELOW : NOT_ABOVE;
    Form sentinel = form_slot(SLOT_SENTINELS + kind), index = element->index;
    if ((holds->sentinels & (1U << kind)) && zone_shows(&holds->zone, index, sentinel))
        zone_assume(&holds->zone, form_plus(index, 1), sentinel);
    else if ((holds->sentinels & (1U << kind)) && zone_shows(&holds->zone, sentinel, index))
        zone_assume(&holds->zone, form_plus(sentinel, 1), index);
    place_sentinel(fails, kind, index);
}
