#include "analysis/facts/usage.h"

#include "analysis/facts/control_flow.h"
#include "analysis/facts/errno_reads.h"
#include "analysis/facts/libc_effects.h"
#include "frontend/ast/operand.h"

static bool is_aggregate(const Node *node)
{
    return node->type && (node->type->kind == TYPE_ARRAY || node->type->kind == TYPE_RECORD);
}

/* Whether the node designates its child, or a part of it. */
static bool is_part_of(const Node *node, const Node *child)
{
    bool selects = node->kind == NODE_MEMBER || node->kind == NODE_INDEX ||
                   (node->kind == NODE_UNARY && node->op == OP_DEREFERENCE);
    return node->kind == NODE_PAREN || (selects && is_aggregate(child)) ||
           (node->kind == NODE_MEMBER && child->type->kind == TYPE_OTHER);
}

const Variable *lvalue_variable(const Node *lvalue)
{
    for (unsigned i = 0; i < lvalue->count; i++)
        if (is_part_of(lvalue, lvalue->children[i]))
            return lvalue_variable(lvalue->children[i]);
    return lvalue->kind == NODE_VARIABLE ? lvalue->variable : NULL;
}

const Node *lvalue_extent(const Node *lvalue)
{
    while (lvalue->parent && is_part_of(lvalue->parent, lvalue))
        lvalue = lvalue->parent;
    return lvalue;
}

bool node_is_target(const Node *node)
{
    const Node *parent = node->parent;
    return parent && (node_is_step(parent) || (parent->kind == NODE_ASSIGN && parent->children[0] == node));
}

static bool is_change_of(const Node *node, const void *variable)
{
    if (node->kind == NODE_DECLARE)
        return node->variable == variable;
    if (node->kind != NODE_VARIABLE || node->variable != variable)
        return false;
    const Node *whole = lvalue_extent(node);
    return node_is_target(whole) || whole->parent->op == OP_ADDRESS;
}

bool node_changes(const Node *root, const Variable *variable)
{
    return node_find_with_clauses(root, is_change_of, variable) != NULL;
}

static bool is_side_effect(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_ASSIGN || node_is_step(node);
}

bool node_has_side_effect(const Node *root)
{
    return node_find(root, is_side_effect, NULL) != NULL;
}

bool node_value_is_used(const Node *node)
{
    const Node *parent = node->parent;
    switch (parent->kind) {
    case NODE_BLOCK:
    case NODE_LABEL:
    case NODE_CASE: /* the last statement of `({ ... })` gives its value */
        return parent->children[parent->kind == NODE_BLOCK ? parent->count - 1 : 0] == node &&
               parent->parent &&
               (parent->parent->kind == NODE_BLOCK_VALUE ||
                (parent->kind == NODE_LABEL && node_value_is_used(parent)));
    case NODE_IF:
        return parent->children[0] == node;
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
        return parent->children[LOOP_TEST] == node;
    case NODE_PAREN:
        return node_value_is_used(parent);
    case NODE_CAST:
        return parent->type->kind != TYPE_VOID;
    case NODE_BINARY:
        return parent->op != OP_COMMA || (parent->children[1] == node && node_value_is_used(parent));
    default:
        return true;
    }
}

/* What `%p` prints, scanf can turn into the same pointer again (C11 7.21.6.2p12). */
static bool prints_address(const Node *call, const LibraryFunction *known, const Node *argument)
{
    int format = library_format(known);
    if (format < 0 || (unsigned)format + 1 >= call->count || library_format_kind(known) != FORMAT_PRINT)
        return false;
    unsigned at = (unsigned)format + 1;
    g_autoptr(GArray) conversions =
        format_conversions(call, at, FORMAT_PRINT, node_bare(call->children[at])->string);
    for (unsigned i = 0; i < conversions->len; i++) {
        const Conversion *conversion = &g_array_index(conversions, Conversion, i);
        if (conversion->kind == CONVERSION_ADDRESS &&
            node_contains(call->children[at + 1 + conversion->argument], argument))
            return true;
    }
    return false;
}

