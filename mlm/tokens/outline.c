/* The statements and expressions of an outline. */
#include "mlm/tokens/outliner.h"

#include "frontend/ast/print.h"

static unsigned binding_of(const Node *node)
{
    static const unsigned bindings[] = {
        [OP_COMMA] = 1,       [OP_OR] = 4,           [OP_AND] = 5,       [OP_BIT_OR] = 6,
        [OP_BIT_XOR] = 7,     [OP_BIT_AND] = 8,      [OP_EQUAL] = 9,     [OP_NOT_EQUAL] = 9,
        [OP_LESS] = 10,       [OP_LESS_EQUAL] = 10,  [OP_GREATER] = 10,  [OP_GREATER_EQUAL] = 10,
        [OP_SHIFT_LEFT] = 11, [OP_SHIFT_RIGHT] = 11, [OP_ADD] = 12,      [OP_SUBTRACT] = 12,
        [OP_MULTIPLY] = 13,   [OP_DIVIDE] = 13,      [OP_REMAINDER] = 13};
    return node->kind == NODE_BINARY        ? bindings[node->op]
           : node->kind == NODE_ASSIGN      ? 2
           : node->kind == NODE_CONDITIONAL ? 3
                                            : 14;
}

/* Without parentheses, and without the casts that change neither an address's unit nor a number's range. */
static const Node *essence_of(const Node *node)
{
    for (node = node_bare(node); node->kind == NODE_CAST; node = node_bare(node->children[0])) {
        const Type *to = node->type, *from = node->children[0]->type;
        if (from && ((type_is_integer(to) && type_is_integer(from) && to->size < MIN(from->size, 4)) ||
                     (to->element && from->element && to->element->size > 0 && from->element->size > 0 &&
                      to->element->size != from->element->size)))
            break;
    }
    return node;
}

static bool is_left_out(const Outliner *outliner, const Node *node, bool is_exact)
{
    bool is_integer = node->type && (type_is_integer(node->type) || node->type->element);
    return !(is_exact && is_integer) && !matters(&outliner->roles, node);
}

static void put_operand(Outliner *outliner, const Node *node, unsigned binding, bool is_exact)
{
    node = essence_of(node);
    bool is_enclosed = binding_of(node) < binding && !is_left_out(outliner, node, is_exact);
    if (is_enclosed)
        put_word(outliner, "(", NULL);
    put_expression(outliner, node, is_exact);
    if (is_enclosed)
        put_word(outliner, ")", NULL);
}

static bool reads_memory(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_INDEX || node->kind == NODE_CALL || node->op == OP_DEREFERENCE;
}

static bool is_hidden_temporary(const Node *node, const void *roles)
{
    return node->kind == NODE_VARIABLE && is_temporary(roles, node->variable) &&
           !(role_of(roles, node->variable) & (ROLE_SET | ROLE_INDEX));
}

/* A test on counters and bounds alone may decide which iterations meet. */
static void put_condition(Outliner *outliner, const Node *node)
{
    put_expression(outliner, node,
                   !node_find(node, reads_memory, NULL) &&
                       !node_find(node, is_hidden_temporary, &outliner->roles) &&
                       !matters(&outliner->roles, node));
}

static void put_assignment(Outliner *outliner, const Node *node, const Node *target, const Node *value)
{
    const Roles *roles = &outliner->roles;
    Name name = name_of(roles, target);
    put_word(outliner, node->op == OP_NONE ? "#set" : "#update", node);
    if (name)
        put_name(outliner, name, target->variable, target->variable ? target->variable->type : target->type,
                 target);
    else
        put_expression(outliner, target, true);
    g_autofree char *sign = value ? g_strconcat(node->op == OP_NONE ? "" : operator_text(node->op), "=", NULL)
                                  : g_strdup(operator_text(node->op));
    put_word(outliner,
             node->op == OP_PRE_INCREMENT || node->op == OP_PRE_DECREMENT
                 ? (node->op == OP_PRE_INCREMENT ? "++" : "--")
                 : sign,
             node);
    if (value)
        put_operand(outliner, value, 2, name && (role_of(roles, name) & (ROLE_INDEX | ROLE_THROUGH)));
}

