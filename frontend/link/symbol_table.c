#include "frontend/link/symbol_table.h"

#include "frontend/ast/operand.h"
#include "frontend/link/needs.h"
#include "frontend/link/topics.h"

#include <string.h>

enum { MAX_USERS = 12 }; /* of a static variable */

// clang-format off
static const Layout symbol_layout;

static const Layout reference_layout = LAYOUT(Reference, false,
    TEXT(Reference, name), POINTER(Reference, local, &symbol_layout), NUMBER(Reference, is_call),
    NUMBER(Reference, is_in_loop));

static const Layout symbol_layout = LAYOUT(Symbol, false,
    TEXT(Symbol, name), NUMBER(Symbol, is_variable), NUMBER(Symbol, is_external), NUMBER(Symbol, is_weak),
    NUMBER(Symbol, is_inline), NUMBER(Symbol, size), NUMBER(Symbol, offset), NUMBER(Symbol, length),
    TEXT(Symbol, digests[SECTION_CODE]), TEXT(Symbol, digests[SECTION_SOURCE]), TEXT(Symbol, digests[SECTION_PLACES]),
    LIST(Symbol, references, &reference_layout), LIST(Symbol, users, &symbol_layout), LIST(Symbol, asks, NULL),
    LIST(Symbol, offers, NULL), LIST(Symbol, paths, NULL), NUMBER(Symbol, is_aliased),
    NUMBER(Symbol, uses_openmp));

const Layout symbol_table_layout = LAYOUT(SymbolTable, false,
    TEXT(SymbolTable, path), NUMBER(SymbolTable, has_errors), NUMBER(SymbolTable, has_main),
    NUMBER(SymbolTable, asks_for_openmp), NUMBER(SymbolTable, is_cxx),
    LIST(SymbolTable, symbols, &symbol_layout), LIST(SymbolTable, needs, &reference_layout),
    LIST(SymbolTable, asks, NULL), LIST(SymbolTable, late_asks, NULL),
    NUMBER(SymbolTable, program_size), NUMBER(SymbolTable, definitions_size));
// clang-format on

typedef struct {
    Arena *arena;
    const Program *program;
    SymbolTable *table;
    GByteArray *images;
    GHashTable *symbols;  /* root -> Symbol */
    GPtrArray *roots;     /* Node: that of each of the table's symbols */
    GHashTable *users;    /* static Variable -> the roots that name it */
    const Node *searched; /* the root whose names are being noted */
    bool is_open;         /* static variables have uses that the tree does not show */
} Exporter;

static Variable *variable_of(const Node *root)
{
    return root->function ? NULL : root->children[root->count - 1]->variable;
}

/* NULL unless this file defines it. */
static const Node *root_of_variable(const Variable *variable)
{
    const Node *declaration = variable->initializer ? variable->initializer->parent : variable->declaration;
    return variable->is_defined && declaration ? declaration->parent : NULL;
}

static unsigned size_of(const Node *root)
{
    return root->last - root->first + 1;
}

static Symbol *symbol_of(Exporter *exporter, const Node *root)
{
    Symbol *symbol = g_hash_table_lookup(exporter->symbols, root);
    if (symbol)
        return symbol;
    const Function *function = root->function;
    const Variable *variable = variable_of(root);
    symbol = ARENA_NEW(exporter->arena, Symbol, 1);
    *symbol = (Symbol){.name = function ? function_symbol(function) : variable_symbol(variable),
                       .is_variable = !function,
                       .is_external = function ? !function->is_static : variable->storage == STORAGE_EXTERNAL,
                       .is_weak = function ? function->is_replaceable : variable->is_weak,
                       .is_inline = function && function->is_inline,
                       .size = size_of(root)};
    g_hash_table_insert(exporter->symbols, (void *)root, symbol);
    g_ptr_array_add(exporter->table->symbols, symbol);
    g_ptr_array_add(exporter->roots, (void *)root);
    return symbol;
}

