#include "analysis/assumptions/distinct_entries.h"

#include "analysis/assumptions/data_text.h"
#include "analysis/dependence/exposed_reads.h"
#include "analysis/dependence/known_entries.h"
#include "analysis/dependence/verdict.h"
#include "analysis/facts/entry_values.h"

#include <string.h>

enum { MAX_KEYS = 3 };

static const Group *group_of(const LoopQuery *query, const Access *access)
{
    for (unsigned i = 0; i < query->groups->len; i++)
        if (g_ptr_array_find(((const Group *)query->groups->pdata[i])->accesses, access, NULL))
            return query->groups->pdata[i];
    return NULL;
}

/* Whether no iteration reads what it has not stored itself. */
static bool only_stores(const LoopQuery *query, const Group *group)
{
    if (!g_hash_table_contains(query->settled, group)) {
        bool is_plain = true;
        for (unsigned i = 0; i < group->accesses->len && is_plain; i++) {
            const Access *read = group->accesses->pdata[i];
            is_plain = read->is_write || is_impossible(query, is_uncovered(query, group, read, OVER),
                                                       term_and(query->terms, read->guard, read->bounds));
        }
        g_hash_table_insert(query->settled, (void *)group, is_plain ? (void *)group : NULL);
    }
    return g_hash_table_lookup(query->settled, group) != NULL;
}

/* What chooses the element, or the row of a table. */
static Term *place_of(const LoopQuery *query, const Access *access)
{
    Term *base = access->event->at.base;
    return base->depth >= query->target.depth ? term_add(query->terms, base, access->offset) : access->offset;
}

typedef struct {
    GPtrArray *keys; /* Term: the entries that the place is computed from, and that vary with the iteration */
    bool has_owner;  /* so is the iteration's own number */
} Keys;

static bool tells_iteration(const LoopQuery *query, Term *term)
{
    return query->target.team || term_mentions(query->terms, term, query->iteration->counter) ||
           (query->target.thread && term_mentions(query->terms, term, query->target.thread));
}

static void add_keys(const LoopQuery *query, Keys *keys, Term *term)
{
    if (term->depth < query->target.depth)
        return;
    if (is_varying_entry(term, query)) {
        if (is_fixed_entry(query, term) && !is_set_unseen(term, query->state) &&
            tells_iteration(query, term) && !g_ptr_array_find(keys->keys, term, NULL))
            g_ptr_array_add(keys->keys, term);
        return;
    }
    keys->has_owner |= term->kind == TERM_COUNTER && term->depth == query->target.depth;
    for (unsigned i = 0; i < term->count && query->state->fuel-- >= 0; i++)
        add_keys(query, keys, term->operands[i]);
}

/* Whether an inner counter is added to the key, which then tells where a segment begins. */
static bool begins_segment(const LoopQuery *query, Term *place, Term *key)
{
    Terms *terms = query->terms;
    g_autoptr(GPtrArray) counters = term_collect(terms, place, TERM_COUNTER);
    Term *weight = term_long_divide(terms, place, key);
    for (unsigned i = 0; i < counters->len && weight != terms->no; i++)
        if (((const Term *)counters->pdata[i])->depth > query->target.depth &&
            term_long_divide(terms, place, counters->pdata[i]) == weight)
            return true;
    return false;
}

static GPtrArray *keys_of(const LoopQuery *query, Term *place)
{
    Keys keys = {g_ptr_array_new(), false};
    add_keys(query, &keys, place);
    if (keys.has_owner || keys.keys->len > MAX_KEYS ||
        (keys.keys->len > 0 && begins_segment(query, place, keys.keys->pdata[0])))
        g_ptr_array_set_size(keys.keys, 0);
    return keys.keys;
}

/* An inner loop whose bounds are data goes through a compressed row, whose columns come again in others. */
static bool is_row_counter(const Term *term, const void *data)
{
    const LoopQuery *query = data;
    return term->kind == TERM_COUNTER && term->depth > query->target.depth && term->iteration &&
           term->iteration->last && term->iteration->last->depth >= query->target.depth &&
           term_find(query->terms, term->iteration->last, is_loop_data, query);
}

/* The least number of iterations that store, where the loop's header tells it. */
static Term *sure_stores(const LoopQuery *query, const Access *access)
{
    const Iteration *iteration = query->iteration;
    bool is_sure = iteration->is_exact && iteration->last && !iteration->is_team &&
                   term_given(query->terms, access->event->guard, iteration->guard) == query->terms->yes;
    return is_sure
               ? term_plus(query->terms, term_subtract(query->terms, iteration->last, iteration->first), 1)
               : NULL;
}

