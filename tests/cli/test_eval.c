/* `loopjury eval`: its figures, its tables of labels, and its formats. */
#include "fusion/report/statistics.h"
#include "tests/support.h"

static void write_program(void)
{
    write_text("src/a.c", "#include <stdio.h>\nint g(int);\nvoid f(int n, int *a) {\n"
                          "for (int i = 0; i < n; i++) a[i] = 0;\n"
                          "for (int i = 0; i < n; i++) a[i] = a[i + 1];\n"
                          "for (int i = 0; i < n; i++) printf(\"%d\", i);\n"
                          "for (int i = 0; i < n; i++) a[i] = g(i);\n}\n");
    write_text("plain.tsv",
               "file\tline\tlabel\tother\na.c\t4\tparallel\tparallel\na.c\t5\tsequential\tparallel\n"
               "a.c\t6\tsequential\t-\na.c\t7\tparallel\tsequential\n");
}

static void check_matrix(const cJSON *evaluation, const char *name, const char *expected)
{
    const cJSON *voter = json_first(evaluation, "all.voters");
    while (voter && !json_is(voter, "name", name))
        voter = voter->next;
    const cJSON *matrix = json_at(voter, "confusion");
    g_autofree char *found = g_strdup_printf(
        "%u %u %u %u", json_count(matrix, "true-positive"), json_count(matrix, "false-positive"),
        json_count(matrix, "true-negative"), json_count(matrix, "false-negative"));
    g_assert_cmpstr(found, ==, expected);
}

static void test_voters(void)
{
    write_program();
    g_autoptr(cJSON) labelled = run_for_json("eval --labels plain.tsv --format json src", 0);
    check_matrix(labelled, "prover", "1 0 2 1");
    check_matrix(labelled, "other", "1 1 1 1");
    check_matrix(labelled, "always parallel", "2 2 0 0");
    check_matrix(labelled, "parallel unless it prints", "2 1 1 0");
    g_assert_cmpuint(json_count(labelled, "open.loops"), ==, 1);
    g_autoptr(cJSON) proved = run_for_json("eval --format json src", 0);
    check_matrix(proved, "model", "1 0 2 0");
    g_assert_cmpuint(json_count(proved, "without_truth"), ==, 1);
}

static void test_several_models(void)
{
    write_program();
    g_autoptr(cJSON) evaluation =
        run_for_json("eval --format json --model default --model outline --model tiny src", 0);
    check_matrix(evaluation, "model", "1 0 2 0");
    check_matrix(evaluation, "outline", "1 0 2 0");
    check_matrix(evaluation, "parallel if its writes are simple", "1 0 2 0");
    assert_run("eval --model default --model plain src", 0, "\n  plain ");
}

static void test_fragments(void)
{
    write_text("set/a.c", "for (i = 0; i < n; i++)\n  a[i] = b[i].x + p->q[i][2];\n");
    write_text("set/b.c",
               "sum = 0;\r\nfor (real_t *p = list; p; p = p->next) { printf(\"%d\", (int)p->x); }");
    write_text("l.tsv", "file\tline\tlabel\na.c\t1\tparallel\nb.c\t2\tsequential\n");
    g_autoptr(cJSON) evaluation = run_for_json("eval --labels l.tsv --format json set", 0);
    check_matrix(evaluation, "model", "1 0 1 0");
    check_matrix(evaluation, "prover", "0 0 1 1");
    run_shell("loopjury scan --format json - <set/a.c >out.json");
    g_autoptr(cJSON) report = json_read("out.json", NULL);
    const cJSON *loop = json_first(json_first(report, "files"), "loops");
    g_assert_cmpuint(json_count(loop, "line"), ==, 1);
    g_assert_cmpuint(json_count(loop, "column"), ==, 1);
    g_assert_cmpstr(json_text(loop, "static.verdict"), ==, "unknown");
    g_assert_cmpstr(json_text(loop, "mlm.vote"), ==, "parallel");
    write_text("bad.c", "for (i = 0; i < n; i++) a[i] = ;");
    assert_run("scan bad.c", 2, "bad.c:1:32: error: expected expression");
}

