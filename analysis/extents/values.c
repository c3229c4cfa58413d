/* Expressions. What is not modelled of an integer makes it unknown, and an unknown subscript is unbounded. */
#include "analysis/extents/walk.h"

#include "analysis/term/term.h"

enum { INT_SIZE = 4, OFFSET_SIZE = 8, MAX_SHIFT = 12 };

/* What an lvalue stands for. */
typedef struct {
    const Variable *variable; /* if it is all of that */
    Value pointer;            /* otherwise, to it or to the element that it is a part of */
    bool is_part;
} Lvalue;

Value value_unknown(void)
{
    return (Value){.row = form_constant(0), .into = INTO_UNKNOWN};
}

Value value_of_form(Form form)
{
    Value value = value_unknown();
    value.rest = form;
    return value;
}

static bool has_row(const Value *value)
{
    return !form_is_constant(&value->row) || value->row.low != 0;
}

Form exact_form(const Value *value)
{
    return value->is_modular || has_row(value) ? (Form){0} : value->rest;
}

static Value pointer_into(int into)
{
    Value value = value_unknown();
    value.into = into;
    return value;
}

Value named_array(const Walk *walk, const Variable *variable)
{
    Value start = value_of_form(form_constant(0));
    start.into = INTO_OTHER;
    for (unsigned i = walk->root->parameters->len; i < walk->extents->count; i++)
        start.into = walk->extents->arrays[i] == variable ? (int)i : start.into;
    return start;
}

static bool has_row_slot(const Walk *walk, const Type *type)
{
    return type->element && walk->extents->stride != NO_STRIDE;
}

Value slot_value(const Walk *walk, const Way *way, unsigned slot, const Type *type)
{
    Value value = type->element || type_is_integer(type) ? value_of_form(form_slot(slot)) : value_unknown();
    if (has_row_slot(walk, type) && (way->zone.most[slot + 1][0] != 0 || way->zone.most[0][slot + 1] != 0))
        value.row = form_slot(slot + 1);
    value.into = type->element ? way->into[slot] : INTO_UNKNOWN;
    value.stops = way->stops[slot];
    value.is_pivot = slot == way->pivot;
    return value;
}

void set_slot(const Walk *walk, Way *way, unsigned slot, const Type *type, const Value *value)
{
    bool has_rows = has_row_slot(walk, type);
    Form rest = has_rows && !value->is_modular ? value->rest : exact_form(value);
    zone_assign(&way->zone, slot, type->kind == TYPE_FLOAT ? (Form){0} : rest);
    if (has_rows)
        zone_assign(&way->zone, slot + 1, value->row.factors[slot] == 0 ? value->row : (Form){0});
    if (type_is_integer(type) && !type->is_signed)
        zone_assume(&way->zone, form_constant(0), form_slot(slot));
    way->into[slot] = (int8_t)(type->element ? value->into : INTO_UNKNOWN);
    way->stops[slot] = 0;
}

static unsigned slot_of(const Walk *walk, const Variable *variable)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(walk->activation->slots, variable));
}

/* An element's index may rest on the variable's old value, so the sentinels come first. */
void set_variable(Walk *walk, Way *way, const Variable *variable, const Value *value)
{
    unsigned slot = slot_of(walk, variable);
    if (!slot)
        return;
    sentinels_on_assignment(walk, way, variable, slot, value);
    uint8_t stops = way->stops[slot];
    set_slot(walk, way, slot, variable->type, value);
    way->stops[slot] = stops;
}

/* Whether the form is known to be on this side of a limit of the type: by a constant, or by a variable that
 * is. */
static bool keeps_limit(const Walk *walk, const Way *way, Form form, const Type *type, bool is_upper)
{
    Wide limit = is_upper ? type_highest(type) : -type_lowest(type);
    Form outward = form_sum(form_constant(0), form, is_upper ? 1 : -1);
    for (unsigned slot = 0; slot < walk->slot_count; slot++) {
        const Type *own = walk->types[slot];
        int32_t beyond = slot == 0 || own
                             ? zone_most(&way->zone, form_sum(outward, form_slot(slot), is_upper ? -1 : 1))
                             : NO_BOUND;
        if (beyond != NO_BOUND && beyond + (slot == 0  ? 0
                                            : is_upper ? type_highest(own)
                                                       : -type_lowest(own)) <=
                                      limit)
            return true;
    }
    return false;
}

/* A value that may leave its type wraps around. `may_rise` and `may_fall` say which limits it could pass. */
static Value wrapped(const Walk *walk, const Way *way, Value value, const Type *type, bool may_fall,
                     bool may_rise)
{
    Form form = exact_form(&value);
    if ((!may_fall || keeps_limit(walk, way, form, type, false)) &&
        (!may_rise || keeps_limit(walk, way, form, type, true)))
        return value;
    value.is_modular = true;
    return type->size == OFFSET_SIZE ? value : value_unknown();
}

