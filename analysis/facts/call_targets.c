/* A holder is a variable with all its elements, one member of all records of a type, a function's result, or
 * all that is reached through a pointer to such pointers. */
#include "analysis/facts/call_targets.h"

#include "frontend/ast/operand.h"
#include "frontend/ast/overlay.h"

enum { MAX_TARGETS = 16 };

/* What else may stand among a holder's sources. */
static const char behind_pointers, unknown_origin;

struct TargetFlows {
    GHashTable *values;   /* holder -> list of Node: what is stored in it */
    GHashTable *sources;  /* holder -> list of the holders that it may be written as */
    GHashTable *answers;  /* Node -> CallTargets, or NULL */
    GHashTable *compared; /* Function: the code tests whether a pointer leads to it */
    GHashTable *overlaid; /* the interned names of records that are written as another type */
    GPtrArray *indirect;  /* Node: the calls through pointers */
};

static const Type *innermost(const Type *type)
{
    return type->kind == TYPE_ARRAY ? innermost(type->element) : type;
}

/* Programs also keep functions in `void *`. */
static bool may_hold_function(const Type *type)
{
    type = type ? innermost(type) : NULL;
    return points_to_function(type) ||
           (type && type->kind == TYPE_POINTER && type->element->kind == TYPE_VOID);
}

static const void *holder_of_member(const Field *field)
{
    g_autofree char *name = field_key(field);
    return g_intern_string(name);
}

static const Variable *storage_of(const Variable *variable)
{
    return variable->alias_of ? variable->alias_of : variable;
}

/* The array that an element lies in, or the lvalue itself. */
static const Node *whole_of(const Node *lvalue)
{
    lvalue = node_unwrapped(lvalue);
    for (unsigned i = 0; (lvalue->kind == NODE_INDEX || lvalue->op == OP_DEREFERENCE) && i < lvalue->count;
         i++)
        if (lvalue->children[i]->type->kind == TYPE_ARRAY)
            return whole_of(lvalue->children[i]);
    return lvalue;
}

static const void *holder_of(const Node *lvalue)
{
    lvalue = whole_of(lvalue);
    if (lvalue->kind == NODE_VARIABLE)
        return storage_of(lvalue->variable);
    return lvalue->kind == NODE_MEMBER ? holder_of_member(lvalue->field) : &behind_pointers;
}

static void add_to(Usage *usage, GHashTable *table, const void *holder, const void *item)
{
    GPtrArray *list = g_hash_table_lookup(table, holder);
    if (!list) {
        list = arena_list(usage->arena);
        g_hash_table_insert(table, (void *)holder, list);
    }
    g_ptr_array_add(list, (void *)item);
}

static void add_value(Usage *usage, const void *holder, const Node *value)
{
    add_to(usage, usage->target_flows->values, holder, value);
}

static void add_source(Usage *usage, const void *holder, const void *source)
{
    add_to(usage, usage->target_flows->sources, holder, source);
}

/* An item whose member is not known may be any member's. */
static void add_initial(Usage *usage, const void *holder, const Node *value)
{
    if (value->kind != NODE_LIST) {
        if (may_hold_function(value->type) || value->type->kind == TYPE_FUNCTION)
            add_value(usage, holder, value);
        return;
    }
    bool has_members = innermost(value->type)->kind == TYPE_RECORD;
    for (unsigned i = 0; i < value->count; i++) {
        const Node *item = value->children[i];
        const void *own = item->initialised ? holder_of_member(item->initialised)
                          : has_members     ? &unknown_origin
                                            : holder;
        add_initial(usage, own, item_value(item));
    }
}

static void add_arguments(Usage *usage, const Node *call, const Function *callee)
{
    for (unsigned i = 0; callee && i < callee->parameters->len; i++) {
        const Variable *parameter = callee->parameters->pdata[i];
        if (may_hold_function(parameter->type) && i + 1 < call->count)
            add_value(usage, parameter, call->children[i + 1]);
    }
}

