#include "tests/browser_driver.h"

#include <sys/wait.h>

Browser *browser_start(BrowserKind kind)
{
    Browser *browser = g_new0(Browser, 1);
    browser->driver = kind == BROWSER_FIREFOX ? &firefox_driver : &chromium_driver;
    browser->driver->start(browser);
    return browser;
}

Browser *browser_open(const char *name)
{
    Browser *browser = browser_start(BROWSER_CHROMIUM);
    browser_visit(browser, name);
    return browser;
}

void browser_close(Browser *browser)
{
    browser->driver->stop(browser);
    g_assert_cmpint(waitpid(browser->process, NULL, 0), ==, browser->process);
    g_assert_true(fclose(browser->to) == 0 && fclose(browser->from) == 0);
    g_free(browser);
}

void browser_visit(Browser *browser, const char *name)
{
    g_autofree char *folder = g_get_current_dir(), *url = g_strconcat("file://", folder, "/", name, NULL);
    browser->driver->load(browser, url);
}

void browser_reload(Browser *browser)
{
    browser->driver->load(browser, NULL);
}

void browser_press(Browser *browser, const char *keys)
{
    g_auto(GStrv) each = g_strsplit(keys, " ", -1);
    for (char **key = each; *key; key++)
        browser->driver->press(browser, *key);
}

void browser_resize(Browser *browser, unsigned width, unsigned height)
{
    browser->driver->resize(browser, width, height);
    g_autofree char *expected = g_strdup_printf("%u", width);
    assert_page(browser, "drawn().then(() => innerWidth)", expected);
}

void assert_page(Browser *browser, const char *expression, const char *expected)
{
    g_autofree char *script = g_strdup_printf(
        "(async (one, all, drawn) => String(await (%s)))(s => document.querySelector(s), s => "
        "[...document.querySelectorAll(s)], "
        "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))))",
        expression);
    g_autofree char *value = browser->driver->evaluate(browser, script);
    if (g_strcmp0(value, expected) != 0)
        g_error("`%s` gives\n%s\nand not\n%s", expression, value, expected);
}
