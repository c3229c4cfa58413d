#include "analysis/assumptions/addends.h"

#include "analysis/memory/alias.h"
#include "analysis/memory/fills.h"

enum { MAX_ADDENDS = 32 };

Term *any_slot(Terms *terms)
{
    static const char mark;
    return term_intern(terms, (Term){.kind = TERM_COUNTER, .data = &mark, .type = &type_offset});
}

Term *slot_at(Terms *terms, Term *address, const Type *type)
{
    Term *base = address_base(address), *offset = base ? term_subtract(terms, address, base) : NULL;
    return offset && sum_divisor(offset) % type->size == 0 && sum_constant(offset) % type->size == 0
               ? sum_divided(terms, offset, type->size)
               : NULL;
}

static Location array_at(Term *base, const Type *type)
{
    return whole_array(&(Location){.base = base, .type = type});
}

static void add_change(const LoopQuery *query, GArray *changes, Change change, const Location *at,
                       const Iteration **done)
{
    const Iteration *loop = change.store->value ? NULL : change.store->loop;
    if (change.store->at.base != at->base || (loop && loop == *done) ||
        relation(query->state, at, &change.store->at, true) == RELATION_APART)
        return;
    if (!loop) {
        g_array_append_val(changes, change);
        return;
    }
    *done = loop;
    g_autoptr(GArray) inner = loop_changes(query, &change, loop, at);
    g_array_append_vals(changes, inner->data, inner->len);
}

GArray *loop_changes(const LoopQuery *query, const Change *around, const Iteration *loop, const Location *at)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    Change change = {NULL, loop, around->pass || loop->is_team ? around->pass : loop,
                     around->top ? around->top : loop};
    const Iteration *done = NULL;
    for (unsigned i = 0; i < loop->stores->len; i++) {
        change.store = loop->stores->pdata[i];
        add_change(query, changes, change, at, &done);
    }
    return changes;
}

static const Iteration *running_at(const State *state, unsigned time)
{
    const Iteration *iteration = state->iteration;
    while (iteration && iteration->time > time)
        iteration = iteration->outer;
    return iteration;
}

GArray *array_changes(const LoopQuery *query, Term *base, const Type *type, unsigned before)
{
    State *state = query->state;
    Location at = array_at(base, type);
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    for (const Store *store = memory_newest(state, &at); store; store = store->older)
        if (store->at.base == base && store->time < before)
            g_ptr_array_add(stores, (void *)store);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    const Iteration *done = NULL;
    for (unsigned i = stores->len; i-- > 0;) {
        const Store *store = stores->pdata[i];
        add_change(query, changes, (Change){.store = store, .iteration = running_at(state, store->time)}, &at,
                   &done);
    }
    return changes;
}

static bool follows_judged_loop(const LoopQuery *query, const Iteration *around, const Store *store)
{
    for (unsigned i = 0; i < around->stores->len; i++) {
        const Store *other = around->stores->pdata[i];
        if (other->loop && other->loop->node == query->loop)
            return store->time > other->time;
    }
    return true;
}

GArray *later_changes(const LoopQuery *query, Term *base, const Type *type)
{
    g_autoptr(GArray) earlier = array_changes(query, base, type, G_MAXUINT);
    unsigned filled = 0;
    for (unsigned i = 0; i < earlier->len; i++)
        if (g_array_index(earlier, Change, i).pass)
            filled = g_array_index(earlier, Change, i).top->time;
    Location at = array_at(base, type);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    for (const Iteration *loop = query->iteration->outer; loop && loop->time > filled; loop = loop->outer) {
        const Iteration *settled = loop->is_team ? NULL : loop->settled, *done = NULL;
        for (unsigned i = 0; settled && i < settled->stores->len; i++)
            if (follows_judged_loop(query, settled, settled->stores->pdata[i]))
                add_change(query, changes, (Change){.store = settled->stores->pdata[i], .iteration = settled},
                           &at, &done);
    }
    return changes;
}

bool may_have_changed(const LoopQuery *query, const Location *at, unsigned time, bool counts_own,
                      bool counts_others)
{
    State *state = query->state;
    for (const Store *store = memory_newest(state, at); store && store->time > time; store = store->older)
        if ((store->at.base == at->base ? counts_own : counts_others) &&
            relation(state, at, &store->at, false) != RELATION_APART)
            return true;
    for (const Iteration *loop = state->iteration; loop && loop->time > time && counts_others;
         loop = loop->outer)
        if (loop_may_change(state, loop, at))
            return true;
    return false;
}

