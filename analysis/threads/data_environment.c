#include "analysis/threads/data_environment.h"

#include "analysis/memory/access.h"
#include "analysis/threads/locks.h"

/* All the bytes of an object, as an access by its name. */
static Location whole(Machine *machine, const Object *object)
{
    const Type *type = object->variable->type;
    Location at = location_of_object(machine, object, type);
    at.is_volatile = false;
    at.is_named = machine->target && machine->target->frame == machine->frame &&
                  at.address->depth < machine->target->depth;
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
static Term *copy_pointee(Machine *machine, Object *pointer)
{
    Object *section = copy_new(machine, pointer->variable, machine_depth(machine));
    section->is_exposed = true;
    section->variable = NULL;
    section->sharing = SHARING_REDUCTION;
    section->owner = pointer->owner;
    section->item = pointer->item;
    pointer->sharing = SHARING_FIRSTPRIVATE;
    return section->address;
}

/* In a loop, a reduction's copy begins like the original, so that the loop can be compared with its
 * sequential self. */
static void add_copy(Machine *machine, Scope *scope, const Node *name, Sharing sharing, const Item *item)
{
    const Variable *variable = name->variable;
    Object *original = object_of_variable(machine, variable);
    Object *copy = copy_new(machine, variable, machine_depth(machine));
    Location from = whole(machine, original);
    copy->original = original;
    copy->owner = scope->directive;
    copy->item = item;
    copy->sharing = sharing;
    Term *value = NULL;
    if (sharing == SHARING_FIRSTPRIVATE || sharing == SHARING_LINEAR)
        value = access_read(machine, &from, name);
    else if (sharing == SHARING_REDUCTION && variable->type->kind == TYPE_POINTER && item->rank > 0)
        value = copy_pointee(machine, copy);
    else if (sharing == SHARING_REDUCTION && (scope->directive->constructs & OMP_ANY_LOOP))
        value = memory_peek(machine, &from);
    Location to = whole(machine, copy);
    to.is_named = false;
    if (value && sharing != SHARING_REDUCTION)
        access_write(machine, &to, variable->type->kind == TYPE_ARRAY ? NULL : value, name);
    else
        memory_put(machine, &to, variable->type->kind == TYPE_ARRAY ? NULL : value);
    g_ptr_array_add(scope->copies, copy);
    g_hash_table_insert(machine->frame->objects, (void *)variable, copy);
}

static void copy_in(Machine *machine, const Item *item)
{
    Team *team = machine->team;
    machine->team = team->outer;
    Location from = whole(machine, object_of_variable(machine, item->node->variable));
    machine->team = team;
    Location to = whole(machine, object_of_variable(machine, item->node->variable));
    memory_put(machine, &to, from.type ? memory_peek(machine, &from) : NULL);
}

/* A construct that is right leaves in the original what the sequential code would. So to the trial of one
 * around it, a copy that goes back to the original is the original. */
static bool stays_in_place(const Machine *machine, const Scope *scope, const Item *item)
{
    const Directive *directive = scope->directive;
    Sharing sharing = item->clause->sharing;
    bool goes_back = sharing == SHARING_REDUCTION || sharing == SHARING_LINEAR ||
                     directive_item(directive, item->node->variable, SHARING_LASTPRIVATE);
    const Target *target = machine->target;
    return goes_back && target &&
           !(target->team && (scope->team == target->team || directive == target->team->directive));
}

static void copy_item(Machine *machine, Scope *scope, const Item *item)
{
    const Variable *variable = item->node->variable;
    Sharing sharing = item->clause->sharing;
    if (sharing == SHARING_COPYIN && machine->team && variable->is_thread_local)
        copy_in(machine, item);
    if (sharing < SHARING_PRIVATE || sharing > SHARING_REDUCTION || is_copied(scope, variable) ||
        stays_in_place(machine, scope, item))
        return;
    if (item->is_member ||
        (item->rank > 1 && variable->type->element && variable->type->element->kind == TYPE_POINTER))
        record_obstacle(machine, item->node, REASON_UNMODELLED_CONSTRUCT, "a copy of `%s` is not modelled",
                        item->text);
    else
        add_copy(machine, scope, item->node,
                 directive_item(scope->directive, variable, SHARING_FIRSTPRIVATE) ? SHARING_FIRSTPRIVATE
                                                                                  : sharing,
                 item);
}

static bool is_listed(const Directive *directive, const Variable *variable)
{
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if (item->node->variable == variable &&
            (item->clause->sharing != SHARING_NONE || g_str_equal(item->clause->name, "in_reduction")))
            return true;
    }
    return false;
}