static void add_call(Usage *usage, const Node *call)
{
    const Function *callee = callee_of(call);
    if (!callee)
        g_ptr_array_add(usage->target_flows->indirect, (void *)call);
    add_arguments(usage, call, callee);
    for (unsigned i = 0; callee && callee->variants && i < callee->variants->len; i++)
        add_arguments(usage, call, callee->variants->pdata[i]);
}

/* Whether an address keeps its type, and goes to no function that is out of sight. */
static bool stays_in_sight(const Node *address)
{
    const Node *user = address->parent;
    for (; user->kind == NODE_PAREN || user->kind == NODE_CAST || user->kind == NODE_BINARY;
         user = user->parent)
        if (user->kind == NODE_CAST &&
            !(user->type->element && points_to_function(innermost(user->type->element))))
            return false;
    return user->kind != NODE_OPAQUE &&
           (user->kind != NODE_CALL || (callee_of(user) && callee_of(user)->body));
}

static bool is_cleared(const Node *address)
{
    const Node *user = address->parent;
    while (user->kind == NODE_PAREN || user->kind == NODE_CAST)
        user = user->parent;
    const Function *callee = user->kind == NODE_CALL ? callee_of(user) : NULL;
    return callee && !callee->body && g_str_has_suffix(callee->name, "memset");
}

/* A holder whose address is taken is read and written through pointers as well. */
static void add_address(Usage *usage, const Node *name)
{
    const Node *whole = lvalue_extent(name), *user = whole->parent;
    const Node *address = user->op == OP_ADDRESS ? user : whole;
    if ((address == whole && whole->type->kind != TYPE_ARRAY && user->kind != NODE_OPAQUE) ||
        user->kind == NODE_SIZEOF || is_cleared(address))
        return;
    add_source(usage, &behind_pointers, holder_of(name));
    if (!innermost(name->type)->is_const)
        add_source(usage, holder_of(name), stays_in_sight(address) ? &behind_pointers : &unknown_origin);
}

static void note_comparison(Usage *usage, const Node *name)
{
    const Node *user = name->parent;
    while (user->kind == NODE_PAREN || user->kind == NODE_CAST || user->op == OP_ADDRESS)
        user = user->parent;
    if (user->op == OP_EQUAL || user->op == OP_NOT_EQUAL)
        g_hash_table_add(usage->target_flows->compared, name->function);
}

static void add_flows(Usage *usage, const Node *node, const Function *function)
{
    const Node *first = node->count > 0 ? node->children[0] : NULL;
    bool may_store = first && may_hold_function(first->type);
    const char *overlaid = overlaid_record(node);
    if (overlaid)
        g_hash_table_add(usage->target_flows->overlaid, (void *)g_intern_string(overlaid));
    if (node->kind == NODE_ASSIGN && node->op == OP_NONE && may_store) {
        if (points_to_function(first->type) || holder_of(first) != &behind_pointers)
            add_value(usage, holder_of(first), node->children[1]);
    } else if ((node->kind == NODE_ASSIGN || node_is_step(node)) && may_store) {
        add_source(usage, holder_of(first), &unknown_origin);
    } else if (node->kind == NODE_FUNCTION) {
        note_comparison(usage, node);
    } else if (node->kind == NODE_DECLARE && first) {
        add_initial(usage, storage_of(node->variable), first);
    } else if (node->kind == NODE_RETURN && first && function && may_hold_function(function->result)) {
        add_value(usage, function, first);
    } else if (node->kind == NODE_CALL && first) {
        add_call(usage, node);
    } else if ((node->kind == NODE_VARIABLE || node->kind == NODE_MEMBER) && may_hold_function(node->type)) {
        if (points_to_function(innermost(node->type)))
            add_address(usage, node);
        else if (lvalue_extent(node)->type->kind == TYPE_ARRAY ||
                 lvalue_extent(node)->parent->op == OP_ADDRESS ||
                 lvalue_extent(node)->parent->kind == NODE_OPAQUE)
            add_source(usage, holder_of(node), &unknown_origin);
    }
    for (unsigned i = 0; operand_code(node, i); i++)
        add_flows(usage, operand_code(node, i), function);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            add_flows(usage, node->children[i], function);
}

