#include "frontend/ast/print.h"
#include "mlm/footprint/walk.h"

static const char *const update_verbs[] = {
    [UPDATE_SUM] = "+=", [UPDATE_PRODUCT] = "*=", [UPDATE_AND] = "&=", [UPDATE_OR] = "|=",
    [UPDATE_XOR] = "^=", [UPDATE_ALL] = "&&",     [UPDATE_ANY] = "||", [UPDATE_EXTREME] = "#extreme"};

/* Nothing is listed of an iteration's own, and no read of what it has surely set. */
void touch(Walk *walk, Touch touch)
{
    const Location *location = touch.location;
    if (!location || walk->looking_back > 0 || location->object->step == STEP_OWN)
        return;
    const Binding *binding = binding_at(walk, location);
    if (binding && binding->is_set && !touch.span && (!touch.is_write || !g_str_equal(touch.verb, "#set")))
        return;
    touch.circumstances = walk->now;
    touch.circumstances.is_conditional |= walk->may_have_left;
    touch.in_header = walk->in_header;
    g_array_append_val(walk->touches, touch);
}

static const Form *form_behind(Walk *walk, Operand operand)
{
    return operand.target ? form_atom(&walk->forms, (Atom){.kind = ATOM_CONTENT, .location = operand.target})
                          : operand.number;
}

const Form *any_function_of(Walk *walk, Operand left, Operand right, const Node *node)
{
    return form_atom(&walk->forms, (Atom){.kind = ATOM_OPERATION,
                                          .serial = node->first,
                                          .parts = {form_behind(walk, left), form_behind(walk, right)}});
}

Operand moved_by(Walk *walk, Operand value, const Form *amount)
{
    return value.target
               ? (Operand){.target = location_moved(&walk->forms, value.target, amount)}
               : (Operand){.number = value.number ? form_added(&walk->forms, value.number, amount, 1) : NULL};
}

/* An integer that a float gives may be anything, and may differ in each iteration. */
static const Form *number_of(Walk *walk, Operand operand, const Node *node)
{
    return operand.number
               ? operand.number
               : any_function_of(
                     walk, operand,
                     (Operand){.number = walk->looking_back
                                             ? NULL
                                             : form_atom(&walk->forms, (Atom){.kind = ATOM_COUNTER})},
                     node);
}

static const Location *locate(Walk *walk, const Node *node);

static const Location *target_of(Walk *walk, const Node *pointer)
{
    const Location *target = footprint_expression(walk, pointer).target;
    return target ? target : location_step(&walk->forms, NULL, STEP_RESULT, NULL);
}

static const Location *locate(Walk *walk, const Node *node)
{
    node = node_unwrapped(node);
    if (node->kind == NODE_VARIABLE || node->kind == NODE_DECLARE)
        return variable_location(walk, node->variable);
    if (node->kind == NODE_MEMBER) {
        const Node *whole = node->children[0];
        return location_step(&walk->forms,
                             whole->type->element ? target_of(walk, whole) : locate(walk, whole), STEP_MEMBER,
                             node->field);
    }
    if (node->kind == NODE_INDEX) {
        bool is_swapped = !node->children[0]->type->element;
        const Location *array = target_of(walk, node->children[is_swapped]);
        return location_moved(&walk->forms, array,
                              number_of(walk, footprint_expression(walk, node->children[!is_swapped]), node));
    }
    if (is_access(node))
        return target_of(walk, node->children[0]);
    footprint_expression(walk, node);
    return location_step(&walk->forms, NULL, STEP_OWN, node);
}

static bool is_tested(const Node *node)
{
    for (; node->parent && node->type; node = node->parent)
        if ((node->parent->kind == NODE_IF || node->parent->kind == NODE_CONDITIONAL) &&
            node->parent->children[0] == node)
            return true;
    return false;
}

static Operand load(Walk *walk, const Node *node)
{
    const Location *location = locate(walk, node);
    if (node->type->kind == TYPE_ARRAY)
        return (Operand){
            .target = location_step(&walk->forms, location, STEP_INDEX, form_of_number(&walk->forms, 0))};
    if (update_at(walk->updates, node) == UPDATE_NONE)
        touch(walk, (Touch){.location = location,
                            .verb = node->kind == NODE_VARIABLE && is_tested(node) ? "#test" : "#read",
                            .node = node});
    return content_of(walk, location, node->type);
}

