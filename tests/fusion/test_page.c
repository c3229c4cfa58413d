/* `--format html`, in a browser: what each page says. */
#include "fusion/html/html.h"
#include "fusion/report/codec.h"
#include "tests/browser.h"
#include "tests/support.h"

#include <string.h>

static void write_program(void)
{
    write_text("a.c", "int g(int);\nvoid f(int n, int *a) {\n"
                      "for (int i = 0; i < n; i++) a[i] = 0;\n"
                      "#pragma omp parallel for\n"
                      "for (int k = 0; k < n; k++) /* \xc3\xa9 \xff */ a[k + 1] = a[k];\n"
                      "for (int i = 0; i < n; i++) a[i] = g(i);\n}\n");
}

static void test_scan(void)
{
    write_program();
    assert_run("scan --format html -o page.html a.c", 0, "");
    g_autoptr(Browser) page = browser_open("page.html");
    assert_page(page, "one('h2').textContent + ', ' + one('.figure').firstChild.textContent",
                "Prover by model, 1.00");
    assert_page(page, "one('h1').textContent", "3 loops in 1 file; the jurors disagree on none");
    assert_page(page,
                "all('code.sway').length > 0 && all('code.sway').every(token => "
                "token.closest('.card').querySelector('.source').textContent.replace(/read|write/g, "
                "'').includes(token.textContent))",
                "true");
    assert_page(page, "all('.card').map(card => card.id)", "a.c:3:1,a.c:5:1,a.c:6:1");
    assert_page(page, "[...all('.card')[1].querySelectorAll('dt')].map(who => who.textContent)",
                "Finding,Directive,Prover,Model");
    assert_page(page, "all('mark.access').map(mark => mark.textContent).join('')", "a[k + 1]a[k]");
    assert_page(page, "all('.iterations').map(picture => picture.ariaLabel)",
                "k=0 writes a[k + 1], then k=1 reads a[k]");
    assert_page(page, "all('.card')[1].querySelectorAll('mark.sway').length > 0", "true");
    assert_page(page, "all('.badge').every(badge => /^\\S \\w/.test(badge.textContent))", "true");
    assert_page(page,
                "one('[aria-label^=\"prover sequential, model sequential\"]').click(), all('.card').map(card "
                "=> card.id)",
                "a.c:5:1");
    assert_page(page, "one('[aria-pressed=true]').click(), all('.card').length", "3");
    assert_page(page,
                "one('select').value = 'The prover is undecided', one('select').dispatchEvent(new "
                "Event('change')), one('[role=status]').textContent",
                "1 of 3 loops");
}

#define TEXTS(selector) "all('" selector "').map(part => part.textContent.trim()).join('|')"

static void write_faults(void)
{
    write_text(
        "b.c",
        "int g(int);\nvoid f(int n, int *a, int s, int t, int u) {\n"
        "#pragma omp parallel for\nfor (int i = 0; i < n; i++) a[i] = g(i);\n"
        "#pragma omp parallel for // loopjury: ignore[loop-carried-dependence] meant\nfor (int i = 0; i < n; "
        "i++) a[i + 1] = a[i];\n"
        "#ifdef USE_OMP\n#pragma omp parallel for\n#endif\nfor (int i = 0; i < n; i++) a[i + 1] = a[i];\n"
        "#pragma omp parallel for\nfor (int i = 0; i < n; i++) { s += a[i]; t += a[i]; u += a[i]; }\na[0] = "
        "s + t + u; }\n");
    write_text("c.c",
               "void h(int x) {\n#pragma omp parallel\n#pragma omp single\n{\n"
               "#pragma omp task depend(in: x)\nx = 1;\n#pragma omp task depend(in: x)\nx = 2;\n} }\n");
}

/* Each line that sums the terminal's report up stands on the page too. */
static void assert_tallies(Browser *page, const char *arguments, const char *const *titles)
{
    g_auto(Outcome) outcome = run_loopjury(arguments);
    for (; *titles; titles++) {
        g_autofree char *lead = g_strdup_printf("\n  %-13s", *titles);
        const char *text = strstr(outcome.out, lead);
        g_assert_nonnull(text);
        g_autofree char *line = g_strndup(text + strlen(lead), strcspn(text + strlen(lead), "\n"));
        g_autofree char *shown = g_strdup_printf(
            "all('.tallies dt').find(title => title.textContent == '%s').nextSibling.textContent", *titles);
        assert_page(page, shown, line);
    }
}

