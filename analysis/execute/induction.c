#include "analysis/execute/induction.h"

#include "analysis/execute/iteration.h"
#include "analysis/facts/control_flow.h"
#include "analysis/memory/operators.h"

#define MAX_TRIPS ((Wide)1 << 64)

Induction *find_induction(const Plan *plan, const Location *at)
{
    for (unsigned i = 0; i < plan->inductions->len; i++) {
        Induction *induction = plan->inductions->pdata[i];
        if (induction->at.address == at->address && induction->at.size == at->size &&
            types_are_alike(induction->at.type, at->type) && !at->is_bit_field)
            return induction;
    }
    return NULL;
}

static bool can_be_induction(const Location *at, unsigned depth)
{
    const Object *object = base_object(at->base);
    return object && object->variable && type_is_scalar(object->variable->type) && at->address == at->base &&
           at->size == object->variable->type->size && at->type &&
           (at->type->kind == TYPE_INTEGER || at->type->kind == TYPE_POINTER) && at->size > 0 &&
           !at->is_bit_field && !at->is_volatile && at->address->depth < depth;
}

static void add_induction(State *state, Plan *plan, const Location *at, Term *step, bool wraps)
{
    Induction *induction = ARENA_NEW(state->arena, Induction, 1);
    *induction = (Induction){.at = *at, .step = step, .wraps = wraps || type_wraps(state, at->type)};
    g_ptr_array_add(plan->inductions, induction);
}

static void find_targets(const Node *loop, const Node *node, GPtrArray *targets, GHashTable *seen)
{
    const Variable *variable = node->kind == NODE_VARIABLE && node_is_target(node) ? node->variable : NULL;
    const Node *start = loop->children[LOOP_START], *declaration = variable ? variable->declaration : NULL;
    if (variable &&
        (!declaration || !node_contains(loop, declaration) || (start && node_contains(start, declaration))) &&
        g_hash_table_add(seen, (void *)variable))
        g_ptr_array_add(targets, (void *)variable);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i] && node->children[i] != start)
            find_targets(loop, node->children[i], targets, seen);
}

static LoopUse loop_use(const State *state, const Node *loop)
{
    LoopUse *known = loop->loop ? &state->usage->loops[loop->loop->index] : NULL;
    if (known && known->targets)
        return *known;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    LoopUse use = {arena_list(known ? state->usage->arena : state->arena), leaving_jump(loop) != NULL};
    find_targets(loop, loop, use.targets, seen);
    if (known)
        *known = use;
    return use;
}

/* Guesses that save a pass: variables that the loop assigns change, and `i++` in its header counts. */
Plan *plan_new(State *state, const Node *loop)
{
    LoopUse use = loop_use(state, loop);
    const Node *step = loop->children[LOOP_STEP],
               *counter = step && node_is_step(step) ? step->children[0] : NULL;
    Plan *plan = ARENA_NEW(state->arena, Plan, 1);
    plan->writes = arena_list(state->arena);
    plan->inductions = arena_list(state->arena);
    plan->has_exits = use.has_exits;
    for (unsigned i = 0; i < use.targets->len; i++) {
        const Variable *variable = use.targets->pdata[i];
        Location at = location_of_object(state, object_of_variable(state, variable), variable->type);
        g_ptr_array_add(plan->writes, arena_copy(state->arena, &at, sizeof at));
        if (counter && counter->kind == NODE_VARIABLE && counter->variable == variable &&
            at.type->kind == TYPE_INTEGER && can_be_induction(&at, state_depth(state) + 1))
            add_induction(
                state, plan, &at,
                term_constant(state->terms,
                              step->op == OP_PRE_INCREMENT || step->op == OP_POST_INCREMENT ? 1 : -1),
                false);
    }
    return plan;
}

/* 1 if the test holds while the variable is small, -1 if while it is large, else 0. */
static int test_direction(const Node *test, const Variable *variable)
{
    test = node_bare(test);
    if (test->kind != NODE_BINARY || test->op < OP_LESS || test->op > OP_GREATER_EQUAL)
        return 0;
    int direction = test->op == OP_LESS || test->op == OP_LESS_EQUAL ? 1 : -1;
    return node_bare(test->children[0])->variable == variable   ? direction
           : node_bare(test->children[1])->variable == variable ? -direction
                                                                : 0;
}

