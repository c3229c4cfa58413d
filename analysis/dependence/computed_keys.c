#include "analysis/dependence/computed_keys.h"

#include "analysis/dependence/known_entries.h"
#include "analysis/facts/entry_values.h"

static bool is_entry(const LoopQuery *query, const Term *term)
{
    return is_varying_entry(term, query) && is_fixed_entry(query, term) && !is_set_unseen(term, query->state);
}

/* Each iteration reads another. */
static bool is_own_entry(const LoopQuery *query, Term *term)
{
    g_autoptr(GPtrArray) atoms = is_entry(query, term) ? polynomial_atoms(term->operands[0]) : NULL;
    return atoms && g_ptr_array_find(atoms, query->iteration->counter, NULL);
}

/* Two entries of one array have the same bits in use. */
static Term *joined_source(const LoopQuery *query, const Term *key)
{
    Term *left = key->operands[0], *right = key->operands[1];
    Term *own = is_own_entry(query, left) ? left : right, *other = own == left ? right : left;
    return is_own_entry(query, own) && is_entry(query, other) &&
                   !term_mentions(query->terms, other, query->iteration->counter) &&
                   address_base(own->operands[0]) != address_base(other->operands[0])
               ? own
               : NULL;
}

/* An entry that data choose, with no remainder, shift or mask in between. */
static bool is_looked_up(const LoopQuery *query, const Term *entry)
{
    const Node *node = is_entry(query, entry) ? g_hash_table_lookup(query->state->names, entry) : NULL;
    if (!node || entry_repeats(query->state->usage, node_unwrapped(node), query->loop) != REPEATS_UNSEEN)
        return false;
    g_autoptr(GPtrArray) atoms = polynomial_atoms(entry->operands[0]);
    bool is_chosen = false;
    for (unsigned i = 0; i < atoms->len; i++) {
        Term *atom = atoms->pdata[i];
        bool is_call = atom->kind == TERM_APPLY && atom->value == APPLY_CALL;
        if (atom->depth >= query->target.depth && !term_is_leaf(atom) && !is_call)
            return false;
        is_chosen |= term_find(query->terms, atom, is_loop_data, query) != NULL;
    }
    return is_chosen;
}

/* What the write adds to the place, if that is looked up in a table. */
static Term *addend_of(const LoopQuery *query, const Event *write)
{
    const Term *sum = write->value;
    if (!sum || sum_count(sum) != 2 || sum_constant(sum) != 0 || sum_factor(sum, 0) != 1 ||
        sum_factor(sum, 1) != 1)
        return NULL;
    for (unsigned i = 0; i < 2; i++) {
        const Term *old = sum_monomial(sum, i);
        if (old->kind == TERM_LOAD && old->operands[0] == write->at.address &&
            is_looked_up(query, sum_monomial(sum, 1 - i)))
            return sum_monomial(sum, 1 - i);
    }
    return NULL;
}

/* It chooses the addend, or is handed to the function that adds. */
static Term *source_of_addend(const LoopQuery *query, const Event *write, const Term *addend)
{
    g_autoptr(GPtrArray) values = polynomial_atoms(addend->operands[0]);
    for (const Frame *frame = write->frame; frame != query->target.frame; frame = frame->caller)
        for (unsigned i = 0; frame->arguments && i < frame->function->parameters->len; i++)
            g_ptr_array_add(values, frame->arguments[i]);
    for (unsigned i = 0; i < values->len; i++)
        if (is_own_entry(query, values->pdata[i]))
            return values->pdata[i];
    return NULL;
}

/* Of what an inner loop has left in a variable. */
static Term *summed_source(const LoopQuery *query, const Term *key)
{
    const GPtrArray *events = query->target.events;
    Term *source = NULL;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *write = events->pdata[i];
        if (write->kind != EVENT_WRITE || write->at.address != key->operands[0] ||
            (!source && write->value && write->value->depth < query->target.depth))
            continue;
        Term *addend = source ? NULL : addend_of(query, write);
        source = addend ? source_of_addend(query, write, addend) : NULL;
        if (!source)
            return NULL;
    }
    return source;
}

Term *key_source(const LoopQuery *query, Term *key)
{
    if (key->kind == TERM_APPLY && (key->value == OP_BIT_XOR || key->value == OP_BIT_OR))
        return joined_source(query, key);
    return key->kind == TERM_LOAD && key->data && base_object(key->operands[0]) ? summed_source(query, key)
                                                                                : NULL;
}
