/* A batch is written three times: the plain loops for loopjury, a traced copy with the prover's claims, and a
 * copy with the suggested directives. */
#include "bench/oracle/assumptions.h"
#include "bench/oracle/layout.h"

#include <string.h>

#define INCLUDES "#include <stdlib.h>\n#include <string.h>\n#include \"data.h\"\n"
#define RUNNING_PRELUDE                                                                                      \
    "#include \"loops.h\"\n#include <stdlib.h>\n#include <string.h>\n#define rand "                          \
    "traced_rand\n"
#define TRACING_PRELUDE                                                                                      \
    "#define WATCH(v) trace_watch(\" \" #v \" \", &v, sizeof v);\n"                                          \
    "#define min(x, y) ((x) < (y) ? (x) : (y))\n#define max(x, y) ((x) > (y) ? (x) : (y))\n"

/* Clang traces the parts of a local only if they are reached through a pointer. */
#define INDIRECT(name) "__auto_type " name "_at = &" name ";\n#define " name " (*" name "_at)\n"

/* `parts` take the place of @WATCH, @BEFORE, @ITERATION and @AFTER. */
static void append_loop(GString *file, const Sample *sample, const char *prefix, unsigned number,
                        const char *const parts[4])
{
    static const char *const marks[] = {"@WATCH", "@BEFORE", "@ITERATION", "@AFTER"};
    g_autoptr(GString) text = running_text(sample, prefix, number);
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        g_string_replace(text, marks[i], parts[i], 0);
    g_string_replace(text, "@AWAY", "#undef w\n#undef both", 0);
    g_string_append(file, text->str);
}

static void append_traced(GString *file, const Sample *sample, unsigned number, const char *before)
{
    static const char *const locals[] = {"t", "s", "w", "walk", "j", "l", "at", "found", "real", "both"};
    g_autoptr(GString) watches = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(locals); i++)
        if (has_word(sample->text, locals[i]))
            g_string_append_printf(watches, "WATCH(%s) ", locals[i]);
    g_string_append(watches, has_word(sample->text, "w") ? INDIRECT("w") : "");
    g_string_append(watches, has_word(sample->text, "both") ? INDIRECT("both") : "");
    g_string_append(file, "#undef w\n#undef both\n");
    append_loop(file, sample, "traced", number,
                (const char *[]){watches->str, before, "trace_iteration(i);", "trace_end();"});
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
    append_traced(traced, sample, number, "trace_begin(1);");
    const cJSON *earlier = member(reason, "accesses")->child, *later = earlier ? earlier->next : NULL,
                *parameters = member(reason, "parameters");
    g_string_append_printf(
        claims, "{traced%u, 0, traced%u%s, \"\", NEEDS_APART, 0, {%d, %d}, {%d, %d}, {%d, %d, %d}},\n",
        number, number, strstr(traced->str + begin, "_callee") ? "_callee" : "",
        number_or_any(member(earlier, "iteration")), number_or_any(member(later, "iteration")),
        !g_str_equal(code, "anti-dependence"), !g_str_equal(code, "flow-dependence"),
        number_or_any(member(parameters, "n")), number_or_any(member(parameters, "m")),
        number_or_any(member(parameters, "k")));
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
        g_autofree char *condition = condition_of(assumption->valuestring);
        if (condition)
            g_string_append_printf(begin, " && (%s)", condition);
    }
    g_string_append(begin, "); }");
    sample->statement = g_string_free(statement, FALSE);
    append_traced(traced, sample, number, begin->str);
    append_loop(parallel, sample, "parallel", number, (const char *[]){"", pragma, "", ""});
    g_autofree char *names = g_strdelimit(g_strdup(pragma), "(),:[", ' '),
                    *needs = needs_of(sample->statement);
    g_string_append_printf(traced, "Entry parallel%u;\n", number);
    g_string_append_printf(
        claims, "{traced%u, parallel%u, 0, \"%s \", %s, %d, {ANY, ANY}, {0, 0}, {ANY, ANY, ANY}},\n", number,
        number, names, needs, strstr(sample->statement, "at least once") != NULL);
}

/* The line of the judged loop, counted from the sample's first. */
static int judged_line(const Sample *sample)
{
    int line = 1;
    for (const char *at = strstr(sample->text, "@BEFORE"); at > sample->text; at--)
        line += at[-1] == '\n';
    return line;
}

/* What the report says of each sample's loop. */
static const cJSON **verdicts_in(const Batch *batch, const cJSON *report)
{
    g_autofree int *starts = sample_starts(batch);
    const cJSON **verdicts = g_new0(const cJSON *, batch->count);
    unsigned number = 0;
    for (const cJSON *loop = member(member(report, "files")->child, "loops")->child;
         loop && number < batch->count; loop = loop->next)
        if (member(loop, "line")->valueint == starts[number] + judged_line(&batch->samples[number]))
            verdicts[number++] = member(loop, "static");
    g_assert(number == batch->count);
    return verdicts;
}

static Verdict kind_of(const cJSON *verdict)
{
    return verdict_named(&loop_subject, member(verdict, "verdict")->valuestring);
}

static void write_claims(const Batch *batch, const cJSON *report)
{
    g_autoptr(GString) traced = g_string_new(RUNNING_PRELUDE TRACING_PRELUDE),
                       parallel = g_string_new(RUNNING_PRELUDE),
                       claims = g_string_new("const Claim claims[] = {\n");
    append_helpers(traced, "static ");
    append_helpers(parallel, "static ");
    g_autofree const cJSON **verdicts = verdicts_in(batch, report);
    for (unsigned i = 0; i < batch->count; i++) {
        Sample *sample = &batch->samples[i];
        sample->verdict = kind_of(verdicts[i]);
        if (cJSON_IsString(member(verdicts[i], "pragma")))
            add_proof(traced, parallel, claims, sample, i, verdicts[i]);
        else
            add_witness(traced, claims, sample, i, member(verdicts[i], "reasons")->child);
    }
    g_string_append_printf(traced, "%s};\nconst int claim_count = %u;\n", claims->str, batch->count);
    batch_write(batch, "traced.c", traced);
    batch_write(batch, "parallel.c", parallel);
}

static void ask_unsplit(const Batch *batch)
{
    g_autoptr(cJSON) report = batch_ask(batch, "scan", INCLUDES, false);
    g_autofree const cJSON **verdicts = verdicts_in(batch, report);
    for (unsigned i = 0; i < batch->count; i++)
        batch->samples[i].unsplit = kind_of(verdicts[i]);
}

/* Clang compiles the traced copy in a third of GCC's time. */
static void judge_loops(const Batch *batch)
{
    if (batch->is_split)
        ask_unsplit(batch);
    g_autoptr(cJSON) report = batch_ask(batch, "scan", INCLUDES, batch->is_split);
    write_claims(batch, report);
    batch_run(batch, (const char *[]){CLANG, CLANG_TRACING, "-c", "traced.c", NULL});
    batch_run(batch,
              (const char *[]){GCC, "-fopenmp", "parallel.c", "traced.o", LOOP_RUNTIME, "-o", "run", NULL});
    batch_find_faults(batch, "./run");
}

const Subject loop_subject = {
    "loop",
    {[PROVED] = "parallel", [CONDITIONAL] = "conditional", [UNDECIDED] = "unknown", [REFUTED] = "sequential"},
    &loop_grammar,
    judge_loops,
};