/* Whether the address goes straight to a library function that forgets it. */
static bool is_borrowed(const Node *address)
{
    const Node *user = address->parent;
    while (user->kind == NODE_PAREN || (user->kind == NODE_CAST && user->type->kind == TYPE_POINTER))
        user = user->parent;
    const LibraryFunction *known = library_of_call(user);
    return known && library_forgets_arguments(known) && !prints_address(user, known, address) &&
           (user->type->kind != TYPE_POINTER || !node_value_is_used(user));
}

static bool takes_address(const Node *whole)
{
    const Node *user = whole->parent;
    return user->kind == NODE_OPAQUE || user->op == OP_ADDRESS ||
           (whole->type->kind == TYPE_ARRAY && user->kind != NODE_SIZEOF);
}

bool node_exposes(const Node *node)
{
    const Node *whole = lvalue_extent(node), *user = whole->parent;
    return takes_address(whole) &&
           (user->kind == NODE_OPAQUE || !is_borrowed(user->op == OP_ADDRESS ? user : whole));
}

static void note_variable(Usage *usage, const Node *node)
{
    VariableUse *use = &usage->variables[node->variable->index];
    use->is_exposed |= node_exposes(node);
    use->is_written |= takes_address(lvalue_extent(node)) || node_is_target(lvalue_extent(node));
}

static void note_function(Usage *usage, const Node *node, const Function *caller)
{
    FunctionUse *use = &usage->functions[node->function->index];
    const Node *user = node->parent;
    while (user->kind == NODE_PAREN || user->kind == NODE_CAST)
        user = user->parent;
    if (!caller || user->kind != NODE_CALL || node_bare(user->children[0]) != node) {
        use->is_pointed_to = true;
        return;
    }
    use->call_count++;
    use->is_called_from_afar |= caller->is_imported;
    GPtrArray *callees = usage->functions[caller->index].callees;
    if (!g_ptr_array_find(callees, node->function, NULL))
        g_ptr_array_add(callees, node->function);
}

/* The functions that tie a stream to memory, with the arguments that may lead there. */
static const struct {
    const char *name;
    unsigned first, last;
    StreamUse streams;
} memory_streams[] = {
    {"open_memstream", 1, 2, STREAMS_SOME_IN_MEMORY}, {"open_wmemstream", 1, 2, STREAMS_SOME_IN_MEMORY},
    {"fmemopen", 1, 1, STREAMS_SOME_IN_MEMORY},       {"fopencookie", 1, 3, STREAMS_SOME_IN_MEMORY},
    {"funopen", 1, 5, STREAMS_SOME_IN_MEMORY},        {"setvbuf", 2, 2, STREAMS_ANY_IN_MEMORY},
    {"setbuf", 2, 2, STREAMS_ANY_IN_MEMORY},          {"setbuffer", 2, 2, STREAMS_ANY_IN_MEMORY},
};

static bool is_null(const Node *node)
{
    return node->kind == NODE_PAREN || node->kind == NODE_CAST ? is_null(node->children[0])
                                                               : node->kind == NODE_INTEGER;
}

static void note_stream(Usage *usage, const Node *name)
{
    const Node *call =
        name->parent->kind == NODE_CALL && name->parent->children[0] == name ? name->parent : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(memory_streams) && !name->function->body; i++) {
        if (!g_str_equal(name->function->name, memory_streams[i].name))
            continue;
        bool has_memory = !call || memory_streams[i].streams == STREAMS_SOME_IN_MEMORY;
        for (unsigned j = memory_streams[i].first; call && j <= memory_streams[i].last && j < call->count;
             j++) {
            const Variable *variable = node_origin(call->children[j]);
            has_memory |= !is_null(call->children[j]);
            if (variable)
                usage->variables[variable->index].is_set_unseen = true;
        }
        if (has_memory)
            usage->streams = MAX(usage->streams, memory_streams[i].streams);
    }
}

