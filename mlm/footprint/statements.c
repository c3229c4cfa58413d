#include "mlm/footprint/walk.h"

/* In nodes. No loop costs more, however long it is or however deeply it nests. */
enum { MAX_WORK = 60000 };

static Header header_of(const Node *loop)
{
    const Node *start = loop->kind == NODE_FOR ? loop->children[LOOP_START] : NULL,
               *test = loop->children[LOOP_TEST], *step = loop->children[LOOP_STEP];
    if (!start || !test || !step)
        return (Header){0};
    start = start->kind == NODE_DECLARATIONS && start->count == 1 ? start->children[0] : node_bare(start);
    test = node_bare(test);
    step = node_bare(step);
    const Variable *counter = start->kind == NODE_DECLARE && start->children[0] ? start->variable
                              : start->kind == NODE_ASSIGN && start->op == OP_NONE
                                  ? node_bare(start->children[0])->variable
                                  : NULL;
    if (!counter || counter->type->kind == TYPE_FLOAT || test->kind != NODE_BINARY || test->op < OP_LESS ||
        test->op > OP_NOT_EQUAL || test->op == OP_EQUAL ||
        (step->kind != NODE_ASSIGN && !node_is_step(step)) ||
        node_bare(step->children[0])->variable != counter || !step_of(step))
        return (Header){0};
    static const Operator mirrored[] = {[OP_LESS] = OP_GREATER,
                                        [OP_LESS_EQUAL] = OP_GREATER_EQUAL,
                                        [OP_GREATER] = OP_LESS,
                                        [OP_GREATER_EQUAL] = OP_LESS_EQUAL,
                                        [OP_NOT_EQUAL] = OP_NOT_EQUAL};
    bool is_left = node_bare(test->children[0])->variable == counter;
    Operator op = step->op == OP_NONE ? node_bare(step->children[1])->op : step->op;
    return !is_left && node_bare(test->children[1])->variable != counter
               ? (Header){0}
               : (Header){counter,
                          start->children[start->count - 1],
                          test->children[is_left],
                          step_of(step),
                          is_left ? test->op : mirrored[test->op],
                          op == OP_SUBTRACT || op == OP_PRE_DECREMENT || op == OP_POST_DECREMENT};
}

static bool never_comes_back(const Node *node)
{
    while (node && node->kind == NODE_BLOCK && node->count > 0)
        node = node->children[node->count - 1];
    return node && ((node->kind >= NODE_GOTO && node->kind <= NODE_RETURN) ||
                    (node->kind == NODE_CALL && callee_of(node) && callee_of(node)->is_noreturn));
}

/* Of a branch that only reports an error and ends the program, no more is told than that. */
static Operand walk_branch(Walk *walk, const Node *branch)
{
    unsigned touches = walk->touches->len, calls = walk->calls->len;
    const Node *outer = g_steal_pointer(&walk->failure);
    Operand value = {0};
    if (branch && branch->type)
        value = footprint_expression(walk, branch);
    else
        footprint_statement(walk, branch);
    if (walk->failure && !walk->looking_back) {
        g_array_set_size(walk->touches, touches);
        g_array_set_size(walk->calls, calls);
        g_ptr_array_add(walk->oddities, (void *)walk->failure);
    }
    walk->failure = outer;
    return value;
}

Operand footprint_branches(Walk *walk, const Form *test, const Node *first, const Node *second)
{
    const Node *branches[] = {first, second};
    Circumstances outer = walk->now;
    GArray *changes[2];
    Operand values[2];
    for (int i = 0; i < 2; i++) {
        unsigned mark = walk->undo->len;
        walk->now.test = test;
        walk->now.holds = i == 0;
        walk->now.is_conditional = true;
        values[i] = walk_branch(walk, branches[i]);
        changes[i] = take_back(walk, mark);
    }
    walk->now = outer;
    join_branches(walk, never_comes_back(first) ? NULL : changes[0],
                  never_comes_back(second) ? NULL : changes[1], test);
    g_array_unref(changes[0]);
    g_array_unref(changes[1]);
    if (values[0].number && values[1].number && values[0].number != values[1].number)
        return (Operand){.number = form_apply(
                             &walk->forms, OP_NONE,
                             form_apply(&walk->forms, OP_NONE, values[0].number, values[1].number), test)};
    return values[0].number || values[0].target ? values[0] : values[1];
}

