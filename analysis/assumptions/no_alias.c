#include "analysis/assumptions/no_alias.h"

#include "analysis/assumptions/provenance.h"
#include "analysis/assumptions/retyping.h"
#include "analysis/dependence/verdict.h"
#include "analysis/facts/row_spacing.h"
#include "analysis/memory/alias.h"
#include "analysis/memory/owners.h"

enum { MAX_CHOICES = 16 };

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

static bool may_be_base(Term *pointer, const Term *base)
{
    Term *own = address_base(pointer);
    return own == base || (own && own->kind == TERM_SELECT && own->pieces <= MAX_CHOICES &&
                           (may_be_base(own->operands[1], base) || may_be_base(own->operands[2], base)));
}

/* Whether the node is one of another function than the loop's. */
static bool is_foreign(const LoopQuery *query, const Node *node)
{
    while (node && node->parent)
        node = node->parent;
    return node && !node_contains(node, query->loop);
}

/* The first pointer that the loop itself reads, and that leads to the group. One that may also lead elsewhere
 * is still a better name than a callee's own. */
static const Node *pointer_in_loop(const LoopQuery *query, const Group *group)
{
    const Node *choice = NULL;
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (event->kind != EVENT_READ || event->frame != query->target.frame || !event->value ||
            !event->at.type || event->at.type->kind != TYPE_POINTER)
            continue;
        if (address_base(event->value) == group->base)
            return event->node;
        if (!choice && group->base && may_be_base(event->value, group->base))
            choice = event->node;
    }
    return choice && is_foreign(query, g_hash_table_lookup(query->state->names, group->base)) ? choice : NULL;
}

static const Node *group_pointer(const LoopQuery *query, const Group *group)
{
    const Node *node = pointer_in_loop(query, group);
    node = node ? node : g_hash_table_lookup(query->state->names, group->base);
    return node ? node : pointer_of(((const Access *)group->accesses->pdata[0])->event->site);
}

static const char *group_name(const LoopQuery *query, const Group *group)
{
    const Object *object = group->object;
    if (object && object->name && !(object->is_automatic && pointer_in_loop(query, group)))
        return query_printf(query,
                            object->variable && object->variable->type->kind != TYPE_ARRAY ? "&%s" : "%s",
                            object->name);
    const Node *node = group_pointer(query, group);
    if (!group->has_rows)
        return query_text(query, node);
    if (node->kind == NODE_INDEX)
        return query_printf(query, "the rows of %s", query_text(query, node->children[0]));
    return query_printf(query, "the arrays %s", query_text(query, node));
}

typedef enum { OVERLAP_NONE, OVERLAP_AT_LAST, OVERLAP_BY_NEW_TYPE, OVERLAP_ANY } Overlap;

/* As with the two arms of a choice that was made before the loop. */
static bool never_both(const LoopQuery *query, const Event *a, const Event *b)
{
    Terms *terms = query->terms;
    if (a->guard == b->guard)
        return false;
    g_autoptr(GPtrArray) parts = term_conjuncts(term_given(terms, a->guard, query->iteration->guard));
    for (unsigned i = 0; i < parts->len; i++)
        if (((const Term *)parts->pdata[i])->depth < query->target.depth &&
            term_given(terms, parts->pdata[i], b->guard) == terms->no)
            return true;
    return false;
}

/* Whether accesses of the two groups may touch the same bytes, one of them to write. */
static Overlap possible_overlap(const LoopQuery *query, const Group *written, const Group *other)
{
    Overlap overlap = OVERLAP_NONE;
    for (unsigned i = 0; i < written->accesses->len && !(written->object && other->object); i++) {
        const Access *a = written->accesses->pdata[i];
        if (query->state->fuel < 0)
            return OVERLAP_ANY;
        for (unsigned j = 0; j < other->accesses->len && !a->is_repeat; j++) {
            const Access *b = other->accesses->pdata[j];
            query->state->fuel--;
            if (b->is_repeat || !(a->is_write || b->is_write))
                continue;
            bool is_typed = types_are_apart(query->state, &a->event->at, &b->event->at);
            if ((is_typed && (overlap == OVERLAP_BY_NEW_TYPE || is_typed_for_good(written, other))) ||
                bases_are_apart(query->state, &a->event->at, &b->event->at, true) ||
                never_both(query, a->event, b->event))
                continue;
            if (!is_typed)
                return OVERLAP_ANY;
            Retyping retyping =
                retyping_of(query, (const Group *[]){written, other}, (const Access *[]){a, b});
            if (retyping == RETYPED_MAYBE)
                overlap = OVERLAP_BY_NEW_TYPE;
            else if (retyping == RETYPED_AT_LAST && query->state->usage->converts_pointers)
                overlap = OVERLAP_AT_LAST;
        }
    }
    return overlap;
}

