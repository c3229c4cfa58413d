/* The trainer, and inference in C against libtorch. */
#include "mlm/train/dataset.h"
#include "tests/support.h"

#include <math.h>

#define SMALL "--layers 1 --width 16 --heads 2 --hidden 20 --batch 256 --rate 0.01 --epochs 12 -j 1 corpus "

static void run_ok(const char *arguments, const char *message)
{
    g_auto(Outcome) outcome = run_loopjury(arguments);
    assert_contains(outcome.err, message);
    g_assert_cmpint(outcome.status, ==, 0);
}

static double probability(float odds)
{
    return 1 / (1 + exp(-(double)odds));
}

/* On the loops of the test cases, in padded batches. */
static void check_against_libtorch(const Model *model)
{
    run_ok("corpus -o cases '" SOURCE_ROOT "/tests/cases' -- -DSHIFT=1", "labelled");
    g_autoptr(Corpus) corpus = corpus_read((const char *[]){"cases", NULL}, NULL);
    g_auto(Split) split = split_corpus(corpus, 1);
    g_autoptr(GArray) samples = encode_examples(model, split.training);
    g_autoptr(GPtrArray) batches = plan_batches(samples, 2048, NULL);
    g_autoptr(Network) network = network_new(model, 1, NULL);
    g_assert_cmpuint(samples->len, >, 100);
    for (unsigned i = 0; i < batches->len; i++) {
        const GPtrArray *rows = batches->pdata[i];
        g_auto(Batch) batch = batch_new(model, rows, NULL);
        g_autofree float *expected = g_new(float, batch.rows);
        g_autofree int *ids = g_new(int, batch.length);
        g_assert_true(network_log_odds(network, &batch, expected, NULL));
        for (unsigned row = 0; row < batch.rows; row++) {
            for (unsigned at = 0; at < batch.length; at++)
                ids[at] = (int)g_array_index(batch.ids, int64_t, row *batch.length + at);
            float odds = model_log_odds(model, ids, ((const Sample *)rows->pdata[row])->ids->len);
            g_assert_cmpfloat_with_epsilon(probability(odds), probability(expected[row]), 1e-3);
            g_assert_cmpfloat_with_epsilon(odds, expected[row], 1e-2);
        }
    }
}

static void test_shipped_model(void)
{
    g_autoptr(Model) model = model_shipped(NULL);
    check_against_libtorch(model);
}

static void write_corpus(void)
{
    for (int i = 0; i < 30; i++) {
        g_autofree char *path = g_strdup_printf("set/%d.c", i);
        g_autofree char *source =
            g_strdup_printf("int putchar(int);\nvoid f(int *a) { for (int i = 0; i < 9; i++) a[i] = %d;\n"
                            "for (int i = 0; i < 9; i++) putchar(%d); }",
                            i, i);
        write_text(path, source);
    }
    run_ok("corpus -o corpus set", "labelled 60 of 60 loops");
}

static void test_learns(void)
{
    write_corpus();
    run_ok("train " SMALL "-o model", " left\n");
    g_assert_false(g_file_test("model.checkpoint", G_FILE_TEST_EXISTS));
    g_auto(Outcome) outcome = run_loopjury("scan --model model set");
    assert_contains(outcome.out, "60 agree, 0 disagree");
    g_autoptr(Model) model = model_read("model", NULL);
    check_against_libtorch(model);
}

static void check_trouble(const char *arguments, const char *message)
{
    g_auto(Outcome) outcome = run_loopjury(arguments);
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, message);
}

static void test_resumes(void)
{
    write_corpus();
    run_ok("train " SMALL "-o unbroken", "wrote unbroken");
    run_ok("train " SMALL "-o resumed --stop-after 13", "stopped at step 13");
    check_trouble("train " SMALL "-o resumed --seed 2", "other corpora or options");
    run_ok("train " SMALL "-o resumed", "resuming from step 13");
    g_autoptr(Model) unbroken = model_read("unbroken", NULL), resumed = model_read("resumed", NULL);
    for (unsigned i = 0; i < unbroken->tensor_count; i++)
        for (size_t j = 0; j < tensor_size(&unbroken->tensors[i]); j++)
            g_assert_cmpfloat_with_epsilon(resumed->tensors[i].values[j], unbroken->tensors[i].values[j],
                                           1e-5);
    write_text("damaged.checkpoint", "x");
    check_trouble("train " SMALL "-o damaged",
                  "damaged.checkpoint (delete it to start afresh): not a checkpoint");
    check_trouble("train -o model absent", "absent");
    check_trouble("train -o model --heads 5 corpus", "multiple of twice the number of heads");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/training/shipped-model", test_shipped_model);
    tests_add("/training/learns", test_learns);
    tests_add("/training/resumes", test_resumes);
    return g_test_run();
}
