/* Names and expressions in clauses. A lone name or number is looked up here. Clang reads all others, in a
 * parse that a draft of the clauses prepares. */
#include "frontend/openmp/operands.h"

#include "frontend/openmp/clause_table.h"

#include <string.h>

enum { MAX_INT_DIGITS = 9 };

static Type type_int = {.kind = TYPE_INTEGER, .name = "int", .size = 4, .is_signed = true};

/* The directive stands for the whole of an expression, in the source and in the order of nodes. */
static void adopt(const Directive *directive, Node *parent, Node *node)
{
    node->parent = parent;
    node->first = node->last = directive->statement ? directive->statement->first : 0;
    node->place = directive->place;
    node->end = directive->end;
    node->from_macro = true;
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            adopt(directive, node, node->children[i]);
}

Node *operand_node(Program *program, const Directive *directive, NodeKind kind, unsigned count)
{
    Node *node = ARENA_NEW(program->arena, Node, 1);
    *node = (Node){.kind = kind,
                   .type = &type_int,
                   .children = ARENA_NEW(program->arena, Node *, count),
                   .count = count};
    adopt(directive, directive->statement, node);
    return node;
}

static Variable *declared_in(const Node *declarations, const char *name)
{
    for (unsigned i = 0; declarations && declarations->kind == NODE_DECLARATIONS && i < declarations->count;
         i++)
        if (g_str_equal(declarations->children[i]->variable->name, name))
            return declarations->children[i]->variable;
    return NULL;
}

static Variable *declared_before(const Node *node, const char *name)
{
    const Node *parent = node->parent;
    Variable *found = NULL;
    for (unsigned i = 0; i < parent->count && parent->children[i] != node; i++) {
        const Node *sibling = parent->children[i];
        while (sibling && (sibling->kind == NODE_LABEL || sibling->kind == NODE_CASE))
            sibling = sibling->children[0];
        found = declared_in(sibling, name) ? declared_in(sibling, name) : found;
    }
    return found;
}

static Variable *named_among(const GPtrArray *variables, const char *name, bool at_file_scope)
{
    for (unsigned i = 0; i < variables->len; i++) {
        Variable *variable = variables->pdata[i];
        const Node *declaration = variable->declaration;
        bool is_global = variable->storage == STORAGE_EXTERNAL ||
                         (variable->storage == STORAGE_STATIC &&
                          !(declaration && declaration->parent && declaration->parent->parent));
        if (is_global == at_file_scope && g_str_equal(variable->name, name))
            return variable;
    }
    return NULL;
}

static Variable *variable_named(const Program *program, const Directive *directive, const char *name)
{
    Variable *variable = NULL;
    for (const Node *node = directive->statement; node && node->parent && !variable; node = node->parent)
        variable = declared_before(node, name);
    if (!variable && directive->function)
        variable = named_among(directive->function->parameters, name, false);
    return variable ? variable : named_among(program->variables, name, true);
}

static Node *use_of(Program *program, const Directive *directive, Variable *variable)
{
    Node *node = operand_node(program, directive, NODE_VARIABLE, 0);
    node->variable = variable;
    node->type = variable->type;
    return node;
}

Node *read_operand_name(Program *program, const Directive *directive, const char *name)
{
    static Type type_pointer = {.kind = TYPE_POINTER, .size = sizeof(int *), .element = &type_int};
    Variable any = {.name = name, .type = &type_pointer};
    Variable *variable = directive->is_draft ? arena_copy(program->arena, &any, sizeof any)
                                             : variable_named(program, directive, name);
    return variable ? use_of(program, directive, variable) : NULL;
}

static bool may_have_effect(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_ASSIGN || node_is_step(node) || node->kind == NODE_CALL ||
           node->kind == NODE_OPAQUE || node->kind == NODE_BLOCK_VALUE;
}