static Operand combined(Walk *walk, Operator op, Operand left, Operand right, const Node *node)
{
    Forms *forms = &walk->forms;
    if (node->type->element && (left.target || right.target)) {
        const Form *amount = number_of(walk, left.target ? right : left, node);
        return moved_by(walk, left.target ? left : right,
                        op == OP_SUBTRACT ? form_apply(forms, OP_NEGATE, amount, NULL) : amount);
    }
    if (!type_is_integer(node->type))
        return (Operand){0};
    return (Operand){.number = left.number && right.number ? form_apply(forms, op, left.number, right.number)
                               : left.target || right.target
                                   ? any_function_of(walk, left, right, node)
                                   : number_of(walk, left.number ? right : left, node)};
}

static bool is_statement(const Node *node)
{
    return !node->parent->type && (node->parent->kind == NODE_BLOCK || node->parent->children[0] != node ||
                                   node->parent->kind == NODE_FOR || node->parent->kind == NODE_CASE ||
                                   node->parent->kind == NODE_LABEL);
}

/* For an assignment whose value reads what it replaces: a verb with that value's last operation, which takes
 * the place of those reads. Else NULL. */
static const char *renewal(Walk *walk, const Location *location, unsigned first_touch, const Node *value)
{
    unsigned count = walk->touches->len, kept = first_touch;
    for (unsigned i = first_touch; i < count; i++) {
        Touch one = g_array_index(walk->touches, Touch, i);
        if (one.is_write || one.span || one.location != location)
            g_array_index(walk->touches, Touch, kept++) = one;
    }
    g_array_set_size(walk->touches, kept);
    value = node_bare(value);
    return kept == count ? NULL
                         : arena_printf(walk->forms.arena, "#renew%s",
                                        value->kind == NODE_BINARY        ? operator_text(value->op)
                                        : value->kind == NODE_CONDITIONAL ? "?"
                                        : value->kind == NODE_CALL        ? "()"
                                                                          : "");
}

static Operand assign(Walk *walk, const Node *node)
{
    Forms *forms = &walk->forms;
    const Node *target = node->kind == NODE_DECLARE ? node : node_unwrapped(node->children[0]);
    const Type *type = node->kind == NODE_DECLARE ? node->variable->type : target->type;
    bool is_step = node_is_step(node), falls = node->op == OP_PRE_DECREMENT || node->op == OP_POST_DECREMENT;
    unsigned first_touch = walk->touches->len;
    Operand value = is_step ? (Operand){.number = form_of_number(forms, 1)}
                            : footprint_expression(walk, node->children[node->count - 1]);
    const Location *location = locate(walk, target);
    UpdateKind update = update_at(walk->updates, target);
    Touch change = {.location = location, .verb = "#set", .node = node, .is_write = true};
    Operand old = {0};
    if (node->op != OP_NONE || update != UPDATE_NONE) {
        Operator op = !is_step ? node->op : falls ? OP_SUBTRACT : OP_ADD;
        old = content_of(walk, location, type);
        bool adds = op == OP_ADD || op == OP_SUBTRACT || update == UPDATE_SUM;
        change.amount = !adds || !value.number || !(old.number || old.target) ? NULL
                        : op == OP_NONE ? form_added(forms, value.number, old.number, -1)
                                        : value.number;
        change.verb = update != UPDATE_NONE                                          ? update_verbs[update]
                      : adds && (old.number || old.target || !type_is_integer(type)) ? "+="
                                                                                     : "#modify";
        value = op == OP_NONE ? value : combined(walk, op, old, value, node);
    } else {
        const char *verb = renewal(walk, location, first_touch, node->children[node->count - 1]);
        change.verb = verb ? verb : change.verb;
    }
    touch(walk, change);
    if (g_strcmp0(change.verb, "#set") != 0 && update == UPDATE_NONE && !is_statement(node) &&
        node->parent->op != OP_COMMA)
        touch(walk, (Touch){.location = location, .verb = "#read", .node = target});
    const Binding *before = binding_at(walk, location);
    value.number = !type_is_integer(type) ? NULL : number_of(walk, value, node);
    rebind(walk, location, (Binding){value, g_str_equal(change.verb, "#set") || (before && before->is_set)});
    return node->op == OP_POST_INCREMENT || node->op == OP_POST_DECREMENT ? old : value;
}

