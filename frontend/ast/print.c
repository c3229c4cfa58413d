#include "frontend/ast/print.h"

#include <string.h>

enum { MAX_QUOTED_CHARACTERS = 70 };

typedef struct {
    Arena *arena;
    GArray *tokens;
    bool marks_loops;
} Speller;

static const char *const operators[] = {
    [OP_NONE] = "",
    [OP_ADD] = "+",
    [OP_SUBTRACT] = "-",
    [OP_MULTIPLY] = "*",
    [OP_DIVIDE] = "/",
    [OP_REMAINDER] = "%",
    [OP_SHIFT_LEFT] = "<<",
    [OP_SHIFT_RIGHT] = ">>",
    [OP_BIT_AND] = "&",
    [OP_BIT_OR] = "|",
    [OP_BIT_XOR] = "^",
    [OP_LESS] = "<",
    [OP_LESS_EQUAL] = "<=",
    [OP_GREATER] = ">",
    [OP_GREATER_EQUAL] = ">=",
    [OP_EQUAL] = "==",
    [OP_NOT_EQUAL] = "!=",
    [OP_AND] = "&&",
    [OP_OR] = "||",
    [OP_COMMA] = ",",
    [OP_PLUS] = "+",
    [OP_NEGATE] = "-",
    [OP_BIT_NOT] = "~",
    [OP_NOT] = "!",
    [OP_ADDRESS] = "&",
    [OP_DEREFERENCE] = "*",
    [OP_PRE_INCREMENT] = "++",
    [OP_PRE_DECREMENT] = "--",
    [OP_POST_INCREMENT] = "++",
    [OP_POST_DECREMENT] = "--",
};

/* In a form, a digit is that child as it is, `$digit` is that child as a statement, and `@` is the text. */
static const char *const forms[NODE_EMPTY + 1] = {
    [NODE_PAREN] = "( 0 )",
    [NODE_CONDITIONAL] = "0 ? 1 : 2",
    [NODE_INDEX] = "0 [ 1 ]",
    [NODE_BLOCK_VALUE] = "( 0 )",
    [NODE_WHILE] = "while ( 1 ) $3",
    [NODE_DO] = "do $3 while ( 1 ) ;",
    [NODE_SWITCH] = "switch ( 0 ) $1",
    [NODE_LABEL] = "@ : $0",
    [NODE_GOTO] = "goto @ 0 ;",
    [NODE_BREAK] = "break ;",
    [NODE_CONTINUE] = "continue ;",
    [NODE_RETURN] = "return 0 ;",
    [NODE_EMPTY] = ";",
    [NODE_FOR] = "for ( 0 ; 1 ; 2 ) $3",
    [NODE_IF] = "if ( 0 ) $1",
};

static void spell(Speller *speller, const Node *node);

static void put(Speller *speller, TokenKind kind, const char *text, const Variable *variable)
{
    Token token = {.kind = kind, .text = text, .variable = variable};
    g_array_append_val(speller->tokens, token);
}

static void put_word(Speller *speller, const char *text)
{
    put(speller, TOKEN_WORD, text, NULL);
}

static void spell_statement(Speller *speller, const Node *node)
{
    if (node->kind == NODE_EMPTY && node->is_implicit)
        return;
    spell(speller, node);
    bool has_end = node->kind >= NODE_BLOCK && node->kind != NODE_DECLARATIONS;
    if (!has_end && !node->loop)
        put_word(speller, ";");
}

/* Also serves for the words of a type's name, with no node. */
static void spell_form(Speller *speller, const char *form, const Node *node)
{
    while (*form) {
        size_t length = strcspn(form, " ");
        unsigned child = (unsigned)(form[length - 1] - '0');
        if (node && form[0] == '@') {
            put_word(speller, node->text ? node->text : "*");
        } else if (node && g_ascii_isdigit(form[length - 1])) {
            if (child < node->count && node->children[child])
                (form[0] == '$' ? spell_statement : spell)(speller, node->children[child]);
        } else {
            char *word = arena_alloc(speller->arena, length + 1);
            put_word(speller, memcpy(word, form, length));
        }
        form += length + (form[length] == ' ');
    }
}

static void spell_list(Speller *speller, const Node *node, unsigned from, const char *open, const char *close)
{
    put_word(speller, open);
    for (unsigned i = from; i < node->count; i++) {
        if (i > from)
            put_word(speller, ",");
        spell(speller, node->children[i]);
    }
    put_word(speller, close);
}

static void spell_specifiers(Speller *speller, const Type *type)
{
    while (type->element)
        type = type->element;
    if (type->is_const)
        put_word(speller, "const");
    if (type->is_volatile)
        put_word(speller, "volatile");
    spell_form(speller, type->name, NULL);
}