static void find_flows(Usage *usage)
{
    Arena *arena = usage->arena;
    TargetFlows flows = {arena_set(arena), arena_set(arena), arena_set(arena),
                         arena_set(arena), arena_set(arena), arena_list(arena)};
    usage->target_flows = arena_copy(arena, &flows, sizeof flows);
    const Program *program = usage->program;
    for (unsigned i = 0; i < program->top_level->len; i++) {
        const Node *root = program->top_level->pdata[i];
        add_flows(usage, root, root->function);
    }
    for (unsigned i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        for (unsigned j = 0; usage->functions[i].is_pointed_to && j < flows.indirect->len; j++)
            if (((const Node *)flows.indirect->pdata[j])->count == function->parameters->len + 1)
                add_arguments(usage, flows.indirect->pdata[j], function);
    }
}

typedef struct {
    Usage *usage;
    CallTargets *targets;
    GHashTable *seen; /* holder */
    bool is_unknown;
} Search;

static void follow_value(Search *search, const Node *value);

static bool does_more_than_choose(const Node *node, const void *data)
{
    (void)data;
    const Variable *variable = node_is_target(node) ? lvalue_variable(node) : NULL;
    return node->kind == NODE_CALL || (node_is_target(node) && !points_to_function(node->type) &&
                                       !(variable && variable_is_local(variable)));
}

/* Whether the lvalue is all that its holder stands for, or the member of any record that a caller gives. */
static bool is_any_of_holder(const Node *lvalue)
{
    lvalue = node_unwrapped(lvalue);
    const Node *name = lvalue->kind == NODE_MEMBER ? node_bare(lvalue->children[0]) : lvalue;
    return name->kind == NODE_VARIABLE &&
           (name == lvalue || (name->variable->storage == STORAGE_PARAMETER && name->type->element));
}

/* Whether a public function stores the value, and neither uses it nor sets a flag that may go with it. An
 * argument goes with the call's others, so it is left to the verdict at that call. */
static bool can_be_asked_for(const Node *value)
{
    const Function *setter = function_of(value);
    const Node *store = value->parent;
    if (store->kind == NODE_ASSIGN ? !is_any_of_holder(store->children[0])
                                   : store->kind != NODE_RETURN && store->kind != NODE_DECLARE)
        return false;
    return setter && !setter->is_static && !node_find(setter->body, does_more_than_choose, NULL);
}

static void follow_holder(Search *search, const void *holder)
{
    const TargetFlows *flows = search->usage->target_flows;
    if (search->is_unknown || !g_hash_table_add(search->seen, (void *)holder))
        return;
    search->is_unknown |= holder == &unknown_origin;
    search->targets->is_open |= holder == &behind_pointers;
    search->targets->is_free &= holder != &behind_pointers;
    const GPtrArray *values = g_hash_table_lookup(flows->values, holder),
                    *sources = g_hash_table_lookup(flows->sources, holder);
    for (unsigned i = 0; values && i < values->len; i++) {
        unsigned count = search->targets->functions->len;
        follow_value(search, values->pdata[i]);
        search->targets->is_free &=
            search->targets->functions->len == count || can_be_asked_for(values->pdata[i]);
    }
    for (unsigned i = 0; sources && i < sources->len; i++)
        follow_holder(search, sources->pdata[i]);
}

