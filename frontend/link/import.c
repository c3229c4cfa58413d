/* Adds a plan's definitions to a program. Their names become the program's own, and so do their types and
 * members, as the prover tells those apart by address. */
#include "frontend/ast/operand.h"
#include "frontend/link/plan.h"

#include <string.h>

typedef struct {
    Program *program;
    const LinkPlan *plan;
    GHashTable *functions, *variables; /* by name, with the table's address before a static one */
    GHashTable *likes;                 /* by key_of: Type and Field */
    GHashTable *listed;                /* the program's own that are in `likes`, or have a like there */
    GPtrArray *statics;                /* Variable: the imported ones */
    GHashTable *vouched;               /* those of them whose uses all came along */
    const Symbol *symbol;              /* the one that is being read */
    bool has_name;                     /* its image has given its own name, which comes first */
} Linker;

/* A replaceable struct's pointers lead to replaced ones, so they are compared by address. */
static GBytes *key_of(const Layout *layout, const void *value)
{
    GByteArray *key =
        g_byte_array_append(g_byte_array_new(), (const guint8 *)&layout->size, sizeof layout->size);
    for (const Part *part = layout->parts; part->size > 0; part++) {
        const void *at = (const char *)value + part->offset;
        const char *text = value && part->kind == PART_TEXT ? *(const char *const *)at : NULL;
        g_byte_array_append(key, text ? (const void *)text : at,
                            (unsigned)(text ? strlen(text) + 1 : part->size));
    }
    return g_byte_array_free_to_bytes(key);
}

static void *like_of(Linker *linker, const Layout *layout, void *value)
{
    const Type *type = layout == &type_layout ? value : NULL;
    if (type && type->kind == TYPE_ARRAY && type->count < 0)
        return value;
    g_autoptr(GBytes) key = key_of(layout, value);
    void *known = g_hash_table_lookup(linker->likes, key);
    if (!known)
        g_hash_table_insert(linker->likes, g_steal_pointer(&key), value);
    return known ? known : value;
}

static bool list_likes(const Node *node, const void *data)
{
    Linker *linker = (Linker *)data;
    for (Type *type = node->type; type && g_hash_table_add(linker->listed, type); type = type->element)
        like_of(linker, &type_layout, type);
    Field *fields[] = {node->field, node->initialised};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (fields[i] && g_hash_table_add(linker->listed, fields[i]))
            like_of(linker, &field_layout, fields[i]);
    return false;
}

static char *name_key(const Linker *linker, const char *name, bool is_static)
{
    return is_static ? g_strdup_printf("%p %s", (const void *)linker->symbol->table, name) : g_strdup(name);
}

/* A definition that only shows what its file stores or passes may not be what its name stands for. */
static bool is_nameless(Linker *linker)
{
    bool is_defined = !linker->has_name;
    const Resolution *resolution = g_hash_table_lookup(linker->plan->resolved, linker->symbol->name);
    linker->has_name = true;
    return is_defined && linker->symbol->is_external && !(resolution && resolution->symbol == linker->symbol);
}

static void redirect(Node *node, const Function *from, Function *to)
{
    node->function = node->kind == NODE_FUNCTION && node->function == from ? to : node->function;
    node->chosen = node->chosen == from ? to : node->chosen;
    for (unsigned i = 0; operand_code(node, i); i++)
        redirect((Node *)operand_code(node, i), from, to);
    for (unsigned i = 0; i < node->count; i++)
        if (node->children[i])
            redirect(node->children[i], from, to);
}

static Function *add_function(Program *program, Function *function)
{
    function->index = program->functions->len;
    function->parameters = arena_list(program->arena);
    g_ptr_array_add(program->functions, function);
    return function;
}

/* The weak body keeps its loops, but the calls go to the strong one. */
static Function *replace_weak(Linker *linker, Function *weak)
{
    Program *program = linker->program;
    Function *strong = add_function(program, arena_copy(program->arena, weak, sizeof *weak));
    strong->body = strong->lengths = NULL;
    weak->calls = NULL;
    for (unsigned i = 0; i < program->top_level->len; i++)
        redirect(program->top_level->pdata[i], weak, strong);
    g_hash_table_insert(linker->functions, g_strdup(function_symbol(weak)), strong);
    return strong;
}