static bool is_chance(const Term *term, const void *data)
{
    (void)data;
    return term->kind == TERM_CHANCE;
}

static Term *without_chances(Terms *terms, Term *condition)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(condition);
    Term *rest = terms->yes;
    for (unsigned i = 0; i < parts->len; i++)
        if (!term_find(terms, parts->pdata[i], is_chance, NULL))
            rest = term_and(terms, rest, parts->pdata[i]);
    return rest;
}

Term *own_guard(Terms *terms, const Change *change)
{
    return without_chances(terms, term_given(terms, change->store->guard, change->pass->entry));
}

Term *likely_last(Terms *terms, const Iteration *loop)
{
    if (loop->last || !loop->primary || loop->invariant->has_exits)
        return loop->last;
    g_autoptr(GPtrArray) parts = term_conjuncts(term_given(terms, loop->guard, loop->entry));
    const Term *test = parts->pdata[parts->len - 1];
    Term *last = test->kind == TERM_AT_LEAST_ZERO ? term_add(terms, test->operands[0], loop->counter) : NULL;
    return last && !term_mentions(terms, last, loop->counter) ? last : NULL;
}

bool is_in_each_iteration(Terms *terms, const Change *change)
{
    const Iteration *pass = change->pass;
    return pass && change->iteration == pass &&
           (pass->last ? pass->is_exact : likely_last(terms, pass) != NULL) &&
           term_given(terms, own_guard(terms, change), pass->guard) == terms->yes;
}

/* Of the code in a team, only a loop that is all of its construct is sure to run once, and to have ended. */
void depend_on(Sums *sums, const Change *change)
{
    const LoopQuery *query = sums->query;
    Terms *terms = query->terms;
    const Iteration *top = change->top, *pass = change->pass;
    const Store *store = change->store;
    Term *entry = top ? top->entry : store->guard;
    sums->range = term_and(terms, sums->range, term_given(terms, entry, query->iteration->entry));
    sums->is_certain &= top == pass || (pass && top && pass->outer == top && pass->node == top->node &&
                                        pass->node->loop && pass->node->loop->directive);
    sums->is_certain &= !pass || own_guard(terms, change) == term_given(terms, store->guard, pass->entry);
    for (const Iteration *loop = top ? top->outer : change->iteration; loop; loop = loop->outer)
        sums->is_certain &= !loop->is_team;
    if (pass && top && likely_last(terms, pass))
        sums->is_certain &= pass->last && MAX(pass->first->depth, pass->last->depth) < top->depth;
    Location at = array_at(store->at.base, sums->type);
    sums->is_certain = sums->is_certain && !store->at.is_volatile &&
                       !may_have_changed(query, &at, top ? top->time : store->time, false, true);
}

Term *without_wrap(Sums *sums, Term *value)
{
    sums->is_certain &= value->kind != TERM_WRAP;
    return value->kind == TERM_WRAP ? value->operands[0] : value;
}

void add_addend(Sums *sums, const Change *change, Term *amount, Term *slot)
{
    Addend addend = {*change, amount, slot};
    sums->is_not_a_sum |= !slot || !change->pass || sums->addends->len == MAX_ADDENDS;
    if (!sums->is_not_a_sum && amount != sums->query->terms->no)
        g_ptr_array_add(sums->addends, arena_copy(sums->query->state->arena, &addend, sizeof addend));
}

static bool is_load_through(const Term *term, const void *base)
{
    return term->kind == TERM_LOAD && address_base(term->operands[0]) == base;
}

static bool is_array_load(const Term *term)
{
    return term->kind == TERM_LOAD && term->type && type_is_integer(term->type) &&
           term->operands[0]->depth > 0;
}

bool add_increment(Sums *sums, const Change *change, Term *slot)
{
    State *state = sums->query->state;
    const Store *store = change->store;
    if (!store->value || !store->at.type || store->at.type->kind != TYPE_INTEGER || store->at.size < 0)
        return false;
    Term *old = memory_then(state, &store->at, store->older, change->iteration, store->guard);
    Term *amount = term_subtract(state->terms, without_wrap(sums, store->value), without_wrap(sums, old));
    if (term_find(state->terms, old, is_load_through, store->at.base) &&
        term_find(state->terms, amount, is_load_through, store->at.base))
        return false;
    add_value(sums, change, amount, slot);
    return true;
}

