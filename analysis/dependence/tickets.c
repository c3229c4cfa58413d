#include "analysis/dependence/tickets.h"

#include "analysis/memory/alias.h"

/* What another thread may have left while this one held no lock. */
static bool is_disturbance(const Term *term, const void *data)
{
    const Store *store = term->kind == TERM_LOAD ? term->data : NULL;
    const Term *last = !store                           ? term
                       : store->guard->kind == TERM_AND ? store->guard->operands[1]
                                                        : store->guard;
    while (store && !term_is_leaf(last) && last->count == 1)
        last = last->operands[0];
    (void)data;
    return last->kind == TERM_DISTURBED;
}

static Term *without_wrap(Terms *terms, Term *term, void *type)
{
    return term->kind == TERM_WRAP && term->type->size == ((const Type *)type)->size
               ? term_rewrite(terms, term->operands[0], without_wrap, type)
               : NULL;
}

/* What the write adds to the value that it found behind its lock; NULL unless that is at least 0. */
static Term *drawn_by(const LoopQuery *query, const Event *write)
{
    Terms *terms = query->terms;
    const Type *type = write->at.type;
    if (!write->value || !write->old || !write->sync.held || write->is_partial || !type ||
        type->kind != TYPE_INTEGER || type->size < type_int.size ||
        !term_find(terms, write->old, is_disturbance, NULL))
        return NULL;
    Term *step =
        term_rewrite(terms, term_subtract(terms, write->value, write->old), without_wrap, (void *)type);
    bool is_natural =
        step->high <= G_MAXINT32 && is_impossible(query, term_less(terms, step, terms->no), write->guard);
    return is_natural && !term_mentions(terms, step, write->old) ? step : NULL;
}

static bool only_rises(const LoopQuery *query, const Event *draw)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *write = events->pdata[i];
        if (write->kind == EVENT_WRITE &&
            relation(query->state, &draw->at, &write->at, true) != RELATION_APART &&
            !(write->at.address == draw->at.address && write->at.size == draw->at.size &&
              drawn_by(query, write)))
            return false;
    }
    return true;
}

/* Without a lock, a store beside the loop races. With one it does not, and may set the counter back. */
static bool may_lock(const Node *node, const Node *loop)
{
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    if (node->directive && directive_clause(node->directive, OMPC_NOWAIT))
        return true;
    if (node == loop || node->first > loop->last)
        return false;
    if (node_has_construct(node, &(Construct){OMP_ATOMIC | OMP_CRITICAL}) ||
        (node->kind == NODE_CALL &&
         !(callee && (library_find(callee) || g_str_has_prefix(callee->name, "omp_get_")))))
        return true;
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i] && may_lock(node->children[i], loop))
            return true;
    return false;
}

static bool is_loop_around(const Node *node, const Node *region)
{
    while (node != region && node->kind != NODE_FOR && node->kind != NODE_WHILE && node->kind != NODE_DO)
        node = node->parent;
    return node != region || node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_DO;
}

/* Whether all that runs at the same time is among the query's events. */
static bool runs_alone(const LoopQuery *query)
{
    const Team *team = query->target.team ? query->target.team : query->target.workers;
    const Node *region = team && team->directive && !team->outer ? team->directive->statement : NULL;
    return region && (region == query->loop ||
                      (node_contains(region, query->loop) && !is_loop_around(query->loop->parent, region) &&
                       !may_lock(region, query->loop)));
}

/* The draw from a counter at a fixed place that the access's subscript is made from. */
static const Event *draw_for(const LoopQuery *query, const Access *access)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = access->offset ? access->event->order : 0; i-- > 0;) {
        const Event *draw = events->pdata[i];
        if (draw->kind == EVENT_WRITE && draw->sync.held && draw->old && draw->at.address->depth == 0 &&
            term_mentions(query->terms, access->offset, draw->old) &&
            term_given(query->terms, draw->guard, access->event->guard) == query->terms->yes &&
            drawn_by(query, draw))
            return draw;
    }
    return NULL;
}

Term *tickets_differ(const LoopQuery *query, const Pair *pair, bool *may_wrap)
{
    Terms *terms = query->terms;
    const Event *own = query->state->threads ? draw_for(query, pair->first) : NULL,
                *other = own ? draw_for(query, pair->second) : NULL;
    if (!other || own->at.address != other->at.address || !runs_alone(query) || !only_rises(query, own))
        return terms->yes;
    *may_wrap = !own->at.type->is_signed && own->at.size < type_offset.size;
    Term *own_end = term_add(terms, own->old, drawn_by(query, own)),
         *other_end = term_add(terms, other->old, drawn_by(query, other));
    return term_or(terms, term_at_most(terms, own_end, second(query, other->old)),
                   term_at_most(terms, second(query, other_end), own->old));
}
