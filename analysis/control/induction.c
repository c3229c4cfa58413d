#include "analysis/control/induction.h"

#include "analysis/control/iteration.h"
#include "analysis/facts/control_flow.h"
#include "analysis/memory/operators.h"

#define MAX_TRIPS ((Wide)1 << 64)

Induction *find_induction(const LoopInvariant *invariant, const Location *at)
{
    for (unsigned i = 0; i < invariant->inductions->len; i++) {
        Induction *induction = invariant->inductions->pdata[i];
        if (induction->at.address == at->address && induction->at.size == at->size &&
            types_are_alike(induction->at.type, at->type) && !at->is_bit_field)
            return induction;
    }
    return NULL;
}

bool can_be_induction(const Location *at, unsigned depth)
{
    const Object *object = base_object(at->base);
    return object && object->variable && type_is_scalar(object->variable->type) && at->address == at->base &&
           at->size == object->variable->type->size && at->type &&
           (at->type->kind == TYPE_INTEGER || at->type->kind == TYPE_POINTER) && at->size > 0 &&
           !at->is_bit_field && !at->is_volatile && at->address->depth < depth;
}

static Induction *add_induction(State *state, LoopInvariant *invariant, const Location *at, Term *step,
                                bool wraps)
{
    Induction *induction = ARENA_NEW(state->arena, Induction, 1);
    *induction = (Induction){.at = *at, .step = step, .wraps = wraps || type_wraps(state, at->type)};
    g_ptr_array_add(invariant->inductions, induction);
    return induction;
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
LoopInvariant *invariant_new(State *state, const Node *loop)
{
    LoopUse use = loop_use(state, loop);
    const Node *step = loop->children[LOOP_STEP],
               *counter = step && node_is_step(step) ? step->children[0] : NULL;
    LoopInvariant *invariant = ARENA_NEW(state->arena, LoopInvariant, 1);
    invariant->writes = arena_list(state->arena);
    invariant->inductions = arena_list(state->arena);
    invariant->has_exits = use.has_exits;
    for (unsigned i = 0; i < use.targets->len; i++) {
        const Variable *variable = use.targets->pdata[i];
        Location at = location_of_object(state, object_of_variable(state, variable), variable->type);
        g_ptr_array_add(invariant->writes, arena_copy(state->arena, &at, sizeof at));
        if (counter && counter->kind == NODE_VARIABLE && counter->variable == variable &&
            at.type->kind == TYPE_INTEGER && can_be_induction(&at, state_depth(state) + 1))
            add_induction(
                state, invariant, &at,
                term_constant(state->terms,
                              step->op == OP_PRE_INCREMENT || step->op == OP_POST_INCREMENT ? 1 : -1),
                false);
    }
    return invariant;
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

static const Induction *choose_primary(const Iteration *iteration)
{
    const Node *test = iteration->node->children[LOOP_TEST];
    for (unsigned i = 0; i < iteration->invariant->inductions->len && test && !iteration->invariant->is_plain;
         i++) {
        const Induction *induction = iteration->invariant->inductions->pdata[i];
        const Variable *variable = base_object(induction->at.base)->variable;
        if (!induction->step || !node_mentions(test, variable) ||
            (induction->step->high == 0 && induction->step->low == 0))
            continue;
        if (induction->step->kind == TERM_CONSTANT ||
            (type_is_integer(variable->type) && !iteration->invariant->has_exits &&
             iteration->node->kind != NODE_DO && test_direction(test, variable) != 0))
            return induction;
    }
    return NULL;
}

static bool is_strided(const Iteration *iteration)
{
    const Induction *primary = iteration->primary;
    return primary && (!primary->step || primary->step->kind != TERM_CONSTANT);
}

/* Where the primary induction moves by 1, or by an unknown step, the counter is that variable or its
 * negative. Otherwise it counts from 0. */
void choose_counter(State *state, Iteration *iteration)
{
    Terms *terms = state->terms;
    state->iteration = iteration->outer;
    for (unsigned i = 0; i < iteration->invariant->inductions->len; i++) {
        Induction *induction = iteration->invariant->inductions->pdata[i];
        induction->start = memory_peek(state, &induction->at);
    }
    state->iteration = iteration;
    const Induction *primary = iteration->primary = choose_primary(iteration);
    const Type *type = primary ? primary->at.type : NULL;
    if (!primary || !type_is_integer(type) || (!is_strided(iteration) && ABS(primary->step->value) != 1)) {
        Wide range = primary && type_is_integer(type)
                         ? (type_highest(type) - type_lowest(type)) / ABS(primary->step->value)
                         : MAX_TRIPS;
        iteration->counter = iteration_counter(state, iteration, 0, range);
        return;
    }
    iteration->sign = is_strided(iteration) ? test_direction(iteration->node->children[LOOP_TEST],
                                                             base_object(primary->at.base)->variable)
                                            : (int)primary->step->value;
    iteration->first = term_scale(terms, primary->start, iteration->sign);
    iteration->gap = term_scale(terms, primary->step, iteration->sign);
    Wide low = iteration->sign > 0 ? type_lowest(type) : -type_highest(type),
         high = iteration->sign > 0 ? type_highest(type) : -type_lowest(type);
    iteration->counter = iteration_counter(state, iteration, MAX(low, iteration->first->low), high);
}

Term *strided_ordinal(State *state, const Iteration *iteration)
{
    if (!is_strided(iteration))
        return NULL;
    Term *moved = term_subtract(state->terms, iteration->counter, iteration->first);
    return term_operate(state->terms, OP_DIVIDE, &type_offset, moved, iteration->gap);
}

Term *induction_value(State *state, const Iteration *iteration, const Induction *induction, Term *counter)
{
    Terms *terms = state->terms;
    if (induction == iteration->primary && iteration->sign != 0)
        return term_scale(terms, counter, iteration->sign);
    Term *before = is_strided(iteration)
                       ? term_replace(terms, strided_ordinal(state, iteration), iteration->counter, counter)
                       : term_subtract(terms, counter, iteration->first);
    Term *step = induction->growth ? induction->first_step : induction->step;
    Term *value = term_add(terms, induction->start, term_multiply(terms, step, before));
    if (induction->growth) {
        Term *pairs =
            term_divide(terms, TERM_FLOOR, term_multiply(terms, before, term_plus(terms, before, -1)), 2);
        value = term_add(terms, value, term_multiply(terms, induction->growth, pairs));
    }
    return induction->wraps && induction != iteration->primary ? term_wrap(terms, value, induction->at.type)
                                                               : value;
}

/* `running` is the loop that has moved it so far, or NULL once that has ended. */
static Term *somewhere_behind(State *state, Term *pointer, const Iteration *running)
{
    Term moved = {.kind = TERM_OPAQUE,
                  .type = &type_offset,
                  .iteration = running,
                  .value = ++state->clock,
                  .depth = state_depth(state)};
    return term_add(state->terms, pointer, term_intern(state->terms, moved));
}

void set_inductions(State *state, const Iteration *iteration)
{
    Term *guard = state->guard;
    state->guard = iteration->entry;
    for (unsigned i = 0; i < iteration->invariant->inductions->len; i++) {
        Induction *induction = iteration->invariant->inductions->pdata[i];
        if (induction->step || induction->growth)
            induction->current = induction_value(state, iteration, induction, iteration->counter);
        else
            induction->current =
                induction->is_refuted ? NULL : somewhere_behind(state, induction->start, iteration);
        if (induction->current)
            induction->setting = memory_put(state, &induction->at, induction->current);
    }
    state->guard = guard;
}

static void presume(Terms *terms, Iteration *iteration, Term *condition)
{
    iteration->presumed = iteration->presumed ? term_and(terms, iteration->presumed, condition) : condition;
}

/* A loop that ends only when `counter != bound` fails must start at or below the bound, or it would overflow.
 */
static Term *as_inequality(State *state, Iteration *iteration, Term *test)
{
    Terms *terms = state->terms;
    if (test->kind != TERM_NOT || test->operands[0]->kind != TERM_IS_ZERO ||
        iteration->invariant->has_exits || !iteration->primary || is_strided(iteration))
        return test;
    Term *distance = test->operands[0]->operands[0];
    Wide factor = sum_factor_of(distance, iteration->counter);
    distance = term_scale(terms, distance, factor < 0 ? -1 : 1);
    if (factor == 0 ||
        term_subtract(terms, distance, term_scale(terms, iteration->counter, ABS(factor)))->depth >=
            iteration->depth)
        return test;
    Term *starts_past =
        term_less(terms, terms->no, term_replace(terms, distance, iteration->counter, iteration->first));
    if (iteration->primary->wraps &&
        (ABS(factor) != 1 || !solver_never(state->solver, term_and(terms, iteration->entry, starts_past))))
        return test;
    presume(terms, iteration, term_not(terms, starts_past));
    return term_less(terms, distance, terms->no);
}

/* The greatest counter for which a condition holds, if it holds for all smaller ones. */
static Term *upper_limit(State *state, const Iteration *iteration, Term *condition)
{
    Wide factor = condition->kind == TERM_AT_LEAST_ZERO
                      ? -sum_factor_of(condition->operands[0], iteration->counter)
                      : 0;
    Term *rest = factor > 0 ? term_add(state->terms, condition->operands[0],
                                       term_scale(state->terms, iteration->counter, factor))
                            : NULL;
    return rest && rest->depth < iteration->depth ? term_divide(state->terms, TERM_FLOOR, rest, factor)
                                                  : NULL;
}

/* `i < size` converts a signed counter, which changes nothing if it is never negative. */
static Term *drop_harmless_wrap(Terms *terms, Term *term, void *data)
{
    State *state = data;
    const Iteration *iteration = state->iteration;
    if (term->kind != TERM_WRAP || term->depth < iteration->depth || term->operands[0]->high > term->high)
        return NULL;
    Term *is_below = term_less(terms, term->operands[0], term_constant(terms, term->low));
    Term *within =
        term_and(terms, iteration->entry, term_at_most(terms, iteration->first, iteration->counter));
    return solver_never(state->solver, term_and(terms, within, is_below)) ? term->operands[0] : NULL;
}

/* A negative bound that is converted to 64 bits without a sign (C11 6.3.1.3p2) lies 2^50 steps away. A loop
 * that only its test can end is taken not to run that long. */
static Term *with_signed_bound(State *state, Iteration *iteration, Term *test)
{
    enum { MAX_STEP = 4096 };
    Terms *terms = state->terms;
    Term *room = test->kind == TERM_AT_LEAST_ZERO ? test->operands[0] : terms->no;
    Wide step = -sum_factor_of(room, iteration->counter), highest = type_highest(&type_offset);
    if (iteration->invariant->has_exits || is_strided(iteration) || step <= 0 || step > MAX_STEP)
        return test;
    for (unsigned i = 0; i < sum_count(room); i++) {
        Term *bound = sum_monomial(room, i), *value = bound->kind == TERM_WRAP ? bound->operands[0] : NULL;
        if (!value || sum_factor(room, i) != 1 || bound->depth >= iteration->depth ||
            bound->high <= highest || value->low < -highest - 1 || value->high > highest)
            continue;
        Term *rest = term_subtract(terms, room, bound),
             *at_first = term_replace(terms, rest, iteration->counter, iteration->first);
        if (at_first->depth < iteration->depth && at_first->low >= -highest / 2) {
            presume(terms, iteration, term_at_most(terms, terms->no, value));
            return term_at_most(terms, terms->no, term_add(terms, rest, value));
        }
    }
    return test;
}

void bound_counter(State *state, Iteration *iteration, Term *test)
{
    Terms *terms = state->terms;
    test = with_signed_bound(state, iteration, term_rewrite(terms, test, drop_harmless_wrap, state));
    test = as_inequality(state, iteration, test);
    g_autoptr(GPtrArray) parts = term_conjuncts(test);
    Term *last = NULL;
    Wide high = iteration->counter->high;
    bool has_switch = false; /* a part that lets all iterations run, or none */
    for (unsigned i = 0; i < parts->len; i++) {
        Term *part = parts->pdata[i], *limit = upper_limit(state, iteration, part);
        if (!limit && part->depth >= iteration->depth)
            return;
        last = limit && last ? term_select(terms, term_less(terms, limit, last), limit, last)
               : limit       ? limit
                             : last;
        has_switch |= !limit;
        high = limit ? MIN(high, limit->high) : high;
    }
    if (!last && test != terms->no)
        return;
    Term *wide = iteration->counter;
    iteration->counter = iteration_counter(state, iteration, wide->low, high);
    iteration->last = test == terms->no ? term_plus(terms, iteration->first, -1) : has_switch ? NULL : last;
    iteration->is_bounded = true;
    iteration->is_exact = !iteration->invariant->has_exits && !is_strided(iteration);
    Term *guard =
        term_and(terms, iteration->entry, term_at_most(terms, iteration->first, iteration->counter));
    guard = term_and(terms, term_and(terms, guard, term_replace(terms, test, wide, iteration->counter)),
                     term_at_most(terms, terms->yes, iteration->gap));
    state->guard = iteration->is_exact ? guard : term_and(terms, guard, iteration_running(state, iteration));
    set_inductions(state, iteration);
}

static bool keeps_base(Term *value, const Term *base)
{
    Term *own = value ? address_base(value) : NULL;
    if (!own || own == base)
        return own != NULL;
    return own->kind == TERM_SELECT && own->pieces < 4096 && keeps_base(own->operands[1], base) &&
           keeps_base(own->operands[2], base);
}

/* Whether the test would hold again after the variable wrapped around: each part compares the variable
 * itself, and in the order of its own type. `seq - first < count` does not. */
static bool holds_after_wrap(const Node *test, const Variable *variable, int sign)
{
    test = node_bare(test);
    if (!node_mentions(test, variable))
        return true;
    if (test->kind != NODE_BINARY)
        return test->variable == variable;
    const Node *left = test->children[0], *right = test->children[1];
    if (test->op == OP_AND)
        return holds_after_wrap(left, variable, sign) && holds_after_wrap(right, variable, sign);
    const Node *own = node_mentions(left, variable) ? left : right;
    bool is_reordered =
        variable->type->is_signed && !own->type->is_signed && variable->type->size < type_int.size;
    return node_bare(own)->variable == variable && !node_mentions(own == left ? right : left, variable) &&
           !is_reordered && (test->op == OP_NOT_EQUAL || test_direction(test, variable) == sign);
}

/* The primary induction was taken not to wrap around. With a step that is a power of two, a loop that did so
 * would never end, unless its test tells the difference. */
static bool primary_stays_in_range(State *state, const Iteration *iteration)
{
    Terms *terms = state->terms;
    const Induction *primary = iteration->primary;
    if (is_strided(iteration) && !iteration->is_bounded)
        return false;
    Wide size = is_strided(iteration) ? 0 : ABS(primary->step->value);
    if (!primary->wraps)
        return true;
    bool is_endless =
        holds_after_wrap(iteration->node->children[LOOP_TEST], base_object(primary->at.base)->variable,
                         iteration->sign != 0      ? iteration->sign
                         : primary->step->high > 0 ? 1
                                                   : -1);
    if (is_endless && iteration->is_exact && (size & (size - 1)) == 0)
        return true;
    if (!solver_never(state->solver,
                      term_and(terms, iteration->entry, term_less(terms, iteration->gap, terms->no))))
        return false;
    if (is_endless && iteration->is_bounded && iteration->sign >= 0 && primary->step->high > 0 &&
        primary->at.size >= type_offset.size)
        return true;
    Term *next = term_add(terms, primary->current, primary->step);
    Term *fits =
        term_and(terms, term_at_most(terms, term_constant(terms, type_lowest(primary->at.type)), next),
                 term_at_most(terms, next, term_constant(terms, type_highest(primary->at.type))));
    /* The test alone mostly tells, and behind calls the rest of the guard is long. */
    Term *tested = term_given(terms, iteration->guard, iteration->entry);
    return solver_never(state->solver, term_and(terms, tested, term_not(terms, fits))) ||
           solver_never(state->solver, term_and(terms, iteration->end_guard, term_not(terms, fits)));
}

bool holds_at_end(State *state, const Iteration *iteration, const Induction *induction)
{
    Terms *terms = state->terms;
    Term *end = memory_peek(state, &induction->at), *step = induction->step;
    if (induction->growth && is_strided(iteration))
        return false;
    if (induction->growth)
        step = term_add(terms, induction->first_step,
                        term_multiply(terms, induction->growth,
                                      term_subtract(terms, iteration->counter, iteration->first)));
    if (!step)
        return keeps_base(end, address_base(induction->start));
    Term *next = term_add(terms, induction->current, step);
    return end == next || (induction->wraps && end == term_wrap(state->terms, next, induction->at.type));
}

/* No clause describes such a step, so it is of use only within the loop that is judged. */
static bool add_growing(State *state, Iteration *iteration, const Location *at, Term *step, bool wraps)
{
    Terms *terms = state->terms;
    if (!state->target || iteration->depth <= state->target->depth || is_strided(iteration))
        return false;
    Term *growth = term_long_divide(terms, step, iteration->counter);
    Term *first_step = term_subtract(
        terms, step,
        term_multiply(terms, growth, term_subtract(terms, iteration->counter, iteration->first)));
    if (MAX(growth->depth, first_step->depth) >= iteration->depth)
        return false;
    Induction *induction = add_induction(state, iteration->invariant, at, NULL, wraps);
    induction->first_step = first_step;
    induction->growth = growth;
    return true;
}

/* A list that is linked by numbers, as in `node = pool + node->next`, may well begin in its pool. */
static bool walks_pool(const Iteration *iteration, const Location *at, Term *end)
{
    const Node *test = iteration->node->children[LOOP_TEST];
    const Term *pool = address_base(end);
    return pool && pool->depth < iteration->depth && test &&
           node_mentions(test, base_object(at->base)->variable);
}

/* True if the location turns out to be an induction. */
static bool discover(State *state, Iteration *iteration, const Location *at)
{
    Term *end = memory_peek(state, at), *address = at->address;
    Term *head = term_intern(state->terms, (Term){.kind = TERM_LOAD,
                                                  .operands = &address,
                                                  .count = 1,
                                                  .type = at->type,
                                                  .iteration = iteration,
                                                  .depth = iteration->depth});
    bool wraps = end->kind == TERM_WRAP && end->type->size == at->size;
    Term *step = term_subtract(state->terms, wraps ? end->operands[0] : end, head);
    if (step->depth < iteration->depth)
        add_induction(state, iteration->invariant, at, step, wraps);
    else if (!add_growing(state, iteration, at, step, wraps) && at->type->kind == TYPE_POINTER &&
             (keeps_base(end, head) || walks_pool(iteration, at, end)))
        add_induction(state, iteration->invariant, at, NULL, false);
    return find_induction(iteration->invariant, at) != NULL;
}

bool check_inductions(State *state, Iteration *iteration, unsigned trail_length)
{
    LoopInvariant *invariant = iteration->invariant;
    if (iteration->end_guard == state->terms->no)
        return true;
    bool holds = true;
    for (unsigned i = 0; i < invariant->inductions->len; i++) {
        Induction *induction = invariant->inductions->pdata[i];
        if (!induction->current || holds_at_end(state, iteration, induction))
            continue;
        induction->is_refuted =
            (!induction->step && !induction->growth) || induction->at.type->kind != TYPE_POINTER;
        induction->step = induction->first_step = induction->growth = NULL;
        holds = false;
    }
    if (holds && iteration->primary && !primary_stays_in_range(state, iteration)) {
        invariant->is_plain = true;
        holds = false;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = trail_length; i < state->trail->len && !invariant->is_wild; i++) {
        const Location *at = &((const Store *)state->trail->pdata[i])->at;
        if (can_be_induction(at, iteration->depth) && g_hash_table_add(seen, at->address) &&
            !find_induction(invariant, at) && discover(state, iteration, at))
            holds = false;
    }
    return holds;
}

/* Whether every store to a pointer variable leaves it within the object that it started in. */
static bool stays_in_object(const Iteration *iteration, const Induction *induction)
{
    const Object *object = base_object(induction->at.base);
    bool stays = induction->at.type->kind == TYPE_POINTER && object->is_automatic && !object->is_exposed &&
                 induction->current;
    for (unsigned i = 0; i < iteration->stores->len && stays; i++) {
        const Store *store = iteration->stores->pdata[i];
        stays = store->at.base != induction->at.base ||
                (store->at.address == induction->at.address &&
                 keeps_base(store->value, address_base(induction->start)));
    }
    return stays;
}

Term *value_after(State *state, const Iteration *iteration, const Location *at)
{
    Terms *terms = state->terms;
    const Induction *induction = at->size > 0 ? find_induction(iteration->invariant, at) : NULL;
    if (!induction)
        return NULL;
    if (!iteration->is_exact || !iteration->last || (!induction->step && !induction->growth))
        return stays_in_object(iteration, induction) ? somewhere_behind(state, induction->start, NULL) : NULL;
    Term *end = term_plus(terms, iteration->last, 1),
         *is_reached = term_at_most(terms, iteration->first, end);
    if (is_reached->kind != TERM_CONSTANT && induction != iteration->primary &&
        solver_never(state->solver, term_and(terms, iteration->entry, term_not(terms, is_reached))))
        is_reached = terms->yes;
    return induction_value(state, iteration, induction,
                           term_select(terms, is_reached, end, iteration->first));
}