static Node *declare_hidden(Program *program, const Directive *directive, const char *text, Node *expression)
{
    Node *node = operand_node(program, directive, NODE_DECLARE, 1);
    Variable variable = {.name = text,
                         .index = program->variables->len,
                         .type = expression->type,
                         .is_defined = true,
                         .is_hidden = true,
                         .declaration = node,
                         .initializer = expression};
    node->type = NULL;
    node->variable = arena_copy(program->arena, &variable, sizeof variable);
    node->children[0] = expression;
    g_ptr_array_add(program->variables, node->variable);
    return node;
}

Operand *add_operand(Program *program, const Directive *directive, const char *text, Node *expression)
{
    Operand *operand = ARENA_NEW(program->arena, Operand, 1);
    bool is_held = type_is_scalar(expression->type) && node_find(expression, may_have_effect, NULL);
    Node *step = is_held ? declare_hidden(program, directive, text, expression) : expression;
    operand->text = text;
    operand->value = is_held ? use_of(program, directive, step->variable) : expression;
    operand->code = operand_node(program, directive, NODE_BLOCK, 1);
    operand->code->type = NULL;
    operand->code->children[0] = step;
    adopt(directive, directive->statement, operand->code);
    adopt(directive, operand->code, operand->value);
    g_ptr_array_add(directive->operands, operand);
    return operand;
}

static Node *plain_number(Program *program, const Directive *directive, const char *text)
{
    size_t digits = strspn(text, G_CSET_DIGITS);
    if (digits == 0 || text[digits] || digits > MAX_INT_DIGITS || (text[0] == '0' && digits > 1))
        return NULL;
    Node *node = operand_node(program, directive, NODE_INTEGER, 0);
    node->value = g_ascii_strtoll(text, NULL, 10);
    node->text = text;
    return node;
}

static Operand *untaken(const Directive *directive, const char *text)
{
    for (unsigned i = 0; i < directive->operands->len; i++) {
        Operand *operand = directive->operands->pdata[i];
        if (!operand->is_taken && g_str_equal(operand->text, text))
            return operand;
    }
    return NULL;
}

static Node *referent_of(Program *program, const Directive *directive, Node *reference)
{
    Node *node = operand_node(program, directive, NODE_UNARY, 1);
    node->op = OP_DEREFERENCE;
    node->type = reference->type->element;
    node->children[0] = reference;
    return node;
}

Node *read_operand(Program *program, const Directive *directive, const char *text)
{
    text = g_strstrip((char *)arena_printf(program->arena, "%s", text));
    Node *node = plain_number(program, directive, text);
    if (node)
        return node;
    Operand *operand = untaken(directive, text);
    if (!operand) {
        node = directive->is_draft ? plain_number(program, directive, "1")
                                   : read_operand_name(program, directive, text);
        node = node && node->type->is_reference ? referent_of(program, directive, node) : node;
        node = node ? node : operand_node(program, directive, NODE_OPAQUE, 0);
        node->text = text;
        operand = add_operand(program, directive, text, node);
        operand->value = node;
    }
    operand->is_taken = true;
    return operand->value;
}

Directive draft_of(const Program *program, const Directive *directive)
{
    Program scratch = *program;
    Directive draft = *directive;
    scratch.errors = arena_list(program->arena);
    draft.is_draft = true;
    draft.statement = NULL;
    draft.clauses = arena_list(program->arena);
    draft.items = arena_list(program->arena);
    draft.operands = arena_list(program->arena);
    read_clauses(&scratch, &draft);
    return draft;
}

GPtrArray *operand_texts(const Program *program, const Directive *directive)
{
    Directive draft = draft_of(program, directive);
    GPtrArray *texts = arena_list(program->arena);
    for (unsigned i = 0; i < draft.operands->len; i++)
        g_ptr_array_add(texts, (void *)((const Operand *)draft.operands->pdata[i])->text);
    return texts;
}

static bool is_accounted_for(const Directive *directive, const Variable *variable)
{
    for (unsigned i = 0; i < directive->items->len; i++)
        if (((const Item *)directive->items->pdata[i])->node->variable == variable)
            return true;
    for (unsigned i = 0; i < directive->operands->len; i++)
        if (node_mentions(((const Operand *)directive->operands->pdata[i])->code, variable))
            return true;
    return false;
}

