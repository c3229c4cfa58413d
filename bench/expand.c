#include "bench/expand.h"

#include <string.h>

typedef struct {
    const Grammar *grammar;
    Recipe recipe;
    GRand *random;
    GString *text, *kept;
    size_t keep_from;
    unsigned tokens, changed_token, statements;
    bool is_inner, is_varied;
} Writer;

static bool applies(const Writer *writer, const Rule *rule, const char *name)
{
    return g_str_equal(rule->name, name) || (writer->is_inner && g_str_has_prefix(rule->name, "inner ") &&
                                             g_str_equal(rule->name + strlen("inner "), name));
}

static const char *choose_rule(const Writer *writer, const char *name)
{
    const Rule *rules = writer->grammar->rules;
    int total = 0;
    for (size_t i = 0; i < writer->grammar->count; i++)
        total += applies(writer, &rules[i], name) ? rules[i].weight : 0;
    int ticket = g_rand_int_range(writer->random, 0, total);
    for (size_t i = 0;; i++) {
        ticket -= applies(writer, &rules[i], name) ? rules[i].weight : 0;
        if (ticket < 0)
            return rules[i].text;
    }
}

static void expand(Writer *writer, const char *text);

/* A choice draws the same numbers whichever token it takes, so the rest of a twin stays as it was. */
static const char *write_token(Writer *writer, const char *text)
{
    const char *end = strstr(text, "|]");
    g_autofree char *list = g_strndup(text + strlen("[|"), (size_t)(end - text) - strlen("[|"));
    g_auto(GStrv) tokens = g_strsplit(list, "|", -1);
    unsigned count = g_strv_length(tokens),
             choice = (unsigned)g_rand_int_range(writer->random, 0, (int)count), first = choice;
    bool is_changed = writer->is_varied && ++writer->tokens == writer->changed_token;
    for (unsigned i = 0; is_changed && i < count && g_str_equal(tokens[choice], tokens[first]); i++)
        choice = (choice + 1) % count;
    guint32 seed = g_rand_int(writer->random);
    g_autoptr(GRand) own =
        strchr(tokens[choice], '<') ? g_rand_new_with_seed(seed) : NULL; /* seeding is slow */
    Writer inner = *writer;
    inner.random = own;
    inner.is_varied = false;
    expand(&inner, tokens[choice]);
    return end + strlen("|]");
}

static void write_rule(Writer *writer, const char *name)
{
    if (g_str_equal(name, "enter") || g_str_equal(name, "leave")) {
        writer->is_inner = g_str_equal(name, "enter");
        return;
    }
    if (g_str_equal(name, "keep") || g_str_equal(name, "kept") || g_str_equal(name, "again")) {
        if (g_str_equal(name, "kept"))
            g_string_assign(writer->kept, writer->text->str + writer->keep_from);
        if (g_str_equal(name, "again"))
            g_string_append(writer->text, writer->kept->str);
        writer->keep_from = writer->text->len;
        return;
    }
    bool was_varied = writer->is_varied;
    writer->is_varied |= g_str_equal(name, writer->grammar->varied);
    expand(writer, choose_rule(writer, name));
    writer->is_varied = was_varied;
}

/* A rule that begins with <dropping> is a statement that the program can do without. */
static void expand(Writer *writer, const char *text)
{
    bool is_statement = g_str_has_prefix(text, "<dropping>");
    unsigned number = is_statement ? writer->statements++ : 0;
    size_t begin = writer->text->len;
    for (text += is_statement ? strlen("<dropping>") : 0; *text;) {
        size_t length = *text == '<' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz ") : 0;
        if (length > 0 && text[1] != ' ' && text[length + 1] == '>') {
            g_autofree char *name = g_strndup(text + 1, length);
            write_rule(writer, name);
            text += length + 2;
        } else if (g_str_has_prefix(text, "[|")) {
            text = write_token(writer, text);
        } else if (*text++ == '`') {
            g_string_append_printf(writer->text, "%u", number);
        } else {
            g_string_append_c(writer->text, text[-1]);
        }
    }
    if (is_statement && number < MAX_STATEMENTS && (writer->recipe.dropped >> number & 1))
        g_string_append(g_string_truncate(writer->text, begin), ";\n");
}

static Writer write_program(const Grammar *grammar, Recipe recipe, unsigned changed_token)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(recipe.seed);
    g_autoptr(GString) kept = g_string_new(NULL);
    Writer writer = {.grammar = grammar,
                     .kept = kept,
                     .recipe = recipe,
                     .random = random,
                     .text = g_string_new(NULL),
                     .changed_token = changed_token};
    write_rule(&writer, "program");
    writer.random = NULL;
    writer.kept = NULL;
    return writer;
}

char *expand_program(const Grammar *grammar, Recipe recipe)
{
    Writer writer = write_program(grammar, recipe, 0);
    if (recipe.twin != 0 && writer.tokens > 0) {
        g_string_free(writer.text, TRUE);
        writer = write_program(grammar, recipe, recipe.twin % writer.tokens + 1);
    }
    return g_string_free(writer.text, FALSE);
}
