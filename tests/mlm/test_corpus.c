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

static const Example *example_at(const Corpus *corpus, unsigned at)
{
    g_assert_cmpuint(at, <, corpus->examples->len);
    return &g_array_index(corpus->examples, Example, at);
}

static void test_labels(void)
{
    write_text("set/one/a.c", nest);
    write_text("set/one/b.c", nest);
    g_autoptr(Corpus) corpus = make_corpus("--per-folder 1 ./set");
    g_assert_cmpuint(corpus->examples->len, ==, 2); /* the loop that calls g has no label */
    g_assert_cmpstr(example_at(corpus, 0)->group, ==, "set/one");
    g_assert_cmpstr(example_at(corpus, 0)->words[0], ==, "#empty");
    g_assert_cmpstr(example_at(corpus, 1)->words[0], ==, "#parallel");
    g_autoptr(Corpus) programs = make_corpus("--variant 3 --project all set");
    g_autofree char *text = read_text("corpus");
    g_assert_cmpuint(programs->examples->len, ==, 2);
    g_assert_cmpuint(g_hash_table_size(programs->keys), ==, 2);
    g_assert_cmpstr(example_at(programs, 1)->group, ==, "all");
    assert_contains(text, "\"#undecided\",\"for\",\"(\",\"int\",\"#F1\"");
}

static void test_kinds_of_label(void)
{
    write_text("a.c",
               "int g(int);\nvoid f(int n, int *a, int s) {\n"
               "#pragma omp parallel for\nfor (int i = 0; i < n; i++) a[i] = g(i);\n"
               "for (int i = 0; i < n; i++) a[i] = g(i + 1);\n"
               "for (int i = 0; i < n; i++) a[i] = g(i + 2);\n"
               "for (int i = 0; i < n; i++) a[i] = a[i + 1];\n"
               "#pragma omp parallel for\nfor (int i = 0; i < n; i++) {\n#pragma omp critical\ng(s); }\n}\n");
    write_text("labels.tsv",
               "file\tline\tlabel\tlabelled_by\na.c\t5\tsequential\trun\na.c\t7\tparallel\trun\n");
    assert_run("corpus --labels labels.tsv -o corpus a.c", 0,
               "labelled 3 of 5 loops (1 by directive, 1 by run, 1 by prover)");
    g_autoptr(Corpus) corpus = corpus_read((const char *[]){"corpus", NULL}, NULL);
    g_assert_true(example_at(corpus, 0)->is_open && !example_at(corpus, 2)->is_open);
    g_assert_cmpstr(example_at(corpus, 2)->words[0], ==, "#empty");
    assert_run("corpus --labels labels.tsv -o labels.tsv a.c", 2, "would overwrite");
}

static void test_project(void)
{
    write_text("p/a.c",
               "void fill(int *);\nvoid f(int a[9][9]) { for (int i = 0; i < 9; i++) fill(a[i]); }\n");
    write_text("p/b.c",
               "void fill(int *a) {\n#pragma omp parallel for\nfor (int i = 0; i < 9; i++) a[i] = 0; }\n");
    assert_run("corpus -o corpus p", 0, "labelled 1 of 2 loops (1 by prover)");
    assert_run("corpus --project p -o corpus p", 0, "labelled 2 of 2 loops (2 by prover)");
}

static void test_exclusion(void)
{
    write_text("a.c", nest);
    write_text("held/b.c", "void h(int size, int grid[9][9]) { for (int row = 1; row < size; row++)\n"
                           "for (int k = 0; k < size; k++) grid[row][k] = grid[row - 1][k]; }");
    write_text("b.c", "void f(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }");
    assert_run("corpus --exclude held -o corpus a.c b.c", 0,
               "labelled 1 of 4 loops (1 by prover), in 1 of 2 files; 2 excluded");
    assert_run("corpus --exclude absent -o corpus a.c", 2, "absent");
}

static void test_split(void)
{
    for (int i = 0; i < 24; i++) {
        g_autofree char *path = g_strdup_printf("set/%d/%d.c", i / 2, i);
        g_autofree char *source = g_strdup_printf("void f(int *a) { for (int i = 0; i < 9; i++) a[%d * i + "
                                                  "%d] = 0; for (int k = 0; k < 5; k++) a[k]++; }",
                                                  2 + i / 6, 1 + i % 6);
        write_text(path, source);
    }
    g_autoptr(Corpus) corpus = make_corpus("--variant 5 set");
    g_auto(Split) split = split_corpus(corpus, 1);
    g_assert_cmpuint(split.training->len + split.validation->len, ==, 25);
    g_assert_cmpuint(split.validation->len, ==, 2);
    for (unsigned i = 0; i < split.training->len; i++)
        g_assert_cmpstr(((const Example *)split.training->pdata[i])->group, !=,
                        ((const Example *)split.validation->pdata[0])->group);
}