/* Offsets count the elements of the array itself, so a pointer of another type is not followed, but back. */
Value converted(const Walk *walk, const Way *way, Value value, const Type *from, const Type *to)
{
    if (to->element)
        return from->element
                   ? value
                   : pointer_into(form_is_constant(&value.rest) && value.rest.low == 0 ? INTO_NOTHING
                                                                                       : INTO_UNKNOWN);
    if (types_are_alike(from, to) && type_is_scalar(to))
        return value;
    if (!type_is_integer(from) || to->kind != TYPE_INTEGER)
        return value_unknown();
    bool may_fall = type_lowest(from)<type_lowest(to), may_rise = type_highest(from)> type_highest(to);
    if (!may_fall && !may_rise)
        return value;
    value.stops = 0;
    value.is_pivot = value.is_element = false;
    return wrapped(walk, way, value, to, may_fall, may_rise);
}

static bool counts_elements(const Walk *walk, const Value *pointer, const Type *element)
{
    const Variable *array = pointer->into >= 0 ? walk->extents->arrays[pointer->into] : NULL;
    return array && element->size > 0 && element->size == array->type->element->size;
}

static Value value_sum(const Value *left, const Value *right, int64_t factor)
{
    Value sum = value_of_form(form_sum(left->rest, right->rest, factor));
    sum.row = form_sum(left->row, right->row, factor);
    sum.is_modular = left->is_modular || right->is_modular;
    return sum;
}

static Value moved(const Walk *walk, const Value *pointer, const Type *element, const Value *offset, int sign)
{
    Value sum = counts_elements(walk, pointer, element) ? value_sum(pointer, offset, sign) : value_unknown();
    sum.into = pointer->into;
    return sum;
}

static bool equals_argument(const Way *way, const Value *value, unsigned at)
{
    Form argument = form_slot(SLOT_ARGUMENTS + at);
    return !has_row(value) && zone_shows(&way->zone, value->rest, argument) &&
           zone_shows(&way->zone, argument, value->rest);
}

static Value product(Walk *walk, const Way *way, const Value *left, const Value *right)
{
    const Value *sides[] = {left, right}, zero = value_of_form(form_constant(0));
    Value result = value_unknown();
    for (unsigned i = 0; i < 2 && result.rest.divisor == 0; i++)
        if (form_is_constant(&sides[i]->rest) && !has_row(sides[i]))
            result = value_sum(&zero, sides[1 - i], sides[i]->rest.low);
    for (unsigned i = 0; i < 2 * walk->root->parameters->len && result.rest.divisor == 0; i++) {
        if (has_row(sides[1 - i % 2]) || !equals_argument(way, sides[i % 2], i / 2))
            continue;
        walk->factors |= 1U << (i / 2);
        if (walk->extents->stride == (int)(i / 2)) {
            result = zero;
            result.row = sides[1 - i % 2]->rest;
        }
    }
    result.is_modular = left->is_modular || right->is_modular;
    return result;
}

static Value integer_result(Walk *walk, const Way *way, Operator op, const Value *left, const Value *right)
{
    Form dividend = exact_form(left), other = exact_form(right);
    int64_t constant = form_is_constant(&other) ? other.low : -1;
    if (op == OP_ADD || op == OP_SUBTRACT)
        return value_sum(left, right, op == OP_ADD ? 1 : -1);
    if (op == OP_MULTIPLY)
        return product(walk, way, left, right);
    if (op == OP_DIVIDE)
        return value_of_form(
            form_quotient(dividend, constant, zone_shows(&way->zone, form_constant(0), dividend)));
    if ((op != OP_SHIFT_LEFT && op != OP_SHIFT_RIGHT) || constant < 0 || constant > MAX_SHIFT)
        return value_unknown();
    return value_of_form(op == OP_SHIFT_RIGHT ? form_quotient(dividend, 1 << constant, true)
                                              : form_sum(form_constant(0), dividend, 1 << constant));
}

/* Signed overflow is undefined, and a 64-bit offset is taken not to wrap around at the top. */
static Value operate(Walk *walk, const Way *way, Operator op, const Type *type, const Value *left,
                     const Value *right)
{
    if (type->element)
        return moved(walk, left, type->element, right, op == OP_ADD ? 1 : -1);
    if (type->kind != TYPE_INTEGER)
        return value_unknown();
    Value result = integer_result(walk, way, op, left, right);
    bool wraps = !type->is_signed || type->size < INT_SIZE || walk->usage->program->signed_overflow_wraps;
    if (op == OP_DIVIDE || op == OP_SHIFT_RIGHT || !(wraps || op == OP_SHIFT_LEFT))
        return result;
    return wrapped(walk, way, result, type, true, type->is_signed || type->size < OFFSET_SIZE);
}

