/* A batch is written twice: the plain programs for loopjury, and a marked copy of those that it decides. The
 * copy is built without OpenMP, by GCC and by Clang. All three run in a simulated team, and then the proofs
 * run in each compiler's own runtime. */
#include "bench/oracle/assumptions.h"
#include "bench/oracle/layout.h"

#include <string.h>

static const char includes[] =
    "#include <omp.h>\n#include <string.h>\n#include \"data.h\"\nextern omp_lock_t locks[8];\n";

/* Each build has locks of its own, as the runtimes differ in their size. */
static const char running_prelude[] =
    "#include \"directives.h\"\n#include <omp.h>\n#include <string.h>\n#define memset loopjury_memset\n"
    "#define min(x, y) ((x) < (y) ? (x) : (y))\n#define max(x, y) ((x) > (y) ? (x) : (y))\n"
    "static omp_lock_t locks[8];\n"
    "#ifdef _OPENMP\n#define MARK(...) __VA_ARGS__\n"
    "__attribute__((constructor)) static void set_up(void)\n"
    "{ for (int i = 0; i < 8; i++) omp_init_lock(&locks[i]); }\n"
    "#else\n#define MARK(...)\n#define omp_set_lock(lock)\n#define omp_unset_lock(lock)\n#endif\n";

typedef struct {
    Sample *sample;
    int first_line;
    GString *said;
    GHashTable *conditions; /* line of a directive, from the sample's first -> C text that begins with && */
    guint64 needed_loops;   /* a bit for the line of each directive whose loop is assumed to run */
} Case;

static void free_text(void *text)
{
    g_string_free(text, TRUE);
}

static guint64 bit_of(int line)
{
    return (guint64)1 << line % 64;
}

/* No input is known to meet a condition on the counters of collapsed loops. */
static void add_conditions(Case *item, int line, const char *message)
{
    void *key = GINT_TO_POINTER(line - item->first_line);
    g_auto(GStrv) assumptions = g_strsplit(message + strlen("safe if "), "; and if ", -1);
    for (char **assumption = assumptions; *assumption; assumption++) {
        if (strstr(*assumption, "at least once"))
            item->needed_loops |= bit_of(line - item->first_line);
        g_autofree char *condition = condition_of(*assumption);
        if (!condition)
            continue;
        if (!g_hash_table_contains(item->conditions, key))
            g_hash_table_insert(item->conditions, key, g_string_new(NULL));
        bool is_checkable = !has_word(condition, "i") && !has_word(condition, "l");
        g_string_append_printf(g_hash_table_lookup(item->conditions, key), " && (%s)",
                               is_checkable ? condition : "0");
    }
}

static int line_of(const cJSON *finding)
{
    const cJSON *directive = member(finding, "directive");
    return member(cJSON_IsObject(directive) ? directive : finding, "line")->valueint;
}

static Verdict verdict_of(const cJSON *finding)
{
    return g_str_equal(member(finding, "level")->valuestring, "error")                  ? REFUTED
           : g_str_equal(member(finding, "rule")->valuestring, "conditional-directive") ? CONDITIONAL
                                                                                        : UNDECIDED;
}

/* Those of all files that stand on the sample's lines. */
static GPtrArray *findings_of(const cJSON *report, const int *start)
{
    GPtrArray *findings = g_ptr_array_new();
    for (const cJSON *file = member(report, "files")->child; file; file = file->next)
        for (cJSON *finding = member(file, "findings")->child; finding; finding = finding->next)
            if (start[0] <= line_of(finding) && line_of(finding) < start[1])
                g_ptr_array_add(findings, finding);
    return findings;
}

/* Silence means proof, so a program has the status of its worst finding. */
static void add_finding(Case *item, const cJSON *finding)
{
    const char *rule = member(finding, "rule")->valuestring,
               *message = member(finding, "message")->valuestring;
    Verdict verdict = verdict_of(finding);
    item->sample->verdict = MAX(item->sample->verdict, verdict);
    g_string_append_printf(item->said, "%s%s [%s]", item->said->len > 0 ? "\n  " : "", message, rule);
    if (verdict == CONDITIONAL)
        add_conditions(item, line_of(finding), message);
}

