/* The findings as SARIF 2.1.0, with all that GitHub's code scanning asks for. */
#include "fusion/format/format.h"

#include "fusion/io/json.h"
#include "fusion/io/paths.h"
#include "fusion/report/unread.h"
#include "fusion/report/wording.h"

#include <string.h>

static void add_message(cJSON *object, const char *name, const char *text)
{
    json_add_text(cJSON_AddObjectToObject(object, name), "text", text);
}

/* In a result's message, square brackets would make a link (3.11.6). */
static void add_literal_message(cJSON *object, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    if (strstr(text, "](")) {
        g_string_replace(escaped, "[", "\\[", 0);
        g_string_replace(escaped, "]", "\\]", 0);
    }
    add_message(object, "message", escaped->str);
}

static void add_rules(cJSON *driver)
{
    cJSON *rules = cJSON_AddArrayToObject(driver, "rules");
    for (Rule i = 0; i < RULE_COUNT; i++) {
        const RuleInfo *rule = rule_info(i);
        cJSON *item = json_append_object(rules);
        json_add_text(item, "id", rule->name);
        add_message(item, "shortDescription", rule->title);
        add_message(item, "fullDescription", rule->meaning);
        add_message(item, "help", rule->help);
        json_add_text(cJSON_AddObjectToObject(item, "defaultConfiguration"), "level",
                      level_name(rule->level));
    }
}

static cJSON *add_location(cJSON *locations, const char *path, const Snippet *excerpt, bool is_quoted)
{
    cJSON *location = json_append_object(locations),
          *physical = cJSON_AddObjectToObject(location, "physicalLocation");
    cJSON *artifact = cJSON_AddObjectToObject(physical, "artifactLocation");
    g_autofree char *relative = path_in_repository(path), *real = path_real(path);
    bool is_outside = g_str_has_prefix(relative, "../");
    g_autofree char *uri =
        is_outside ? g_filename_to_uri(real, NULL, NULL) : g_uri_escape_string(relative, "/", FALSE);
    json_add_text(artifact, "uri", uri);
    if (!is_outside)
        json_add_text(artifact, "uriBaseId", "%SRCROOT%");
    if (excerpt->line == 0)
        return location;
    cJSON *region = cJSON_AddObjectToObject(physical, "region");
    unsigned column = excerpt->column;
    cJSON_AddNumberToObject(region, "startLine", excerpt->line);
    cJSON_AddNumberToObject(region, "startColumn", character_column(excerpt, column));
    cJSON_AddNumberToObject(region, "endLine", excerpt->line);
    cJSON_AddNumberToObject(region, "endColumn", character_column(excerpt, column + MAX(excerpt->length, 1)));
    if (excerpt->source && is_quoted) {
        cJSON *context = cJSON_AddObjectToObject(physical, "contextRegion");
        cJSON_AddNumberToObject(context, "startLine", excerpt->line);
        add_message(context, "snippet", excerpt->source);
    }
    return location;
}

static void label_related(const cJSON *related, cJSON *location, const char *what, const char *text)
{
    g_autofree char *message = g_strconcat(what, text, NULL);
    cJSON_AddNumberToObject(location, "id", cJSON_GetArraySize(related));
    add_literal_message(location, message);
}

/* With its trail, whose last step is the place itself. */
static void add_related(cJSON *related, const char *path, const Snippet *excerpt, const char *what,
                        const char *text)
{
    label_related(related, add_location(related, path, excerpt, false), what, text);
    for (unsigned i = 0; excerpt->trail && i < excerpt->trail->len; i++) {
        const TrailStep *step = excerpt->trail->pdata[i];
        label_related(related, add_location(related, step_on_disk(step), &step->at, true),
                      step == last_step(excerpt) ? "which leads to " : "through ", step->text);
    }
}

static void add_result(cJSON *results, const char *path, const Finding *finding)
{
    cJSON *result = json_append_object(results);
    g_autofree char *message = finding_text(finding);
    json_add_text(result, "ruleId", rule_name(finding->rule));
    cJSON_AddNumberToObject(result, "ruleIndex", finding->rule);
    json_add_text(result, "level", level_name(finding->level));
    add_literal_message(result, message);
    add_location(cJSON_AddArrayToObject(result, "locations"), path, &finding->at, false);
    cJSON *related = cJSON_AddArrayToObject(result, "relatedLocations");
    for (unsigned i = 0; i < finding->accesses->len; i++) {
        const AccessReport *access = finding->accesses->pdata[i];
        add_related(related, path, &access->at, access->kind == ACCESS_KIND_WRITE ? "write of " : "read of ",
                    access->text);
    }
    if (finding->cause)
        add_related(related, path, &finding->cause->at, "this stops the proof", "");
    for (unsigned i = 1; finding->blockers && i < finding->blockers->len; i++) {
        const Blocker *blocker = finding->blockers->pdata[i];
        add_related(related, path, &blocker->at, "also: ", blocker->message);
    }
    if (finding->level == LEVEL_ERROR && finding->directive)
        add_related(related, path, &finding->directive->at, "#pragma ", finding->directive->text);
    json_add_text(cJSON_AddObjectToObject(result, "partialFingerprints"), "primaryLocationLineHash",
                  finding->fingerprint);
}

static void add_notification(cJSON *notifications, const char *level, const char *message, const char *path,
                             const Snippet *at)
{
    cJSON *notification = json_append_object(notifications);
    json_add_text(notification, "level", level);
    add_literal_message(notification, message);
    if (path)
        add_location(cJSON_AddArrayToObject(notification, "locations"), path, at, false);
}

static void add_invocation(cJSON *run, const Report *report)
{
    cJSON *invocation = json_append_object(cJSON_AddArrayToObject(run, "invocations"));
    cJSON *notifications = cJSON_AddArrayToObject(invocation, "toolExecutionNotifications");
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        if (file->errors->len == 0)
            continue;
        const ErrorReport *error = file->errors->pdata[0];
        add_notification(notifications, "error", error->message, error->path, &error->at);
    }
    if (report->files->len == 0)
        add_notification(notifications, "error", NOTHING_READ, NULL, NULL);
    cJSON_AddBoolToObject(invocation, "executionSuccessful", !notifications->child);
    g_autoptr(GArray) unread = unread_parts(report);
    for (unsigned i = 0; i < unread->len; i++) {
        const Unread *part = &g_array_index(unread, Unread, i);
        add_notification(notifications, "warning", part->message, part->path,
                         &(Snippet){.line = part->line, .column = 1});
    }
}

char *report_as_sarif(const Report *report, const ViewOptions *options)
{
    (void)options;
    g_autoptr(cJSON) log = cJSON_CreateObject();
    json_add_text(log, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json_add_text(log, "version", "2.1.0");
    cJSON *run = json_append_object(cJSON_AddArrayToObject(log, "runs"));
    cJSON *driver = cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "tool"), "driver");
    json_add_text(driver, "name", "loopjury");
    json_add_text(driver, "semanticVersion", LOOPJURY_VERSION);
    add_rules(driver);
    add_invocation(run, report);
    json_add_text(run, "columnKind", "unicodeCodePoints");
    cJSON *results = cJSON_AddArrayToObject(run, "results");
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        for (unsigned j = 0; j < file->findings->len; j++)
            add_result(results, file_on_disk(file), file->findings->pdata[j]);
    }
    return json_printed(log);
}
