/* What users stored with an earlier version still opens. */
#include "mlm/tokens/corpus.h"
#include "tests/support.h"

static void check_votes(const char *merge, const char *scan)
{
    g_autoptr(cJSON) stored = run_for_json(merge, 0), fresh = run_for_json(scan, 0);
    g_assert_cmpuint(json_count(stored, "summary.loops"), ==, 2);
    for (const cJSON *a = json_first(json_first(stored, "files"), "loops"),
                     *b = json_first(json_first(fresh, "files"), "loops");
         a; a = a->next, b = b->next)
        g_assert_cmpfloat_with_epsilon(json_number(a, "mlm.probability"), json_number(b, "mlm.probability"),
                                       2e-4);
}

static void test_version_1(void)
{
    run_shell("cp '" SOURCE_ROOT "'/tests/formats/* .");
    check_votes("merge --format json shard-1.json", "scan --format json --model model-1.safetensors loops.c");
    check_votes("merge --format json shard-1-binary.json",
                "scan --format json --model model-1-binary.safetensors loops.c");
    assert_run("check --baseline baseline-1.json loops.c", 0, "1 by the baseline");
    g_autoptr(Corpus) corpus = corpus_read((const char *[]){"corpus-1.jsonl", NULL}, NULL);
    g_assert_cmpuint(corpus->examples->len, ==, 2);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/stored/version-1", test_version_1);
    return g_test_run();
}
