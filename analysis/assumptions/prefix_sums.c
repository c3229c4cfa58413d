/* A loop fills a table of offsets in one of four ways: `t[i + 1] = t[i] + count`, from a running total, as a
 * copy of another table, or by a formula. */
#include "analysis/assumptions/prefix_sums.h"

#include "analysis/dependence/access_groups.h"
#include "analysis/dependence/table_entries.h"
#include "analysis/memory/fills.h"

enum { MAX_COPIES = 3 };

typedef struct {
    Widths *widths;
    Terms *terms;
    const GArray *changes;
    unsigned at; /* of the change that fills the table */
    const Change *change;
    Term *index;       /* of the entry that it sets */
    Term *shift;       /* from an index of this table to a slot */
    const Store *edge; /* a store to one entry that continues the fill, or NULL */
} Scan;

static void find_widths(Widths *widths, Term *base, const Type *type, unsigned before, Term *shift,
                        unsigned copies);

static Term *index_at(const Scan *scan, Term *counter)
{
    return term_replace(scan->terms, scan->index, scan->change->pass->counter, counter);
}

/* The widths are known from the entry that the first iteration sets plus `low`, to the last one's plus
 * `high`. */
static void limit_range(const Scan *scan, Wide low, Wide high)
{
    Terms *terms = scan->terms;
    const Iteration *pass = scan->change->pass;
    Term *index = term_subtract(terms, any_slot(terms), scan->shift);
    Sums *sums = &scan->widths->sums;
    sums->range = term_and(
        terms, sums->range,
        term_and(
            terms, term_at_most(terms, term_plus(terms, index_at(scan, pass->first), low), index),
            term_at_most(terms, index, term_plus(terms, index_at(scan, likely_last(terms, pass)), high))));
}

static Term *slot_near(const Scan *scan, Wide distance)
{
    return term_plus(scan->terms, term_add(scan->terms, scan->index, scan->shift), distance);
}

static Term *load_in(Term *sum, TermTest *test, const void *data)
{
    for (unsigned i = 0; i < sum_count(sum); i++)
        if (sum_factor(sum, i) == 1 && sum_monomial(sum, i)->kind == TERM_LOAD &&
            test(sum_monomial(sum, i), data))
            return sum_monomial(sum, i);
    return NULL;
}

static bool is_at(const Term *load, const void *address)
{
    return load->operands[0] == address;
}

/* Whether an earlier pass has stored counts that the sums may not reach. */
static bool leaves_counts(const Scan *scan)
{
    Terms *terms = scan->terms;
    const LoopQuery *query = scan->widths->sums.query;
    const Iteration *pass = scan->change->pass;
    const Change *counts = NULL;
    for (unsigned i = 0; i < scan->at; i++)
        if (g_array_index(scan->changes, Change, i).pass)
            counts = &g_array_index(scan->changes, Change, i);
    const Store *store = counts ? counts->store : NULL;
    Term *index =
        store && store->value && store->value != terms->no && store->at.size == scan->change->store->at.size
            ? slot_at(terms, store->at.address, store->at.type)
            : NULL;
    Term *shift = index ? term_subtract(terms, index, counts->pass->counter) : NULL;
    Term *last = shift && shift->depth < counts->top->depth ? likely_last(terms, counts->pass) : NULL;
    if (!last || last->depth >= counts->top->depth || counts->pass->first->depth >= counts->top->depth)
        return false;
    Term *lead =
        term_subtract(terms, index_at(scan, pass->first), term_add(terms, counts->pass->first, shift));
    Term *rest = term_subtract(terms, term_add(terms, last, shift), index_at(scan, likely_last(terms, pass)));
    Term *are_counted = term_and(terms, counts->top->entry, query->iteration->entry);
    return lead->low > 1 || term_given(terms, scan->change->top->entry, are_counted) != terms->yes ||
           !is_impossible(query, term_less(terms, terms->no, rest), terms->yes);
}

