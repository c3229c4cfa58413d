/* The public C interface. */
#include "fusion/report/report.h"

#include "frontend/parse.h"

struct loopjury_loop {
    const cJSON *file, *entry;
};

const char *loopjury_version(void)
{
    return LOOPJURY_VERSION;
}

loopjury_scanner *loopjury_scanner_new(unsigned options, const char *model_path,
                                       const char *const *compiler_flags, char **error)
{
    g_autoptr(GError) failure = NULL;
    Model *model = options & LOOPJURY_NO_MLM ? NULL : model_named(model_path, &failure);
    if (error)
        *error = failure ? g_utf8_make_valid(failure->message, -1) : NULL;
    if (failure)
        return NULL;
    loopjury_scanner *scanner = g_new(loopjury_scanner, 1);
    *scanner = (loopjury_scanner){.model = model,
                                  .flags = g_strdupv((char **)compiler_flags),
                                  .whole_program = (options & LOOPJURY_WHOLE_PROGRAM) != 0};
    return scanner;
}

void loopjury_scanner_delete(loopjury_scanner *scanner)
{
    if (!scanner)
        return;
    g_clear_pointer(&scanner->graph, graph_free);
    g_clear_pointer(&scanner->model, model_free);
    g_strfreev(scanner->flags);
    config_clear(&scanner->config);
    g_free(scanner);
}

char *scanner_digest(const loopjury_scanner *scanner)
{
    const Config *config = &scanner->config;
    char *const *lists[] = {scanner->flags, config->excluded, config->disabled, config->pure, config->flags};
    g_autofree char *parser = parser_version();
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, LOOPJURY_VERSION " %s %s%s %d%d%d%d %u", parser,
                    scanner->model ? scanner->model->checksum : "", scanner->graph ? " integer" : "",
                    scanner->whole_program, scanner->only_directed, scanner->skips_verdicts,
                    config->assumes_no_alias, scanner->explained);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char *const *item = lists[i]; item && *item; item++)
            g_string_append_printf(text, "%c%zu%s", 0, i, *item);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text->str, text->len);
}

loopjury_report *report_new(cJSON *files, const Omissions *omissions)
{
    loopjury_report *report = g_new(loopjury_report, 1);
    report->tree = cJSON_CreateObject();
    cJSON_AddNumberToObject(report->tree, "schema", REPORT_SCHEMA);
    cJSON_AddItemToObject(report->tree, "files", files);
    cJSON_AddItemToObject(report->tree, "summary", summarise(files, omissions));
    report->loops = g_array_new(FALSE, FALSE, sizeof(loopjury_loop));
    for (const cJSON *file = files->child; file; file = file->next)
        for (const cJSON *loop = json_first(file, "loops"); loop; loop = loop->next)
            g_array_append_vals(report->loops, &(loopjury_loop){file, loop}, 1);
    return report;
}

loopjury_report *loopjury_scan(const loopjury_scanner *scanner, const char *const *paths)
{
    Omissions omissions = {0};
    g_autoptr(GPtrArray) sources = project_sources(paths, NULL, &scanner->config, &omissions);
    cJSON *files = cJSON_CreateArray();
    for (unsigned i = 0; i < sources->len; i++)
        cJSON_AddItemToArray(files, entry_scan(scanner, sources->pdata[i], NULL));
    return report_new(merge_entries(files), &omissions);
}

void loopjury_report_delete(loopjury_report *report)
{
    if (!report)
        return;
    cJSON_Delete(report->tree);
    g_array_unref(report->loops);
    g_free(report);
}

char *loopjury_report_json(const loopjury_report *report)
{
    return json_printed(report->tree);
}

char *loopjury_report_text(const loopjury_report *report, bool has_colour)
{
    return report_as_text(report->tree, has_colour);
}

char *loopjury_report_errors(const loopjury_report *report)
{
    GString *text = g_string_new(NULL);
    for (const cJSON *file = json_first(report->tree, "files"); file; file = file->next)
        entry_tell_error(file, text);
    return g_string_free(text, text->len == 0);
}

size_t loopjury_report_loop_count(const loopjury_report *report)
{
    return report->loops->len;
}

const loopjury_loop *loopjury_report_loop(const loopjury_report *report, size_t index)
{
    return index < report->loops->len ? &g_array_index(report->loops, loopjury_loop, index) : NULL;
}

const char *loopjury_loop_path(const loopjury_loop *loop)
{
    return json_text(loop->file, "path");
}

unsigned loopjury_loop_line(const loopjury_loop *loop)
{
    return json_count(loop->entry, "line");
}

const char *loopjury_loop_verdict(const loopjury_loop *loop)
{
    return json_text(loop->entry, "static.verdict");
}

const char *loopjury_loop_pragma(const loopjury_loop *loop)
{
    return json_text(loop->entry, "static.pragma");
}

const char *loopjury_loop_assumption(const loopjury_loop *loop, size_t index)
{
    return cJSON_GetStringValue(
        cJSON_GetArrayItem(json_at(loop->entry, "static.assumptions"), (int)MIN(index, G_MAXINT)));
}

const char *loopjury_loop_reason(const loopjury_loop *loop)
{
    return json_text(json_first(loop->entry, "static.reasons"), "message");
}

const char *loopjury_loop_vote(const loopjury_loop *loop)
{
    return json_text(loop->entry, "mlm.vote");
}

double loopjury_loop_probability(const loopjury_loop *loop)
{
    return json_number(loop->entry, "mlm.probability");
}

bool loopjury_loop_is_confident(const loopjury_loop *loop)
{
    return cJSON_IsTrue(json_at(loop->entry, "mlm.confident"));
}

const char *loopjury_loop_outcome(const loopjury_loop *loop)
{
    return json_text(loop->entry, "fusion.outcome");
}