static const Induction *choose_primary(const Run *run)
{
    const Node *test = run->node->children[LOOP_TEST];
    for (unsigned i = 0; i < run->plan->inductions->len && test && !run->plan->is_plain; i++) {
        const Induction *induction = run->plan->inductions->pdata[i];
        const Variable *variable = base_object(induction->at.base)->variable;
        if (!induction->step || !node_mentions(test, variable) ||
            (induction->step->high == 0 && induction->step->low == 0))
            continue;
        if (induction->step->kind == TERM_CONSTANT ||
            (type_is_integer(variable->type) && !run->plan->has_exits && run->node->kind != NODE_DO &&
             test_direction(test, variable) != 0))
            return induction;
    }
    return NULL;
}

static bool is_strided(const Run *run)
{
    return run->primary && run->primary->step->kind != TERM_CONSTANT;
}

/* Where the primary induction moves by 1, or by an unknown step, the counter is that variable or its
 * negative. Otherwise it counts from 0. */
void choose_counter(State *state, Run *run)
{
    Terms *terms = state->terms;
    state->run = run->outer;
    for (unsigned i = 0; i < run->plan->inductions->len; i++) {
        Induction *induction = run->plan->inductions->pdata[i];
        induction->start = memory_peek(state, &induction->at);
    }
    state->run = run;
    const Induction *primary = run->primary = choose_primary(run);
    const Type *type = primary ? primary->at.type : NULL;
    if (!primary || !type_is_integer(type) || (!is_strided(run) && ABS(primary->step->value) != 1)) {
        Wide range = primary && type_is_integer(type)
                         ? (type_highest(type) - type_lowest(type)) / ABS(primary->step->value)
                         : MAX_TRIPS;
        run->counter = run_counter(state, run, 0, range);
        return;
    }
    run->sign = is_strided(run)
                    ? test_direction(run->node->children[LOOP_TEST], base_object(primary->at.base)->variable)
                    : (int)primary->step->value;
    run->first = term_scale(terms, primary->start, run->sign);
    run->gap = term_scale(terms, primary->step, run->sign);
    Wide low = run->sign > 0 ? type_lowest(type) : -type_highest(type),
         high = run->sign > 0 ? type_highest(type) : -type_lowest(type);
    run->counter = run_counter(state, run, MAX(low, run->first->low), high);
}

static bool has_closed_form(const Run *run, const Induction *induction)
{
    return induction->step && (induction == run->primary || !is_strided(run));
}

Term *induction_value(State *state, const Run *run, const Induction *induction, Term *counter)
{
    Terms *terms = state->terms;
    if (induction == run->primary && run->sign != 0)
        return term_scale(terms, counter, run->sign);
    Term *value = term_add(terms, induction->start,
                           term_multiply(terms, induction->step, term_subtract(terms, counter, run->first)));
    return induction->wraps && induction != run->primary ? term_wrap(terms, value, induction->at.type)
                                                         : value;
}

static Term *somewhere_behind(State *state, Term *pointer)
{
    return term_add(state->terms, pointer, state_fresh(state, TERM_OPAQUE, &type_offset));
}

void set_inductions(State *state, const Run *run)
{
    Term *guard = state->guard;
    state->guard = run->entry;
    for (unsigned i = 0; i < run->plan->inductions->len; i++) {
        Induction *induction = run->plan->inductions->pdata[i];
        if (has_closed_form(run, induction))
            induction->current = induction_value(state, run, induction, run->counter);
        else
            induction->current =
                induction->step || induction->is_refuted ? NULL : somewhere_behind(state, induction->start);
        if (induction->current)
            memory_put(state, &induction->at, induction->current);
    }
    state->guard = guard;
}

/* A loop that ends only when `counter != bound` fails must start at or below the bound, or it would overflow.
 */
