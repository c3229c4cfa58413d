#include "analysis/execute/statement.h"

#include "analysis/control/jump.h"
#include "analysis/effects/error_paths.h"
#include "analysis/execute/expression.h"
#include "analysis/execute/loop.h"
#include "analysis/facts/control_flow.h"
#include "analysis/memory/access.h"
#include "analysis/memory/checkpoint.h"
#include "analysis/memory/operators.h"
#include "frontend/ast/operand.h"

static void leave_for(State *state, const Node *target)
{
    jump_to(state, target, state->guard);
    state->guard = state->terms->no;
}

static void execute_if(State *state, const Node *node)
{
    Terms *terms = state->terms;
    Term *condition = state->guard == terms->no ? terms->no : evaluate_condition(state, node->children[0]);
    condition = without_failures(state, node, condition);
    Term *entry = state->guard;
    state->guard = term_and(terms, entry, condition);
    if (!skips_ending(state, node->children[1]))
        execute(state, node->children[1]);
    Term *after_then = state->guard;
    state->guard = term_and(terms, entry, term_not(terms, condition));
    if (!skips_ending(state, node->children[2]))
        execute(state, node->children[2]);
    state->guard = term_or(terms, after_then, state->guard);
}

typedef struct {
    const Node *choice;
    const Node *fallback;
    Term *value, *unmatched;
} Cases;

static void jump_to_cases(State *state, const Node *node, Cases *cases)
{
    Terms *terms = state->terms;
    if (node->kind == NODE_CASE && node->target == cases->choice && !node->children[1]) {
        cases->fallback = node;
    } else if (node->kind == NODE_CASE && node->target == cases->choice) {
        const Node *lowest = node->children[1], *highest = node->children[2];
        const Type *type = cases->choice->children[0]->type;
        Term *low = convert(state, evaluate(state, lowest), lowest->type, type);
        Term *match = term_equal(terms, cases->value, low);
        if (highest)
            match = term_and(terms, term_at_most(terms, low, cases->value),
                             term_at_most(terms, cases->value,
                                          convert(state, evaluate(state, highest), highest->type, type)));
        jump_to(state, node, term_and(terms, state->guard, match));
        cases->unmatched = term_and(terms, cases->unmatched, term_not(terms, match));
    }
    for (unsigned i = 0; i < node->count && !node->type; i++)
        if (node->children[i])
            jump_to_cases(state, node->children[i], cases);
}

static void execute_switch(State *state, const Node *node)
{
    if (state->guard != state->terms->no) {
        Cases cases = {node, node, evaluate(state, node->children[0]), NULL};
        cases.unmatched = state->guard;
        jump_to_cases(state, node->children[1], &cases);
        jump_to(state, cases.fallback, cases.unmatched);
        state->guard = state->terms->no;
    }
    execute(state, node->children[1]);
    land_at(state, node);
}

void define_variable(State *state, const Variable *variable, Term *value, const Node *node)
{
    Object *object = object_of_variable(state, variable);
    Location at = location_of_object(state, object, variable->type);
    at.is_volatile = false;
    /* What restrict promises ends with its block, so it is used only for blocks that hold the judged loop. */
    if (value && variable->type->is_restrict && !state->target && !state->frame->caller)
        value = term_intern(state->terms, (Term){.kind = TERM_RESTRICT,
                                                 .data = variable,
                                                 .operands = &value,
                                                 .count = 1,
                                                 .type = &type_address,
                                                 .value = ++state->clock,
                                                 .depth = state_depth(state)});
    if (value)
        access_write(state, &at,
                     variable->type->kind == TYPE_ARRAY && address_base(value)
                         ? term_apply(state->terms, APPLY_OTHER, NULL, NULL, &value, 1)
                         : value,
                     node);
    else
        memory_put(state, &at, NULL);
}

static void execute_declaration(State *state, const Node *node)
{
    const Variable *variable = node->variable;
    const Node *initializer = node->children[0];
    if (!variable_is_local(variable))
        return;
    object_of_variable(state, variable)->birth = ++state->clock;
    if (variable->is_unusual) {
        record_obstacle(state, node, REASON_UNSUPPORTED, "an attribute of `%s` is not modelled",
                        variable->name);
        access_anything(state, true);
    }
    Term *value = initializer ? evaluate(state, initializer) : NULL;
    if (value && variable->type->kind != TYPE_ARRAY)
        value = convert(state, value, initializer->type, variable->type);
    define_variable(state, variable, value, node);
}

static void execute_return(State *state, const Node *node)
{
    const Function *function = state->frame->function;
    const Node *source = node->children[0];
    Term *value = source ? evaluate(state, source) : NULL;
    if (value && function->result->kind != TYPE_VOID) {
        Location at = location_of_object(state, state->frame->result, function->result);
        at.is_volatile = false;
        access_write(state, &at, convert(state, value, source->type, function->result), node);
    }
    leave_for(state, function->body);
}