static void put_call(Outliner *outliner, const Node *call)
{
    const Function *callee = callee_of(call);
    bool is_followed = callee && g_ptr_array_find(outliner->roles.callees, callee, NULL);
    bool is_sized = callee && callee->is_library && g_str_has_prefix(callee->name, "mem");
    if (is_followed)
        put_numbered(outliner, KIND_FUNCTION, callee, call);
    else
        put_word(outliner, callee && callee->is_library ? callee->name : "#call", call);
    put_word(outliner, "(", NULL);
    for (unsigned i = 1, shown = 0; i < call->count; i++) {
        const Variable *parameter =
            is_followed && i <= callee->parameters->len ? callee->parameters->pdata[i - 1] : NULL;
        bool is_exact = (is_sized && i == call->count - 1) ||
                        (role_of(&outliner->roles, parameter) & (ROLE_INDEX | ROLE_THROUGH));
        if (!is_followed && !is_exact && !matters(&outliner->roles, call->children[i]))
            continue;
        if (shown++ > 0)
            put_word(outliner, ",", NULL);
        put_operand(outliner, call->children[i], 2, is_exact);
    }
    put_word(outliner, ")", NULL);
}

static void put_member(Outliner *outliner, const Node *node, bool is_exact)
{
    put_operand(outliner, node->children[0], 14, is_exact);
    put_word(outliner,
             node->field->in_union              ? "#union"
             : node->field->is_bit_field        ? "#bits"
             : node->children[0]->type->element ? "->"
                                                : ".",
             node);
    /* Bit-fields that share their bytes are one member. */
    put_numbered(outliner, KIND_MEMBER,
                 node->field->is_bit_field ? GSIZE_TO_POINTER(node->field->offset + 1) : node->field, node);
}

static void put_operation(Outliner *outliner, const Node *node, bool is_exact)
{
    bool moves = node->type->element != NULL;
    if (node->kind == NODE_BINARY)
        put_operand(outliner, node->children[0], binding_of(node), is_exact || moves);
    put_word(outliner,
             node->op == OP_DEREFERENCE ? "#at"
             : node->op == OP_ADDRESS   ? "#address"
                                        : operator_text(node->op),
             node);
    put_operand(outliner, node->children[node->count - 1], MIN(binding_of(node) + 1, 14), is_exact || moves);
}

static void put_parts(Outliner *outliner, const Node *node, bool is_exact)
{
    const Node *root = node->kind == NODE_INDEX ? root_of(&outliner->roles, node) : NULL;
    switch (node->kind) {
    case NODE_INDEX:
        put_operand(outliner, node->children[0], 14, true);
        put_word(outliner, "[", NULL);
        put_expression(
            outliner, node->children[1],
            is_exact || !root ||
                (role_of(&outliner->roles, name_of(&outliner->roles, root)) & (ROLE_THROUGH | ROLE_SET)));
        put_word(outliner, "]", NULL);
        break;
    case NODE_CONDITIONAL:
        put_operand(outliner, node->children[0], 4, is_exact);
        for (unsigned i = 1; i < 3; i++) {
            put_word(outliner, i == 1 ? "?" : ":", node);
            put_operand(outliner, node->children[i], 3, is_exact);
        }
        break;
    case NODE_CAST:
        put_word(outliner, node->type->element ? "#recast" : "#narrow", node);
        put_operand(outliner, node->children[0], 14, is_exact);
        break;
    default:
        put_word(outliner, node->kind == NODE_OPAQUE ? "#other" : "{", node);
        for (unsigned i = 0; i < node->count; i++)
            if (matters(&outliner->roles, node->children[i]))
                put_statement(outliner, node->children[i]);
        put_word(outliner, "}", NULL);
    }
}

