#include "fusion/mark/mark.h"

#include "frontend/ast/print.h"
#include "fusion/mark/marker.h"
#include "fusion/mark/sharing.h"

#include <string.h>

/* Behind its `;`, which the tree leaves out. */
static unsigned statement_end(const Marker *marker, const Node *statement)
{
    const char *text = marker->unit->text;
    switch (statement->kind) {
    case NODE_IF:
        return statement_end(marker, statement->children[statement->children[2] ? 2 : 1]);
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_SWITCH:
        return statement_end(marker, statement->children[statement->count - 1]);
    case NODE_CASE:
    case NODE_LABEL:
        return statement_end(marker, statement->children[0]);
    case NODE_BLOCK:
        return statement->end;
    default:
        return text[statement->end - 1] == ';'
                   ? statement->end
                   : statement->end + (unsigned)strcspn(text + statement->end, ";") + 1;
    }
}

static bool is_computed_goto(const Node *node, const void *data)
{
    (void)data;
    return node->kind == NODE_GOTO && !node->target;
}

static bool jumps_in(const Node *node, const void *loop)
{
    bool is_inside = node_contains(loop, node);
    return node->kind == NODE_CASE   ? is_inside && !node_contains(loop, node->target)
           : node->kind != NODE_GOTO ? false
           : node->target            ? !is_inside && node_contains(loop, node->target)
                                     : true;
}

static bool has_label(const Node *node, const void *data)
{
    return node->kind == NODE_LABEL || node->kind == NODE_CASE || is_computed_goto(node, data);
}

/* No jump may enter the scope of a variable with a cleanup, and no computed one leave it. */
static bool can_be_marked(const Marker *marker, const Node *loop)
{
    return loop->loop &&
           (!node_find(loop, has_label, NULL) || !node_find(marker->function->body, jumps_in, loop));
}

static const Variable *counter_of(const Node *loop)
{
    const Node *step = loop->children[LOOP_STEP];
    const Variable *counter = loop_counter(loop);
    counter = counter || !step
                  ? counter
                  : node_origin(node_bare(step)->count > 0 ? node_bare(step)->children[0] : step);
    return counter && type_is_integer(counter->type) && !counter->type->is_volatile && step &&
                   node_mentions(step, counter)
               ? counter
               : NULL;
}

static char *watch_calls(Marker *marker, const LoopWatches *watches)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < watches->watched->len; i++) {
        const WatchedVariable *watch = watches->watched->pdata[i];
        const char *name = watch->variable->name;
        unsigned row =
            add_row(&marker->variables, "{%s, %d, %d, %d, %d}", c_string(marker, json_string(marker, name)),
                    watch->role, watch->is_lexical, watch->is_passed, watch->is_private);
        g_string_append_printf(text, "loopjury_watch(&%s, sizeof(__typeof__(%s)), &loopjury_variables[%u]); ",
                               name, name, row);
    }
    if (marker->has_alloca)
        g_string_append_printf(text,
                               "loopjury_watch(loopjury_stack(), loopjury_first_stack - loopjury_stack(), "
                               "&loopjury_variables[%u]); ",
                               add_row(&marker->variables, "{\"null\", LOOPJURY_SHARED, 0, 0, 1}"));
    return g_string_free(text, FALSE);
}

static const char *unreported_call(Marker *marker, const Node *code)
{
    const char *part = unreported_part(marker, code);
    return part ? arena_printf(marker->arena, "loopjury_call(&loopjury_callees[%u]); ",
                               callee_row(marker, part))
                : "";
}

static const char *loop_name(Marker *marker, const Node *loop)
{
    unsigned ordinal = 0;
    g_ptr_array_find(marker->own_loops, loop->loop, &ordinal);
    const Variable *counter = counter_of(loop);
    return c_string(marker,
                    arena_printf(marker->arena, "\"function\":%s,\"ordinal\":%u,\"of\":%u,\"counter\":%s",
                                 json_string(marker, marker->function->name), ordinal, marker->own_loops->len,
                                 json_string(marker, counter ? counter->name : NULL)));
}