/* Whether there are more iterations than values of the entry's type, or than elements to store to. */
static bool is_outnumbered(const LoopQuery *query, const Access *access, const Term *entry,
                           unsigned key_count)
{
    Terms *terms = query->terms;
    const Iteration *iteration = query->iteration;
    Term *values = term_constant(terms, entry->high - entry->low + 1), *stores = sure_stores(query, access);
    Term *is_beyond = term_at_most(terms, values, term_subtract(terms, iteration->counter, iteration->first));
    if (key_count == 1 && entry->type->size == 1 && !is_impossible(query, is_beyond, access->guard))
        return true;
    const Object *object = base_object(access->event->at.base);
    Term *bytes = !object ? NULL
                  : object->variable && object->variable->type->size > 0
                      ? term_constant(terms, object->variable->type->size)
                  : object->bytes ? as_offset(object->bytes)
                                  : NULL;
    if (!stores)
        return false;
    Term *fits = key_count == 1 ? term_at_most(terms, stores, values) : terms->yes;
    if (bytes && access->event->at.size > 0)
        fits = term_and(terms, fits,
                        term_at_most(terms, term_scale(terms, stores, access->event->at.size), bytes));
    Term *is_long = term_less(terms, terms->yes, stores);
    return !is_impossible(query, is_long, terms->yes) &&
           is_impossible(query, term_and(terms, fits, is_long), terms->yes);
}

static bool is_uncounted(const Term *term, const void *fill)
{
    return term->depth >= ((const Fill *)fill)->loop->depth &&
           (term->kind == TERM_PRODUCT || (term_is_leaf(term) && term->kind != TERM_COUNTER));
}

/* Whether the loop that filled the array may give two of its iterations one value, by their counters alone.
 */
static bool is_filled_twice(const LoopQuery *query, const Term *entry)
{
    Terms *terms = query->terms;
    Location array = entry_array(query, entry);
    const Fill *fill = likely_fill(query->state, &array);
    for (unsigned i = 0; fill && i < fill->sources->len; i++) {
        for (unsigned j = 0; j <= i; j++) {
            const Store *a = ((const FillSource *)fill->sources->pdata[i])->store,
                        *b = ((const FillSource *)fill->sources->pdata[j])->store;
            Term *copies[] = {b->guard, b->value, b->at.address};
            for (size_t k = 0; k < G_N_ELEMENTS(copies); k++)
                copies[k] = term_copy(terms, copies[k], fill->loop->depth, SIDE_SECOND);
            Term *is_twice = term_and(terms, term_equal(terms, a->value, copies[1]),
                                      term_not(terms, term_equal(terms, a->at.address, copies[2])));
            if (a->value->high >= 0 && !term_find(terms, a->value, is_uncounted, fill) &&
                !term_find(terms, b->value, is_uncounted, fill) &&
                !term_find(terms, a->at.address, is_uncounted, fill) &&
                !is_impossible(query, is_twice, term_and(terms, a->guard, copies[0])))
                return true;
        }
    }
    return false;
}

/* To mark the members of a set, as in `seen[v[i]] = 1`, one need not list each only once. */
static bool is_mark(const Access *access)
{
    const Event *event = access->event;
    return access->is_write && event->value && event->value->kind == TERM_CONSTANT &&
           event->value->value == 1 && type_is_integer(event->at.type);
}

/* Of several keys, each may repeat. */
static bool likely_repeats(const LoopQuery *query, const Access *access, Term *entry, unsigned key_count)
{
    Usage *usage = query->state->usage;
    const Node *node = entry_node(query, entry);
    if (term_find(query->terms, entry, is_row_counter, query) ||
        is_outnumbered(query, access, entry, key_count))
        return true;
    if (key_count > 1)
        return entry_repeats(usage, node, query->loop) == REPEATS_BY_CHANCE || is_mark(access);
    return entry_repeats(usage, node, query->loop) != REPEATS_UNSEEN || is_filled_twice(query, entry) ||
           (is_mark(access) && !lists_counters(usage, node));
}

