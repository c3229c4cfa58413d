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
static const Node *pointer_in_loop(const Trial *trial, const Group *group)
{
    const GPtrArray *events = trial->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_READ && event->frame == trial->target.frame && event->value &&
            event->at.type && event->at.type->kind == TYPE_POINTER &&
            address_base(event->value) == group->base)
            return event->node;
    }
    return NULL;
}

static const char *group_name(const Trial *trial, const Group *group)
{
    const Node *node = pointer_in_loop(trial, group);
    if (group->object && group->object->name && !(node && group->object->is_automatic))
        return trial_printf(
            trial,
            group->object->variable && group->object->variable->type->kind != TYPE_ARRAY ? "&%s" : "%s",
            group->object->name);
    if (!node)
        node = g_hash_table_lookup(trial->state->names, group->base);
    if (!node)
        node = pointer_of(((const Access *)group->accesses->pdata[0])->event->site);
    if (!group->has_rows)
        return trial_text(trial, node);
    if (node->kind == NODE_INDEX)
        return trial_printf(trial, "the rows of %s", trial_text(trial, node->children[0]));
    return trial_printf(trial, "the arrays %s", trial_text(trial, node));
}

/* An access of `other` that may touch what `written` writes, or be a write that touches what it reads. */
static const Access *possible_overlap(const Trial *trial, const Group *written, const Group *other)
{
    if (written->object && other->object)
        return NULL;
    for (unsigned i = 0; i < written->accesses->len; i++) {
        const Access *a = written->accesses->pdata[i];
        for (unsigned j = 0; j < other->accesses->len && !a->is_repeat; j++) {
            const Access *b = other->accesses->pdata[j];
            trial->state->fuel--;
            if (!b->is_repeat && (a->is_write || b->is_write) &&
                !bases_are_apart(trial->state, &a->event->at, &b->event->at, true))
                return b;
        }
    }
    return NULL;
}

static void doubt_pointer(Trial *trial, const Group *group)
{
    const Event *event = ((const Access *)group->accesses->pdata[0])->event;
    const char *text = trial_text(trial, group->base ? event->node : event->site);
    trial_doubt(trial, event->site, REASON_UNKNOWN_POINTER,
                group->base ? trial_printf(trial, "it is not known which object `%s` lies in", text)
                            : trial_printf(trial, "`%s` may read what the loop writes", text));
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
static GPtrArray *known_bases(const Trial *trial, Term *base)
{
    GPtrArray *bases = g_ptr_array_new();
    add_bases(bases, base);
    const Store *store = base->kind == TERM_LOAD ? base->data : NULL;
    if (store && store->value && store->at.base == address_base(base->operands[0]))
        g_ptr_array_extend_and_steal(bases, term_collect(trial->terms, store->value, TERM_OBJECT));
    if (base->kind != TERM_LOAD || !base->iteration || !base->iteration->settled ||
        base->depth >= trial->target.depth)
        return bases;
    Location at = location_at(trial->state, base->operands[0], base->type);
    Term *when = trial->terms->yes;
    add_bases(bases, at.base ? memory_origin(trial->state, &at, &when) : NULL);
    const GPtrArray *stores = base->iteration->settled->stores;
    for (unsigned i = 0; i < stores->len; i++)
        if (((const Store *)stores->pdata[i])->at.address == at.address)
            add_bases(bases, ((const Store *)stores->pdata[i])->value);
    return bases;
}

/* An assumption that the program itself seems to break is of no use. */
static bool may_be_one(const Trial *trial, const Group *a, const Group *b)
{
    g_autoptr(GPtrArray) left = known_bases(trial, a->base), right = known_bases(trial, b->base);
    for (unsigned i = 0; i < left->len; i++)
        if (g_ptr_array_find(right, left->pdata[i], NULL))
            return true;
    return false;
}

static void check_written(Trial *trial, unsigned at)
{
    const Group *group = trial->groups->pdata[at];
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < trial->groups->len; i++) {
        const Group *other = trial->groups->pdata[i];
        if (i == at || (other->is_written && i < at) || !possible_overlap(trial, group, other))
            continue;
        if (other->is_unstable || group->is_unstable || is_iteration_local(trial, group->base) ||
            is_iteration_local(trial, other->base)) {
            doubt_pointer(trial, other->object || group->is_unstable ? group : other);
            return;
        }
        const char *name = group_name(trial, other);
        if (may_be_one(trial, group, other)) {
            trial_doubt(trial, trial->loop, REASON_MAY_DEPEND,
                        trial_printf(trial, "%s and %s may be given the same object",
                                     group_name(trial, group), name));
            return;
        }
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, (void *)name);
    }
    if (group->is_unstable)
        doubt_pointer(trial, group);
    if (group->is_unstable || trial->state->program->assumes_no_alias)
        return;
    if (group->has_rows)
        trial_assume(trial, ASSUME_ROWS_APART, group_name(trial, group));
    if (names->len == 0)
        return;
    GPtrArray *others = arena_list(trial->state->program->arena);
    g_ptr_array_extend(others, names, NULL, NULL);
    trial_assume_that(trial,
                      (Assumption){ASSUME_NO_OVERLAP, group_name(trial, group), others, group->has_rows});
}

void check_overlaps(Trial *trial)
{
    for (unsigned i = 0; i < trial->groups->len && trial->verdict.kind == VERDICT_PARALLEL; i++)
        if (((const Group *)trial->groups->pdata[i])->is_written)
            check_written(trial, i);
}
