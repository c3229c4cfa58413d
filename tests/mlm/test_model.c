/* The model's file, its windows, and what its vote may depend on. */
#include "fusion/report/codec.h"
#include "fusion/scan/compile.h"
#include "mlm/infer/window.h"
#include "tests/support.h"

#include <string.h>

#define SHIPPED SOURCE_ROOT "/mlm/model/loopjury.safetensors"

static cJSON *vote_of(const char *name, const char *path, const char *source)
{
    write_text(path, source);
    g_autoptr(Model) model = model_named(name, NULL);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(cJSON) entry =
        json_encode(&file_schema, compile_source(arena, &(loopjury_scanner){.model = model},
                                                 &(Source){.path = (char *)path}, true, NULL)
                                      .file);
    g_assert_cmpstr(json_text(entry, "status"), ==, "ok");
    return cJSON_Duplicate(json_at(json_first(entry, "loops"), "mlm"), true);
}

static cJSON *vote_on(const char *path, const char *source)
{
    return vote_of("default", path, source);
}

static void test_sees_only_code(void)
{
    g_autoptr(cJSON) plain = vote_on(
        "a.c", "void f(int n, int a[9][9]) { int t;\n"
               "for (int i = 1; i < n; i++) for (int j = 0; j < n; j++) { t = a[i-1][j]; a[j][i] = t; } }");
    g_autoptr(cJSON) dressed =
        vote_on("parallel-yes.c",
                "void g(int size, int grid[9][9]) { int old;\n#pragma omp parallel for\n"
                "for (int row = 1; row < size; row++) /* parallel */\n#pragma omp parallel for\n"
                "for (int k = 0; k < size; k++) {\nold = grid[row - 1][k];\ngrid[k][row] = old;\n}\n}");
    g_assert_true(cJSON_Compare(plain, dressed, true));
}

static void test_tells_plain_loops_apart(void)
{
    g_autoptr(cJSON) copies =
        vote_on("a.c", "void f(int n, int *a, int *b) { for (int i = 0; i < n; i++) a[i] = b[i] + 1; }");
    g_autoptr(cJSON) prints = vote_on(
        "b.c", "#include <stdio.h>\nvoid f(int n) { for (int i = 0; i < n; i++) printf(\"%d\", i); }");
    g_assert_cmpstr(json_text(copies, "vote"), ==, "parallel");
    g_assert_cmpstr(json_text(prints, "vote"), ==, "sequential");
}

static void test_long_loop_is_read_whole(void)
{
    g_autoptr(GString) body =
        g_string_new("#include <stdio.h>\nvoid f(int n, int *a) { for (int i = 0; i < n; i++) {");
    for (int i = 0; i < 60; i++)
        g_string_append(body, "a[i] = a[i] + 1;\n");
    g_autofree char *quiet = g_strconcat(body->str, "} }", NULL),
                    *loud = g_strconcat(body->str, "printf(\"x\"); } }", NULL);
    g_autoptr(cJSON) before = vote_of("outline", "a.c", quiet), after = vote_of("outline", "b.c", loud);
    g_assert_cmpuint(json_count(before, "windows"), >, 2);
    g_assert_cmpstr(json_text(before, "vote"), ==, "parallel");
    g_assert_cmpstr(json_text(after, "vote"), ==, "sequential");
}

/* Each object has an entry, and the last of them has the dependence. */
static void test_long_footprint_is_read_whole(void)
{
    g_autoptr(GString) body = g_string_new("void f(int n, int *z) { for (int i = 0; i < n; i++) {");
    for (int i = 0; i < 40; i++)
        g_string_append_printf(body, "static int a%d[999]; a%d[%d * i] = a%d[%d * i + %d];\n", i, i,
                               2 + i % 7, i, 2 + i % 7, 1 + i / 7);
    g_autofree char *source = g_strconcat(body->str, "z[i + 1] = z[i]; } }", NULL);
    g_autoptr(cJSON) vote = vote_on("a.c", source);
    g_assert_cmpuint(json_count(vote, "windows"), >, 2);
    g_assert_cmpstr(json_text(vote, "vote"), ==, "sequential");
    g_autoptr(Model) model = model_shipped(NULL);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 1; i <= 700; i++)
        g_array_append_vals(ids, &(int){i % 7 == 0 ? model_word_id(model, ";") : 1000 + i}, 1);
    g_autoptr(GArray) windows = parts_of(model, ids);
    unsigned next = 7;
    for (unsigned i = 0; i < windows->len; i++) {
        Window window = g_array_index(windows, Window, i);
        g_assert_true(window.begin == next && window.end % 7 == 0);
        g_assert_cmpuint(7 + window.end - window.begin, <=, model->settings.window);
        next = window.end;
    }
    g_assert_cmpuint(next, ==, ids->len);
}