static bool adds_to_previous(Scan *scan, Term *value)
{
    const Location *at = &scan->change->store->at;
    Term *previous = load_in(value, is_at, term_plus(scan->terms, at->address, -at->size));
    if (!previous || !types_are_alike(previous->type, at->type))
        return false;
    limit_range(scan, -1, -1);
    scan->widths->may_fall |= load_in(value, is_at, at->address) && leaves_counts(scan);
    add_value(&scan->widths->sums, scan->change, term_subtract(scan->terms, value, previous),
              slot_near(scan, -1));
    return true;
}

static bool is_running_total(const Term *term, const void *pass)
{
    return term->kind == TERM_LOAD && base_object(term->operands[0]) &&
           base_object(term->operands[0])->variable && term->depth == ((const Iteration *)pass)->depth &&
           type_is_scalar(base_object(term->operands[0])->variable->type);
}

/* The newest store to one entry, just before the fill or after it; or NULL. */
static const Store *store_to(const Scan *scan, Term *index)
{
    const Type *type = scan->change->store->at.type;
    for (unsigned i = scan->changes->len; i-- > 0;) {
        const Change *change = &g_array_index(scan->changes, Change, i);
        const Location *at = &change->store->at;
        if (i == scan->at)
            continue;
        if (change->top || at->size < 0 || !types_are_alike(at->type, type))
            return NULL;
        if (slot_at(scan->terms, at->address, type) == index) {
            depend_on(&scan->widths->sums, change);
            return change->store;
        }
        if (i < scan->at)
            return NULL;
    }
    return NULL;
}

/* Whether an entry beside those that the loop sets gets the total's first or last value. */
static bool has_edge(Scan *scan, const Location *total, const Store *oldest, bool is_inclusive)
{
    const Iteration *pass = scan->change->pass;
    State *state = scan->widths->sums.query->state;
    const Store *edge =
        store_to(scan, term_plus(scan->terms,
                                 index_at(scan, is_inclusive ? pass->first : likely_last(scan->terms, pass)),
                                 is_inclusive ? -1 : 1));
    const Term *value = edge ? edge->value : NULL;
    const Store *left = value && value->kind == TERM_LOAD ? value->data : NULL;
    bool continues =
        is_inclusive ? value && value == memory_then(state, total, oldest->older, pass->outer, pass->entry)
                     : left && left->loop == pass && value->operands[0] == total->address;
    scan->edge = continues ? edge : NULL;
    return continues;
}

/* All steps of the total come before the store, or all after it. */
static bool stores_total(Scan *scan, Term *value)
{
    Sums *sums = &scan->widths->sums;
    State *state = sums->query->state;
    const Iteration *pass = scan->change->pass;
    const Store *store = scan->change->store, *oldest = NULL, *newest = NULL;
    Term *found = term_find(scan->terms, value, is_running_total, pass);
    if (!found)
        return false;
    Location total = location_at(state, found->operands[0], found->type);
    for (unsigned i = 0; i < pass->stores->len; i++) {
        const Store *step = pass->stores->pdata[i];
        oldest = oldest || step->at.base != total.base ? oldest : step;
        newest = step->at.base == total.base ? step : newest;
    }
    bool is_inclusive = newest && newest->time < store->time;
    if (!newest || (!is_inclusive && oldest->time < store->time) ||
        without_wrap(sums, memory_then(state, &total, is_inclusive ? newest : oldest->older, pass,
                                       store->guard)) != value)
        return false;
    g_autoptr(GArray) steps = loop_changes(sums->query, scan->change, pass, &total);
    for (unsigned i = 0; i < steps->len; i++)
        sums->is_not_a_sum |=
            !add_increment(sums, &g_array_index(steps, Change, i), slot_near(scan, -is_inclusive));
    sums->is_certain &= base_object(total.base)->is_automatic && !base_object(total.base)->is_exposed &&
                        scan->change->top == pass;
    bool is_whole = has_edge(scan, &total, oldest, is_inclusive);
    limit_range(scan, is_inclusive && is_whole ? -1 : 0, !is_inclusive && is_whole ? 0 : -1);
    return true;
}