static bool has_all_stores_in_sight(const Usage *usage, const Node *name)
{
    const Variable *variable = storage_of(name->variable);
    const VariableUse *use = &usage->variables[variable->index];
    if (variable->storage == STORAGE_PARAMETER) {
        const Function *function = function_of(name);
        if (!function || !usage->functions[function->index].is_closed)
            return false;
    }
    bool is_fixed = innermost(variable->type)->is_const && variable->initializer && !variable->is_weak;
    return !variable->is_unusual && (is_fixed || !(use->is_exposed || use->is_set_unseen));
}

static void follow_lvalue(Search *search, const Node *lvalue)
{
    const Node *whole = whole_of(lvalue);
    search->is_unknown |= !may_hold_function(lvalue->type) || lvalue->type->kind == TYPE_ARRAY ||
                          (holder_of(whole) == &behind_pointers && !points_to_function(lvalue->type));
    search->targets->is_open |=
        whole->kind != NODE_VARIABLE || !has_all_stores_in_sight(search->usage, whole);
    search->targets->is_free &= is_any_of_holder(lvalue);
    if (whole->kind == NODE_MEMBER)
        search->is_unknown |= g_hash_table_contains(search->usage->target_flows->values, &unknown_origin) ||
                              g_hash_table_contains(search->usage->target_flows->overlaid,
                                                    g_intern_string(whole->field->record));
    follow_holder(search, holder_of(lvalue));
}

static bool is_null(const Node *value)
{
    return value->kind == NODE_INTEGER && value->value == 0;
}

static void follow_result(Search *search, const Function *callee)
{
    search->is_unknown |= !callee || !callee->body || callee->is_replaceable || callee->unmodelled ||
                          callee->variants || callee->is_damaged || !may_hold_function(callee->result);
    follow_holder(search, callee);
}

static void follow_value(Search *search, const Node *value)
{
    Node *const *parts = value->children;
    bool names_function = value->kind == NODE_UNARY &&
                          (value->op == OP_ADDRESS || value->op == OP_DEREFERENCE) &&
                          (value->op == OP_ADDRESS ? parts[0] : value)->type->kind == TYPE_FUNCTION;
    if (value->kind == NODE_FUNCTION) {
        search->targets->is_free &=
            !g_hash_table_contains(search->usage->target_flows->compared, value->function);
        if (!g_ptr_array_find(search->targets->functions, value->function, NULL))
            g_ptr_array_add(search->targets->functions, value->function);
    } else if (value->kind == NODE_PAREN || value->kind == NODE_CAST || names_function) {
        follow_value(search, parts[0]);
    } else if (value->kind == NODE_CONDITIONAL) {
        follow_value(search, parts[1]);
        follow_value(search, parts[2]);
    } else if ((value->kind == NODE_BINARY && value->op == OP_COMMA) ||
               (value->kind == NODE_ASSIGN && value->op == OP_NONE)) {
        follow_value(search, parts[1]);
    } else if (value->kind == NODE_CALL) {
        follow_result(search, callee_of(value));
    } else if (value->kind == NODE_VARIABLE || value->kind == NODE_MEMBER || value->kind == NODE_INDEX ||
               value->op == OP_DEREFERENCE) {
        follow_lvalue(search, value);
    } else {
        search->is_unknown |= !is_null(value);
    }
}

const CallTargets *call_targets(Usage *usage, const Node *pointer)
{
    if (!usage->target_flows)
        find_flows(usage);
    void *known = NULL;
    if (g_hash_table_lookup_extended(usage->target_flows->answers, pointer, NULL, &known))
        return known;
    CallTargets *targets = ARENA_NEW(usage->arena, CallTargets, 1);
    *targets = (CallTargets){.functions = arena_list(usage->arena), .is_free = true};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Search search = {usage, targets, seen, false};
    follow_value(&search, pointer);
    if (search.is_unknown || targets->functions->len == 0 || targets->functions->len > MAX_TARGETS ||
        (targets->is_open && (usage->program->lacks_stores || usage->program->errors->len > 0)))
        targets = NULL;
    g_hash_table_insert(usage->target_flows->answers, (void *)pointer, targets);
    return targets;
}