/* What a variable that no clause names is in this construct (2.19.1.1). */
static Sharing implicit_sharing(Machine *machine, const Scope *scope, const Variable *variable)
{
    const Directive *directive = scope->directive;
    const DirectiveClause *rule = directive_clause(directive, "default");
    if (rule)
        return g_str_equal(rule->argument, "private")        ? SHARING_PRIVATE
               : g_str_equal(rule->argument, "firstprivate") ? SHARING_FIRSTPRIVATE
                                                             : SHARING_SHARED;
    const Team *team = machine->team;
    while (team && team->kind == OMP_TASKLOOP)
        team = team->outer;
    const Object *object = object_of_variable(machine, variable);
    bool is_own = object->is_automatic && (!team || object->address->depth >= team->run->depth);
    return is_own ? SHARING_FIRSTPRIVATE : SHARING_SHARED;
}

static void copy_implicitly(Machine *machine, Scope *scope, const Node *node)
{
    const Variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
    if (variable && !variable->is_thread_local && !is_copied(scope, variable) &&
        !is_listed(scope->directive, variable) &&
        !(variable->declaration && node_contains(scope->directive->statement, variable->declaration))) {
        Sharing sharing = implicit_sharing(machine, scope, variable);
        if (sharing != SHARING_SHARED)
            add_copy(machine, scope, node, sharing, NULL);
    }
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            copy_implicitly(machine, scope, node->children[i]);
}

static const Node *counter_name(const Node *loop)
{
    const Node *start = loop->children[LOOP_START] ? node_unwrapped(loop->children[LOOP_START]) : NULL;
    const Node *name = start && start->kind == NODE_ASSIGN ? node_unwrapped(start->children[0]) : NULL;
    return name && name->kind == NODE_VARIABLE ? name : NULL;
}

void make_copies(Machine *machine, Scope *scope)
{
    const Directive *directive = scope->directive;
    const DirectiveClause *rule = directive_clause(directive, "default");
    for (unsigned level = 0; directive_loop(directive, level); level++) {
        const Node *name = counter_name(directive_loop(directive, level));
        if (name)
            add_copy(machine, scope, name, SHARING_PRIVATE, NULL);
    }
    for (unsigned i = 0; i < directive->items->len; i++)
        copy_item(machine, scope, directive->items->pdata[i]);
    if ((directive->constructs & (OMP_TASK | OMP_TASKLOOP)) ||
        (rule && g_str_has_suffix(rule->argument, "private")))
        copy_implicitly(machine, scope, directive->statement);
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

static void write_back(Machine *machine, const Object *copy, const Node *name)
{
    Location to = whole(machine, copy->original);
    if (!directive_item(copy->owner, copy->variable, SHARING_REDUCTION)) {
        access_write(machine, &to, NULL, name);
        return;
    }
    if (copy->sharing != SHARING_REDUCTION) {
        to = location_spread(location_at(machine, memory_peek(machine, &to), NULL));
        to.high = UNBOUNDED;
    }
    to.size = copy->item->rank > 0 ? -1 : to.size;
    acquire(machine, HOLD_REDUCTION, machine->terms->no, NULL);
    access_may_write(machine, &to, false, name);
    release(machine, HOLD_REDUCTION, machine->terms->no, name);
}

void drop_copies(Machine *machine, const Scope *scope)
{
    for (unsigned i = scope->copies->len; i-- > 0;) {
        const Object *copy = scope->copies->pdata[i];
        g_hash_table_insert(machine->frame->objects, (void *)copy->variable, copy->original);
        if (!variable_is_local(copy->variable) && !copy->original->owner)
            g_hash_table_remove(machine->frame->objects, copy->variable);
        if (copy_goes_back(copy))
            write_back(machine, copy, copy_goes_back(copy));
    }
}

void broadcast_copies(Machine *machine, const Directive *directive)
{
    for (unsigned i = 0; i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if (item->clause->sharing != SHARING_COPYPRIVATE)
            continue;
        Location to = whole(machine, object_of_variable(machine, item->node->variable));
        bool is_outside_loops = machine->team && machine->run == machine->team->run;
        Term *value = term_intern(machine->terms, (Term){.kind = TERM_OPAQUE,
                                                         .type = to.type,
                                                         .value = ++machine->clock,
                                                         .depth = machine_depth(machine) - is_outside_loops});
        if (to.address->depth >= (machine->team ? machine->team->run->depth : 0))
            access_write(machine, &to, value, item->node);
    }
}
