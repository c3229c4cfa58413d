/* Names and expressions in clauses, which libclang never sees. */
#include "frontend/openmp/clause_table.h"

#include <string.h>

enum { MAX_OPERAND_BYTES = 1000 };

static Type type_long = {.kind = TYPE_INTEGER, .name = "long", .size = 8, .is_signed = true};

/* A spelling comes before those that it begins with. */
static const struct {
    const char *text;
    Operator op;
    unsigned binding;
} operators[] = {
    {"||", OP_OR, 1},         {"&&", OP_AND, 2},
    {"==", OP_EQUAL, 3},      {"!=", OP_NOT_EQUAL, 3},
    {"<<", OP_SHIFT_LEFT, 5}, {">>", OP_SHIFT_RIGHT, 5},
    {"<=", OP_LESS_EQUAL, 4}, {">=", OP_GREATER_EQUAL, 4},
    {"<", OP_LESS, 4},        {">", OP_GREATER, 4},
    {"+", OP_ADD, 6},         {"-", OP_SUBTRACT, 6},
    {"*", OP_MULTIPLY, 7},    {"/", OP_DIVIDE, 7},
    {"%", OP_REMAINDER, 7},
};

typedef struct {
    Program *program;
    const Directive *directive;
    const char *at;
} Parser;

Node *operand_node(Program *program, const Directive *directive, NodeKind kind, unsigned count)
{
    Node *node = ARENA_NEW(program->arena, Node, 1), *statement = directive->statement;
    *node = (Node){.kind = kind,
                   .type = &type_long,
                   .parent = statement,
                   .children = ARENA_NEW(program->arena, Node *, count),
                   .count = count,
                   .first = statement ? statement->first : 0,
                   .last = statement ? statement->first : 0,
                   .place = directive->place,
                   .end = directive->end,
                   .from_macro = true};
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

Node *read_operand_name(Program *program, const Directive *directive, const char *name)
{
    Variable *variable = NULL;
    for (const Node *node = directive->statement; node && node->parent && !variable; node = node->parent)
        variable = declared_before(node, name);
    if (!variable && directive->function)
        variable = named_among(directive->function->parameters, name, false);
    if (!variable)
        variable = named_among(program->variables, name, true);
    Node *node = variable ? operand_node(program, directive, NODE_VARIABLE, 0) : NULL;
    if (node) {
        node->variable = variable;
        node->type = variable->type;
    }
    return node;
}

static bool accept(Parser *parser, const char *text)
{
    parser->at += strspn(parser->at, " ");
    bool is_next = g_str_has_prefix(parser->at, text);
    parser->at += is_next ? strlen(text) : 0;
    return is_next;
}

/* NULL if an operand is. */
static Node *combine(const Parser *parser, NodeKind kind, Operator op, Node *const *operands, unsigned count)
{
    Node *node = operand_node(parser->program, parser->directive, kind, count);
    node->op = op;
    for (unsigned i = 0; i < count; i++) {
        if (!operands[i])
            return NULL;
        node->children[i] = operands[i];
        operands[i]->parent = node;
    }
    return node;
}

static Node *parse_word(Parser *parser)
{
    const char *word = arena_printf(parser->program->arena, "%.*s", (int)word_length(parser->at), parser->at);
    parser->at += strlen(word);
    if (!g_ascii_isdigit(word[0])) {
        Node *name = word[0] ? read_operand_name(parser->program, parser->directive, word) : NULL;
        return name && type_is_integer(name->type) ? name : NULL;
    }
    char *suffix = NULL;
    Node *number = operand_node(parser->program, parser->directive, NODE_INTEGER, 0);
    number->value = g_ascii_strtoll(word, &suffix, 0);
    number->text = word;
    return suffix[strspn(suffix, "uUlL")] == '\0' ? number : NULL;
}

static Node *parse_binary(Parser *parser, unsigned binding);

static Node *parse_unary(Parser *parser)
{
    if (accept(parser, "++") || accept(parser, "--"))
        return NULL;
    Operator op = accept(parser, "-") ? OP_NEGATE : accept(parser, "!") ? OP_NOT : OP_NONE;
    if (op != OP_NONE)
        return combine(parser, NODE_UNARY, op, (Node *[]){parse_unary(parser)}, 1);
    if (!accept(parser, "("))
        return parse_word(parser);
    Node *inner = parse_binary(parser, 1);
    return accept(parser, ")") ? combine(parser, NODE_PAREN, OP_NONE, &inner, 1) : NULL;
}

static Node *parse_binary(Parser *parser, unsigned binding)
{
    Node *left = parse_unary(parser);
    while (left) {
        Parser ahead = *parser;
        size_t i = 0;
        while (i < G_N_ELEMENTS(operators) && !accept(&ahead, operators[i].text))
            i++;
        if (i == G_N_ELEMENTS(operators) || operators[i].binding < binding)
            break;
        *parser = ahead;
        Node *right = parse_binary(parser, operators[i].binding + 1);
        left = combine(parser, NODE_BINARY, operators[i].op, (Node *[]){left, right}, 2);
    }
    return left;
}

static Node *opaque_operand(const Parser *parser, const char *text)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const char *at = text; *at; at += MAX(word_length(at), 1)) {
        g_autofree char *word = g_strndup(at, word_length(at));
        Node *name = word[0] ? read_operand_name(parser->program, parser->directive, word) : NULL;
        if (name)
            g_ptr_array_add(names, name);
    }
    Node *node = combine(parser, NODE_OPAQUE, OP_NONE, (Node **)names->pdata, names->len);
    node->text = arena_printf(parser->program->arena, "%s", text);
    return node;
}

Node *read_operand(Program *program, const Directive *directive, const char *text)
{
    Parser parser = {program, directive, text};
    Node *node = strlen(text) <= MAX_OPERAND_BYTES ? parse_binary(&parser, 1) : NULL;
    return node && parser.at[strspn(parser.at, " ")] == '\0' ? node : opaque_operand(&parser, text);
}
