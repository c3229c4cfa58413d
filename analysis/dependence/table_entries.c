#include "analysis/dependence/table_entries.h"

#include "analysis/dependence/access_groups.h"

Term *entry_table(const Term *entry)
{
    return address_base(entry->operands[0]);
}

bool is_table_entry(const LoopQuery *query, Term *term)
{
    if (!is_varying_entry(term, query) || term->operands[0]->depth != term->iteration->depth)
        return false;
    if (g_hash_table_contains(query->settled, term))
        return true;
    Location at = location_at(query->state, term->operands[0], term->type);
    return at.base && at.base->depth < query->target.depth && !is_written_in_loop(query, &at, G_MAXUINT) &&
           g_hash_table_add(query->settled, term);
}

static bool counts_from_table(const Term *term, const void *base)
{
    const Term *first = term->kind == TERM_COUNTER && term->iteration ? term->iteration->first : NULL;
    for (unsigned i = 0; first && i < sum_count(first); i++)
        if (sum_monomial(first, i)->kind == TERM_LOAD && entry_table(sum_monomial(first, i)) == base)
            return true;
    return false;
}

bool lies_behind_offsets(const LoopQuery *query, const Term *entry)
{
    return term_find(query->terms, entry->operands[0], counts_from_table, entry_table(entry)) != NULL;
}

void collect_entries(const LoopQuery *query, Term *term, GPtrArray *entries)
{
    g_autoptr(GPtrArray) loads = term_collect(query->terms, term, TERM_LOAD);
    for (unsigned i = 0; i < loads->len; i++)
        if (!g_ptr_array_find(entries, loads->pdata[i], NULL) && is_table_entry(query, loads->pdata[i]))
            g_ptr_array_add(entries, loads->pdata[i]);
}

static const Event *read_at(const LoopQuery *query, const Term *address, const Type *type)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && event->at.address == address && !event->at.is_bit_field &&
            types_are_alike(event->at.type, type) && event->value && term_is_leaf(event->value))
            return event;
    }
    return NULL;
}

const Event *entry_read(const LoopQuery *query, const Term *entry)
{
    return read_at(query, entry->operands[0], entry->type);
}

static bool is_of_depth(const Term *term, const void *depth)
{
    return term_is_leaf(term) && term->iteration && term->iteration->depth == *(const unsigned *)depth;
}

Term *entry_at(const LoopQuery *query, Term *address, const Type *type)
{
    const Event *read = read_at(query, address, type);
    if (read)
        return read->value;
    const Term *inner = address->depth > query->target.depth
                            ? term_find(query->terms, address, is_of_depth, &address->depth)
                            : NULL;
    const Iteration *iteration = inner ? inner->iteration : query->iteration;
    return term_intern(query->terms, (Term){.kind = TERM_LOAD,
                                            .operands = &address,
                                            .count = 1,
                                            .type = type,
                                            .iteration = iteration,
                                            .depth = iteration->depth});
}

typedef struct {
    const LoopQuery *query;
    Term *counter, *value;
    bool fails;
} Substitution;

static Term *substitute(Terms *terms, Term *term, void *data)
{
    Substitution *substitution = data;
    if (term == substitution->counter)
        return substitution->value;
    if (term->depth < substitution->counter->depth)
        return term;
    if (!term_is_leaf(term))
        return NULL;
    if (is_table_entry(substitution->query, term))
        return entry_at(substitution->query, term_rewrite(terms, term->operands[0], substitute, data),
                        term->type);
    substitution->fails = true;
    return term;
}

Term *with_counter(const LoopQuery *query, Term *term, Term *counter, Term *value)
{
    Substitution substitution = {query, counter, value, false};
    Term *result = term_rewrite(query->terms, term, substitute, &substitution);
    return substitution.fails ? NULL : result;
}
