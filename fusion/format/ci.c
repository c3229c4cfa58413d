/* The findings as GitHub's workflow commands, and as GitLab's code quality report. */
#include "fusion/io/paths.h"
#include "fusion/io/terminal.h"
#include "fusion/report/report.h"

#include <string.h>

char *finding_text(const cJSON *finding)
{
    const char *repair = json_text(finding, "repair.message");
    return g_strconcat(json_text(finding, "message"), repair ? "; fix: " : NULL, repair, NULL);
}

unsigned character_column(const cJSON *excerpt, unsigned column)
{
    const char *line = json_text(excerpt, "source");
    return line && column - 1 <= strlen(line) ? (unsigned)g_utf8_strlen(line, column - 1) + 1 : column;
}

/* The runner also takes `##[` anywhere in a line for a command. */
static void append_escaped(GString *out, const char *text, const char *special)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    append_plain(plain, text);
    g_string_replace(plain, "##[", "## [", 0);
    for (const char *at = plain->str; *at; at++) {
        if (strchr(special, *at))
            g_string_append_printf(out, "%%%02X", (unsigned)*at);
        else
            g_string_append_c(out, *at);
    }
}

static void append_command(GString *out, const char *command, const char *path, const cJSON *excerpt,
                           const char *title, const char *message)
{
    g_autofree char *relative = path_in_repository(path);
    unsigned line = json_count(excerpt, "line"), column = json_count(excerpt, "column");
    g_string_append_printf(out, "::%s file=", command);
    append_escaped(out, relative, "%:,");
    if (line > 0)
        g_string_append_printf(out, ",line=%u,endLine=%u,col=%u,endColumn=%u", line, line,
                               character_column(excerpt, column),
                               character_column(excerpt, column + json_count(excerpt, "length")));
    g_string_append_printf(out, ",title=loopjury %s::", title);
    append_escaped(out, message, "%");
    g_string_append_c(out, '\n');
}

char *report_as_github(const cJSON *report, bool shows_notes)
{
    static const char *const commands[LEVEL_COUNT] = {"notice", "warning", "error"};
    Page page = {g_string_new(NULL), false};
    for (const cJSON *file = json_first(report, "files"); file; file = file->next) {
        const cJSON *error = json_first(file, "errors");
        if (error)
            append_command(page.out, "error", json_text(error, "path"), error, "could not analyse this",
                           json_text(error, "message"));
        for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next) {
            Level level = level_named(json_text(finding, "level"));
            g_autofree char *message = finding_text(finding);
            if (shows_notes || level > LEVEL_NOTE)
                append_command(page.out, commands[level], json_text(file, "path"), finding,
                               json_text(finding, "rule"), message);
        }
    }
    put_outcome(&page, json_at(report, "summary"), shows_notes);
    return g_string_free(page.out, FALSE);
}

static void add_issue(cJSON *issues, const char *path, const cJSON *place, const char *name,
                      const char *severity, const char *message, const char *identity)
{
    cJSON *issue = json_append_object(issues);
    g_autofree char *relative = path_in_repository(path),
                    *whole = g_strconcat(relative, "\n", identity, NULL);
    g_autofree char *fingerprint = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
    json_add_text(issue, "description", message);
    json_add_text(issue, "check_name", name);
    json_add_text(issue, "fingerprint", fingerprint);
    json_add_text(issue, "severity", severity);
    cJSON *location = cJSON_AddObjectToObject(issue, "location");
    json_add_text(location, "path", relative);
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(location, "lines"), "begin",
                            MAX(json_count(place, "line"), 1));
}

char *report_as_gitlab(const cJSON *report)
{
    static const char *const severities[LEVEL_COUNT] = {"info", "minor", "critical"};
    g_autoptr(cJSON) issues = cJSON_CreateArray();
    for (const cJSON *file = json_first(report, "files"); file; file = file->next) {
        const cJSON *error = json_first(file, "errors");
        if (error)
            add_issue(issues, json_text(error, "path"), error, "not-analysed", "blocker",
                      json_text(error, "message"), json_text(file, "path"));
        for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next) {
            g_autofree char *message = finding_text(finding);
            add_issue(issues, json_text(file, "path"), finding, json_text(finding, "rule"),
                      severities[level_named(json_text(finding, "level"))], message,
                      json_text(finding, "fingerprint"));
        }
    }
    return json_printed(issues);
}