static Term *as_inequality(State *state, const Run *run, Term *test)
{
    Terms *terms = state->terms;
    if (test->kind != TERM_NOT || test->operands[0]->kind != TERM_IS_ZERO || run->plan->has_exits ||
        !run->primary || is_strided(run))
        return test;
    Term *distance = test->operands[0]->operands[0];
    Wide factor = sum_factor_of(distance, run->counter);
    distance = term_scale(terms, distance, factor < 0 ? -1 : 1);
    if (factor == 0 ||
        term_subtract(terms, distance, term_scale(terms, run->counter, ABS(factor)))->depth >= run->depth)
        return test;
    Term *starts_past = term_less(terms, terms->no, term_replace(terms, distance, run->counter, run->first));
    if (run->primary->wraps &&
        (ABS(factor) != 1 || !solver_never(state->solver, term_and(terms, run->entry, starts_past))))
        return test;
    return term_less(terms, distance, terms->no);
}

/* The greatest counter for which a condition holds, if it holds for all smaller ones. */
static Term *upper_limit(State *state, const Run *run, Term *condition)
{
    Wide factor =
        condition->kind == TERM_AT_LEAST_ZERO ? -sum_factor_of(condition->operands[0], run->counter) : 0;
    Term *rest = factor > 0 ? term_add(state->terms, condition->operands[0],
                                       term_scale(state->terms, run->counter, factor))
                            : NULL;
    return rest && rest->depth < run->depth ? term_divide(state->terms, TERM_FLOOR, rest, factor) : NULL;
}

/* `i < size` converts a signed counter, which changes nothing if it is never negative. */
static Term *drop_harmless_wrap(Terms *terms, Term *term, void *data)
{
    State *state = data;
    const Run *run = state->run;
    if (term->kind != TERM_WRAP || term->depth < run->depth || term->operands[0]->high > term->high)
        return NULL;
    Term *is_below = term_less(terms, term->operands[0], term_constant(terms, term->low));
    Term *within = term_and(terms, run->entry, term_at_most(terms, run->first, run->counter));
    return solver_never(state->solver, term_and(terms, within, is_below)) ? term->operands[0] : NULL;
}

void bound_counter(State *state, Run *run, Term *test)
{
    Terms *terms = state->terms;
    test = as_inequality(state, run, term_rewrite(terms, test, drop_harmless_wrap, state));
    g_autoptr(GPtrArray) parts = term_conjuncts(test);
    Term *last = NULL;
    Wide high = run->counter->high;
    bool has_switch = false; /* a part that lets all iterations run, or none */
    for (unsigned i = 0; i < parts->len; i++) {
        Term *part = parts->pdata[i], *limit = upper_limit(state, run, part);
        if (!limit && part->depth >= run->depth)
            return;
        last = limit && last ? term_select(terms, term_less(terms, limit, last), limit, last)
               : limit       ? limit
                             : last;
        has_switch |= !limit;
        high = limit ? MIN(high, limit->high) : high;
    }
    if (!last && test != terms->no)
        return;
    Term *wide = run->counter;
    run->counter = run_counter(state, run, wide->low, high);
    run->last = test == terms->no ? term_plus(terms, run->first, -1) : has_switch ? NULL : last;
    run->is_bounded = true;
    run->is_exact = !run->plan->has_exits && !is_strided(run);
    Term *guard = term_and(terms, run->entry, term_at_most(terms, run->first, run->counter));
    guard = term_and(terms, term_and(terms, guard, term_replace(terms, test, wide, run->counter)),
                     term_at_most(terms, terms->yes, run->gap));
    state->guard = run->is_exact ? guard : term_and(terms, guard, run_running(state, run));
    set_inductions(state, run);
}

static bool keeps_base(Term *value, const Term *base)
{
    Term *own = value ? address_base(value) : NULL;
    if (!own || own == base)
        return own != NULL;
    return own->kind == TERM_SELECT && own->pieces < 64 && keeps_base(own->operands[1], base) &&
           keeps_base(own->operands[2], base);
}

/* The primary induction was taken not to wrap around. With a step that is a power of two, a loop that did so
 * would never end. */
