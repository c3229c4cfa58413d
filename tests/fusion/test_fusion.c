/* Outcomes, the summary and the text view, on votes that the test chooses; and the report's codec. */
#include "fusion/format/format.h"
#include "fusion/report/codec.h"
#include "fusion/report/wording.h"
#include "fusion/scan/compile.h"
#include "fusion/scan/fuse.h"
#include "tests/support.h"

static const VoteReport yes = {.answer = ANSWER_PARALLEL, .probability = 0.9},
                        no = {.answer = ANSWER_SEQUENTIAL, .probability = 0.2},
                        sure = {.answer = ANSWER_PARALLEL, .probability = 0.99, .is_confident = true};

static void check_fusion(VerdictKind verdict, const VoteReport *vote, const char *expected)
{
    Fusion fusion = fuse_votes(verdict, vote ? vote->answer : ANSWER_NONE, vote && vote->is_confident);
    const char *names[] = {outcome_name(fusion.outcome), ml_alone_name(fusion.ml_alone),
                           answer_name(fusion.verdict), basis_name(fusion.basis)};
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_string_append_printf(found, "%s ", names[i] ? names[i] : "-");
    g_assert_cmpstr(g_strchomp(found->str), ==, expected);
}

static void test_outcomes(void)
{
    check_fusion(VERDICT_PARALLEL, &yes, "agree true-positive parallel proof");
    check_fusion(VERDICT_PARALLEL, &no, "disagree false-negative parallel proof");
    check_fusion(VERDICT_CONDITIONAL, &yes, "agree true-positive parallel assumption");
    check_fusion(VERDICT_CONDITIONAL, &no, "disagree false-negative parallel assumption");
    check_fusion(VERDICT_SEQUENTIAL, &yes, "disagree false-positive sequential proof");
    check_fusion(VERDICT_SEQUENTIAL, &no, "agree true-negative sequential proof");
    check_fusion(VERDICT_UNKNOWN, &sure, "undecided unverifiable parallel model");
    check_fusion(VERDICT_UNKNOWN, &no, "undecided unverifiable sequential model");
    check_fusion(VERDICT_UNKNOWN, &yes, "undecided unverifiable sequential model");
    check_fusion(VERDICT_PARALLEL, NULL, "- - parallel proof");
    check_fusion(VERDICT_UNKNOWN, NULL, "- - - -");
}

static void test_wilson(void)
{
    double low = 0, high = 0;
    wilson_interval(8, 10, &low, &high);
    g_assert_cmpfloat_with_epsilon(low, 0.4902, 1e-4);
    g_assert_cmpfloat_with_epsilon(high, 0.9433, 1e-4);
    wilson_interval(0, 5, &low, &high);
    g_assert_cmpfloat_with_epsilon(low, 0, 1e-9);
    g_assert_cmpfloat_with_epsilon(high, 0.4345, 1e-4);
}

static LoopReport *with_vote(Arena *arena, LoopReport *loop, VerdictKind verdict, const VoteReport *vote)
{
    loop->vote = arena_copy(arena, vote, sizeof *vote);
    loop->fusion = fuse_votes(verdict, vote->answer, vote->is_confident);
    return loop;
}

static const Report *report_of(Arena *arena, FileReport *file)
{
    GPtrArray *files = arena_list(arena);
    g_ptr_array_add(files, file);
    return report_new(arena, files, &(Omissions){0});
}

static void test_summary(void)
{
    const struct {
        VerdictKind verdict;
        unsigned count;
        const VoteReport *vote;
    } mix[] = {{VERDICT_PARALLEL, 6, &yes},
               {VERDICT_SEQUENTIAL, 2, &yes},
               {VERDICT_CONDITIONAL, 4, &no},
               {VERDICT_UNKNOWN, 2, &yes},
               {VERDICT_UNKNOWN, 7, &no}};
    g_autoptr(Arena) arena = arena_new();
    FileReport file = file_report(arena, "a.c", FILE_OK);
    for (size_t i = 0; i < G_N_ELEMENTS(mix); i++)
        for (unsigned j = 0; j < mix[i].count; j++)
            g_ptr_array_add(file.loops,
                            with_vote(arena, ARENA_NEW(arena, LoopReport, 1), mix[i].verdict, mix[i].vote));
    g_autoptr(cJSON) report = json_encode(&report_schema, report_of(arena, &file));
    const cJSON *summary = json_at(report, "summary");
    g_assert_cmpuint(json_count(summary, "loops"), ==, 21);
    g_assert_cmpuint(json_count(summary, "outcome.disagree"), ==, 6);
    g_assert_cmpuint(json_count(summary, "ml_alone.unverifiable"), ==, 9);
    g_assert_cmpfloat(json_number(summary, "mlm.precision.value"), ==, 0.75);
    g_assert_cmpfloat(json_number(summary, "mlm.precision.bounds.low"), ==, 0.6);
    g_assert_cmpfloat(json_number(summary, "mlm.precision.bounds.high"), ==, 0.8);
    g_assert_cmpfloat(json_number(summary, "mlm.recall.value"), ==, 0.6);
    g_assert_cmpfloat(json_number(summary, "mlm.recall.bounds.high"), ==, 0.6667);
}