static void test_check(void)
{
    write_program();
    write_faults();
    assert_run("check --no-mlm --format html -o page.html a.c b.c c.c", 1, "");
    g_autoptr(Browser) page = browser_open("page.html");
    assert_page(page, TEXTS("h1"), "5 errors in 3 files");
    assert_tallies(page, "check --no-mlm a.c b.c c.c",
                   (const char *[]){"directives", "silenced", "not read", NULL});
    assert_page(page, TEXTS(".files tbody tr"), "b.c310|a.c100|c.c100|all files510");
    assert_page(page, TEXTS(".card .badges"),
                "✗ 3 errors|✗ 1 error|✗ 1 error|! 1 warning|∅ not read|· 1 silenced✗ race");
    assert_page(page, TEXTS("[role=status]"), "5 directives and 1 directive not read");
    assert_page(
        page,
        "[...one('.card').querySelectorAll('.repair')].map(fix => "
        "fix.parentNode.querySelector('p').textContent.split(' ')[2] + fix.childNodes[1].textContent)",
        "s,add reduction(+:s),t,add reduction(+:t),u,add reduction(+:u)");
    assert_page(page,
                "all('.card .good').some(badge => badge.checkVisibility()) + ' ' + "
                "document.body.innerText.includes('`')",
                "false false");
    assert_page(page, TEXTS(".tasks .lane"),
                "the task from line 5omp task depend(in: x)writes x at line 6|the task from line 7omp task "
                "depend(in: x)writes x at line 8");
    assert_page(page, "one('[aria-label=\"errors in b.c: 3\"]').click(), all('.card').map(card => card.id)",
                "b.c:12:1");
    write_text("d.c", "void f(int n, int *a) {\n#ifdef USE_OMP\n#pragma omp parallel for\n#endif\nfor (int i "
                      "= 0; i < n; i++) a[i + 1] = a[i]; }\n");
    assert_run("check --format html -o unread.html d.c", 0, "");
    browser_visit(page, "unread.html");
    assert_page(page, TEXTS("h1"), "No findings, but 1 directive not read");
    assert_page(page, "one('.card').innerText.includes('#ifdef USE_OMP')", "true");
}

