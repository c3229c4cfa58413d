#include "analysis/assumptions/monotonic_index.h"

#include "analysis/assumptions/segment_room.h"
#include "analysis/dependence/cursors.h"
#include "analysis/dependence/table_entries.h"
#include "analysis/dependence/verdict.h"

enum { MAX_FACTORS = 2 };

/* What is said of the order of one table's entries. */
typedef struct {
    const OffsetTables *tables;
    const OffsetTable *table;
    const Widths *widths; /* if it holds only within their range */
    bool is_strict;
    GPtrArray *factors; /* Term: what entries are multiplied by */
} Rising;

/* `left <= right`, or a constant where the order of the two iterations decides that. */
static Term *comes_first(const Offer *offer, Term *left, Term *right)
{
    const LoopQuery *query = offer->query;
    Terms *terms = query->terms;
    Term *counter = query->iteration->counter,
         *lead = term_intern(terms, (Term){.kind = TERM_COUNTER, .low = 1, .high = G_MAXINT64});
    Term *other =
        term_add(terms, counter, term_scale(terms, lead, offer->pair->order == ORDER_FORWARD ? 1 : -1));
    Term *distance = term_replace(terms, term_subtract(terms, right, left), second(query, counter), other);
    return distance->low >= 0   ? terms->yes
           : distance->high < 0 ? terms->no
                                : term_at_most(terms, left, right);
}

typedef struct {
    Term *value, *address, *slot;
} Entry;

static Entry entry_on_side(const LoopQuery *query, Term *entry, unsigned side)
{
    Term *slot = slot_at(query->terms, entry->operands[0], entry->type);
    return (Entry){on_side(query, entry, side), on_side(query, entry->operands[0], side),
                   slot ? on_side(query, slot, side) : NULL};
}

static Term *are_in_order(const Rising *rising, Entry a, Entry b)
{
    const Offer *offer = rising->tables->offer;
    Terms *terms = offer->query->terms;
    Term *when = comes_first(offer, term_plus(terms, a.address, rising->is_strict), b.address);
    if (rising->widths && when != terms->no)
        when = a.slot && b.slot
                   ? term_and(terms, term_and(terms, when, rising->widths->rises_if),
                              term_and(terms, widths_cover(rising->widths, a.slot),
                                       widths_cover(rising->widths, term_plus(terms, b.slot, -1))))
                   : terms->no;
    /* At one slot there is no width in between, and none need be known. */
    if (rising->widths && !rising->is_strict)
        when = term_or(terms, when,
                       term_and(terms, comes_first(offer, a.address, b.address),
                                comes_first(offer, b.address, a.address)));
    if (when == terms->no)
        return terms->yes;
    Term *rise = term_plus(terms, term_subtract(terms, b.value, a.value), -rising->is_strict);
    Term *fact = term_at_most(terms, terms->no, rise);
    for (unsigned i = 0; i < rising->factors->len; i++) {
        Term *factor = rising->factors->pdata[i], *product = term_multiply(terms, rise, factor);
        Term *is_negative = term_less(terms, factor, terms->no);
        fact = term_and(
            terms, fact,
            term_or(terms,
                    term_and(terms, term_not(terms, is_negative), term_at_most(terms, terms->no, product)),
                    term_and(terms, is_negative, term_at_most(terms, product, terms->no))));
    }
    return term_or(terms, term_not(terms, when), fact);
}

static GPtrArray *factors_of(const OffsetTables *tables, const OffsetTable *table)
{
    const LoopQuery *query = tables->offer->query;
    g_autoptr(GPtrArray) products = term_collect(query->terms, tables->terms, TERM_PRODUCT);
    GPtrArray *factors = g_ptr_array_new();
    for (unsigned i = 0; i < products->len && factors->len < MAX_FACTORS; i++) {
        Term *product = products->pdata[i];
        for (unsigned j = 0; j < product->count; j++) {
            Term *atom = product->operands[j], *factor = term_long_divide(query->terms, product, atom);
            if (factor->depth < query->target.depth && !g_ptr_array_find(factors, factor, NULL) &&
                (g_ptr_array_find(table->entries[0], atom, NULL) ||
                 g_ptr_array_find(table->entries[1], atom, NULL)))
                g_ptr_array_add(factors, factor);
        }
    }
    return factors;
}

