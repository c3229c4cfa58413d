#include "analysis/execute/statement.h"

#include "analysis/execute/expression.h"
#include "analysis/execute/jump.h"
#include "analysis/execute/loop.h"
#include "analysis/facts/control_flow.h"
#include "analysis/memory/access.h"
#include "analysis/memory/checkpoint.h"
#include "analysis/memory/operators.h"

static void leave_for(Machine *machine, const Node *target)
{
    jump_to(machine, target, machine->guard);
    machine->guard = machine->terms->no;
}

static void execute_if(Machine *machine, const Node *node)
{
    Terms *terms = machine->terms;
    Term *condition =
        machine->guard == terms->no ? terms->no : evaluate_condition(machine, node->children[0]);
    Term *entry = machine->guard;
    machine->guard = term_and(terms, entry, condition);
    execute(machine, node->children[1]);
    Term *after_then = machine->guard;
    machine->guard = term_and(terms, entry, term_not(terms, condition));
    execute(machine, node->children[2]);
    machine->guard = term_or(terms, after_then, machine->guard);
}

typedef struct {
    const Node *choice;
    const Node *fallback;
    Term *value, *unmatched;
} Cases;

static void jump_to_cases(Machine *machine, const Node *node, Cases *cases)
{
    Terms *terms = machine->terms;
    if (node->kind == NODE_CASE && node->target == cases->choice && !node->children[1]) {
        cases->fallback = node;
    } else if (node->kind == NODE_CASE && node->target == cases->choice) {
        const Node *lowest = node->children[1], *highest = node->children[2];
        const Type *type = cases->choice->children[0]->type;
        Term *low = convert(machine, evaluate(machine, lowest), lowest->type, type);
        Term *match = term_equal(terms, cases->value, low);
        if (highest)
            match = term_and(terms, term_at_most(terms, low, cases->value),
                             term_at_most(terms, cases->value,
                                          convert(machine, evaluate(machine, highest), highest->type, type)));
        jump_to(machine, node, term_and(terms, machine->guard, match));
        cases->unmatched = term_and(terms, cases->unmatched, term_not(terms, match));
    }
    for (unsigned i = 0; i < node->count && !node->type; i++)
        if (node->children[i])
            jump_to_cases(machine, node->children[i], cases);
}

static void execute_switch(Machine *machine, const Node *node)
{
    if (machine->guard != machine->terms->no) {
        Cases cases = {node, node, evaluate(machine, node->children[0]), NULL};
        cases.unmatched = machine->guard;
        jump_to_cases(machine, node->children[1], &cases);
        jump_to(machine, cases.fallback, cases.unmatched);
        machine->guard = machine->terms->no;
    }
    execute(machine, node->children[1]);
    land_at(machine, node);
}

void define_variable(Machine *machine, const Variable *variable, Term *value, const Node *node)
{
    Object *object = object_of_variable(machine, variable);
    Location at = location_of_object(machine, object, variable->type);
    at.is_volatile = false;
    /* What restrict promises ends with its block, so it is used only for blocks that hold the judged loop. */
    if (value && variable->type->is_restrict && !machine->target && !machine->frame->caller)
        value = term_intern(machine->terms, (Term){.kind = TERM_RESTRICT,
                                                   .data = variable,
                                                   .operands = &value,
                                                   .count = 1,
                                                   .type = &type_address,
                                                   .value = ++machine->clock,
                                                   .depth = machine_depth(machine)});
    if (value)
        access_write(machine, &at,
                     variable->type->kind == TYPE_ARRAY && address_base(value)
                         ? term_apply(machine->terms, APPLY_OTHER, NULL, NULL, &value, 1)
                         : value,
                     node);
    else
        memory_put(machine, &at, NULL);
}

static void execute_declaration(Machine *machine, const Node *node)
{
    const Variable *variable = node->variable;
    const Node *initializer = node->children[0];
    if (!variable_is_local(variable))
        return;
    object_of_variable(machine, variable)->birth = ++machine->clock;
    if (variable->is_unusual) {
        record_obstacle(machine, node, REASON_UNSUPPORTED, "an attribute of `%s` is not modelled",
                        variable->name);
        access_anything(machine, true);
    }
    Term *value = initializer ? evaluate(machine, initializer) : NULL;
    if (value && variable->type->kind != TYPE_ARRAY)
        value = convert(machine, value, initializer->type, variable->type);
    define_variable(machine, variable, value, node);
}

static void execute_return(Machine *machine, const Node *node)
{
    const Function *function = machine->frame->function;
    const Node *source = node->children[0];
    Term *value = source ? evaluate(machine, source) : NULL;
    if (value && function->result->kind != TYPE_VOID) {
        Location at = location_of_object(machine, machine->frame->result, function->result);
        at.is_volatile = false;
        access_write(machine, &at, convert(machine, value, source->type, function->result), node);
    }
    leave_for(machine, function->body);
}

