/* The trainer, and inference in C against libtorch. */
#include "mlm/infer/encode.h"
#include "mlm/tokens/normalise.h"
#include "mlm/train/dataset.h"
#include "mlm/train/options.h"
#include "tests/support.h"

#include <math.h>
#include <string.h>

#define SMALL "--layers 1 --width 16 --heads 2 --hidden 20 --batch 256 --rate 0.01 --epochs 12 -j 1 corpus "

static void run_ok(const char *arguments, const char *message)
{
    g_auto(Outcome) outcome = run_loopjury(arguments);
    assert_contains(outcome.err, message);
    g_assert_cmpint(outcome.status, ==, 0);
}

static double probability(double odds)
{
    return 1 / (1 + exp(-odds));
}

/* On the distinct loops of the test cases, in padded batches. */
static void check_against_libtorch(const Model *model)
{
    g_autofree char *command = g_strdup_printf(
        "corpus --variant %u -o cases '" SOURCE_ROOT "/tests/cases' -- -DSHIFT=1", model->settings.variant);
    run_ok(command, "labelled");
    g_autoptr(Corpus) corpus = corpus_read((const char *[]){"cases", NULL}, NULL);
    g_auto(Split) split;
    g_assert_true(split_as_asked(&split, corpus, 1, NULL, 1, NULL));
    g_autoptr(GArray) samples = encode_examples(model, split.training, NULL);
    g_autoptr(GPtrArray) batches = plan_batches(samples, 2048, NULL);
    g_autoptr(Network) network = network_new(model, (Regime){.threads = 1, .samples = 1}, NULL);
    g_autoptr(Encoder) encoder = encoder_new(model, NULL);
    g_assert_cmpuint(samples->len, >, 30);
    unsigned total = 0, close = 0, same = 0;
    for (unsigned i = 0; i < batches->len; i++) {
        const GPtrArray *rows = batches->pdata[i];
        g_auto(Batch) batch = batch_new(model, rows, MASK_LABELS, NULL);
        g_autofree Prediction *expected = g_new(Prediction, batch.positions->len);
        g_assert_true(network_predict(network, &batch, expected, NULL));
        for (unsigned j = 0; j < batch.positions->len; j++) {
            unsigned position = (unsigned)g_array_index(batch.positions, int64_t, j);
            g_autoptr(GArray) ids = sample_as_voted(rows->pdata[position / batch.length]);
            g_autofree float *row = encoder_run(encoder, ids, position % batch.length);
            double odds = sample_odds(model, row, SAMPLING_NONE).mean;
            total++;
            close += fabs(probability(odds) - probability(expected[j].odds)) < 1e-3 &&
                     fabs(odds - expected[j].odds) < 1e-2;
            same += (odds > 0) == (expected[j].odds > 0);
        }
    }
    /* Where a value is all but 0, rounding decides its sign, and the rest of the pass follows from that. */
    g_test_message("of %u, %u are close and %u give the same vote", total, close, same);
    g_assert_cmpuint(close, >=, model->settings.binary ? total * 9 / 10 : total);
    g_assert_cmpuint(same, >=, total * 98 / 100);
}

static void test_shipped_model(void)
{
    g_autoptr(Model) model = model_shipped(NULL), tiny = model_named("tiny", NULL);
    check_against_libtorch(model);
    check_against_libtorch(tiny);
    g_autoptr(Model) plain = model_named("plain", NULL);
    check_against_libtorch(plain);
}

static void write_corpus(unsigned variant)
{
    for (int i = 0; i < 30; i++) {
        g_autofree char *path = g_strdup_printf("set/%d.c", i);
        g_autofree char *source = g_strdup_printf(
            "#include <stdio.h>\nvoid f(int *a) { for (int i = %d; i < 12; i += %d) a[i] = 0;\n"
            "for (int i = %d; i < 12; i += %d) putchar(i); }",
            i % 6, 1 + i / 6, i % 6, 1 + i / 6);
        write_text(path, source);
    }
    g_autofree char *command = g_strdup_printf("corpus --variant %u -o corpus set", variant);
    run_ok(command, "labelled 60 of 60 loops");
}

static void test_learns(void)
{
    write_corpus(FOOTPRINT_VARIANT);
    run_ok("train " SMALL "-o model", " left\n");
    g_assert_false(g_file_test("model.checkpoint", G_FILE_TEST_EXISTS));
    g_auto(Outcome) outcome = run_loopjury("scan --model model set");
    assert_contains(outcome.out, "60 agree, 0 disagree");
    g_autoptr(Model) model = model_read("model", NULL);
    check_against_libtorch(model);
    run_ok("train --from model --epochs 1 --rate 1e-6 -o further corpus",
           "precision 1.000, recall 1.000, kept");
    run_ok("corpus --variant 4 -o programs set", "labelled");
    assert_run("train --from model -o further programs", 2,
               "it reads variant 6, and the corpus has variant 4");
}

