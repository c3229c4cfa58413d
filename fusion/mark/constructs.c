/* Marks for OpenMP's constructs. The code is compiled without them, so it runs as one thread would run it. */
#include "frontend/ast/print.h"
#include "fusion/mark/marker.h"

enum {
    EXCLUDING = OMP_CRITICAL | OMP_ORDERED | OMP_FLUSH,
    FOR_SOME_THREADS = OMP_SINGLE | OMP_MASTER | OMP_SECTIONS | OMP_TASK | OMP_TASKLOOP | OMP_UNMODELLED |
                       OMP_CANCEL | OMP_SCOPE
};

static bool is_thread_copy(const Node *node, const void *data)
{
    (void)data;
    return node->variable && node->variable->is_thread_local;
}

bool uses_thread_copies(const Function *function)
{
    return node_find(function->body, is_thread_copy, NULL) != NULL;
}

static bool has_statement(const Directive *directive)
{
    return !directive->stands_alone && !directive->is_declarative &&
           directive->statement->kind != NODE_DECLARATIONS;
}

bool opens_region(const Directive *directive)
{
    return has_statement(directive) && (directive->constructs & (OMP_PARALLEL | OMP_TEAMS));
}

/* A C expression for whether a real team could have had two threads (OpenMP 5.0, 2.6.1). */
static char *team_test(Marker *marker, const Directive *directive)
{
    GString *test = g_string_new(directive->unmodelled ? "0" : "1");
    for (unsigned i = 0; !directive->unmodelled && i < directive->clauses->len; i++) {
        const DirectiveClause *clause = directive->clauses->pdata[i];
        bool is_size = clause->name == OMPC_NUM_THREADS || clause->name == OMPC_NUM_TEAMS ||
                       clause->name == OMPC_THREAD_LIMIT;
        if (is_size || clause->name == OMPC_IF)
            g_string_append_printf(test, " && (%s)%s",
                                   clause->value ? spell_code(marker->arena, clause->value) : "0",
                                   is_size ? " > 1" : "");
    }
    return g_string_free(test, FALSE);
}

static bool keeps_original(const Directive *directive, const Item *item)
{
    const Variable *variable = item->node ? item->node->variable : NULL;
    return variable && !item->is_member && item->rank == 0 &&
           (item->clause->sharing == SHARING_PRIVATE || item->clause->sharing == SHARING_FIRSTPRIVATE) &&
           !directive_item(directive, variable, SHARING_LASTPRIVATE) && !variable->type->is_const &&
           !variable->type->has_const_part;
}

/* What is stored to a private copy never reaches the original (2.19.3). Returns whether a copy is of a
 * variable that the threads of other constructs may share. */
static bool restore_originals(Marker *marker, const Directive *directive, GString *before, GString *after)
{
    bool has_static = false;
    for (unsigned i = 0; directive->items && i < directive->items->len; i++) {
        const Item *item = directive->items->pdata[i];
        if (!keeps_original(directive, item))
            continue;
        const char *name = item->node->variable->name;
        const char *copy = arena_printf(marker->arena, "loopjury_original_%u_%u", directive->index, i);
        has_static |= !variable_is_local(item->node->variable);
        if (marker->has_openmp && lies_in_memory(&marker->watches, item->node->variable)) {
            g_string_append_printf(before, "__typeof__(%s) %s; loopjury_copy(&%s, &%s, sizeof %s); ", name,
                                   copy, copy, name, name);
            g_string_append_printf(after, "loopjury_copy(&%s, &%s, sizeof %s); ", name, copy, name);
        } else if (marker->has_openmp) {
            g_string_append_printf(before, "__typeof__(%s) %s = %s; ", name, copy, name);
            g_string_append_printf(after, "%s = %s; ", name, copy);
        }
    }
    return has_static;
}

static void open_region(Marker *marker, const Directive *directive, GString *before)
{
    g_autofree char *test = team_test(marker, directive);
    unsigned row = add_row(&marker->loops, "{0, %u}", marker->depth);
    g_string_append_printf(
        before,
        "loopjury_entry loopjury_entry_%u __attribute__((cleanup(loopjury_leave))); "
        "loopjury_enter(&loopjury_entry_%u, &loopjury_loops[%u], __builtin_dwarf_cfa(), %s); ",
        row, row, row, test);
}

const char *open_construct(Marker *marker, const Directive *directive)
{
    g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL);
    bool synchronises =
        (directive->constructs & EXCLUDING) ||
        ((directive->constructs & OMP_ATOMIC) && directive->clauses && directive->clauses->len > 0);
    bool diverges = (directive->constructs & FOR_SOME_THREADS) || directive->unmodelled;
    if (has_statement(directive) && restore_originals(marker, directive, before, after))
        g_string_append(before, "loopjury_note(LOOPJURY_DIVERGES); ");
    if (opens_region(directive))
        open_region(marker, directive, before);
    if (diverges || (opens_region(directive) && uses_thread_copies(marker->function)))
        g_string_append(before, "loopjury_note(LOOPJURY_DIVERGES); ");
    if (synchronises) {
        g_string_append(before, "loopjury_note(LOOPJURY_SYNCHRONISES); ");
        g_string_append(after, "loopjury_note(LOOPJURY_SYNCHRONISES); ");
    }
    if (before->len == 0 || directive->is_declarative)
        return NULL;
    if (!has_statement(directive)) {
        if (directive->statement->parent->kind == NODE_BLOCK)
            edits_insert(marker->edits, directive->place.offset, NO_SITE, "%s", before->str);
        return NULL;
    }
    edits_insert(marker->edits, directive->statement->place.offset, NO_SITE, "{ %s", before->str);
    return arena_printf(marker->arena, " %s}", after->str);
}
