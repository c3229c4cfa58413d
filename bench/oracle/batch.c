/* A batch is three C files: the plain loops for the prover, a traced copy with the prover's claims, and a
 * copy with the suggested directives. */
#include "bench/oracle/batch.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

#define RUNNING_PRELUDE                                                                                      \
    "#define ORACLE_RUNS\n#include \"runtime.h\"\n#include <stdlib.h>\n#include <string.h>\n#define rand "   \
    "traced_rand\n"
#define TRACING_PRELUDE                                                                                      \
    "#define memset traced_memset\n#define memmove traced_memmove\n"                                         \
    "#define WATCH(v) trace_watch(\" \" #v \" \", &v, sizeof v);\n"                                          \
    "#define min(x, y) ((x) < (y) ? (x) : (y))\n#define max(x, y) ((x) > (y) ? (x) : (y))\n"
#define WATCHES                                                                                              \
    "WATCH(t) WATCH(s) WATCH(w) WATCH(walk) WATCH(j) WATCH(l) WATCH(at) WATCH(found) WATCH(real) "           \
    "WATCH(both)"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

static char *run_tool(const char *folder, const char *const *command)
{
    char *out = NULL;
    g_autofree char *err = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (g_spawn_sync(folder, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status,
                     &error) &&
        g_spawn_check_wait_status(status, &error))
        return out;
    g_printerr("oracle: %s failed in %s: %s\n%s", command[0], folder, error->message, err ? err : "");
    exit(2);
}

static void write_file(const char *folder, const char *name, const GString *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents(path, text->str, (gssize)text->len, &error))
        return;
    g_printerr("oracle: %s\n", error->message);
    exit(2);
}

/* `parts` take the place of @WATCH, @BEFORE, @ITERATION and @AFTER. */
static void append_loop(GString *file, Recipe recipe, const char *prefix, unsigned number,
                        const char *const parts[4])
{
    static const char *const marks[] = {"@WATCH", "@BEFORE", "@ITERATION", "@AFTER"};
    g_autofree char *written = grammar_write(recipe), *name = g_strdup_printf("%s%u", prefix, number);
    g_autoptr(GString) text = g_string_new(written);
    g_string_replace(text, "@NAME", name, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        g_string_replace(text, marks[i], parts[i], 0);
    g_string_append(file, text->str);
}

char *plain_text(Recipe recipe, unsigned number)
{
    GString *text = g_string_new(NULL);
    append_loop(text, recipe, "plain", number, (const char *[]){"", "", "/* judged */", ""});
    return g_string_free(text, FALSE);
}

static const cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItem(object, name);
}

static int number_or_any(const cJSON *number)
{
    return cJSON_IsNumber(number) ? number->valueint : -1000;
}

static void add_witness(GString *traced, GString *claims, Sample *sample, unsigned number,
                        const cJSON *reason)
{
    const char *code = member(reason, "code")->valuestring;
    sample->statement = g_strdup(member(reason, "message")->valuestring);
    if (!g_str_has_suffix(code, "-dependence") && !g_str_equal(code, "hidden-state")) {
        g_string_append(claims, "{0},\n");
        return;
    }
    size_t begin = traced->len;
    append_loop(traced, sample->recipe, "traced", number,
                (const char *[]){WATCHES, "trace_begin(1);", "trace_iteration(i);", "trace_end();"});
    const cJSON *earlier = member(reason, "accesses")->child, *later = earlier ? earlier->next : NULL,
                *parameters = member(reason, "parameters");
    g_string_append_printf(claims,
                           "{traced%u, 0, traced%u%s, \"\", 0, 0, 0, {%d, %d}, {%d, %d}, {%d, %d, %d}},\n",
                           number, number, strstr(traced->str + begin, "_callee") ? "_callee" : "",
                           number_or_any(member(earlier, "iteration")),
                           number_or_any(member(later, "iteration")), !g_str_equal(code, "anti-dependence"),
                           !g_str_equal(code, "flow-dependence"), number_or_any(member(parameters, "n")),
                           number_or_any(member(parameters, "m")), number_or_any(member(parameters, "k")));
}