void put_expression(Outliner *outliner, const Node *node, bool is_exact)
{
    node = essence_of(node);
    Name name = name_of(&outliner->roles, node);
    if (node->kind == NODE_INTEGER && (is_exact || node->value == 0 || node->value == 1))
        put_literal(outliner, node, node);
    else if (node->kind == NODE_ASSIGN || node_is_step(node))
        put_assignment(outliner, node, node_bare(node->children[0]),
                       node->count > 1 ? node->children[1] : NULL);
    else if (is_left_out(outliner, node, is_exact) &&
             !(is_exact && (name || reads_memory(node, NULL) || node->kind == NODE_MEMBER)))
        put_value(outliner, node);
    else if (name)
        put_name(outliner, name, node->variable, node->type, node);
    else if (node->kind == NODE_CALL)
        put_call(outliner, node);
    else if (node->kind == NODE_MEMBER)
        put_member(outliner, node, is_exact);
    else if (node->kind == NODE_BINARY || node->kind == NODE_UNARY)
        put_operation(outliner, node, is_exact);
    else
        put_parts(outliner, node, is_exact);
}

static bool is_jump(const Node *node, const void *data)
{
    (void)data;
    return node->kind >= NODE_LABEL && node->kind <= NODE_RETURN;
}

static bool assigns_counter(const Node *node, const void *counters)
{
    return (node->kind == NODE_ASSIGN || node_is_step(node)) && node_bare(node->children[0])->variable &&
           g_ptr_array_find((GPtrArray *)counters, node_bare(node->children[0])->variable, NULL);
}

static bool is_shown(const Outliner *outliner, const Node *node)
{
    if (node && node->kind == NODE_DECLARE)
        return node->children[0] && variable_is_local(node->variable) && matters(&outliner->roles, node);
    bool is_any = false;
    for (unsigned i = 0; node && node->kind == NODE_DECLARATIONS && i < node->count; i++)
        is_any |= is_shown(outliner, node->children[i]);
    return is_any || (node && node->kind != NODE_DECLARATIONS &&
                      (matters(&outliner->roles, node) || node_find(node, is_jump, NULL) ||
                       node_find(node, assigns_counter, outliner->counters)));
}

static void put_body(Outliner *outliner, const Node *node, const char *end)
{
    put_statement(outliner, node);
    put_word(outliner, end, NULL);
}

/* `for #F1 0 < #k0 ++ {` if the header is plain. */
static void put_header(Outliner *outliner, const Node *loop, bool is_plain)
{
    for (unsigned i = LOOP_START; i < LOOP_BODY; i++) {
        const Node *part = loop->children[i] ? node_bare(loop->children[i]) : NULL;
        is_plain &= part != NULL;
        part = is_plain && part->kind == NODE_DECLARATIONS ? part->children[0] : part;
        if (is_plain && i == LOOP_START)
            put_name(outliner, plain_counter(loop), plain_counter(loop), plain_counter(loop)->type, loop);
        else if (is_plain)
            put_word(outliner,
                     node_is_step(part)
                         ? (part->op == OP_PRE_INCREMENT || part->op == OP_POST_INCREMENT ? "++" : "--")
                     : i == LOOP_TEST          ? operator_text(part->op)
                     : part->op == OP_ADD      ? "+="
                     : part->op == OP_SUBTRACT ? "-="
                     : part->op == OP_NONE     ? "="
                                               : "*=",
                     part);
        if (is_plain && !node_is_step(part))
            put_operand(outliner, part->children[part->count - 1], 11, true);
        else if (!is_plain && part && part->type)
            put_expression(outliner, part, true);
        else if (!is_plain && part)
            put_statement(outliner, part);
        if (!is_plain && loop->kind == NODE_FOR && i < LOOP_STEP)
            put_word(outliner, "#then", NULL);
    }
}