/* Within one iteration, only entries at a fixed distance are compared. */
static Term *order_facts(const OffsetTables *tables, const OffsetTable *table, const Widths *widths,
                         bool is_strict)
{
    const LoopQuery *query = tables->offer->query;
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) factors = factors_of(tables, table);
    Rising rising = {tables, table, widths, is_strict, factors};
    Term *facts = terms->yes;
    for (unsigned sides = 0; sides < 4; sides++) {
        unsigned left = sides / 2, right = sides % 2;
        for (unsigned i = 0; i < table->entries[left]->len; i++) {
            for (unsigned j = 0; j < table->entries[right]->len; j++) {
                Entry a = entry_on_side(query, table->entries[left]->pdata[i], left),
                      b = entry_on_side(query, table->entries[right]->pdata[j], right);
                if (left != right ||
                    (i != j && term_subtract(terms, a.address, b.address)->kind == TERM_CONSTANT))
                    facts = term_and(terms, facts, are_in_order(&rising, a, b));
            }
        }
    }
    return facts;
}

/* The next entry is this one and its width. */
static void offer_widths(OffsetTables *tables, const OffsetTable *table, unsigned side)
{
    const LoopQuery *query = tables->offer->query;
    Terms *terms = query->terms;
    Term *facts = terms->yes;
    for (unsigned i = table->entries[side]->len; i-- > 0;) {
        Term *entry = table->entries[side]->pdata[i], *slot = slot_at(terms, entry->operands[0], entry->type);
        for (const Widths *widths = table->widths; widths && slot; widths = widths->outline) {
            Term *width = width_at(widths, slot);
            if (!width)
                continue;
            Term *next =
                entry_at(query, term_plus(terms, entry->operands[0], entry->type->size), entry->type);
            facts = term_and(terms, facts,
                             term_or(terms, term_not(terms, widths_cover(widths, slot)),
                                     term_equal(terms, next, term_add(terms, entry, width))));
        }
    }
    note_entries(tables, facts, side);
    offer_premise(tables->offer, (Premise){.fact = on_side(query, facts, side), .ground = GROUND_PROVED});
}

/* Stands for the premise that all entries of the table rise, so that other facts can depend on that. */
static Term *rises(Terms *terms, const Term *base)
{
    return term_truth(terms,
                      term_intern(terms, (Term){.kind = TERM_OPAQUE, .data = base, .type = &type_truth}));
}

static bool is_alone_on_base(const OffsetTables *tables, const OffsetTable *table)
{
    for (unsigned i = 0; i < tables->tables->len; i++)
        if (tables->tables->pdata[i] != table &&
            ((const OffsetTable *)tables->tables->pdata[i])->base == table->base)
            return false;
    return true;
}

/* A cursor that goes through many rows comes no further than their widths add up to, if none is negative. */
static void offer_long_runs(OffsetTables *tables, unsigned side)
{
    const LoopQuery *query = tables->offer->query;
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) bases = g_ptr_array_new(), used = g_ptr_array_new();
    for (unsigned i = 0; i < tables->tables->len; i++)
        if (is_alone_on_base(tables, tables->tables->pdata[i]))
            g_ptr_array_add(bases, ((OffsetTable *)tables->tables->pdata[i])->base);
    Term *facts = cursor_facts(query, side_access(tables->offer->pair, side), &(RisingTables){bases, used});
    if (used->len == 0)
        return;
    note_entries(tables, facts, side);
    Term *all_rise = terms->yes;
    for (unsigned i = 0; i < used->len; i++)
        all_rise = term_and(terms, all_rise, rises(terms, used->pdata[i]));
    offer_premise(tables->offer,
                  (Premise){.fact = term_or(terms, term_not(terms, all_rise), on_side(query, facts, side)),
                            .ground = GROUND_PROVED});
}

/* Whether an access that lies at an entry, and not in a loop over its segment, is an update. */
static bool updates_at_entry(const OffsetTables *tables, const OffsetTable *table)
{
    const LoopQuery *query = tables->offer->query;
    for (unsigned side = 0; side < 2; side++) {
        const Access *access = side_access(tables->offer->pair, side);
        for (unsigned i = 0; i < table->entries[side]->len; i++) {
            Term *entry = table->entries[side]->pdata[i];
            if (access->offset->depth == entry->depth && term_mentions(query->terms, access->offset, entry) &&
                is_update(query, access))
                return true;
        }
    }
    return false;
}

/* A loop from `start[i] + 1` shows that each row is meant to have a first element. */
static bool skips_first_element(const OffsetTables *tables, const OffsetTable *table)
{
    const LoopQuery *query = tables->offer->query;
    const GPtrArray *events = query->target.events, *entries = table->entries[0];
    for (unsigned i = 0; i < entries->len; i++) {
        const Term *second_element = term_plus(query->terms, entries->pdata[i], 1);
        for (unsigned j = 0; j < events->len; j++)
            if (((const Event *)events->pdata[j])->iteration->first == second_element)
                return true;
    }
    return false;
}