static bool note_user(const Node *node, const void *data)
{
    const Exporter *exporter = data;
    if (node->kind != NODE_VARIABLE || node->variable->storage != STORAGE_STATIC)
        return false;
    GPtrArray *roots = g_hash_table_lookup(exporter->users, node->variable);
    if (!roots)
        g_hash_table_insert(exporter->users, node->variable, roots = arena_list(exporter->arena));
    if (roots->len == 0 || roots->pdata[roots->len - 1] != exporter->searched)
        g_ptr_array_add(roots, (void *)exporter->searched);
    return false;
}

static GPtrArray *users_of(Exporter *exporter, const Variable *variable)
{
    const GPtrArray *roots = g_hash_table_lookup(exporter->users, variable);
    if (variable->type->is_const && !variable->type->is_volatile)
        return arena_list(exporter->arena);
    if (!roots || roots->len > MAX_USERS || exporter->is_open)
        return NULL;
    for (unsigned i = 0; i < roots->len; i++)
        if (size_of(roots->pdata[i]) > MAX_SIDE_SIZE)
            return NULL;
    GPtrArray *users = arena_list(exporter->arena);
    for (unsigned i = 0; i < roots->len; i++)
        g_ptr_array_add(users, symbol_of(exporter, roots->pdata[i]));
    return users;
}

static bool note_callee(const Node *node, const void *called)
{
    if (node->kind == NODE_CALL && callee_of(node))
        g_hash_table_add((GHashTable *)called, (void *)callee_of(node));
    return false;
}

/* `own` is the root of a static name's definition. */
static void add_reference(Exporter *exporter, Symbol *symbol, const char *name, const Node *own, bool is_call)
{
    Reference reference = {name, own ? symbol_of(exporter, own) : NULL, is_call, false};
    g_ptr_array_add(symbol->references, arena_copy(exporter->arena, &reference, sizeof reference));
}

static void add_references(Exporter *exporter, Symbol *symbol, const Node *root, const Contents *contents)
{
    g_autoptr(GHashTable) called = g_hash_table_new(NULL, NULL);
    node_find_with_clauses(root, note_callee, called);
    symbol->references = arena_list(exporter->arena);
    for (unsigned i = 0; i < contents->functions->len; i++) {
        const Function *function = contents->functions->pdata[i];
        if (function != root->function &&
            (function->is_static ? function->body != NULL : !is_implementations(function)))
            add_reference(exporter, symbol, function_symbol(function),
                          function->is_static ? function->body->parent : NULL,
                          g_hash_table_contains(called, function));
    }
    for (unsigned i = 0; i < contents->variables->len; i++) {
        const Variable *variable = contents->variables->pdata[i];
        const Node *own = variable->storage == STORAGE_STATIC ? root_of_variable(variable) : NULL;
        if (variable != variable_of(root) && (own || variable->storage == STORAGE_EXTERNAL))
            add_reference(exporter, symbol, variable_symbol(variable), own, false);
    }
}

static bool is_threadprivate(const Program *program, const Variable *variable)
{
    for (unsigned i = 0; variable->is_thread_local && i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        if (strstr(directive->expanded, "threadprivate") && strstr(directive->expanded, variable->name))
            return true;
    }
    return false;
}

/* A call of the runtime mostly stands under `#ifdef _OPENMP`. */
static bool uses_openmp(const Node *node, const void *program)
{
    return node->directive || (node->variable && is_threadprivate(program, node->variable)) ||
           (node->kind == NODE_FUNCTION && g_str_has_prefix(node->function->name, "omp_"));
}

static void spread_use_of_openmp(const GPtrArray *symbols)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (unsigned i = 0; i < symbols->len; i++) {
            Symbol *symbol = symbols->pdata[i];
            for (unsigned j = 0; !symbol->uses_openmp && symbol->references && j < symbol->references->len;
                 j++) {
                const Symbol *local = ((const Reference *)symbol->references->pdata[j])->local;
                has_grown |= symbol->uses_openmp = local && local->uses_openmp;
            }
        }
    }
}

