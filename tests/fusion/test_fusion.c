/* Outcomes, the summary and the text view, on votes that the test chooses. */
#include "fusion/report/report.h"
#include "fusion/report/statistics.h"
#include "tests/support.h"

static const Vote yes = {.is_parallel = true, .probability = 0.9}, no = {.probability = 0.2};

static void check_fusion(VerdictKind verdict, const Vote *vote, const char *expected)
{
    g_autoptr(cJSON) fusion = fuse_votes(verdict, vote);
    g_autoptr(GString) found = g_string_new(NULL);
    for (const cJSON *member = fusion->child; member; member = member->next)
        g_string_append_printf(found, "%s ", cJSON_IsNull(member) ? "-" : member->valuestring);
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
    check_fusion(VERDICT_UNKNOWN, &yes, "undecided unverifiable parallel model");
    check_fusion(VERDICT_UNKNOWN, &no, "undecided unverifiable sequential model");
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

static void set_vote(cJSON *loop, VerdictKind verdict, const Vote *vote)
{
    cJSON *mlm = cJSON_CreateObject();
    json_add_text(mlm, "vote", vote->is_parallel ? "parallel" : "sequential");
    json_add_share(mlm, "probability", vote->probability);
    cJSON_DeleteItemFromObject(loop, "mlm");
    cJSON_DeleteItemFromObject(loop, "fusion");
    cJSON_AddItemToObject(loop, "mlm", mlm);
    cJSON_AddItemToObject(loop, "fusion", fuse_votes(verdict, vote));
}

static void test_summary(void)
{
    const struct {
        VerdictKind verdict;
        unsigned count;
        const Vote *vote;
    } mix[] = {{VERDICT_PARALLEL, 6, &yes},
               {VERDICT_SEQUENTIAL, 2, &yes},
               {VERDICT_CONDITIONAL, 4, &no},
               {VERDICT_UNKNOWN, 2, &yes},
               {VERDICT_UNKNOWN, 7, &no}};
    g_autoptr(cJSON) files = cJSON_CreateArray();
    cJSON *loops = cJSON_AddArrayToObject(json_append_object(files), "loops");
    for (size_t i = 0; i < G_N_ELEMENTS(mix); i++)
        for (unsigned j = 0; j < mix[i].count; j++)
            set_vote(json_append_object(loops), mix[i].verdict, mix[i].vote);
    g_autoptr(cJSON) summary = summarise(files, &(Omissions){0});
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
    cJSON *files = cJSON_CreateArray();
    cJSON_AddItemToArray(files, entry_scan(&(loopjury_scanner){0}, &(Source){.path = "shift.c"}, NULL));
    set_vote(json_first(files->child, "loops"), VERDICT_SEQUENTIAL, &yes);
    loopjury_report *report = report_new(files, &(Omissions){0});
    g_autofree char *plain = loopjury_report_text(report, false),
                    *coloured = loopjury_report_text(report, true);
    assert_contains(plain, ">>   3  shift     sequential   parallel    90%  DISAGREE: the model alone would "
                           "be wrong (model unsure)\n"
                           "          i=1 reads a[1], which i=0 wrote (line 4)\n"
                           "              4 |   a[i + 1] = a[i];\n"
                           "                |   ~~~~~~~~   ^~~~\n");
    assert_contains(plain, "precision 0.00 (95% interval 0.00 to 0.79)");
    assert_lacks(plain, "\033");
    assert_contains(coloured, "\033[31msequential");
    loopjury_report_delete(report);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/fusion/outcomes", test_outcomes);
    tests_add("/fusion/wilson", test_wilson);
    tests_add("/fusion/summary", test_summary);
    tests_add("/fusion/disagreement-stands-out", test_disagreement_stands_out);
    return g_test_run();
}