/* A count as an inner loop leaves it. */
static void add_count(Sums *sums, const Change *change, Term *count, Term *slot)
{
    State *state = sums->query->state;
    const Store *store = count->data;
    const Iteration *loop = store->loop;
    Location at = location_at(state, count->operands[0], count->type);
    g_autoptr(GArray) steps = loop_changes(sums->query, change, loop, &at);
    for (unsigned i = 0; i < steps->len; i++) {
        const Change *step = &g_array_index(steps, Change, i);
        sums->is_not_a_sum |= step->store->at.address != at.address || !add_increment(sums, step, slot);
    }
    while (store && store->loop == loop)
        store = store->older;
    sums->is_not_a_sum |= loop->outer != change->iteration;
    sums->is_certain = sums->is_certain &&
                       !may_have_changed(sums->query, &at, change->top->time, false, true) &&
                       term_given(state->terms, change->store->guard, loop->entry) == state->terms->yes;
    add_value(sums, change, memory_then(state, &at, store, loop->outer, change->store->guard), slot);
}

bool is_zeroing(const Change *change)
{
    const Node *call = change->pass && change->iteration == change->pass ? change->pass->node->parent : NULL;
    const Function *callee = call && call->kind == NODE_CALL && call->count == 4 ? callee_of(call) : NULL;
    const Node *value = callee ? node_bare(call->children[2]) : NULL;
    return value && !callee->body && g_str_equal(callee->name, "memset") && value->kind == NODE_INTEGER &&
           value->value == 0;
}

/* That the change, which happens for each value of its pass's counter, reaches this offset in units. */
static Term *reaches(Sums *sums, const Change *change, Term *own, Term *wanted)
{
    Terms *terms = sums->query->terms;
    Term *counter = change->pass->counter, *rest = term_subtract(terms, own, counter);
    sums->is_not_a_sum |= rest->depth >= change->pass->depth;
    sums->is_certain &= rest->depth < change->top->depth;
    Term *there = term_subtract(terms, wanted, rest);
    return term_and(terms, term_at_most(terms, change->pass->first, there),
                    term_replace(terms, own_guard(terms, change), counter, there));
}

/* The change that all later ones add to. An entry at `index` counts for the slot `index + shift`. */
static void add_beginning(Sums *sums, const Change *change, const Type *type, Term *shift)
{
    Terms *terms = sums->query->terms;
    const Store *store = change->store;
    Term *index = term_subtract(terms, any_slot(terms), shift);
    if (is_zeroing(change)) {
        Term *own = location_offset(sums->query->state, &store->at),
             *first = term_scale(terms, index, type->size);
        sums->range = term_and(terms, sums->range,
                               term_and(terms, reaches(sums, change, own, first),
                                        reaches(sums, change, own, term_plus(terms, first, type->size - 1))));
    } else if (!store->value || store->is_input) {
        sums->has_unseen = true;
    } else if (is_in_each_iteration(terms, change) && slot_at(terms, store->at.address, type)) {
        Term *own = slot_at(terms, store->at.address, type);
        sums->range = term_and(terms, sums->range, reaches(sums, change, own, index));
        add_value(sums, change, store->value, term_add(terms, own, shift));
    } else if (store->value == terms->no) {
        sums->is_certain = false;
    } else {
        sums->is_not_a_sum = true;
    }
}

/* A store to one entry, such as `start[0] = 0`, takes an end off the range. */
static void leave_out(Sums *sums, Term *slot, Term *shift)
{
    Terms *terms = sums->query->terms;
    Term *index = term_subtract(terms, any_slot(terms), shift);
    sums->range = term_and(terms, sums->range,
                           slot->kind == TERM_CONSTANT && slot->value <= 1 ? term_less(terms, slot, index)
                                                                           : term_less(terms, index, slot));
}

/* Within the pass that sets an entry, only that entry can be told to be added to afterwards. */
static void check_pass_order(Sums *sums, const GArray *changes, unsigned beginning)
{
    const Change *first = &g_array_index(changes, Change, beginning);
    for (unsigned i = 0; i < changes->len; i++) {
        const Change *other = &g_array_index(changes, Change, i);
        if (other->top == first->top && other->store->at.address != first->store->at.address)
            sums->is_certain = false;
    }
}

