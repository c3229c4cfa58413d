#include "mlm/train/dataset.h"

#include "mlm/infer/window.h"
#include "mlm/tokens/normalise.h"

#include <math.h>
#include <string.h>

#define HELD_OUT_SHARE 0.1
/* Fusion asks the model only where the prover is silent. */
#define OPEN_WEIGHT 4.0F
#define MOST_WEIGHT 12.0F

enum { SHARE_STEPS = 1000 };

static bool is_label(const char *word)
{
    return g_str_equal(word, special_words[WORD_PARALLEL]) || g_str_equal(word, special_words[WORD_EMPTY]) ||
           g_str_equal(word, LABEL_UNDECIDED);
}

/* The examples that differ only in their labels. */
typedef struct {
    Example *first[2]; /* by whether they begin with `#parallel` */
    unsigned count[2];
} Likeness;

static GPtrArray *distinct_examples(const Corpus *corpus, GHashTable *copies)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) kinds = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    GPtrArray *distinct = g_ptr_array_new();
    for (unsigned i = 0; i < corpus->examples->len; i++) {
        Example *example = &g_array_index(corpus->examples, Example, i);
        if (corpus->variant > OUTLINE_VARIANT) {
            g_ptr_array_add(distinct, example);
            continue;
        }
        g_string_truncate(text, 0);
        for (unsigned j = 0; j < example->count; j++)
            g_string_append(g_string_append_c(text, ' '),
                            is_label(example->words[j]) ? "" : example->words[j]);
        Likeness *kind = g_hash_table_lookup(seen, text->str);
        if (!kind) {
            kind = g_new0(Likeness, 1);
            g_ptr_array_add(kinds, kind);
            g_hash_table_insert(seen, g_strdup(text->str), kind);
        }
        bool is_parallel = g_str_equal(example->words[0], LABEL_PARALLEL);
        if (kind->count[is_parallel]++ == 0)
            kind->first[is_parallel] = example;
    }
    for (unsigned i = 0; i < kinds->len; i++) {
        const Likeness *kind = kinds->pdata[i];
        bool is_parallel = kind->count[true] > kind->count[false];
        g_ptr_array_add(distinct, kind->first[is_parallel]);
        g_hash_table_insert(copies, kind->first[is_parallel],
                            GUINT_TO_POINTER(kind->count[is_parallel] - kind->count[!is_parallel]));
    }
    return distinct;
}

/* Plain tokens are equal by their key, so that all of those variants keep the same examples. The first of
 * each kind gets the weight of all. */
static void merge_weights(GPtrArray *examples, unsigned variant)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned kept = 0;
    for (unsigned i = 0; i < examples->len; i++) {
        Example *example = examples->pdata[i];
        bool is_by_key = variant >= FIRST_LOOP_VARIANT && example->key;
        GString *text = g_string_new(example->is_open ? "open " : "");
        for (unsigned j = 0; j < (is_by_key ? 1 : example->count); j++)
            g_string_append(g_string_append_c(text, ' '), example->words[j]);
        char *kind = g_string_free(g_string_append(text, is_by_key ? example->key : ""), FALSE);
        Example *first = g_hash_table_lookup(seen, kind);
        if (first)
            first->weight += example->weight;
        else
            examples->pdata[kept++] = example;
        g_hash_table_insert(seen, kind, first ? first : example);
    }
    g_ptr_array_set_size(examples, (int)kept);
}

/* The examples by group, or by program. */
static GPtrArray *partition(const GPtrArray *examples, bool by_group)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < examples->len; i++) {
        Example *example = examples->pdata[i];
        void *key = by_group ? (void *)example->group : GUINT_TO_POINTER(example->program);
        if (!g_hash_table_contains(found, key)) {
            g_ptr_array_add(parts, g_ptr_array_new());
            g_hash_table_insert(found, key, parts->pdata[parts->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(found, key), example);
    }
    return parts;
}

static Split split_by(const GPtrArray *examples, GHashTable *copies, bool by_group, unsigned seed)
{
    g_autoptr(GPtrArray) parts = partition(examples, by_group);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Split split = {g_ptr_array_new(), g_ptr_array_new(), g_hash_table_ref(copies)};
    shuffle(parts, random);
    unsigned smallest = G_MAXUINT;
    for (unsigned i = 0; i < parts->len; i++)
        smallest = MIN(smallest, ((const GPtrArray *)parts->pdata[i])->len);
    double room = by_group ? HELD_OUT_SHARE * examples->len : MAX(HELD_OUT_SHARE * examples->len, smallest);
    for (unsigned i = 0; i < parts->len; i++) {
        GPtrArray *part = parts->pdata[i];
        g_ptr_array_extend(split.validation->len + part->len <= room ? split.validation : split.training,
                           part, NULL, NULL);
    }
    return split;
}

Split split_corpus(const Corpus *corpus, unsigned seed)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) examples = distinct_examples(corpus, copies);
    Split split = split_by(examples, copies, true, seed);
    if (split.validation->len > HELD_OUT_SHARE / 2 * examples->len)
        return split;
    split_clear(&split);
    return split_by(examples, copies, false, seed);
}