static Lvalue locate(Walk *walk, Way *way, const Node *node);

static Lvalue part_of(Walk *walk, Way *way, const Node *whole, bool may_grow)
{
    Lvalue part = locate(walk, way, whole);
    if (part.variable)
        return (Lvalue){.pointer = part.pointer, .is_part = true};
    part.is_part = true;
    part.pointer.rest = may_grow ? (Form){0} : part.pointer.rest;
    return part;
}

static Lvalue pointee(const Walk *walk, Value pointer, const Type *element)
{
    pointer.rest = counts_elements(walk, &pointer, element) ? pointer.rest : (Form){0};
    const Variable *array = pointer.into >= 0 ? walk->extents->arrays[pointer.into] : NULL;
    return (Lvalue){.pointer = pointer, .is_part = array && !types_are_alike(element, array->type->element)};
}

/* A subscript stays within its own dimension, but a struct's last member may be longer than it says. */
static Lvalue locate(Walk *walk, Way *way, const Node *node)
{
    node = node_unwrapped(node);
    const Node *operand = node->count > 0 ? node->children[0] : NULL;
    if (node->kind == NODE_VARIABLE || node->kind == NODE_STRING)
        return (Lvalue){.variable = node->variable,
                        .pointer = pointer_into(node->type->kind == TYPE_ARRAY
                                                    ? named_array(walk, node->variable).into
                                                    : INTO_OTHER)};
    if (!operand || !operand->type) {
        walk->has_failed = true;
        return (Lvalue){.pointer = value_unknown()};
    }
    if (node->kind == NODE_MEMBER && !operand->type->element)
        return part_of(walk, way, operand, node->field->is_last && node->type->kind == TYPE_ARRAY);
    if (node->kind == NODE_MEMBER || node->op == OP_DEREFERENCE) {
        Lvalue at = pointee(walk, walk_value(walk, way, operand),
                            operand->type->element ? operand->type->element : node->type);
        at.is_part |= node->kind == NODE_MEMBER;
        if (node->kind == NODE_MEMBER && node->field->is_last && node->type->kind == TYPE_ARRAY)
            at.pointer.rest = (Form){0};
        return at;
    }
    if (node->kind != NODE_INDEX || !operand->type->element) {
        walk->has_failed = true;
        return (Lvalue){.pointer = value_unknown()};
    }
    Value index = walk_value(walk, way, node->children[1]);
    if (operand->type->kind == TYPE_ARRAY && named_array(walk, node_bare(operand)->variable).into < 0)
        return part_of(walk, way, operand, false);
    Value pointer = walk_value(walk, way, operand);
    return pointee(walk, moved(walk, &pointer, node->type, &index, 1), node->type);
}

static Value address_of(const Lvalue *at)
{
    return at->variable || at->is_part ? pointer_into(at->pointer.into) : at->pointer;
}

static Value read_lvalue(Walk *walk, const Way *way, const Lvalue *at, const Type *type)
{
    Value value = value_unknown();
    if (at->variable)
        return slot_of(walk, at->variable) ? slot_value(walk, way, slot_of(walk, at->variable), type) : value;
    note_touch(walk, way, &at->pointer, form_constant(1), false);
    if (!at->is_part && !type->is_volatile && (type_is_integer(type) || type->kind == TYPE_FLOAT))
        sentinels_on_read(way, &at->pointer, &value);
    return value;
}

/* Returns what the lvalue then holds. */
static Value write_lvalue(Walk *walk, Way *way, const Lvalue *at, const Type *type, const Value *value)
{
    if (at->variable) {
        set_variable(walk, way, at->variable, value);
        return read_lvalue(walk, way, at, type);
    }
    note_touch(walk, way, &at->pointer, form_constant(1), true);
    sentinels_on_write(way, &at->pointer, at->is_part ? NULL : value);
    return value_unknown();
}

static Value walk_update(Walk *walk, Way *way, const Node *node)
{
    const Node *target = node->children[0];
    const Type *type = target->type, *source = node_is_step(node) ? type : node->children[1]->type;
    Value operand =
        node_is_step(node) ? value_of_form(form_constant(1)) : walk_value(walk, way, node->children[1]);
    Lvalue at = locate(walk, way, target);
    if (node->op == OP_NONE) {
        operand = converted(walk, way, operand, source, type);
        operand.stops = may_change_pivot(target) ? 0 : operand.stops;
        return write_lvalue(walk, way, &at, type, &operand);
    }
    bool rises = node->op == OP_PRE_INCREMENT || node->op == OP_POST_INCREMENT;
    Operator op = !node_is_step(node) ? node->op : rises ? OP_ADD : OP_SUBTRACT;
    Value old = read_lvalue(walk, way, &at, type);
    bool keeps_type = type->element || types_are_alike(type, source) || op == OP_SHIFT_RIGHT;
    Value value = keeps_type ? operate(walk, way, op, type, &old, &operand) : value_unknown();
    bool is_exact = exact_form(&value).divisor != 0;
    value = write_lvalue(walk, way, &at, type, &value);
    if (node->op != OP_POST_INCREMENT && node->op != OP_POST_DECREMENT)
        return value;
    Value before = pointer_into(type->element ? value.into : INTO_UNKNOWN);
    before.rest = is_exact ? form_plus(exact_form(&value), rises ? -1 : 1) : (Form){0};
    return before;
}

