/* One file's part of the report: both jurors vote, and neither sees the other's answer. */
#include "fusion/report/report.h"
#include "fusion/report/wording.h"

#include "frontend/ast/pattern.h"
#include "frontend/parse.h"
#include "fusion/io/paths.h"
#include "mlm/infer/explain.h"

static cJSON *entry_new(const char *path, const char *status)
{
    cJSON *entry = cJSON_CreateObject();
    json_add_text(entry, "path", path);
    json_add_text(entry, "status", status);
    cJSON_AddArrayToObject(entry, "errors");
    cJSON_AddArrayToObject(entry, "loops");
    cJSON_AddArrayToObject(entry, "findings");
    cJSON_AddArrayToObject(entry, "silenced");
    cJSON_AddArrayToObject(entry, "skipped_directives");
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
    g_auto(GStrv) all = flags_joined(source->flags, (char *const *)flags);
    Program *program = source->fault ? NULL : program_parse(source->path, (const char *const *)all, &error);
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

static void add_reason(cJSON *reasons, const Reason *reason)
{
    cJSON *item = json_append_object(reasons);
    json_add_text(item, "code", reason_name(reason->code));
    json_add_text(item, "message", reason->message);
    add_excerpt(item, &reason->at);
    add_accesses(cJSON_AddArrayToObject(item, "accesses"), reason);
    add_parameters(item, reason);
}

static cJSON *describe_verdict(const Verdict *verdict)
{
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "verdict", verdict_name(verdict->kind));
    json_add_text(object, "pragma", verdict->pragma);
    cJSON_AddBoolToObject(object, "reassociates", verdict->reassociates);
    cJSON_AddBoolToObject(object, "calls_elsewhere", verdict->calls_elsewhere);
    cJSON *assumptions = cJSON_AddArrayToObject(object, "assumptions"),
          *reasons = cJSON_AddArrayToObject(object, "reasons");
    for (unsigned i = 0; i < verdict->assumptions->len; i++) {
        g_autofree char *text = assumption_text(verdict->assumptions->pdata[i]);
        json_add_text(assumptions, NULL, text);
    }
    if (!verdict_is_yes(verdict->kind))
        add_reason(reasons, &verdict->reason);
    return object;
}

static cJSON *describe_vote(const Vote *vote)
{
    if (!vote)
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "vote", vote->is_parallel ? "parallel" : "sequential");
    json_add_share(object, "probability", vote->probability);
    json_add_share(object, "uncertainty", vote->uncertainty);
    cJSON_AddBoolToObject(object, "confident", vote->is_confident);
    cJSON_AddNumberToObject(object, "windows", vote->windows);
    return object;
}

/* A token that stands for nothing in the loop's own file has no place. */
static void add_influences(cJSON *list, GArray *taken, const Loop *loop)
{
    g_autoptr(GArray) influences = taken;
    for (unsigned i = 0; i < influences->len; i++) {
        const Influence *influence = &g_array_index(influences, Influence, i);
        const Node *node = influence->node;
        cJSON *item = json_append_object(list);
        json_add_text(item, "token", influence->word);
        json_add_share(item, "shift", influence->shift);
        if (node && node->place.file == loop->place.file)
            add_excerpt(item, &(Excerpt){.place = node->place,
                                         .end = node->type ? node->end
                                                           : node->place.offset +
                                                                 (unsigned)strspn(node->place.file->text +
                                                                                      node->place.offset,
                                                                                  G_CSET_a_2_z)});
    }
}

static cJSON *describe_directive(const Directive *directive, const Judgement *judgements)
{
    if (!directive)
        return cJSON_CreateNull();
    const Judgement *judgement = &judgements[directive->index];
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "text", directive->text);
    cJSON_AddNumberToObject(object, "line", directive->place.line);
    json_add_text(object, "status",
                  status_name(judgement->is_judged ? judgement->status : DIRECTIVE_UNPROVEN));
    return object;
}

/* What the jurors said of one translation unit. */
typedef struct {
    const loopjury_scanner *scanner;
    const Program *program;
    const Verdict *verdicts;
    const Judgement *judgements;
    bool *vouched;
    cJSON **items;    /* by loop; NULL for one that is not reported */
    Encoder *encoder; /* NULL if only the prover votes */
} Unit;