/* Of the words within parentheses, those are left out that can only be members, modifiers or functions. */
static void list_mentions(Program *program, Directive *directive)
{
    int depth = 0, brackets = 0;
    for (const char *at = directive->expanded; *at; at += MAX(word_length(at), 1)) {
        depth += (*at == '(') - (*at == ')');
        brackets += (*at == '[') - (*at == ']');
        char next = at[word_length(at) + strspn(at + word_length(at), " ")];
        if (depth <= 0 || word_length(at) == 0 || g_ascii_isdigit(*at) || at[-1] == '.' ||
            (at[-1] == '>' && at[-2] == '-') || next == '(' ||
            (next == ':' && brackets == 0 && !directive->unmodelled))
            continue;
        g_autofree char *word = g_strndup(at, word_length(at));
        Variable *variable = variable_named(program, directive, word);
        if (variable && !is_accounted_for(directive, variable))
            g_ptr_array_add(directive->mentions, use_of(program, directive, variable));
    }
}

/* Other than of a variable that the operand declares for itself. */
static bool is_change(const Node *node, const void *code)
{
    if (node->kind != NODE_ASSIGN && !node_is_step(node))
        return false;
    const Variable *variable = node_origin(node->children[0]);
    const Node *declaration = variable && variable->type->kind != TYPE_POINTER ? variable->declaration : NULL;
    while (declaration && declaration != code)
        declaration = declaration->parent;
    return !declaration;
}

/* Whether it is a subscript, a step or a number of things. */
static bool is_count(const Directive *directive, const Node *value)
{
    for (unsigned i = 0; i < directive->clauses->len; i++) {
        const DirectiveClause *clause = directive->clauses->pdata[i];
        if (clause->value == value)
            return clause->sharing == SHARING_LINEAR ||
                   (clause->name != OMPC_IF && clause->name != OMPC_FINAL && clause->name != OMPC_OTHER);
    }
    return true;
}

static void refuse_operand(Program *program, Directive *directive, const Operand *operand, const char *fault)
{
    CompileError error = {
        directive->place.file->path, directive->place.line, directive->place.column,
        arena_printf(program->arena, "bad OpenMP directive: `%s` %s", operand->text, fault)};
    directive->constructs = OMP_UNMODELLED;
    if (program->is_cxx) /* it may be a member, or convert to a number */
        leave_unmodelled(program->arena, directive, "`%s`", operand->text);
    else if (!directive->function->is_damaged) /* that error may be the cause */
        g_ptr_array_add(program->errors, arena_copy(program->arena, &error, sizeof error));
}

/* How often a side effect happens is unspecified (OpenMP 5.2, 3.2). */
void finish_operands(Program *program, Directive *directive)
{
    for (unsigned i = directive->operands->len; directive->statement && i-- > 0;) {
        const Operand *operand = directive->operands->pdata[i];
        const Type *type = operand->value->type;
        bool is_unread = operand->value->kind == NODE_OPAQUE && operand->value->text == operand->text;
        if (is_unread && operand->text[0] && !operand->text[word_length(operand->text)])
            refuse_operand(program, directive, operand, "is not declared here");
        else if (!type_is_scalar(type) && type->kind != TYPE_OTHER && type->kind != TYPE_ARRAY)
            refuse_operand(program, directive, operand, "is not a number");
        else if (!type_is_integer(type) && type->kind != TYPE_OTHER && is_count(directive, operand->value))
            refuse_operand(program, directive, operand, "is not an integer");
        if (is_unread || node_find(operand->code, is_change, operand->code))
            leave_unmodelled(program->arena, directive, "%s`%s`", is_unread ? "" : "the side effect of ",
                             operand->text);
        if (is_unread)
            g_ptr_array_remove_index(directive->operands, i);
    }
    if (directive->statement)
        list_mentions(program, directive);
}
