#include "analysis/assumptions/stated_entries.h"

#include "analysis/assumptions/data_text.h"
#include "analysis/assumptions/sighted_range.h"
#include "analysis/assumptions/sighted_repeats.h"
#include "analysis/dependence/known_entries.h"
#include "analysis/dependence/prologue.h"
#include "analysis/dependence/verdict.h"
#include "analysis/memory/reliance.h"
#include "analysis/memory/uniformity.h"

#include <string.h>

/* The expression that the loop subscripts to read the entry, or NULL. */
static const Node *array_node(const LoopQuery *query, const Term *entry)
{
    const Node *node = entry_node(query, entry);
    return node && (node->kind == NODE_INDEX || node->op == OP_DEREFERENCE) ? node_bare(node->children[0])
                                                                            : NULL;
}

/* A pointer that the loop moves leads to another array each time. */
static bool stays_in_place(const LoopQuery *query, const Node *array)
{
    const GPtrArray *events = query->target.events;
    bool is_read = false;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->node == array && event->kind == EVENT_READ && event->value->depth >= query->target.depth)
            return false;
        is_read |= event->node == array;
    }
    return is_read || array->kind == NODE_VARIABLE || array->kind == NODE_MEMBER;
}

/* With `is_whole`, only one that speaks of all entries that the loop reads through the same name. */
static const Contract *contract_for(const LoopQuery *query, const Term *entry, bool is_whole)
{
    const Program *program = query->state->program;
    Term *base = address_base(entry->operands[0]);
    const Node *array = array_node(query, entry), *origin = g_hash_table_lookup(query->state->names, base);
    if (!array || (is_whole && base->depth >= query->target.depth))
        return NULL;
    const Contract *contract = contract_of_array(program, array);
    if (contract)
        return !is_whole || stays_in_place(query, array) ? contract : NULL;
    const Object *object = base_object(base);
    if (!origin && object && object->variable && object->variable->uses)
        origin = object->variable->uses->pdata[0];
    return origin && origin->type && origin->type->element &&
                   types_are_alike(origin->type->element, entry->type)
               ? contract_of_array(program, origin)
               : NULL;
}

const Contract *entry_contract(const LoopQuery *query, const Term *entry)
{
    return contract_for(query, entry, true);
}

typedef struct {
    const LoopQuery *query;
    const char *text;
} Name;

static bool is_spelled(const Node *node, const void *data)
{
    const Name *name = data;
    const Variable *origin =
        node->kind == NODE_VARIABLE || node->kind == NODE_MEMBER ? node_origin(node) : NULL;
    if (!origin || !node->type || !type_is_integer(node->type) || !strstr(name->text, origin->name))
        return false;
    return g_str_equal(query_code(name->query, node), name->text);
}

static bool is_out_of_scope(const Node *node, const void *query)
{
    return node->kind == NODE_CALL || (node->kind == NODE_VARIABLE && !is_in_scope(query, node->variable));
}

/* In a contract on a member, a bound that begins with the same owner is a member of the same record. */
static const char *bound_name(const LoopQuery *query, const Contract *contract, const Term *entry,
                              const char *name)
{
    const Node *array = array_node(query, entry);
    if (array->kind != NODE_MEMBER)
        array = g_hash_table_lookup(query->state->names, address_base(entry->operands[0]));
    if (!contract->owner || !array || array->kind != NODE_MEMBER || !g_str_has_prefix(name, contract->owner))
        return name;
    const char *rest = name + strlen(contract->owner), *member = rest + strspn(rest, "->.");
    const Node *record = array->children[0];
    return member == rest ? name
                          : query_printf(query, "%s%s%s", query_code(query, record),
                                         record->type->element ? "->" : ".", member);
}