/* Appends a call for each variable that one of these clauses names, but for the loop's counter. */
static void append_calls(GString *file, const char *function, const char *pragma, const char *clauses)
{
    g_auto(GStrv) words = g_strsplit(pragma, " ", -1);
    for (char **word = words; *word; word++) {
        char *list = strchr(*word, '(');
        if (!list)
            continue;
        *list++ = '\0';
        if (!has_word(clauses, *word))
            continue;
        list += g_str_equal(*word, "reduction") ? strcspn(list, ":") + 1 : 0;
        list[strcspn(list, ":)")] = '\0';
        if (!g_str_equal(list, "counter"))
            g_string_append_printf(file, " %s(&%s, sizeof %s);", function, list, list);
    }
}

/* How many iterations of the directive's loop may run at once, as C text. */
static void append_lanes(GString *file, const char *pragma)
{
    const char *limit = strstr(pragma, "safelen("), *condition = strstr(pragma, "if(simd:");
    if (condition)
        g_string_append_printf(file, "!(%.*s) ? 1 : ", (int)(strcspn(condition, ")") - strlen("if(simd:")),
                               condition + strlen("if(simd:"));
    if (limit)
        g_string_append_printf(file, "%.*s", (int)(strcspn(limit, ")") + 1 - strlen("safelen")),
                               limit + strlen("safelen"));
    else
        g_string_append(file, has_word(pragma, "simd") ? "99" : "0");
}

/* What takes the place of @START or @ITERATION under this directive. */
static char *beginning(const Sample *sample, const char *pragma, int line, bool is_iteration)
{
    static const char *const locals[] = {"t", "s", "at", "real"};
    GString *text = g_string_new("MARK(");
    if (is_iteration) {
        g_string_append_printf(text, "if (trace_iteration(%" G_GUINT64_FORMAT "u, i, LANES(", bit_of(line));
        append_lanes(text, pragma);
        g_string_append(text, ")))");
    }
    g_string_append(text, "{");
    g_auto(GStrv) parts = g_strsplit(pragma, " firstprivate(t) lastprivate(t)", -1);
    g_autofree char *unset = g_strjoinv("", parts);
    append_calls(text, "trace_unset", unset, "private lastprivate");
    g_string_append(text, "}");
    if (has_word(pragma, "simd"))
        append_calls(text, "trace_lane_copy", pragma, "private lastprivate reduction linear");
    for (size_t i = 0; has_word(pragma, "simd") && i < G_N_ELEMENTS(locals); i++)
        if (has_word(sample->text, locals[i]))
            g_string_append_printf(text, " trace_escape(&%s);", locals[i]);
    return g_string_free(g_string_append(text, ")"), FALSE);
}

static void append_program(GString *file, const Case *item, unsigned number)
{
    g_autoptr(GString) text = running_text(item->sample, "marked", number);
    bool is_assuming = item->sample->verdict == CONDITIONAL;
    g_string_replace(text, "@ANY",
                     is_assuming && strstr(item->said->str, "same static schedule") ? "" : "ANY_SCHEDULE", 0);
    g_string_replace(text, "@DONE", "MARK(trace_done();)", 0);
    g_string_replace(text, "@TEAM", "", 0);
    g_string_replace(text, "@AWAY", "", 0);
    g_string_replace(text, "\nunsigned marked", "\nstatic unsigned marked", 0);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (int i = 0, last_pragma = 0; lines[i]; i++) {
        const GString *condition = g_hash_table_lookup(item->conditions, GINT_TO_POINTER(i));
        if (condition && is_assuming)
            g_string_append_printf(file, "trace_pause(); trace_assume(1%s);\n", condition->str);
        last_pragma = g_str_has_prefix(lines[i], "#pragma omp ") ? i : last_pragma;
        const char *pragma = lines[last_pragma];
        if (i == last_pragma && (has_word(pragma, "for") || has_word(pragma, "simd")))
            g_string_append_printf(file, "MARK(trace_construct(%d);)\n",
                                   has_word(pragma, "lastprivate") || has_word(pragma, "linear"));
        g_autoptr(GString) line = g_string_new(lines[i]);
        bool is_iteration = strstr(lines[i], "@ITERATION");
        if (is_iteration || strstr(lines[i], "@START")) {
            g_autofree char *mark = beginning(item->sample, pragma, last_pragma, is_iteration);
            g_string_replace(line, is_iteration ? "@ITERATION" : "@START", mark, 0);
        }
        g_string_append_printf(file, "%s\n", line->str);
    }
}