static void test_split_as_asked(void)
{
    for (int i = 0; i < 40; i++) {
        g_autofree char *path = g_strdup_printf("set/%s/%d.c", i < 4 ? "held" : "rest", i);
        g_autofree char *source =
            g_strdup_printf("void f(int *a) { for (int i = 0; i < 9; i++) a[%d * i + %d] = a[i];\n"
                            "for (int k = 0; k < 5; k++) a[k]++; }",
                            2 + i / 6, 1 + i % 6);
        write_text(path, source);
    }
    g_autoptr(Corpus) corpus = make_corpus("--weight 0.5 set"), again = make_corpus("set");
    g_auto(Split) all, half, none;
    g_assert_true(split_as_asked(&all, corpus, 1, (char *[]){"set/held", NULL}, 1, NULL));
    g_assert_cmpuint(all.validation->len, ==, 5);
    g_assert_cmpuint(all.training->len, ==, 37);
    for (unsigned i = 0; i < all.validation->len; i++)
        g_assert_cmpstr(((const Example *)all.validation->pdata[i])->group, ==, "set/held");
    g_assert_cmpfloat(((const Example *)all.validation->pdata[1])->weight, ==, 2);
    g_assert_true(split_as_asked(&half, again, 1, (char *[]){"set/held", NULL}, 0.5, NULL));
    g_assert_cmpuint(half.validation->len, ==, 5);
    g_assert_true(half.training->len > 9 && half.training->len < 28);
    g_assert_false(split_as_asked(&none, again, 1, (char *[]){"absent", NULL}, 1, NULL));
    assert_run("corpus --variant 6,14 -o c-{variant} set/held", 0, "labelled 8 of 8");
    run_shell("head -1 c-6 | grep -q '\"variant\":6' && head -1 c-14 | grep -q '\"variant\":14'");
}

/* Gives the shares of the labels that stay in sight, and of the other tokens that are to be predicted. */
static void measure_masking(Masking masking, double *shown, double *chosen)
{
    enum { ROWS = 2000, LABELS = 2 * ROWS };
    write_text("a.c", nest);
    g_autoptr(Corpus) corpus = make_corpus("--variant 5 a.c");
    g_autoptr(Model) model = model_named("outline", NULL);
    g_autoptr(GPtrArray) examples = g_ptr_array_new(), rows = g_ptr_array_new();
    g_ptr_array_add(examples, corpus->examples->data);
    g_autoptr(GArray) samples = encode_examples(model, examples, NULL);
    for (int i = 0; i < ROWS; i++)
        g_ptr_array_add(rows, samples->data);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(Batch) batch = batch_new(model, rows, masking, random);
    for (unsigned i = 0; i < batch.ids->len; i++)
        *shown += (g_array_index(batch.ids, int64_t, i) == WORD_PARALLEL ||
                   g_array_index(batch.ids, int64_t, i) == WORD_EMPTY) /
                  (double)LABELS;
    for (unsigned i = 0; i < batch.answers->len; i++)
        *chosen +=
            (g_array_index(batch.answers, int64_t, i) >= SPECIAL_WORDS) / (double)(batch.ids->len - LABELS);
}

static void test_masking(void)
{
    double shown[2] = {0}, chosen[2] = {0};
    measure_masking(MASK_MIXED, &shown[0], &chosen[0]);
    measure_masking(MASK_PAPER, &shown[1], &chosen[1]);
    g_assert_cmpfloat(shown[0], ==, 0);
    g_assert_cmpfloat_with_epsilon(chosen[0], 0.15 / 4, 0.01);
    g_assert_cmpfloat_with_epsilon(shown[1], 1 - 0.15 * 0.9, 0.02);
    g_assert_cmpfloat_with_epsilon(chosen[1], 0.15, 0.01);
}

/* The runs mostly agree with the prover, which assumes what some inputs break, and leaves some loops open. */
/* However far a model leans, calibration brings it to the same place. */
static void test_calibration(void)
{
    run_shell("'" EXERCISES "' --loops 400 --seed 9 set >log");
    g_autoptr(Corpus) corpus = make_corpus("--labels set/labels.tsv set");
    g_autoptr(GPtrArray) examples = g_ptr_array_new();
    for (unsigned i = 0; i < corpus->examples->len; i++)
        g_ptr_array_add(examples, (void *)example_at(corpus, i));
    float biases[2];
    for (int i = 0; i < 2; i++) {
        g_autoptr(Model) model = model_shipped(NULL);
        g_autoptr(GArray) samples = encode_examples(model, examples, NULL);
        bayes_tensor(model, TENSOR_ODDS_BIAS)->values[0] += i == 0 ? -1 : 1;
        calibrate(model, samples);
        biases[i] = bayes_tensor(model, TENSOR_ODDS_BIAS)->values[0];
    }
    g_assert_cmpfloat_with_epsilon(biases[0], biases[1], 0.15);
}

static void test_exercises(void)
{
    run_shell("'" EXERCISES "' --loops 200 --seed 9 set");
    g_autoptr(cJSON) evaluation = run_for_json("eval --no-mlm --format json --labels set/labels.tsv", 0);
    const cJSON *prover = json_first(evaluation, "all.voters");
    g_assert_cmpuint(json_count(evaluation, "all.loops"), >, 190);
    g_assert_cmpfloat(json_number(evaluation, "all.majority"), <, 0.7);
    g_assert_cmpfloat(json_number(prover, "precision.value"), >, 0.85);
    g_assert_cmpuint(json_count(prover, "answers"), <, 190);
}

static void check_refused(const char *text, const char *message)
{
    g_autoptr(GError) error = NULL;
    write_text("corpus", text);
    g_assert_null(corpus_read((const char *[]){"corpus", NULL}, &error));
    assert_contains(error->message, message);
}

#define HEADER "{\"format\":\"loopjury-corpus\",\"version\":1,\"variant\":5}\n"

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
    tests_add("/corpus/split-as-asked", test_split_as_asked);
    tests_add("/corpus/kinds-of-label", test_kinds_of_label);
    tests_add("/corpus/project", test_project);
    tests_add("/corpus/exclusion", test_exclusion);
    tests_add("/corpus/masking", test_masking);
    tests_add("/corpus/calibration", test_calibration);
    tests_add("/corpus/exercises", test_exercises);
    tests_add("/corpus/damage", test_damage);
    return g_test_run();
}