static Function *function_for(Linker *linker, Function *read)
{
    bool is_defined = !linker->has_name;
    if (is_nameless(linker))
        return add_function(linker->program, read);
    g_autofree char *key = name_key(linker, function_symbol(read), read->is_static);
    Function *known = g_hash_table_lookup(linker->functions, key);
    if (!known) {
        g_hash_table_insert(linker->functions, g_steal_pointer(&key), read);
        return add_function(linker->program, read);
    }
    known = is_defined && known->body ? replace_weak(linker, known) : known;
    known->variants = known->variants ? known->variants : read->variants;
    known->unmodelled = known->unmodelled ? known->unmodelled : read->unmodelled;
    if (is_defined) {
        known->result = read->result;
        known->is_variadic = read->is_variadic;
        known->is_replaceable = read->is_replaceable;
        known->is_noreturn |= read->is_noreturn;
    }
    return known;
}

/* All declarations of an object must be compatible (C11 6.2.7p2, 6.7.1p3, and OpenMP 5.0, 2.19.2). */
static void reconcile(Variable *known, const Variable *read)
{
    const Type *a = known->type, *b = read->type;
    known->is_unusual |= read->is_unusual || known->is_thread_local != read->is_thread_local ||
                         a->kind != b->kind || (a->size != b->size && a->size >= 0 && b->size >= 0);
    known->has_hidden_uses |= read->has_hidden_uses;
    known->alias_of = known->alias_of || read->alias_of == known ? known->alias_of : read->alias_of;
}

static Variable *variable_for(Linker *linker, Variable *read, bool is_shared)
{
    bool is_defined = is_shared && !linker->has_name, is_static = read->storage == STORAGE_STATIC;
    g_autofree char *key =
        is_shared && !is_nameless(linker) ? name_key(linker, variable_symbol(read), is_static) : NULL;
    Variable *known = key ? g_hash_table_lookup(linker->variables, key) : NULL;
    if (known) {
        reconcile(known, read);
        known->is_unusual |= is_defined && known->type->is_const && !read->type->is_const;
        known->is_weak |= is_defined && read->is_weak;
        known->type = is_defined && known->type->size < 0 ? read->type : known->type;
        return known;
    }
    if (key)
        g_hash_table_insert(linker->variables, g_steal_pointer(&key), read);
    if (is_shared && is_static)
        g_ptr_array_add(linker->statics, read);
    read->is_imported = true;
    read->index = linker->program->variables->len;
    g_ptr_array_add(linker->program->variables, read);
    return read;
}

static void *replace(void *linker, const Layout *layout, void *read, bool is_shared)
{
    return layout == &function_layout   ? (void *)function_for(linker, read)
           : layout == &variable_layout ? (void *)variable_for(linker, read, is_shared)
                                        : like_of(linker, layout, read);
}

static void note(void *data, const Layout *layout, void *read)
{
    Program *program = ((Linker *)data)->program;
    if (layout == &file_layout) {
        SourceFile *file = read;
        file->index = program->files->len;
        file->is_imported = true;
        file->pragmas = file->skipped = file->remarks = arena_list(program->arena);
        g_ptr_array_add(program->files, file);
    } else if (layout == &loop_layout) {
        g_ptr_array_add(program->loops, read);
    } else if (layout == &directive_layout) {
        g_ptr_array_add(program->directives, read);
    }
}

static bool list_use(const Node *node, const void *arena)
{
    node_list_uses((Arena *)arena, (Node *)node);
    return false;
}

static int compare_loops(const void *left, const void *right, void *data)
{
    (void)data;
    return place_compare((*(Loop *const *)left)->place, (*(Loop *const *)right)->place);
}

static int compare_directives(const void *left, const void *right, void *data)
{
    (void)data;
    return place_compare((*(Directive *const *)left)->place, (*(Directive *const *)right)->place);
}

/* An image lists them breadth first. */
static void put_in_order(Program *program, unsigned first_loop, unsigned first_directive)
{
    GPtrArray *loops = program->loops, *directives = program->directives;
    if (loops->len > first_loop)
        g_qsort_with_data(loops->pdata + first_loop, (int)(loops->len - first_loop), sizeof(void *),
                          compare_loops, NULL);
    if (directives->len > first_directive)
        g_qsort_with_data(directives->pdata + first_directive, (int)(directives->len - first_directive),
                          sizeof(void *), compare_directives, NULL);
    for (unsigned i = first_loop; i < loops->len; i++)
        ((Loop *)loops->pdata[i])->index = i;
    for (unsigned i = first_directive; i < directives->len; i++)
        ((Directive *)directives->pdata[i])->index = i;
}

