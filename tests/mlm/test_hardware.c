/* The integer graph against floats, and the accelerator against the graph. */
#include "mlm/hardware/accelerator.h"
#include "mlm/infer/encode.h"
#include "tests/support.h"

#define CASES "'" SOURCE_ROOT "/tests/cases' -- -DSHIFT=1"

enum { WORDS = 21, WINDOW = 24 };

/* Its weights are large enough for every layer to matter. */
static Model *random_model(unsigned features)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < WORDS; i++)
        g_ptr_array_add(words, i < SPECIAL_WORDS ? g_strdup(special_words[i]) : g_strdup_printf("%zu", i));
    Model *model = model_new(&(Settings){5, WINDOW, 24, 2, 3, 40, features, BINARY_NONE}, words);
    for (unsigned i = 0; i < model->tensor_count; i++) {
        ModelTensor *tensor = &model->tensors[i];
        tensor_allocate(tensor);
        for (size_t j = 0; j < tensor_size(tensor); j++)
            tensor->values[j] = (float)(g_rand_double_range(random, -0.4, 0.4) +
                                        (i == TENSOR_CALIBRATION || g_str_has_suffix(tensor->name, "gain")));
    }
    return model;
}

static GArray *random_ids(unsigned count)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(int));
    while (ids->len < count)
        g_array_append_vals(ids, &(int){g_test_rand_int_range(0, WORDS)}, 1);
    return ids;
}

static void test_scores(void)
{
    g_autoptr(Model) model = random_model(0);
    g_autoptr(Graph) graph = graph_new(model, NULL);
    g_autoptr(Encoder) exact = encoder_new(model, NULL), lowered = encoder_new(model, graph);
    for (unsigned count = 1; count <= WINDOW; count++) {
        g_autoptr(GArray) ids = random_ids(count);
        g_autofree float *row = encoder_run(exact, ids, count / 3),
                         *scores = encoder_run(lowered, ids, count / 3);
        for (unsigned word = 0; word < WORDS; word++)
            g_assert_cmpfloat_with_epsilon(encoder_logit(lowered, scores, word),
                                           encoder_logit(exact, row, word), 0.2);
    }
}

static void test_votes(void)
{
    g_autoptr(cJSON) exact = run_for_json("scan --format json " CASES, 0),
                     lowered = run_for_json("scan --format json --integer " CASES, 0);
    unsigned loops = 0, same = 0, equal = 0;
    for (const cJSON *file = json_first(exact, "files"), *twin = json_first(lowered, "files"); file;
         file = file->next, twin = twin->next) {
        for (const cJSON *a = json_first(file, "loops"), *b = json_first(twin, "loops"); a;
             a = a->next, b = b->next) {
            loops++;
            same += g_strcmp0(json_text(a, "mlm.vote"), json_text(b, "mlm.vote")) == 0;
            equal += cJSON_Compare(json_at(a, "mlm"), json_at(b, "mlm"), true) != 0;
        }
    }
    g_assert_true(loops > 200 && same >= 0.98 * loops && equal < loops / 2);
}

/* Also one token, a full window, more than that, a label beyond it, and an id that is no word's. */
static void write_windows(const Graph *graph, const Lanes *lanes)
{
    static const unsigned shapes[][2] = {{1, 0},          {WINDOW, WINDOW - 1},     {7, 3}, {2, 1},
                                         {WINDOW + 3, 5}, {WINDOW + 2, WINDOW + 1}, {13, 0}};
    g_autoptr(GString) windows = g_string_new(NULL), expected = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        unsigned count = shapes[i][0], label = shapes[i][1], kept = MIN(count, WINDOW);
        g_autoptr(GArray) ids = random_ids(count);
        g_string_append_printf(windows, "\n%u %u", count, label);
        for (unsigned j = 0; j < count; j++) {
            int id = g_array_index(ids, int, j);
            g_string_append_printf(windows, " %d", id == WORD_UNKNOWN ? WORDS + (int)j : id);
        }
        g_autofree int32_t *scores =
            graph_run(graph, &g_array_index(ids, int, 0), kept, label < kept ? label : 0);
        for (unsigned j = 0; j < graph_last(graph)->columns; j++)
            g_string_append_printf(expected, "%d ", scores[j]);
        g_string_append_printf(expected, "in %" G_GUINT64_FORMAT " cycles\n",
                               cycles_for(lanes, graph, kept) + 2 * (uint64_t)(count - kept));
    }
    write_text("design/windows", windows->str);
    write_text("design/expected", expected->str);
}

