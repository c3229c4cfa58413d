#include "fusion/annotate/sizes.h"

#include "frontend/ast/directive.h"

#include <string.h>

enum { MAX_DEPTH = 8 };

struct SizeReader {
    Arena *arena;
    const char **labels; /* by variable */
};

static const Size unknown = {.kind = SIZE_UNKNOWN};

const char *function_label(Arena *arena, const Function *function)
{
    const SourceFile *file = function->is_static && function->body ? function->body->place.file : NULL;
    return arena_printf(arena, "%s %s", function->name, file ? file->path : "");
}

const char *parameter_label(Arena *arena, const Function *function, unsigned index)
{
    return arena_printf(arena, "%u %s", index, function_label(arena, function));
}

const char *function_of_label(const char *label)
{
    return g_ascii_isdigit(*label) ? strchr(label, ' ') + 1 : NULL;
}

SizeReader *size_reader_new(Arena *arena, const Program *program)
{
    const char **labels = ARENA_NEW(arena, const char *, program->variables->len + 1);
    for (unsigned i = 0; i < program->variables->len; i++) {
        const Variable *variable = program->variables->pdata[i];
        const Place *place = variable->declaration ? &variable->declaration->place : NULL;
        if (variable->storage == STORAGE_EXTERNAL)
            labels[i] = arena_printf(arena, "%s", variable->name);
        else if (place && place->file)
            labels[i] = arena_printf(arena, "%s %u %s", variable->name, place->offset, place->file->path);
    }
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        for (unsigned j = 0; function->body && j < function->parameters->len; j++)
            labels[((const Variable *)function->parameters->pdata[j])->index] =
                parameter_label(arena, function, j);
    }
    return arena_copy(arena, &(SizeReader){arena, labels}, sizeof(SizeReader));
}

const char *variable_label(const SizeReader *reader, const Variable *variable)
{
    return reader->labels[variable->index];
}

bool counted_loop(const Node *loop, CountedLoop *parts)
{
    const Node *start = loop->children[LOOP_START], *test = loop->children[LOOP_TEST],
               *step = loop->children[LOOP_STEP];
    if (!start || !test || !step || node_bare(test)->kind != NODE_BINARY)
        return false;
    start = node_bare(start->kind == NODE_DECLARATIONS && start->count > 0 ? start->children[0] : start);
    test = node_bare(test);
    step = node_bare(step);
    const Variable *counter = loop_counter(loop);
    const Node *first = start->count > 0 ? start->children[start->count - 1] : NULL;
    bool is_mirrored = counter && node_bare(test->children[1])->variable == counter;
    bool is_greater = test->op == OP_GREATER || test->op == OP_GREATER_EQUAL;
    bool counts_down = test->op == OP_NOT_EQUAL
                           ? step->op == OP_PRE_DECREMENT || step->op == OP_POST_DECREMENT
                           : is_greater != is_mirrored;
    const Node *bound = test->children[!is_mirrored];
    bool adds = step->kind == NODE_ASSIGN && (step->op == OP_ADD || step->op == OP_SUBTRACT);
    *parts = (CountedLoop){counts_down ? bound : first, counts_down ? first : bound,
                           adds ? step->children[1] : NULL,
                           test->op == OP_LESS_EQUAL || test->op == OP_GREATER_EQUAL};
    return first && test->op >= OP_LESS && test->op <= OP_NOT_EQUAL;
}

static const Size *make(const SizeReader *reader, Size size)
{
    return arena_copy(reader->arena, &size, sizeof size);
}

static const Size *constant(const SizeReader *reader, double value)
{
    return make(reader, (Size){SIZE_CONSTANT, .value = value});
}

static const Size *combine(const SizeReader *reader, SizeKind kind, const Size *left, const Size *right)
{
    return left == &unknown && right == &unknown ? &unknown
                                                 : make(reader, (Size){kind, .left = left, .right = right});
}

static bool are_equal(const Size *a, const Size *b)
{
    return a == b || (a && b && a->kind == b->kind && a->value == b->value && !g_strcmp0(a->name, b->name) &&
                      are_equal(a->left, b->left) && are_equal(a->right, b->right));
}

static const Size *read_size(const SizeReader *reader, const Node *node, unsigned depth);

/* An array of one element, at the end of a record or as a parameter, stands for one of any length. */
static bool shows_length(const Type *type)
{
    return type && type->kind == TYPE_ARRAY && type->count > 1 && type->size > 0;
}