/* A variable that an inner loop steps has been moved on by some amount. */
static bool move_on(const Node *node, const void *data)
{
    Walk *walk = (Walk *)data;
    const Node *change = node->kind == NODE_VARIABLE ? change_of(node) : NULL;
    if (!change || (change->op == OP_NONE && !step_of(change)))
        return ++walk->work > MAX_WORK;
    const Location *location = variable_location(walk, node->variable);
    const Binding *binding = binding_at(walk, location);
    const Form *some = form_atom(
        &walk->forms,
        (Atom){.kind = ATOM_INNER, .serial = walk->inner_depth, .parts = {form_of_number(&walk->forms, 0)}});
    Operand value = content_of(walk, location, node->type);
    const Form *moved =
        value.target && value.target->step == STEP_INDEX ? value.target->subject : value.number;
    for (size_t i = 0; moved && i < moved->count; i++)
        if (moved->terms[i].factors[0]->kind == ATOM_INNER && !moved->terms[i].factors[0]->parts[1])
            return false;
    rebind(walk, location, (Binding){moved_by(walk, value, some), binding && binding->is_set});
    return false;
}

static bool is_subscripted_by(const Location *location, const Form *counter)
{
    for (const Location *step = location; counter && step; step = step->parent) {
        const Form *index = step->step == STEP_INDEX ? step->subject : NULL;
        for (size_t i = 0; index && i < index->count; i++)
            if (terms_are_alike(&index->terms[i], &counter->terms[0]))
                return true;
    }
    return false;
}

/* Each level of a nest looks through all below it. */
static bool lies_too_deep(const Node *node, const void *outer)
{
    enum { MAX_LEVELS = 16 };
    return node->loop && node->loop->depth > ((const Loop *)outer)->depth + MAX_LEVELS;
}

static void walk_inner_loop(Walk *walk, const Node *loop)
{
    if (loop->loop && node_find(loop, lies_too_deep, loop->loop)) {
        g_ptr_array_add(walk->oddities, (void *)loop);
        return;
    }
    Forms *forms = &walk->forms;
    Header header = header_of(loop);
    Circumstances outer = walk->now;
    footprint_statement(walk, loop->children[LOOP_START]);
    const Location *counter = header.counter && type_is_integer(header.counter->type)
                                  ? variable_location(walk, header.counter)
                                  : NULL;
    const Form *start = counter ? content_of(walk, counter, header.counter->type).number : NULL;
    const Form *bound = counter ? footprint_expression(walk, header.bound).number : NULL;
    const Form *each = NULL;
    walk->inner_depth++;
    node_find(bound ? loop->children[LOOP_BODY] : loop, move_on, walk);
    if (bound) {
        const Form *one = form_of_number(forms, 1), *low = header.falls ? bound : start,
                   *end = header.falls ? start : bound;
        low = header.op == OP_GREATER ? form_added(forms, low, one, 1) : low;
        end = header.falls || header.op == OP_LESS_EQUAL ? form_added(forms, end, one, 1) : end;
        each = form_atom(forms, (Atom){.kind = ATOM_INNER, .serial = walk->inner_depth, .parts = {low, end}});
        rebind(walk, counter, (Binding){{.number = each}, true});
    } else if (loop->kind != NODE_DO) {
        footprint_statement(walk, loop->children[LOOP_TEST]);
    }
    unsigned mark = walk->undo->len;
    bool may_have_left = walk->may_have_left;
    walk->now.in_inner_loop |=
        loop->kind != NODE_DO || node_bare(loop->children[LOOP_TEST])->kind != NODE_INTEGER;
    footprint_statement(walk, loop->children[LOOP_BODY]);
    footprint_statement(walk, bound ? NULL : loop->children[loop->kind == NODE_DO ? LOOP_TEST : LOOP_STEP]);
    walk->now = outer;
    walk->may_have_left = may_have_left;
    walk->inner_depth--;
    g_autoptr(GArray) changes = take_back(walk, mark), none = take_back(walk, mark);
    bool surely_runs = loop->kind == NODE_DO || (bound && start->count + bound->count == 0);
    join_branches(walk, changes, surely_runs ? NULL : none, NULL);
    /* Where the loop does not run, another over the same range reads nothing. */
    for (unsigned i = 0; !surely_runs && i < changes->len; i++) {
        Change change = g_array_index(changes, Change, i);
        if (is_subscripted_by(change.location, each))
            rebind(walk, change.location, *change.binding);
    }
}