static bool is_in_step(const Term *load, const void *data)
{
    const Scan *scan = data;
    Term *index = load->type && type_is_integer(load->type)
                      ? slot_at(scan->terms, load->operands[0], load->type)
                      : NULL;
    return index && address_base(load->operands[0])->depth < scan->change->top->depth &&
           address_base(load->operands[0]) != scan->change->store->at.base &&
           term_subtract(scan->terms, index, scan->index)->depth < scan->change->top->depth;
}

static bool copies_table(Scan *scan, Term *value, unsigned copies)
{
    Terms *terms = scan->terms;
    Sums *sums = &scan->widths->sums;
    Term *source = load_in(value, is_in_step, scan);
    if (!source || term_subtract(terms, value, source)->depth >= scan->change->pass->depth ||
        copies == MAX_COPIES)
        return false;
    Location all = whole_array(&(Location){.base = address_base(source->operands[0]), .type = source->type});
    g_autoptr(GArray) own = loop_changes(sums->query, scan->change, scan->change->top, &all);
    sums->is_certain &= own->len == 0;
    limit_range(scan, 0, -1);
    bool is_shifted = term_plus(terms, slot_at(terms, source->operands[0], source->type), 1) == scan->index;
    find_widths(scan->widths, all.base, source->type, scan->change->top->time,
                term_subtract(terms, slot_near(scan, 0), slot_at(terms, source->operands[0], source->type)),
                copies + 1);
    /* `t[i + 1] = count[i]`, with no sums after it */
    scan->widths->may_fall |= is_shifted && !scan->widths->is_in_sight;
    return true;
}

typedef struct {
    const LoopQuery *query;
    const Iteration *pass, *top;
    Term *counter;
    bool is_judged; /* entries become those that the judged loop reads */
    bool fails;
} Move;

static Term *move_leaf(Terms *terms, Term *term, void *data)
{
    Move *move = data;
    if (term == move->pass->counter)
        return move->counter;
    if (term->depth < move->pass->depth) {
        move->fails |= move->is_judged && term->depth >= move->top->depth;
        return term;
    }
    if (term->kind != TERM_LOAD || term->operands[0]->depth != move->pass->depth) {
        move->fails |= term_is_leaf(term);
        return NULL;
    }
    Term *address = term_rewrite(terms, term->operands[0], move_leaf, data);
    if (!move->is_judged)
        return term_intern(terms, (Term){.kind = TERM_LOAD,
                                         .operands = &address,
                                         .count = 1,
                                         .type = term->type,
                                         .iteration = move->pass,
                                         .depth = move->pass->depth});
    Location at = location_at(move->query->state, address, term->type);
    move->fails = move->fails || !at.base || address->depth < move->query->target.depth ||
                  is_written_in_loop(move->query, &at, G_MAXUINT) ||
                  may_have_changed(move->query, &at, move->top->time, true, true);
    return move->fails ? term : entry_at(move->query, address, term->type);
}

static bool is_drawn(const Term *term, const void *pass)
{
    return term->kind == TERM_INPUT && term->depth >= ((const Iteration *)pass)->depth;
}

static void follows_formula(Scan *scan, Term *value)
{
    Terms *terms = scan->terms;
    Widths *widths = scan->widths;
    const Iteration *pass = scan->change->pass;
    Move move = {
        widths->sums.query, pass, scan->change->top, term_plus(terms, pass->counter, 1), false, false};
    Term *width = term_subtract(terms, term_rewrite(terms, value, move_leaf, &move), value);
    limit_range(scan, 0, -1);
    add_addend(&widths->sums, scan->change, width, slot_near(scan, 0));
    widths->may_fall |= term_find(terms, value, is_drawn, pass) != NULL;
    for (unsigned i = 0; i < sum_count(value); i++) /* a difference is a count */
        widths->may_fall |= sum_factor(value, i) < 0 && sum_monomial(value, i)->depth >= pass->depth &&
                            sum_monomial(value, i)->kind == TERM_LOAD;
    widths->sums.is_not_a_sum |= move.fails;
}