static void append_claim(GString *claims, const Case *item)
{
    const char *said = item->sample->verdict == CONDITIONAL ? item->said->str : "";
    bool has_free_result =
        strstr(said, "not matter") || strstr(said, "nothing needs") || strstr(said, "combined afterwards");
    g_autofree char *needs = needs_of(said);
    g_string_append_printf(claims, "{%d, %s, %d, %d, %" G_GUINT64_FORMAT "u},\n",
                           item->sample->verdict == REFUTED, needs, has_free_result,
                           strstr(item->sample->text, "@TEAM") != NULL, *said ? item->needed_loops : 0);
}

static void write_marked(const Batch *batch, const cJSON *report, const int *starts)
{
    g_autoptr(GString) file = g_string_new(running_prelude);
    g_autoptr(GString) entries = g_string_new(NULL);
    g_autoptr(GString) claims = g_string_new(NULL);
    append_helpers(file, "static ");
    for (unsigned i = 0; i < batch->count; i++) {
        g_autoptr(GHashTable) conditions = g_hash_table_new_full(NULL, NULL, NULL, free_text);
        Case item = {&batch->samples[i], starts[i], g_string_new(NULL), conditions, 0};
        g_autoptr(GPtrArray) findings = findings_of(report, &starts[i]);
        for (unsigned j = 0; j < findings->len; j++)
            add_finding(&item, findings->pdata[j]);
        if (item.sample->verdict != UNDECIDED)
            append_program(file, &item, i);
        g_string_append_printf(entries, item.sample->verdict == UNDECIDED ? "0, " : "marked%u, ", i);
        append_claim(claims, &item);
        item.sample->statement = g_string_free(item.said, FALSE);
    }
    g_string_append_printf(
        file,
        "Entry *const ENTRIES[] = {%s};\n#ifndef _OPENMP\n"
        "const DirectiveClaim directive_claims[] = {\n%s};\nconst int claim_count = %u;\n#endif\n",
        entries->str, claims->str, batch->count);
    batch_write(batch, "marked.c", file);
}

static void ask_unsplit(const Batch *batch, const int *starts)
{
    g_autoptr(cJSON) report = batch_ask(batch, "check", includes, false);
    for (unsigned i = 0; i < batch->count; i++) {
        g_autoptr(GPtrArray) findings = findings_of(report, &starts[i]);
        for (unsigned j = 0; j < findings->len; j++)
            batch->samples[i].unsplit = MAX(batch->samples[i].unsplit, verdict_of(findings->pdata[j]));
    }
}

/* Where OpenMP leaves the schedule open, GCC's build keeps its default, and Clang's takes any that the run
 * chooses. */
static void judge_directives(const Batch *batch)
{
    g_autofree int *starts = sample_starts(batch);
    if (batch->is_split)
        ask_unsplit(batch, starts);
    g_autoptr(cJSON) report = batch_ask(batch, "check", includes, batch->is_split);
    write_marked(batch, report, starts);
    batch_run(batch, (const char *[]){CLANG, "-DENTRIES=sequential_entries", "-c", "marked.c", "-o",
                                      "sequential.o", NULL});
    batch_run(batch, (const char *[]){GCC, GCC_TRACING, "-fopenmp", "-DENTRIES=gcc_entries",
                                      "-DANY_SCHEDULE=", "-c", "marked.c", "-o", "gcc.o", NULL});
    batch_run(batch,
              (const char *[]){CLANG, CLANG_TRACING, "-fopenmp", "-DENTRIES=clang_entries",
                               "-DANY_SCHEDULE=schedule(runtime)", "-c", "marked.c", "-o", "clang.o", NULL});
    batch_run(batch, (const char *[]){GCC, "sequential.o", "gcc.o", "clang.o", SIMULATED_RUNTIME, "-o",
                                      "simulated", NULL});
    if (batch_find_faults(batch, "./simulated") > 0)
        return; /* real threads might crash on a false proof */
    batch_run(batch, (const char *[]){GCC, "-fopenmp", "sequential.o", "gcc.o", REAL_RUNTIME, "-o", "libgomp",
                                      NULL});
    batch_run(batch, (const char *[]){CLANG, "-fopenmp", "sequential.o", "clang.o", REAL_RUNTIME, "-o",
                                      "libomp", NULL});
    batch_find_faults(batch, "./libgomp");
    batch_find_faults(batch, "./libomp");
}

const Subject directive_subject = {
    "directive",
    {[PROVED] = "safe", [CONDITIONAL] = "conditional", [UNDECIDED] = "unproven", [REFUTED] = "race"},
    &directive_grammar,
    judge_directives,
};