static void add_loop(cJSON *loops, const Unit *unit, const Loop *loop)
{
    const Verdict *verdict = unit->verdicts ? &unit->verdicts[loop->index] : NULL;
    const Variable *counter = loop->node && loop->node->kind == NODE_FOR ? loop_counter(loop->node) : NULL;
    const Model *model = loop_is_intact(loop) ? unit->scanner->model : NULL;
    Vote vote = model && verdict ? model_vote(unit->encoder, unit->program, loop) : (Vote){0};
    bool is_doubted =
        loop->directive && unit->judgements[loop->directive->index].status >= DIRECTIVE_UNPROVEN;
    unit->vouched[loop->index] =
        verdict ? vote.is_parallel && vote.is_confident
                : model && is_doubted && model_vouches(unit->encoder, unit->program, loop);
    cJSON *item = unit->items[loop->index] = json_append_object(loops);
    add_place(item, loop->place);
    cJSON_AddNumberToObject(item, "end_line", place_at(loop->place, loop->node ? loop->node->end : 0).line);
    json_add_text(item, "function", loop->function ? loop->function->name : NULL);
    json_add_text(item, "counter", counter ? counter->name : NULL);
    cJSON_AddNumberToObject(item, "depth", loop->depth);
    if (verdict) {
        cJSON_AddItemToObject(item, "static", describe_verdict(verdict));
        cJSON_AddItemToObject(item, "mlm", describe_vote(model ? &vote : NULL));
        cJSON_AddItemToObject(item, "fusion", fuse_votes(verdict->kind, model ? &vote : NULL));
    }
    cJSON_AddItemToObject(item, "directive", describe_directive(loop->directive, unit->judgements));
    if (unit->scanner->describes)
        unit->scanner->describes(item, loop, verdict);
}

static void explain_votes(const Unit *unit)
{
    static const char *const outcomes[] = {"disagree", "undecided", "agree"};
    const GPtrArray *loops = unit->program->loops;
    unsigned left = unit->scanner->explained;
    for (size_t round = 0; round < G_N_ELEMENTS(outcomes); round++) {
        for (unsigned i = 0; i < loops->len && left > 0; i++) {
            if (!json_is(unit->items[i], "fusion.outcome", outcomes[round]))
                continue;
            add_influences(cJSON_AddArrayToObject(json_at(unit->items[i], "mlm"), "influences"),
                           model_explain(unit->encoder, unit->program, loops->pdata[i]), loops->pdata[i]);
            left--;
        }
    }
}

/* Returns whether there is anything to say of the file. */
static bool fill_entry(cJSON *entry, const Unit *unit, const SourceFile *file)
{
    const Program *program = unit->program;
    for (unsigned i = 0; i < program->loops->len; i++) {
        const Loop *loop = program->loops->pdata[i];
        if (loop->place.file == file && (loop->directive || !unit->scanner->only_directed))
            add_loop(json_at(entry, "loops"), unit, loop);
    }
    for (unsigned i = 0; i < file->skipped->len; i++)
        cJSON_AddItemToArray(json_at(entry, "skipped_directives"),
                             cJSON_CreateNumber(((const Place *)file->skipped->pdata[i])->line));
    g_autoptr(GHashTable) fingerprints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          used = g_hash_table_new(NULL, NULL);
    add_findings(&(Filing){program, file, &unit->scanner->config, unit->vouched, entry, fingerprints, used},
                 unit->judgements);
    return json_first(entry, "loops") || json_first(entry, "findings") ||
           file->pragmas->len + file->skipped->len + file->remarks->len > 0;
}

void apply_settings(Program *program, const Config *config)
{
    program->assumes_no_alias = config->assumes_no_alias;
    for (unsigned i = 0; i < program->functions->len; i++) {
        Function *function = program->functions->pdata[i];
        for (char **pattern = config->pure; pattern && *pattern; pattern++)
            function->is_known_pure |= matches_pattern(*pattern, function->name);
    }
}

Program *parse_variant(const loopjury_scanner *scanner, const Source *source, const char *text)
{
    g_auto(GStrv) flags = flags_joined(source->flags, scanner->flags);
    g_autoptr(Program) program = program_parse_text(source->path, text, (const char *const *)flags, NULL);
    if (!program || program->errors->len > 0)
        return NULL;
    apply_settings(program, &scanner->config);
    return g_steal_pointer(&program);
}

cJSON *entry_scan(const loopjury_scanner *scanner, const Source *source, cJSON *inputs)
{
    cJSON *entry = NULL;
    g_autoptr(Program) program = entry_parse(source, (const char *const *)scanner->flags, &entry);
    if (!program)
        return entry;
    for (unsigned i = 0; inputs && i < program->inputs->len; i++)
        json_add_text(inputs, ((const Input *)program->inputs->pdata[i])->path,
                      ((const Input *)program->inputs->pdata[i])->digest);
    apply_settings(program, &scanner->config);
    g_autoptr(Encoder) encoder = scanner->model ? encoder_new(scanner->model, scanner->graph) : NULL;
    Unit unit = {
        scanner,
        program,
        scanner->skips_verdicts ? NULL : prove_loops(program, scanner->whole_program, scanner->only_directed),
        judge_directives(program, scanner->whole_program),
        ARENA_NEW(program->arena, bool, program->loops->len + 1),
        ARENA_NEW(program->arena, cJSON *, program->loops->len + 1),
        encoder};
    fill_entry(entry, &unit, program->files->pdata[0]);
    cJSON *headers = cJSON_AddArrayToObject(entry, "headers");
    for (unsigned i = 1; i < program->files->len; i++) {
        const SourceFile *file = program->files->pdata[i];
        g_autofree char *path = path_shown(file->path);
        g_autoptr(cJSON) header = entry_new(path, "ok");
        if (!config_excludes(&scanner->config, path) && fill_entry(header, &unit, file))
            cJSON_AddItemToArray(headers, g_steal_pointer(&header));
    }
    explain_votes(&unit);
    return entry;
}