static void walk_jump(Walk *walk, const Node *jump)
{
    const Node *loop = walk->loop->node;
    if (jump->kind == NODE_RETURN && jump->children[0]) {
        Operand result = footprint_expression(walk, jump->children[0]);
        bool is_constant =
            result.number && result.number->count == 0 && (walk->result.number || walk->result.target);
        walk->result = is_constant || (!result.number && !result.target) ? walk->result : result;
    }
    bool is_own = walk->frames->len == 0;
    if (is_own && !(jump->kind == NODE_CONTINUE ||
                    (jump->target && node_contains(loop->children[LOOP_BODY], jump->target))))
        g_ptr_array_add(walk->oddities, (void *)jump);
    walk->may_have_left |= walk->now.is_conditional &&
                           (jump->kind != NODE_BREAK || (jump->target && jump->target->kind != NODE_SWITCH));
}

/* Each case is a branch of its own. */
static void walk_switch(Walk *walk, const Node *node)
{
    const Node *body = node->children[1];
    Circumstances outer = walk->now;
    footprint_expression(walk, node->children[0]);
    walk->now = (Circumstances){NULL, true, true, outer.in_inner_loop, outer.in_callee};
    unsigned mark = walk->undo->len, count = body->kind == NODE_BLOCK ? body->count : 1;
    for (unsigned i = 0; i < count; i++) {
        footprint_statement(walk, body->kind == NODE_BLOCK ? body->children[i] : body);
        if (i + 1 < count && body->children[i + 1]->kind != NODE_CASE)
            continue;
        g_autoptr(GArray) changes = take_back(walk, mark), none = take_back(walk, mark);
        join_branches(walk, changes, none, NULL);
        mark = walk->undo->len;
    }
    walk->now = outer;
}

void footprint_statement(Walk *walk, const Node *node)
{
    walk->is_cut_short |= node && walk->work > MAX_WORK;
    if (!node || walk->is_cut_short)
        return;
    if (node->type ||
        (node->kind == NODE_DECLARE && node->children[0] && variable_is_local(node->variable)) ||
        node->kind == NODE_OPAQUE)
        footprint_expression(walk, node);
    else if (node_is_loop(node))
        walk_inner_loop(walk, node);
    else if (node->kind == NODE_IF)
        footprint_branches(walk, footprint_expression(walk, node->children[0]).number, node->children[1],
                           node->children[2]);
    else if (node->kind == NODE_SWITCH)
        walk_switch(walk, node);
    else if (node->kind >= NODE_GOTO && node->kind <= NODE_RETURN)
        walk_jump(walk, node);
    else
        for (unsigned i = 0; node->kind != NODE_DECLARE && i < (node->kind == NODE_CASE ? 1 : node->count);
             i++)
            footprint_statement(walk, node->children[i]);
}

static void walk_header(Walk *walk, const Node *loop)
{
    Forms *forms = &walk->forms;
    const Header *header = &walk->header;
    const Form *count = form_atom(forms, (Atom){.kind = ATOM_COUNTER});
    rebind(walk, location_step(forms, NULL, STEP_OWN, loop), (Binding){0});
    if (!header->counter) {
        walk->in_header = true;
        footprint_statement(walk, loop->children[LOOP_TEST]);
        walk->in_header = false;
        return;
    }
    unsigned touches = walk->touches->len;
    Operand start = footprint_expression(walk, header->start);
    g_array_set_size(walk->touches, touches);
    rebind(walk, variable_location(walk, header->counter),
           (Binding){start.target ? moved_by(walk, start, count) : (Operand){.number = count}, true});
    walk->in_header = true;
    walk->start = start.number;
    walk->bound = footprint_expression(walk, header->bound).number;
    walk->step = node_is_step(header->step) ? form_of_number(forms, 1)
                                            : footprint_expression(walk, header->step).number;
    walk->in_header = false;
}

void footprint_loop(Walk *walk, Arena *arena, const Loop *loop)
{
    const Node *node = loop->node;
    *walk = (Walk){.loop = loop,
                   .forms = forms_new(arena),
                   .touches = g_array_new(FALSE, FALSE, sizeof(Touch)),
                   .calls = g_array_new(FALSE, FALSE, sizeof(OpaqueCall)),
                   .oddities = arena_list(arena),
                   .header = header_of(node),
                   .bindings = arena_set(arena),
                   .updates = find_updates(arena, node),
                   .updates_of = arena_set(arena),
                   .frames = arena_list(arena)};
    walk_header(walk, node);
    footprint_statement(walk, node->children[LOOP_BODY]);
    walk->may_have_left = false;
    footprint_statement(walk, walk->header.counter ? NULL : node->children[LOOP_STEP]);
}

void footprint_walk_clear(Walk *walk)
{
    forms_clear(&walk->forms);
    g_array_unref(walk->touches);
    g_array_unref(walk->calls);
    g_array_unref(walk->undo);
}