static void mark_node(Marker *marker, const Node *node);

/* The row comes last, as it holds the range of the loop's sites, so the text names it by an enumerator. */
static void mark_loop(Marker *marker, const Node *loop)
{
    const LoopWatches *watches = g_hash_table_lookup(marker->watches.loops, loop);
    const Node *body = loop->children[LOOP_BODY],
               *chunk = watches->directive ? chunk_size(watches->directive) : NULL;
    const Variable *counter = counter_of(loop);
    unsigned id = loop->first, first_site = marker->sites.count, end = statement_end(marker, body);
    g_autofree char *calls = watch_calls(marker, watches);
    edits_insert(
        marker->edits, loop->place.offset, NO_SITE,
        "{ loopjury_entry loopjury_loop_%u __attribute__((cleanup(loopjury_leave))); "
        "loopjury_enter(&loopjury_loop_%u, &loopjury_loops[loopjury_row_%u], __builtin_dwarf_cfa(), %s); ",
        id, id, id, chunk ? spell_code(marker->arena, chunk) : "0");
    marker->depth++;
    for (unsigned i = 0; i < LOOP_BODY; i++)
        mark_node(marker, loop->children[i]);
    edits_insert(marker->edits, body->place.offset, NO_SITE,
                 "{ if (loopjury_next(&loopjury_loop_%u, %s)) { %s} %s", id,
                 counter ? counter->name : "LOOPJURY_NO_COUNTER", calls, unreported_call(marker, loop));
    mark_node(marker, body);
    edits_insert(marker->edits, end, NO_SITE, " }}");
    marker->depth--;
    unsigned reducible = marker->reducible.count;
    for (unsigned i = 0; i < watches->reducible->len; i++)
        add_row(&marker->reducible, "%u", ((const Variable *)watches->reducible->pdata[i])->index + 1);
    add_row(&marker->reducible, "0");
    unsigned row =
        add_row(&marker->loops, "{%s, %u, %u, %u, loopjury_reducible + %u, %d, %d, &loopjury_this_unit}",
                loop_name(marker, loop), marker->depth, first_site, marker->sites.count, reducible,
                watches->directive != NULL, watches->directive && reduces_memory(loop));
    add_row(&marker->row_names, "loopjury_row_%u = %u", id, row);
}

/* A watch takes a variable's address. */
static void unregister(Marker *marker, unsigned begin, unsigned end)
{
    const char *text = marker->unit->text;
    size_t length = strlen("register");
    if (g_strstr_len(text + begin, end - begin, "asm"))
        return;
    for (const char *at = text + begin; (at = g_strstr_len(at, text + end - at, "register")); at += length)
        if ((at == text || strchr(" \t\n(,;{})", at[-1])) && g_ascii_isspace(at[length]))
            edits_blank(marker->edits, (unsigned)(at - text), (unsigned)((size_t)(at - text) + length));
}

static void close_at(Marker *marker, unsigned offset, const char *text)
{
    if (text)
        edits_insert(marker->edits, offset, NO_SITE, "%s", text);
}

static void mark_parts(Marker *marker, const Node *node)
{
    unsigned begin = node->place.offset;
    if (node->kind == NODE_DECLARATIONS)
        unregister(marker, begin,
                   begin + (unsigned)MIN(node->end - begin, strcspn(marker->unit->text + begin, "=;")));
    if (node->kind == NODE_FUNCTION)
        mark_function_name(marker, node);
    paint_node(marker, node);
    const char *closing = node->kind == NODE_CALL ? open_call(marker, node) : open_local(marker, node);
    for (unsigned i = 0; i < node->count; i++) {
        const char *inner = node->kind == NODE_CALL ? open_argument(marker, node, i) : NULL;
        mark_node(marker, node->children[i]);
        close_at(marker, inner ? node->children[i]->end : 0, inner);
    }
    close_at(marker, node->end, closing);
}

