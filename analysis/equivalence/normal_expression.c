#include "analysis/equivalence/normal_form.h"

#include "analysis/memory/state.h"
#include "frontend/ast/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Signed arithmetic does not overflow (C11 6.5p5), so a constant can be kept apart from the rest. */
typedef struct {
    const char *text; /* NULL for a constant */
    Wide added;
} Form;

#define MAX_FOLDED ((Wide)1 << 62)

const char *normal_type(const NormalForm *form, const Type *type)
{
    if (!type)
        return "";
    const Variable *length = type->length;
    const char *key = length ? g_hash_table_lookup(form->keys, length) : NULL;
    return arena_printf(form->arena, "%u.%" G_GINT64_FORMAT "%s%s%s%s<%s>", type->kind, type->size,
                        type->is_signed ? "s" : "", type->is_volatile ? "v" : "", key ? key : "",
                        type->kind == TYPE_OTHER ? type->name : "", normal_type(form, type->element));
}

bool float_literal(const char *text, const Type *type, double *value)
{
    char *end = NULL;
    if (!text || type->kind != TYPE_FLOAT)
        return false;
    *value = type->size == sizeof(float) ? strtof(text, &end) : g_ascii_strtod(text, &end);
    return end != text && strspn(end, "fFlL") == strlen(end) &&
           (type->size == sizeof(float) || type->size == sizeof(double) || strtold(text, NULL) == *value);
}

static const char *text_of(const NormalForm *form, Form value)
{
    if (value.text && value.added == 0)
        return value.text;
    return arena_printf(form->arena, "(%s%s%" G_GUINT64_FORMAT ")", value.text ? value.text : "",
                        value.added < 0 ? "-" : "+", (uint64_t)ABS(value.added));
}

static bool is_exact(const NormalForm *form, const Type *type)
{
    return type && type->kind == TYPE_INTEGER && type->is_signed && type->size >= type_int.size &&
           !form->usage->program->signed_overflow_wraps;
}

static Form real_form(const NormalForm *form, double value, const Type *type)
{
    return (Form){arena_printf(form->arena, "%a:%s", value, normal_type(form, type)), 0};
}

static Form converted(const NormalForm *form, Form value, const Type *from, const Type *to)
{
    if (!from || !to || g_str_equal(normal_type(form, from), normal_type(form, to)) ||
        (from->element && to->element))
        return value;
    if (type_is_integer(from) && to->kind == TYPE_INTEGER &&
        (value.text ? type_lowest(to) <= type_lowest(from) && type_highest(from) <= type_highest(to)
                    : type_lowest(to) <= value.added && value.added <= type_highest(to)))
        return value;
    if (!value.text && to->kind == TYPE_FLOAT &&
        (ABS(value.added) <= MAX_EXACT_FLOAT ||
         (to->size == sizeof(double) && ABS(value.added) <= G_MAXUINT32)))
        return real_form(form, (double)value.added, to);
    return (Form){arena_printf(form->arena, "[%s]%s", normal_type(form, to), text_of(form, value)), 0};
}

static Form comparison(const NormalForm *form, Operator op, Form left, Form right)
{
    if (op == OP_GREATER || op == OP_GREATER_EQUAL)
        return comparison(form, op == OP_GREATER ? OP_LESS : OP_LESS_EQUAL, right, left);
    right.added -= left.added + (op == OP_LESS);
    return (Form){arena_printf(form->arena, "(%s %s %s)", left.text ? left.text : "0",
                               operator_text(op == OP_LESS ? OP_LESS_EQUAL : op), text_of(form, right)),
                  0};
}

/* `operands` is the type of the left one. */
static Form binary(const NormalForm *form, Operator op, const Type *operands, const Type *result, Form left,
                   Form right)
{
    bool folds = is_exact(form, operands) && is_exact(form, result) &&
                 MAX(ABS(left.added), ABS(right.added)) < MAX_FOLDED;
    if (folds && op >= OP_LESS && op <= OP_NOT_EQUAL)
        return comparison(form, op, left, right);
    if (folds && (op == OP_ADD || op == OP_SUBTRACT)) {
        Wide added = op == OP_ADD ? left.added + right.added : left.added - right.added;
        if (!right.text || (!left.text && op == OP_ADD))
            return (Form){left.text ? left.text : right.text, added};
        return (Form){arena_printf(form->arena, "(%s %s %s)", left.text ? left.text : "0", operator_text(op),
                                   right.text),
                      added};
    }
    if (folds && !left.text && !right.text && op == OP_MULTIPLY && ABS(left.added * right.added) < MAX_FOLDED)
        return (Form){NULL, left.added * right.added};
    if (folds && !left.text && !right.text && op == OP_DIVIDE && right.added != 0)
        return (Form){NULL, left.added / right.added};
    return (Form){arena_printf(form->arena, "(%s %s %s):%s", text_of(form, left), operator_text(op),
                               text_of(form, right), normal_type(form, result)),
                  0};
}

static Form form_of(const NormalForm *form, const Node *node);

static bool has_effect(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node->kind == NODE_OPAQUE ||
           node_is_step(node);
}