/* The elements of a section such as `r[m:2]` are watched under the name of its variable. */
static char *watch_section(const char *pragma)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("\\b([a-z]+)(\\[[^:]*:1\\])*?\\[([^:]*):([^]]*)\\](?=[,)])", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *text = g_string_new(NULL);
    for (g_regex_match(pattern, pragma, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *element = g_match_info_fetch(match, 0), *name = g_match_info_fetch(match, 1),
                        *length = g_match_info_fetch(match, 4);
        *strrchr(element, ':') = '\0';
        g_autofree char *watch =
            g_strdup_printf("trace_watch(\" %s \", &%s], (%s) * sizeof %s]); is_assumed &= (%s) > 0;", name,
                            element, length, element, length);
        g_string_append(text, watch);
    }
    g_string_replace(text, ":1]", "]", 0);
    return g_string_free(text, FALSE);
}

static void add_proof(GString *traced, GString *parallel, GString *claims, Sample *sample, unsigned number,
                      const cJSON *verdict)
{
    const char *pragma = member(verdict, "pragma")->valuestring;
    g_autofree char *sections = watch_section(pragma);
    g_autoptr(GString) begin = g_string_new(NULL);
    g_string_printf(begin, "{ bool is_assumed = true; %s trace_begin(is_assumed", sections);
    GString *statement = g_string_new(pragma);
    for (const cJSON *assumption = member(verdict, "assumptions")->child; assumption;
         assumption = assumption->next) {
        g_string_append_printf(statement, ", assuming %s", assumption->valuestring);
        if (strpbrk(assumption->valuestring, "<=>") &&
            !g_regex_match_simple("[a-z]{2} [a-z]{2}", assumption->valuestring, 0, 0))
            g_string_append_printf(begin, " && (%s)", assumption->valuestring);
    }
    g_string_append(begin, "); }");
    sample->statement = g_string_free(statement, FALSE);
    append_loop(traced, sample->recipe, "traced", number,
                (const char *[]){WATCHES, begin->str, "trace_iteration(i);", "trace_end();"});
    append_loop(parallel, sample->recipe, "parallel", number, (const char *[]){"", pragma, "", ""});
    g_autofree char *names = g_strdelimit(g_strdup(pragma), "(),:[", ' ');
    g_string_append_printf(traced, "Entry parallel%u;\n", number);
    g_string_append_printf(
        claims, "{traced%u, parallel%u, 0, \"%s \", %d, %d, %d, {ANY, ANY}, {0, 0}, {ANY, ANY, ANY}},\n",
        number, number, names, strstr(sample->statement, "overlap") != NULL,
        strstr(sample->statement, "at least once") != NULL,
        strstr(sample->statement, "never decrease") != NULL);
}

static void write_claims(Sample *samples, unsigned count, const GString *plain, const cJSON *report,
                         const char *folder)
{
    g_autoptr(GString) traced =
        g_string_append(g_string_new(RUNNING_PRELUDE TRACING_PRELUDE), grammar_prelude);
    g_autoptr(GString) parallel = g_string_append(g_string_new(RUNNING_PRELUDE), grammar_prelude);
    g_autoptr(GString) claims = g_string_new("const Claim claims[] = {\n");
    g_auto(GStrv) lines = g_strsplit(plain->str, "\n", -1);
    unsigned number = 0;
    for (const cJSON *loop = member(member(report, "files")->child, "loops")->child; loop;
         loop = loop->next) {
        if (!strstr(lines[member(loop, "line")->valueint - 1], "/* judged */"))
            continue;
        const cJSON *verdict = member(loop, "static");
        samples[number].verdict = g_strdup(member(verdict, "verdict")->valuestring);
        if (cJSON_IsString(member(verdict, "pragma")))
            add_proof(traced, parallel, claims, &samples[number], number, verdict);
        else
            add_witness(traced, claims, &samples[number], number, member(verdict, "reasons")->child);
        number++;
    }
    g_assert(number == count);
    g_string_append_printf(traced, "%s};\nconst int claim_count = %u;\n", claims->str, count);
    write_file(folder, "traced.c", traced);
    write_file(folder, "parallel.c", parallel);
}

void batch_run(Sample *samples, unsigned count, const char *loopjury, const char *folder)
{
    g_autoptr(GString) plain = g_string_new(grammar_prelude);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *text = plain_text(samples[i].recipe, i);
        g_string_append(plain, text);
    }
    write_file(folder, "plain.c", plain);
    g_autofree char *json =
        run_tool(folder, (const char *[]){loopjury, "scan", "--no-mlm", "--no-cache", "--format", "json",
                                          "plain.c", "--", "-I", ORACLE_SOURCES, NULL});
    g_autoptr(cJSON) report = cJSON_Parse(json);
    write_claims(samples, count, plain, report, folder);
    g_free(run_tool(folder,
                    (const char *[]){"gcc", "-w", "-I", ORACLE_SOURCES, "-fsanitize=thread",
                                     "--param=tsan-instrument-func-entry-exit=0", "-c", "traced.c", NULL}));
    g_free(run_tool(folder, (const char *[]){"gcc", "-w", "-I", ORACLE_SOURCES, "-fopenmp", "parallel.c",
                                             "traced.o", ORACLE_RUNTIME, "-o", "run", NULL}));
    g_autofree char *faults = run_tool(
        folder, (const char *[]){"env", "OMP_NUM_THREADS=3", "OMP_WAIT_POLICY=passive", "./run", NULL});
    g_auto(GStrv) lines = g_strsplit(faults, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        char *cause = NULL;
        guint64 number = g_ascii_strtoull(*line, &cause, 10);
        samples[number].fault = g_strdup(cause + 1);
    }
}

void sample_clear(Sample *sample)
{
    g_free(sample->verdict);
    g_free(sample->statement);
    g_free(sample->fault);
}