/* A corpus of outlines, as an earlier release stored them, still has a shipped teacher. */
static void test_binarised(void)
{
    write_corpus(OUTLINE_VARIANT);
    run_ok("train " SMALL "--layers 2 -o teacher", "wrote teacher");
    for (Binary binary = BINARY_SIGN; binary < BINARY_KINDS; binary++) {
        g_autofree char *command =
            g_strdup_printf("train " SMALL "--from teacher --binary %s -o student", binary_names[binary]);
        run_ok(command, "wrote student");
        assert_run("scan --model student set", 0, "60 agree, 0 disagree");
        g_autoptr(Model) model = model_read("student", NULL);
        g_assert_cmpint(model->settings.binary, ==, binary);
        check_against_libtorch(model);
    }
    assert_run("train --from student -o further corpus", 2, "student: a binarised model lacks the weights");
    run_ok("train " SMALL "--binary sign -o unbroken", "wrote unbroken");
    assert_run("scan --model unbroken set", 0, "60 agree, 0 disagree");
    run_ok("train " SMALL "--binary sign -o resumed --stop-after 13", "stopped at step 13");
    assert_run("train " SMALL "--binary delta -o resumed", 2, "other corpora or options");
    run_ok("train " SMALL "--binary sign -o resumed", "resuming from step 13");
    run_shell("cmp unbroken resumed");
    run_ok("corpus --variant 4 -o programs set", "labelled");
    assert_run("train --binary sign -o other programs", 2, "the shipped model: it reads variant 6");
}

/* One loop each. The paper's masking mostly leaves a second loop's label in sight, and a model would learn to
 * read the answer off that. */
static void write_single_loops(void)
{
    for (int i = 0; i < 60; i++) {
        g_autofree char *path = g_strdup_printf("set/%d.c", i);
        g_autofree char *source =
            g_strdup_printf("#include <stdio.h>\nvoid f(int *a) { for (int i = %d; i < 12; i += %d) %s; }",
                            i / 2 % 6, 1 + i / 12, i % 2 ? "putchar(i)" : "a[i] = 0");
        write_text(path, source);
    }
}

static void test_paper_preset(void)
{
    g_auto(TrainOptions) options = {0};
    g_assert_true(
        train_options_parse(&options, (char *[]){"train", "--preset", "paper", "-o", "m", "c", NULL}, NULL));
    g_assert_true(options.settings.layers == 6 && options.settings.heads == 8 &&
                  options.settings.width == 1024);
    g_assert_true(options.epochs == 20 && options.rate == 1e-5 && options.settings.features == 0);
    write_single_loops();
    run_ok("corpus --variant 4 -o corpus set", "labelled 60");
    run_ok("train --preset paper --batch 128 --stop-after 1 -j 1 -o full corpus", "stopped at step 1;");
    run_ok("train --preset paper " SMALL "--width 32 --heads 4 --window 48 --epochs 80 -o small",
           "wrote small");
    /* Half of the loops are parallel, so a model that has learned nothing gets about 30. */
    assert_run("scan --model small set", 0, "60 agree, 0 disagree");
    g_autoptr(Model) model = model_read("small", NULL);
    check_against_libtorch(model);
    /* A third word that is likelier than both labels makes every vote sequential. */
    model->tensors[TENSOR_OUTPUT_BIAS].values[WORD_NUMBER] = 1000;
    g_assert_true(model_write(model, "deaf", NULL));
    assert_run("scan --model deaf set", 0, "recall    0.00");
}

static void check_trouble(const char *arguments, const char *message)
{
    g_auto(Outcome) outcome = run_loopjury(arguments);
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, message);
}

static void test_resumes(void)
{
    write_corpus(FOOTPRINT_VARIANT);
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
    check_trouble("train -o model --preset other corpus", "standard or paper");
    check_trouble("train -o model absent", "absent");
    check_trouble("train -o model --heads 5 corpus", "multiple of twice the number of heads");
}

/* The run below left it and the model, when `--stop-after 1` ended it behind its first epoch. */
static void test_stored_checkpoint(void)
{
    run_shell("cp '" SOURCE_ROOT "'/tests/formats/* . && mv model-1-float.checkpoint model.checkpoint");
    g_autoptr(Model) stored = model_read("model-1-float.safetensors", NULL),
                     loaded = model_read("model-1-float.safetensors", NULL);
    for (unsigned i = 0; i < loaded->tensor_count; i++)
        memset(loaded->tensors[i].values, 0, tensor_size(&loaded->tensors[i]) * sizeof(float));
    g_autoptr(Network) network =
        network_new(loaded, (Regime){.threads = 1, .uses_muon = true, .samples = 1}, NULL);
    Progress progress = {.fingerprint = 262534654595736820};
    g_assert_true(network_load(network, &progress, "model.checkpoint", NULL));
    g_assert_cmpint(progress.step, ==, 1);
    g_assert_cmpfloat_with_epsilon(progress.best_loss, 0.6947, 1e-4);
    network_copy_weights(network, loaded);
    for (unsigned i = 0; i < stored->tensor_count; i++)
        for (size_t j = 0; i != TENSOR_CALIBRATION && j < tensor_size(&stored->tensors[i]); j++)
            g_assert_cmpfloat(loaded->tensors[i].values[j], ==, stored->tensors[i].values[j]);
    run_ok("train --layers 1 --width 8 --heads 2 --hidden 8 --epochs 2 -j 1 -o model corpus-1-set.jsonl",
           "resuming from step 1\n");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/training/shipped-model", test_shipped_model);
    tests_add("/training/learns", test_learns);
    tests_add("/training/binarised", test_binarised);
    tests_add("/training/paper-preset", test_paper_preset);
    tests_add("/training/resumes", test_resumes);
    tests_add("/training/stored-checkpoint", test_stored_checkpoint);
    return g_test_run();
}
