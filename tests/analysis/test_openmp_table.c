/* Walks the table of OpenMP: each row must act as it says, and the manual must list it so. */
#include "frontend/openmp/table.h"
#include "tests/support.h"

#include <string.h>

static const char *const support_names[] = {"unmodelled", "modelled", "irrelevant"};
static const Support columns[] = {MODELLED, IRRELEVANT, UNMODELLED};

static bool has_directive_row(const char *name)
{
    const DirectiveRow *row = directive_table;
    while (row->name && !g_str_equal(row->name, name))
        row++;
    return row->name != NULL;
}

static void test_rows_agree(void)
{
    for (const DirectiveRow *row = directive_table; row->name; row++) {
        g_assert_true((row->support == IRRELEVANT) == (row->section != NULL));
        g_assert_true((row->support == MODELLED) == (row->construct != 0));
    }
    for (const ClauseRow *row = clause_table; row->names; row++) {
        g_auto(GStrv) names = g_strsplit(row->names, " ", -1), places = g_strsplit(row->directives, " ", -1);
        g_assert_true((row->support == IRRELEVANT) == (row->section != NULL));
        for (char **name = names; *name; name++)
            g_assert_true(clause_row(*name) == row);
        for (char **place = places; *place; place++)
            g_assert_true(has_directive_row(*place));
    }
    for (const ModifierRow *row = modifier_table; row->names; row++) {
        g_auto(GStrv) clauses = g_strsplit(row->clauses, " ", -1), names = g_strsplit(row->names, " ", -1);
        g_assert_true((row->support == IRRELEVANT) == (row->section != NULL));
        for (char **clause = clauses; *clause; clause++)
            for (char **name = names; *name; name++)
                g_assert_true(clause_row(*clause) && modifier_row(*clause, *name) == row);
    }
}

/* Where a clause of each directive can be tried. `@` is the clause. */
static const struct {
    const char *leaf, *before, *within;
} hosts[] = {
    {"parallel", "parallel for @", NULL},
    {"for", "parallel for @", NULL},
    {"simd", "parallel for simd @", NULL},
    {"loop", "parallel loop @", NULL},
    {"taskloop", "parallel masked taskloop @", NULL},
    {"distribute", "teams distribute @", NULL},
    {"target", "target parallel for @", NULL},
    {"atomic", "parallel for", "atomic @"},
    {"ordered", "parallel for ordered", "ordered @"},
    {"task", "parallel for", "task @\n#pragma omp atomic"},
};

/* Each trial is a pair of functions: one with a right loop, and one with a race. */
typedef struct {
    GString *source;
    GPtrArray *names;
    GArray *supports;
} Trials;

static void add_trial(Trials *trials, const char *before, const char *within, const char *clause,
                      Support support)
{
    for (unsigned races = 0; races < 2; races++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(
            text,
            "void f%u_%u(int *p) { int a[99] = {0}, x = 1;\n#pragma omp %s\nfor (int i = 0; i < 98; i++) {\n"
            "a[i] = a[i + %u];\n%s%s\n%s\n}\n}\n",
            trials->names->len, races, before, races, within ? "#pragma omp " : "", within ? within : "",
            within ? "x++;" : "");
        g_string_replace(text, "@", clause, 0);
        g_string_append(trials->source, text->str);
    }
    g_ptr_array_add(trials->names, g_strdup_printf("%s / %s / %s", before, within ? within : "", clause));
    g_array_append_val(trials->supports, support);
}

static void add_clause_trial(Trials *trials, const char *directives, const char *clause, Support support)
{
    size_t i = 0;
    while (i < G_N_ELEMENTS(hosts) && !is_among(hosts[i].leaf, directives))
        i++;
    /* The clauses of other directives are as unmodelled as those are. */
    if (i < G_N_ELEMENTS(hosts))
        add_trial(trials, hosts[i].before, hosts[i].within, clause, support);
}

static void add_clause_trials(Trials *trials)
{
    static const char *const arguments[] = {
        [FORM_UNREAD] = "(x)", [FORM_BARE] = "",          [FORM_EXPRESSION] = "(4)",
        [FORM_LIST] = "(x)",   [FORM_STEPPED] = "(p:16)", [FORM_KEYWORDS] = "(spread)"};
    for (const ClauseRow *row = clause_table; row->names; row++) {
        g_auto(GStrv) names = g_strsplit(row->names, " ", -1);
        for (char **name = names; *name && row->support != MODELLED; name++) {
            g_autofree char *clause = g_strconcat(*name, arguments[row->form], NULL);
            add_clause_trial(trials, row->directives, clause, row->support);
        }
    }
}

static void add_modifier_trials(Trials *trials)
{
    static const char *const rests[] = {
        [FORM_EXPRESSION] = ":4", [FORM_LIST] = ":x",           [FORM_REDUCTION] = ",+:x",
        [FORM_STEPPED] = "",      [FORM_SCHEDULE] = ":dynamic", [FORM_KEYWORDS] = ""};
    for (const ModifierRow *row = modifier_table; row->names; row++) {
        g_auto(GStrv) clauses = g_strsplit(row->clauses, " ", -1), names = g_strsplit(row->names, " ", -1);
        for (char **name = clauses; *name && row->support != MODELLED; name++) {
            const ClauseRow *owner = clause_row(*name);
            for (char **modifier = names; *modifier; modifier++) {
                g_autofree char *clause =
                    g_strdup_printf("%s(%s%s%s)", *name, owner->form == FORM_STEPPED ? "x:" : "", *modifier,
                                    rests[owner->form]);
                add_clause_trial(trials, owner->directives, clause, row->support);
            }
        }
    }
}

