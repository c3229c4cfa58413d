#include "analysis/assumptions/no_alias.h"

#include "analysis/dependence/verdict.h"
#include "analysis/memory/alias.h"

/* The pointer expression that an access goes through. */
static const Node *pointer_of(const Node *node)
{
    for (node = node_unwrapped(node); node->count > 0 && node->kind != NODE_CALL;
         node = node_unwrapped(node)) {
        bool is_access = node->kind == NODE_INDEX || node->kind == NODE_MEMBER || node->op == OP_DEREFERENCE;
        node = node->children[0];
        if (is_access && node->type && node->type->kind == TYPE_POINTER)
            break;
    }
    return node;
}

/* The first pointer that the loop itself reads, and that leads to the group. */
static const Node *pointer_in_loop(const LoopQuery *query, const Group *group)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && event->frame == query->target.frame && event->value &&
            event->at.type && event->at.type->kind == TYPE_POINTER &&
            address_base(event->value) == group->base)
            return event->node;
    }
    return NULL;
}

static const char *group_name(const LoopQuery *query, const Group *group)
{
    const Node *node = pointer_in_loop(query, group);
    if (group->object && group->object->name && !(node && group->object->is_automatic))
        return query_printf(
            query,
            group->object->variable && group->object->variable->type->kind != TYPE_ARRAY ? "&%s" : "%s",
            group->object->name);
    if (!node)
        node = g_hash_table_lookup(query->state->names, group->base);
    if (!node)
        node = pointer_of(((const Access *)group->accesses->pdata[0])->event->site);
    if (!group->has_rows)
        return query_text(query, node);
    if (node->kind == NODE_INDEX)
        return query_printf(query, "the rows of %s", query_text(query, node->children[0]));
    return query_printf(query, "the arrays %s", query_text(query, node));
}

/* An access of `other` that may touch what `written` writes, or be a write that touches what it reads. */
static const Access *possible_overlap(const LoopQuery *query, const Group *written, const Group *other)
{
    if (written->object && other->object)
        return NULL;
    for (unsigned i = 0; i < written->accesses->len; i++) {
        const Access *a = written->accesses->pdata[i];
        for (unsigned j = 0; j < other->accesses->len && !a->is_repeat; j++) {
            const Access *b = other->accesses->pdata[j];
            query->state->fuel--;
            if (!b->is_repeat && (a->is_write || b->is_write) &&
                !bases_are_apart(query->state, &a->event->at, &b->event->at, true))
                return b;
        }
    }
    return NULL;
}

static void doubt_pointer(LoopQuery *query, const Group *group)
{
    const Event *event = ((const Access *)group->accesses->pdata[0])->event;
    const char *text = query_text(query, group->base ? event->node : event->site);
    query_doubt(query, event->site, REASON_UNKNOWN_POINTER,
                group->base ? query_printf(query, "it is not known which object `%s` lies in", text)
                            : query_printf(query, "`%s` may read what the loop writes", text));
}

static void add_bases(GPtrArray *bases, Term *pointer)
{
    Term *base = pointer ? address_base(pointer) : NULL;
    if (!base || g_ptr_array_find(bases, base, NULL))
        return;
    g_ptr_array_add(bases, base);
    for (unsigned i = 1; base->kind == TERM_SELECT && i < base->count; i++)
        add_bases(bases, base->operands[i]);
}

/* The base itself, and those that its pointer is seen to get from an outer loop or in a way that is not
 * modelled. */
static GPtrArray *known_bases(const LoopQuery *query, Term *base)
{
    GPtrArray *bases = g_ptr_array_new();
    add_bases(bases, base);
    const Store *store = base->kind == TERM_LOAD ? base->data : NULL;
    if (store && store->value && store->at.base == address_base(base->operands[0]))
        g_ptr_array_extend_and_steal(bases, term_collect(query->terms, store->value, TERM_OBJECT));
    if (base->kind != TERM_LOAD || !base->iteration || !base->iteration->settled ||
        base->depth >= query->target.depth)
        return bases;
    Location at = location_at(query->state, base->operands[0], base->type);
    Term *when = query->terms->yes;
    add_bases(bases, at.base ? memory_origin(query->state, &at, &when) : NULL);
    const GPtrArray *stores = base->iteration->settled->stores;
    for (unsigned i = 0; i < stores->len; i++)
        if (((const Store *)stores->pdata[i])->at.address == at.address)
            add_bases(bases, ((const Store *)stores->pdata[i])->value);
    return bases;
}

/* An assumption that the program itself seems to break is of no use. */
static bool may_be_one(const LoopQuery *query, const Group *a, const Group *b)
{
    g_autoptr(GPtrArray) left = known_bases(query, a->base), right = known_bases(query, b->base);
    for (unsigned i = 0; i < left->len; i++)
        if (g_ptr_array_find(right, left->pdata[i], NULL))
            return true;
    return false;
}

static void check_written(LoopQuery *query, unsigned at)
{
    const Group *group = query->groups->pdata[at];
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < query->groups->len; i++) {
        const Group *other = query->groups->pdata[i];
        if (i == at || (other->is_written && i < at) || !possible_overlap(query, group, other))
            continue;
        if (other->is_unstable || group->is_unstable || is_iteration_local(query, group->base) ||
            is_iteration_local(query, other->base)) {
            doubt_pointer(query, other->object || group->is_unstable ? group : other);
            return;
        }
        const char *name = group_name(query, other);
        if (may_be_one(query, group, other)) {
            query_doubt(query, query->loop, REASON_MAY_DEPEND,
                        query_printf(query, "%s and %s may be given the same object",
                                     group_name(query, group), name));
            return;
        }
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, (void *)name);
    }
    if (group->is_unstable)
        doubt_pointer(query, group);
    if (group->is_unstable || query->state->program->assumes_no_alias)
        return;
    if (group->has_rows)
        query_assume(query, ASSUME_ROWS_APART, group_name(query, group));
    if (names->len == 0)
        return;
    GPtrArray *others = arena_list(query->state->program->arena);
    g_ptr_array_extend(others, names, NULL, NULL);
    query_assume_that(query,
                      (Assumption){ASSUME_NO_OVERLAP, group_name(query, group), others, group->has_rows});
}

void check_overlaps(LoopQuery *query)
{
    for (unsigned i = 0; i < query->groups->len && query->verdict.kind == VERDICT_PARALLEL; i++)
        if (((const Group *)query->groups->pdata[i])->is_written)
            check_written(query, i);
}
