#include "frontend/clang/symbols.h"

#include <string.h>

enum { MAX_ALIASES = 16 }; /* in a chain */

struct Symbols {
    Program *program;
    GHashTable *labels, *targets; /* entity -> symbol */
    GPtrArray *assembly;
};

/* What the names of one symbol say of it. */
typedef struct {
    void *holder; /* the entity that defines it, or else the first */
    const char *target;
    bool is_weak, is_unusual;
} Symbol;

Symbols *symbols_new(Program *program)
{
    Symbols *symbols = g_new(Symbols, 1);
    *symbols =
        (Symbols){program, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    g_hash_table_unref(symbols->labels);
    g_hash_table_unref(symbols->targets);
    g_ptr_array_unref(symbols->assembly);
    g_free(symbols);
}

void symbols_rename(Symbols *symbols, const void *entity, const char *label)
{
    g_hash_table_insert(symbols->labels, (void *)entity, (void *)label);
}

void symbols_alias(Symbols *symbols, const void *entity, const char *target)
{
    g_hash_table_insert(symbols->targets, (void *)entity, (void *)target);
}

void symbols_assembly(Symbols *symbols, const char *text)
{
    g_ptr_array_add(symbols->assembly, (void *)text);
}

static const char *label_of(const Symbols *symbols, const void *entity, const char *name)
{
    const char *label = g_hash_table_lookup(symbols->labels, entity);
    return label ? label : name;
}

/* Assembly may make any symbol that it mentions weak, or another's alias. */
static bool is_in_assembly(const Symbols *symbols, const char *label)
{
    for (unsigned i = 0; i < symbols->assembly->len; i++)
        for (const char *at = strstr(symbols->assembly->pdata[i], label); at && *label;
             at = strstr(at + 1, label))
            if (!g_ascii_isalnum(at[strlen(label)]) && at[strlen(label)] != '_')
                return true;
    return false;
}

static Symbol *add_name(const Symbols *symbols, GHashTable *table, void *entity, const char *name,
                        bool is_defined)
{
    const char *label = label_of(symbols, entity, name),
               *target = g_hash_table_lookup(symbols->targets, entity);
    Symbol *symbol = g_hash_table_lookup(table, label);
    if (!symbol) {
        symbol = g_new0(Symbol, 1);
        symbol->is_weak = symbol->is_unusual = is_in_assembly(symbols, label);
        g_hash_table_insert(table, (void *)label, symbol);
    }
    symbol->holder = is_defined || !symbol->holder ? entity : symbol->holder;
    symbol->target = target ? target : symbol->target;
    symbols->program->has_hidden_uses |= symbol->is_unusual || (is_defined && label != name);
    return symbol;
}

/* The end of the chain of aliases, with all that is said along it. The linker may replace a weak alias, so
 * that it no longer is one. */
static Symbol resolve(GHashTable *table, const char *label)
{
    Symbol found = *(const Symbol *)g_hash_table_lookup(table, label);
    for (unsigned i = 0; found.target && g_hash_table_contains(table, found.target) && i < MAX_ALIASES; i++) {
        const Symbol *next = g_hash_table_lookup(table, found.target);
        found = (Symbol){next->holder, next->target, found.is_weak || next->is_weak,
                         found.is_weak || found.is_unusual || next->is_unusual};
    }
    return found;
}

static void note_aliased(const Symbols *symbols, const char *symbol)
{
    Program *program = symbols->program;
    if (symbol && !g_ptr_array_find_with_equal_func(program->aliased, symbol, g_str_equal, NULL))
        g_ptr_array_add(program->aliased, (void *)symbol);
}

/* Two names for one function do no harm, but two for one object do. */
static void note_names(const Symbols *symbols, const void *entity, const char *name, bool is_object)
{
    const char *label = label_of(symbols, entity, name),
               *target = g_hash_table_lookup(symbols->targets, entity);
    if (!target && g_str_equal(label, name))
        return;
    note_aliased(symbols, name);
    note_aliased(symbols, label);
    note_aliased(symbols, is_object ? target : NULL);
}

static void redirect(Node *node, Function *const *definitions)
{
    if (node->kind == NODE_FUNCTION && definitions[node->function->index])
        node->function = definitions[node->function->index];
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            redirect(node->children[i], definitions);
}

static void link_functions(const Symbols *symbols, GHashTable *table)
{
    const GPtrArray *functions = symbols->program->functions, *roots = symbols->program->top_level;
    g_autofree Function **definitions = g_new0(Function *, functions->len + 1);
    bool has_aliases = false;
    for (unsigned i = 0; i < functions->len; i++) {
        Function *function = functions->pdata[i];
        add_name(symbols, table, function, function_symbol(function), function->body)->is_weak |=
            function->is_replaceable;
        if (!function->is_static && (function->body || g_hash_table_contains(symbols->targets, function)))
            note_names(symbols, function, function_symbol(function), false);
    }
    for (unsigned i = 0; i < functions->len; i++) {
        Function *function = functions->pdata[i];
        const char *label = label_of(symbols, function, function_symbol(function));
        Symbol symbol = resolve(table, label);
        function->is_replaceable = symbol.is_weak;
        if (function->body)
            continue;
        if (((const Function *)symbol.holder)->body && symbol.is_weak)
            ((Function *)symbol.holder)->weak_alias = function;
        if (((const Function *)symbol.holder)->body && !symbol.is_weak) {
            definitions[i] = symbol.holder;
            has_aliases = true;
        } else if (!g_str_equal(label, function_symbol(function)) ||
                   g_hash_table_contains(symbols->targets, function)) {
            function->unmodelled = "alias"; /* so it is not the library's function of its name */
        }
    }
    for (unsigned i = 0; i < roots->len && has_aliases; i++)
        redirect(roots->pdata[i], definitions);
}

static bool has_symbol(const Symbols *symbols, const Variable *variable)
{
    const Node *declaration = variable->declaration;
    return variable->storage == STORAGE_EXTERNAL ||
           (variable->storage == STORAGE_STATIC &&
            (g_hash_table_contains(symbols->labels, variable) ||
             (declaration && declaration->parent && !declaration->parent->parent)));
}

static void link_variables(const Symbols *symbols, GHashTable *table)
{
    const GPtrArray *variables = symbols->program->variables;
    for (unsigned i = 0; i < variables->len; i++) {
        Variable *variable = variables->pdata[i];
        /* A label may name a register, which no load or store describes. */
        variable->is_unusual |= g_hash_table_contains(symbols->labels, variable) &&
                                variable->type->kind != TYPE_ARRAY && variable->type->kind != TYPE_RECORD;
        if (!has_symbol(symbols, variable))
            continue;
        Symbol *symbol = add_name(symbols, table, variable, variable_symbol(variable), variable->is_defined);
        note_names(symbols, variable, variable_symbol(variable), true);
        symbol->is_weak |= variable->is_weak;
        symbol->is_unusual |= variable->is_unusual;
    }
    for (unsigned i = 0; i < variables->len; i++) {
        Variable *variable = variables->pdata[i];
        if (!has_symbol(symbols, variable))
            continue;
        Symbol symbol = resolve(table, label_of(symbols, variable, variable_symbol(variable)));
        variable->is_weak = symbol.is_weak;
        variable->is_unusual = symbol.is_unusual || symbol.target;
        variable->alias_of = symbol.holder != variable && !symbol.target ? symbol.holder : NULL;
        symbols->program->has_hidden_uses |= variable->alias_of != NULL;
    }
}

void symbols_link(Symbols *symbols)
{
    g_autoptr(GHashTable) table = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    link_functions(symbols, table);
    g_hash_table_remove_all(table);
    link_variables(symbols, table);
}