static const Size *read_variable(const SizeReader *reader, const Node *node, unsigned depth)
{
    const Variable *variable = node->variable;
    if (shows_length(variable->written_type))
        return constant(reader, (double)variable->written_type->size);
    CountedLoop parts;
    for (const Node *loop = node->parent; loop && type_is_integer(variable->type); loop = loop->parent)
        if (loop->kind == NODE_FOR && loop_counter(loop) == variable &&
            node_contains(loop->children[LOOP_BODY], node) && counted_loop(loop, &parts))
            return combine(reader, SIZE_EITHER, read_size(reader, parts.low, depth),
                           read_size(reader, parts.high, depth));
    const char *name = variable_label(reader, variable);
    return name ? make(reader, (Size){SIZE_NAMED, .name = name}) : &unknown;
}

static const Size *read_choice(const SizeReader *reader, const Node *node, unsigned depth)
{
    const Node *test = node_bare(node->children[0]);
    const Size *yes = read_size(reader, node->children[1], depth),
               *no = read_size(reader, node->children[2], depth);
    if (test->kind != NODE_BINARY || test->op < OP_LESS || test->op > OP_GREATER_EQUAL)
        return combine(reader, SIZE_EITHER, yes, no);
    bool is_greater = test->op >= OP_GREATER;
    bool takes_lesser = are_equal(yes, read_size(reader, test->children[is_greater], depth)) &&
                        are_equal(no, read_size(reader, test->children[!is_greater], depth));
    return combine(reader, takes_lesser ? SIZE_LESSER : SIZE_EITHER, yes, no);
}

static const Size *read_operation(const SizeReader *reader, const Node *node, unsigned depth)
{
    static const SizeKind kinds[OP_SHIFT_RIGHT + 1] = {
        [OP_ADD] = SIZE_SUM,         [OP_SUBTRACT] = SIZE_DIFFERENCE, [OP_MULTIPLY] = SIZE_PRODUCT,
        [OP_DIVIDE] = SIZE_QUOTIENT, [OP_SHIFT_LEFT] = SIZE_PRODUCT,  [OP_SHIFT_RIGHT] = SIZE_QUOTIENT};
    if (node->op > OP_SHIFT_RIGHT || !type_is_integer(node->children[1]->type))
        return &unknown;
    const Size *left = read_size(reader, node->children[0], depth),
               *right = read_size(reader, node->children[1], depth);
    if (node->type->kind == TYPE_POINTER)
        return node->op == OP_ADD ? combine(reader, SIZE_EITHER, constant(reader, 0), left) : &unknown;
    if (node->op == OP_REMAINDER)
        return combine(reader, SIZE_EITHER, constant(reader, 0), right);
    if (node->op >= OP_SHIFT_LEFT)
        right = combine(reader, SIZE_POWER_OF_TWO, right, right);
    return combine(reader, kinds[node->op], left, right);
}

static const Size *read_allocation(const SizeReader *reader, const Node *call, unsigned depth)
{
    const char *name = callee_of(call) ? callee_of(call)->name : "";
    if (call->count == 2 && g_str_equal(name, "malloc"))
        return read_size(reader, call->children[1], depth);
    if (call->count == 3 && g_str_equal(name, "calloc"))
        return combine(reader, SIZE_PRODUCT, read_size(reader, call->children[1], depth),
                       read_size(reader, call->children[2], depth));
    return &unknown;
}

static const Size *read_size(const SizeReader *reader, const Node *node, unsigned depth)
{
    while (node && (node->kind == NODE_PAREN || node->kind == NODE_CAST))
        node = node->children[0];
    if (!node || !node->type || ++depth > MAX_DEPTH)
        return &unknown;
    if (shows_length(node->type))
        return constant(reader, (double)node->type->size);
    if (!type_is_integer(node->type) && node->type->kind != TYPE_POINTER)
        return &unknown;
    switch (node->kind) {
    case NODE_INTEGER:
        return constant(reader, (double)node->value);
    case NODE_VARIABLE:
        return read_variable(reader, node, depth);
    case NODE_UNARY:
        return node->op == OP_NEGATE ? combine(reader, SIZE_DIFFERENCE, constant(reader, 0),
                                               read_size(reader, node->children[0], depth))
                                     : &unknown;
    case NODE_BINARY:
        return read_operation(reader, node, depth);
    case NODE_CONDITIONAL:
        return read_choice(reader, node, depth + 1);
    case NODE_CALL:
        return read_allocation(reader, node, depth);
    default:
        return &unknown;
    }
}

const Size *size_shown(const SizeReader *reader, const Node *expression)
{
    return read_size(reader, expression, 0);
}