/* A later store to one entry takes an end off the range. Anywhere else it breaks the order. */
static void note_patches(const Scan *scan)
{
    Terms *terms = scan->terms;
    Sums *sums = &scan->widths->sums;
    Term *index = term_subtract(terms, any_slot(terms), scan->shift);
    for (unsigned i = scan->at + 1; i < scan->changes->len; i++) {
        const Change *change = &g_array_index(scan->changes, Change, i);
        const Location *at = &change->store->at;
        Term *slot = at->size == sums->type->size ? slot_at(terms, at->address, sums->type) : NULL;
        sums->is_certain &= slot && !change->top;
        if (!slot || change->store == scan->edge)
            continue;
        bool is_first = slot == terms->no;
        sums->range = term_and(terms, sums->range,
                               is_first ? term_less(terms, slot, index)
                                        : term_less(terms, term_plus(terms, index, 1), slot));
        scan->widths->may_fall |=
            is_first
                ? change->store->value && change->store->value->low > 1
                : term_subtract(terms, slot, index_at(scan, likely_last(terms, scan->change->pass)))->low < 0;
    }
}

/* Constants that an initialiser list or single stores put in falling order. */
static bool lists_falling(const GArray *changes, const Type *type)
{
    const Store *previous = NULL;
    for (unsigned i = 0; i < changes->len; i++) {
        const Store *store = g_array_index(changes, Change, i).store;
        const Term *value = store->value;
        bool is_list = value && value->kind == TERM_APPLY && value->value == APPLY_LIST &&
                       types_are_alike(((const Node *)value->data)->type->element, type);
        for (unsigned j = 1; is_list && j < value->count; j++)
            if (value->operands[j]->high < value->operands[j - 1]->low)
                return true;
        if (!value || value->kind != TERM_CONSTANT)
            continue;
        if (previous && previous->at.high <= store->at.low && previous->value->value > value->value)
            return true;
        previous = store;
    }
    return false;
}

static bool is_other_entry(const Term *load, const void *store)
{
    const Location *at = &((const Store *)store)->at;
    return address_base(load->operands[0]) == at->base && load->operands[0] != at->address;
}

static bool is_any_entry(const Term *load, const void *store)
{
    return load->kind == TERM_LOAD && load->operands[0]->depth > 0 && !base_object(load->operands[0]) &&
           load->operands[0] != ((const Store *)store)->at.address;
}

static bool is_index_entry(const Term *term, const void *store)
{
    return is_any_entry(term, store) || (term->kind == TERM_APPLY && term->value == APPLY_TABLE);
}

/* Whether the value is that of a variable which the loop around the store only adds to, or takes from the
 * table. */
static bool is_total(const LoopQuery *query, const Change *change, Term *value)
{
    const Iteration *loop = change->iteration;
    Term *found = term_find(query->terms, value, is_running_total, loop);
    if (!found || found->operands[0]->depth >= loop->depth)
        return false;
    Location at = location_at(query->state, found->operands[0], found->type);
    g_autoptr(GArray) steps = loop_changes(query, change, loop, &at);
    Sums sums = {.query = query,
                 .type = at.type,
                 .addends = arena_list(query->state->arena),
                 .range = query->terms->yes};
    for (unsigned i = 0; i < steps->len; i++) {
        const Change *step = &g_array_index(steps, Change, i);
        if (step->store->value && step->store->value->kind == TERM_CONSTANT &&
            !add_increment(&sums, step, query->terms->no))
            return false;
    }
    return true;
}

/* Whether the store adds an entry that its loop has yet to come to. */
static bool sums_backwards(const Change *change, Term *value)
{
    Term *address = change->store->at.address, *other = load_in(value, is_other_entry, change->store);
    Difference behind = other ? term_difference(address, other->operands[0]) : (Difference){0};
    return behind.low == behind.high && behind.low * sum_factor_of(address, change->iteration->counter) < 0;
}

/* Of a fill that is not understood: whether some pass sums up, shifts or copies entries, or stores a
 * position. */
