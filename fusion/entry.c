/* One file's part of the report: both jurors vote, and neither sees the other's answer. */
#include "fusion/report.h"

#include "frontend/parse.h"

#include <string.h>

enum { MAX_SHOWN_LINE = 240 };

static cJSON *entry_new(const char *path, const char *status)
{
    cJSON *entry = cJSON_CreateObject();
    json_add_text(entry, "path", path);
    json_add_text(entry, "status", status);
    cJSON_AddArrayToObject(entry, "errors");
    cJSON_AddArrayToObject(entry, "loops");
    cJSON_AddArrayToObject(entry, "findings");
    return entry;
}

static void add_error(cJSON *entry, const CompileError *error)
{
    cJSON *item = json_append_object(json_at(entry, "errors"));
    json_add_text(item, "path", error->path);
    cJSON_AddItemToObject(item, "line",
                          error->line > 0 ? cJSON_CreateNumber(error->line) : cJSON_CreateNull());
    cJSON_AddItemToObject(item, "column",
                          error->line > 0 ? cJSON_CreateNumber(error->column) : cJSON_CreateNull());
    json_add_text(item, "message", error->message);
}

cJSON *entry_failed(const char *path, const char *message)
{
    cJSON *entry = entry_new(path, "failed");
    add_error(entry, &(CompileError){.path = path, .message = message});
    return entry;
}

Program *entry_parse(const Source *source, const char *const *flags, cJSON **entry)
{
    g_autoptr(GError) error = NULL;
    Program *program = source->fault ? NULL : program_parse(source->path, flags, &error);
    if (!program) {
        *entry = entry_failed(source->path, error ? error->message : source->fault);
        return NULL;
    }
    *entry = entry_new(source->path, program->errors->len > 0 ? "partial" : "ok");
    for (unsigned i = 0; i < program->errors->len; i++)
        add_error(*entry, program->errors->pdata[i]);
    return program;
}

void entry_tell_error(const cJSON *entry, GString *text)
{
    const cJSON *error = json_first(entry, "errors");
    if (!error)
        return;
    append_plain(text, json_text(error, "path"));
    if (json_at(error, "line"))
        g_string_append_printf(text, ":%u:%u", json_count(error, "line"), json_count(error, "column"));
    g_string_append(text, ": error: ");
    append_plain(text, json_text(error, "message"));
    if (!json_is(entry, "path", json_text(error, "path"))) {
        g_string_append(text, " (while reading ");
        append_plain(text, json_text(entry, "path"));
        g_string_append_c(text, ')');
    }
    int others = cJSON_GetArraySize(json_at(entry, "errors")) - 1;
    if (others > 0)
        g_string_append_printf(text, " (and %d more)", others);
    g_string_append_c(text, '\n');
}

static void add_place(cJSON *object, Place place)
{
    cJSON_AddNumberToObject(object, "line", place.line);
    cJSON_AddNumberToObject(object, "column", place.column);
}

static void add_excerpt(cJSON *object, const Program *program, const Excerpt *excerpt)
{
    g_autofree char *line = program_line(program, excerpt->place);
    size_t rest = strlen(line) - MIN(strlen(line), excerpt->place.column - 1);
    add_place(object, excerpt->place);
    cJSON_AddNumberToObject(
        object, "length", (double)MAX(MIN(rest, excerpt->end - MIN(excerpt->end, excerpt->place.offset)), 1));
    json_add_text(object, "source", strlen(line) <= MAX_SHOWN_LINE ? line : NULL);
}

static void add_reason(cJSON *reasons, const Program *program, const Reason *reason)
{
    cJSON *item = json_append_object(reasons);
    json_add_text(item, "code", reason->code);
    json_add_text(item, "message", reason->message);
    add_excerpt(item, program, &reason->at);
    cJSON *accesses = cJSON_AddArrayToObject(item, "accesses");
    for (size_t i = 0; i < G_N_ELEMENTS(reason->accesses) && reason->accesses[i].text; i++) {
        cJSON *access = json_append_object(accesses);
        json_add_text(access, "text", reason->accesses[i].text);
        json_add_text(access, "kind", reason->accesses[i].is_write ? "write" : "read");
        add_excerpt(access, program, &reason->accesses[i]);
        cJSON_AddItemToObject(access, "iteration",
                              reason->has_counters ? cJSON_CreateNumber((double)reason->counters[i])
                                                   : cJSON_CreateNull());
    }
    cJSON *parameters = cJSON_AddObjectToObject(item, "parameters");
    for (unsigned i = 0; reason->parameters && i < reason->parameters->len; i++) {
        const Binding *binding = reason->parameters->pdata[i];
        cJSON_AddNumberToObject(parameters, binding->name, (double)binding->value);
    }
}

static cJSON *describe_verdict(const Program *program, const Verdict *verdict)
{
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "verdict", verdict_name(verdict->kind));
    json_add_text(object, "pragma", verdict->pragma);
    cJSON_AddBoolToObject(object, "reassociates", verdict->reassociates);
    cJSON_AddBoolToObject(object, "calls_elsewhere", verdict->calls_elsewhere);
    cJSON *assumptions = cJSON_AddArrayToObject(object, "assumptions"),
          *reasons = cJSON_AddArrayToObject(object, "reasons");
    for (unsigned i = 0; i < verdict->assumptions->len; i++)
        json_add_text(assumptions, NULL, verdict->assumptions->pdata[i]);
    if (!verdict_is_yes(verdict->kind))
        add_reason(reasons, program, &verdict->reason);
    return object;
}

static cJSON *describe_vote(const Vote *vote)
{
    if (!vote)
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "vote", vote->is_parallel ? "parallel" : "sequential");
    json_add_share(object, "probability", vote->probability);
    cJSON_AddNumberToObject(object, "windows", vote->windows);
    return object;
}

static cJSON *describe_directive(const Directive *directive)
{
    if (!directive)
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "text", directive->text);
    cJSON_AddNumberToObject(object, "line", directive->place.line);
    json_add_text(object, "status", "unproven");
    return object;
}

static void add_loop(cJSON *loops, const Program *program, const Loop *loop, const Verdict *verdict,
                     const Vote *vote)
{
    cJSON *item = json_append_object(loops);
    add_place(item, loop->place);
    json_add_text(item, "function", loop->function ? loop->function->name : NULL);
    cJSON_AddNumberToObject(item, "depth", loop->depth);
    cJSON_AddItemToObject(item, "static", describe_verdict(program, verdict));
    cJSON_AddItemToObject(item, "mlm", describe_vote(vote));
    cJSON_AddItemToObject(item, "fusion", fuse_votes(verdict->kind, vote));
    cJSON_AddItemToObject(item, "directive", describe_directive(loop->directive));
}

cJSON *entry_scan(const loopjury_scanner *scanner, const Source *source)
{
    cJSON *entry = NULL;
    g_autoptr(Program) program = entry_parse(source, (const char *const *)scanner->flags, &entry);
    if (!program)
        return entry;
    const Verdict *verdicts = prove_loops(program, scanner->whole_program);
    g_autofree Vote *votes = g_new0(Vote, program->loops->len + 1);
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Loop *loop = program->loops->pdata[i];
        bool has_vote = scanner->model && loop_is_intact(loop);
        if (has_vote)
            votes[i] = model_vote(scanner->model, program, loop);
        add_loop(json_at(entry, "loops"), program, loop, &verdicts[i], has_vote ? &votes[i] : NULL);
    }
    add_findings(json_at(entry, "findings"), program, verdicts, votes);
    return entry;
}