/* Whatever a construct that is not modelled names, it may change. */
static void forget_named(State *state, const Node *node)
{
    if (node->kind == NODE_VARIABLE && variable_is_local(node->variable)) {
        Location at =
            location_of_object(state, object_of_variable(state, node->variable), node->variable->type);
        memory_put(state, &at, NULL);
    }
    if (node->kind == NODE_FUNCTION && state->visitor && state->visitor->missed)
        state->visitor->missed[node->function->index] = true;
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            forget_named(state, node->children[i]);
}

void execute_opaque(State *state, const Node *node)
{
    record_obstacle(state, node, REASON_UNSUPPORTED, "%s is not modelled",
                    node->text ? node->text : "this construct");
    forget_named(state, node);
    access_anything(state, true);
}

static Node *made_node(State *state, NodeKind kind, const Node *first, const Node *last, unsigned count)
{
    Node *node = ARENA_NEW(state->arena, Node, 1);
    *node = (Node){.kind = kind,
                   .parent = first->parent,
                   .place = first->place,
                   .end = last->end,
                   .first = first->first,
                   .last = last->last,
                   .children = ARENA_NEW(state->arena, Node *, count),
                   .count = count};
    return node;
}

/* `label: A; B;` with jumps back to the label is `while (1) { A; B; break; }`, where they mean `continue`. */
static const Node *retry_loop(State *state, Node *const *statements, const Node *end)
{
    const Node *label = statements[0];
    Node *loop = g_hash_table_lookup(state->retries, label);
    if (loop)
        return loop;
    unsigned count = 1;
    while (statements[count - 1] != end)
        count++;
    loop = made_node(state, NODE_WHILE, label, end, 4);
    Node *body = loop->children[LOOP_BODY] = made_node(state, NODE_BLOCK, label, end, count + 1);
    for (unsigned i = 0; i < count; i++)
        body->children[i] = i == 0 ? label->children[0] : statements[i];
    body->children[count] = made_node(state, NODE_BREAK, end, end, 0);
    body->children[count]->target = loop;
    state_note(state, state->retries, label, loop);
    return loop;
}

static const Node *destination(const State *state, const Node *jump)
{
    const Node *loop =
        jump->target->first < jump->first ? g_hash_table_lookup(state->retries, jump->target) : NULL;
    return loop ? loop->children[LOOP_BODY] : jump->target;
}

static void execute_block(State *state, const Node *block)
{
    for (unsigned i = 0; i < block->count; i++) {
        const Node *statement = block->children[i],
                   *end = statement->kind == NODE_LABEL ? retry_end(statement) : NULL;
        if (end)
            land_at(state, statement);
        execute(state, end ? retry_loop(state, &block->children[i], end) : statement);
        while (end && block->children[i] != end)
            i++;
    }
}

void execute_statement(State *state, const Node *node)
{
    unsigned time = state->clock, tasks_made = state->tasks_made;
    switch (node->kind) {
    case NODE_BLOCK:
    case NODE_DECLARATIONS:
        execute_block(state, node);
        break;
    case NODE_DECLARE:
        execute_declaration(state, node);
        break;
    case NODE_IF:
        execute_if(state, node);
        break;
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
        execute_loop(state, node);
        break;
    case NODE_SWITCH:
        execute_switch(state, node);
        break;
    case NODE_CASE:
    case NODE_LABEL:
        land_at(state, node);
        execute(state, node->children[0]);
        break;
    case NODE_GOTO:
        leave_for(state, destination(state, node));
        break;
    case NODE_BREAK:
        leave_for(state, node->target);
        break;
    case NODE_CONTINUE:
        leave_for(state, node->target->children[LOOP_BODY]);
        break;
    case NODE_RETURN:
        execute_return(state, node);
        break;
    case NODE_EMPTY:
        break;
    default:
        evaluate(state, node);
    }
    if (state->threads && (node->kind == NODE_BLOCK || node->kind == NODE_FOR))
        state->threads->leave_block(state, node, time, tasks_made);
}

static bool is_reached(const State *state, const Node *node)
{
    for (unsigned i = 0; i < state->jumps->len && state->guard == state->terms->no; i++)
        if (node_contains(node, g_array_index(state->jumps, Jump, i).target))
            return true;
    return state->guard != state->terms->no;
}

void execute(State *state, const Node *node)
{
    enum { MAX_BYTES = 128 << 20 }; /* of a query, or of the run that leads to it */
    if (arena_bytes(state->arena) > MAX_BYTES)
        state->fuel = -1;
    if (!node || --state->fuel < 0 || !is_reached(state, node))
        return;
    Control before = control_now(state);
    for (unsigned i = 0; !state->threads && operand_code(node, i); i++)
        execute_statement(state, operand_code(node, i));
    if (state->threads && node->directive)
        state->threads->execute_construct(state, node, node->directive);
    else
        execute_statement(state, node);
    control_rejoin(state, before);
}
