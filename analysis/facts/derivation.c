#include "analysis/facts/derivation.h"

#include "analysis/facts/libc_effects.h"
#include "analysis/facts/mod_ref.h"
#include "analysis/facts/origins.h"
#include "analysis/facts/pointer_stores.h"

enum { MAX_STEPS = 2000, MAX_CALLS = 8 };

typedef struct {
    Slot slot;
    const Variable *holder; /* of a member: that which its record is reached from */
    Slot via;               /* the member or the entries through which it was found, or NULL */
    bool is_moved;          /* an offset was added on the way */
} Source;

struct Lineage {
    Source self;
    GArray *ancestors; /* Source */
};

typedef struct Call Call;

/* A call whose result is traced. */
struct Call {
    const Call *outer;
    const Node *node;
    unsigned depth;
    GHashTable *visited; /* Slot */
};

typedef struct {
    Usage *usage;
    const GPtrArray *places;
    Lineage *lineage;
    GHashTable *visited; /* Slot */
    unsigned steps;
} Tracer;

typedef struct {
    const Call *call;
    Slot via;
    const Variable *holder, *stands_for; /* the record that an assignment names is this one of the question */
    bool is_moved;
} Path;

static void trace_value(Tracer *tracer, const Node *value, Path path);

static const Variable *holder_of(const Node *lvalue)
{
    return lvalue && lvalue->kind == NODE_MEMBER ? node_origin(lvalue) : NULL;
}

/* What a function stores from its locals behind the statement, as in replacing an array by its copy, is not
 * there yet. */
static bool comes_later(const PointerStore *store, const Node *statement)
{
    const Variable *origin = store->value ? node_origin(store->value) : NULL;
    const Function *callee = store->is_argument ? callee_of(store->node) : NULL;
    if (callee && callee->body && node_contains(callee->body, statement))
        return false; /* a recursion comes back to it */
    if (store->node->first <= statement->last || (origin && !variable_is_local(origin)))
        return false;
    const Node *common = statement;
    while (common && !node_contains(common, store->node))
        common = common->parent;
    bool is_same_function = common != NULL;
    while (common && !node_is_loop(common))
        common = common->parent;
    return is_same_function && !common;
}

static bool is_yet_to_come(const Tracer *tracer, const PointerStore *store)
{
    for (unsigned i = 0; i < tracer->places->len; i++)
        if (comes_later(store, tracer->places->pdata[i]))
            return true;
    return false;
}

static const Node *body_of(const Node *node)
{
    return node->parent ? body_of(node->parent) : node;
}

/* A record that lives on a function's stack is there only for the code that this function calls, or for those
 * who get a copy. */
static bool is_out_of_reach(const Tracer *tracer, const PointerStore *store)
{
    const Node *record =
        store->target && store->target->kind == NODE_MEMBER ? node_bare(store->target->children[0]) : NULL;
    record = record && record->op == OP_ADDRESS ? node_bare(record->children[0]) : record;
    const Variable *variable = record && record->kind == NODE_VARIABLE ? record->variable : NULL;
    if (!variable || variable->storage != STORAGE_AUTOMATIC || variable->type->kind != TYPE_RECORD)
        return false;
    for (unsigned i = 0; i < variable->uses->len; i++) {
        const Node *user = ((const Node *)variable->uses->pdata[i])->parent;
        if (user->kind != NODE_MEMBER && user->op != OP_ADDRESS)
            return false;
    }
    const Function *owner = body_of(store->node)->function,
                   *function = body_of(tracer->places->pdata[0])->function;
    return owner && function && !tracer->usage->functions[function->index].is_pointed_to &&
           !calls_by_name(tracer->usage, owner, function);
}

static bool is_made_by_call(Usage *usage, const Variable *variable)
{
    bool is_made = variable->storage == STORAGE_AUTOMATIC && !usage->variables[variable->index].is_exposed;
    for (unsigned i = 0; is_made && variable->changes && i < variable->changes->len; i++) {
        const Node *value = stored_value(variable->changes->pdata[i]);
        while (value && (value->kind == NODE_PAREN || value->kind == NODE_CAST))
            value = value->children[0];
        const Function *callee = value && value->kind == NODE_CALL ? callee_of(value) : NULL;
        is_made = !value || value->kind == NODE_INTEGER ||
                  (callee && (callee->body ? returns_fresh_memory(usage_mod_ref(usage, callee))
                                           : !callee->is_const && !callee->is_pure));
    }
    return is_made && variable->changes;
}

