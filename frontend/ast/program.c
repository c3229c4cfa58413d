#include "frontend/ast/program.h"

#include <string.h>
#include <sys/stat.h>

Program *program_new(void)
{
    Arena *arena = arena_new();
    Program *program = ARENA_NEW(arena, Program, 1);
    program->arena = arena;
    program->files = arena_list(arena);
    program->variables = arena_list(arena);
    program->functions = arena_list(arena);
    program->top_level = arena_list(arena);
    program->loops = arena_list(arena);
    program->directives = arena_list(arena);
    program->errors = arena_list(arena);
    program->inputs = arena_list(arena);
    program->aliased = arena_list(arena);
    program->tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    return program;
}

void program_free(Program *program)
{
    g_array_unref(program->tokens);
    arena_free(program->arena);
}

bool program_has_hidden_uses(const Program *program)
{
    bool found = program->errors->len > 0 || program->has_hidden_uses;
    for (unsigned i = 0; i < program->variables->len; i++)
        found |= ((const Variable *)program->variables->pdata[i])->is_unusual;
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        found |= function->has_hidden_callers && function->body;
    }
    return found;
}

static void list_node(Arena *arena, GPtrArray **list, Node *node)
{
    *list = *list ? *list : arena_list(arena);
    g_ptr_array_add(*list, node);
}

void node_list_uses(Arena *arena, Node *node)
{
    bool changes = node->kind == NODE_ASSIGN || node_is_step(node) || node->op == OP_ADDRESS;
    const Node *target = node->kind == NODE_DECLARE ? node : changes ? node_bare(node->children[0]) : NULL;
    if (node->kind == NODE_VARIABLE)
        list_node(arena, &node->variable->uses, node);
    else if (node->kind == NODE_CALL && callee_of(node))
        list_node(arena, &((Function *)callee_of(node))->calls, node);
    else if (target && target->variable)
        list_node(arena, &target->variable->changes, node);
    else if (target && target->kind == NODE_INDEX && node->op == OP_NONE && node_origin(target))
        list_node(arena, &((Variable *)node_origin(target))->fills, node);
}

char *input_digest(const char *text, size_t size)
{
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)text, size);
}