static void doubt_pointer(LoopQuery *query, const Group *group)
{
    const Event *event = ((const Access *)group->accesses->pdata[0])->event;
    const char *text = query_text(query, group->base ? event->node : event->site);
    doubt_event(query, event, REASON_UNKNOWN_POINTER,
                group->base ? query_printf(query, "it is not known which object `%s` lies in", text)
                            : query_printf(query, "`%s` may read what the loop writes", text));
}

/* Whether the loop is only reached if the two pointers are equal, or a fixed way apart. */
static bool are_equated(const LoopQuery *query, const Group *a, const Group *b)
{
    g_autoptr(GPtrArray) parts = term_conjuncts(query->iteration->entry);
    for (unsigned i = 0; a->base && b->base && i < parts->len; i++) {
        const Term *part = parts->pdata[i];
        if (part->kind == TERM_IS_ZERO && sum_factor_of(part->operands[0], a->base) != 0 &&
            sum_factor_of(part->operands[0], b->base) != 0)
            return true;
    }
    return false;
}

/* An assumption that the program itself seems to break is of no use. `known` keeps each group's provenance.
 */
static bool may_be_one(const LoopQuery *query, GHashTable *known, const Group *a, const Group *b)
{
    const Group *groups[] = {a, b};
    if (are_equated(query, a, b) || has_unfollowed_calls(query))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (!g_hash_table_contains(known, groups[i]))
            g_hash_table_insert(known, (void *)groups[i],
                                provenance_new(query, groups[i]->base, group_pointer(query, groups[i])));
    return provenances_meet(g_hash_table_lookup(known, a), g_hash_table_lookup(known, b));
}

/* How many bytes of a row the loop is seen to span. One whose length is a parameter has at least two
 * elements.
 */
static Wide row_span(const Group *group)
{
    enum { MAX_SPAN = 1 << 24 };
    Wide low = UNBOUNDED, high = -UNBOUNDED, span = 1;
    for (unsigned i = 0; i < group->accesses->len; i++) {
        const Location *at = &((const Access *)group->accesses->pdata[i])->event->at;
        if (at->high - at->low > MAX_SPAN) {
            span = MAX(span, (Wide)2 * at->size);
        } else {
            low = MIN(low, at->low);
            high = MAX(high, at->high);
        }
    }
    return MAX(span, high - low);
}

static void assume_rows_apart(LoopQuery *query, const Group *group)
{
    const Node *entry = g_hash_table_lookup(query->state->names, group->base);
    Wide spacing = entry ? row_spacing(query->state->usage, node_unwrapped(entry)) : -1;
    if (spacing >= 0 && spacing < row_span(group))
        query_doubt(query, query->loop, REASON_MAY_DEPEND,
                    query_printf(query, "%s may be set to overlap", group_name(query, group)));
    else if (!query->state->program->assumes_no_alias)
        query_assume(query, ASSUME_ROWS_APART, group_name(query, group));
}

/* Whether the loop reads the group's pointer from memory that was set to lead into the other group. */
static bool begins_within(const LoopQuery *query, const Group *group, const Group *other)
{
    const Term *base = group->base;
    if (!base || base->kind != TERM_LOAD || !base->iteration ||
        base->operands[0]->depth >= query->target.depth)
        return false;
    Location at = location_at(query->state, base->operands[0], base->type);
    return at.base && address_base(memory_peek(query->state, &at)) == other->base;
}

/* What an iteration makes is newer than any pointer that the loop leaves alone. */
static bool is_newer(const LoopQuery *query, const Group *made, const Group *other)
{
    return is_iteration_local(query, made->base) && !other->object && !other->is_unstable;
}

/* As with the arms of a choice of pointers that took several tests. */
static bool exclude_each_other(const LoopQuery *query, const Group *a, const Group *b)
{
    Terms *terms = query->terms;
    const Group *groups[] = {a, b};
    Term *used[] = {terms->no, terms->no};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        for (unsigned j = 0; j < groups[i]->accesses->len; j++)
            used[i] = term_or(terms, used[i],
                              term_given(terms, ((const Access *)groups[i]->accesses->pdata[j])->event->guard,
                                         query->iteration->guard));
    return is_impossible(query, term_and(terms, used[0], second(query, used[1])), terms->yes);
}

static bool is_tree(const Group *group)
{
    for (unsigned i = 0; i < group->accesses->len; i++)
        if (((const Access *)group->accesses->pdata[i])->event->at.is_tree)
            return true;
    return false;
}