static Operand cast(Walk *walk, const Node *node)
{
    Operand value = footprint_expression(walk, node->children[0]);
    const Type *to = node->type, *from = node->children[0]->type;
    Forms *forms = &walk->forms;
    if (to->element) {
        bool changes_unit = value.target && from && from->element && to->element->size > 0 &&
                            from->element->size > 0 && to->element->kind != TYPE_VOID &&
                            from->element->kind != TYPE_VOID && to->element->size != from->element->size;
        return (Operand){.target =
                             changes_unit
                                 ? location_step(forms, location_step(forms, value.target, STEP_RECAST, NULL),
                                                 STEP_INDEX, form_of_number(forms, 0))
                                 : value.target};
    }
    if (!type_is_integer(to))
        return (Operand){0};
    bool narrows = value.number && value.number->count > 0 && to->size < MIN(from->size, 4);
    return (Operand){.number = narrows
                                   ? form_atom(forms, (Atom){.kind = ATOM_NARROWED, .parts = {value.number}})
                                   : number_of(walk, value, node)};
}

static Operand binary(Walk *walk, const Node *node)
{
    Operand left = footprint_expression(walk, node->children[0]);
    bool is_lazy = node->op == OP_AND || node->op == OP_OR;
    Operand right = is_lazy ? footprint_branches(walk, NULL, node->children[1], NULL)
                            : footprint_expression(walk, node->children[1]);
    return node->op == OP_COMMA ? right : combined(walk, node->op, left, right, node);
}

static Operand unary(Walk *walk, const Node *node)
{
    if (node->op == OP_ADDRESS)
        return (Operand){.target = locate(walk, node->children[0])};
    Operand value = footprint_expression(walk, node->children[0]);
    return !type_is_integer(node->type)
               ? (Operand){0}
               : (Operand){.number = value.number ? form_apply(&walk->forms, node->op, value.number, NULL)
                                                  : any_function_of(walk, value, (Operand){0}, node)};
}

Operand footprint_expression(Walk *walk, const Node *node)
{
    walk->work++;
    if (is_access(node))
        return load(walk, node);
    if (node->kind == NODE_ASSIGN || node->kind == NODE_DECLARE || node_is_step(node))
        return assign(walk, node);
    switch (node->kind) {
    case NODE_INTEGER:
        return (Operand){.number =
                             form_of_number(&walk->forms, (int64_t)CLAMP(node->value, G_MININT, G_MAXINT))};
    case NODE_PAREN:
        return footprint_expression(walk, node->children[0]);
    case NODE_CAST:
        return cast(walk, node);
    case NODE_BINARY:
        return binary(walk, node);
    case NODE_UNARY:
        return unary(walk, node);
    case NODE_CONDITIONAL:
        return footprint_branches(walk, footprint_expression(walk, node->children[0]).number,
                                  node->children[1], node->children[2]);
    case NODE_CALL:
        return footprint_call(walk, node);
    default:
        break;
    }
    if (node->kind == NODE_OPAQUE && !walk->looking_back)
        g_ptr_array_add(walk->oddities, (void *)node);
    Operand last = {0};
    for (unsigned i = 0; i < node->count; i++) {
        const Node *part = node->children[i];
        for (unsigned j = 0; part && node->kind == NODE_BLOCK_VALUE && j + 1 < part->count; j++)
            footprint_statement(walk, part->children[j]);
        part = part && node->kind == NODE_BLOCK_VALUE
                   ? (part->count > 0 ? part->children[part->count - 1] : NULL)
                   : part;
        if (part && part->type)
            last = footprint_expression(walk, part);
        else
            footprint_statement(walk, part);
    }
    return node->kind == NODE_BLOCK_VALUE ? last : (Operand){0};
}
