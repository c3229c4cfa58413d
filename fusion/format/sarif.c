/* The findings as SARIF 2.1.0, with all that GitHub's code scanning asks for. */
#include "fusion/report/report.h"

#include "fusion/io/paths.h"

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
    for (size_t i = 0; rule_at(i); i++) {
        const Rule *rule = rule_at(i);
        cJSON *item = json_append_object(rules);
        json_add_text(item, "id", rule->name);
        add_message(item, "shortDescription", rule->title);
        add_message(item, "fullDescription", rule->meaning);
        add_message(item, "help", rule->help);
        json_add_text(cJSON_AddObjectToObject(item, "defaultConfiguration"), "level",
                      level_name(rule->level));
    }
}

static cJSON *add_location(cJSON *locations, const char *path, const cJSON *excerpt)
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
    if (json_count(excerpt, "line") == 0)
        return location;
    cJSON *region = cJSON_AddObjectToObject(physical, "region");
    unsigned column = json_count(excerpt, "column");
    cJSON_AddNumberToObject(region, "startLine", json_count(excerpt, "line"));
    cJSON_AddNumberToObject(region, "startColumn", character_column(excerpt, column));
    cJSON_AddNumberToObject(region, "endLine", json_count(excerpt, "line"));
    cJSON_AddNumberToObject(region, "endColumn",
                            character_column(excerpt, column + MAX(json_count(excerpt, "length"), 1)));
    return location;
}

static void add_related(cJSON *related, const char *path, const cJSON *excerpt, const char *what,
                        const char *text)
{
    cJSON *location = add_location(related, path, excerpt);
    g_autofree char *message = g_strconcat(what, text, NULL);
    cJSON_AddNumberToObject(location, "id", cJSON_GetArraySize(related));
    add_literal_message(location, message);
}

static void add_result(cJSON *results, const char *path, const cJSON *finding)
{
    cJSON *result = json_append_object(results);
    g_autofree char *message = finding_text(finding);
    json_add_text(result, "ruleId", json_text(finding, "rule"));
    cJSON_AddNumberToObject(result, "ruleIndex",
                            (double)(rule_named(json_text(finding, "rule")) - rule_at(0)));
    json_add_text(result, "level", json_text(finding, "level"));
    add_literal_message(result, message);
    add_location(cJSON_AddArrayToObject(result, "locations"), path, finding);
    cJSON *related = cJSON_AddArrayToObject(result, "relatedLocations");
    for (const cJSON *access = json_first(finding, "accesses"); access; access = access->next)
        add_related(related, path, access, json_is(access, "kind", "write") ? "write of " : "read of ",
                    json_text(access, "text"));
    if (json_at(finding, "cause"))
        add_related(related, path, json_at(finding, "cause"), "this stops the proof", "");
    if (json_is(finding, "level", "error"))
        add_related(related, path, json_at(finding, "directive"), "#pragma ",
                    json_text(finding, "directive.text"));
    json_add_text(cJSON_AddObjectToObject(result, "partialFingerprints"), "primaryLocationLineHash",
                  json_text(finding, "fingerprint"));
}

static void add_invocation(cJSON *run, const cJSON *report)
{
    cJSON *invocation = json_append_object(cJSON_AddArrayToObject(run, "invocations"));
    cJSON *notifications = cJSON_AddArrayToObject(invocation, "toolExecutionNotifications");
    for (const cJSON *file = json_first(report, "files"); file; file = file->next) {
        const cJSON *error = json_first(file, "errors");
        if (!error)
            continue;
        cJSON *notification = json_append_object(notifications);
        json_add_text(notification, "level", "error");
        add_literal_message(notification, json_text(error, "message"));
        add_location(cJSON_AddArrayToObject(notification, "locations"), json_text(error, "path"), error);
    }
    cJSON_AddBoolToObject(invocation, "executionSuccessful", !notifications->child);
}

char *report_as_sarif(const cJSON *report)
{
    g_autoptr(cJSON) log = cJSON_CreateObject();
    json_add_text(log, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json_add_text(log, "version", "2.1.0");
    cJSON *run = json_append_object(cJSON_AddArrayToObject(log, "runs"));
    cJSON *driver = cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "tool"), "driver");
    json_add_text(driver, "name", "loopjury");
    json_add_text(driver, "semanticVersion", loopjury_version());
    add_rules(driver);
    add_invocation(run, report);
    json_add_text(run, "columnKind", "unicodeCodePoints");
    cJSON *results = cJSON_AddArrayToObject(run, "results");
    for (const cJSON *file = json_first(report, "files"); file; file = file->next)
        for (const cJSON *finding = json_first(file, "findings"); finding; finding = finding->next)
            add_result(results, json_text(file, "path"), finding);
    return json_printed(log);
}
