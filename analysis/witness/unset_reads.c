#include "analysis/witness/unset_reads.h"

#include "analysis/witness/witness.h"

bool is_read_first(const LoopQuery *query, const Group *group, const Access *read)
{
    Terms *terms = query->terms;
    const Access *write = first_access(group, true);
    Term *happens = read->guard;
    if ((write && write->event->order < read->event->order) || group->object->is_exposed)
        return false;
    for (const Iteration *loop = read->event->iteration; loop != query->iteration; loop = loop->outer)
        happens = term_and(terms, happens, term_equal(terms, loop->counter, loop->first));
    return really_happens(query, happens);
}

/* To store a value in a variable, or to pass it to a function that may ignore it, is no use of it yet. */
static bool is_only_copied(const Node *value)
{
    while (value->parent->kind == NODE_PAREN || value->parent->kind == NODE_CAST)
        value = value->parent;
    const Node *user = value->parent;
    if (value->type->kind == TYPE_VOID)
        return true;
    if (user->kind == NODE_CALL)
        return user->children[0] != value && !(callee_of(user) && library_find(callee_of(user)));
    return user->kind == NODE_DECLARE || user->kind == NODE_LIST || user->kind == NODE_RETURN ||
           (user->kind == NODE_ASSIGN && user->op == OP_NONE && lvalue_variable(user->children[0]));
}

static bool is_always_used(const LoopQuery *query, const Event *read)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = read->order; i < events->len; i++) {
        const Event *use = events->pdata[i];
        if (use->kind == EVENT_READ && use->value == read->value && !is_only_copied(use->node) &&
            term_given(query->terms, use->guard, query->iteration->guard) == query->terms->yes)
            return true;
    }
    return false;
}

bool is_set_by_option(const LoopQuery *query, const Group *group, const Access *read)
{
    const Event *write = NULL;
    for (unsigned i = 0; i < group->accesses->len && group->accesses->pdata[i] != read; i++) {
        const Access *access = group->accesses->pdata[i];
        if (access->is_write && write)
            return false;
        write = access->is_write ? access->event : write;
    }
    return write && write->iteration == query->iteration && write->frame == query->target.frame &&
           !group->object->is_exposed && type_is_scalar(group->object->variable->type) &&
           is_always_used(query, read->event);
}

Term *when_left_to_others(const LoopQuery *query, const Group *group, Term *condition)
{
    Terms *terms = query->terms;
    Term *given = condition;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Access *write = group->accesses->pdata[i];
        const Scope *share = write->event->sync.scope;
        while (share && share->team != query->target.team)
            share = share->outer;
        if (!write->is_write || !share || !(share->directive->constructs & (OMP_SINGLE | OMP_SECTIONS)))
            continue;
        g_autoptr(GPtrArray) chances = term_collect(terms, write->guard, TERM_CHANCE);
        for (unsigned j = 0; j < chances->len; j++)
            given = term_replace(terms, given, chances->pdata[j], terms->no);
    }
    return given == condition ? terms->no : given;
}

bool has_obstacle_before(const LoopQuery *query, unsigned order)
{
    for (unsigned i = 0; i < MIN(order, query->target.events->len); i++)
        if (((const Event *)query->target.events->pdata[i])->kind == EVENT_OBSTACLE)
            return true;
    return false;
}

static bool follows_obstacle(const Term *term, const void *query)
{
    return term->kind == TERM_LOAD && term->iteration &&
           has_obstacle_before(query, term->iteration->first_event);
}

bool happens_at_start(LoopQuery *query, const Event *event, Term *condition)
{
    Terms *terms = query->terms;
    for (const Iteration *loop = event->iteration; loop != query->iteration->outer; loop = loop->outer)
        if (!loop->is_team)
            condition = term_and(terms, condition, term_equal(terms, loop->counter, loop->first));
    bool has_unseen_writes = query->target.has_unseen_writes;
    query->target.has_unseen_writes = false;
    bool happens = !term_find(terms, condition, follows_obstacle, query) && really_happens(query, condition);
    query->target.has_unseen_writes = has_unseen_writes;
    return happens;
}
