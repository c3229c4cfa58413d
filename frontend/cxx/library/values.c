/* The library's small values, which are lowered to C's own: iterators, complex numbers, pairs and times. */
#include "frontend/cxx/library/library.h"

#include "frontend/ast/print.h"

#include <string.h>

static unsigned operand_count(const Call *call)
{
    return call->spelled + (call->object != NULL);
}

static Node *operand_at(const Call *call, unsigned at)
{
    return call->object && at == 0 ? call->object : argument_at(call, at - (call->object != NULL));
}

Operator operator_of(const Call *call, bool *assigns)
{
    const char *sign = g_str_has_prefix(call->name, "operator") ? call->name + strlen("operator") : "";
    bool steps = g_str_equal(sign, "++") || g_str_equal(sign, "--"), is_unary = operand_count(call) == 1;
    *assigns = g_str_equal(sign, "=");
    if (steps)
        return (sign[0] == '+' ? OP_PRE_INCREMENT : OP_PRE_DECREMENT) + (call->arguments->len > 0 ? 2 : 0);
    for (Operator op = is_unary ? OP_PLUS : OP_ADD; op <= (is_unary ? OP_DEREFERENCE : OP_NOT_EQUAL); op++) {
        size_t length = strlen(operator_text(op));
        *assigns |=
            op < OP_LESS && strncmp(sign, operator_text(op), length) == 0 && g_str_equal(sign + length, "=");
        if (g_str_equal(sign, operator_text(op)) || (*assigns && sign[0] != '='))
            return op;
    }
    return OP_NONE;
}

/* As C's operator of the same sign. NULL if it has none. */
static Node *operate(const Call *call)
{
    Site *site = call->site;
    bool assigns = false;
    Operator op = operator_of(call, &assigns);
    if (op == OP_NONE && !assigns)
        return NULL;
    Node *left = operand_at(call, 0);
    if (op >= OP_PLUS)
        return op == OP_DEREFERENCE ? pointee(site, left)
                                    : unary(site, op, op >= OP_PRE_INCREMENT ? as_object(site, left) : left);
    Node *right = operand_at(call, 1);
    if (!assigns)
        return cast_to(site, binary(site, op, left, right), call->type);
    Node *node = made(site, NODE_ASSIGN, left->type,
                      NODES(as_object(site, left),
                            left->type->element && op != OP_NONE ? right : cast_to(site, right, left->type)));
    node->op = op;
    return node;
}

static Node *use_bit(const Call *call)
{
    Site *site = call->site;
    if (!call->object ||
        !is_named(call, "operator= flip") == (call->callee.kind != CXCursor_ConversionFunction))
        return call->callee.kind == CXCursor_Constructor && call->spelled == 1 ? argument_at(call, 0) : NULL;
    if (call->callee.kind == CXCursor_ConversionFunction)
        return library_step(call, "__cxx_value", call->type, NODES(pointee(site, call->object)));
    Node *bit = call->spelled ? argument_at(call, 0) : number(site, 0, NULL);
    bit = held(site, bit->type->element ? pointee(site, bit) : bit);
    Node *word = pointee(site, stable_value(site, call->object));
    run(site,
        assigned(site, word, library_step(call, "__cxx_value", word->type, NODES(again(site, word), bit))));
    return call->type->element ? address_of(site, again(site, word)) : nothing(call);
}

static Node *step_to_next_node(const Call *call, Operator op)
{
    Site *site = call->site;
    Node *iterator = stable_object(site, call->object),
         *old = op == OP_POST_INCREMENT ? held(site, again(site, iterator)) : NULL;
    Node *step = assigned(site, iterator, next_node(site, again(site, iterator)));
    run(site, old ? step : NULL);
    return old ? old : step;
}