static void write_symbol(Exporter *exporter, Symbol *symbol, const Node *root)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new(), variables = g_ptr_array_new();
    symbol->paths = arena_list(exporter->arena);
    /* Only a cache asks whether more than the code is the same. */
    Contents contents = {functions,
                         variables,
                         symbol->paths,
                         exporter->program->has_all_digests ? SECTION_COUNT : SECTION_CODE + 1,
                         {NULL}};
    Definition definition = {root->function,
                             variable_of(root),
                             (Node *)root,
                             root->function ? root->function->parameters : NULL,
                             root->function ? root->function->origins : variable_of(root)->origins,
                             exporter->program->strict_aliasing,
                             exporter->program->signed_overflow_wraps};
    symbol->offset = exporter->images->len;
    image_write_definition(exporter->images, &definition, &contents);
    symbol->length = exporter->images->len - symbol->offset;
    for (unsigned i = 0; i < contents.digested; i++) {
        symbol->digests[i] = arena_printf(exporter->arena, "%s", contents.digests[i]);
        g_free(contents.digests[i]);
    }
    add_references(exporter, symbol, root, &contents);
    symbol->uses_openmp = node_find(root, uses_openmp, exporter->program) != NULL;
    symbol->asks = arena_list(exporter->arena);
    add_asks(exporter->arena, root, symbol->asks);
    if (symbol->is_variable && !symbol->is_external)
        symbol->users = users_of(exporter, definition.variable);
}

static bool defines_name(const Node *root)
{
    return root->function || (root->count > 0 && root_of_variable(variable_of(root)) == root);
}

static void add_root(Exporter *exporter, const Node *root)
{
    const Function *function = root->function;
    bool is_external = function ? !function->is_static : variable_of(root)->storage == STORAGE_EXTERNAL;
    g_autoptr(GPtrArray) offers = g_ptr_array_new();
    exporter->searched = root;
    node_find_with_clauses(root, note_user, exporter);
    add_offers(exporter->arena, root, offers);
    exporter->table->has_main |= function && g_str_equal(function->name, "main");
    if (!is_external && offers->len == 0)
        return;
    Symbol *symbol = symbol_of(exporter, root);
    symbol->offers = arena_list(exporter->arena);
    g_ptr_array_extend(symbol->offers, offers, NULL, NULL);
}

/* Such a directive may make any variable threadprivate. */
static bool has_unread_declaration(const Program *program)
{
    for (unsigned i = 0; i < program->directives->len; i++) {
        const Directive *directive = program->directives->pdata[i];
        if (directive->caveat &&
            (strstr(directive->expanded, "threadprivate") || (directive->is_unread && !directive->function)))
            return true;
    }
    return false;
}

SymbolTable *symbol_table_new(Arena *arena, const Program *program, GByteArray *definitions)
{
    SymbolTable *table = ARENA_NEW(arena, SymbolTable, 1);
    *table = (SymbolTable){.path = ((const SourceFile *)program->files->pdata[0])->path,
                           .has_errors = program->errors->len > 0 || has_unread_declaration(program),
                           .asks_for_openmp = program->asks_for_openmp,
                           .is_cxx = program->is_cxx,
                           .symbols = arena_list(arena)};
    Exporter exporter = {arena,
                         program,
                         table,
                         definitions,
                         arena_set(arena),
                         arena_list(arena),
                         arena_set(arena),
                         NULL,
                         program_has_hidden_uses(program)};
    for (unsigned i = 0; i < program->top_level->len; i++)
        if (defines_name(program->top_level->pdata[i]))
            add_root(&exporter, program->top_level->pdata[i]);
    for (unsigned i = 0; i < table->symbols->len && !table->has_errors; i++) {
        Symbol *symbol = table->symbols->pdata[i];
        if (!g_str_equal(symbol->name, "main") || (symbol->offers && symbol->offers->len > 0))
            write_symbol(&exporter, symbol, exporter.roots->pdata[i]);
    }
    spread_use_of_openmp(table->symbols);
    for (unsigned i = 0; i < program->aliased->len; i++) {
        Symbol symbol = {.name = program->aliased->pdata[i], .is_external = true, .is_aliased = true};
        g_ptr_array_add(table->symbols, arena_copy(arena, &symbol, sizeof symbol));
    }
    find_needs(arena, program, table);
    table->definitions_size = definitions->len;
    return table;
}