/* A record that a function has made is not the one that it was given. */
static bool is_in_newer_record(const Tracer *tracer, const PointerStore *store, const Variable *holder)
{
    const Variable *own = holder_of(store->target);
    const Function *function = body_of(store->node)->function;
    return own && holder && function && node_bare(store->target->children[0])->variable == own &&
           own->type->kind == TYPE_POINTER && g_ptr_array_find(function->parameters, holder, NULL) &&
           !(holder->changes && holder->changes->len > 0) && is_made_by_call(tracer->usage, own);
}

static void trace_stores(Tracer *tracer, Slot slot, const Variable *holder, Path path)
{
    const GPtrArray *stores = pointer_stores(tracer->usage, slot);
    if (!stores || !g_hash_table_add(path.call ? path.call->visited : tracer->visited, (void *)slot))
        return;
    for (unsigned i = 0; i < stores->len; i++) {
        const PointerStore *store = stores->pdata[i];
        if (store->is_argument && path.call && store->node != path.call->node)
            continue;
        Path inner = {store->is_argument && path.call ? path.call->outer : path.call, path.via,
                      holder_of(store->target), holder, path.is_moved};
        if (!inner.holder && !holder) { /* a variable between two members */
            inner.holder = path.holder;
            inner.stands_for = path.stands_for;
        }
        if (is_yet_to_come(tracer, store) || is_out_of_reach(tracer, store) ||
            is_in_newer_record(tracer, store, holder))
            continue;
        if (store->value)
            trace_value(tracer, store->value, inner);
        else
            trace_stores(tracer, store->source, NULL, inner);
    }
}

static void add_ancestor(Tracer *tracer, Slot slot, const Variable *holder, Path path)
{
    g_array_append_vals(tracer->lineage->ancestors, &(Source){slot, holder, path.via, path.is_moved}, 1);
}

/* A callee's local is another one in each call, and a local that is set in several places is several
 * pointers. */
static bool is_one_pointer(const Variable *variable, Path path)
{
    unsigned values = 0;
    for (unsigned i = 0; variable->changes && i < variable->changes->len; i++) {
        const Node *change = variable->changes->pdata[i];
        values += change->op == OP_NONE && change->children[change->count - 1] &&
                  node_origin(change->children[change->count - 1]) != variable &&
                  node_bare(change->children[change->count - 1])->kind != NODE_INTEGER;
    }
    return !variable_is_local(variable) || (!path.call && (values <= 1 || !path.via));
}

static void trace_address(Tracer *tracer, const Node *lvalue, Path path)
{
    const Variable *variable = lvalue_variable(lvalue);
    lvalue = node_unwrapped(lvalue);
    if (variable) {
        if (!path.call || !variable_is_local(variable))
            add_ancestor(tracer, slot_of_object(variable), NULL, path);
    } else if (lvalue->count > 0) {
        trace_value(tracer, lvalue->children[lvalue->count > 1 && !lvalue->children[0]->type->element], path);
    }
}

static void trace_lvalue(Tracer *tracer, const Node *lvalue, Path path)
{
    if (lvalue->type->kind == TYPE_ARRAY || lvalue->type->kind == TYPE_RECORD) {
        trace_address(tracer, lvalue, path);
        return;
    }
    Slot slot = slot_of(lvalue);
    const Variable *holder = holder_of(lvalue);
    holder = holder && holder == path.holder ? path.stands_for : path.call ? NULL : holder;
    if (slot && lvalue->type->kind == TYPE_POINTER &&
        (lvalue->kind == NODE_VARIABLE ? is_one_pointer(lvalue->variable, path) : holder != NULL))
        add_ancestor(tracer, slot, holder, path);
    if (lvalue->kind != NODE_VARIABLE)
        path.via = slot;
    if (lvalue->kind != NODE_VARIABLE || !variable_is_local(lvalue->variable))
        path.call = NULL;
    if (slot)
        trace_stores(tracer, slot, holder, path);
}

static void trace_returns(Tracer *tracer, const Node *node, Path path)
{
    if (node->kind == NODE_RETURN && node->children[0])
        trace_value(tracer, node->children[0], path);
    for (unsigned i = 0; i < node->count && !node->type; i++)
        if (node->children[i])
            trace_returns(tracer, node->children[i], path);
}

/* A function of the library, or one that cannot allocate, can only return a place in what it is given. Any
 * other that is not in sight may well do so with an array, whereas a record is more often made anew. */