/* Whatever a construct that is not modelled names, it may change. */
static void forget_named(Machine *machine, const Node *node)
{
    if (node->kind == NODE_VARIABLE && variable_is_local(node->variable)) {
        Location at =
            location_of_object(machine, object_of_variable(machine, node->variable), node->variable->type);
        memory_put(machine, &at, NULL);
    }
    if (node->kind == NODE_FUNCTION && machine->visitor && machine->visitor->missed)
        machine->visitor->missed[node->function->index] = true;
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            forget_named(machine, node->children[i]);
}

void execute_opaque(Machine *machine, const Node *node)
{
    record_obstacle(machine, node, REASON_UNSUPPORTED, "%s is not modelled",
                    node->text ? node->text : "this construct");
    forget_named(machine, node);
    access_anything(machine, true);
}

static Node *made_node(Machine *machine, NodeKind kind, const Node *first, const Node *last, unsigned count)
{
    Node *node = ARENA_NEW(machine->arena, Node, 1);
    *node = (Node){.kind = kind,
                   .parent = first->parent,
                   .place = first->place,
                   .end = last->end,
                   .first = first->first,
                   .last = last->last,
                   .children = ARENA_NEW(machine->arena, Node *, count),
                   .count = count};
    return node;
}

/* `label: A; B;` with jumps back to the label is `while (1) { A; B; break; }`, where they mean `continue`. */
static const Node *retry_loop(Machine *machine, Node *const *statements, const Node *end)
{
    const Node *label = statements[0];
    Node *loop = g_hash_table_lookup(machine->retries, label);
    if (loop)
        return loop;
    unsigned count = 1;
    while (statements[count - 1] != end)
        count++;
    loop = made_node(machine, NODE_WHILE, label, end, 4);
    Node *body = loop->children[LOOP_BODY] = made_node(machine, NODE_BLOCK, label, end, count + 1);
    for (unsigned i = 0; i < count; i++)
        body->children[i] = i == 0 ? label->children[0] : statements[i];
    body->children[count] = made_node(machine, NODE_BREAK, end, end, 0);
    body->children[count]->target = loop;
    machine_note(machine, machine->retries, label, loop);
    return loop;
}

static const Node *destination(const Machine *machine, const Node *jump)
{
    const Node *loop =
        jump->target->first < jump->first ? g_hash_table_lookup(machine->retries, jump->target) : NULL;
    return loop ? loop->children[LOOP_BODY] : jump->target;
}

static void execute_block(Machine *machine, const Node *block)
{
    for (unsigned i = 0; i < block->count; i++) {
        const Node *statement = block->children[i],
                   *end = statement->kind == NODE_LABEL ? retry_end(statement) : NULL;
        if (end)
            land_at(machine, statement);
        execute(machine, end ? retry_loop(machine, &block->children[i], end) : statement);
        while (end && block->children[i] != end)
            i++;
    }
}

void execute_statement(Machine *machine, const Node *node)
{
    switch (node->kind) {
    case NODE_BLOCK:
    case NODE_DECLARATIONS:
        execute_block(machine, node);
        break;
    case NODE_DECLARE:
        execute_declaration(machine, node);
        break;
    case NODE_IF:
        execute_if(machine, node);
        break;
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
        execute_loop(machine, node);
        break;
    case NODE_SWITCH:
        execute_switch(machine, node);
        break;
    case NODE_CASE:
    case NODE_LABEL:
        land_at(machine, node);
        execute(machine, node->children[0]);
        break;
    case NODE_GOTO:
        leave_for(machine, destination(machine, node));
        break;
    case NODE_BREAK:
        leave_for(machine, node->target);
        break;
    case NODE_CONTINUE:
        leave_for(machine, node->target->children[LOOP_BODY]);
        break;
    case NODE_RETURN:
        execute_return(machine, node);
        break;
    case NODE_EMPTY:
        break;
    default:
        evaluate(machine, node);
    }
}

static bool is_reached(const Machine *machine, const Node *node)
{
    for (unsigned i = 0; i < machine->jumps->len && machine->guard == machine->terms->no; i++)
        if (node_contains(node, g_array_index(machine->jumps, Jump, i).target))
            return true;
    return machine->guard != machine->terms->no;
}

void execute(Machine *machine, const Node *node)
{
    if (!node || --machine->fuel < 0 || !is_reached(machine, node))
        return;
    Control before = control_now(machine);
    if (machine->threads && node->directive)
        machine->threads->execute_construct(machine, node, node->directive);
    else
        execute_statement(machine, node);
    control_rejoin(machine, before);
}