/* The store that makes the array, with `calloc` or a list of zeros. */
static bool is_zero_origin(const Change *change)
{
    const Object *object = base_object(change->store->at.base);
    const Term *list = change->store->value;
    if (!object || !list)
        return object && object->is_zeroed && !change->top && change->store->time == object->birth + 1;
    bool is_zero = list->kind == TERM_APPLY && list->value == APPLY_LIST && object->variable &&
                   change->store->at.size == object->variable->type->size;
    for (unsigned i = 0; i < list->count && is_zero; i++)
        is_zero = list->operands[i]->kind == TERM_CONSTANT && list->operands[i]->value == 0;
    return is_zero;
}

bool is_left_zero(const LoopQuery *query, const GArray *changes, const Type *type)
{
    const Change *last = changes->len > 0 ? &g_array_index(changes, Change, changes->len - 1) : NULL;
    if (!last || !(is_zeroing(last) || is_zero_origin(last)))
        return false;
    Location at = array_at(last->store->at.base, type);
    return !may_have_changed(query, &at, last->top ? last->top->time : last->store->time, false, true);
}

/* What the array held as the reader's pass began. False if nothing in sight has stored there. */
static bool add_contents(Sums *sums, const Change *reader, Term *base, const Type *type, Term *shift)
{
    Terms *terms = sums->query->terms;
    g_autoptr(GArray) changes = array_changes(sums->query, base, type, reader->top->time);
    bool has_begun = false, is_added_to = false;
    for (unsigned i = changes->len; i-- > 0 && !has_begun && !sums->is_not_a_sum;) {
        const Change *change = &g_array_index(changes, Change, i);
        const Store *store = change->store;
        Term *slot = types_are_alike(store->at.type, type) && store->at.size > 0
                         ? slot_at(terms, store->at.address, type)
                         : NULL;
        if (!change->pass && slot) {
            leave_out(sums, slot, shift);
            sums->is_certain &= !change->top;
        } else if (!change->pass && is_zero_origin(change)) {
            has_begun = true;
            depend_on(sums, change);
        } else if (!change->pass) { /* a barrier, or code that is not in sight */
            sums->is_certain = false;
        } else if (slot && add_increment(sums, change, term_add(terms, slot, shift))) {
            is_added_to = true;
            depend_on(sums, change);
        } else {
            has_begun = true;
            sums->is_certain &= slot || is_zeroing(change);
            check_pass_order(sums, changes, i);
            depend_on(sums, change);
            add_beginning(sums, change, type, shift);
        }
    }
    sums->is_certain &= has_begun || !is_added_to;
    return has_begun || is_added_to;
}

/* An entry of another array, or of the same one that the pass is about to replace. */
static bool add_entry(Sums *sums, const Change *change, Term *entry, Term *slot)
{
    Terms *terms = sums->query->terms;
    Term *base = address_base(entry->operands[0]), *index = slot_at(terms, entry->operands[0], entry->type);
    Term *shift = slot && index ? term_subtract(terms, slot, index) : NULL;
    if (!shift || !is_in_each_iteration(terms, change) || shift->depth >= change->top->depth ||
        base->depth >= change->top->depth || sum_factor_of(index, change->pass->counter) != 1)
        return false;
    Location at = array_at(base, entry->type);
    g_autoptr(GArray) own = loop_changes(sums->query, change, change->top, &at);
    const Store *source = entry->data;
    if ((source && source->at.base == base) || own->len > 1 ||
        (own->len == 1 && g_array_index(own, Change, 0).store->at.address != entry->operands[0]) ||
        (sums->keeps_entries && !may_have_changed(sums->query, &at, change->top->time, true, false)))
        return false;
    const Type *type = sums->type;
    sums->type = entry->type;
    bool is_found = add_contents(sums, change, base, entry->type, shift);
    sums->type = type;
    return is_found;
}

void add_value(Sums *sums, const Change *change, Term *value, Term *slot)
{
    Terms *terms = sums->query->terms;
    Term *rest = value = without_wrap(sums, value);
    for (unsigned i = 0; i < sum_count(value) && change->pass && !sums->is_not_a_sum; i++) {
        Term *part = sum_monomial(value, i);
        const Store *store = part->kind == TERM_LOAD ? part->data : NULL;
        bool is_count = store && store->loop && store->loop->time > change->pass->time &&
                        store->at.base == address_base(part->operands[0]) &&
                        part->operands[0]->depth < store->loop->depth;
        if (sum_factor(value, i) != 1 ||
            !(is_count || (is_array_load(part) && add_entry(sums, change, part, slot))))
            continue;
        if (is_count)
            add_count(sums, change, part, slot);
        rest = term_subtract(terms, rest, part);
    }
    add_addend(sums, change, rest, slot);
}
