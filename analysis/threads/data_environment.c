#include "analysis/threads/data_environment.h"

#include "analysis/facts/liveness.h"
#include "analysis/memory/access.h"
#include "analysis/threads/locks.h"
#include "analysis/threads/mappings.h"
#include "analysis/threads/reduction_parts.h"
#include "frontend/ast/operand.h"

/* All the bytes of an object, as an access by its name. */
static Location whole(State *state, const Object *object)
{
    const Type *type = object->variable->type;
    Location at = location_of_object(state, object, type);
    at.is_volatile = false;
    at.is_named =
        state->target && state->target->frame == state->frame && at.address->depth < state->target->depth;
    at.type = type->kind == TYPE_ARRAY ? NULL : type;
    return at;
}

static bool is_copied(const Scope *scope, const Variable *variable)
{
    for (unsigned i = 0; i < scope->copies->len; i++)
        if (((const Object *)scope->copies->pdata[i])->variable == variable)
            return true;
    return false;
}

/* A section that a pointer leads to is copied, and the pointer made to lead to the copy. */
static Term *copy_pointee(State *state, Object *pointer)
{
    Object *section = copy_new(state, pointer->variable, state_depth(state));
    section->is_exposed = true;
    section->variable = NULL;
    section->sharing = SHARING_REDUCTION;
    section->owner = pointer->owner;
    section->item = pointer->item;
    pointer->sharing = SHARING_FIRSTPRIVATE;
    return section->address;
}

/* A task's copies get their values as it is generated (OpenMP 5.2, 5.4.4). */
static Term *capture(State *state, const Scope *scope, const Location *from, const Node *name)
{
    const Scope *own = state->scope, *reader = scope->task ? scope->outer : own;
    if (reader && (scope->directive->constructs & OMP_TARGET) && reader->outer && reader->outer->task &&
        reader->outer->directive->index == scope->directive->index)
        reader = reader->outer->outer;
    state->scope = reader;
    Term *value = access_read(state, from, name);
    state->scope = own;
    return value;
}

/* In a loop, a reduction's copy begins like the original, so that the loop can be compared with its
 * sequential self. */
static void add_copy(State *state, Scope *scope, const Node *name, Sharing sharing, const Item *item)
{
    const Variable *variable = name->variable;
    Object *original = object_of_variable(state, variable);
    Object *copy = copy_new(state, variable, state_depth(state));
    Location from = whole(state, original);
    copy->original = original;
    copy->owner = scope->directive;
    copy->item = item;
    copy->sharing = sharing;
    Term *value = NULL;
    if (sharing == SHARING_FIRSTPRIVATE || sharing == SHARING_LINEAR)
        value = capture(state, scope, &from, name);
    else if (sharing == SHARING_REDUCTION && variable->type->kind == TYPE_POINTER && item->rank > 0)
        value = copy_pointee(state, copy);
    else if (sharing == SHARING_REDUCTION && (scope->directive->constructs & OMP_ANY_LOOP) &&
             item->clause->name != OMPC_IN_REDUCTION)
        value = memory_peek(state, &from);
    Location to = whole(state, copy);
    to.is_named = false;
    if (value && sharing != SHARING_REDUCTION)
        access_write(state, &to, variable->type->kind == TYPE_ARRAY ? NULL : value, name);
    else
        memory_put(state, &to, variable->type->kind == TYPE_ARRAY ? NULL : value);
    g_ptr_array_add(scope->copies, copy);
    g_hash_table_insert(state->frame->objects, (void *)variable, copy);
}

static void copy_in(State *state, const Item *item)
{
    Team *team = state->team;
    state->team = team->outer;
    Location from = whole(state, object_of_variable(state, item->node->variable));
    state->team = team;
    Location to = whole(state, object_of_variable(state, item->node->variable));
    memory_put(state, &to, from.type ? memory_peek(state, &from) : NULL);
}

/* A construct that is right leaves in the original what the sequential code would. So to the query about one
 * around it, a copy that goes back to the original is the original. */
