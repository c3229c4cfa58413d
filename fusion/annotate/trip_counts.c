#include "fusion/annotate/trip_counts.h"

#include "frontend/ast/directive.h"

#include <math.h>
#include <string.h>

#define UNKNOWN_TRIPS 1000.0
#define SHORT_TRIPS 30.0

static bool is_outer_counter(const Node *node, const void *loop)
{
    for (const Node *outer = ((const Node *)loop)->parent; node->kind == NODE_VARIABLE && outer;
         outer = outer->parent)
        if (outer->kind == NODE_FOR && loop_counter(outer) == node->variable)
            return true;
    return false;
}

static bool moves_with(const Node *subscript, const Variable *counter)
{
    const Node *node = node_bare(subscript);
    if (node->kind == NODE_BINARY && node->op >= OP_ADD && node->op <= OP_MULTIPLY)
        return moves_with(node->children[0], counter) || moves_with(node->children[1], counter);
    return node->kind == NODE_VARIABLE && node->variable == counter;
}

/* The length of the shortest array of which every iteration takes another element. */
static double shortest_walked(const Survey *survey, const SizeReader *reader, const Node *node,
                              const Variable *counter)
{
    double length = INFINITY;
    if (!node)
        return length;
    if (node->kind == NODE_INDEX && node->type->size > 0 && moves_with(node->children[1], counter)) {
        double bytes = survey_range(survey, size_shown(reader, node->children[0])).high;
        length = bytes > 0 ? floor(bytes / (double)node->type->size) : length;
    }
    bool branches = node->kind == NODE_IF || node->kind == NODE_CONDITIONAL || node->kind == NODE_SWITCH ||
                    node->op == OP_AND || node->op == OP_OR;
    for (unsigned i = 0; i < (branches ? 1 : node->count); i++)
        length = fmin(length, shortest_walked(survey, reader, node->children[i], counter));
    return length;
}

Trips trips_of(const Survey *survey, const SizeReader *reader, const Node *loop)
{
    CountedLoop parts;
    if (!counted_loop(loop, &parts))
        return (Trips){1, SHORT_TRIPS, SHORT_TRIPS, 1, true};
    Size low = *size_shown(reader, parts.low), high = *size_shown(reader, parts.high);
    SizeRange span = type_is_integer(parts.low->type)
                         ? survey_range(survey, &(Size){SIZE_DIFFERENCE, .left = &high, .right = &low})
                         : (SizeRange){0, INFINITY};
    SizeRange step =
        parts.stride ? survey_range(survey, size_shown(reader, parts.stride)) : (SizeRange){1, 1};
    Trips trips = {.stride = fmax(fmin(fabs(step.low), fabs(step.high)), 1)};
    trips.most = fmin(fmax(ceil((span.high + parts.is_inclusive) / trips.stride), 0),
                      shortest_walked(survey, reader, loop->children[LOOP_BODY], loop_counter(loop)));
    trips.least = fmax(ceil((span.low + parts.is_inclusive) / fmax(fabs(step.high), trips.stride)), 0);
    trips.least = fmin(trips.least, trips.most);
    trips.is_short = (loop->loop && loop->loop->depth > 2) || node_find(parts.low, is_outer_counter, loop) ||
                     node_find(parts.high, is_outer_counter, loop);
    trips.likely = fmax(trips.least, fmin(trips.most, trips.is_short ? SHORT_TRIPS : UNKNOWN_TRIPS));
    return trips;
}

static bool is_not_literal(const Node *node, const void *unused)
{
    (void)unused;
    return node->kind == NODE_VARIABLE || node->kind == NODE_CALL;
}

static bool lies_in(const GPtrArray *nodes, const Node *outer)
{
    for (unsigned i = 0; nodes && i < nodes->len; i++)
        if (node_contains(outer, nodes->pdata[i]))
            return true;
    return false;
}

static bool follows_pointer(const Node *node, const void *variable)
{
    const Node *base = node->count > 0 && node->children[0] ? node_bare(node->children[0]) : NULL;
    return (node->kind == NODE_MEMBER || node->kind == NODE_INDEX || node->op == OP_DEREFERENCE) && base &&
           base->type->kind == TYPE_POINTER && (!variable || base->variable == variable);
}

/* The bounds of an inner loop are not evaluated if the outer one does not run. So in front of it, they may
 * follow no pointer that its own test does not, and may not divide by what could be 0. */
static bool is_unfit_outside(const Node *node, const void *data)
{
    const Node *outer = data;
    if (node->kind == NODE_VARIABLE)
        return node->variable->type->is_volatile || lies_in(node->variable->changes, outer) ||
               (node->variable->declaration && node_contains(outer, node->variable->declaration));
    if (node->kind == NODE_INDEX && node_find(node->children[1], is_not_literal, NULL))
        return true;
    if (follows_pointer(node, NULL)) {
        const Variable *pointer = node_bare(node->children[0])->variable;
        return !pointer || !node_find(outer->children[LOOP_TEST], follows_pointer, pointer);
    }
    if (node->kind == NODE_BINARY && (node->op == OP_DIVIDE || node->op == OP_REMAINDER))
        return node_find(node->children[1], is_not_literal, NULL) != NULL;
    return node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node->kind == NODE_BLOCK_VALUE ||
           node->kind == NODE_OPAQUE || node_is_step(node);
}

/* As the file spells it, on one line. NULL if a macro made it together with its neighbours. */
static char *bound_text(const Node *bound, const Node *loop, const Node *outer)
{
    const Node *whole = bound->parent;
    unsigned begin = bound->place.offset;
    if (bound->place.file != loop->place.file || begin >= bound->end || loop->from_macro ||
        bound->end - begin >= whole->end - whole->place.offset ||
        (loop != outer && node_find(bound, is_unfit_outside, outer)))
        return NULL;
    g_autofree char *text = g_strndup(bound->place.file->text + begin, bound->end - begin);
    if (strpbrk(text, "\"'\\#") || strstr(text, "/*") || strstr(text, "//"))
        return NULL;
    g_auto(GStrv) lines = g_regex_split_simple("\\s+", text, G_REGEX_RAW, 0);
    g_autofree char *line = g_strjoinv(" ", lines);
    NodeKind kind = bound->kind == NODE_CAST && bound->is_implicit ? bound->children[0]->kind : bound->kind;
    return g_strdup_printf(kind == NODE_BINARY || kind == NODE_CONDITIONAL ? "(%s)" : "%s", line);
}

char *span_text(const Node *loop, const Node *outer)
{
    CountedLoop parts;
    if (!counted_loop(loop, &parts) || !node_find(parts.high, is_not_literal, NULL))
        return NULL;
    g_autofree char *high = bound_text(parts.high, loop, outer);
    if (!high || !node_find(parts.low, is_not_literal, NULL))
        return g_steal_pointer(&high);
    g_autofree char *low = bound_text(parts.low, loop, outer);
    bool are_addresses = !type_is_integer(parts.low->type);
    /* A difference of integers could overflow where the loop does not. */
    return low ? g_strdup_printf("(%s%s - %s)", are_addresses ? "" : "(double)", high, low) : NULL;
}