static bool lies_in_tree(const LoopQuery *query, const Group *group, const Group *tree)
{
    return is_tree(tree) && group->base && term_mentions(query->terms, group->base, tree->base);
}

/* The node whose link leads to the group's tree, or NULL. */
static const Term *parent_of(const Group *group)
{
    return is_tree(group) && !group->has_rows && group->base && group->base->kind == TERM_LOAD
               ? address_base(group->base->operands[0])
               : NULL;
}

/* A subtree and its parent, or two subtrees of one. The walk has assumed them apart, if it writes. */
static bool are_apart_in_tree(LoopQuery *query, const Group *group, const Group *other)
{
    const Term *parent = parent_of(group);
    if (!parent || (parent != other->base && parent != parent_of(other)))
        return false;
    if (parent == other->base)
        query_assume(query, ASSUME_TREE, group_name(query, other));
    return true;
}

/* Returns the name of the other group if the two are to be assumed apart. It may leave a doubt instead. */
static const char *check_pair(LoopQuery *query, GHashTable *provenances, const Group *group,
                              const Group *other)
{
    if (is_newer(query, group, other) || is_newer(query, other, group))
        return NULL;
    if (query->state->tasks_made > 0 &&
        (lies_in_tree(query, group, other) || lies_in_tree(query, other, group))) {
        doubt_pointer(query, other);
        return NULL;
    }
    if (query->state->tasks_made > 0 &&
        (are_apart_in_tree(query, group, other) || are_apart_in_tree(query, other, group)))
        return NULL;
    Overlap overlap = possible_overlap(query, group, other);
    if (overlap == OVERLAP_AT_LAST)
        query->verdict.asks_callers = query->verdict.rests_on_types = true;
    if (overlap == OVERLAP_AT_LAST && begins_within(query, group, other))
        doubt_pointer(query, group);
    if (overlap == OVERLAP_NONE || overlap == OVERLAP_AT_LAST)
        return NULL;
    bool is_nameless = other->is_unstable || is_iteration_local(query, other->base);
    if (overlap == OVERLAP_ANY && (is_nameless || is_iteration_local(query, group->base))) {
        doubt_pointer(query, other->object ? group : other);
        return NULL;
    }
    const char *name = is_nameless ? "data of another type" : group_name(query, other);
    if (!may_be_one(query, provenances, group, other))
        return name;
    if (!exclude_each_other(query, group, other))
        query_doubt(
            query, query->loop, REASON_MAY_DEPEND,
            query_printf(query, "%s and %s may be given the same object", group_name(query, group), name));
    return NULL;
}

typedef struct {
    LoopQuery *query;
    OverlapTaker *take;
    void *data;
    GHashTable *provenances;
} Search;

static bool goes_on(const Search *search, const Group *written, const Group *other)
{
    return search->query->verdict.kind == VERDICT_PARALLEL ||
           (search->take && search->take(search->data, written, other));
}

static bool check_written(const Search *search, unsigned at)
{
    LoopQuery *query = search->query;
    const Group *group = query->groups->pdata[at];
    if (group->is_unstable) {
        doubt_pointer(query, group);
        return goes_on(search, group, group);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < query->groups->len; i++) {
        const Group *other = query->groups->pdata[i];
        if (i == at || (other->is_written && i < at) ||
            (group->object && other->object && query->state->tasks_made == 0))
            continue;
        const char *name = check_pair(query, search->provenances, group, other);
        if (!goes_on(search, group, other))
            return false;
        if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, (void *)name);
    }
    if (group->has_rows && !owners_differ_by_address(group->base, query->target.depth))
        assume_rows_apart(query, group);
    if (!query->state->program->assumes_no_alias && names->len > 0) {
        GPtrArray *others = arena_list(query->state->program->arena);
        g_ptr_array_extend(others, names, NULL, NULL);
        query_assume_that(query,
                          (Assumption){ASSUME_NO_OVERLAP, group_name(query, group), others, group->has_rows});
    }
    return goes_on(search, group, group);
}

static void free_provenance(void *provenance)
{
    provenance_free(provenance);
}

void check_each_overlap(LoopQuery *query, OverlapTaker *take, void *data)
{
    g_autoptr(GHashTable) provenances = g_hash_table_new_full(NULL, NULL, NULL, free_provenance);
    Search search = {query, take, data, provenances};
    for (unsigned i = 0; i < query->groups->len && query->verdict.kind == VERDICT_PARALLEL; i++)
        if (((const Group *)query->groups->pdata[i])->is_written && !check_written(&search, i))
            return;
}

void check_overlaps(LoopQuery *query)
{
    check_each_overlap(query, NULL, NULL);
}