static bool stays_in_place(const State *state, const Scope *scope, const Item *item)
{
    const Directive *directive = scope->directive;
    Sharing sharing = item->clause->sharing;
    bool goes_back = sharing == SHARING_REDUCTION || sharing == SHARING_LINEAR ||
                     directive_item(directive, item->node->variable, SHARING_LASTPRIVATE);
    const Target *target = state->target;
    const Team *team = directive->constructs == OMP_SCOPE ? state->team : scope->team;
    return goes_back && target &&
           !(target->team && (team == target->team || directive == target->team->directive));
}

static void copy_item(State *state, Scope *scope, const Item *item)
{
    const Variable *variable = item->node->variable;
    Sharing sharing = item->clause->sharing;
    if (sharing == SHARING_COPYIN && state->team && variable->is_thread_local)
        copy_in(state, item);
    if (item->clause->name == OMPC_IN_REDUCTION) {
        join_reduction(state, scope, item);
        sharing = SHARING_REDUCTION;
    }
    if (sharing < SHARING_PRIVATE || sharing > SHARING_REDUCTION || is_copied(scope, variable) ||
        stays_in_place(state, scope, item))
        return;
    if (item->is_member ||
        (item->rank > 1 && variable->type->element && variable->type->element->kind == TYPE_POINTER))
        record_obstacle(state, item->node, REASON_UNMODELLED_CONSTRUCT, "a copy of `%s` is not modelled",
                        item->text);
    else
        add_copy(state, scope, item->node,
                 directive_item(scope->directive, variable, SHARING_FIRSTPRIVATE) ? SHARING_FIRSTPRIVATE
                                                                                  : sharing,
                 item);
}

static bool is_listed(const Directive *directive, const Variable *variable)
{
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if (item->node->variable == variable &&
            (item->clause->sharing != SHARING_NONE || item->clause->name == OMPC_IN_REDUCTION))
            return true;
    }
    return false;
}

/* What a variable that no clause names is in this construct (2.19.1.1). */
static Sharing implicit_sharing(State *state, const Scope *scope, const Variable *variable)
{
    const Directive *directive = scope->directive;
    const DirectiveClause *rule = directive_clause(directive, OMPC_DEFAULT);
    if (rule)
        return (rule->modifiers & MOD_PRIVATE)        ? SHARING_PRIVATE
               : (rule->modifiers & MOD_FIRSTPRIVATE) ? SHARING_FIRSTPRIVATE
                                                      : SHARING_SHARED;
    const Team *team = state->team;
    while (team && team->kind == OMP_TASKLOOP)
        team = team->outer;
    const Object *object = object_of_variable(state, variable);
    bool is_own = object->is_automatic && (!team || object->address->depth >= team->iteration->depth);
    for (const Scope *outer = scope->outer; outer;
         outer = outer->outer) /* what is mapped to a device is shared there */
        is_own &= outer->directive->constructs != OMP_TARGET || object->birth > outer->time ||
                  is_copied_to_device(outer->directive, variable);
    return is_own ? SHARING_FIRSTPRIVATE : SHARING_SHARED;
}

static void copy_implicitly(State *state, Scope *scope, const Node *node)
{
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    if (variable && !variable->is_thread_local && !is_copied(scope, variable) &&
        !is_listed(scope->directive, variable) &&
        !(variable->declaration && node_contains(scope->directive->statement, variable->declaration))) {
        Sharing sharing = implicit_sharing(state, scope, variable);
        if (sharing != SHARING_SHARED)
            add_copy(state, scope, node, sharing, NULL);
    }
    const Directive *inner = node == scope->directive->statement ? scope->directive->inner : node->directive;
    for (; inner; inner = inner->inner)
        for (unsigned i = 0; i < inner->operands->len; i++)
            copy_implicitly(state, scope, ((const Operand *)inner->operands->pdata[i])->code);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            copy_implicitly(state, scope, node->children[i]);
}

/* One that the region only reads needs no copy, unless the host goes on meanwhile. */
static void copy_changed(State *state, Scope *scope, const Node *node)
{
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    if (variable && !variable->is_thread_local && (scope->task || node_changes(node, variable)) &&
        !is_copied(scope, variable) && is_copied_to_device(scope->directive, variable) &&
        !is_privatized(node, variable) &&
        !(variable->declaration && node_contains(scope->directive->statement, variable->declaration)))
        add_copy(state, scope, node, SHARING_FIRSTPRIVATE, NULL);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            copy_changed(state, scope, node->children[i]);
}