static Value walk_choice(Walk *walk, Way *way, const Node *node)
{
    unsigned slot = new_slot(walk, way, node->type);
    g_autofree Way *other = g_new0(Way, 1);
    bool is_test = node->kind != NODE_CONDITIONAL;
    walk_test(walk, way, is_test ? node : node->children[0], way, other);
    for (unsigned i = 0; i < 2; i++) {
        Way *arm = i == 0 ? way : other;
        Value value =
            is_test ? value_of_form(form_constant(1 - i)) : walk_value(walk, arm, node->children[i + 1]);
        value = is_test ? value : converted(walk, arm, value, node->children[i + 1]->type, node->type);
        if (slot)
            set_slot(walk, arm, slot, node->type, &value);
    }
    way_join(way, other);
    return slot ? slot_value(walk, way, slot, node->type) : value_unknown();
}

static Value walk_binary(Walk *walk, Way *way, const Node *node)
{
    if (node->op >= OP_LESS && node->op <= OP_OR)
        return walk_choice(walk, way, node);
    const Type *types[] = {node->children[0]->type, node->children[1]->type};
    Value left = walk_value(walk, way, node->children[0]), right = walk_value(walk, way, node->children[1]);
    if (node->op == OP_COMMA)
        return right;
    if (types[0]->element && types[1]->element)
        return left.into == right.into && counts_elements(walk, &left, types[0]->element)
                   ? value_sum(&left, &right, -1)
                   : value_unknown();
    return types[1]->element ? operate(walk, way, node->op, node->type, &right, &left)
                             : operate(walk, way, node->op, node->type, &left, &right);
}

static Value walk_unary(Walk *walk, Way *way, const Node *node)
{
    if (node->op == OP_NOT)
        return walk_choice(walk, way, node);
    if (node->op == OP_ADDRESS) {
        Lvalue at = locate(walk, way, node->children[0]);
        return address_of(&at);
    }
    Value zero = value_of_form(form_constant(0)), operand = walk_value(walk, way, node->children[0]);
    return node->op == OP_NEGATE ? operate(walk, way, OP_SUBTRACT, node->type, &zero, &operand)
                                 : value_unknown();
}

Value walk_value(Walk *walk, Way *way, const Node *node)
{
    walk->has_failed |= --walk->fuel < 0 || !node->type || node->type->unmodelled;
    if (walk->has_failed || way->zone.is_empty)
        return value_unknown();
    if (node->kind == NODE_VARIABLE && named_array(walk, node->variable).into >= 0)
        return named_array(walk, node->variable);
    if (node->kind == NODE_ASSIGN || node_is_step(node))
        return walk_update(walk, way, node);
    if (node->kind == NODE_VARIABLE || node->kind == NODE_STRING || node->kind == NODE_INDEX ||
        node->kind == NODE_MEMBER || node->op == OP_DEREFERENCE) {
        Lvalue at = locate(walk, way, node);
        at.is_part |= node->type->kind == TYPE_ARRAY;
        return node->type->kind == TYPE_ARRAY ? address_of(&at) : read_lvalue(walk, way, &at, node->type);
    }
    switch (node->kind) {
    case NODE_INTEGER:
        return value_of_form(ABS(node->value) < NO_BOUND ? form_constant((int64_t)node->value) : (Form){0});
    case NODE_PAREN:
        return walk_value(walk, way, node->children[0]);
    case NODE_CAST:
        return converted(walk, way, walk_value(walk, way, node->children[0]), node->children[0]->type,
                         node->type);
    case NODE_UNARY:
        return walk_unary(walk, way, node);
    case NODE_BINARY:
        return walk_binary(walk, way, node);
    case NODE_CONDITIONAL:
        return walk_choice(walk, way, node);
    case NODE_CALL:
        return walk_call(walk, way, node);
    case NODE_LIST:
        for (unsigned i = 0; i < node->count; i++)
            walk_value(walk, way, node->children[i]);
        return value_unknown();
    default:
        walk->has_failed |= node->kind != NODE_FLOAT && node->kind != NODE_FUNCTION;
        return value_unknown();
    }
}