/* Whether a pointer to data becomes one to other data. An allocation has no type yet. */
static bool changes_view(const Node *cast)
{
    const Node *operand = node_bare(cast);
    const Type *to = cast->type->kind == TYPE_POINTER ? cast->type->element : NULL;
    const Type *from = operand->type ? operand->type->element : NULL;
    while (operand->kind == NODE_CAST || operand->kind == NODE_PAREN)
        operand = operand->children[0];
    from = operand->type && operand->type->element ? operand->type->element : from;
    return to && from && to->size > 1 && operand->kind != NODE_CALL && operand->kind != NODE_INTEGER &&
           from->kind != TYPE_FUNCTION && (from->kind != to->kind || from->size != to->size);
}

static void note_uses(Usage *usage, const Node *node, const Function *function)
{
    if (node->kind == NODE_VARIABLE)
        note_variable(usage, node);
    if (node->kind == NODE_FUNCTION)
        note_function(usage, node, function);
    if (node->kind == NODE_FUNCTION)
        note_stream(usage, node);
    if (node->kind == NODE_FUNCTION && library_uses_fenv(node->function))
        usage->fenv_user = node->function;
    if (node->kind == NODE_CAST && node->type && node->count > 0)
        usage->converts_pointers |= changes_view(node);
    if (node->kind == NODE_CALL && call_reads_errno(node))
        g_ptr_array_add(usage->errno_reads, (void *)node);
    for (unsigned i = 0; operand_code(node, i); i++)
        note_uses(usage, operand_code(node, i), function);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            note_uses(usage, node->children[i], function);
}

static void note_outsiders(Usage *usage, bool whole_program)
{
    const Program *program = usage->program;
    bool is_open = program_has_hidden_uses(program);
    usage->is_sealed = whole_program && !is_open;
    for (unsigned i = 0; i < program->variables->len; i++) {
        const Variable *variable = program->variables->pdata[i];
        bool is_public = variable->storage == STORAGE_EXTERNAL && !(whole_program && variable->is_defined);
        if (is_public || variable->is_unusual || variable->is_weak || variable->has_hidden_uses ||
            (is_open && !variable_is_local(variable)))
            usage->variables[i].is_exposed = usage->variables[i].is_written = true;
        /* Unseen code may call the other file's functions that change it. */
        usage->is_sealed &=
            !(variable->is_imported && variable->storage == STORAGE_STATIC && !variable->type->is_const);
        usage->variables[i].is_set_unseen |= variable->is_weak && variable->initializer;
        if (usage->streams == STREAMS_SOME_IN_MEMORY && variable->changes && is_standard_stream(variable))
            usage->streams = STREAMS_ANY_IN_MEMORY;
    }
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        FunctionUse *use = &usage->functions[i];
        usage->is_sealed &= !(use->is_pointed_to && function->body);
        use->is_closed = (function->is_static || whole_program) && !is_open && !use->is_pointed_to &&
                         use->call_count > 0 && !g_str_equal(function->name, "main") &&
                         !function->is_imported && !use->is_called_from_afar;
        use->is_regular =
            function->body && !function->is_damaged && !irregular_jump(function->body, function->body);
    }
}

Usage *usage_new(Arena *arena, const Program *program, bool whole_program)
{
    Usage *usage = ARENA_NEW(arena, Usage, 1);
    usage->program = program;
    usage->arena = arena;
    usage->variables = ARENA_NEW(arena, VariableUse, program->variables->len);
    usage->functions = ARENA_NEW(arena, FunctionUse, program->functions->len);
    usage->errno_reads = arena_list(arena);
    usage->loop_summaries = arena_set(arena);
    usage->errno_readers = arena_set(arena);
    usage->loops = ARENA_NEW(arena, LoopUse, program->loops->len);
    for (unsigned i = 0; i < program->functions->len; i++)
        usage->functions[i].callees = arena_list(arena);
    for (unsigned i = 0; i < program->top_level->len; i++) {
        const Node *root = program->top_level->pdata[i];
        note_uses(usage, root, root->function);
    }
    note_outsiders(usage, whole_program);
    return usage;
}
