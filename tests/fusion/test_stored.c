/* What users stored with an earlier version still opens, and reports still have all that they had. */
#include "fusion/project/config.h"
#include "mlm/model/model.h"
#include "mlm/tokens/corpus.h"
#include "tests/support.h"

#define MODEL "--model model-1.safetensors "

static void copy_files(void)
{
    run_shell("cp '" SOURCE_ROOT "'/tests/formats/* .");
}

static const char *type_of(const cJSON *value)
{
    return cJSON_IsObject(value)   ? "object"
           : cJSON_IsArray(value)  ? "array"
           : cJSON_IsString(value) ? "string"
           : cJSON_IsNumber(value) ? "number"
           : cJSON_IsBool(value)   ? "boolean"
                                   : "null";
}

/* Adds a line such as ".files[].path: string" for the value and all within it. */
static void add_members(GHashTable *members, const char *path, const cJSON *value)
{
    g_hash_table_add(members, g_strdup_printf("%s: %s", path, type_of(value)));
    for (const cJSON *child = value->child; child; child = child->next) {
        g_autofree char *inner = g_strconcat(path, child->string ? "." : "[]", child->string, NULL);
        add_members(members, inner, child);
    }
}

static GHashTable *members_of(const cJSON *tree)
{
    GHashTable *members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_members(members, "", tree);
    return members;
}

/* Values may differ, as a verdict may be corrected. */
static void check_members(const char *path, const char *command, int status)
{
    g_autoptr(cJSON) stored = json_read(path, NULL), fresh = run_for_json(command, status);
    g_assert_cmpuint(json_count(stored, "schema"), ==, 1);
    g_assert_cmpuint(json_count(fresh, "schema"), ==, 1);
    g_autoptr(GHashTable) wanted = members_of(stored), written = members_of(fresh);
    g_autofree const char **members = (const char **)g_hash_table_get_keys_as_array(wanted, NULL);
    for (const char **member = members; *member; member++)
        if (!g_hash_table_contains(written, *member))
            g_error("%s has `%s`, which `loopjury %s` does not write", path, *member, command);
}

static void test_reports(void)
{
    copy_files();
    check_members("scan-1.json", "scan --format json " MODEL "--explain kinds.c absent.c", 2);
    check_members("check-1.json", "check --format json " MODEL "kinds.c absent.c", 2);
    check_members("audit-1.json",
                  "audit --format json " MODEL
                  "--original kinds.c --original loops.c tool=kinds.c --claims GCC=claims.txt",
                  1);
    check_members("eval-1.json", "eval --format json " MODEL "--labels labels-1.tsv .", 2);
}

/* Objects may have gained members. All else is as it was. */
static void check_kept(const cJSON *stored, const cJSON *fresh, const char *name)
{
    if (!fresh || !g_str_equal(type_of(stored), type_of(fresh)) ||
        (cJSON_IsArray(stored) ? cJSON_GetArraySize(stored) != cJSON_GetArraySize(fresh)
                               : !cJSON_IsObject(stored) && !cJSON_Compare(stored, fresh, true)))
        g_error("`%s` was %s, and is %s", name, cJSON_Print(stored), fresh ? cJSON_Print(fresh) : "missing");
    int index = 0;
    for (const cJSON *child = stored->child; child; child = child->next, index++)
        check_kept(child,
                   child->string ? cJSON_GetObjectItemCaseSensitive(fresh, child->string)
                                 : cJSON_GetArrayItem(fresh, index),
                   child->string ? child->string : name);
}

/* The shards are those of the stored reports' commands, with `--shard 1/1`. */
static void test_shards(void)
{
    copy_files();
    g_autoptr(cJSON) scan = json_read("scan-1.json", NULL), check = json_read("check-1.json", NULL);
    g_autoptr(cJSON) merged_scan = run_for_json("merge --format json shard-1-scan.json", 2),
                     merged_check = run_for_json("merge --format json shard-1-check.json", 2);
    check_kept(scan, merged_scan, "scan");
    check_kept(check, merged_check, "check");
}

