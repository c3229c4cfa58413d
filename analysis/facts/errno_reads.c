#include "analysis/facts/errno_reads.h"

#include "analysis/facts/libc_effects.h"

static bool is_errno_call(const Node *node)
{
    const LibraryFunction *known = library_of_call(node);
    return known && known->result == RESULT_ERRNO;
}

static bool sets_errno(const Node *node)
{
    const Node *target =
        node->kind == NODE_ASSIGN && node->op == OP_NONE ? node_bare(node->children[0]) : NULL;
    return target && target->op == OP_DEREFERENCE && is_errno_call(node_bare(target->children[0]));
}

bool call_reads_errno(const Node *call)
{
    if (!is_errno_call(call))
        return library_prints_errno(call);
    const Node *lvalue = call->parent->op == OP_DEREFERENCE ? lvalue_extent(call->parent) : NULL;
    return !(lvalue && node_is_target(lvalue) && sets_errno(lvalue->parent));
}

static bool is_tested_call(const Node *node, const void *data)
{
    (void)data;
    const LibraryFunction *known = library_of_call(node);
    return node->kind == NODE_CALL && node_value_is_used(node) && (!known || library_reports_failure(known));
}

static bool is_entry(const Node *node)
{
    return node->kind == NODE_LABEL || node->kind == NODE_CASE;
}

static bool is_branching(const Node *node)
{
    return node->kind == NODE_IF || node->kind == NODE_SWITCH || node->kind == NODE_CONDITIONAL ||
           (node->kind == NODE_BINARY && (node->op == OP_AND || node->op == OP_OR));
}

static const Node *setter_in_block(const Node *statement, bool is_in_branch, bool is_message)
{
    Node *const *statements = statement->parent->children;
    unsigned at = 0;
    while (statements[at] != statement)
        at++;
    while (at > 0 && !(statements[at] && is_entry(statements[at]))) {
        const Node *earlier = statements[--at];
        if (earlier && sets_errno(node_unwrapped(earlier)))
            return earlier;
        bool is_plain = earlier && (earlier->type || earlier->kind == NODE_DECLARATIONS);
        const Node *call = is_in_branch && is_plain ? node_find(earlier, is_tested_call, NULL) : NULL;
        if (call)
            return call;
    }
    return is_message && statements[at] && is_entry(statements[at]) ? statements[at] : NULL;
}

/* What gives errno the value that is read: an assignment on every path, or a call whose result is tested
 * first, as errno then tells of that call's failure. A message behind a label is about whatever jumps there.
 * NULL if the function has none. */
static const Node *setter_before(const Node *read, bool is_message)
{
    bool is_in_branch = false;
    for (const Node *node = read; node->parent; node = node->parent) {
        const Node *parent = node->parent, *setter = NULL;
        if (is_branching(parent) && node != parent->children[0]) {
            is_in_branch = true;
            setter = node_find(parent->children[0], is_tested_call, NULL);
        } else if (parent->kind == NODE_BLOCK) {
            setter = setter_in_block(node, is_in_branch, is_message);
        }
        if (setter)
            return setter;
    }
    return NULL;
}

typedef struct {
    const Usage *usage;
    const Node *statement;
    bool *leads_there; /* by Function.index: a call may execute the statement */
    bool *is_asked;    /* by Function.index: its callers have been looked at */
    bool is_message;
    unsigned first, last; /* the nodes that may run between the setter and the read */
} Search;

static const Node *root_of(const Node *node)
{
    return node->parent ? root_of(node->parent) : node;
}

static bool executes_statement(const Node *node, const void *data)
{
    const Search *search = data;
    const Function *callee = node->kind == NODE_CALL ? callee_of(node) : NULL;
    return node->first >= search->first && node->first <= search->last &&
           (node == search->statement || (callee && search->leads_there[callee->index]));
}

static bool may_see(Search *search, const Node *read)
{
    const Node *root = root_of(read), *setter = setter_before(read, search->is_message);
    search->first = setter ? setter->first : root->first;
    search->last = read->first - 1;
    for (const Node *node = read; node && !(setter && node_contains(node, setter)); node = node->parent)
        search->last = node_is_loop(node) ? node->last : search->last;
    if (node_find(root, executes_statement, search))
        return true;
    if (setter || !root->function || search->is_asked[root->function->index])
        return false;
    search->is_asked[root->function->index] = true;
    const GPtrArray *calls = root->function->calls;
    for (unsigned i = 0; calls && i < calls->len; i++)
        if (may_see(search, calls->pdata[i]))
            return true;
    return false;
}

static void mark_callers(const Search *search, const Function *function)
{
    if (!function || search->leads_there[function->index])
        return;
    search->leads_there[function->index] = true;
    for (unsigned i = 0; function->calls && i < function->calls->len; i++)
        mark_callers(search, root_of(function->calls->pdata[i])->function);
}

const Node *errno_reader_after(Usage *usage, const Node *statement)
{
    void *reader = NULL;
    if (g_hash_table_lookup_extended(usage->errno_readers, statement, NULL, &reader))
        return reader;
    unsigned count = usage->program->functions->len;
    g_autofree bool *leads_there = g_new0(bool, count), *is_asked = g_new0(bool, count);
    Search search = {usage, statement, leads_there, is_asked, false, 0, 0};
    mark_callers(&search, root_of(statement)->function);
    for (unsigned i = 0; i < usage->errno_reads->len && !reader; i++) {
        search.is_message = !is_errno_call(usage->errno_reads->pdata[i]);
        reader = may_see(&search, usage->errno_reads->pdata[i]) ? usage->errno_reads->pdata[i] : NULL;
    }
    g_hash_table_insert(usage->errno_readers, (void *)statement, reader);
    return reader;
}