static void trace_call(Tracer *tracer, const Node *node, Path path)
{
    const Function *callee = callee_of(node);
    const LibraryFunction *known = library_of_call(node);
    if (callee && callee->body && (!path.call || path.call->depth < MAX_CALLS)) {
        g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
        Call call = {path.call, node, path.call ? path.call->depth + 1 : 0, visited};
        trace_returns(tracer, callee->body, (Path){&call, path.via, NULL, NULL, path.is_moved});
    }
    if (!callee || callee->body || callee->is_malloc || (known && known->result == RESULT_FRESH) ||
        !node->type->element ||
        !(known || callee->is_library || callee->is_const || callee->is_pure ||
          node->type->element->kind != TYPE_RECORD))
        return;
    for (unsigned i = 1; i < node->count; i++) {
        const Type *given = node->children[i]->type->element, *returned = node->type->element;
        if (given && (types_are_alike(given, returned) || given->kind == TYPE_VOID)) {
            trace_value(tracer, node->children[i], path);
            if (known)
                return;
        }
    }
}

static void trace_value(Tracer *tracer, const Node *value, Path path)
{
    if (!value || !value->type || ++tracer->steps > MAX_STEPS ||
        !(may_hold_address(value->type) || value->type->kind == TYPE_ARRAY))
        return;
    Node *const *parts = value->children;
    path.is_moved |= value->op == OP_ADDRESS || value->op == OP_ADD || value->op == OP_SUBTRACT;
    if (value->kind == NODE_VARIABLE || value->kind == NODE_MEMBER || value->kind == NODE_INDEX ||
        value->op == OP_DEREFERENCE) {
        trace_lvalue(tracer, value, path);
    } else if (value->op == OP_ADDRESS) {
        trace_address(tracer, parts[0], path);
    } else if (value->kind == NODE_CALL) {
        trace_call(tracer, value, path);
    } else if (value->kind == NODE_BLOCK_VALUE && value->count == 1 && parts[0]->count > 0) {
        trace_value(tracer, parts[0]->children[parts[0]->count - 1], path);
    } else if (value->kind == NODE_BINARY && value->op == OP_SUBTRACT) {
        trace_value(tracer, parts[1]->type->element ? NULL : parts[0], path);
    } else {
        /* What is added to a pointer is only an offset. */
        for (unsigned i = value->kind == NODE_CONDITIONAL || value->op == OP_COMMA; i < value->count; i++)
            if (!value->type->element || value->kind == NODE_CAST ||
                (parts[i]->type && parts[i]->type->element))
                trace_value(tracer, parts[i], path);
    }
}

static Lineage *lineage_new(Slot slot, const Variable *holder)
{
    Lineage *lineage = g_new(Lineage, 1);
    *lineage = (Lineage){{slot, holder, NULL, false}, g_array_new(FALSE, FALSE, sizeof(Source))};
    return lineage;
}

Lineage *lineage_of_object(const Variable *variable)
{
    return lineage_new(slot_of_object(variable), NULL);
}

Lineage *lineage_of_pointer(Usage *usage, const Node *pointer, const GPtrArray *places, bool is_traced)
{
    pointer = node_unwrapped(pointer);
    Lineage *lineage = lineage_new(slot_of(pointer), holder_of(pointer));
    if (!is_traced)
        return lineage;
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Tracer tracer = {usage, places, lineage, visited, 0};
    if (!lineage->self.slot)
        trace_value(&tracer, pointer, (Path){0});
    else
        trace_stores(&tracer, lineage->self.slot, lineage->self.holder,
                     (Path){.via = pointer->kind == NODE_VARIABLE ? NULL : lineage->self.slot});
    return lineage;
}

void lineage_free(Lineage *lineage)
{
    g_array_unref(lineage->ancestors);
    g_free(lineage);
}

/* One member of two records, or two entries of a table, have all their stores in common. */
static bool descends_from(const Lineage *lineage, const Source *source, bool only_moved)
{
    for (unsigned i = 0; i < lineage->ancestors->len; i++) {
        const Source *ancestor = &g_array_index(lineage->ancestors, Source, i);
        if (ancestor->slot == source->slot && ancestor->holder == source->holder &&
            (!source->via || ancestor->via != source->via) && (ancestor->is_moved || !only_moved))
            return true;
    }
    return false;
}

/* Pointers that derive from each other take turns, as two buffers do, unless one is set into the other. */
bool lineages_meet(const Lineage *a, const Lineage *b)
{
    if ((a->self.slot && a->self.slot == b->self.slot) ||
        (a->self.holder && b->self.holder && a->self.holder != b->self.holder))
        return false;
    bool is_child = descends_from(a, &b->self, false), is_parent = descends_from(b, &a->self, false);
    if (is_child || is_parent)
        return is_child != is_parent || descends_from(a, &b->self, true) || descends_from(b, &a->self, true);
    for (unsigned i = 0; i < b->ancestors->len; i++)
        if (descends_from(a, &g_array_index(b->ancestors, Source, i), false))
            return true;
    return false;
}
