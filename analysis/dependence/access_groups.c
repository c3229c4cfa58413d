#include "analysis/dependence/access_groups.h"

#include "analysis/dependence/known_entries.h"
#include "analysis/dependence/slices.h"
#include "analysis/dependence/verdict.h"
#include "analysis/memory/alias.h"

const Access *first_access(const Group *group, bool is_write)
{
    for (unsigned i = 0; i < group->accesses->len; i++)
        if (((const Access *)group->accesses->pdata[i])->is_write == is_write)
            return group->accesses->pdata[i];
    return NULL;
}

bool is_iteration_local(const LoopQuery *query, const Term *base)
{
    return base_object(base) && base->depth >= query->target.depth && !query->is_one_iteration;
}

bool is_written_in_loop(const LoopQuery *query, const Location *at, unsigned before)
{
    const GPtrArray *events = query->target.events;
    Location anytime = *at;
    if (at->base)
        anytime.address = term_add(
            query->terms, at->base,
            term_copy(query->terms, location_offset(query->state, at), query->target.depth, SIDE_SECOND));
    for (unsigned i = 0; i < MIN(events->len, before); i++) {
        const Event *event = events->pdata[i];
        if (event->kind == EVENT_WRITE &&
            relation(query->state, &anytime, &event->at, true) != RELATION_APART)
            return true;
    }
    return false;
}

bool is_stable_pointer(const LoopQuery *query, Term *base)
{
    if (!base || base->depth < query->target.depth)
        return base != NULL;
    if (base->kind != TERM_LOAD || !base->iteration)
        return false;
    if (g_hash_table_contains(query->settled, base))
        return true;
    Location entry = location_at(query->state, base->operands[0], base->type);
    return is_stable_pointer(query, entry.base) && !is_written_in_loop(query, &entry, G_MAXUINT) &&
           g_hash_table_add(query->settled, base);
}

/* Whether the first or last iteration of a loop breaks the bound for sure. Such code is undefined, but it
 * runs as if the rows of its array were one, so the bound is not relied on. */
static bool is_broken(const LoopQuery *query, const Event *event, Term *bound)
{
    Terms *terms = query->terms;
    bool is_kept = true;
    if (event->iteration && g_hash_table_lookup(query->settled, bound) == event->iteration)
        return false;
    for (const Iteration *iteration = event->iteration; iteration && bound->depth > 0;
         iteration = iteration->outer) {
        Term *ends[] = {iteration->first, iteration->last};
        for (size_t i = 0; i < G_N_ELEMENTS(ends) && iteration->depth <= bound->depth; i++) {
            Term *there = ends[i] ? term_replace(terms, bound, iteration->counter, ends[i]) : bound;
            if (there == terms->no &&
                term_replace(terms, event->guard, iteration->counter, ends[i]) != terms->no)
                return true;
            is_kept &= there != terms->no;
        }
    }
    if (is_kept && bound != terms->no)
        g_hash_table_insert(query->settled, bound, (void *)event->iteration);
    return bound == terms->no;
}

static void add_bounds(const LoopQuery *query, Access *access, const Subscript *subscript)
{
    Terms *terms = query->terms;
    for (; subscript; subscript = subscript->outer) {
        if (!subscript->extent)
            continue;
        Term *sides[] = {term_at_most(terms, terms->no, subscript->index),
                         term_less(terms, subscript->index, subscript->extent)};
        for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
            if (sides[i] != terms->yes && is_broken(query, access->event, sides[i]))
                access->is_in_bounds = false;
            else
                access->bounds = term_and(terms, access->bounds, sides[i]);
        }
    }
}

static void add_argument_bounds(const LoopQuery *query, Access *access, const GPtrArray *subscripts)
{
    for (unsigned i = 0; subscripts && i < subscripts->len; i++)
        add_bounds(query, access, subscripts->pdata[i]);
}

/* A TermRule: of `c ? a : b`, an access that only happens if `c` holds has `a`. */
static Term *chosen_arm(Terms *terms, Term *term, void *guard)
{
    if (term->pieces <= 1)
        return term;
    Term *holds =
        term->kind == TERM_SELECT && term->value == 0 ? term_given(terms, term->operands[0], guard) : NULL;
    if (holds && term_given(terms, term_not(terms, term->operands[0]), guard) == terms->yes)
        holds = terms->no;
    return holds && holds->kind == TERM_CONSTANT
               ? term_rewrite(terms, term->operands[holds == terms->yes ? 1 : 2], chosen_arm, guard)
               : NULL;
}

