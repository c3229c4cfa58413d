#include "analysis/assumptions/distinct_entries.h"

#include "analysis/assumptions/data_text.h"
#include "analysis/assumptions/sighted_repeats.h"
#include "analysis/dependence/computed_keys.h"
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
    if (key_source(query, term)) {
        if (!g_ptr_array_find(keys->keys, term, NULL))
            g_ptr_array_add(keys->keys, term);
        return;
    }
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

static const char *keys_text(const LoopQuery *query, const Access *access, const GPtrArray *keys)
{
    bool is_chosen = false;
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < keys->len; i++) {
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", data_text(query, keys->pdata[i]));
        is_chosen |= is_tested(access, keys->pdata[i]);
    }
    const char *text =
        keys->len > 1 ? query_printf(query, "the %s (%s)", keys->len == 2 ? "pairs" : "triples", list->str)
        : is_compressed_row(query->loop) ? query_printf(query, "the values of %s in this row", list->str)
                                         : values_text(query, keys->pdata[0]);
    return is_chosen ? query_printf(query, "%s that are stored through", text) : text;
}

static Term *entry_of(const LoopQuery *query, Term *key)
{
    Term *source = key_source(query, key);
    return source ? source : key;
}

static bool are_of_one_kind(const LoopQuery *query, Term *own, Term *other)
{
    if (key_source(query, own) || key_source(query, other))
        return own == other && data_text(query, own) && entry_node(query, key_source(query, own));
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
        if (!are_of_one_kind(query, own->pdata[i], others->pdata[i]))
            return;
    const char *subject = keys_text(query, pair->first, own), *other = keys_text(query, pair->second, others);
    for (unsigned i = 0; i < own->len; i++) {
        Term *a = entry_of(query, own->pdata[i]), *b = entry_of(query, others->pdata[i]);
        if (likely_repeats(query, pair->first, a, own->len) ||
            likely_repeats(query, pair->second, b, own->len)) {
            offer->objection = query_printf(query, "%s do not seem to be distinct", subject);
            return;
        }
        fact = term_or(terms, fact,
                       term_not(terms, term_equal(terms, own->pdata[i], second(query, others->pdata[i]))));
        is_same = a == own->pdata[i] ? term_and(terms, is_same, is_same_entry(query, pair, a, b)) : terms->no;
    }
    if (!g_str_equal(subject, other))
        subject = strcmp(subject, other) < 0 ? query_printf(query, "%s, together with %s,", subject, other)
                                             : query_printf(query, "%s, together with %s,", other, subject);
    offer_premise(offer, (Premise){.fact = term_or(terms, fact, is_same),
                                   .ground = GROUND_ASSUMED,
                                   .assumption = {.kind = ASSUME_DISTINCT_ENTRIES, .subject = subject}});
    if (is_same != terms->no && own->len == 1)
        offer_keys(offer, ((Term *)own->pdata[0])->operands[0], ((Term *)others->pdata[0])->operands[0]);
}

void offer_distinct_entries(Offer *offer)
{
    const LoopQuery *query = offer->query;
    const Pair *pair = offer->pair;
    if (offer->weakest < GROUND_ASSUMED || !pair->first->offset || !pair->second->offset ||
        !term_find(query->terms, place_of(query, pair->second), is_loop_data, query))
        return;
    const Group *group = group_of(query, pair->second);
    g_autoptr(GPtrArray) keys = keys_of(query, place_of(query, pair->second));
    if (group && keys->len > 0 && only_stores(query, group))
        offer_keys(offer, place_of(query, pair->first), place_of(query, pair->second));
}
