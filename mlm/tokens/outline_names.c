/* The words of an outline that stand for names, literals, and what is left out. */
#include "mlm/tokens/outliner.h"

enum { MAX_PLAIN_NUMBER = 12, MAX_NUMBER = 7 }; /* later names share the last number */

void put_word(Outliner *outliner, const char *word, const Node *node)
{
    g_ptr_array_add(outliner->outline.words, g_utf8_make_valid(word, -1));
    g_ptr_array_add(outliner->outline.nodes, (void *)node);
}

static char *numbered(Outliner *outliner, NameKind kind, const void *key)
{
    static const char *const prefixes[KIND_COUNT] = {"a", "s", "g", "t", "r", "k", "m", "f", "x"};
    unsigned number = outliner->named[kind]->len;
    if (!g_ptr_array_find(outliner->named[kind], key, &number))
        g_ptr_array_add(outliner->named[kind], (void *)key);
    return g_strdup_printf("#%s%u", prefixes[kind], MIN(number, MAX_NUMBER));
}

void put_numbered(Outliner *outliner, NameKind kind, const void *key, const Node *node)
{
    g_autofree char *word = numbered(outliner, kind, key);
    put_word(outliner, word, node);
}

static NameKind kind_of(const Roles *roles, Name name, const Variable *variable, const Type *type)
{
    Role role = role_of(roles, name);
    if (variable && is_temporary(roles, variable))
        return KIND_TEMPORARY;
    if (!(role & ROLE_SET) && type->element)
        return role & ROLE_THROUGH ? KIND_ARRAY : KIND_INPUT;
    if (!(role & (ROLE_SET | ROLE_THROUGH)))
        return KIND_CONSTANT;
    return variable && variable_is_local(variable) ? KIND_SCALAR : KIND_GLOBAL;
}

void put_name(Outliner *outliner, Name name, const Variable *variable, const Type *type, const Node *node)
{
    unsigned depth = outliner->counters->len;
    while (depth > 0 && (!variable || outliner->counters->pdata[depth - 1] != variable))
        depth--;
    NameKind kind = kind_of(&outliner->roles, name, variable, type);
    const Node *literal =
        kind == KIND_CONSTANT && variable ? only_value_of(&outliner->roles, variable) : NULL;
    if (depth > 0) {
        g_autofree char *word = g_strdup_printf("#F%u", MIN(depth, MAX_NUMBER));
        put_word(outliner, word, node);
    } else if (literal) {
        put_literal(outliner, literal, node);
    } else {
        if (node && !g_ptr_array_find(outliner->named[kind], name, NULL))
            g_ptr_array_add(outliner->examples, (void *)node);
        put_numbered(outliner, kind, name, node);
    }
}

/* A large one is numbered by its rank, once all are known. */
void put_literal(Outliner *outliner, const Node *literal, const Node *node)
{
    g_autofree char *digits = g_strdup_printf("%lld", (long long)literal->value);
    if (literal->value < 0 || literal->value > MAX_PLAIN_NUMBER)
        g_ptr_array_add(outliner->numbers, GUINT_TO_POINTER(outliner->outline.words->len));
    put_word(outliner, digits, node);
}

static bool may_vary(const Node *node, const void *data)
{
    const Outliner *outliner = data;
    return node->kind == NODE_VARIABLE && (g_ptr_array_find(outliner->counters, node->variable, NULL) ||
                                           is_temporary(&outliner->roles, node->variable));
}

void put_value(Outliner *outliner, const Node *node)
{
    bool varies = node_find(node, may_vary, outliner) != NULL;
    if (varies)
        g_ptr_array_add(outliner->values, GUINT_TO_POINTER(outliner->outline.words->len));
    put_word(outliner, varies ? "#x" : "#c", node);
}

static bool is_same_code(const Node *a, const Node *b)
{
    if (!a || !b)
        return a == b;
    a = node_bare(a);
    b = node_bare(b);
    bool is_same = a->kind == b->kind && a->op == b->op && a->count == b->count && a->value == b->value &&
                   a->variable == b->variable && a->function == b->function && a->field == b->field;
    for (unsigned i = 0; i < a->count && is_same; i++)
        is_same = is_same_code(a->children[i], b->children[i]);
    return is_same;
}

static void replace_word(Outliner *outliner, const void *place, char *word)
{
    void **slot = &outliner->outline.words->pdata[GPOINTER_TO_UINT(place)];
    g_free(*slot);
    *slot = word;
}

/* Only an expression that comes twice in a row gets a number, as in `if (v > most) most = v`. */
static void number_values(Outliner *outliner)
{
    const GPtrArray *values = outliner->values;
    const Node *first = NULL;
    for (unsigned i = 1; i < values->len; i++) {
        const Node *before = outliner->outline.nodes->pdata[GPOINTER_TO_UINT(values->pdata[i - 1])];
        if (!is_same_code(before, outliner->outline.nodes->pdata[GPOINTER_TO_UINT(values->pdata[i])]))
            continue;
        first = is_same_code(first, before) ? first : before;
        replace_word(outliner, values->pdata[i - 1], numbered(outliner, KIND_VALUE, first));
        replace_word(outliner, values->pdata[i], numbered(outliner, KIND_VALUE, first));
    }
}

static int compare_numbers(const void *left, const void *right)
{
    gint64 a = *(const gint64 *)left, b = *(const gint64 *)right;
    return (a > b) - (a < b);
}

static gint64 number_at(const Outliner *outliner, const void *place)
{
    return g_ascii_strtoll(outliner->outline.words->pdata[GPOINTER_TO_UINT(place)], NULL, 10);
}

void finish_words(Outliner *outliner)
{
    const GPtrArray *numbers = outliner->numbers;
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (unsigned i = 0; i < numbers->len; i++)
        g_array_append_vals(sorted, &(gint64){number_at(outliner, numbers->pdata[i])}, 1);
    g_array_sort(sorted, compare_numbers);
    gint64 least[MAX_NUMBER];
    unsigned count = 0;
    for (unsigned i = 0; i < sorted->len && count < MAX_NUMBER; i++)
        if (count == 0 || g_array_index(sorted, gint64, i) != least[count - 1])
            least[count++] = g_array_index(sorted, gint64, i);
    for (unsigned i = 0; i < numbers->len; i++) {
        unsigned rank = 0;
        while (rank < count && least[rank] < number_at(outliner, numbers->pdata[i]))
            rank++;
        replace_word(outliner, numbers->pdata[i], g_strdup_printf("#n%u", rank));
    }
    number_values(outliner);
}