static void add_directive_trials(Trials *trials)
{
    for (const DirectiveRow *row = directive_table; row->name; row++) {
        g_autofree char *name =
            g_strdelimit(g_strconcat(row->name, row->lists_variables ? "(p)" : "", NULL), "_", ' ');
        g_autofree char *around = g_strconcat(name, "\n#pragma omp parallel for", NULL);
        if (row->support == UNMODELLED && !g_str_has_prefix(name, "begin")) {
            add_trial(trials, "parallel for", name, "", UNMODELLED);
            add_trial(trials, around, NULL, "", UNMODELLED);
        } else if (row->support == IRRELEVANT) {
            add_trial(trials, around, NULL, "", IRRELEVANT);
        }
    }
}

static bool has_finding_in(const cJSON *file, const char *function)
{
    const cJSON *finding = json_first(file, "findings");
    while (finding && !json_is(finding, "function", function))
        finding = finding->next;
    return finding != NULL;
}

static void test_rows_act(void)
{
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) supports = g_array_new(FALSE, FALSE, sizeof(Support));
    Trials trials = {source, names, supports};
    add_clause_trials(&trials);
    add_modifier_trials(&trials);
    add_directive_trials(&trials);

    add_clause_trial(&trials, "for", "private(for:x)", UNMODELLED);
    add_clause_trial(&trials, "for", "ompx_anything(1)", UNMODELLED);
    add_trial(&trials, "teams parallel for", NULL, "", UNMODELLED);
    write_text("trials.c", source->str);
    g_autoptr(cJSON) report = run_for_json("check --no-mlm --format json trials.c", 1);
    const cJSON *file = json_first(report, "files"), *loop = json_first(file, "loops");
    g_assert_cmpuint(names->len, >, 100);
    for (unsigned i = 0; i < names->len; i++) {
        bool is_open = g_array_index(supports, Support, i) == UNMODELLED;
        for (unsigned races = 0; races < 2; races++) {
            g_autofree char *function = g_strdup_printf("f%u_%u", i, races);
            const char *expected = is_open ? "unproven" : races ? "race" : "safe";
            bool is_listed = json_is(loop, "function", function);
            if ((is_listed ? json_is(loop, "directive.status", expected) : is_open) &&
                has_finding_in(file, function) == (is_open || races)) {
                loop = is_listed ? loop->next : loop;
                continue;
            }
            g_error("%s: expected %s", (const char *)names->pdata[i], expected);
        }
    }
}

static void test_refusals(void)
{
    static const char *const faults[][2] = {
        {"parallel for safelen(4)", "`safelen` is not allowed on `omp parallel for`"},
        {"simd aligned(nosuch:3)", "`nosuch` is not declared here"},
        {"parallel for detach(zzz)", "`detach` is not allowed"},
        {"for schedule(static) schedule(dynamic)", "`schedule` is given twice"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *source = g_strdup_printf(
            "int a[9];\nvoid f(void) {\n#pragma omp %s\nfor (int i = 0; i < 9; i++) a[i] = 0; }\n",
            faults[i][0]);
        write_text("bad.c", source);
        assert_run("check --no-mlm bad.c", 2, faults[i][1]);
    }
}

static void append_names(GString *cell, const char *names, const char *section)
{
    g_auto(GStrv) words = g_strsplit(names, " ", -1);
    for (char **word = words; *word; word++)
        g_string_append_printf(cell, "%s`%s`", cell->str[cell->len - 1] == ' ' ? "" : ", ", *word);
    if (section)
        g_string_append_printf(cell, " (%s)", section);
}

static void append_supports(GString *text, bool of_directives)
{
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        g_string_append_printf(text, "| %s | ", support_names[columns[i]]);
        for (const DirectiveRow *row = directive_table; row->name && of_directives; row++)
            if (row->support == columns[i])
                append_names(text, row->name, row->section);
        for (const ClauseRow *row = clause_table; row->names && !of_directives; row++)
            if (row->support == columns[i])
                append_names(text, row->names, row->section);
        g_string_append(text, " |\n");
    }
}

static void append_modifiers(GString *text, const char *clause)
{
    g_autoptr(GString) line = g_string_new(NULL);
    bool has_any = false;
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        g_string_append(line, " | ");
        for (const ModifierRow *row = modifier_table; row->names; row++) {
            has_any |= is_among(clause, row->clauses);
            if (row->support == columns[i] && is_among(clause, row->clauses))
                append_names(line, row->names, row->section);
        }
    }
    if (has_any)
        g_string_append_printf(text, "| `%s`%s |\n", clause, line->str);
}

static void test_manual(void)
{
    g_autofree char *manual = read_text(SOURCE_ROOT "/docs/openmp.md");
    g_autoptr(GString) text = g_string_new("## Directives\n\n| Support | Directives |\n| --- | --- |\n");
    append_supports(text, true);
    g_string_append(text, "\n## Clauses\n\n| Support | Clauses |\n| --- | --- |\n");
    append_supports(text, false);
    g_string_append(text, "\n## Modifiers and keywords\n\n| Clause | Modelled | Irrelevant | Unmodelled |\n| "
                          "--- | --- | --- | --- |\n");
    for (const ClauseRow *row = clause_table; row->names; row++) {
        g_auto(GStrv) names = g_strsplit(row->names, " ", -1);
        for (char **name = names; *name; name++)
            append_modifiers(text, *name);
    }
    if (!g_str_has_suffix(manual, text->str)) {
        g_printerr("docs/openmp.md should end in:\n%s", text->str);
        g_test_fail();
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/table/rows-agree", test_rows_agree);
    tests_add("/table/rows-act", test_rows_act);
    tests_add("/table/refusals", test_refusals);
    g_test_add_func("/table/manual", test_manual);
    return g_test_run();
}
