#include "analysis/assumptions/offset_tables.h"

#include "analysis/assumptions/stated_entries.h"
#include "analysis/dependence/table_entries.h"
#include "analysis/dependence/verdict.h"
#include "analysis/facts/entry_uses.h"
#include "analysis/facts/pointer_stores.h"
#include "frontend/contract/contract.h"

enum { MAX_TABLES = 6, MAX_ENTRIES = 6 };

const Access *side_access(const Pair *pair, unsigned side)
{
    return side == 0 ? pair->first : pair->second;
}

Term *on_side(const LoopQuery *query, Term *term, unsigned side)
{
    return side == 0 ? term : second(query, term);
}

/* In `array[x]` or `array[x].member`. */
static const Node *subscripted(const Node *element)
{
    element = node_unwrapped(element);
    element = element->kind == NODE_MEMBER ? node_unwrapped(element->children[0]) : element;
    return element->kind == NODE_INDEX ? element->children[!element->children[0]->type->element] : NULL;
}

/* NULL if the entry lies in an array of its own in each iteration. */
static Term *origin_of(const LoopQuery *query, const Event *read)
{
    const Subscript *subscript = read->at.subscripts;
    const Node *array = subscripted(read->node);
    if (!subscript || !array)
        return read->at.field ? NULL : read->at.base;
    Term *origin = term_subtract(query->terms, read->at.address,
                                 term_multiply(query->terms, subscript->index, subscript->stride));
    return origin->depth < query->target.depth                               ? origin
           : node_bare(array)->type->kind == TYPE_POINTER && !read->at.field ? read->at.base
                                                                             : NULL;
}

OffsetTable *table_of(const OffsetTables *tables, const Term *entry)
{
    const LoopQuery *query = tables->offer->query;
    const Event *read = entry_read(query, entry);
    OffsetTable *found = NULL;
    for (unsigned i = 0; i < tables->tables->len; i++) {
        OffsetTable *table = tables->tables->pdata[i];
        if (table->base != entry_table(entry) || !types_are_alike(table->read->at.type, entry->type) ||
            (read && table->origin != origin_of(query, read)))
            continue;
        if (found)
            return NULL;
        found = table;
    }
    return found;
}

static OffsetTable *table_new(OffsetTables *tables, const Term *entry)
{
    const LoopQuery *query = tables->offer->query;
    const Event *read = entry_read(query, entry);
    Term *origin = read && read->node->type ? origin_of(query, read) : NULL;
    if (!origin || tables->tables->len == MAX_TABLES)
        return NULL;
    Arena *arena = query->state->arena;
    const Contract *contract = entry_contract(query, entry);
    OffsetTable *table = ARENA_NEW(arena, OffsetTable, 1);
    *table = (OffsetTable){.base = read->at.base,
                           .origin = origin,
                           .read = read,
                           .array = subscripted(read->node),
                           .entries = {arena_list(arena), arena_list(arena)},
                           .widths = widths_of(query, read->at.base, entry->type),
                           .contract = contract && contract->entries.never_decrease ? contract : NULL};
    g_ptr_array_add(tables->tables, table);
    return table;
}

void note_entries(OffsetTables *tables, Term *term, unsigned side)
{
    const LoopQuery *query = tables->offer->query;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    collect_entries(query, term, entries);
    if (entries->len > 0)
        tables->terms = term_apply(query->terms, APPLY_OTHER, NULL, NULL, (Term *[]){tables->terms, term}, 2);
    for (unsigned i = 0; i < entries->len; i++) {
        Term *entry = entries->pdata[i];
        if (lies_behind_offsets(query, entry))
            continue;
        OffsetTable *table = table_of(tables, entry);
        table = table ? table : table_new(tables, entries->pdata[i]);
        if (table && table->entries[side]->len < MAX_ENTRIES &&
            !g_ptr_array_find(table->entries[side], entries->pdata[i], NULL))
            g_ptr_array_add(table->entries[side], entries->pdata[i]);
    }
}

/* The loop's own name for it says more than a callee's, or that of a pointer which the loop sets. */
const char *table_name(const LoopQuery *query, const OffsetTable *table)
{
    const Node *element = node_unwrapped(table->read->node), *array = table->array ? table->array : element;
    const GPtrArray *events = query->target.events;
    const Object *object = base_object(table->origin);
    bool is_member = node_bare(array)->kind == NODE_MEMBER && node_bare(array)->type->kind == TYPE_ARRAY;
    const char *name = is_member                    ? query_text(query, array)
                       : object && object->variable ? object->variable->name
                                                    : NULL;
    for (unsigned i = 0; i < table->read->order && !name; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && event->value == table->origin && event->frame == query->target.frame)
            name = query_text(query, event->node);
    }
    name = name ? name : query_text(query, array);
    return element->kind == NODE_MEMBER ? query_printf(query, "%s[].%s", name, element->field->name) : name;
}