/* The part of a declarator that stands before the name. */
static void spell_prefix(Speller *speller, const Type *type)
{
    if (type->element)
        spell_prefix(speller, type->element);
    if (type->kind != TYPE_POINTER)
        return;
    if (type->element && type->element->kind == TYPE_ARRAY)
        put_word(speller, "(");
    put_word(speller, "*");
    if (type->is_restrict)
        put_word(speller, "restrict");
}

static void spell_suffix(Speller *speller, const Type *type)
{
    for (; type->element; type = type->element) {
        if (type->kind == TYPE_POINTER) {
            if (type->element->kind == TYPE_ARRAY)
                put_word(speller, ")");
            continue;
        }
        put_word(speller, "[");
        if (type->length)
            spell(speller, type->length->initializer);
        else if (type->count >= 0)
            put(speller, TOKEN_NUMBER, arena_printf(speller->arena, "%" G_GINT64_FORMAT, type->count), NULL);
        put_word(speller, "]");
    }
}

static void spell_declarator(Speller *speller, const Type *type, const Variable *variable)
{
    spell_prefix(speller, type);
    if (variable && variable->name[0])
        put(speller, TOKEN_VARIABLE, variable->name, variable);
    spell_suffix(speller, type);
}

static void spell_declarations(Speller *speller, const Node *node)
{
    bool is_first = true;
    for (unsigned i = 0; i < node->count; i++) {
        const Node *declaration = node->children[i];
        const Variable *variable = declaration->variable;
        if (variable->is_hidden)
            continue;
        if (is_first && variable->storage == STORAGE_STATIC)
            put_word(speller, "static");
        if (is_first)
            spell_specifiers(speller, variable->type);
        else
            put_word(speller, ",");
        is_first = false;
        spell_declarator(speller, variable->type, variable);
        if (declaration->children[0])
            spell_form(speller, "= 0", declaration);
    }
}

/* The hidden variable, if the node is what a compound literal was read as; else NULL. */
static const Variable *literal_of(const Node *node)
{
    if (node->kind == NODE_UNARY && node->op == OP_DEREFERENCE && node->children[0]->is_implicit)
        node = node->children[0];
    return node->kind == NODE_BLOCK_VALUE && node->is_implicit
               ? node->children[0]->children[0]->children[0]->variable
               : NULL;
}

static void spell_literal(Speller *speller, const Variable *literal)
{
    put_word(speller, "(");
    spell_specifiers(speller, literal->type);
    spell_declarator(speller, literal->type, NULL);
    put_word(speller, ")");
    spell(speller, literal->initializer);
}

static void spell_operation(Speller *speller, const Node *node)
{
    bool is_postfix = node->op == OP_POST_INCREMENT || node->op == OP_POST_DECREMENT;
    if (node->count == 2 || is_postfix)
        spell(speller, node->children[0]);
    put_word(speller, node->kind == NODE_ASSIGN ? arena_printf(speller->arena, "%s=", operators[node->op])
                                                : operators[node->op]);
    if (!is_postfix)
        spell(speller, node->children[node->count - 1]);
}

static void spell_cast(Speller *speller, const Node *node)
{
    if (!node->is_implicit) {
        put_word(speller, "(");
        spell_specifiers(speller, node->type);
        spell_declarator(speller, node->type, NULL);
        put_word(speller, ")");
    }
    spell(speller, node->children[0]);
}

static void spell_by_kind(Speller *speller, const Node *node)
{
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_FLOAT:
    case NODE_STRING:
        put(speller, node->kind == NODE_STRING ? TOKEN_STRING : TOKEN_NUMBER, node->text, NULL);
        break;
    case NODE_VARIABLE:
        put(speller, TOKEN_VARIABLE, node->variable->name, node->variable);
        break;
    case NODE_FUNCTION:
        put_word(speller, node->function->name);
        break;
    case NODE_CAST:
        spell_cast(speller, node);
        break;
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_ASSIGN:
        spell_operation(speller, node);
        break;
    case NODE_CALL:
        spell_form(speller, "0", node);
        spell_list(speller, node, 1, "(", ")");
        break;
    case NODE_MEMBER:
        spell_form(speller, node->children[0]->type->element ? "0 ->" : "0 .", node);
        put_word(speller, node->field->name);
        break;
    case NODE_LIST:
        spell_list(speller, node, 0, "{", "}");
        break;
    case NODE_SIZEOF:
    case NODE_OPAQUE:
        put_word(speller, node->kind == NODE_SIZEOF ? "sizeof" : node->loop ? "for" : "__extension__");
        spell_list(speller, node, 0, "(", ")");
        break;
    case NODE_BLOCK:
        put_word(speller, "{");
        for (unsigned i = 0; i < node->count; i++)
            spell_statement(speller, node->children[i]);
        put_word(speller, "}");
        break;
    case NODE_DECLARATIONS:
        spell_declarations(speller, node);
        break;
    case NODE_CASE:
        spell_form(speller,
                   node->children[2]   ? "case 1 ... 2 : $0"
                   : node->children[1] ? "case 1 : $0"
                                       : "default : $0",
                   node);
        break;
    default:
        spell_form(speller,
                   node->kind == NODE_IF && node->children[2] ? "if ( 0 ) $1 else $2" : forms[node->kind],
                   node);
    }
}

