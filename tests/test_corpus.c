/* From programs to a corpus, and from there to what the model is shown. */
#include "mlm/train/dataset.h"
#include "tests/support.h"

static const char nest[] = "int g(int);\nvoid f(int n, int a[9][9], int *b)\n{\n"
                           "    for (int i = 1; i < n; i++)\n        for (int j = 0; j < n; j++)\n           "
                           " a[i][j] = a[i - 1][j];\n"
                           "    for (int i = 0; i < n; i++)\n        b[i] = g(i);\n}\n";

static Corpus *make_corpus(const char *arguments)
{
    g_autofree char *command = g_strconcat("corpus -o corpus ", arguments, NULL);
    g_auto(Outcome) outcome = run_loopjury(command);
    g_assert_cmpint(outcome.status, ==, 0);
    return corpus_read((const char *[]){"corpus", NULL}, NULL);
}

static void test_labels(void)
{
    write_text("set/one/a.c", nest);
    write_text("set/one/b.c", nest);
    g_autoptr(Corpus) corpus = make_corpus("--variant 3 --per-folder 1 ./set");
    g_assert_cmpuint(corpus->variant, ==, 3);
    g_assert_cmpuint(corpus->examples->len, ==, 2); /* the loop that calls g has no label */
    const Example *outer = &g_array_index(corpus->examples, Example, 0), *inner = outer + 1;
    g_assert_cmpstr(outer->group, ==, "set/one");
    g_assert_cmpstr(outer->words[0], ==, "#empty");
    g_assert_cmpstr(outer->words[outer->count - inner->count], ==, "#parallel");
    g_assert_cmpstr(inner->words[0], ==, "#parallel");
    g_assert_cmpstr(inner->words[4], ==, "#F1");
}

static void test_split(void)
{
    for (int i = 0; i < 24; i++) {
        g_autofree char *path = g_strdup_printf("set/%d/%d.c", i / 2, i);
        g_autofree char *source = g_strdup_printf(
            "void f(int *a) { for (int i = 0; i < 9; i++) a[i] = %d; for (int k = 0; k < 5; k++) a[k]++; }",
            i);
        write_text(path, source);
    }
    g_autoptr(Corpus) corpus = make_corpus("set");
    g_auto(Split) split = split_corpus(corpus, 1);
    g_assert_cmpuint(split.training->len + split.validation->len, ==, 25);
    g_assert_cmpuint(split.validation->len, ==, 2);
    for (unsigned i = 0; i < split.training->len; i++)
        g_assert_cmpstr(((const Example *)split.training->pdata[i])->group, !=,
                        ((const Example *)split.validation->pdata[0])->group);
}

static void test_labels_are_always_masked(void)
{
    write_text("a.c", nest);
    g_autoptr(Corpus) corpus = make_corpus("a.c");
    g_autoptr(Model) model = model_shipped(NULL);
    g_autoptr(GPtrArray) examples = g_ptr_array_new(), rows = g_ptr_array_new();
    g_ptr_array_add(examples, corpus->examples->data);
    g_autoptr(GArray) samples = encode_examples(model, examples);
    for (int i = 0; i < 400; i++)
        g_ptr_array_add(rows, samples->data);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(Batch) batch = batch_new(model, rows, random);
    for (unsigned i = 0; i < batch.ids->len; i++)
        g_assert_true(g_array_index(batch.ids, int64_t, i) != WORD_PARALLEL &&
                      g_array_index(batch.ids, int64_t, i) != WORD_EMPTY);
    double others = batch.answers->len - 2.0 * rows->len;
    g_assert_cmpfloat_with_epsilon(others / batch.ids->len, 0.15 / 2, 0.015);
}

static void check_refused(const char *text, const char *message)
{
    g_autoptr(GError) error = NULL;
    write_text("corpus", text);
    g_assert_null(corpus_read((const char *[]){"corpus", NULL}, &error));
    assert_contains(error->message, message);
}

#define HEADER "{\"format\":\"loopjury-corpus\",\"version\":1,\"variant\":4}\n"

static void test_damage(void)
{
    check_refused("", "corpus:1: not a corpus");
    check_refused("{\"format\":\"loopjury-corpus\",\"version\":2}\n", "corpus:1: a newer loopjury");
    check_refused(HEADER "{\"group\":\"g\",\"loo", "corpus:2: this line is not a program");
    check_refused(HEADER "{\"group\":\"g\",\"loops\":[{\"tokens\":[\"for\"]}]}\n",
                  "corpus:2: a loop's tokens do not begin");
    check_refused(HEADER "{\"group\":\"g\",\"loops\":[{\"tokens\":[\"#empty\",1]}]}\n",
                  "corpus:2: a token is not a string");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/corpus/labels", test_labels);
    tests_add("/corpus/split", test_split);
    tests_add("/corpus/labels-are-always-masked", test_labels_are_always_masked);
    tests_add("/corpus/damage", test_damage);
    return g_test_run();
}