Node *call_iterator(const Call *call)
{
    Site *site = call->site;
    bool assigns = false;
    Operator op = operator_of(call, &assigns);
    LibraryClass library = call->owner ? call->owner->library : STD_ITERATOR;
    if (library == STD_BIT_REFERENCE)
        return use_bit(call);
    if (call->callee.kind == CXCursor_Constructor)
        return call->spelled == 0 ? number(site, 0, call->type)
                                  : cast_to(site, argument_at(call, 0), call->type);
    if (is_named(call, "operator-> base"))
        return call->object;
    if (is_named(call, "operator[]"))
        return subscripted(site, call->object, argument_at(call, 0));
    if (library == STD_NODE_ITERATOR && op >= OP_PRE_INCREMENT)
        return op == OP_PRE_INCREMENT || op == OP_POST_INCREMENT ? step_to_next_node(call, op) : NULL;
    for (unsigned i = 0; !call->owner && i < call->spelled; i++) {
        const Class *class =
            class_declared(site->lowering, canonical_type(g_array_index(call->arguments, CXCursor, i)));
        if (class && class->library != STD_ITERATOR && class->library != STD_NODE_ITERATOR)
            return NULL;
    }
    return operate(call);
}

Node *complex_part(Site *site, Node *number, bool is_imaginary)
{
    Type *part = class_of(site->lowering, number->type)->element;
    Node *node =
        hidden_member(site, number, is_imaginary ? "imag" : "real", part, is_imaginary ? part->size : 0);
    return placed(site, node);
}

Node *value_of_arguments(const Call *call)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (unsigned i = 0; i < call->spelled + (call->object && call->callee.kind != CXCursor_Constructor); i++)
        g_ptr_array_add(values, call->callee.kind == CXCursor_Constructor ? argument_at(call, i)
                                                                          : operand_at(call, i));
    return library_step(call, "__cxx_value", call->type, (Node **)values->pdata, values->len);
}

Node *call_complex(const Call *call)
{
    Site *site = call->site;
    if (call->callee.kind == CXCursor_Constructor)
        return call->spelled == 2
                   ? value_of_arguments(call)
                   : cast_to(site, call->spelled ? argument_at(call, 0) : number(site, 0, NULL), call->type);
    if (!is_named(call, "real imag"))
        return operate(call);
    Node *part = complex_part(site, call->object, is_named(call, "imag"));
    if (call->spelled == 0)
        return part;
    run(site, assigned(site, part, argument_at(call, 0)));
    return nothing(call);
}

Node *make_pair(const Call *call, Node *pair)
{
    Site *site = call->site;
    const Class *class = class_of(site->lowering, pair->type);
    Node *other = call->spelled == 1 ? stable_object(site, argument_at(call, 0)) : NULL;
    for (unsigned i = 0; i < 2; i++) {
        Node *member = subobject(site, again(site, pair), &g_array_index(class->subobjects, Subobject, i));
        Node *value =
            other ? member_named(
                        site, again(site, other),
                        g_array_index(class_of(site->lowering, other->type)->subobjects, Subobject, i).member)
                  : argument_at(call, i);
        initialize_from(site, member, value, is_moved(call, other ? 0 : i));
    }
    return nothing(call);
}

Node *call_pair(const Call *call)
{
    bool is_pair = call->spelled == 1 && library_of(call->site->lowering, argument_type(call, 0)) == STD_PAIR;
    return call->callee.kind == CXCursor_Constructor && (call->spelled == 2 || is_pair)
               ? make_pair(call, stable_object(call->site, call->object))
               : NULL;
}

Node *call_time(const Call *call)
{
    bool assigns = false;
    if (is_named(call, "now"))
        return library_step(call, "__cxx_clock", call->type, NULL, 0);
    if (operator_of(call, &assigns) >= OP_PRE_INCREMENT || !has_readable_arguments(call) || call->destination)
        return NULL;
    if (!assigns)
        return value_of_arguments(call);
    Node *object = stable_object(call->site, call->object);
    return assigned(call->site, object,
                    library_step(call, "__cxx_value", object->type,
                                 NODES(again(call->site, object), argument_at(call, 0))));
}