static void test_statistics(void)
{
    g_assert_cmpfloat_with_epsilon(mcnemar_p(2, 13), 2 * (1 + 15 + 105) / 32768.0, 1e-12);
    g_assert_cmpfloat(mcnemar_p(0, 0), ==, 1);
    g_assert_cmpfloat_with_epsilon(mcnemar_p(5000, 5196), 0.0535, 1e-3);
    Scores scores = scores_of((Confusion){{{85, 6}, {108, 65}}});
    g_assert_cmpfloat_with_epsilon(scores.precision.value, 0.915, 1e-3);
    g_assert_cmpfloat_with_epsilon(scores.accuracy.value, 0.568, 1e-3);
    g_assert_cmpfloat_with_epsilon(scores.f1.value, 0.533, 1e-3);
    g_assert_cmpfloat_with_epsilon(scores.f1.interval.low, 0.457, 1e-3);
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(Guess));
    const Guess list[] = {
        {0.2, 0.3, false, true}, {0.9, 0.1, true, true}, {0.9, 0.1, true, false}, {0.2, 0.2, false, false}};
    g_autoptr(Arena) arena = arena_new();
    const Curves *curves = curves_of(arena, g_array_append_vals(guesses, list, G_N_ELEMENTS(list)));
    g_assert_cmpfloat_with_epsilon(curves->calibration_error, (0.8 + 0.6) / 4, 1e-6);
    g_assert_cmpuint(curves->precision_recall->len, ==, 2);
    g_assert_cmpfloat(((const CoveragePoint *)curves->coverage->pdata[0])->coverage, ==, 0.5);
}

static void test_tables_from_spreadsheets(void)
{
    write_program();
    write_text(
        "commas.csv",
        "\xEF\xBB\xBF"
        "File,Line,Label,Other,\r\n\r\n\"a.c\",4,Parallel,PARALLEL,\r\n,,,,\r\na.c, 5 ,sequential,yes,\r\n"
        "a.c,6.0,Sequential,,\r\na.c,7,TRUE,0");
    write_text("semicolons.csv",
               "label;other;file;line\nparallel;parallel;a.c;4\nsequential;parallel;a.c;5\n;;;\n"
               "sequential;-;a.c;6\nparallel;sequential;a.c;7\n");
    g_auto(Outcome) plain = run_loopjury("eval --labels plain.tsv src");
    assert_contains(plain.out, "4 loops with a label, 2 parallel");
    assert_run("eval --labels commas.csv src", 0, plain.out);
    assert_run("eval --labels semicolons.csv src", 0, plain.out);
}

static void check_table(const char *text, const char *message)
{
    write_text("src/t.csv", text);
    assert_run("eval --no-mlm --labels src/t.csv", 2, message);
}

static void test_bad_tables(void)
{
    write_program();
    check_table("file,line,label\na.c,4,yes\na.c,3,no\n",
                "src/t.csv:3: the row for a.c:3 is left out: no `for` loop");
    check_table("file,line,label\na.c,4,yes\na.c,3,no\n", "1 loop with a label");
    check_table("file,line,label\na.c,4,yes\na.c,4,no\n",
                "t.csv:3: the row for a.c:4 is left out: an earlier row");
    check_table("file,line,label\nb.c,4,yes\n",
                "t.csv:2: the row for b.c:4 is left out: its file was not analysed");
    check_table("file,line\na.c,4\n", "t.csv:1: the first row must name");
    check_table("file,line,label\na.c,four,yes\n", "t.csv:2: `four` is no line number");
    check_table("file,line,label\na.c,4,maybe\n", "t.csv:2: `maybe` in the column `label`");
    check_table("", "no row has a label");
    assert_run("eval --labels plain.tsv --suite other src", 2, "no row of the suite other");
    assert_run("eval --labels plain.tsv -o plain.tsv src", 2, "would overwrite");
}

static void test_names_stay_text(void)
{
    write_program();
    write_text("t.csv", "file,line,label,\"=a|<b>&\"\"c\"\"\"\na.c,4,yes,yes\na.c,5,no,no\n");
    assert_run("eval --labels t.csv --format csv src", 0, "\nall,\"'=a|<b>&\"\"c\"\"\",2,1,0,1,0,1,");
    assert_run("eval --labels t.csv --format markdown --plots plots src", 0,
               "| =a\\|\\<b\\>\\&\"c\" | 1 | 0 |");
    for (const char *const *name =
             (const char *[]){"plots/precision-recall.svg", "plots/calibration.svg", NULL};
         *name; name++) {
        g_autofree char *svg = read_text(*name);
        g_autoptr(GMarkupParseContext) parser =
            g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
        g_assert_true(g_markup_parse_context_parse(parser, svg, -1, NULL) &&
                      g_markup_parse_context_end_parse(parser, NULL));
        assert_contains(svg, g_str_has_suffix(*name, "recall.svg") ? "=a|&lt;b&gt;&amp;" : "<circle");
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/eval/voters", test_voters);
    tests_add("/eval/several-models", test_several_models);
    tests_add("/eval/fragments", test_fragments);
    tests_add("/eval/statistics", test_statistics);
    tests_add("/eval/tables-from-spreadsheets", test_tables_from_spreadsheets);
    tests_add("/eval/bad-tables", test_bad_tables);
    tests_add("/eval/names-stay-text", test_names_stay_text);
    return g_test_run();
}
