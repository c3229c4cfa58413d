/* What an audit needs to know of a loop: how to recognise it after a tool has rewritten the file, where its
 * parts end, and whether any compiler could get around its dependence. */
#include "fusion/audit/originals.h"

enum { SIGNATURE_BYTES = 64 };

static void mark(guint8 *bits, const char *name, const char *use)
{
    guint32 bit =
        ((g_str_hash(name) * 2654435761U + g_str_hash(use)) * 2654435761U >> 16) % (SIGNATURE_BYTES * 8);
    bits[bit / 8] |= (guint8)(1U << bit % 8);
}

static const Node *array_of(const Node *node)
{
    for (node = node_bare(node); node->kind == NODE_INDEX;)
        node = node_bare(node->children[0]);
    return node;
}

/* Tools respell bounds and steps, move declarations and fold constants, but keep the names. */
static void mark_names(guint8 *bits, const Node *node, const char *array)
{
    if (!node)
        return;
    const char *name = node->variable   ? node->variable->name
                       : node->function ? node->function->name
                       : node->field    ? node->field->name
                                        : NULL;
    if (name && (node->kind != NODE_DECLARE || node->children[0]))
        mark(bits, name, array);
    const Node *target = node->kind == NODE_DECLARE && node->children[0]   ? node
                         : node->kind == NODE_ASSIGN || node_is_step(node) ? array_of(node->children[0])
                                                                           : NULL;
    if (target && target->variable)
        mark(bits, target->variable->name, "=");
    for (unsigned i = 0; i < node->count; i++) {
        const Variable *indexed = node->kind == NODE_INDEX && i == 1 ? array_of(node)->variable : NULL;
        mark_names(bits, node->children[i], indexed ? indexed->name : array);
    }
}

static Position position_of(Place place)
{
    return (Position){place.line, place.column};
}

static void add_whiles(Arena *arena, GPtrArray *list, const Node *node)
{
    if (!node || node->kind == NODE_FOR)
        return;
    if (node_is_loop(node) && node->place.file) {
        Extent extent = {position_of(node->place), position_of(place_at(node->place, node->end))};
        g_ptr_array_add(list, arena_copy(arena, &extent, sizeof extent));
    }
    for (unsigned i = 0; i < node->count; i++)
        add_whiles(arena, list, node->children[i]);
}

static bool is_excerpt(const Node *node, const void *data)
{
    const Excerpt *excerpt = data;
    return node->type && node->place.file == excerpt->place.file &&
           node->place.offset == excerpt->place.offset && node->end == excerpt->end;
}

static bool is_jump(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_GOTO || node->kind == NODE_BREAK || node->kind == NODE_CONTINUE ||
           node->kind == NODE_RETURN;
}

static bool always_runs(const Node *statement, const Node *loop)
{
    const Node *around = statement ? statement->parent : NULL;
    while (around && around != loop && (around->kind == NODE_BLOCK || around->kind == NODE_FOR))
        around = around->parent;
    return around == loop && !node_find(loop, is_jump, NULL);
}

static bool is_variable_besides(const Node *node, const void *variable)
{
    return node->kind == NODE_CALL || (node->variable && node->variable != variable);
}

/* Whether the subscripts of each dimension are made of the same variable, and of constants. */
static bool are_in_step(const Node *a, const Node *b)
{
    for (; a->kind == NODE_INDEX && b->kind == NODE_INDEX;
         a = node_bare(a->children[0]), b = node_bare(b->children[0])) {
        const Node *first = node_find(a->children[1], is_variable_besides, NULL);
        const Variable *variable = first ? first->variable : NULL;
        if (node_find(a->children[1], is_variable_besides, variable) ||
            node_find(b->children[1], is_variable_besides, variable) ||
            (variable && !node_mentions(b->children[1], variable)))
            return false;
    }
    return a->variable && a->variable == b->variable;
}

typedef struct {
    const Node *read;
    const Variable *counter;
} Recurrence;

static bool is_other_element(const Node *node, const void *data)
{
    const Recurrence *recurrence = data;
    return node->kind == NODE_INDEX && !node_contains(recurrence->read, node) &&
           node_mentions(node, recurrence->counter);
}

/* Compilers turn scalars and `a[i] = a[i - 1] + 1` into inductions and reductions, and test parameters at run
 * time. That leaves output, and a statement that feeds itself and takes in other data. */
static bool is_insuperable(const Node *loop, const Reason *reason)
{
    if (reason->code == REASON_INPUT_OUTPUT)
        return always_runs(node_find(loop, is_excerpt, &reason->at), loop);
    if (reason->code != REASON_FLOW_DEPENDENCE || !reason->accesses[1].text)
        return false;
    const Node *write = node_find(loop, is_excerpt, &reason->accesses[0]),
               *read = node_find(loop, is_excerpt, &reason->accesses[1]);
    const Node *statement = write ? write->parent : NULL;
    if (!statement || !read || statement->kind != NODE_ASSIGN ||
        !node_contains(statement->children[1], read) || !always_runs(statement, loop))
        return false;
    for (const Node *part = read; part != statement; part = part->parent)
        if (part->kind == NODE_CONDITIONAL || part->op == OP_AND || part->op == OP_OR)
            return false;
    Recurrence recurrence = {read, loop_counter(loop)};
    return recurrence.counter && node_mentions(write, recurrence.counter) &&
           are_in_step(node_bare(write), node_bare(read)) &&
           (node_find(statement->children[1], is_other_element, &recurrence) || statement->op != OP_NONE);
}

void add_signature(Arena *arena, LoopReport *report, const Loop *loop, const Verdict *verdict)
{
    const Node *node = loop->node && loop->node->kind == NODE_FOR ? loop->node : NULL,
               *body = node ? node->children[LOOP_BODY] : NULL;
    guint8 bits[SIGNATURE_BYTES] = {0};
    mark_names(bits, node, "");
    g_autofree char *names = g_base64_encode(bits, sizeof bits);
    bool is_spelled = body && !node->from_macro && body->place.file == loop->place.file;
    LoopSignature signature = {
        .names = arena_printf(arena, "%s", names),
        .index = loop->index,
        .header_end = position_of(place_at(loop->place, is_spelled ? body->place.offset - 1 : 0)),
        .end = position_of(place_at(loop->place, node ? node->end : 0)),
        .whiles = arena_list(arena),
        .is_insuperable = is_spelled && verdict && verdict->kind == VERDICT_SEQUENTIAL &&
                          is_insuperable(node, &verdict->reason)};
    add_whiles(arena, signature.whiles, body);
    report->signature = arena_copy(arena, &signature, sizeof signature);
}