static void test_disagreement_stands_out(void)
{
    write_text("shift.c",
               "void shift(int n, int *a)\n{\n\tfor (int i = 0; i < n; i++)\n\t\ta[i + 1] = a[i];\n}\n");
    g_autoptr(Arena) arena = arena_new();
    FileReport *file =
        compile_source(arena, &(loopjury_scanner){0}, &(Source){.path = "shift.c"}, true, NULL).file;
    with_vote(arena, file->loops->pdata[0], VERDICT_SEQUENTIAL, &yes);
    const Report *report = report_of(arena, file);
    g_autofree char *plain = report_as_text(report, &(ViewOptions){0}),
                    *coloured = report_as_text(report, &(ViewOptions){.has_colour = true});
    assert_contains(plain, ">>   3  shift     sequential   parallel    90%  DISAGREE: the model alone would "
                           "be wrong (model unsure)\n"
                           "          i=1 reads a[1], which i=0 wrote (line 4)\n"
                           "              4 |   a[i + 1] = a[i];\n"
                           "                |   ~~~~~~~~   ^~~~\n");
    assert_contains(plain, "precision 0.00 (95% interval 0.00 to 0.79)");
    assert_lacks(plain, "\033");
    assert_contains(coloured, "\033[31msequential");
}

static void test_every_value_has_a_name(void)
{
    for (ReasonCode code = REASON_NONE + 1; code < REASON_COUNT; code++)
        g_assert_nonnull(reason_name(code));
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        g_assert_cmpuint(rule_named(rule_name(rule)), ==, rule);
}

static void test_codec_keeps_all(void)
{
    g_auto(Outcome) scan =
        run_loopjury("scan --explain --format json '" SOURCE_ROOT "/tests/formats/kinds.c' absent.c");
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Report *report = schema_parse(arena, &report_schema, scan.out, &error);
    g_assert_no_error(error);
    g_autofree char *again = schema_print(&report_schema, report);
    g_assert_cmpstr(again, ==, scan.out);
}

static void test_codec_is_strict(void)
{
    static const struct {
        const char *from, *to, *message;
    } changes[] = {
        {"\"depth\":1", "\"dept\":1", "`loops[0].depth` is missing"},
        {"\"depth\":1", "\"depth\":\"1\"", "`loops[0].depth` is not a count"},
        {"\"depth\":1", "\"depth\":null", "`loops[0].depth` is not a count"},
        {"\"depth\":1", "\"depth\":-1", "`loops[0].depth` is not a count"},
        {"\"depth\":1", "\"depth\":1.5", "`loops[0].depth` is not a count"},
        {"\"cause\":null,", "", "`findings[0].cause` is missing"},
        {"\"length\":4,", "", "`loops[0].static.reasons[0].length` is missing"},
        {"\"race\"", "\"racy\"", "`loops[0].directive.status` has the unknown value `racy`"},
        {"\"flow-dependence\"", "null", "`loops[0].static.reasons[0].code` is not a string"},
        {"\"reassociates\":false", "\"reassociates\":0",
         "`loops[0].static.reassociates` is neither true nor false"},
        {"\"n\":2", "\"n\":1e30", "`loops[0].static.reasons[0].parameters.n` is not an integer"},
        {"\"silenced\":[]", "\"silenced\":{}", "`silenced` is not an array"},
        {"\"silenced\":[]", "\"silenced\":[1]", "`silenced[0]` is not an object"},
        {"{", "", "it is not an object"},
    };
    write_text("a.c", "void f(int n, int *a) {\n#pragma omp parallel for\nfor (int i = 0; i < n; i++) a[i + "
                      "1] = a[i]; }\n");
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *whole = schema_print_line(
        &file_schema,
        compile_source(arena, &(loopjury_scanner){0}, &(Source){.path = "a.c"}, true, NULL).file);
    g_assert_nonnull(schema_parse(arena, &file_schema, whole, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) text = g_string_new(whole);
        g_autoptr(GError) error = NULL;
        g_assert_cmpuint(g_string_replace(text, changes[i].from, changes[i].to, 1), ==, 1);
        g_assert_null(schema_parse(arena, &file_schema, text->str, &error));
        g_assert_cmpstr(error->message, ==, changes[i].message);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/fusion/outcomes", test_outcomes);
    tests_add("/fusion/wilson", test_wilson);
    tests_add("/fusion/summary", test_summary);
    tests_add("/fusion/disagreement-stands-out", test_disagreement_stands_out);
    tests_add("/fusion/every-value-has-a-name", test_every_value_has_a_name);
    tests_add("/fusion/codec-keeps-all", test_codec_keeps_all);
    tests_add("/fusion/codec-is-strict", test_codec_is_strict);
    return g_test_run();
}