static void offer_order(const OffsetTables *tables, const OffsetTable *table)
{
    Offer *offer = tables->offer;
    const LoopQuery *query = offer->query;
    Terms *terms = query->terms;
    const Widths *widths = table->widths->rises_if ? table->widths : table->widths->outline;
    if (widths && widths->rises_if && !widths->may_fall) {
        Term *facts = order_facts(tables, table, widths, false);
        facts = widths->is_strict ? term_and(terms, facts, order_facts(tables, table, widths, true)) : facts;
        offer_premise(offer, (Premise){.fact = facts, .ground = GROUND_PROVED});
    }
    bool is_usual = bounds_a_loop(tables, table) || table->has_segments;
    if (!is_usual && !table->contract &&
        !(offer->weakest == GROUND_ASSUMED && is_used_for_offsets(query, table)))
        return;
    const char *name = table_name(query, table);
    if (table->widths->may_fall) {
        offer->objection =
            query_printf(query, "the code that fills `%s` can make its entries decrease", name);
        return;
    }
    name = holds_own_segments(query, table) ? query_printf(query, "%s that hold offsets", name) : name;
    Term *facts = term_and(terms, order_facts(tables, table, NULL, false),
                           is_alone_on_base(tables, table) ? rises(terms, table->base) : terms->yes);
    offer_premise(offer, (Premise){.fact = facts,
                                   .ground = table->contract ? GROUND_STATED
                                             : is_usual      ? GROUND_USUAL
                                                             : GROUND_ASSUMED,
                                   .assumption = {.kind = ASSUME_RISING_ENTRIES, .subject = name},
                                   .contract = table->contract});
    /* That no row is empty is not assumed of rows that are counted in sight. */
    if (offer->weakest == GROUND_ASSUMED && !table->widths->is_in_sight &&
        skips_first_element(tables, table) && !updates_at_entry(tables, table))
        offer_premise(offer, (Premise){.fact = term_and(terms, facts, order_facts(tables, table, NULL, true)),
                                       .ground = GROUND_ASSUMED,
                                       .assumption = {.kind = ASSUME_INCREASING_ENTRIES, .subject = name}});
}

/* Whether more than entries and the judged loop's counter go into the offset itself. Then the bounds of an
 * inner loop, or of a cursor, can matter. */
static bool has_inner_part(const LoopQuery *query, Term *term)
{
    if (term->depth < query->target.depth || is_table_entry(query, term))
        return false;
    if (term_is_leaf(term))
        return term->kind != TERM_COUNTER || term->depth > query->target.depth;
    for (unsigned i = 0; i < term->count; i++)
        if (query->state->fuel-- < 0 || has_inner_part(query, term->operands[i]))
            return true;
    return false;
}

/* Neither access goes into a segment. The order of a table can then only help what is known of other entries.
 */
static bool only_scatters(const OffsetTables *tables)
{
    const LoopQuery *query = tables->offer->query;
    for (unsigned side = 0; side < 2; side++) {
        Term *offset = side_access(tables->offer->pair, side)->offset;
        if (has_inner_part(query, offset))
            return false;
        for (unsigned i = 0; i < sum_count(offset); i++) {
            for (unsigned j = 0; j < monomial_degree(sum_monomial(offset, i)); j++) {
                Term *atom = monomial_atom(sum_monomial(offset, i), j);
                const OffsetTable *table = is_table_entry(query, atom) ? table_of(tables, atom) : NULL;
                if (table && g_ptr_array_find(table->entries[side], atom, NULL) &&
                    (table->widths->is_in_sight || bounds_a_loop(tables, table) ||
                     is_used_for_offsets(query, table)))
                    return false;
            }
        }
    }
    return true;
}

void offer_rising_entries(Offer *offer)
{
    const LoopQuery *query = offer->query;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    OffsetTables tables = {offer, all, query->terms->no};
    for (unsigned side = 0; side < 2; side++) {
        const Access *access = side_access(offer->pair, side);
        if (!access->offset || !access->guard)
            return;
        note_entries(&tables, access->offset, side);
        note_entries(&tables, cursor_facts(query, access, NULL), side);
        note_entries(&tables, access->guard, side);
    }
    if (offer->weakest == GROUND_ASSUMED && only_scatters(&tables))
        return;
    for (unsigned side = 0; side < 2; side++) {
        if (all->len > 0)
            offer_long_runs(&tables, side);
        offer_room(&tables, side);
        for (unsigned i = all->len; i-- > 0;)
            offer_widths(&tables, all->pdata[i], side);
    }
    for (unsigned i = 0; i < all->len; i++)
        offer_order(&tables, all->pdata[i]);
}