static void test_windows_hold_every_token(void)
{
    g_autoptr(Model) model = model_named("outline", NULL);
    const int header[] = {WORD_MASK, model_word_id(model, "for"), model_word_id(model, "++"),
                          model_word_id(model, "{")};
    unsigned window = model->settings.window;
    for (unsigned length = window - 1; length < 3 * window; length++) {
        g_autoptr(GArray) ids =
            g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), header, G_N_ELEMENTS(header));
        for (int id = 1000; ids->len < length; id++)
            g_array_append_vals(ids, &(int){id % 9 == 0 ? model_word_id(model, ";") : id}, 1);
        g_autoptr(GArray) windows = length % 2 ? windows_of(model, ids) : parts_of(model, ids);
        unsigned next = G_N_ELEMENTS(header);
        for (unsigned i = 0; i < windows->len; i++) {
            g_autoptr(GArray) part = window_ids(g_array_index(windows, Window, i), ids);
            g_assert_cmpuint(part->len, <=, window);
            g_assert_cmpint(memcmp(part->data, header, sizeof header), ==, 0);
            for (unsigned j = G_N_ELEMENTS(header); j < part->len; j++)
                g_assert_cmpint(g_array_index(part, int, j), ==, g_array_index(ids, int, next++));
        }
        g_assert_cmpuint(next, ==, length);
    }
}

static void test_window_around_a_label(void)
{
    g_autoptr(Model) model = model_shipped(NULL);
    g_autoptr(GArray) ids = g_array_new(FALSE, TRUE, sizeof(int));
    for (unsigned length = 1; length < 3 * model->settings.window; length += 37) {
        for (unsigned label = 0; label < length; label++) {
            Window window = window_around(model, g_array_set_size(ids, length), label);
            g_assert_true(window.begin <= label && label < window.end && window.end <= length);
            g_assert_cmpuint(window.end - window.begin, ==, MIN(length, model->settings.window));
        }
    }
}

/* Every test case, with its directives, comments and layout removed and its counters renamed. */
static void test_votes_survive_rewriting(void)
{
    run_shell("mkdir plain; for f in '" SOURCE_ROOT "'/tests/directives/*.c; do "
              "gcc -fpreprocessed -dD -E -P \"$f\" | sed -E 's/\\bi\\b/row_/g; s/\\bn\\b/size_/g; s/^ +//; "
              "s/^#pragma omp.*[^\\\\]$//' "
              "> \"plain/${f##*/}\"; done");
    g_autoptr(cJSON) before = run_for_json("scan --format json '" SOURCE_ROOT
                                           "/tests/directives/clauses.c' '" SOURCE_ROOT
                                           "/tests/directives/sharing.c'",
                                           0),
                     after = run_for_json("scan --format json plain/clauses.c plain/sharing.c", 0);
    g_assert_cmpuint(json_count(before, "summary.loops"), >, 30);
    g_assert_cmpuint(json_count(before, "summary.loops"), ==, json_count(after, "summary.loops"));
    for (const cJSON *a = json_first(before, "files"), *b = json_first(after, "files"); a;
         a = a->next, b = b->next)
        for (const cJSON *x = json_first(a, "loops"), *y = json_first(b, "loops"); x;
             x = x->next, y = y->next)
            g_assert_true(cJSON_Compare(json_at(x, "mlm"), json_at(y, "mlm"), true));
}

static void check_skipping(const Model *model, const char *outline, double least_deviation)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(GStrv) words = g_strsplit(outline, " ", -1);
    for (char **word = words; *word; word++)
        g_array_append_vals(ids, &(int){model_word_id(model, *word)}, 1);
    g_autoptr(Encoder) encoder = encoder_new(model, NULL);
    g_autofree float *row = encoder_run(encoder, ids, 0);
    Odds means = sample_odds(model, row, SAMPLING_NONE), dense = sample_odds(model, row, SAMPLING_DENSE),
         quick = sample_odds(model, row, SAMPLING_SKIPPING);
    g_assert_cmpfloat(means.deviation, ==, 0);
    g_assert_cmpfloat(dense.deviation, >, least_deviation);
    g_assert_cmpfloat_with_epsilon(quick.mean, dense.mean, 0.1);
    g_assert_cmpfloat_with_epsilon(quick.deviation, dense.deviation, 0.1 * dense.deviation);
    g_assert_cmpuint(2 * quick.multiplications, <, dense.multiplications);
    g_assert_cmpfloat(sample_odds(model, row, SAMPLING_SKIPPING).mean, ==, quick.mean);
    g_assert_cmpfloat(odds_uncertainty(model, quick), >, odds_uncertainty(model, (Odds){.mean = quick.mean}));
}

/* Without a spread, any sampling would match. This model gives these loops 0.011 and 1.35. */
static void test_skipping_matches_dense_sampling(void)
{
    g_autoptr(Model) model = model_named("outline", NULL);
    check_skipping(model, "[MASK] for #F1 0 < #k0 ++ { #set #a0 [ #F1 ] = #a0 [ #F1 + #k1 ] ; }", 0.01);
    check_skipping(model, "[MASK] for #F1 0 < 9 ++ { #set #a0 [ #F1 ] = 0 ; }", 0.5);
    run_shell("loopjury corpus -o corpus '" SOURCE_ROOT "/docs/examples' && '" UNCERTAINTY
              "' corpus | grep -q 'same vote on 100.00%'");
}

