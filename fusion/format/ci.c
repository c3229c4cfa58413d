/* The findings as GitHub's workflow commands, and as GitLab's code quality report. */
#include "fusion/format/diagnostics.h"
#include "fusion/format/format.h"
#include "fusion/io/escape.h"
#include "fusion/io/json.h"
#include "fusion/io/paths.h"
#include "fusion/report/unread.h"
#include "fusion/report/wording.h"

#include <string.h>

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

static void append_command(GString *out, const char *command, const char *path, const Snippet *excerpt,
                           const char *title, const char *message)
{
    g_autofree char *relative = path_in_repository(path);
    unsigned line = excerpt->line, column = excerpt->column;
    g_string_append_printf(out, "::%s file=", command);
    append_escaped(out, relative, "%:,");
    if (line > 0)
        g_string_append_printf(out, ",line=%u,endLine=%u,col=%u,endColumn=%u", line, line,
                               character_column(excerpt, column),
                               character_column(excerpt, column + excerpt->length));
    g_string_append_printf(out, ",title=loopjury %s::", title);
    append_escaped(out, message, "%");
    g_string_append_c(out, '\n');
}

char *report_as_github(const Report *report, const ViewOptions *options)
{
    static const char *const commands[LEVEL_COUNT] = {"notice", "warning", "error"};
    Terminal terminal = {g_string_new(NULL), false};
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        const ErrorReport *error = file->errors->len > 0 ? file->errors->pdata[0] : NULL;
        if (error)
            append_command(terminal.out, "error", error->path, &error->at, "could not analyse this",
                           error->message);
        for (unsigned j = 0; j < file->findings->len; j++) {
            const Finding *finding = file->findings->pdata[j];
            g_autofree char *message = finding_text(finding);
            if (options->shows_notes || finding->level > LEVEL_NOTE)
                append_command(terminal.out, commands[finding->level], file_on_disk(file), &finding->at,
                               rule_name(finding->rule), message);
        }
    }
    g_autoptr(GArray) unread = unread_parts(report);
    for (unsigned i = 0; i < unread->len; i++) {
        const Unread *part = &g_array_index(unread, Unread, i);
        append_command(terminal.out, "notice", part->path, &(Snippet){.line = part->line, .column = 1},
                       "not read", part->message);
    }
    if (report->files->len == 0)
        g_string_append(terminal.out, "::notice title=loopjury not read::" NOTHING_READ "\n");
    put_outcome(&terminal, &report->summary, options->shows_notes);
    return g_string_free(terminal.out, FALSE);
}

static void add_issue(cJSON *issues, const char *path, unsigned line, const char *name, const char *severity,
                      const char *message, const char *identity)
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
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(location, "lines"), "begin", MAX(line, 1));
}

char *report_as_gitlab(const Report *report, const ViewOptions *options)
{
    (void)options;
    static const char *const severities[LEVEL_COUNT] = {"info", "minor", "critical"};
    g_autoptr(cJSON) issues = cJSON_CreateArray();
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        const ErrorReport *error = file->errors->len > 0 ? file->errors->pdata[0] : NULL;
        if (error)
            add_issue(issues, error->path, error->at.line, "not-analysed", "blocker", error->message,
                      file->path);
        for (unsigned j = 0; j < file->findings->len; j++) {
            const Finding *finding = file->findings->pdata[j];
            g_autofree char *message = finding_text(finding);
            add_issue(issues, file_on_disk(file), finding->at.line, rule_name(finding->rule),
                      severities[finding->level], message, finding->fingerprint);
        }
    }
    g_autoptr(GArray) unread = unread_parts(report);
    for (unsigned i = 0, number = 0; i < unread->len; i++) {
        const Unread *part = &g_array_index(unread, Unread, i);
        number = i > 0 && g_str_equal(part[-1].path, part->path) ? number + 1 : 0;
        g_autofree char *identity = g_strdup_printf("%s:%u", part->message, number);
        add_issue(issues, part->path, part->line, "not-read", "info", part->message, identity);
    }
    return json_printed(issues);
}