static void test_audit(void)
{
    static const char form[] = "void f(int (*a)[9], int *v) { int i, j;\n%s\nfor (i = 0; i < 9; i++) "
                               "{\n%s\nfor (j = 0; j < 9; j++) a[i][j] = 0;\na[i][0] = j; } }\n";
    const char *const versions[][3] = {
        {"old/n.c", "", ""},
        {"one/n.c", "#pragma omp parallel for private(j)", "#pragma omp parallel for private(j)"},
        {"two/n.c", "#pragma omp parallel for private(j)", "#pragma omp parallel for lastprivate(j)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_autofree char *text = g_strdup_printf(form, versions[i][1], versions[i][2]);
        write_text(versions[i][0], text);
    }
    write_text("old/b.c", "void g(int *a) {\nfor (int i = 0; i < 9; i++) a[i] = 0;\n}");
    write_text("one/b.c", "\nvoid g(int *a) {\nfor (int i = 0; i < 8; i++) a[i] = 0;\n}");
    assert_run("audit --format html -o page.html --original old '<i>=one' Two=two", 1, "");
    g_autoptr(Browser) page = browser_open("page.html");
    assert_page(page, TEXTS("h1"), "2 of 4 claims refuted; 1 rewrite differs");
    assert_page(page, TEXTS(".overview p.open"),
                "The tools were judged on different sets of loops, so their counts do not compare directly. "
                "All were judged on 2 loops.");
    assert_page(page,
                "[...one('.card').querySelectorAll('.difference mark, .changed')].map(mark => "
                "mark.textContent).join('|')",
                "a[8]|a[8]|for (int i = 0; i < 9; i++) a[i] = 0;|for (int i = 0; i < 8; i++) a[i] = 0;");
    assert_page(
        page,
        "[...all('.card')[1].querySelectorAll('.inner')].map(claim => claim.textContent.split('j is')[0])",
        "Inside, on line 5: omp parallel for private(j) ✗ refuted,Inside, on line 5: omp parallel for "
        "lastprivate(j) ✓ confirmed");
    assert_page(page, "one('[aria-label=\"<i>: missed: 1\"]').click(), all('.card').map(card => card.id)",
                "old/b.c:2:1");
    browser_press(page, "Escape / r e f u t e d");
    assert_page(page, "all('.card').map(card => card.id)", "old/n.c:3:1,old/n.c:5:1");
}

/* 148 hits and 9 errors give an F1 of 0.97049, which is 0.971 if it is rounded twice. */
static void test_eval(void)
{
    g_autoptr(GString) code = g_string_new("void f(int *a) {\n"),
                       labels = g_string_new("file,line,label,<b>x\n");
    for (unsigned i = 0; i < 157; i++) {
        g_string_append(code, "for (int i = 0; i < 9; i++) a[i] = 0;\n");
        g_string_append_printf(labels, "a.c,%u,parallel,%s\n", i + 2, i < 148 ? "yes" : "no");
    }
    write_text("a.c", g_string_append(code, "}\n")->str);
    write_text("labels.csv", labels->str);
    assert_run("eval --labels labels.csv", 0, " 0.970 (");
    assert_run("eval --format html -o page.html --labels labels.csv --model default --model tiny", 0, "");
    g_autoptr(Browser) page = browser_open("page.html");
    assert_page(page, "one('h1').textContent.replaceAll('\\xa0', ' ')",
                "F1 against 157 labels: prover 1.000, model 1.000, fusion 1.000, tiny 1.000");
    assert_page(
        page,
        "all('th').find(cell => cell.textContent == '<b>x').parentNode.lastChild.firstChild.textContent",
        "0.970");
    assert_page(page, "[...one('.card').querySelectorAll('dt')].map(who => who.textContent)",
                "Label,Prover,Model,tiny");
    assert_page(page, "all('img').map(plot => plot.naturalWidth > 0 && plot.height < 700)", "true,true");
    assert_page(page,
                "[...decodeURIComponent(one('img').src).matchAll(/translate\\((\\S+) (\\S+)\\)/g)].every((a, "
                "i, every) => every.length > 12 && "
                "every.slice(0, i).every(b => Math.hypot(a[1] - b[1], a[2] - b[2]) > 12))",
                "true");
    browser_send(page, "Emulation.setEmulatedMedia",
                 "{\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"dark\"}]}");
    assert_page(page,
                "getComputedStyle(one('.plots')).backgroundColor + ' ' + "
                "getComputedStyle(one('img')).backgroundColor",
                "rgb(29, 33, 40) rgba(0, 0, 0, 0)");
}

static void test_observed(void)
{
    write_text("a.c", "#include <stdlib.h>\nint a[9], v[9];\nint main(void) {\nfor (int i = 0; i < 9; i++) "
                      "v[i] = rand() % 2;\n"
                      "for (int i = 0; i < 9; i++) a[v[i]] = a[v[8 - i]] + 1;\n}\n");
    assert_run("cc gcc a.c -o a", 0, "");
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LOOPJURY_TRACE", "traces", TRUE);
    g_assert_true(g_spawn_sync(NULL, (char *[]){"./a", NULL}, environment, G_SPAWN_DEFAULT, NULL, NULL, NULL,
                               NULL, NULL, NULL));
    assert_run("scan --observed traces --format html -o page.html a.c", 0, "");
    g_autoptr(Browser) page = browser_open("page.html");
    assert_page(page,
                "one('[aria-label=\"open, observed dependent: 1\"]').click(), " TEXTS(
                    ".observed .badge, .observed > .faint"),
                "→ observed dependent|Seen in runs, on their inputs. It is no proof.");
    assert_page(page, "all('mark.seen').length > 0 && all('mark.access').length == 0", "true");
}

static void test_text_stays_text(void)
{
    write_text("<!--<script>/\"><img src=x>#%.c",
               "void f(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; /* </script><h6>\x1b */ }");
    assert_run("scan --format html -o page.html '<!--<script>'", 0, "");
    g_autoptr(Browser) page = browser_open("page.html");
    assert_page(page, "all('h6, img').length + ' ' + all('script').length", "0 2");
    assert_page(page, "one('h3').textContent", "<!--<script>/\"><img src=x>#%.c:1");
    assert_page(page, "one('.line code').textContent.endsWith('/* </script><h6><U+001B> */ }')", "true");
    assert_page(page,
                "new Promise(done => { addEventListener('hashchange', () => "
                "done(document.activeElement.className)); one('h3 a').click(); })",
                "card");
}

/* The page is quick because it never holds many cards. */
static void test_many_loops(void)
{
    write_program();
    g_autoptr(cJSON) printed = run_for_json("scan --format json a.c", 0);
    g_autoptr(Arena) arena = arena_new();
    const Report *report = json_decode(arena, &report_schema, printed, NULL);
    GPtrArray *loops = ((FileReport *)report->files->pdata[0])->loops;
    for (unsigned column = 2; column <= 9998; column++) {
        LoopReport *loop = arena_copy(arena, loops->pdata[loops->len - 1], sizeof *loop);
        loop->column = column;
        g_ptr_array_add(loops, loop);
    }
    g_autofree char *text = report_as_html("scan", report, NULL, NULL);
    write_text("page.html", text);
    g_autoptr(Browser) page = browser_open("page.html#a.c:6:9000");
    assert_page(page, "one('[role=status]').textContent + ' ' + document.activeElement.id",
                "10,000 loops a.c:6:9000");
    assert_page(page, "all('.card').length < 100", "true");
    browser_press(page, "k");
    assert_page(page, "document.activeElement.id", "a.c:6:8999");
    browser_press(page, "/ r a c e");
    assert_page(page, "one('[role=status]').textContent", "1 of 10,000 loops");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/page/scan", test_scan);
    tests_add("/page/check", test_check);
    tests_add("/page/audit", test_audit);
    tests_add("/page/eval", test_eval);
    tests_add("/page/observed", test_observed);
    tests_add("/page/text-stays-text", test_text_stays_text);
    tests_add("/page/many-loops", test_many_loops);
    return g_test_run();
}