static void put_loop(Outliner *outliner, const Node *loop)
{
    const Variable *counter = plain_counter(loop);
    if (loop->loop && node_contains(outliner->roles.loop->node, loop))
        put_word(outliner, outliner->labeller ? outliner->labeller(loop->loop, outliner->data) : LABEL_HIDDEN,
                 NULL);
    put_word(outliner,
             counter                  ? "for"
             : loop->kind == NODE_FOR ? "#odd_for"
             : loop->kind == NODE_DO  ? "do"
                                      : "while",
             loop);
    if (counter)
        g_ptr_array_add(outliner->counters, (void *)counter);
    put_header(outliner, loop, counter != NULL);
    put_word(outliner, "{", NULL);
    put_body(outliner, loop->children[LOOP_BODY], "}");
    if (counter)
        g_ptr_array_set_size(outliner->counters, (int)outliner->counters->len - 1);
}

static void put_jump(Outliner *outliner, const Node *node)
{
    const Node *loop = outliner->roles.loop->node;
    bool leaves = node_contains(loop, node) && (node->kind == NODE_RETURN || !node->target ||
                                                !node_contains(loop->children[LOOP_BODY], node->target));
    put_word(outliner,
             node->kind == NODE_CONTINUE ? "continue"
             : leaves                    ? "#leave"
             : node->kind == NODE_BREAK  ? "break"
             : node->kind == NODE_GOTO   ? "goto"
                                         : "return",
             node);
    if (node->kind == NODE_RETURN && !leaves && node->children[0])
        put_expression(outliner, node->children[0], false);
    put_word(outliner, ";", NULL);
}

void put_statement(Outliner *outliner, const Node *node)
{
    if (node != outliner->roles.loop->node && !is_shown(outliner, node))
        return;
    if (node_is_loop(node)) {
        put_loop(outliner, node);
    } else if (node->kind == NODE_BLOCK || node->kind == NODE_DECLARATIONS) {
        for (unsigned i = 0; i < node->count; i++)
            put_statement(outliner, node->children[i]);
    } else if (node->kind == NODE_IF || node->kind == NODE_SWITCH) {
        put_word(outliner, node->kind == NODE_IF ? "if" : "switch", node);
        put_condition(outliner, node->children[0]);
        put_word(outliner, "#do", NULL);
        if (node->kind == NODE_IF && is_shown(outliner, node->children[2]))
            put_body(outliner, node->children[1], "else");
        put_body(outliner,
                 node->children[node->kind == NODE_IF && is_shown(outliner, node->children[2]) ? 2 : 1],
                 "#end");
    } else if (node->kind == NODE_CASE || node->kind == NODE_LABEL) {
        put_word(outliner,
                 node->kind == NODE_LABEL ? "#label"
                 : node->children[1]      ? "case"
                                          : "default",
                 node);
        put_statement(outliner, node->children[0]);
    } else if (is_jump(node, NULL)) {
        put_jump(outliner, node);
    } else {
        if (node->kind == NODE_DECLARE)
            put_assignment(outliner, node, node, node->children[0]);
        else
            put_expression(outliner, node, false);
        put_word(outliner, ";", NULL);
    }
}

Outline outline_loop(const Program *program, const Loop *loop, Labeller *labeller, const void *data)
{
    g_autoptr(Arena) arena = arena_new();
    Outliner outliner = {.outline = {g_ptr_array_new_with_free_func(g_free), g_ptr_array_new()},
                         .labeller = labeller,
                         .data = data,
                         .counters = arena_list(arena),
                         .examples = arena_list(arena),
                         .values = arena_list(arena),
                         .numbers = arena_list(arena)};
    for (NameKind kind = 0; kind < KIND_COUNT; kind++)
        outliner.named[kind] = arena_list(arena);
    if (loop->node->kind != NODE_FOR) {
        put_word(&outliner, labeller ? labeller(loop, data) : LABEL_HIDDEN, NULL);
        put_word(&outliner, "#other", loop->node);
        return outliner.outline;
    }
    roles_find(&outliner.roles, program, loop);
    put_statement(&outliner, loop->node);
    put_context(&outliner);
    finish_words(&outliner);
    roles_clear(&outliner.roles);
    return outliner.outline;
}

void outline_clear(Outline *outline)
{
    g_ptr_array_unref(outline->words);
    g_ptr_array_unref(outline->nodes);
}