/* The loop is the same, and only the model's limit of uncertainty differs. */
static void test_unsure_vote_is_a_risk(void)
{
    write_text("a.c", "int g(int);\nvoid f(int *a) {\n#pragma omp parallel for\nfor (int i = 0; i < 9; i++) "
                      "a[i] = g(i); }");
    g_autoptr(Model) model = model_shipped(NULL);
    model->tensors[TENSOR_CALIBRATION].values[CALIBRATION_LIMIT] = 1;
    bayes_tensor(model, TENSOR_ODDS_BIAS)->values[0] += 50;
    g_assert_true(model_write(model, "sure", NULL));
    model->tensors[TENSOR_CALIBRATION].values[CALIBRATION_LIMIT] = -1;
    g_assert_true(model_write(model, "unsure", NULL));
    assert_run("check --fail-on warning --model sure a.c", 0, "1 note");
    assert_run("check --fail-on warning --model unsure a.c", 1, "warning: not proved safe");
    assert_run("scan --model unsure a.c", 0, "(model unsure)");
}

static void test_explanation(void)
{
    write_text("a.c", "#include <stdio.h>\nvoid f(int n, int *a) { for (int i = 0; i < n; i++) {\na[i] = "
                      "i;\n  putchar(i); } }");
    g_autoptr(cJSON) report = run_for_json("scan --explain --format json a.c", 0);
    const cJSON *strongest = json_first(json_first(json_first(report, "files"), "loops"), "mlm.influences");
    g_assert_cmpstr(json_text(strongest, "token"), ==, "putchar");
    g_assert_cmpuint(json_count(strongest, "line"), ==, 4);
    g_assert_cmpuint(json_count(strongest, "column"), ==, 3);
    assert_run("scan --explain a.c", 0, "^~~~~~~~~~ putchar ");
    assert_run("scan --explain --no-mlm a.c", 2, "exclude each other");
}

static void test_round_trip(void)
{
    g_autoptr(Model) model = model_shipped(NULL);
    g_assert_true(model_write(model, "copy", NULL));
    g_autofree char *shipped = NULL, *copy = NULL;
    size_t shipped_size = 0, copy_size = 0;
    g_assert_true(g_file_get_contents(SHIPPED, &shipped, &shipped_size, NULL) &&
                  g_file_get_contents("copy", &copy, &copy_size, NULL));
    g_assert_true(copy_size == shipped_size && memcmp(copy, shipped, copy_size) == 0);
    g_assert_cmpuint(shipped_size, <, 8000000);
}

static void check_refused(const char *bytes, size_t size, const char *message)
{
    g_autoptr(GError) error = NULL;
    g_autofree unsigned char *exact = g_memdup2(bytes, size);
    g_assert_null(model_parse(exact, size, &error));
    assert_contains(error->message, message);
}

/* Replaces the byte behind the first `mark`. */
static void check_changed(const char *bytes, size_t size, const char *mark, char byte, const char *message)
{
    g_autofree char *copy = g_memdup2(bytes, size);
    ((char *)memmem(copy, size, mark, strlen(mark)))[strlen(mark)] = byte;
    check_refused(copy, size, message);
}

static void test_damage(void)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    g_assert_true(g_file_get_contents(SHIPPED, &bytes, &size, NULL));
    check_refused(bytes, 3, "no safetensors header");
    check_refused(bytes, 100, "no safetensors header");
    check_refused(bytes, size - 1, "cut short");
    check_changed(bytes, size, "\"format\":\"", 'x', "not a loopjury model");
    check_changed(bytes, size, "\"version\":\"", '2', "a newer loopjury is needed");
    check_changed(bytes, size, "\"layers\":\"", '9', "do not fit the tensor");
    check_changed(bytes, size, "\"heads\":\"", '0', "number of heads");
    check_changed(bytes, size, "\"variant\":\"", '1', "checksum");
    check_changed(bytes, size, "\"vocabulary\":\"", '{', "vocabulary");
    bytes[size - 4] ^= 1;
    check_refused(bytes, size, "checksum");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/model/sees-only-code", test_sees_only_code);
    tests_add("/model/tells-plain-loops-apart", test_tells_plain_loops_apart);
    tests_add("/model/long-loop-is-read-whole", test_long_loop_is_read_whole);
    tests_add("/model/long-footprint-is-read-whole", test_long_footprint_is_read_whole);
    tests_add("/model/windows-hold-every-token", test_windows_hold_every_token);
    tests_add("/model/window-around-a-label", test_window_around_a_label);
    tests_add("/model/votes-survive-rewriting", test_votes_survive_rewriting);
    tests_add("/model/skipping-matches-dense-sampling", test_skipping_matches_dense_sampling);
    tests_add("/model/unsure-vote-is-a-risk", test_unsure_vote_is_a_risk);
    tests_add("/model/explanation", test_explanation);
    tests_add("/model/round-trip", test_round_trip);
    tests_add("/model/damage", test_damage);
    return g_test_run();
}
