#include "analysis/assumptions/provenance.h"

#include "analysis/facts/derivation.h"
#include "analysis/facts/pointer_stores.h"
#include "analysis/memory/alias.h"

enum { MAX_ROOTS = 32, MAX_STORES = 256 };

struct Provenance {
    GPtrArray *roots;    /* Term: the base, and all that execution saw it made from */
    GPtrArray *lineages; /* Lineage: where else in the file those may come from */
};

static void add_roots(const LoopQuery *query, GPtrArray *roots, Term *value);

/* Code that is not in sight, and stores that were not told apart, are likely to have left what was there. */
static void add_earlier_values(const LoopQuery *query, GPtrArray *roots, const Term *load)
{
    Location at = location_at(query->state, load->operands[0], load->type);
    const Node *name = g_hash_table_lookup(query->state->names, load);
    at.field = name && name->kind == NODE_MEMBER ? name->field : NULL;
    const Store *store = load->data;
    if (store && store->value && store->at.base == at.base)
        g_ptr_array_extend_and_steal(roots, term_collect(query->terms, store->value, TERM_OBJECT));
    for (unsigned steps = 0; at.base && store && steps < MAX_STORES; store = store->older, steps++) {
        bool is_record = store->at.type && store->at.type->kind == TYPE_RECORD;
        if (store->at.base != at.base || !store->value || !store->at.type ||
            !(may_hold_address(store->at.type) || is_record))
            continue;
        Relation overlap = relation(query->state, &at, &store->at, false);
        if (overlap != RELATION_APART)
            add_roots(query, roots, is_record ? memory_after(query->state, &at, store) : store->value);
        if (overlap == RELATION_SAME &&
            term_given(query->terms, store->guard, query->iteration->entry) == query->terms->yes)
            return;
    }
    if (at.base && !store && load->data)
        g_ptr_array_add(roots, memory_at_start(query->state, &at));
}

/* What an outer loop began with, and what its iterations store there. */
static void add_carried_values(const LoopQuery *query, GPtrArray *roots, const Term *load)
{
    if (!load->iteration || !load->iteration->settled || load->depth >= query->target.depth)
        return;
    Location at = location_at(query->state, load->operands[0], load->type);
    Term *when = query->terms->yes;
    add_roots(query, roots, at.base ? memory_origin(query->state, &at, &when) : NULL);
    const GPtrArray *stores = load->iteration->settled->stores;
    for (unsigned i = 0; i < stores->len; i++) {
        const Store *store = stores->pdata[i];
        Term *base = store->at.address == at.address && store->value ? address_base(store->value) : NULL;
        if (base && base->kind == TERM_LOAD)
            g_ptr_array_add(roots, base);
        else if (base)
            add_roots(query, roots, base);
    }
}

static void add_root(const LoopQuery *query, GPtrArray *roots, Term *atom)
{
    if (roots->len >= MAX_ROOTS || g_ptr_array_find(roots, atom, NULL) ||
        (atom->type && !may_hold_address(atom->type)))
        return;
    g_ptr_array_add(roots, atom);
    if (atom->kind == TERM_LOAD) {
        add_earlier_values(query, roots, atom);
        add_carried_values(query, roots, atom);
        return;
    }
    bool is_unseen = atom->kind == TERM_APPLY && atom->value > OP_BIT_XOR && atom->value != APPLY_CONVERT &&
                     !(atom->value == APPLY_CALL && ((const Function *)atom->data)->is_const);
    if (is_unseen || atom->kind == TERM_OPAQUE)
        return;
    for (unsigned i = atom->kind == TERM_SELECT; i < atom->count; i++)
        add_roots(query, roots, atom->operands[i]);
}

/* Of a pointer, its base. An integer may be any of the addresses that are added up in it. */
static void add_roots(const LoopQuery *query, GPtrArray *roots, Term *value)
{
    if (value && address_base(value)) {
        add_root(query, roots, address_base(value));
        return;
    }
    for (unsigned i = 0; value && i < sum_count(value); i++) {
        Term *atom = sum_monomial(value, i);
        if (term_is_leaf(atom) ? sum_factor(value, i) == 1 && atom->type : sum_factor(value, i) > 0)
            add_root(query, roots, atom);
    }
}

static void free_lineage(void *lineage)
{
    lineage_free(lineage);
}

/* Arguments are followed by judging the loop at each call, but not through a pointer or a recursion. */
static bool has_followed_calls(const LoopQuery *query)
{
    const Function *function = first_function(query);
    const FunctionUse *use = &query->state->usage->functions[function->index];
    return use->is_regular && !use->is_pointed_to && !function->is_variadic &&
           !g_ptr_array_find(use->callees, function, NULL);
}

Provenance *provenance_new(const LoopQuery *query, Term *base, const Node *pointer)
{
    Provenance *provenance = g_new(Provenance, 1);
    *provenance = (Provenance){g_ptr_array_new(), g_ptr_array_new_with_free_func(free_lineage)};
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    g_ptr_array_add(places, (void *)query->loop);
    for (const Frame *frame = query->target.frame; frame && frame->call; frame = frame->caller)
        g_ptr_array_add(places, (void *)frame->call);
    add_roots(query, provenance->roots, base);
    for (unsigned i = 0; i < provenance->roots->len; i++) {
        const Term *root = provenance->roots->pdata[i];
        const Object *object = base_object(root);
        const Node *node = g_hash_table_lookup(query->state->names, root);
        node = node || root != base ? node : pointer;
        bool is_new = object || root->kind == TERM_RESTRICT || root->kind == TERM_SELECT ||
                      (root->kind == TERM_INPUT && node && node->variable &&
                       node->variable->storage == STORAGE_PARAMETER && has_followed_calls(query));
        if (object && object->variable)
            g_ptr_array_add(provenance->lineages, lineage_of_object(object->variable));
        else if (node && node->type)
            g_ptr_array_add(provenance->lineages,
                            lineage_of_pointer(query->state->usage, node, places, !is_new));
    }
    return provenance;
}

void provenance_free(Provenance *provenance)
{
    g_ptr_array_unref(provenance->roots);
    g_ptr_array_unref(provenance->lineages);
    g_free(provenance);
}

bool provenances_meet(const Provenance *a, const Provenance *b)
{
    for (unsigned i = 0; i < a->roots->len; i++)
        if (g_ptr_array_find(b->roots, a->roots->pdata[i], NULL))
            return true;
    for (unsigned i = 0; i < a->lineages->len; i++)
        for (unsigned j = 0; j < b->lineages->len; j++)
            if (lineages_meet(a->lineages->pdata[i], b->lineages->pdata[j]))
                return true;
    return false;
}