/* Reading a model holds all of its file to its checksum. The shard has the votes that it gave. */
static void check_model(const char *suffix, bool has_scales, bool has_signs)
{
    g_autofree char *path = g_strdup_printf("model-1%s.safetensors", suffix);
    g_autoptr(Model) model = model_read(path, NULL);
    g_assert_nonnull(model);
    g_assert_true((layer_tensor(model, 0, TENSOR_QKV)->scales != NULL) == has_scales);
    g_assert_true((layer_tensor(model, 0, TENSOR_QKV)->signs != NULL) == has_signs);
    g_autofree char *merge = g_strdup_printf("merge --format json shard-1%s.json", suffix),
                    *scan = g_strdup_printf("scan --format json --model %s loops.c", path);
    g_autoptr(cJSON) stored = run_for_json(merge, 0), fresh = run_for_json(scan, 0);
    g_assert_cmpuint(json_count(stored, "summary.loops"), ==, 2);
    for (const cJSON *a = json_first(json_first(stored, "files"), "loops"),
                     *b = json_first(json_first(fresh, "files"), "loops");
         a; a = a->next, b = b->next)
        g_assert_cmpfloat_with_epsilon(json_number(a, "mlm.probability"), json_number(b, "mlm.probability"),
                                       2e-4);
}

static void test_models(void)
{
    copy_files();
    check_model("-float", false, false);
    check_model("", true, false);
    check_model("-binary", true, true);
}

/* Each is of loops.c, which has two loops. */
static void check_corpus(const char *path, unsigned variant, const char *examples)
{
    g_autoptr(Corpus) corpus = corpus_read((const char *[]){path, NULL}, NULL);
    g_assert_cmpuint(corpus->variant, ==, variant);
    g_assert_cmpuint(corpus->program_count, ==, 1);
    g_assert_cmpuint(g_hash_table_size(corpus->keys), ==, 2);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < corpus->examples->len; i++) {
        const Example *example = &g_array_index(corpus->examples, Example, i);
        g_assert_true(g_str_equal(example->group, ".") && !example->is_open);
        for (unsigned j = 0; j < example->count; j++)
            g_string_append_printf(text, "%s%c", example->words[j], j + 1 < example->count ? ' ' : '\n');
    }
    g_assert_cmpstr(text->str, ==, examples);
}

static void test_corpora(void)
{
    copy_files();
    check_corpus("corpus-1.jsonl", 5,
                 "#empty for #F1 0 < 9 ++ { #set #a0 [ #F1 + 1 ] = #a0 [ #F1 ] ; } #pointer #a0\n"
                 "#parallel for #F1 0 < 9 ++ { #set #a0 [ #F1 ] = 0 ; } #pointer #a0\n");
    check_corpus("corpus-1-programs.jsonl", 4,
                 "void shift ( int * #a0 ) { #empty for ( int #F1 = 0 ; #F1 < 9 ; #F1 ++ ) #a0 [ #F1 + 1 ] = "
                 "#a0 [ #F1 ] ; #parallel for ( int #F1 = 0 ; #F1 < 9 ; #F1 ++ ) #a0 [ #F1 ] = 0 ; }\n");
}

/* It is of run.c, by `loopjury cc gcc`, with a folder that does not exist. */
static void test_trace(void)
{
    copy_files();
    assert_run("scan --observed trace-1.trace run.c", 0, "observed dependent: i=1 read `a[v[i]]`");
    assert_run("scan --observed trace-1.trace run.c", 0, "observed independent in 4 iterations of 1 entry");
}

static void test_baseline(void)
{
    copy_files();
    assert_run("check --baseline baseline-1.json loops.c", 0, "1 by the baseline");
    assert_run("check --baseline baseline-2.json loops.c", 0, "1 by the baseline");
    /* It also has proved.c, which was loops.c with `a[i]` for `a[i + 1]`. */
    run_shell("sed 's/i + 1/absent(i)/; 1i int absent(int);' loops.c >proved.c");
    assert_run("check --baseline baseline-2.json proved.c", 1, "[lost-proof]");
}

static void check_list(char **list, const char *pattern)
{
    g_autofree char *text = g_strjoinv(" ", list);
    if (!g_pattern_match_simple(pattern, text))
        g_error("`%s` is not `%s`", text, pattern);
}

static void test_configuration(void)
{
    copy_files();
    Config config = {0};
    g_assert_true(config_read(&config, "config-1.ini", NULL));
    g_assert_true(config.fail_on == LEVEL_WARNING && config.assumes_no_alias);
    g_assert_true(config_excludes(&config, "loops.c") && config_excludes(&config, "third_party/a.c"));
    g_assert_false(config_excludes(&config, "kinds.c"));
    check_list(config.disabled, "unused-ignore missing-reduction");
    check_list(config.pure, "elsewhere look?");
    check_list(config.flags, "-I */include -D NEVER");
    config_clear(&config);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/stored/reports", test_reports);
    tests_add("/stored/shards", test_shards);
    tests_add("/stored/models", test_models);
    tests_add("/stored/corpora", test_corpora);
    tests_add("/stored/trace", test_trace);
    tests_add("/stored/baseline", test_baseline);
    tests_add("/stored/configuration", test_configuration);
    return g_test_run();
}
