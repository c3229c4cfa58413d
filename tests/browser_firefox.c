/* Firefox, through Marionette on a port of its own choice. A packet is its length, a colon, and JSON. */
#include "tests/browser_driver.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static cJSON *receive(Browser *browser)
{
    g_autofree char *length = NULL;
    size_t room = 0;
    g_assert_cmpint(getdelim(&length, &room, ':', browser->from), >, 0);
    size_t size = g_ascii_strtoull(length, NULL, 10);
    g_autofree char *text = g_malloc0(size + 1);
    g_assert_cmpuint(fread(text, 1, size, browser->from), ==, size);
    return cJSON_Parse(text);
}

static cJSON *call(Browser *browser, const char *command, const char *parameters)
{
    g_autofree char *text = g_strdup_printf("[0,%u,\"%s\",%s]", ++browser->last_id, command, parameters);
    g_assert_true(fprintf(browser->to, "%zu:%s", strlen(text), text) > 0 && fflush(browser->to) == 0);
    g_autoptr(cJSON) answer = receive(browser);
    if (!cJSON_IsNull(cJSON_GetArrayItem(answer, 2)))
        g_error("Firefox says to %s: %s", text, json_text(cJSON_GetArrayItem(answer, 2), "message"));
    return cJSON_DetachItemFromArray(answer, 3);
}

static cJSON *call_with(Browser *browser, const char *command, const char *name, const char *text)
{
    g_autoptr(cJSON) parameters = cJSON_Parse("{\"args\":[]}");
    json_add_text(parameters, name, text);
    g_autofree char *printed = cJSON_PrintUnformatted(parameters);
    return call(browser, command, printed);
}

static uint16_t await_port(const Browser *browser)
{
    for (;; g_usleep(G_USEC_PER_SEC / 20)) {
        g_autofree char *text = NULL;
        if (g_file_get_contents("firefox/MarionetteActivePort", &text, NULL, NULL) && *text)
            return (uint16_t)g_ascii_strtoull(text, NULL, 10);
        g_assert_cmpint(waitpid(browser->process, NULL, WNOHANG), ==, 0);
    }
}

/* It looks up no names, so that it reaches no other machine. Without its toolbar, its window can be as narrow
 * as a phone. */
static void start(Browser *browser)
{
    g_assert_cmpint(g_mkdir_with_parents("firefox/chrome", 0700), ==, 0);
    g_assert_true(
        g_file_set_contents("firefox/user.js",
                            "user_pref('marionette.port', 0);\nuser_pref('network.dns.disabled', true);\n"
                            "user_pref('toolkit.legacyUserProfileCustomizations.stylesheets', true);\n",
                            -1, NULL));
    g_assert_true(g_file_set_contents(
        "firefox/chrome/userChrome.css",
        ":root { min-width: 0 !important } #navigator-toolbox { display: none }", -1, NULL));
    g_autofree char *home = g_canonicalize_filename("firefox", NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "HOME", home, TRUE);
    char *command[] = {"firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", home, NULL};
    g_assert_true(g_spawn_async(NULL, command, environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                                    G_SPAWN_STDERR_TO_DEV_NULL,
                                NULL, NULL, &browser->process, NULL));
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(await_port(browser)), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int line = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    g_assert_true(line >= 0 && connect(line, (const struct sockaddr *)&address, sizeof address) == 0);
    browser->from = fdopen(line, "r");
    browser->to = fdopen(dup(line), "w");
    g_assert_true(browser->to && browser->from);
    cJSON_Delete(receive(browser));
    cJSON_Delete(call(browser, "WebDriver:NewSession", "{}"));
}

static void stop(Browser *browser)
{
    cJSON_Delete(call(browser, "Marionette:Quit", "{}"));
}

static void load(Browser *browser, const char *url)
{
    cJSON_Delete(url ? call_with(browser, "WebDriver:Navigate", "url", url)
                     : call(browser, "WebDriver:Refresh", "{}"));
}

/* WebDriver, "Keyboard actions", gives the keys that have no character. */
static void press(Browser *browser, const char *key)
{
    const char *value = g_str_equal(key, "Enter")    ? "\\ue006"
                        : g_str_equal(key, "Escape") ? "\\ue00c"
                        : g_str_equal(key, "Tab")    ? "\\ue004"
                                                     : key;
    g_autofree char *actions =
        g_strdup_printf("{\"actions\":[{\"type\":\"key\",\"id\":\"keys\",\"actions\":["
                        "{\"type\":\"keyDown\",\"value\":\"%s\"},{\"type\":\"keyUp\",\"value\":\"%s\"}]}]}",
                        value, value);
    cJSON_Delete(call(browser, "WebDriver:PerformActions", actions));
}

static void resize(Browser *browser, unsigned width, unsigned height)
{
    g_autofree char *size = g_strdup_printf("{\"width\":%u,\"height\":%u}", width, height);
    cJSON_Delete(call(browser, "WebDriver:SetWindowRect", size));
}

static char *evaluate(Browser *browser, const char *expression)
{
    g_autofree char *script = g_strconcat("return ", expression, NULL);
    g_autoptr(cJSON) answer = call_with(browser, "WebDriver:ExecuteScript", "script", script);
    return g_strdup(json_text(answer, "value"));
}

const Driver firefox_driver = {start, stop, load, press, resize, evaluate};
