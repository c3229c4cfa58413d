#include "analysis/clauses/once_flag.h"

/* The `if` without `else` in whose test the node lies, or NULL. */
static const Node *tested_by(const Node *node)
{
    while (node->parent && node->parent->type)
        node = node->parent;
    const Node *choice = node->parent;
    return choice && choice->kind == NODE_IF && choice->children[0] == node &&
                   (choice->count < 3 || !choice->children[2])
               ? choice
               : NULL;
}

static bool is_within(const Event *event, const Node *choice)
{
    return event->site && node_contains(choice, event->site);
}

/* Then it matters which iteration is a thread's first. */
static bool stores_by_counter(const LoopQuery *query, const Node *choice)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        Term *parts[] = {event->at.address, event->value};
        for (size_t j = 0; j < G_N_ELEMENTS(parts) && event->kind == EVENT_WRITE && is_within(event, choice);
             j++)
            if (parts[j] && term_mentions(query->terms, parts[j], query->iteration->counter))
                return true;
    }
    return false;
}

/* The `if` that the group is the flag of, or NULL. */
static const Node *guarded_by(const LoopQuery *query, const Group *group)
{
    const Access *read = first_access(group, false);
    const Node *choice = read ? tested_by(read->event->node) : NULL;
    for (unsigned i = 0; choice && i < group->accesses->len; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        if (event->kind == EVENT_READ ? tested_by(event->node) != choice
                                      : !node_contains(choice->children[1], event->node) || !event->value ||
                                            event->value->depth >= query->target.depth)
            return NULL;
    }
    return choice && !stores_by_counter(query, choice) ? choice : NULL;
}

static bool is_set_within(const Group *group, const Node *choice)
{
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Event *event = ((const Access *)group->accesses->pdata[i])->event;
        if (event->kind == EVENT_WRITE && !is_within(event, choice))
            return false;
    }
    return true;
}

bool is_set_once(const LoopQuery *query, const Group *group)
{
    for (unsigned i = 0; i < query->groups->len; i++) {
        const Group *flag = query->groups->pdata[i];
        const Node *choice = flag->is_written ? guarded_by(query, flag) : NULL;
        if (choice && is_set_within(group, choice))
            return true;
    }
    return false;
}
