/* `--format html`, in a browser. */
#include "fusion/html/html.h"
#include "fusion/report/codec.h"
#include "tests/browser.h"
#include "tests/support.h"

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
    assert_page(page, "all('caption')[0].textContent + ', ' + one('.figure').firstChild.textContent",
                "Prover by model, 100.0%");
    assert_page(page, "all('.card').map(card => card.id)", "a.c:3:1,a.c:5:1,a.c:6:1");
    assert_page(page, "[...all('.card')[1].querySelectorAll('dt')].map(who => who.textContent)",
                "Prover,Model,Directive,Finding");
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
                "1 of 3");
}

static void test_keys_and_themes(void)
{
    write_program();
    assert_run("scan --format html -o page.html a.c", 0, "");
    g_autoptr(Browser) page = browser_open("page.html");
    browser_press(page, "Tab");
    browser_press(page, "Tab");
    browser_press(page, "Enter");
    assert_page(page, "all('.card').map(card => card.id)", "a.c:3:1");
    const char *const keys[] = {"Escape", "j", "j", "j", "k"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        browser_press(page, keys[i]);
    assert_page(page, "document.activeElement.id", "a.c:5:1");
    browser_press(page, "/");
    browser_press(page, "6");
    assert_page(page, "all('.card').map(card => card.id)", "a.c:6:1");
    browser_send(page, "Emulation.setEmulatedMedia",
                 "{\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"dark\"}]}");
    assert_page(page, "getComputedStyle(document.body).backgroundColor", "rgb(20, 23, 28)");
    assert_page(page, "one('#theme').click(), getComputedStyle(document.body).backgroundColor",
                "rgb(245, 246, 248)");
}

static void test_other_commands(void)
{
    write_program();
    write_text("labels.csv", "file,line,label,<b>x\na.c,3,sequential,yes\na.c,5,sequential,no\n");
    assert_run("check --format html -o check.html a.c", 1, "");
    assert_run("audit --format html -o audit.html '<i>=a.c'", 1, "");
    assert_run("eval --format html -o eval.html --labels labels.csv", 0, "");
    g_autoptr(Browser) page = browser_open("check.html");
    assert_page(page, "all('.card').length + ' ' + one('[aria-label^=\"directive race\"]').textContent",
                "1 1");
    browser_visit(page, "audit.html");
    assert_page(page, "one('[aria-label=\"<i>: missed: 1\"]').click(), all('.card').map(card => card.id)",
                "a.c:3:1");
    write_text("old/b.c", "void f(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }");
    write_text("new/b.c", "void f(int *a) { for (int i = 0; i < 8; i++) a[i] = 0; }");
    assert_run("audit --format html -o rewrites.html --original old '<i>=new'", 1, "");
    browser_visit(page, "rewrites.html");
    assert_page(page, "one('.rewrites[open] li').textContent.split(' leaves')[0]",
                "<i>: new/b.c:1: f(): the original");
    browser_visit(page, "eval.html");
    assert_page(page,
                "all('th').some(cell => cell.textContent == '<b>x') + ' ' + all('img').map(plot => "
                "plot.naturalWidth > 0)",
                "true true,true");
    assert_page(page, "one('dt').textContent", "Label");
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
    g_autofree char *text = report_as_html("scan", report, NULL);
    write_text("page.html", text);
    g_autoptr(Browser) page = browser_open("page.html#a.c:6:9000");
    assert_page(page, "one('[role=status]').textContent + ' ' + document.activeElement.id",
                "10,000 of 10,000 a.c:6:9000");
    assert_page(page, "all('.card').length < 100", "true");
    browser_press(page, "k");
    assert_page(page, "document.activeElement.id", "a.c:6:8999");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/page/scan", test_scan);
    tests_add("/page/keys-and-themes", test_keys_and_themes);
    tests_add("/page/other-commands", test_other_commands);
    tests_add("/page/text-stays-text", test_text_stays_text);
    tests_add("/page/many-loops", test_many_loops);
    return g_test_run();
}
