/* The findings as SARIF 2.1.0, with all that GitHub's code scanning asks for. */
#include "fusion/format/format.h"

#include "fusion/gate/fix.h"
#include "fusion/io/json.h"
#include "fusion/io/paths.h"
#include "fusion/report/fix_it.h"
#include "fusion/report/unread.h"
#include "fusion/report/wording.h"

#include <string.h>

/* GitHub refuses more results, and shows no more locations ("SARIF support for code scanning"). */
enum { MAX_RESULTS = 25000, MAX_RELATED = 100 };

static void add_message(cJSON *object, const char *name, const char *text)
{
    json_add_text(cJSON_AddObjectToObject(object, name), "text", text);
}

/* In a result's message, square brackets would make a link (3.11.6). */
static GString *literal(const char *text)
{
    GString *escaped = g_string_new(text);
    if (strstr(text, "](")) {
        g_string_replace(escaped, "[", "\\[", 0);
        g_string_replace(escaped, "]", "\\]", 0);
    }
    return escaped;
}

static void add_literal_message(cJSON *object, const char *text)
{
    g_autoptr(GString) escaped = literal(text);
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

static void add_artifact(cJSON *object, const char *path)
{
    cJSON *artifact = cJSON_AddObjectToObject(object, "artifactLocation");
    g_autofree char *relative = path_in_repository(path), *real = path_real(path);
    bool is_outside = g_str_has_prefix(relative, "../");
    g_autofree char *uri =
        is_outside ? g_filename_to_uri(real, NULL, NULL) : g_uri_escape_string(relative, "/", FALSE);
    json_add_text(artifact, "uri", uri);
    if (!is_outside)
        json_add_text(artifact, "uriBaseId", "%SRCROOT%");
}

static cJSON *add_location(cJSON *locations, const char *path, const Snippet *excerpt, bool is_quoted)
{
    cJSON *location = json_append_object(locations),
          *physical = cJSON_AddObjectToObject(location, "physicalLocation");
    add_artifact(physical, path);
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

/* A result's related locations. GitHub shows only those that its message links to. */
typedef struct {
    cJSON *locations;
    GString *message;
} Related;

static void add_one_related(const Related *related, const char *path, const Snippet *at, bool is_quoted,
                            const char *name, const char *label)
{
    int id = cJSON_GetArraySize(related->locations) + 1;
    if (id > MAX_RELATED)
        return;
    cJSON *location = add_location(related->locations, path, at, is_quoted);
    cJSON_AddNumberToObject(location, "id", id);
    add_literal_message(location, label);
    g_string_append_printf(related->message, "%s[%s](%d)", id == 1 ? ". See " : ", ", name, id);
}

/* With its trail, whose last step is the place itself. */
static void add_related(const Related *related, const char *path, const Snippet *excerpt, const char *name,
                        const char *what, const char *text)
{
    g_autofree char *label = g_strconcat(what, text, NULL);
    add_one_related(related, path, excerpt, false, name, label);
    for (unsigned i = 0; excerpt->trail && i < excerpt->trail->len; i++) {
        const TrailStep *step = excerpt->trail->pdata[i];
        bool is_last = step == last_step(excerpt);
        g_autofree char *further = g_strconcat(is_last ? "which leads to " : "through ", step->text, NULL);
        add_one_related(related, step_on_disk(step), &step->at, true,
                        is_last ? "where it leads" : "its next call", further);
    }
}

/* Columns count characters (3.30.2). */
static void add_position(cJSON *region, const char *const keys[2], const char *text, size_t offset)
{
    const char *start = text;
    unsigned line = 1;
    for (const char *at = start; at < text + offset; at++) {
        if (*at != '\n' && (*at != '\r' || at[1] == '\n'))
            continue;
        line++;
        start = at + 1;
    }
    g_autofree char *before = g_utf8_make_valid(start, text + offset - start);
    cJSON_AddNumberToObject(region, keys[0], line);
    cJSON_AddNumberToObject(region, keys[1], (double)g_utf8_strlen(before, -1) + 1);
}

/* 3.55. `source` is the file's text, which is read for its first repair. A file that has changed has none. */
static void add_fix(cJSON *result, const char *path, const Finding *finding, Fix *source)
{
    const FixItEdit *edit = finding->fix_it ? finding->fix_it->edit : NULL;
    if (edit && !source->before && !fix_read(source, path, edit->sha256, NULL))
        g_clear_pointer(&source->before, g_free);
    if (!edit || !source->before || (size_t)edit->offset + edit->length > strlen(source->before))
        return;
    g_autoptr(GString) text = g_string_new_len(source->before + edit->offset, edit->length);
    if (!g_utf8_validate(text->str, -1, NULL))
        return;

    cJSON *fix = json_append_object(cJSON_AddArrayToObject(result, "fixes"));
    add_message(fix, "description", finding->fix_it->message);
    cJSON *change = json_append_object(cJSON_AddArrayToObject(fix, "artifactChanges"));
    add_artifact(change, path);
    cJSON *replacement = json_append_object(cJSON_AddArrayToObject(change, "replacements")),
          *region = cJSON_AddObjectToObject(replacement, "deletedRegion");
    add_position(region, (const char *[]){"startLine", "startColumn"}, source->before, edit->offset);
    add_position(region, (const char *[]){"endLine", "endColumn"}, source->before,
                 (size_t)edit->offset + edit->length);
    edit_directive(text, &finding->fix_it->repair);
    add_message(replacement, "insertedContent", text->str);
}

static void add_result(cJSON *results, const char *path, const Finding *finding, Fix *source)
{
    cJSON *result = json_append_object(results);
    g_autofree char *text = finding_text(finding);
    g_autoptr(GString) message = literal(text);
    json_add_text(result, "ruleId", rule_name(finding->rule));
    cJSON_AddNumberToObject(result, "ruleIndex", finding->rule);
    json_add_text(result, "level", level_name(finding->level));
    add_location(cJSON_AddArrayToObject(result, "locations"), path, &finding->at, false);
    Related related = {cJSON_AddArrayToObject(result, "relatedLocations"), message};
    for (unsigned i = 0; i < finding->accesses->len; i++) {
        const AccessReport *access = finding->accesses->pdata[i];
        bool writes = access->kind == ACCESS_KIND_WRITE;
        add_related(&related, path, &access->at, writes ? "the write" : "the read",
                    writes ? "write of " : "read of ", access->text);
    }
    if (finding->cause)
        add_related(&related, path, &finding->cause->at, "the cause", "this stops the proof", "");
    for (unsigned i = 1; finding->blockers && i < finding->blockers->len; i++) {
        const Blocker *blocker = finding->blockers->pdata[i];
        add_related(&related, path, &blocker->at, "another cause", "also: ", blocker->message);
    }
    if (finding->directive && finding->directive->at.line != finding->at.line)
        add_related(&related, path, &finding->directive->at, "the directive", "#pragma ",
                    finding->directive->text);
    add_message(result, "message", message->str);
    add_fix(result, path, finding, source);
    json_add_text(cJSON_AddObjectToObject(result, "partialFingerprints"), "primaryLocationLineHash",
                  finding->fingerprint);
}

/* If there are too many, the graver levels are served first. */
static void add_results(cJSON *results, const Report *report)
{
    unsigned room[LEVEL_COUNT];
    for (Level level = LEVEL_NOTE; level < LEVEL_COUNT; level++)
        room[level] = MAX_RESULTS - MIN(findings_from(report, level + 1), MAX_RESULTS);
    for (unsigned i = 0; i < report->files->len; i++) {
        const FileReport *file = report->files->pdata[i];
        g_auto(Fix) source = {0};
        for (unsigned j = 0; j < file->findings->len; j++) {
            const Finding *finding = file->findings->pdata[j];
            if (room[finding->level] > 0) {
                room[finding->level]--;
                add_result(results, file_on_disk(file), finding, &source);
            }
        }
    }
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
    unsigned count = findings_from(report, LEVEL_NOTE);
    g_autofree char *surplus = g_strdup_printf(
        "only the gravest %d of %u findings are listed; `--format json` has all", MAX_RESULTS, count);
    if (count > MAX_RESULTS)
        add_notification(notifications, "warning", surplus, NULL, NULL);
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
    add_message(cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "originalUriBaseIds"), "%SRCROOT%"),
                "description", "The repository's folder");
    add_results(cJSON_AddArrayToObject(run, "results"), report);
    return json_printed(log);
}