Term *stated_bound(const LoopQuery *query, const Term *entry, bool is_greatest)
{
    Terms *terms = query->terms;
    const Contract *contract = contract_for(query, entry, false);
    const EntryBound *bound = !contract     ? NULL
                              : is_greatest ? &contract->entries.greatest
                                            : &contract->entries.least;
    if (!bound || !bound->is_given || !bound->name)
        return bound && bound->is_given ? term_constant(terms, bound->offset) : NULL;
    const Name name = {query, bound_name(query, contract, entry, bound->name)};
    const Frame *frame = query->target.frame, *reader = NULL;
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len && !reader; i++)
        if (((const Event *)events->pdata[i])->value == entry)
            reader = ((const Event *)events->pdata[i])->frame;
    Term *value = NULL;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if ((event->kind != EVENT_READ && event->kind != EVENT_WRITE) || event->frame != reader ||
            !is_spelled(event->node, &name))
            continue;
        if (!event->value || event->value->depth >= query->target.depth || (value && value != event->value))
            return NULL;
        value = event->value;
    }
    const Node *node =
        value || !frame || reader != frame ? NULL : node_find(frame->function->body, is_spelled, &name);
    if (node && !node_find(node, is_out_of_scope, query) && !reads_what_loop_writes(query, node))
        value = value_before(query, node, NULL);
    if (!value || (query->target.workers && !is_uniform_value(query->state, query->target.workers, value)))
        return NULL;
    return term_plus(terms, value, bound->offset);
}

static void object(Offer *offer, const Contract *contract, Term *entry, const char *what)
{
    const LoopQuery *query = offer->query;
    offer->objection =
        query_printf(query, "the code that fills `%s` %s, against its contract", contract->subject, what);
    (void)entry;
}

static void offer_bounds(Offer *offer, const Access *access, const GPtrArray *entries, bool is_second)
{
    const LoopQuery *query = offer->query;
    Terms *terms = query->terms;
    for (unsigned i = 0; i < entries->len; i++) {
        Term *entry = entries->pdata[i], *fact = terms->yes;
        const Contract *contract = contract_for(query, entry, false);
        Term *least = stated_bound(query, entry, false);
        Term *greatest = stated_bound(query, entry, true);
        if (is_filled_beyond(query, entry, least, greatest)) {
            object(offer, contract, entry, "leaves the bounds");
            continue;
        }
        Term *value = with_known_entries(query, access, entry);
        fact = least ? term_at_most(terms, least, value) : fact;
        fact = greatest ? term_and(terms, fact, term_at_most(terms, value, greatest)) : fact;
        if (fact != terms->yes && is_read_before(query, access, entry))
            offer_premise(offer, (Premise){.fact = is_second ? second(query, fact) : fact,
                                           .ground = GROUND_STATED,
                                           .contract = contract});
    }
}

static void offer_distinctness(Offer *offer, Term *own, Term *other)
{
    const LoopQuery *query = offer->query;
    Terms *terms = query->terms;
    const Contract *contract = entry_contract(query, own);
    if (!contract || !contract->entries.are_distinct || entry_contract(query, other) != contract ||
        address_base(own->operands[0]) != address_base(other->operands[0]) ||
        !types_are_alike(own->type, other->type))
        return;
    if (is_filled_twice(query, own) || is_filled_by_chance(query, own)) {
        object(offer, contract, own, "repeats entries");
        return;
    }
    if (!is_read_before(query, offer->pair->first, own) || !is_read_before(query, offer->pair->second, other))
        return;
    Term *differ =
        term_not(terms, term_equal(terms, with_known_entries(query, offer->pair->first, own),
                                   second(query, with_known_entries(query, offer->pair->second, other))));
    offer_premise(offer,
                  (Premise){.fact = term_or(terms, differ, is_same_entry(query, offer->pair, own, other)),
                            .ground = GROUND_STATED,
                            .contract = contract});
}

/* The address, unlike the offset, still has those whose values are known. */
static GPtrArray *entries_of_access(const LoopQuery *query, const Access *access)
{
    return integer_entries(query, term_apply(query->terms, APPLY_OTHER, NULL, NULL,
                                             (Term *[]){access->event->at.address, access->guard}, 2));
}

void offer_stated_entries(Offer *offer)
{
    enum { MAX_ENTRIES = 4 };
    const LoopQuery *query = offer->query;
    const Contracts *contracts = query->state->program->contracts;
    if (!contracts || contracts->arrays->len == 0 || !offer->pair->first->offset ||
        !offer->pair->second->offset)
        return;
    g_autoptr(GPtrArray) own = entries_of_access(query, offer->pair->first),
                         others = entries_of_access(query, offer->pair->second);
    offer_bounds(offer, offer->pair->first, own, false);
    offer_bounds(offer, offer->pair->second, others, true);
    for (unsigned i = 0; i < MIN(own->len, MAX_ENTRIES); i++)
        for (unsigned j = 0; j < MIN(others->len, MAX_ENTRIES); j++)
            offer_distinctness(offer, own->pdata[i], others->pdata[j]);
}
