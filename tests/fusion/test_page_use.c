/* `--format html`: its links, keys, themes and layout, in two browsers. */
#include "tests/browser.h"
#include "tests/support.h"

#define FOCUS "drawn().then(() => document.activeElement.id)"
/* Whether the card begins below the bar, and in the upper half of the window. */
#define IN_SIGHT(card)                                                                                       \
    "drawn().then(() => (top => top >= one('.filters').getBoundingClientRect().bottom && top < innerHeight " \
    "/ 2)(" card ".getBoundingClientRect().top))"
#define FOCUS_IN_SIGHT IN_SIGHT("document.activeElement")

/* The loop of function N stands in line N + 1. */
static void write_pages(void)
{
    g_autoptr(GString) code = g_string_new(NULL);
    for (unsigned i = 0; i < 90; i++)
        g_string_append_printf(code, "void f%02u(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }\n", i);
    write_text("a_file_with_a_very_long_name_that_has_no_place_to_break_in_it.c",
               "void g(int n, long *a) { int k;\n#pragma omp parallel for private(k)\n"
               "for (long a_long_counter = 1000000; a_long_counter < n; a_long_counter++) a[a_long_counter + "
               "50] = a[a_long_counter];\n"
               "for (int i = 0; i < 9; i++) a[i + 9] = a[i]; }\n");
    write_text("a.c", code->str);
    write_text("labels.csv", "file,line,label,tool\na.c,1,parallel,yes\na.c,2,sequential,no\n");
    assert_run("scan --format html -o scan.html .", 0, "");
    assert_run("check --format html -o check.html .", 1, "");
    assert_run("audit --format html -o audit.html A_tool=.", 1, "");
    assert_run("eval --format html -o eval.html --labels labels.csv", 0, "");
}

static void try_links(Browser *page)
{
    browser_press(page, "/ f 7 7");
    assert_page(page, "one('h3 a').click(), new Promise(done => setTimeout(done, 50)).then(() => " FOCUS ")",
                "./a.c:78:20");
    assert_page(page, "scrollBy(0, 300), drawn().then(() => 1)", "1");
    browser_reload(page);
    assert_page(page, FOCUS, "./a.c:78:20");
    assert_page(page, FOCUS_IN_SIGHT, "true");
    browser_press(page, "Escape");
    assert_page(page, FOCUS, "./a.c:78:20");
    browser_press(page, "k");
    assert_page(page, FOCUS, "./a.c:77:20");
    assert_page(page, FOCUS_IN_SIGHT, "true");
}

static void try_keys(Browser *page)
{
    browser_press(page, "/ f 4 Enter j");
    assert_page(page, FOCUS ".then(id => id + ' ' + one('input').value)", "./a.c:41:20 f4");
    browser_press(page, "j Escape");
    assert_page(page, FOCUS ".then(id => id + ' ' + one('input').value)", "./a.c:42:20 ");
    assert_page(page, FOCUS_IN_SIGHT, "true");
    assert_page(page, "scrollBy(0, all('.card')[9].getBoundingClientRect().top - 30), drawn().then(() => 1)",
                "1");
    browser_press(page, "j");
    assert_page(page, FOCUS, "./a.c:51:20");
    browser_press(page, "/ f");
    assert_page(page, IN_SIGHT("one('.card')"), "true");
    browser_press(page, "Escape j");
    assert_page(page, FOCUS ".then(id => id + ' ' + one('input').value)", "./a.c:1:20 ");
    static const char *const words[] = {"e r r o r", "r a c e", "p r i v a t e ( k )"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        browser_press(page, "Escape /");
        browser_press(page, words[i]);
        assert_page(page, "all('.card').map(card => card.id.slice(-6))", ".c:3:1");
    }
    browser_press(page, "Escape");
}

static void try_theme(Browser *page)
{
    assert_page(page, "one('#theme').click(), getComputedStyle(document.body).backgroundColor",
                "rgb(20, 23, 28)");
    browser_reload(page);
    assert_page(page, "getComputedStyle(document.body).backgroundColor", "rgb(20, 23, 28)");
    assert_page(page, "one('#theme').click(), getComputedStyle(document.body).backgroundColor",
                "rgb(245, 246, 248)");
}

/* Only a table of many columns may scroll, and then the names of its rows stay. */
static void try_layout(Browser *page, const char *name)
{
    browser_visit(page, name);
    assert_page(page,
                "all('details').forEach(part => part.open = true), document.documentElement.scrollWidth <= "
                "innerWidth",
                "true");
    assert_page(
        page,
        "all('.card .badge, .card svg, .card code, img').filter(part => part.getBoundingClientRect().right > "
        "part.closest('.card, .panel').getBoundingClientRect().right).map(part => part.outerHTML)",
        "");
    assert_page(page,
                "all('[aria-label=\"Prover by model\"], .files table').every(table => table.offsetWidth <= "
                "table.parentNode.clientWidth + 1)",
                "true");
    assert_page(page,
                "all('.scroller').every(box => (box.scrollLeft = 999, box.querySelector('tbody "
                "th').getBoundingClientRect().left >= box.getBoundingClientRect().left - 1))",
                "true");
    assert_page(page, "all('img').every(plot => plot.width >= 0.9 * plot.naturalWidth && plot.height < 700)",
                "true");
    assert_page(page,
                "all('.iterations').every(picture => picture.getBoundingClientRect().width >= 0.8 * "
                "picture.viewBox.baseVal.width)",
                "true");
}

static void try_all(BrowserKind kind)
{
    static const unsigned widths[] = {1280, 390};
    static const char *const names[] = {"check.html", "audit.html", "eval.html", "scan.html"};
    write_pages();
    g_autoptr(Browser) page = browser_start(kind);
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        browser_resize(page, widths[i], 800);
        for (size_t j = 0; j < G_N_ELEMENTS(names); j++)
            try_layout(page, names[j]);
        try_keys(page);
        try_links(page);
    }
    try_theme(page);
}

static void test_chromium(void)
{
    try_all(BROWSER_CHROMIUM);
}

static void test_firefox(void)
{
    try_all(BROWSER_FIREFOX);
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/page-use/chromium", test_chromium);
    tests_add("/page-use/firefox", test_firefox);
    return g_test_run();
}
