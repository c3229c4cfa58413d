#include "analysis/equivalence/normal_form.h"

#include "frontend/ast/operand.h"

static const char *key_of(const NormalForm *form, const Variable *variable)
{
    return g_hash_table_lookup(form->keys, variable);
}

const Variable *variable_with_key(const NormalForm *form, const char *key)
{
    GHashTableIter keys;
    g_hash_table_iter_init(&keys, form->keys);
    for (void *variable = NULL, *own = NULL; g_hash_table_iter_next(&keys, &variable, &own);)
        if (g_str_equal(own, key))
            return variable;
    return NULL;
}

const char *definition_text(const NormalForm *form, const Variable *variable)
{
    const Node *value = variable_is_local(variable) ? NULL : variable->initializer;
    return arena_printf(form->arena, "%s%s%s=%s", normal_type(form, variable->type),
                        variable->is_thread_local ? " own" : "", variable->is_unusual ? " unusual" : "",
                        value ? normal_value(form, value, variable->type) : "");
}

/* A local is known by its name, its type, and how many loops make it anew; twins by their order. */
static void name_locals(NormalForm *form, const Node *node, unsigned loops, GHashTable *counts)
{
    if (!node)
        return;
    const Variable *variable = node->kind == NODE_DECLARE ? node->variable : NULL;
    if (variable && variable->storage != STORAGE_EXTERNAL) {
        const char *stem = arena_printf(form->arena, "%s@%u:%u:%s", variable->name, loops, variable->storage,
                                        definition_text(form, variable));
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, stem));
        g_hash_table_insert(counts, (void *)stem, GUINT_TO_POINTER(count + 1));
        g_hash_table_insert(form->keys, (void *)variable,
                            (void *)arena_printf(form->arena, "%s#%u", stem, count));
    }
    for (unsigned i = 0; i < node->count; i++)
        name_locals(form, node->children[i], loops + (node_is_loop(node) && i != LOOP_START), counts);
}

static void name_variables(NormalForm *form)
{
    const Program *program = form->usage->program;
    const Function *function = form->function;
    for (unsigned i = 0; i < program->variables->len; i++) {
        const Variable *variable = program->variables->pdata[i];
        if (variable->storage == STORAGE_EXTERNAL ||
            (variable->storage == STORAGE_STATIC &&
             !(variable->declaration && function_at(program, variable->declaration->place))))
            g_hash_table_insert(form->keys, (void *)variable, (void *)variable->name);
    }
    for (unsigned i = 0; i < function->parameters->len; i++)
        g_hash_table_insert(form->keys, function->parameters->pdata[i],
                            (void *)arena_printf(form->arena, "#%u", i));
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    name_locals(form, function->lengths, 0, counts);
    name_locals(form, function->body, 0, counts);
}

static const char *joined(const NormalForm *form, const GPtrArray *statements)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; statements && i < statements->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ";" : "",
                               ((const Statement *)statements->pdata[i])->text);
    return arena_printf(form->arena, "%s", text->str);
}

static void add_statements(const NormalForm *form, const Node *node, GPtrArray *list);

static GPtrArray *statements_of(const NormalForm *form, const Node *node)
{
    GPtrArray *list = arena_list(form->arena);
    add_statements(form, node, list);
    return list;
}

static const char *text_of(const NormalForm *form, const Node *node)
{
    return joined(form, statements_of(form, node));
}

/* The loop of `{ int i = 0; for (; ...) ... }`, or NULL. */
static const Node *loop_behind_start(const Node *block)
{
    const Node *start = block->kind == NODE_BLOCK && block->count == 2 ? block->children[0] : NULL;
    return start && start->kind == NODE_DECLARATIONS && block->children[1]->kind == NODE_FOR &&
                   !block->children[1]->children[LOOP_START] && !block->children[1]->directive
               ? block->children[1]
               : NULL;
}

static Statement compound(const NormalForm *form, const Node *whole)
{
    const Node *node = loop_behind_start(whole) ? loop_behind_start(whole) : whole;
    Node *const *parts = node->children;
    Statement statement = {.node = whole};
    if (node->kind == NODE_IF) {
        statement.head = arena_printf(form->arena, "if %s", normal_expression(form, parts[0]));
        statement.bodies[0] = statements_of(form, parts[1]);
        statement.bodies[1] = statements_of(form, parts[2]);
    } else {
        statement.head = arena_printf(form->arena, "%s(%s|%s|%s)", node->kind == NODE_DO ? "do" : "for",
                                      text_of(form, node == whole ? parts[LOOP_START] : whole->children[0]),
                                      parts[LOOP_TEST] ? normal_expression(form, parts[LOOP_TEST]) : "",
                                      text_of(form, parts[LOOP_STEP]));
        statement.bodies[0] = statements_of(form, parts[LOOP_BODY]);
    }
    statement.text = arena_printf(form->arena, "%s{%s}{%s}", statement.head,
                                  joined(form, statement.bodies[0]), joined(form, statement.bodies[1]));
    return statement;
}

/* `result = value; return result;` is `return value;`. */
static const char *return_text(const NormalForm *form, const Node *node, GPtrArray *list)
{
    const Type *type = form->function->result;
    const Node *value = node->children[0];
    const Variable *variable = value ? node_bare(value)->variable : NULL;
    const Node *last =
        list->len > 0 ? node_unwrapped(((const Statement *)list->pdata[list->len - 1])->node) : NULL;
    if (variable && variable_is_local(variable) && types_are_alike(variable->type, type) && last &&
        last->kind == NODE_ASSIGN && last->op == OP_NONE &&
        node_unwrapped(last->children[0])->variable == variable) {
        value = last->children[1];
        g_ptr_array_set_size(list, (int)list->len - 1);
    }
    return arena_printf(form->arena, "return %s", value ? normal_value(form, value, type) : "");
}