static void mark_under(Marker *marker, const Node *node, const Directive *directive)
{
    if (!directive) {
        (node->kind == NODE_FOR && can_be_marked(marker, node) ? mark_loop : mark_parts)(marker, node);
        return;
    }
    const char *closing = open_construct(marker, directive);
    bool is_region = opens_region(directive), is_atomic = directive->constructs & OMP_ATOMIC;
    marker->depth += is_region;
    marker->atomics += is_atomic;
    mark_under(marker, node, directive->inner);
    marker->depth -= is_region;
    marker->atomics -= is_atomic;
    close_at(marker, closing ? statement_end(marker, node) : 0, closing);
}

static void mark_node(Marker *marker, const Node *node)
{
    if (node && node->place.line > 0)
        mark_under(marker, node, node->directive);
}

/* Without optimisation, calls to an inline definition need an external one (C11 6.7.4p7). */
static void define_externally(const Function *function, GString *prologue, GString *epilogue)
{
    g_string_append_printf(prologue, "#pragma weak %s\n", function->name);
    g_string_append_printf(epilogue, "extern __typeof__(%s) %s;\n", function->name, function->name);
}

static void mark_function(Marker *marker, const Function *function)
{
    const Node *body = function->body;
    g_autoptr(GPtrArray) loops = function_loops(function);
    marker->function = function;
    marker->watches = find_watches(marker->arena, function);
    marker->own_loops = loops;
    marker->has_alloca = calls_alloca(body);
    unregister(marker, body->parent->place.offset, body->place.offset);
    edits_insert(marker->edits, body->place.offset, NO_SITE, "{ %s%s%s",
                 marker->has_alloca ? "char *loopjury_first_stack = loopjury_stack(); " : "",
                 uses_thread_copies(function) ? "loopjury_note(LOOPJURY_DIVERGES); " : "",
                 unreported_call(marker, body));
    mark_node(marker, body);
    edits_insert(marker->edits, body->end, NO_SITE, "}");
    marker->function = NULL;
}

static bool is_function_name(const Node *node, const void *marker)
{
    if (node->kind == NODE_FUNCTION && node->place.line > 0)
        mark_function_name((Marker *)marker, node);
    return false;
}

MarkedText mark_unit(const Preprocessed *unit, const char *runtime, bool has_openmp)
{
    const Program *program = unit->program;
    g_autoptr(Edits) edits = edits_new(unit->text);
    g_autoptr(GHashTable) callee_rows = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) sites = g_string_new(NULL), variables = g_string_new(NULL), loops = g_string_new(NULL),
                       callees = g_string_new(NULL), reducible = g_string_new(NULL),
                       row_names = g_string_new(NULL), pragmas = g_string_new(NULL),
                       epilogue = g_string_new("\n");
    Marker marker = {.unit = unit,
                     .arena = program->arena,
                     .has_openmp = has_openmp,
                     .edits = edits,
                     .sites = {sites, 0},
                     .variables = {variables, 0},
                     .loops = {loops, 0},
                     .callees = {callees, 0},
                     .reducible = {reducible, 0},
                     .row_names = {row_names, 0},
                     .callee_rows = callee_rows,
                     .marked = arena_set(program->arena)};
    for (unsigned i = 0; i < program->top_level->len; i++) {
        const Node *root = program->top_level->pdata[i];
        const Function *function = root->function;
        if (!function)
            node_find(root, is_function_name, &marker);
        else if (is_users(unit, function))
            mark_function(&marker, function);
        if (function && is_users(unit, function) && function->is_inline && !function->is_static)
            define_externally(function, pragmas, epilogue);
    }
    g_autofree char *tables = unit_tables(&marker, runtime),
                    *prologue = g_strconcat(tables, pragmas->str, NULL);
    return edits_apply(edits, prologue, epilogue->str);
}