static void define(Linker *linker, const Definition *definition)
{
    Node *root = definition->root;
    Function *function = definition->function;
    Variable *variable = definition->variable;
    if (function) {
        function->parameters = definition->parameters;
        function->origins = definition->origins;
        function->lengths = root->children[0];
        function->body = root->children[1];
        function->is_imported = true;
        return;
    }
    Node *declaration = root->children[root->count - 1];
    variable->declaration = variable->is_imported ? declaration : variable->declaration;
    variable->origins = definition->origins;
    variable->initializer = declaration->children[0];
    variable->is_defined |= variable->storage == STORAGE_STATIC;
    if (has_all_users(linker->plan, linker->symbol))
        g_hash_table_add(linker->vouched, variable);
}

static void import(Linker *linker, const Symbol *symbol)
{
    Program *program = linker->program;
    g_autofree guint8 *image = archive_definition(linker->plan->archive, symbol);
    if (!image)
        g_error("the temporary file cannot be read");
    const GPtrArray *roots = program->top_level;
    unsigned first = roots->len > 0 ? ((const Node *)roots->pdata[roots->len - 1])->last + 1 : 1;
    unsigned loops = program->loops->len, directives = program->directives->len;
    Definition definition = {0};
    linker->symbol = symbol;
    linker->has_name = false;
    image_read(program->arena, image, &definition_layout, &definition,
               &(Importer){replace, note, linker, first});
    put_in_order(program, loops, directives);
    define(linker, &definition);
    node_find(definition.root, list_use, program->arena);
    g_ptr_array_add(program->top_level, definition.root);
    program->strict_aliasing &= definition.strict_aliasing;
    program->signed_overflow_wraps |= definition.signed_overflow_wraps;
}

static void list_own(Linker *linker)
{
    const Program *program = linker->program;
    for (unsigned i = 0; i < program->functions->len; i++) {
        Function *function = program->functions->pdata[i];
        if (!function->is_static &&
            (function->body || !g_hash_table_contains(linker->functions, function_symbol(function))))
            g_hash_table_insert(linker->functions, g_strdup(function_symbol(function)), function);
    }
    for (unsigned i = 0; i < program->variables->len; i++) {
        Variable *variable = program->variables->pdata[i];
        if (variable->storage == STORAGE_EXTERNAL)
            g_hash_table_insert(linker->variables, g_strdup(variable_symbol(variable)), variable);
    }
    for (unsigned i = 0; i < program->top_level->len && linker->plan->symbols->len > 0; i++)
        node_find_with_clauses(program->top_level->pdata[i], list_likes, linker);
}

static void explain_absence(Linker *linker, const Resolution *resolution)
{
    Function *function = g_hash_table_lookup(linker->functions, resolution->name);
    Variable *variable = g_hash_table_lookup(linker->variables, resolution->name);
    if (variable && (resolution->absence == ABSENT_ALIASED || resolution->absence == ABSENT_NO_OPENMP))
        variable->is_unusual = true;
    if (!function || !resolution->definers)
        return;
    if (resolution->absence == ABSENT_ALIASED && !function->unmodelled)
        function->unmodelled = "alias";
    function->absence = resolution->absence;
    function->definers = arena_list(linker->program->arena);
    for (unsigned i = 0; i < resolution->definers->len; i++)
        g_ptr_array_add(
            function->definers,
            (void *)arena_printf(linker->program->arena, "%s", (const char *)resolution->definers->pdata[i]));
    function->is_replaceable |= function->body != NULL; /* an inline one */
}

void program_link(Program *program, const LinkPlan *plan)
{
    if (!plan)
        return;
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          likes = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                        (GDestroyNotify)g_bytes_unref, NULL),
                          listed = g_hash_table_new(NULL, NULL), vouched = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) statics = g_ptr_array_new();
    Linker linker = {program, plan, functions, variables, likes, listed, statics, vouched, NULL, false};
    list_own(&linker);
    for (unsigned i = 0; i < plan->symbols->len; i++)
        import(&linker, plan->symbols->pdata[i]);
    for (unsigned i = 0; i < statics->len; i++)
        ((Variable *)statics->pdata[i])->has_hidden_uses |=
            !g_hash_table_contains(vouched, statics->pdata[i]);
    for (unsigned i = 0; i < plan->resolutions->len; i++)
        explain_absence(&linker, plan->resolutions->pdata[i]);
    program->lacks_stores = plan->lacks_stores;
}