static bool is_failure(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL && node->count > 0 && callee_of(node) &&
           g_str_equal(callee_of(node)->name, "__assert_fail");
}

static bool does_more(const Node *node, const void *data)
{
    const Node *choice = data;
    bool is_control = node->kind == NODE_IF || node->kind == NODE_CONDITIONAL || node->op == OP_AND ||
                      node->op == OP_OR || node->kind >= NODE_FOR;
    bool acts = node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node_is_step(node) ||
                (is_control && node->kind != NODE_EMPTY);
    return acts && node != choice && !node_contains(choice->children[0], node) &&
           !(node_contains(choice->children[2], node) && is_failure(node, NULL));
}

/* What an `assert` tests, however the library's header spells it; or NULL. */
static const Node *asserted(const Node *statement)
{
    const Node *call = node_find(statement, is_failure, NULL), *choice = call;
    while (choice && choice != statement && choice->kind != NODE_IF && choice->kind != NODE_CONDITIONAL)
        choice = choice->parent;
    bool is_choice = choice && (choice->kind == NODE_IF || choice->kind == NODE_CONDITIONAL) &&
                     choice->children[2] && node_contains(choice->children[2], call);
    return is_choice && !node_find(statement, does_more, choice) ? choice->children[0] : NULL;
}

/* NULL if it does nothing. */
static const char *simple_text(const NormalForm *form, const Node *node, GPtrArray *list)
{
    Node *const *parts = node->children;
    switch (node->kind) {
    case NODE_DECLARE:
        return parts[0] && variable_is_local(node->variable)
                   ? arena_printf(form->arena, "(%s = %s)", key_of(form, node->variable),
                                  normal_value(form, parts[0], node->variable->type))
                   : NULL;
    case NODE_SWITCH:
        return arena_printf(form->arena, "switch %s{%s}", normal_expression(form, parts[0]),
                            text_of(form, parts[1]));
    case NODE_CASE:
        return arena_printf(form->arena, "case %s %s", parts[1] ? normal_expression(form, parts[1]) : "",
                            parts[2] ? normal_expression(form, parts[2]) : "");
    case NODE_LABEL:
    case NODE_GOTO:
        return arena_printf(form->arena, "%u %s", node->kind,
                            node->kind == NODE_GOTO && node->target ? node->target->text : node->text);
    case NODE_RETURN:
        return return_text(form, node, list);
    case NODE_EMPTY:
        return NULL;
    default:
        return asserted(node)
                   ? arena_printf(form->arena, "assert %s", normal_expression(form, asserted(node)))
                   : normal_effect(form, node);
    }
}

static void add(const NormalForm *form, Statement statement, GPtrArray *list)
{
    if (statement.text)
        g_ptr_array_add(list, arena_copy(form->arena, &statement, sizeof statement));
}

static void add_statements(const NormalForm *form, const Node *node, GPtrArray *list)
{
    if (!node)
        return;
    for (unsigned i = 0; operand_code(node, i); i++)
        if (node_has_side_effect(operand_code(node, i)))
            add_statements(form, operand_code(node, i), list);
    if (node->kind == NODE_IF || node_is_loop(node) || loop_behind_start(node))
        add(form, compound(form, node), list);
    else if (node->kind == NODE_BLOCK || node->kind == NODE_DECLARATIONS)
        for (unsigned i = 0; i < node->count; i++)
            add_statements(form, node->children[i], list);
    else
        add(form, (Statement){.text = simple_text(form, node, list), .node = node}, list);
    if (node->kind == NODE_CASE || node->kind == NODE_LABEL)
        add_statements(form, node->children[0], list);
}

/* The end of `main` returns 0 (C11 5.1.2.2.3). */
static void drop_last_return(const NormalForm *form)
{
    GPtrArray *list = form->statements;
    const char *last = list->len > 0 ? ((const Statement *)list->pdata[list->len - 1])->text : "";
    if (g_str_equal(last, "return ") ||
        (g_str_equal(form->function->name, "main") && g_str_equal(last, "return (+0)")))
        g_ptr_array_set_size(list, (int)list->len - 1);
}

NormalForm *normal_form_new(Arena *arena, Usage *usage, const Function *function)
{
    NormalForm *form = ARENA_NEW(arena, NormalForm, 1);
    *form = (NormalForm){arena, usage, function, arena_set(arena), NULL, NULL};
    name_variables(form);
    g_autoptr(GString) signature = g_string_new(normal_type(form, function->result));
    for (unsigned i = 0; i < function->parameters->len; i++)
        g_string_append_printf(signature, ",%s", definition_text(form, function->parameters->pdata[i]));
    form->signature = arena_printf(arena, "%s%s|%s", signature->str, function->is_variadic ? "..." : "",
                                   text_of(form, function->lengths));
    form->statements = statements_of(form, function->body);
    drop_last_return(form);
    return form;
}

bool have_same_texts(const GPtrArray *a, const GPtrArray *b)
{
    bool are_same = a->len == b->len;
    for (unsigned i = 0; are_same && i < a->len; i++)
        are_same =
            g_str_equal(((const Statement *)a->pdata[i])->text, ((const Statement *)b->pdata[i])->text);
    return are_same;
}