static Form assignment(const NormalForm *form, const Node *target, Form value)
{
    return (Form){
        arena_printf(form->arena, "(%s = %s)", normal_expression(form, target), text_of(form, value)), 0};
}

/* `a op= b` is `a = a op b`, but that `a` is located once (C11 6.5.16.2p3). */
static Form update(const NormalForm *form, const Node *target, Operator op, Form operand, const Type *type)
{
    Form old = converted(form, form_of(form, target), target->type, type);
    return assignment(form, target,
                      converted(form, binary(form, op, type, type, old, operand), type, target->type));
}

static bool is_plain_number(const Node *target)
{
    return (target->type->kind == TYPE_FLOAT ||
            (type_is_integer(target->type) && target->type->size >= type_int.size)) &&
           !target->type->is_volatile && !node_find(target, has_effect, NULL);
}

static Form by_parts(const NormalForm *form, const Node *node)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{%u %u %s", node->kind, node->op, normal_type(form, node->type));
    if (node->field)
        g_string_append_printf(text, " .%s@%" G_GINT64_FORMAT, node->field->name ? node->field->name : "",
                               node->field->offset);
    if (node->kind == NODE_OPAQUE || node->kind == NODE_SIZEOF || node->kind == NODE_BLOCK_VALUE)
        g_string_append_printf(text, " %s", spell_code(form->arena, node));
    if (node->kind == NODE_DECLARE)
        g_string_append_printf(text, " %s", definition_text(form, node->variable));
    for (unsigned i = 0; i < node->count; i++)
        g_string_append_printf(text, " %" G_GINT64_FORMAT ":%s",
                               node->children[i] ? node->children[i]->offset : 0,
                               node->children[i] ? normal_expression(form, node->children[i]) : "");
    return (Form){arena_printf(form->arena, "%s}", text->str), 0};
}

static Form leaf_form(const NormalForm *form, const Node *node)
{
    double value = 0;
    if (node->kind == NODE_FLOAT && float_literal(node->text, node->type, &value))
        return real_form(form, value, node->type);
    const char *text = node->kind == NODE_FUNCTION   ? node->function->name
                       : node->kind == NODE_VARIABLE ? g_hash_table_lookup(form->keys, node->variable)
                       : node->kind == NODE_STRING   ? node->string
                       : node->from_macro            ? NULL
                                                     : node->text;
    /* What is not known is like nothing else. */
    return (Form){text ? text : arena_printf(form->arena, "?%p", (const void *)node), 0};
}

static Form form_of(const NormalForm *form, const Node *node)
{
    Node *const *parts = node->children;
    const Function *callee = node->kind == NODE_CALL && node->count > 0 ? callee_of(node) : NULL;
    if (node->kind == NODE_INTEGER)
        return (Form){NULL, node->value};
    if (node->kind <= NODE_FUNCTION)
        return leaf_form(form, node);
    if (callee && g_str_equal(callee->name, "__assert_fail")) /* its arguments tell where it stands */
        return (Form){callee->name, 0};
    if (node->kind == NODE_PAREN || node->kind == NODE_CAST)
        return converted(form, form_of(form, parts[0]), parts[0]->type, node->type);
    if (node->kind == NODE_BINARY && node->op != OP_COMMA && !parts[0]->type->element &&
        !parts[1]->type->element)
        return binary(form, node->op, parts[0]->type, node->type, form_of(form, parts[0]),
                      form_of(form, parts[1]));
    if (node->kind == NODE_UNARY && node->op == OP_NEGATE && is_exact(form, node->type))
        return binary(form, OP_SUBTRACT, node->type, node->type, (Form){0}, form_of(form, parts[0]));
    if (node->kind == NODE_ASSIGN && node->op == OP_NONE)
        return assignment(form, parts[0],
                          converted(form, form_of(form, parts[1]), parts[1]->type, parts[0]->type));
    if (node->kind == NODE_ASSIGN && node->op <= OP_REMAINDER && is_plain_number(parts[0]))
        return update(form, parts[0], node->op, form_of(form, parts[1]), parts[1]->type);
    return by_parts(form, node);
}

const char *normal_expression(const NormalForm *form, const Node *node)
{
    return text_of(form, form_of(form, node));
}

const char *normal_value(const NormalForm *form, const Node *node, const Type *type)
{
    return text_of(form, converted(form, form_of(form, node), node->type, type));
}

const char *normal_effect(const NormalForm *form, const Node *node)
{
    node = node_unwrapped(node);
    if (node->kind == NODE_BINARY && node->op == OP_COMMA)
        return arena_printf(form->arena, "%s;%s", normal_effect(form, node->children[0]),
                            normal_effect(form, node->children[1]));
    if (!node_is_step(node) || !is_plain_number(node->children[0]))
        return normal_expression(form, node);
    const Type *type = node->children[0]->type;
    Operator op = node->op == OP_PRE_INCREMENT || node->op == OP_POST_INCREMENT ? OP_ADD : OP_SUBTRACT;
    return update(form, node->children[0], op, converted(form, (Form){NULL, 1}, &type_int, type), type).text;
}