static void complete_access(const LoopQuery *query, Access *access)
{
    const Event *event = access->event;
    access->guard = term_given(query->terms, event->guard, query->iteration->entry);
    access->bounds = query->terms->yes;
    access->is_in_bounds = true;
    add_bounds(query, access, event->at.subscripts);
    add_argument_bounds(query, access, event->subscripts);
    for (const Frame *frame = event->frame; frame != query->target.frame; frame = frame->caller)
        add_argument_bounds(query, access, frame->subscripts);
    if (access->offset)
        access->offset = term_rewrite(query->terms, access->offset, chosen_arm, event->guard);
    access->offset = with_known_entries(query, access, access->offset);
    access->rests_on_data =
        access->offset && term_find(query->terms, access->offset, is_varying_entry, query);
    for (const Iteration *inner = event->iteration;
         access->offset && inner && inner->depth > query->target.depth; inner = inner->outer)
        access->rests_on_data |= is_varying_entry(inner->first, query);
}

bool access_repeats(const Access *a, const Access *b)
{
    const Event *x = a->event, *y = b->event;
    return x->at.address == y->at.address && x->kind == y->kind && x->guard == y->guard &&
           x->at.size == y->at.size && x->at.type == y->at.type && x->at.is_punned == y->at.is_punned &&
           a->bounds == b->bounds && x->sync.scope == y->sync.scope && x->sync.held == y->sync.held &&
           x->sync.barriers == y->sync.barriers && x->sync.last_barrier == y->sync.last_barrier;
}

static bool is_threadprivate(const Object *object)
{
    return object && object->variable && object->variable->is_thread_local;
}

/* A repeat that lies further back only costs a second look. */
enum { MAX_COMPARED = 1024 };

static void complete_group(const LoopQuery *query, Group *group)
{
    bool is_judged = (group->is_written && !is_iteration_local(query, group->base)) ||
                     (group->object && group->object->owner) ||
                     (group->is_written && is_threadprivate(group->object));
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();

    for (unsigned i = 0; i < group->accesses->len; i++) {
        Access *access = group->accesses->pdata[i];
        if (is_judged)
            complete_access(query, access);
        for (unsigned j = distinct->len - MIN(distinct->len, MAX_COMPARED);
             j < distinct->len && !access->is_repeat; j++)
            access->is_repeat = access_repeats(access, distinct->pdata[j]);
        if (access->is_repeat)
            continue;
        access->slice = is_judged && group->is_written ? access_slice(query, access) : NULL;
        g_ptr_array_add(distinct, access);
        Term *base = access->event->at.base;
        group->has_rows |=
            !group->object && base && (base != group->base || base->depth >= query->target.depth);
        group->is_unstable |= !group->object && !is_stable_pointer(query, base);
    }
}

/* Pointers that may come from one entry of a table go together. */
static bool belongs(const LoopQuery *query, const Group *group, Term *base)
{
    for (unsigned i = 0; i < group->accesses->len && base && base->kind == TERM_LOAD && group->base &&
                         group->base->kind == TERM_LOAD;
         i++) {
        const Access *access = group->accesses->pdata[i];
        if ((i == 0 || access->event->at.base != group->base) &&
            bases_are_related(query->state, access->event->at.base, base))
            return true;
    }
    return group->base == base;
}

static int compare_accesses(const void *left, const void *right)
{
    return (int)(*(Access *const *)left)->event->order - (int)(*(Access *const *)right)->event->order;
}

/* The group for a base. Groups that it connects become one. */
static Group *group_for(LoopQuery *query, Term *base, GHashTable *known)
{
    Group *found = g_hash_table_lookup(known, base);
    if (found && found->accesses)
        return found;
    found = NULL;
    for (unsigned i = 0; i < query->groups->len; i++) {
        Group *group = query->groups->pdata[i];
        if (!belongs(query, group, base))
            continue;
        if (!found) {
            found = group;
            continue;
        }
        g_ptr_array_extend(found->accesses, g_steal_pointer(&group->accesses), NULL, NULL);
        g_ptr_array_sort(found->accesses, compare_accesses);
        found->is_written |= group->is_written;
        found->is_discarded |= group->is_discarded;
        g_ptr_array_remove_index(query->groups, i--);
    }
    if (!found) {
        found = ARENA_NEW(query->state->arena, Group, 1);
        *found =
            (Group){.base = base, .object = base_object(base), .accesses = arena_list(query->state->arena)};
        g_ptr_array_add(query->groups, found);
    }
    g_hash_table_insert(known, base, found);
    return found;
}