static void spell(Speller *speller, const Node *node)
{
    unsigned first = speller->tokens->len;
    if (literal_of(node))
        spell_literal(speller, literal_of(node));
    else
        spell_by_kind(speller, node);
    if (node->loop && speller->marks_loops) {
        g_array_index(speller->tokens, Token, first).loop = node->loop;
        node->loop->first_token = first;
        node->loop->end_token = speller->tokens->len;
    }
}

static void spell_function(Speller *speller, const Function *function)
{
    if (function->is_static)
        put_word(speller, "static");
    spell_specifiers(speller, function->result);
    spell_declarator(speller, function->result, NULL);
    put_word(speller, function->name);
    put_word(speller, "(");
    for (unsigned i = 0; i < function->parameters->len; i++) {
        const Variable *parameter = function->parameters->pdata[i];
        if (i > 0)
            put_word(speller, ",");
        spell_specifiers(speller, parameter->written_type);
        spell_declarator(speller, parameter->written_type, parameter);
    }
    put_word(speller, ")");
    spell(speller, function->body);
}

static bool is_listed_loop(const Node *node, const void *data)
{
    (void)data;
    return node->loop != NULL;
}

static void spell_root(Speller *speller, const Node *root)
{
    if (root->function)
        spell_function(speller, root->function);
    else
        spell_statement(speller, root);
}

void spell_program(Program *program)
{
    Speller speller = {program->arena, program->tokens, true};
    const GPtrArray *roots = program->top_level;
    for (unsigned i = 0; i < roots->len; i++)
        if (((const Node *)roots->pdata[i])->place.file == program->files->pdata[0])
            spell_root(&speller, roots->pdata[i]);
    program->own_tokens = program->tokens->len;
    for (unsigned i = 0; i < roots->len; i++)
        if (((const Node *)roots->pdata[i])->place.file != program->files->pdata[0] &&
            node_find(roots->pdata[i], is_listed_loop, NULL))
            spell_root(&speller, roots->pdata[i]);
}

static bool needs_space(const char *left, const char *right)
{
    static const char *const openers[] = {"(", "[", ".", "->", "!", "~", NULL};
    static const char *const closers[] = {")", "[", "]", ".", "->", ",", ";", "++", "--", NULL};
    bool is_call = g_str_equal(right, "(") && (g_ascii_isalnum(left[0]) || left[0] == '_');
    return !is_call && !g_strv_contains(openers, left) && !g_strv_contains(closers, right);
}

static void append_tokens(GString *text, Arena *arena, const Node *node)
{
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    spell(&(Speller){arena, tokens, false}, node);
    for (unsigned i = 0; i < tokens->len; i++) {
        const char *word = g_array_index(tokens, Token, i).text;
        if (i > 0 && needs_space(g_array_index(tokens, Token, i - 1).text, word))
            g_string_append_c(text, ' ');
        g_string_append(text, word);
    }
}

const char *spell_code(Arena *arena, const Node *node)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (node->kind == NODE_DECLARE)
        return node->variable->name;
    bool is_written = !node->from_macro && node->place.line > 0 && node->end > node->place.offset;
    for (unsigned i = node->place.offset; is_written && i < node->end; i++) {
        const char *at = &node->place.file->text[i];
        is_written =
            *at != '#' && !(at[0] == '/' && at[1] == '/') && !(at[0] == '\\' && g_ascii_isspace(at[1]));
        if (!g_ascii_isspace(*at) || !g_str_has_suffix(text->str, " "))
            g_string_append_c(text, g_ascii_isspace(*at) ? ' ' : *at);
    }
    if (!is_written)
        append_tokens(g_string_truncate(text, 0), arena, node);
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    return arena_printf(arena, "%s", valid);
}

const char *spell_node(Arena *arena, const Node *node)
{
    const char *text = spell_code(arena, node);
    if (g_utf8_strlen(text, -1) <= MAX_QUOTED_CHARACTERS)
        return text;
    return arena_printf(arena, "%.*s...", (int)(g_utf8_offset_to_pointer(text, MAX_QUOTED_CHARACTERS) - text),
                        text);
}

const char *operator_text(Operator op)
{
    return operators[op];
}