void make_target_copies(State *state, Scope *scope)
{
    copy_changed(state, scope, scope->directive->statement);
}

static const Node *counter_name(const Node *loop)
{
    const Node *start = loop->children[LOOP_START] ? node_unwrapped(loop->children[LOOP_START]) : NULL;
    const Node *name = start && start->kind == NODE_ASSIGN ? node_unwrapped(start->children[0]) : NULL;
    return name && name->kind == NODE_VARIABLE ? name : NULL;
}

void make_copies(State *state, Scope *scope)
{
    const Directive *directive = scope->directive;
    const DirectiveClause *rule = directive_clause(directive, OMPC_DEFAULT);
    for (unsigned level = 0; associated_loop(directive, level); level++) {
        const Node *name = counter_name(associated_loop(directive, level));
        if (name)
            add_copy(state, scope, name, SHARING_PRIVATE, NULL);
    }
    for (unsigned i = 0; i < directive->items->len; i++)
        copy_item(state, scope, directive->items->pdata[i]);
    if ((directive->constructs & (OMP_TASK | OMP_TASKLOOP)) ||
        (rule && (rule->modifiers & (MOD_PRIVATE | MOD_FIRSTPRIVATE))))
        copy_implicitly(state, scope, directive->statement);
}

const Node *copy_goes_back(const Object *copy)
{
    const Directive *directive = copy->owner;
    for (Sharing sharing = SHARING_LASTPRIVATE; sharing <= SHARING_REDUCTION; sharing++)
        if (directive_item(directive, copy->variable, sharing))
            return directive_item(directive, copy->variable, sharing)->node;
    bool keeps_counters = (directive->constructs & (OMP_SIMD | OMP_LOOP)) &&
                          !directive_item(directive, copy->variable, SHARING_PRIVATE);
    for (unsigned level = 0; keeps_counters && directive_loop(directive, level); level++)
        if (loop_counter(directive_loop(directive, level)) == copy->variable)
            return counter_name(directive_loop(directive, level));
    return NULL;
}

static void write_back(State *state, const Object *copy, const Node *name)
{
    Location to = whole(state, copy->original);
    if (!directive_item(copy->owner, copy->variable, SHARING_REDUCTION)) {
        access_write(state, &to, NULL, name);
        return;
    }
    if (copy->sharing != SHARING_REDUCTION) {
        to = location_spread(location_at(state, memory_peek(state, &to), NULL));
        to.high = UNBOUNDED;
    }
    to.size = copy->item->rank > 0 ? -1 : to.size;
    acquire(state, LOCK_REDUCTION, state->terms->no, copy->item->clause);
    access_may_write(state, &to, false, name);
    release(state, LOCK_REDUCTION, state->terms->no, name);
}

void drop_copies(State *state, const Scope *scope)
{
    for (unsigned i = scope->copies->len; i-- > 0;) {
        const Object *copy = scope->copies->pdata[i];
        g_hash_table_insert(state->frame->objects, (void *)copy->variable, copy->original);
        if (!variable_is_local(copy->variable) && !copy->original->owner)
            g_hash_table_remove(state->frame->objects, copy->variable);
        if (copy_goes_back(copy))
            write_back(state, copy, copy_goes_back(copy));
    }
}

void broadcast_copies(State *state, const Directive *directive)
{
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if (item->clause->sharing != SHARING_COPYPRIVATE)
            continue;
        Location to = whole(state, object_of_variable(state, item->node->variable));
        bool is_outside_loops = state->team && state->iteration == state->team->iteration;
        Term *value = term_intern(state->terms, (Term){.kind = TERM_OPAQUE,
                                                       .type = to.type,
                                                       .value = ++state->clock,
                                                       .depth = state_depth(state) - is_outside_loops});
        if (to.address->depth >= (state->team ? state->team->iteration->depth : 0))
            access_write(state, &to, value, item->node);
    }
}