static bool looks_like_offsets(const LoopQuery *query, const GArray *changes)
{
    for (unsigned i = changes->len; i-- > 0;) {
        const Change *change = &g_array_index(changes, Change, i);
        const Store *store = change->store;
        Term *value = change->pass ? store->value : NULL;
        value = value && value->kind == TERM_WRAP ? value->operands[0] : value;
        if (change->pass && (!value || store->is_input))
            return !is_zeroing(change);
        if (!value || change->iteration->is_team)
            continue;
        bool is_increment = load_in(value, is_at, store->at.address) != NULL;
        if ((value->kind == TERM_CONSTANT && store->at.address->depth >= change->pass->depth) ||
            (is_increment && sums_backwards(change, value)))
            return false;
        if (load_in(value, is_other_entry, store) ||
            (!is_increment && (is_total(query, change, value) ||
                               (sum_count(value) == 1 && load_in(value, is_any_entry, store)))))
            return true;
        /* Positions that an index array scatters are in no order. */
        bool may_rise = !is_increment && !term_find(query->terms, store->at.address, is_index_entry, store);
        for (const Iteration *loop = change->iteration; loop != change->pass->outer && may_rise;
             loop = loop->outer)
            if (term_long_divide(query->terms, value, loop->counter) != query->terms->no)
                return true;
    }
    return false;
}

static void find_widths(Widths *widths, Term *base, const Type *type, unsigned before, Term *shift,
                        unsigned copies)
{
    Sums *sums = &widths->sums;
    Terms *terms = sums->query->terms;
    g_autoptr(GArray) changes = array_changes(sums->query, base, type, before);
    unsigned at = changes->len;
    while (at > 0 && !g_array_index(changes, Change, at - 1).pass)
        at--;
    const Change *change = at > 0 ? &g_array_index(changes, Change, at - 1) : NULL;
    const Store *store = change ? change->store : NULL;
    widths->is_understood = false;
    widths->is_in_sight = store && store->value && !store->is_input;
    widths->may_fall |= !store && lists_falling(changes, type);
    widths->is_all_zero = is_left_zero(sums->query, changes, type);
    if (!widths->is_in_sight)
        return;
    Scan scan = {widths, terms, changes, at - 1, change, slot_at(terms, store->at.address, type),
                 shift,  NULL};
    if (!scan.index || !types_are_alike(store->at.type, type) || !is_in_each_iteration(terms, change) ||
        term_subtract(terms, scan.index, change->pass->counter)->depth >= change->top->depth ||
        (at > 1 && g_array_index(changes, Change, at - 2).top == change->top)) {
        widths->may_fall |= !looks_like_offsets(sums->query, changes);
        return;
    }
    widths->is_understood = true;
    sums->type = type;
    depend_on(sums, change);
    Term *value = without_wrap(sums, store->value);
    if (adds_to_previous(&scan, value))
        sums->is_certain &= change->top == change->pass;
    else if (!stores_total(&scan, value) && !copies_table(&scan, value, copies))
        follows_formula(&scan, value);
    sums->type = type;
    widths->may_fall |= sums->is_not_a_sum && !looks_like_offsets(sums->query, changes);
    note_patches(&scan);
}

static bool is_data(const Term *term)
{
    return term->kind == TERM_LOAD || term->kind == TERM_OPAQUE ||
           (term->kind == TERM_INPUT && term->depth == 0) ||
           (term->kind == TERM_APPLY && term->value == OP_DIVIDE);
}

/* Ordinary data are not negative. Nothing is known of the difference of two entries, or of two quotients. */
static bool may_be_negative(const LoopQuery *query, const Addend *addend)
{
    Terms *terms = query->terms;
    Term *amount = addend->amount, *falls = term_less(terms, amount, terms->no);
    bool has_data[2] = {false, false};
    for (unsigned i = 0; i < sum_count(amount); i++)
        has_data[sum_factor(amount, i) > 0] |= is_data(monomial_atom(sum_monomial(amount, i), 0));
    static const TermKind kinds[] = {TERM_LOAD, TERM_INPUT, TERM_OPAQUE, TERM_PRODUCT, TERM_APPLY};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autoptr(GPtrArray) unknowns = term_collect(terms, amount, kinds[i]);
        for (unsigned j = 0; j < unknowns->len; j++)
            falls = term_and(terms, falls, term_at_most(terms, terms->no, unknowns->pdata[j]));
    }
    return !(has_data[0] && has_data[1]) && !is_impossible(query, falls, addend->change.store->guard);
}