static void simulate(unsigned features, const char *counts)
{
    g_autoptr(Model) model = random_model(features);
    g_autoptr(Graph) graph = graph_new(model, NULL);
    Lanes lanes = {0};
    g_assert_true(model_write(model, "model", NULL) && lanes_parse(&lanes, counts, NULL));
    g_autofree char *command = g_strdup_printf("export --verilog design --lanes %s model", counts),
                    *figure = g_strdup_printf("%" G_GUINT64_FORMAT " at the full window",
                                              cycles_for(&lanes, graph, WINDOW));
    assert_run(command, 0, figure);
    write_windows(graph, &lanes);
    run_shell("cd design; verilator --binary -Wall --x-assign unique --top-module testbench *.v >log 2>&1 || "
              "{ cat log; exit 1; };"
              "obj_dir/Vtestbench +windows=windows | grep cycles | diff expected -; sed 's/ in .*//' "
              "expected >scores;"
              "for seed in 1 2 3; do obj_dir/Vtestbench +windows=windows +stalls=$seed "
              "+verilator+rand+reset+2 +verilator+seed+$seed"
              " | grep cycles >stalled; sed 's/ in .*//' stalled | diff scores -; if cmp -s expected "
              "stalled; then exit 1; fi; done");
}

static void test_simulation(void)
{
    simulate(32, "1");
    simulate(32, "embed=8,norm=2,linear=8,rotate=4,attention=8");
    simulate(0, "2,norm=8,attention=4");
}

static void test_description(void)
{
    assert_run("export --verilog design", 0, "memory bits");
    run_shell(
        "cd design; at() { xmllint --xpath \"//*[local-name()='$1']/*[local-name()='name']/text()\" "
        "component.xml; };"
        "at file >listed; ls *.mem loopjury_*.v | LC_ALL=C sort | diff listed -;"
        "at port >ports; sed -nE 's/^    (in|out)put.* ([a-z_]+),?$/\\2/p' loopjury_accelerator.v | diff "
        "ports -;"
        "at physicalPort | grep -c '^tokens_t' | grep -x 5; jq -e '.[5] == \"#parallel\"' vocabulary.json");
}

static void test_refusals(void)
{
    assert_run("export --verilog out --lanes linear=64", 2,
               "layers.0.attention.qkv has 96 inputs, which do not split into 64 lanes; linear=32 would fit");
    assert_run("export --verilog out --lanes 16", 2, "layers.0.attention has 8 pairs");
    assert_run("export --verilog out --lanes 3", 2, "`3` is not a power of two");
    assert_run("export --verilog out --lanes softmax=2", 2, "no operator `softmax`");
    assert_run("export --verilog out tiny", 2,
               "layers.0.attention.qkv cannot be lowered: its inputs are single bits");
    assert_run("export --lanes 2 -o out", 2, "--lanes needs --verilog");
    g_autoptr(Model) model = random_model(32);
    layer_tensor(model, 1, TENSOR_CONTRACT)->values[5] = 1e30F;
    g_assert_true(model_write(model, "wild", NULL));
    assert_run("export --verilog out wild", 2,
               "layers.1.feed.contract cannot be lowered: its results may reach");
    assert_run("eval --integer --model wild " CASES, 2, "layers.1.feed.contract cannot be lowered");
    assert_run("export --verilog wild", 2, "wild: cannot write there");
    assert_run("export --verilog no/such", 2, "no/such: cannot write there");
    run_shell("test ! -e out; mkdir old; echo mine >old/steps.mem; trap '' XFSZ; for folder in old new; do"
              " if (ulimit -f 400; loopjury export --verilog $folder); then exit 1; fi; done;"
              "test ! -e new; test \"$(ls -A old; cat old/*)\" = \"$(printf 'steps.mem\\nmine')\"");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/hardware/scores", test_scores);
    tests_add("/hardware/votes", test_votes);
    tests_add("/hardware/simulation", test_simulation);
    tests_add("/hardware/description", test_description);
    tests_add("/hardware/refusals", test_refusals);
    return g_test_run();
}