char *input_stamp(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? g_strdup_printf("%ju %jd.%ld", (uintmax_t)status.st_ino,
                                                      (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec)
                                    : NULL;
}

char *place_line(Place place)
{
    if (!place.file || place.offset > place.file->size)
        return g_strdup("");
    const char *begin = place.file->text + place.offset - MIN(place.offset, place.column - 1);
    return g_utf8_make_valid(begin, (gssize)strcspn(begin, "\r\n"));
}

Place place_at(Place from, unsigned offset)
{
    for (; from.file && from.offset < MIN(offset, from.file->size); from.offset++) {
        const char *at = from.file->text + from.offset;
        bool ends_line = at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
        from.line += ends_line;
        from.column = ends_line ? 1 : from.column + 1;
    }
    return from;
}

int place_compare(Place a, Place b)
{
    return a.file != b.file ? (int)a.file->index - (int)b.file->index
                            : (a.offset > b.offset) - (a.offset < b.offset);
}

bool loop_is_intact(const Loop *loop)
{
    return loop->node && !loop->function->is_damaged;
}

const char *function_symbol(const Function *function)
{
    return function->symbol ? function->symbol : function->name;
}

const char *variable_symbol(const Variable *variable)
{
    return variable->symbol ? variable->symbol : variable->name;
}

bool function_throws(const Function *function)
{
    return function && function->symbol && g_str_equal(function->symbol, THROW_SYMBOL);
}

char *function_short_name(const Function *function)
{
    const char *begin = function->name;
    int depth = 0;
    for (const char *at = begin; *at; at++) {
        depth += (*at == '<') - (*at == '>' && depth > 0);
        begin = depth == 0 && *at == ':' ? at + 1 : begin;
    }
    return g_strndup(begin, strcspn(begin, "<"));
}

const char *plain_name(const Function *function)
{
    return function->name + (g_str_has_prefix(function->name, "__builtin_") ? strlen("__builtin_") : 0);
}

static bool add_loop(const Node *node, const void *loops)
{
    if (node->loop)
        g_ptr_array_add((GPtrArray *)loops, node->loop);
    return false;
}

GPtrArray *function_loops(const Function *function)
{
    GPtrArray *loops = g_ptr_array_new();
    node_find(function->body, add_loop, loops);
    return loops;
}

Function *function_at(const Program *program, Place place)
{
    for (unsigned i = 0; i < program->functions->len && place.file; i++) {
        Function *function = program->functions->pdata[i];
        const Node *body = function->body;
        if (body && body->place.file == place.file && body->place.offset <= place.offset &&
            place.offset < body->end)
            return function;
    }
    return NULL;
}

const Node *node_unwrapped(const Node *node)
{
    while (node->kind == NODE_PAREN)
        node = node->children[0];
    return node;
}

const Node *node_bare(const Node *node)
{
    while (node->kind == NODE_PAREN || (node->kind == NODE_CAST && node->is_implicit))
        node = node->children[0];
    return node;
}

const Node *node_spelled(const Node *node)
{
    node = node_bare(node);
    return node->kind == NODE_MEMBER && node->field->is_hidden ? node_spelled(node->children[0]) : node;
}

const Function *function_of(const Node *node)
{
    while (node->parent)
        node = node->parent;
    return node->function;
}

bool node_contains(const Node *outer, const Node *inner)
{
    return outer->first <= inner->first && inner->first <= outer->last;
}

bool node_is_loop(const Node *node)
{
    return node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_DO;
}

const Variable *node_origin(const Node *node)
{
    while (!node->variable && node->count > 0 && node->kind != NODE_CALL && node->kind < NODE_LIST) {
        bool is_sum = node->kind == NODE_BINARY || node->kind == NODE_INDEX;
        const Type *first = node->children[0]->type;
        node = node->children[node->kind == NODE_CONDITIONAL || (is_sum && !(first && first->element))];
    }
    return node->variable;
}

const Function *callee_of(const Node *call)
{
    const Node *callee = call->count > 0 ? node_bare(call->children[0]) : call;
    return callee->kind == NODE_FUNCTION ? callee->function : NULL;
}

const Node *item_value(const Node *item)
{
    bool is_designated =
        item->kind == NODE_LIST && item->is_implicit && item->type->kind == TYPE_VOID && item->count > 0;
    return is_designated ? item->children[item->count - 1] : item;
}

bool node_is_step(const Node *node)
{
    return node->kind == NODE_UNARY && node->op >= OP_PRE_INCREMENT && node->op <= OP_POST_DECREMENT;
}

const Node *node_find(const Node *root, NodeTest *test, const void *data)
{
    if (!root || test(root, data))
        return root;
    const Node *found = NULL;
    for (unsigned i = 0; i < root->count && !found; i++)
        found = node_find(root->children[i], test, data);
    return found;
}

static bool is_use_of(const Node *node, const void *variable)
{
    return node->kind == NODE_VARIABLE && node->variable == variable;
}

bool node_mentions(const Node *root, const Variable *variable)
{
    return node_find(root, is_use_of, variable) != NULL;
}

char *field_key(const Field *field)
{
    return field->in_union ? g_strdup_printf("%s.%" G_GINT64_FORMAT, field->record, field->offset)
                           : g_strconcat(field->record, ".", field->name, NULL);
}

bool type_is_integer(const Type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL;
}

bool type_is_scalar(const Type *type)
{
    return type_is_integer(type) || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER;
}

bool types_are_alike(const Type *a, const Type *b)
{
    return a && b && a->kind == b->kind && a->size == b->size && a->is_signed == b->is_signed;
}

bool variable_is_local(const Variable *variable)
{
    return variable->storage == STORAGE_AUTOMATIC || variable->storage == STORAGE_PARAMETER;
}

bool variable_is_iostream(const Variable *variable)
{
    static const char *const names[] = {"cout",  "cerr",  "clog", "cin", "wcout",
                                        "wcerr", "wclog", "wcin", NULL};
    return variable->symbol && g_strv_contains(names, variable->name) &&
           (g_str_has_prefix(variable->symbol, "_ZSt") || g_str_has_prefix(variable->symbol, "_ZNSt"));
}
