#include "analysis/assumptions/retyping.h"

static bool has_declared_type(const Group *group)
{
    return group->object && group->object->name;
}

static bool is_same_read(const Access *read, const Location *at)
{
    return !read->is_write && read->event->at.address == at->address &&
           types_are_alike(read->event->at.type, at->type);
}

/* A store to what was just read with the same type leaves the type as it is. */
static bool may_set_type(const LoopQuery *query, const Group *group, const Access *access)
{
    const Event *write = access->event;
    for (unsigned i = 0; i < group->accesses->len && group->accesses->pdata[i] != access; i++) {
        const Access *read = group->accesses->pdata[i];
        if (access->is_write && is_same_read(read, &write->at) &&
            term_given(query->terms, read->event->guard, write->guard) == query->terms->yes)
            return false;
    }
    return access->is_write;
}

/* The loop's test reads its bound again after every store. What describes an array is taken not to be
 * overwritten by that array's elements: a member at a place that the loop does not change, and a table of
 * rows. A later iteration that read either again would be undefined. */
static bool outlasts_loop(const LoopQuery *query, const Group *written, const Group *group,
                          const Access *read)
{
    const Location *at = &read->event->at;
    if (read->is_write || !at->type || !at->address)
        return false;
    if (at->type->kind == TYPE_POINTER &&
        (written->has_rows || (written->base && term_mentions(query->terms, written->base, at->base))))
        return true;
    if (at->address->depth >= query->target.depth)
        return false;
    const Node *test = query->counter ? query->loop->children[LOOP_TEST] : NULL;
    for (unsigned i = 0; test && !at->field && i < group->accesses->len; i++) {
        const Access *other = group->accesses->pdata[i];
        if (is_same_read(other, at) && node_contains(test, other->event->site))
            return true;
    }
    return at->field != NULL;
}

bool is_typed_for_good(const Group *one, const Group *other)
{
    return has_declared_type(one) || has_declared_type(other);
}

Retyping retyping_of(const LoopQuery *query, const Group *const groups[2], const Access *const accesses[2])
{
    Retyping found = RETYPED_NEVER;
    for (unsigned i = 0; i < 2; i++) {
        if (!accesses[i]->is_write || !may_set_type(query, groups[i], accesses[i]))
            continue;
        if (!outlasts_loop(query, groups[i], groups[1 - i], accesses[1 - i]))
            return RETYPED_MAYBE;
        found = RETYPED_AT_LAST;
    }
    return found;
}