bool split_as_asked(Split *split, Corpus *corpus, unsigned seed, char *const *groups, double share,
                    GError **error)
{
    *split = groups ? (Split){g_ptr_array_new(), g_ptr_array_new(), g_hash_table_new(NULL, NULL)}
                    : split_corpus(corpus, seed);
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) examples = groups ? distinct_examples(corpus, split->copies) : NULL;
    for (unsigned i = 0; examples && i < examples->len; i++) {
        Example *example = examples->pdata[i];
        g_hash_table_add(found, (void *)example->group);
        g_ptr_array_add(g_strv_contains((const char *const *)groups, example->group) ? split->validation
                                                                                     : split->training,
                        example);
    }
    for (; groups && *groups; groups++) {
        if (!g_hash_table_contains(found, *groups)) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                        "--hold-out %s: the corpora have no such project or folder", *groups);
            return false;
        }
    }
    unsigned kept = 0;
    for (unsigned i = 0; i < split->training->len; i++) {
        Example *example = split->training->pdata[i];
        if ((example->key ? g_str_hash(example->key) : example->program) * 2654435761U / 256 % SHARE_STEPS <
            share * (double)SHARE_STEPS)
            split->training->pdata[kept++] = example;
    }
    g_ptr_array_set_size(split->training, (int)kept);
    if (corpus->variant > OUTLINE_VARIANT) {
        merge_weights(split->training, corpus->variant);
        merge_weights(split->validation, corpus->variant);
    }
    return true;
}

void split_clear(Split *split)
{
    g_ptr_array_unref(split->training);
    g_ptr_array_unref(split->validation);
    g_hash_table_unref(split->copies);
}

typedef struct {
    const char *word;
    unsigned programs, last_program;
} Frequency;

static int compare_frequencies(const void *left, const void *right)
{
    const Frequency *a = *(Frequency *const *)left, *b = *(Frequency *const *)right;
    return a->programs != b->programs ? (int)b->programs - (int)a->programs : strcmp(a->word, b->word);
}

GPtrArray *choose_vocabulary(const GPtrArray *examples, unsigned size)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) frequencies = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < examples->len; i++) {
        const Example *example = examples->pdata[i];
        for (unsigned j = 0; j < example->count; j++) {
            const char *word = example->words[j];
            Frequency *frequency = g_hash_table_lookup(found, word);
            if (!frequency) {
                frequency = g_memdup2(&(Frequency){word, 1, example->program}, sizeof *frequency);
                g_ptr_array_add(frequencies, frequency);
                g_hash_table_insert(found, (void *)word, frequency);
            }
            frequency->programs += frequency->last_program != example->program;
            frequency->last_program = example->program;
        }
    }
    g_ptr_array_sort(frequencies, compare_frequencies);
    GPtrArray *vocabulary = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < SPECIAL_WORDS; i++)
        g_ptr_array_add(vocabulary, g_strdup(special_words[i]));
    /* Strings are other people's text, and bear on no dependence. */
    for (unsigned i = 0; i < frequencies->len && vocabulary->len < size; i++) {
        const Frequency *frequency = frequencies->pdata[i];
        if (frequency->programs > 1 && !is_label(frequency->word) &&
            !g_str_has_suffix(frequency->word, "\"") &&
            !g_ptr_array_find_with_equal_func(vocabulary, frequency->word, g_str_equal, NULL))
            g_ptr_array_add(vocabulary, g_strdup(frequency->word));
    }
    return vocabulary;
}

static void sample_clear(void *sample)
{
    g_array_unref(((Sample *)sample)->ids);
}

/* In training, what is common counts by the root of its weight, and comes several times. Nothing tells which
 * window of a long footprint holds its dependence, but the first has its calls and jumps. */
static void add_weighted(GArray *samples, const Example *example, const GArray *ids, const GArray *windows,
                         bool is_trained_on)
{
    float weight = is_trained_on
                       ? MIN(sqrtf(example->weight * (example->is_open ? OPEN_WEIGHT : 1)), MOST_WEIGHT)
                       : example->weight;
    unsigned copies = is_trained_on ? (unsigned)ceilf(weight / 2) : 1,
             count = g_array_index(ids, int, 0) == WORD_EMPTY ? 1 : windows->len;
    for (unsigned i = 0; i < copies * count; i++)
        g_array_append_vals(samples,
                            &(Sample){window_ids(g_array_index(windows, Window, i % count), ids),
                                      windows->len, example->is_open, weight / (float)copies},
                            1);
}

GArray *encode_examples(const Model *model, const GPtrArray *examples, GHashTable *copies)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    g_array_set_clear_func(samples, sample_clear);
    for (unsigned i = 0; i < examples->len; i++) {
        const Example *example = examples->pdata[i];
        g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int));
        for (unsigned j = 0; j < example->count; j++) {
            int id = g_str_equal(example->words[j], LABEL_UNDECIDED)
                         ? WORD_MASK
                         : model_word_id(model, example->words[j]);
            g_array_append_val(ids, id);
        }
        g_autoptr(GArray) windows = windows_of(model, ids);
        if (model->settings.variant > OUTLINE_VARIANT) {
            add_weighted(samples, example, ids, windows, copies != NULL);
            continue;
        }
        /* Nothing tells which window of a long loop holds its dependence. */
        if (model->settings.variant == OUTLINE_VARIANT && windows->len > 1 &&
            g_array_index(ids, int, 0) == WORD_EMPTY)
            continue;
        unsigned count = copies ? GPOINTER_TO_UINT(g_hash_table_lookup(copies, example)) : 1;
        for (count = MAX(count, 1); count > 0; count /= 4)
            for (unsigned j = 0; j < windows->len; j++)
                g_array_append_vals(samples,
                                    &(Sample){window_ids(g_array_index(windows, Window, j), ids),
                                              windows->len, example->is_open, 1},
                                    1);
    }
    return samples;
}

GArray *sample_as_voted(const Sample *sample)
{
    GArray *ids = g_array_copy(sample->ids);
    for (unsigned i = 0; i < ids->len; i++)
        if (g_array_index(ids, int, i) == WORD_PARALLEL || g_array_index(ids, int, i) == WORD_EMPTY)
            g_array_index(ids, int, i) = WORD_MASK;
    return ids;
}