/* The read of an entry, as an access that happens wherever this one does. */
static const Access *read_of(const LoopQuery *query, const Access *access, const Term *entry)
{
    Arena *arena = query->state->arena;
    Event *event = arena_copy(arena, access->event, sizeof *event);
    event->at = location_at(query->state, entry->operands[0], entry->type);
    Access read = {event,
                   location_offset(query->state, &event->at),
                   -1,
                   access->guard,
                   access->bounds,
                   NULL,
                   false,
                   false,
                   false};
    return arena_copy(arena, &read, sizeof read);
}

static Term *is_same_entry(const LoopQuery *query, const Pair *pair, Term *own, Term *other)
{
    Pair reads = {read_of(query, pair->first, own), read_of(query, pair->second, other), pair->order,
                  pair->also};
    return may_conflict(query, &reads, false)
               ? term_equal(query->terms, own->operands[0], second(query, other->operands[0]))
               : query->terms->no;
}

static const char *keys_text(const LoopQuery *query, const Access *access, const GPtrArray *keys)
{
    bool is_chosen = false;
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < keys->len; i++) {
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", data_text(query, keys->pdata[i]));
        g_autoptr(GPtrArray) parts = term_conjuncts(access->guard);
        for (unsigned j = 0; j < parts->len; j++) {
            const Term *part = parts->pdata[j];
            part = part->kind == TERM_NOT ? part->operands[0] : part;
            is_chosen |= part->count == 1 && sum_factor_of(part->operands[0], keys->pdata[i]) != 0;
        }
    }
    const char *text =
        keys->len > 1 ? query_printf(query, "the %s (%s)", keys->len == 2 ? "pairs" : "triples", list->str)
        : is_compressed_row(query->loop) ? query_printf(query, "the values of %s in this row", list->str)
                                         : values_text(query, keys->pdata[0]);
    return is_chosen ? query_printf(query, "%s that are stored through", text) : text;
}

static bool are_of_one_array(const LoopQuery *query, const Term *own, const Term *other)
{
    Term *base = address_base(own->operands[0]);
    return base == address_base(other->operands[0]) && base->depth < query->target.depth &&
           types_are_alike(own->type, other->type) && entry_node(query, own) && entry_node(query, other);
}

/* The keys of the one access differ from those of the other, unless they are read from the same place. Keys
 * that are themselves found through an index array need that one's entries to be distinct too. */
static void offer_keys(Offer *offer, Term *own_place, Term *other_place)
{
    const LoopQuery *query = offer->query;
    Terms *terms = query->terms;
    const Pair *pair = offer->pair;
    g_autoptr(GPtrArray) own = keys_of(query, own_place), others = keys_of(query, other_place);
    if (own->len == 0 || own->len != others->len)
        return;
    Term *fact = terms->no, *is_same = terms->yes;
    for (unsigned i = 0; i < own->len; i++)
        if (!are_of_one_array(query, own->pdata[i], others->pdata[i]))
            return;
    const char *subject = keys_text(query, pair->first, own), *other = keys_text(query, pair->second, others);
    for (unsigned i = 0; i < own->len; i++) {
        Term *a = own->pdata[i], *b = others->pdata[i];
        if (likely_repeats(query, pair->first, a, own->len) ||
            likely_repeats(query, pair->second, b, own->len)) {
            offer->objection = query_printf(query, "%s do not seem to be distinct", subject);
            return;
        }
        fact = term_or(terms, fact, term_not(terms, term_equal(terms, a, second(query, b))));
        is_same = term_and(terms, is_same, is_same_entry(query, pair, a, b));
    }
    if (!g_str_equal(subject, other))
        subject = strcmp(subject, other) < 0 ? query_printf(query, "%s, together with %s,", subject, other)
                                             : query_printf(query, "%s, together with %s,", other, subject);
    offer_premise(offer, (Premise){term_or(terms, fact, is_same),
                                   GROUND_ASSUMED,
                                   {.kind = ASSUME_DISTINCT_ENTRIES, .subject = subject}});
    if (is_same != terms->no && own->len == 1)
        offer_keys(offer, ((Term *)own->pdata[0])->operands[0], ((Term *)others->pdata[0])->operands[0]);
}

void offer_distinct_entries(Offer *offer)
{
    const LoopQuery *query = offer->query;
    const Pair *pair = offer->pair;
    if (offer->weakest < GROUND_ASSUMED || !pair->first->offset || !pair->second->offset ||
        !term_find(query->terms, place_of(query, pair->second), is_varying_entry, query))
        return;
    const Group *group = group_of(query, pair->second);
    if (group && only_stores(query, group))
        offer_keys(offer, place_of(query, pair->first), place_of(query, pair->second));
}