static bool primary_stays_in_range(State *state, const Run *run)
{
    Terms *terms = state->terms;
    const Induction *primary = run->primary;
    if (is_strided(run) && !run->is_bounded)
        return false;
    Wide size = is_strided(run) ? 0 : ABS(primary->step->value);
    if (!primary->wraps || (run->is_exact && (size & (size - 1)) == 0))
        return true;
    if (!solver_never(state->solver, term_and(terms, run->entry, term_less(terms, run->gap, terms->no))))
        return false;
    if (run->is_bounded && run->sign >= 0 && primary->step->high > 0 && primary->at.size >= type_offset.size)
        return true;
    Term *next = term_add(terms, primary->current, primary->step);
    Term *fits =
        term_and(terms, term_at_most(terms, term_constant(terms, type_lowest(primary->at.type)), next),
                 term_at_most(terms, next, term_constant(terms, type_highest(primary->at.type))));
    return solver_never(state->solver, term_and(terms, run->end_guard, term_not(terms, fits)));
}

static bool holds_at_end(State *state, const Induction *induction)
{
    Term *end = memory_peek(state, &induction->at);
    if (!induction->step)
        return keeps_base(end, address_base(induction->start));
    Term *next = term_add(state->terms, induction->current, induction->step);
    return end == next || (induction->wraps && end == term_wrap(state->terms, next, induction->at.type));
}

/* True if the location turns out to be an induction. */
static bool discover(State *state, Run *run, const Location *at)
{
    Term *end = memory_peek(state, at), *address = at->address;
    Term *head = term_intern(state->terms, (Term){.kind = TERM_LOAD,
                                                  .operands = &address,
                                                  .count = 1,
                                                  .type = at->type,
                                                  .run = run,
                                                  .depth = run->depth});
    bool wraps = end->kind == TERM_WRAP && end->type->size == at->size;
    Term *step = term_subtract(state->terms, wraps ? end->operands[0] : end, head);
    if (step->depth < run->depth)
        add_induction(state, run->plan, at, step, wraps);
    else if (at->type->kind == TYPE_POINTER && keeps_base(end, head))
        add_induction(state, run->plan, at, NULL, false);
    return find_induction(run->plan, at) != NULL;
}

bool check_inductions(State *state, Run *run, unsigned trail_length)
{
    Plan *plan = run->plan;
    if (run->end_guard == state->terms->no)
        return true;
    bool holds = true;
    for (unsigned i = 0; i < plan->inductions->len; i++) {
        Induction *induction = plan->inductions->pdata[i];
        if (!induction->current || holds_at_end(state, induction))
            continue;
        induction->is_refuted = !induction->step || induction->at.type->kind != TYPE_POINTER;
        induction->step = NULL;
        holds = false;
    }
    if (holds && run->primary && !primary_stays_in_range(state, run)) {
        plan->is_plain = true;
        holds = false;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = trail_length; i < state->trail->len && !plan->is_wild; i++) {
        const Location *at = &((const Store *)state->trail->pdata[i])->at;
        if (can_be_induction(at, run->depth) && g_hash_table_add(seen, at->address) &&
            !find_induction(plan, at) && discover(state, run, at))
            holds = false;
    }
    return holds;
}

/* Whether every store to a pointer variable leaves it within the object that it started in. */
static bool stays_in_object(const Run *run, const Induction *induction)
{
    const Object *object = base_object(induction->at.base);
    bool stays = induction->at.type->kind == TYPE_POINTER && object->is_automatic && !object->is_exposed &&
                 induction->current;
    for (unsigned i = 0; i < run->stores->len && stays; i++) {
        const Store *store = run->stores->pdata[i];
        stays = store->at.base != induction->at.base ||
                (store->at.address == induction->at.address &&
                 keeps_base(store->value, address_base(induction->start)));
    }
    return stays;
}

Term *value_after(State *state, const Run *run, const Location *at)
{
    Terms *terms = state->terms;
    const Induction *induction = at->size > 0 ? find_induction(run->plan, at) : NULL;
    if (!induction)
        return NULL;
    if (!run->is_exact || !run->last || !has_closed_form(run, induction))
        return stays_in_object(run, induction) ? somewhere_behind(state, induction->start) : NULL;
    Term *end = term_plus(terms, run->last, 1), *is_reached = term_at_most(terms, run->first, end);
    if (is_reached->kind != TERM_CONSTANT && induction != run->primary &&
        solver_never(state->solver, term_and(terms, run->entry, term_not(terms, is_reached))))
        is_reached = terms->yes;
    return induction_value(state, run, induction, term_select(terms, is_reached, end, run->first));
}