/* The counter's value in the one iteration in which the addend goes to the slot, or NULL. */
static Term *counter_for(const Widths *widths, const Addend *addend, Term *slot)
{
    const LoopQuery *query = widths->sums.query;
    Terms *terms = query->terms;
    const Iteration *pass = addend->change.pass;
    Term *shift = term_subtract(terms, addend->slot, pass->counter);
    if (!is_in_each_iteration(terms, &addend->change) || shift->depth >= addend->change.top->depth)
        return NULL;
    Term *any = term_subtract(terms, any_slot(terms), shift);
    Term *happens = term_and(terms, term_at_most(terms, pass->first, any),
                             term_at_most(terms, any, likely_last(terms, pass)));
    return is_impossible(query, term_and(terms, widths->sums.range, term_not(terms, happens)), terms->yes)
               ? term_subtract(terms, slot, shift)
               : NULL;
}

static void find_signs(Widths *widths)
{
    const LoopQuery *query = widths->sums.query;
    Terms *terms = query->terms;
    Term *rises_if = widths->sums.is_certain && !widths->sums.has_unseen ? terms->yes : NULL;
    for (unsigned i = 0; i < widths->sums.addends->len; i++) {
        const Addend *addend = widths->sums.addends->pdata[i];
        Term *amount = addend->amount, *guard = addend->change.store->guard;
        if (is_impossible(query, term_less(terms, amount, terms->no), guard)) {
            widths->is_strict |= is_impossible(query, term_at_most(terms, amount, terms->no), guard) &&
                                 counter_for(widths, addend, terms->no);
            continue;
        }
        widths->may_fall = widths->may_fall || may_be_negative(query, addend);
        rises_if = rises_if && amount->depth < addend->change.top->depth
                       ? term_and(terms, rises_if, term_at_most(terms, terms->no, amount))
                       : NULL;
    }
    widths->rises_if = rises_if;
}

static Widths *widths_new(const LoopQuery *query, Term *base, const Type *type, bool keeps_entries)
{
    Arena *arena = query->state->arena;
    Widths *widths = ARENA_NEW(arena, Widths, 1);
    widths->sums = (Sums){.query = query,
                          .type = type,
                          .addends = arena_list(arena),
                          .keeps_entries = keeps_entries,
                          .range = query->terms->yes,
                          .is_certain = true};
    find_widths(widths, base, type, G_MAXUINT, query->terms->no, 0);
    widths->is_understood &= !widths->sums.is_not_a_sum;
    if (widths->is_understood)
        find_signs(widths);
    return widths;
}

const Widths *widths_of(const LoopQuery *query, Term *base, const Type *type)
{
    Term *key = term_apply(query->terms, APPLY_OTHER, type, NULL, &base, 1);
    Widths *widths = g_hash_table_lookup(query->settled, key);
    if (widths)
        return widths;
    widths = widths_new(query, base, type, false);
    g_autoptr(GArray) later = later_changes(query, base, type);
    widths->may_fall |= later->len > 0 && !looks_like_offsets(query, later);
    widths->outline = widths->is_in_sight ? widths_new(query, base, type, true) : NULL;
    g_hash_table_insert(query->settled, key, widths);
    return widths;
}

Term *widths_cover(const Widths *widths, Term *slot)
{
    Terms *terms = widths->sums.query->terms;
    return term_replace(terms, widths->sums.range, any_slot(terms), slot);
}

Term *width_at(const Widths *widths, Term *slot)
{
    const Sums *sums = &widths->sums;
    Terms *terms = sums->query->terms;
    Term *width = widths->is_understood && sums->is_certain && !sums->has_unseen ? terms->no : NULL;
    for (unsigned i = 0; width && i < sums->addends->len; i++) {
        const Addend *addend = sums->addends->pdata[i];
        Move move = {
            sums->query, addend->change.pass, addend->change.top, counter_for(widths, addend, slot), true,
            false};
        Term *amount = move.counter ? term_rewrite(terms, addend->amount, move_leaf, &move) : NULL;
        width = amount && !move.fails ? term_add(terms, width, amount) : NULL;
    }
    return width;
}
