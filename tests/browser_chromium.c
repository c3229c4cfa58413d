/* Chromium, through the DevTools protocol on a pipe. */
#include "tests/browser_driver.h"

#include <glib-unix.h>
#include <stdlib.h>
#include <string.h>

static cJSON *receive(Browser *browser)
{
    g_autofree char *text = NULL;
    size_t room = 0;
    g_assert_cmpint(getdelim(&text, &room, '\0', browser->from), >, 0);
    cJSON *message = cJSON_Parse(text);
    const char *url = json_text(message, "params.request.url");
    if (json_at(message, "error") || json_is(message, "method", "Runtime.exceptionThrown") ||
        json_is(message, "params.entry.level", "error") ||
        (url && !g_str_has_prefix(url, "data:") && !json_is(message, "params.type", "Document")))
        g_error("the browser says: %s", text);
    browser->is_loaded |= json_is(message, "method", "Page.loadEventFired");
    return message;
}

static cJSON *call(Browser *browser, const char *method, const char *parameters)
{
    g_autoptr(cJSON) request = cJSON_CreateObject();
    cJSON_AddNumberToObject(request, "id", ++browser->last_id);
    json_add_text(request, "method", method);
    cJSON_AddRawToObject(request, "params", parameters);
    if (browser->session)
        json_add_text(request, "sessionId", browser->session);
    g_autofree char *text = cJSON_PrintUnformatted(request);
    g_assert_true(fwrite(text, strlen(text) + 1, 1, browser->to) == 1 && fflush(browser->to) == 0);
    for (;;) {
        g_autoptr(cJSON) message = receive(browser);
        if (json_count(message, "id") == browser->last_id)
            return cJSON_DetachItemFromObject(message, "result");
    }
}

void browser_send(Browser *browser, const char *method, const char *parameters)
{
    cJSON_Delete(call(browser, method, parameters));
}

static cJSON *call_with(Browser *browser, const char *method, const char *name, const char *text)
{
    g_autoptr(cJSON) parameters = cJSON_Parse("{\"flatten\":true,\"awaitPromise\":true}");
    json_add_text(parameters, name, text);
    g_autofree char *printed = cJSON_PrintUnformatted(parameters);
    return call(browser, method, printed);
}

static void load(Browser *browser, const char *url)
{
    browser->is_loaded = FALSE;
    cJSON_Delete(url ? call_with(browser, "Page.navigate", "url", url) : call(browser, "Page.reload", "{}"));
    while (!browser->is_loaded)
        cJSON_Delete(receive(browser));
}

/* Chromium does not start as root with its sandbox. */
static void spawn(Browser *browser)
{
    int in[2], out[2];
    g_assert_true(g_unix_open_pipe(in, FD_CLOEXEC, NULL) && g_unix_open_pipe(out, FD_CLOEXEC, NULL));
    const char *command[] = {"chromium",
                             "--headless",
                             "--remote-debugging-pipe",
                             "--user-data-dir=profile",
                             "--disable-gpu",
                             "--disable-quic",
                             "--no-first-run",
                             "--disable-background-networking",
                             "--disable-component-update",
                             "--disable-sync",
                             "--window-size=1280,900",
                             geteuid() == 0 ? "--no-sandbox" : NULL,
                             NULL};
    g_assert_true(g_spawn_async_with_pipes_and_fds(
        NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL,
        NULL, NULL, -1, -1, -1, (const int[]){in[0], out[1]}, (const int[]){3, 4}, 2, &browser->process, NULL,
        NULL, NULL, NULL));
    close(in[0]);
    close(out[1]);
    browser->to = fdopen(in[1], "w");
    browser->from = fdopen(out[0], "r");
    g_assert_true(browser->to && browser->from);
}

static void start(Browser *browser)
{
    static const char *const domains[] = {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"};
    spawn(browser);
    g_autoptr(cJSON) target = call(browser, "Target.createTarget", "{\"url\":\"about:blank\"}");
    g_autoptr(cJSON) session =
        call_with(browser, "Target.attachToTarget", "targetId", json_text(target, "targetId"));
    browser->session = g_strdup(json_text(session, "sessionId"));
    assert_page(browser,
                "new Promise(done => { const look = () => document.readyState == 'complete' ? done(1) : "
                "setTimeout(look); look(); })",
                "1");
    for (size_t i = 0; i < G_N_ELEMENTS(domains); i++)
        browser_send(browser, domains[i], "{}");
}

static void stop(Browser *browser)
{
    assert_page(browser, "1", "1");
    g_clear_pointer(&browser->session, g_free);
    browser_send(browser, "Browser.close", "{}");
    while (fgetc(browser->from) != EOF)
        continue;
}

static void press(Browser *browser, const char *key)
{
    const char *text = g_str_equal(key, "Enter") ? "\\r" : key[1] ? "" : key;
    g_autofree char *down =
        g_strdup_printf("{\"type\":\"keyDown\",\"key\":\"%s\",\"text\":\"%s\",\"windowsVirtualKeyCode\":%d}",
                        key, text, g_str_equal(key, "Tab") ? '\t' : 0);
    browser_send(browser, "Input.dispatchKeyEvent", down);
}

static void resize(Browser *browser, unsigned width, unsigned height)
{
    g_autofree char *metrics = g_strdup_printf(
        "{\"width\":%u,\"height\":%u,\"deviceScaleFactor\":1,\"mobile\":false}", width, height);
    browser_send(browser, "Emulation.setDeviceMetricsOverride", metrics);
}

static char *evaluate(Browser *browser, const char *expression)
{
    g_autoptr(cJSON) answer = call_with(browser, "Runtime.evaluate", "expression", expression);
    return g_strdup(
        json_text(answer, json_at(answer, "exceptionDetails") ? "result.description" : "result.value"));
}

const Driver chromium_driver = {start, stop, load, press, resize, evaluate};
