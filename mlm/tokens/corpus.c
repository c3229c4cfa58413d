#include "mlm/tokens/corpus.h"

#include "mlm/tokens/normalise.h"

#include <string.h>

#define FORMAT_NAME "loopjury-corpus"

enum { FORMAT_VERSION = 1 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

cJSON *corpus_header(unsigned variant, double weight)
{
    cJSON *header = cJSON_CreateObject();
    cJSON_AddStringToObject(header, "format", FORMAT_NAME);
    cJSON_AddNumberToObject(header, "version", FORMAT_VERSION);
    cJSON_AddNumberToObject(header, "variant", variant);
    if (weight != 1)
        cJSON_AddNumberToObject(header, "weight", weight);
    return header;
}

cJSON *corpus_program(const char *path, const char *group)
{
    cJSON *program = cJSON_CreateObject();
    cJSON_AddStringToObject(program, "path", path);
    cJSON_AddStringToObject(program, "group", group);
    cJSON_AddArrayToObject(program, "loops");
    return program;
}

cJSON *corpus_add_loop(cJSON *program, unsigned line, const char *labeller, const char *key, bool is_open)
{
    cJSON *loop = cJSON_CreateObject();
    cJSON_AddNumberToObject(loop, "line", line);
    cJSON_AddStringToObject(loop, "labelled_by", labeller);
    cJSON_AddStringToObject(loop, "key", key);
    cJSON_AddBoolToObject(loop, "open", is_open);
    cJSON_AddItemToArray(cJSON_GetObjectItem(program, "loops"), loop);
    return loop;
}

void corpus_add_tokens(cJSON *object, const GPtrArray *words)
{
    cJSON_AddItemToObject(object, "tokens",
                          cJSON_CreateStringArray((const char *const *)words->pdata, (int)words->len));
}

/* Each of these returns what is wrong, or NULL. */
static const char *read_header(Corpus *corpus, const cJSON *header)
{
    if (g_strcmp0(cJSON_GetStringValue(cJSON_GetObjectItem(header, "format")), FORMAT_NAME) != 0)
        return "not a corpus; `loopjury corpus` makes one";
    if (cJSON_GetNumberValue(cJSON_GetObjectItem(header, "version")) != (double)FORMAT_VERSION)
        return "a newer loopjury is needed for this version of the corpus format";
    double variant = cJSON_GetNumberValue(cJSON_GetObjectItem(header, "variant"));
    if (!is_variant(variant))
        return "the header names no variant " VARIANTS;
    const cJSON *weight = cJSON_GetObjectItem(header, "weight");
    if (weight && !(cJSON_GetNumberValue(weight) > 0 && cJSON_GetNumberValue(weight) <= MAX_CORPUS_WEIGHT))
        return "the header's weight must be above 0, and at most 100";
    corpus->weight = weight ? (float)weight->valuedouble : 1;
    if (corpus->variant != VARIANT_COUNT && corpus->variant != (unsigned)variant)
        return "this corpus has another variant than the one before it";
    corpus->variant = (unsigned)variant;
    return NULL;
}

static const char *read_tokens(Corpus *corpus, const char *group, const cJSON *object)
{
    const cJSON *tokens = cJSON_GetObjectItem(object, "tokens");
    const char *first = cJSON_IsArray(tokens) ? cJSON_GetStringValue(tokens->child) : NULL;
    if (is_by_loop(corpus->variant) && g_strcmp0(first, LABEL_PARALLEL) != 0 &&
        g_strcmp0(first, LABEL_EMPTY) != 0)
        return "a loop's tokens do not begin with " LABEL_PARALLEL " or " LABEL_EMPTY;
    if (!first)
        return "a program has no tokens";
    const char *key = cJSON_GetStringValue(cJSON_GetObjectItem(object, "key"));
    Example example = {g_string_chunk_insert_const(corpus->texts, group),
                       corpus->program_count,
                       0,
                       g_new(const char *, cJSON_GetArraySize(tokens)),
                       cJSON_IsTrue(cJSON_GetObjectItem(object, "open")),
                       key ? g_string_chunk_insert_const(corpus->texts, key) : NULL,
                       corpus->weight};
    const cJSON *token = tokens->child;
    for (; cJSON_IsString(token); token = token->next)
        example.words[example.count++] = g_string_chunk_insert_const(corpus->texts, token->valuestring);
    g_array_append_val(corpus->examples, example);
    return token ? "a token is not a string" : NULL;
}

static const char *read_program(Corpus *corpus, const cJSON *program)
{
    const char *group = cJSON_GetStringValue(cJSON_GetObjectItem(program, "group"));
    const cJSON *loops = cJSON_GetObjectItem(program, "loops");
    if (!group || !cJSON_IsArray(loops))
        return "this line is not a program with a group and loops; the file may be cut short";
    const char *fault = is_by_loop(corpus->variant) ? NULL : read_tokens(corpus, group, program);
    for (const cJSON *loop = loops->child; loop && !fault; loop = loop->next) {
        const char *key = cJSON_GetStringValue(cJSON_GetObjectItem(loop, "key"));
        if (key)
            g_hash_table_add(corpus->keys, g_strdup(key));
        fault = is_by_loop(corpus->variant) ? read_tokens(corpus, group, loop) : NULL;
    }
    corpus->program_count++;
    return fault;
}

static bool read_file(Corpus *corpus, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return false;
    for (size_t at = 0, line = 1; at < size || line == 1; line++) {
        const char *end = memchr(text + at, '\n', size - at);
        size_t length = end ? (size_t)(end - text) - at : size - at;
        g_autoptr(cJSON) value = cJSON_ParseWithLength(text + at, length);
        const char *fault = line == 1 ? read_header(corpus, value) : read_program(corpus, value);
        if (fault) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s:%zu: %s", path, line, fault);
            return false;
        }
        at += length + 1;
    }
    return true;
}

Corpus *corpus_read(const char *const *paths, GError **error)
{
    g_autoptr(Corpus) corpus = g_new0(Corpus, 1);
    corpus->variant = VARIANT_COUNT;
    corpus->examples = g_array_new(FALSE, FALSE, sizeof(Example));
    corpus->texts = g_string_chunk_new(1 << 16);
    corpus->keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *paths; paths++)
        if (!read_file(corpus, *paths, error))
            return NULL;
    return g_steal_pointer(&corpus);
}

void corpus_free(Corpus *corpus)
{
    for (unsigned i = 0; i < corpus->examples->len; i++)
        g_free(g_array_index(corpus->examples, Example, i).words);
    g_array_unref(corpus->examples);
    g_string_chunk_free(corpus->texts);
    g_hash_table_unref(corpus->keys);
    g_free(corpus);
}