void gather_groups(LoopQuery *query)
{
    gather_groups_of(query, query->target.events);
}

void gather_groups_of(LoopQuery *query, const GPtrArray *events)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const Object *object = base_object(event->at.base);
        if ((event->kind != EVENT_READ && event->kind != EVENT_WRITE) ||
            (is_iteration_local(query, event->at.base) && !object->is_exposed &&
             !((object->owner || is_threadprivate(object)) && query->target.team)))
            continue;
        Access *access = ARENA_NEW(query->state->arena, Access, 1);
        access->event = event;
        access->is_write = event->kind == EVENT_WRITE;
        access->offset = event->at.address ? location_offset(query->state, &event->at) : NULL;
        Wide unit = access->offset ? sum_divisor(access->offset) : G_MAXINT64;
        access->unit =
            unit <= G_MAXUINT32 && ABS(sum_constant(access->offset)) <= G_MAXUINT32 ? (int64_t)unit : -1;
        Group *group = group_for(query, event->at.base, known);
        group->is_written |= access->is_write;
        group->is_discarded |= access->event->is_discard;
        g_ptr_array_add(group->accesses, access);
    }
    for (unsigned i = 0; i < query->groups->len; i++)
        complete_group(query, query->groups->pdata[i]);
}

static bool is_declaration_of(const Node *node, const void *variable)
{
    return node->kind == NODE_DECLARE && node->variable == variable;
}

/* An `extern` declaration in a block need not be the one that the variable names. */
static bool is_declared_in(const Node *root, const Variable *variable)
{
    if (variable_is_local(variable))
        return variable->declaration && node_contains(root, variable->declaration);
    return node_find(root, is_declaration_of, variable);
}

/* Where the loop takes a variable's address and stores what can hold one, a copy's would dangle. */
static bool leaves_address(const LoopQuery *query, const Group *group)
{
    const GPtrArray *events = query->target.events;
    for (unsigned i = 0; i < events->len && g_hash_table_contains(query->target.escaped, group->object);
         i++) {
        const Event *event = events->pdata[i];
        const Type *type = event->at.type;
        bool holds_address = !type || (type->kind != TYPE_FLOAT && type->size >= type_address.size);
        if (event->kind == EVENT_WRITE && holds_address && event->at.base != group->base &&
            !is_iteration_local(query, event->at.base))
            return true;
    }
    return false;
}

const Variable *named_variable(const LoopQuery *query, const Group *group)
{
    const Variable *variable = group->object ? group->object->variable : NULL;
    if (!variable || leaves_address(query, group) ||
        is_declared_in(query->counter ? query->loop->children[LOOP_BODY] : query->loop, variable))
        return NULL;
    for (unsigned i = 0; i < group->accesses->len; i++)
        if (!((const Access *)group->accesses->pdata[i])->event->at.is_named)
            return NULL;
    return variable;
}

typedef struct {
    const LoopQuery *query;
    const Variable *variable;
} Naming;

/* A default argument and a member's initialiser stand elsewhere, and a name may have its scope before it. */
static bool is_named_otherwise(const Node *node, const void *data)
{
    const Naming *naming = data;
    const Node *loop = naming->query->loop;
    if (node->kind != NODE_VARIABLE || node->variable != naming->variable)
        return false;
    return node->place.file != loop->place.file || node->place.offset < loop->place.offset ||
           node->place.offset >= loop->end ||
           !g_str_equal(query_code(naming->query, node), node->variable->name);
}

bool clause_can_name(const LoopQuery *query, const Variable *variable)
{
    return !query->state->program->is_cxx ||
           (!variable->is_hidden &&
            (variable_is_local(variable) ||
             !node_find(query->loop, is_named_otherwise, &(Naming){query, variable})));
}

const Variable *clause_variable(const LoopQuery *query, const Group *group)
{
    const Variable *variable =
        g_hash_table_contains(query->target.escaped, group->object) ? NULL : named_variable(query, group);
    /* Constructors would make the copies, and a class has no reduction of OpenMP's own. */
    bool is_class = variable && query->state->program->is_cxx &&
                    (variable->type->is_constructed || variable->type->kind == TYPE_OTHER ||
                     !clause_can_name(query, variable));
    return is_class ? NULL : variable;
}
