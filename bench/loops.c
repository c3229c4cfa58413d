#include "bench/loops.h"

#include "mlm/tokens/normalise.h"

GArray *read_loops(const Model *model, const char *const *corpora, GError **error)
{
    g_autoptr(Corpus) corpus = corpus_read(corpora, error);
    if (!corpus)
        return NULL;
    g_auto(Split) split = split_corpus(corpus, 1);
    g_ptr_array_extend(split.training, split.validation, NULL, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    shuffle(split.training, random);
    g_autoptr(GArray) samples = encode_examples(model, split.training, NULL);
    for (unsigned i = samples->len; i-- > 0;)
        if (g_array_index(samples, Sample, i).windows > 1)
            g_array_remove_index(samples, i);
    if (samples->len > 0 && is_by_loop(corpus->variant) && model->settings.variant == corpus->variant)
        return g_steal_pointer(&samples);
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                        "it needs labelled loops of the model's variant, which must be 5 or above");
    return NULL;
}
