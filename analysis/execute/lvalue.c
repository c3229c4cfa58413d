#include "analysis/execute/lvalue.h"

#include "analysis/execute/expression.h"
#include "analysis/memory/access.h"

static void note_attribute(State *state, const Node *node, const char *attribute, const char *owner)
{
    record_obstacle(state, node, REASON_UNSUPPORTED, "the attribute `%s` of `%s` is not modelled", attribute,
                    owner);
    access_anything(state, true);
}

static Location locate_variable(State *state, const Node *node)
{
    const Variable *variable = node->variable;
    const Target *target = state->target;
    Location location = location_of_object(state, object_of_variable(state, variable), variable->type);
    location.is_named = target && target->frame == state->frame && location.address->depth < target->depth &&
                        !variable->alias_of;
    const Function *function = state->frame ? state->frame->function : NULL;
    if (function && function->unmodelled)
        note_attribute(state, node, function->unmodelled, function->name);
    if (variable->is_thread_local && !state->threads)
        record_obstacle(state, node, REASON_THREAD_LOCAL, "each thread has its own `%s`", variable->name);
    if (variable->is_unusual) {
        record_obstacle(state, node, REASON_UNSUPPORTED, "an attribute of `%s` is not modelled",
                        variable->name);
        access_anything(state, true);
    }
    return location;
}

/* A part of `whole`, `offset` bytes into it. */
static Location locate_part(State *state, const Location *whole, Term *offset, const Type *type)
{
    bool is_plain = sum_factor_of(offset, name_marker(state)) == 0;
    Location part = location_at(
        state, term_add(state->terms, is_plain ? whole->address : location_pointer(state, whole), offset),
        type);
    part.is_named |= is_plain && whole->is_named;
    part.subscripts = whole->subscripts;
    part.is_punned = whole->is_punned;
    part.is_volatile |= whole->is_volatile;
    part.is_bounded = whole->is_bounded;
    if (whole->is_bounded) {
        part.low = MAX(part.low, whole->low);
        part.high = MIN(part.high, whole->high);
    }
    return part;
}

static Location locate_by_kind(State *state, const Node *lvalue);

/* The whole that an operand is, or else the object that it points to. */
static Location locate_operand(State *state, const Node *operand)
{
    const Type *type = operand->type->element ? operand->type->element : operand->type;
    if (type->unmodelled)
        note_attribute(state, operand, type->unmodelled, type->name ? type->name : "a pointer or an array");
    if (operand->type->kind == TYPE_ARRAY || operand->type->kind == TYPE_RECORD ||
        operand->type->kind == TYPE_OTHER)
        return locate_by_kind(state, operand);
    return location_at(state, evaluate(state, operand), operand->type->element);
}

/* A read through a null pointer is undefined, so it is in code that does not run. It gets an object of its
 * own. */
static const char nowhere;

static bool is_plain_read(const Node *element)
{
    const Node *whole = lvalue_extent(element);
    return type_is_scalar(element->type) && !node_is_target(whole) && whole->parent->op != OP_ADDRESS;
}

static Subscript *new_subscript(State *state, const Node *node, const Node *array, const Node *index,
                                const Subscript *outer)
{
    Subscript *subscript = ARENA_NEW(state->arena, Subscript, 1);
    subscript->outer = outer;
    subscript->node = node;
    subscript->index = as_offset(evaluate(state, index));
    subscript->stride = size_of(state, node->type);
    /* C11 6.5.6p8. A struct's last member may be longer than it says, and `&` may point one past the end. */
    bool may_grow = array->kind == NODE_MEMBER && array->field->is_last;
    if (array->type->kind == TYPE_ARRAY && !may_grow && node->parent->op != OP_ADDRESS)
        subscript->extent = count_of(state, array->type);
    return subscript;
}

/* The offsets of rows are added up first, as their own locations are of no use. Returns what is left to add
 * to `whole`, whose subscripts include the node's. */
static Term *offset_of_element(State *state, const Node *node, Location *whole)
{
    Terms *terms = state->terms;
    unsigned side = node->children[0]->type->element ? 0 : 1;
    const Node *array = node_unwrapped(node->children[side]);
    Term *offset = terms->no;
    if (array->kind == NODE_INDEX && array->type->kind == TYPE_ARRAY && !array->type->element->unmodelled) {
        offset = offset_of_element(state, array, whole);
        whole->is_volatile |= array->type->is_volatile;
        if (whole->is_bounded) {
            *whole = locate_part(state, whole, offset, array->type);
            offset = terms->no;
        }
    } else {
        *whole = locate_operand(state, array);
    }
    if (whole->address == terms->no && offset == terms->no && is_plain_read(node))
        *whole = location_of_object(state, object_of_literal(state, &nowhere), whole->type);
    const Subscript *subscript = whole->subscripts =
        new_subscript(state, node, array, node->children[1 - side], whole->subscripts);
    return term_add(terms, offset, term_multiply(terms, subscript->index, subscript->stride));
}

static Location locate_index(State *state, const Node *node)
{
    Location whole;
    Term *offset = offset_of_element(state, node, &whole);
    return locate_part(state, &whole, offset, node->type);
}

static Location locate_member(State *state, const Node *node)
{
    const Field *field = node->field;
    Location whole = locate_operand(state, node->children[0]);
    Location part = locate_part(state, &whole, term_constant(state->terms, field->offset), node->type);
    part.is_punned |= field->in_union;
    part.field = field;
    part.is_bit_field = field->is_bit_field;
    part.is_bounded = !field->is_last;
    if (field->is_bit_field) {
        part.high += MAX(field->size - part.size, 0);
        part.size = field->size;
    }
    return part;
}

/* A record that is no lvalue, such as a call's result, is kept in an object of its own. */
static Location locate_temporary(State *state, const Node *node)
{
    Term *value = evaluate(state, node);
    if (node->kind == NODE_OPAQUE || node->kind == NODE_FUNCTION)
        return location_at(state, state_fresh(state, TERM_OPAQUE, &type_address), node->type);
    Object *object = object_new(state, "a temporary", state_depth(state));
    object->is_automatic = object->is_exposed = true;
    object->birth = ++state->clock;
    Location location = location_of_object(state, object, node->type);
    access_write(state, &location, value, node);
    return location;
}

static Location locate_by_kind(State *state, const Node *lvalue)
{
    switch (lvalue->kind) {
    case NODE_PAREN:
        return locate_by_kind(state, lvalue->children[0]);
    case NODE_VARIABLE:
        return locate_variable(state, lvalue);
    case NODE_STRING:
        object_of_literal(state, lvalue)->literal = lvalue;
        return location_of_object(state, object_of_literal(state, lvalue), lvalue->type);
    case NODE_INDEX:
        return locate_index(state, lvalue);
    case NODE_MEMBER:
        return locate_member(state, lvalue);
    default:
        if (lvalue->kind == NODE_UNARY && lvalue->op == OP_DEREFERENCE) {
            Location whole = locate_operand(state, lvalue->children[0]);
            return locate_part(state, &whole, state->terms->no, lvalue->type);
        }
        return locate_temporary(state, lvalue);
    }
}

Location locate(State *state, const Node *lvalue)
{
    const Type *type = lvalue->type;
    Location location = locate_by_kind(state, lvalue);
    location.is_volatile |= type && type->has_volatile_part;
    if (type && type->unmodelled)
        note_attribute(state, lvalue, type->unmodelled, type->name ? type->name : "a pointer or an array");
    return location;
}