bool bounds_a_loop(const OffsetTables *tables, const OffsetTable *table)
{
    Terms *terms = tables->offer->query->terms;
    for (unsigned side = 0; side < 2; side++) {
        const GPtrArray *entries = table->entries[side];
        g_autoptr(GPtrArray) parts = term_conjuncts(side_access(tables->offer->pair, side)->guard);
        for (unsigned i = 0; i < parts->len && entries->len > 1; i++) {
            Term *part = parts->pdata[i];
            for (unsigned j = 0; j < entries->len && part->kind == TERM_AT_LEAST_ZERO; j++)
                if (part->depth > ((Term *)entries->pdata[j])->depth &&
                    term_mentions(terms, part, entries->pdata[j]))
                    return true;
        }
    }
    return false;
}

static bool is_element_like(const Node *node, const void *element)
{
    return node != element && node->kind == NODE_INDEX && slot_of(node) == slot_of(element);
}

static const Node *user_of(const Node *value)
{
    const Node *user = value->parent;
    while (user->kind == NODE_CAST || user->kind == NODE_PAREN)
        user = user->parent;
    return user;
}

/* The variable that the value is put in, or NULL. */
static const Variable *holder_of(const Node *value)
{
    const Node *user = user_of(value);
    bool is_copied =
        user->kind == NODE_ASSIGN && user->op == OP_NONE && node_contains(user->children[1], value);
    const Node *target = is_copied ? node_unwrapped(user->children[0]) : user;
    return target->kind == NODE_DECLARE || target->kind == NODE_VARIABLE ? target->variable : NULL;
}

static const Node *function_around(const Node *node)
{
    while (node->parent)
        node = node->parent;
    return node;
}

static bool ends_a_loop(const Node *value)
{
    const Node *user = user_of(value);
    return user->kind == NODE_BINARY && user->op == OP_LESS && node_is_loop(user->parent) &&
           node_contains(user->children[1], value);
}

static bool is_name_that_ends_a_loop(const Node *node, const void *variable)
{
    return node->kind == NODE_VARIABLE && node->variable == variable && ends_a_loop(node);
}

static bool ends_a_range(const Node *element)
{
    const Node *index = node_bare(element->children[1]), *user = user_of(element);
    if (user->kind == NODE_ASSIGN && node_contains(user->children[0], element))
        return (user->op == OP_ADD || node_bare(user->children[1])->op == OP_ADD) &&
               node_find(user->children[1], is_element_like, element);
    if (index->kind != NODE_BINARY || index->op != OP_ADD ||
        node_bare(index->children[1])->kind != NODE_INTEGER || node_bare(index->children[1])->value != 1)
        return false;
    if (holder_of(element))
        return node_find(function_around(element), is_name_that_ends_a_loop, holder_of(element));
    return user->kind == NODE_BINARY && user->op == OP_SUBTRACT
               ? node_find(user->children[1], is_element_like, element) != NULL
               : ends_a_loop(element) && !node_find(user, is_element_like, element);
}

static bool has_use(const LoopQuery *query, const OffsetTable *table, bool (*test)(const Node *element))
{
    const Node *element = node_unwrapped(table->read->node);
    const GPtrArray *uses = element->kind == NODE_INDEX ? entry_uses(query->state->usage, element) : NULL;
    for (unsigned i = 0; uses && i < uses->len; i++)
        if (((const Node *)uses->pdata[i])->kind == NODE_INDEX && test(uses->pdata[i]))
            return true;
    return false;
}

bool is_used_for_offsets(const LoopQuery *query, const OffsetTable *table)
{
    return table->contract || has_use(query, table, ends_a_range);
}

/* `t[j]` in `for (j = t[i]; ...)`. */
static bool lies_in_own_segment(const Node *element)
{
    const Node *index = node_bare(element->children[1]);
    for (const Node *loop = element; loop && index->kind == NODE_VARIABLE; loop = loop->parent) {
        const Node *start = loop->kind == NODE_FOR && loop->children[0]
                                ? node_find(loop->children[0], is_element_like, element)
                                : NULL;
        if (start && holder_of(start) == index->variable)
            return true;
    }
    return false;
}

bool holds_own_segments(const LoopQuery *query, const OffsetTable *table)
{
    return has_use(query, table, lies_in_own_segment);
}

bool is_update(const LoopQuery *query, const Access *access)
{
    const GPtrArray *events = query->target.events;
    bool is_read = false;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if ((event->kind != EVENT_READ && event->kind != EVENT_WRITE) ||
            event->at.address != access->event->at.address)
            continue;
        if (event->kind == EVENT_WRITE)
            return is_read;
        is_read = true;
    }
    return false;
}
