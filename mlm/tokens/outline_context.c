/* What follows the loop in its outline: its callees, where its pointers come from, and its declarations. */
#include "mlm/tokens/outliner.h"

enum { MAX_TABLE = 4096 };

static void put_callees(Outliner *outliner)
{
    const GPtrArray *callees = outliner->named[KIND_FUNCTION];
    for (unsigned i = 0; i < callees->len; i++) {
        const Function *callee = callees->pdata[i];
        put_word(outliner, "#define", NULL);
        put_numbered(outliner, KIND_FUNCTION, callee, NULL);
        for (unsigned j = 0; j < callee->parameters->len; j++) {
            const Variable *parameter = callee->parameters->pdata[j];
            put_name(outliner, parameter, parameter, parameter->type, NULL);
        }
        put_word(outliner, "{", NULL);
        put_statement(outliner, callee->body);
        put_word(outliner, "}", NULL);
    }
}

static Name origin_of(const Roles *roles, const Definition *definition)
{
    const Node *root = definition->is_before ? root_of(roles, definition->value) : NULL;
    return root && (role_of(roles, definition->name) & ROLE_THROUGH) ? name_of(roles, root) : NULL;
}

/* Only origins through which two of the loop's names may meet. */
static void put_origins(Outliner *outliner)
{
    const Roles *roles = &outliner->roles;
    const GArray *definitions = roles->definitions;
    for (unsigned i = 0; i < definitions->len; i++) {
        const Definition *definition = &g_array_index(definitions, Definition, i);
        Name origin = origin_of(roles, definition);
        bool is_shared = origin && origin != definition->name && (role_of(roles, origin) & ROLE_USED);
        for (unsigned j = 0; origin && j < definitions->len; j++) {
            const Definition *other = &g_array_index(definitions, Definition, j);
            is_shared |= other->name != definition->name && origin_of(roles, other) == origin;
        }
        if (!is_shared)
            continue;
        put_word(outliner, "#where", definition->value);
        put_name(outliner, definition->name, definition->variable, definition->variable->type, NULL);
        put_word(outliner, "=", NULL);
        put_expression(outliner, definition->value, true);
    }
}

/* NULL unless the initialiser is a list of literals. */
static const char *table_word(const Node *list)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (!list || list->kind != NODE_LIST || list->count < 2 || list->count > MAX_TABLE)
        return NULL;
    for (unsigned i = 0; i < list->count; i++) {
        if (node_bare(list->children[i])->kind != NODE_INTEGER)
            return NULL;
        g_hash_table_add(seen, GSIZE_TO_POINTER(node_bare(list->children[i])->value));
    }
    return g_hash_table_size(seen) == list->count ? "#distinct" : "#repeats";
}

/* How an index array got its entries. */
static void put_entries(Outliner *outliner, const Node *use)
{
    const Node *fill = last_fill_of(&outliner->roles, use), *loop = fill;
    const char *word =
        use->variable && use->variable->is_defined ? table_word(use->variable->initializer) : NULL;
    while (loop && !plain_counter(loop))
        loop = loop->parent;
    if (!word && !fill)
        return;
    put_word(outliner, fill ? "#filled" : word, fill ? fill : use);
    if (loop)
        g_ptr_array_add(outliner->counters, (void *)plain_counter(loop));
    put_expression(outliner, fill ? fill->children[0] : use, true);
    if (fill) {
        put_word(outliner, "=", NULL);
        put_expression(outliner, fill->children[1], true);
    }
    g_ptr_array_set_size(outliner->counters, 0);
}

static const char *type_word(const Type *type)
{
    return type->is_volatile                         ? "#volatile"
           : type->kind == TYPE_FLOAT                ? "#float"
           : type->kind == TYPE_RECORD               ? "#struct"
           : type_is_integer(type) && type->size < 4 ? "#short"
                                                     : NULL;
}

static void put_declaration(Outliner *outliner, const Node *use)
{
    const Roles *roles = &outliner->roles;
    Name name = name_of(roles, use);
    const Variable *variable = use->variable;
    const Type *type = variable ? variable->type : use->type;
    Role role = role_of(roles, name);
    if (!name || (variable && is_temporary(roles, variable)))
        return;
    if (!(role & (ROLE_SET | ROLE_THROUGH)) && type->element)
        put_entries(outliner, use);
    const Node *later = variable ? first_use_after(roles, variable) : NULL;
    bool is_set_anew = later && later->parent->kind == NODE_ASSIGN && later->parent->op == OP_NONE &&
                       later->parent->children[0] == later;
    bool is_own =
        variable && variable_is_local(variable) && (type->kind != TYPE_POINTER || (role & ROLE_SET));
    const char *words[] = {!variable       ? "#member"
                           : type->element ? NULL
                                           : type_word(type),
                           !is_own ? (variable && type->kind == TYPE_POINTER ? "#pointer" : NULL)
                           : later && !is_set_anew    ? "#later"
                           : type->kind == TYPE_ARRAY ? "#scratch"
                                                      : NULL};
    if (!(role & (ROLE_SET | ROLE_THROUGH)) || (!words[0] && !words[1]))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (words[i])
            put_word(outliner, words[i], use);
    put_name(outliner, name, variable, type, NULL);
}

void put_context(Outliner *outliner)
{
    put_callees(outliner);
    unsigned used = outliner->examples->len;
    put_origins(outliner);
    for (unsigned i = 0; i < used; i++)
        put_declaration(outliner, outliner->examples->pdata[i]);
}
