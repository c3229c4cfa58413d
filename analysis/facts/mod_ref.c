/* Callees are summarised before their callers. In a cycle of calls, a function is surveyed again when a
 * callee's summary has grown, which happens only a bounded number of times. */
#include "analysis/facts/mod_ref.h"

#include "analysis/facts/control_flow.h"
#include "analysis/facts/effect_survey.h"
#include "analysis/facts/libc_effects.h"
#include "frontend/ast/operand.h"

bool body_is_known(const Function *function)
{
    return function && function->body && !function->is_replaceable && !function->unmodelled &&
           !library_find(function);
}

bool returns_fresh_memory(const ModRef *mod_ref)
{
    return mod_ref->results->len == 1 && ((const Area *)mod_ref->results->pdata[0])->kind == AREA_FRESH;
}

bool is_self_contained(const ModRef *mod_ref)
{
    return mod_ref->effects->len + mod_ref->reads->len + mod_ref->writes->len == 0 && !mod_ref->has_effects &&
           !mod_ref->output && !mod_ref->stop && !mod_ref->assertion;
}

static bool never_returns(Usage *usage, const Function *callee)
{
    if (!callee || callee->variants)
        return false;
    if (body_is_known(callee))
        return usage_mod_ref(usage, callee)->never_returns;
    const LibraryFunction *known = library_find(callee);
    return known && known->result == RESULT_NEVER && !g_str_equal(callee->name, "__assert_fail") &&
           !function_throws(callee);
}

/* The call that control gets to if it takes no jump. */
static const Node *last_call(Usage *usage, const Node *node)
{
    const Node *call = NULL;
    switch (node ? node->kind : NODE_EMPTY) {
    case NODE_CALL:
        return never_returns(usage, callee_of(node)) ? node : NULL;
    case NODE_PAREN:
    case NODE_CAST:
        return last_call(usage, node->children[0]);
    case NODE_DO:
        return last_call(usage, node->children[LOOP_BODY]);
    case NODE_IF:
        return last_call(usage, node->children[2]) ? last_call(usage, node->children[1]) : NULL;
    case NODE_BLOCK:
        for (unsigned i = 0; i < node->count && !call; i++)
            call = last_call(usage, node->children[i]);
        return call;
    default:
        return NULL;
    }
}

typedef struct {
    const Node *statement, *call;
} Ending;

/* A jump behind the call, such as a `break` that keeps the compiler quiet, is never taken. */
static bool avoids_ending(const Node *node, const void *data)
{
    const Ending *ending = data;
    if (node->directive)
        return true;
    bool is_entry = node->kind == NODE_LABEL || node->kind == NODE_CASE;
    bool is_behind = node->first > ending->call->last && node_contains(ending->call->parent, node);
    return (is_entry || !is_behind) && is_jump_or_label(node, ending->statement);
}

const Node *ending_call(Usage *usage, const Node *statement)
{
    const Node *call = last_call(usage, statement);
    for (const Node *outer = call; outer && outer != statement; outer = outer->parent)
        if (outer->kind == NODE_DO && node_find(outer, is_jump_or_label, outer))
            return NULL;
    return call && !node_find(statement, avoids_ending, &(Ending){statement, call}) ? call : NULL;
}

typedef struct {
    const Function *function;
    unsigned next; /* among its callees */
} Visit;

static void begin_visit(Usage *usage, GArray *path, const Function *function)
{
    ModRef *mod_ref = usage->functions[function->index].mod_ref = ARENA_NEW(usage->arena, ModRef, 1);
    GPtrArray **lists[] = {&mod_ref->reads, &mod_ref->writes, &mod_ref->effects, &mod_ref->kept,
                           &mod_ref->results};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = arena_list(usage->arena);
    g_array_append_vals(path, &(Visit){function, 0}, 1);
}

static void weigh(Usage *usage, const Function *function)
{
    const FunctionUse *use = &usage->functions[function->index];
    uint64_t weight = function->body->last - function->body->first;
    for (unsigned i = 0; i < use->callees->len; i++) {
        const ModRef *own = usage->functions[((const Function *)use->callees->pdata[i])->index].mod_ref;
        weight += own ? own->weight : 0;
    }
    use->mod_ref->weight = (unsigned)MIN(weight, G_MAXINT32);
}

/* Queues the functions without a summary that this one leads to, callees first, and notes their callers. */
static void queue_callees(Usage *usage, const Function *function, GQueue *queue, GHashTable *callers)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
    begin_visit(usage, path, function);
    while (path->len > 0) {
        Visit *visit = &g_array_index(path, Visit, path->len - 1);
        const GPtrArray *callees = usage->functions[visit->function->index].callees;
        if (visit->next == callees->len) {
            weigh(usage, visit->function);
            g_queue_push_tail(queue, (void *)visit->function);
            g_array_set_size(path, path->len - 1);
            continue;
        }
        Function *callee = callees->pdata[visit->next++];
        if (!callee->body)
            continue;
        if (!g_hash_table_contains(callers, callee))
            g_hash_table_insert(callers, callee, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(callers, callee), (void *)visit->function);
        if (!usage->functions[callee->index].mod_ref)
            begin_visit(usage, path, callee);
    }
}

static void free_list(void *list)
{
    g_ptr_array_unref(list);
}

const ModRef *usage_mod_ref(Usage *usage, const Function *function)
{
    if (usage->functions[function->index].mod_ref)
        return usage->functions[function->index].mod_ref;
    GQueue queue = G_QUEUE_INIT;
    g_autoptr(GHashTable) callers = g_hash_table_new_full(NULL, NULL, NULL, free_list);
    g_autoptr(GHashTable) surveyed = g_hash_table_new(NULL, NULL);
    queue_callees(usage, function, &queue, callers);
    for (Function *next = g_queue_pop_head(&queue); next; next = g_queue_pop_head(&queue)) {
        g_hash_table_add(surveyed, next);
        bool has_grown = survey_effects(usage, next, usage->functions[next->index].mod_ref);
        const GPtrArray *own = has_grown ? g_hash_table_lookup(callers, next) : NULL;
        for (unsigned i = 0; own && i < own->len; i++)
            if (g_hash_table_remove(surveyed, own->pdata[i]))
                g_queue_push_tail(&queue, own->pdata[i]);
    }
    return usage->functions[function->index].mod_ref;
}

static bool is_call_elsewhere(const Node *node, const void *usage)
{
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    return callee &&
           (callee->body ? usage_mod_ref((Usage *)usage, callee)->calls_elsewhere : !library_find(callee));
}

bool calls_elsewhere(Usage *usage, const Node *root)
{
    return node_find_with_clauses(root, is_call_elsewhere, usage) != NULL;
}

static bool leads_to(const Usage *usage, const Function *caller, const Function *function, GHashTable *seen)
{
    const GPtrArray *callees = usage->functions[caller->index].callees;
    bool leads = caller == function;
    for (unsigned i = 0; i < callees->len && !leads; i++)
        leads =
            g_hash_table_add(seen, callees->pdata[i]) && leads_to(usage, callees->pdata[i], function, seen);
    return leads;
}

bool calls_by_name(const Usage *usage, const Function *caller, const Function *function)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return leads_to(usage, caller, function, seen);
}

bool is_allocator(const Function *function, const ModRef *mod_ref)
{
    const Type *element = function->result->element;
    return element && element->size <= 1 && element->kind != TYPE_RECORD && returns_fresh_memory(mod_ref);
}
