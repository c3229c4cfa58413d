#include "fusion/scan/scanner.h"

#include "analysis/contract_use.h"
#include "frontend/parse.h"

char *scanner_digest(const loopjury_scanner *scanner)
{
    const Config *config = &scanner->config;
    char *const *lists[] = {scanner->flags, config->excluded, config->disabled,
                            config->pure,   config->flags,    config->ignored_flags};
    g_autofree char *parser = parser_version();
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, LOOPJURY_VERSION " %s %s%s %d%d%d%d%d %u%s", parser,
                    scanner->model ? scanner->model->checksum : "", scanner->graph ? " integer" : "",
                    scanner->whole_program, scanner->only_directed, scanner->skips_verdicts,
                    scanner->traces_reach, config->assumes_no_alias, scanner->explained,
                    scanner->votes_if_unknown ? " if unknown" : "");
    for (unsigned i = 0; scanner->rivals && i < scanner->rivals->len; i++)
        g_string_append_printf(text, " rival %s %s", ((const Model *)scanner->rivals->pdata[i])->checksum,
                               scanner->rival_names[i]);
    if (scanner->traces)
        g_string_append_printf(text, " traces %s", g_checksum_get_string(scanner->traces->checksum));
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char *const *item = lists[i]; item && *item; item++)
            g_string_append_printf(text, "%c%zu%s", 0, i, *item);
    for (unsigned i = 0; config->contracts && i < 2; i++) {
        const GPtrArray *contracts = i == 0 ? config->contracts->functions : config->contracts->arrays;
        for (unsigned j = 0; j < contracts->len; j++) {
            const Contract *contract = contracts->pdata[j];
            g_string_append_printf(text, "%c%u:%s:%u:%s", 0, i, contract->path, contract->line,
                                   contract->text);
        }
    }
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text->str, text->len);
}

FileReport report_of_parse(Arena *arena, const Source *source, const Program *program)
{
    FileReport file = file_report(arena, source->path, program->errors->len > 0 ? FILE_PARTIAL : FILE_OK);
    file.inputs = arena_list(arena);
    for (unsigned i = 0; i < program->inputs->len; i++)
        g_ptr_array_add(file.inputs,
                        (void *)arena_printf(arena, "%s", ((const Input *)program->inputs->pdata[i])->path));
    for (unsigned i = 0; i < program->errors->len; i++)
        file_add_error(arena, &file, program->errors->pdata[i]);
    return file;
}

static Program *parse_by(unsigned extras, Arena *arena, const Source *source, const char *const *flags,
                         FileReport *file)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) all = flags_joined(source->flags, (char *const *)flags);
    Program *program =
        source->fault ? NULL : program_parse_with(source->path, (const char *const *)all, extras, &error);
    if (!program) {
        *file = file_report_failed(arena, source->path, error ? error->message : source->fault);
        return NULL;
    }
    *file = report_of_parse(arena, source, program);
    return program;
}

Program *parse_source(Arena *arena, const Source *source, const char *const *flags, FileReport *file)
{
    return parse_by(0, arena, source, flags, file);
}

Program *parse_for_scan(Arena *arena, const loopjury_scanner *scanner, const Source *source, bool is_cached,
                        FileReport *file)
{
    return parse_by((scanner->traces_reach ? PARSE_ORIGINS : 0U) | (is_cached ? PARSE_DIGESTS : 0U), arena,
                    source, (const char *const *)scanner->flags, file);
}

void apply_settings(Program *program, const Config *config)
{
    program->assumes_no_alias = config->assumes_no_alias;
    bind_contracts(program, config->contracts);
}

Program *parse_variant(const loopjury_scanner *scanner, const Source *source, const char *text,
                       const LinkPlan *plan)
{
    g_auto(GStrv) flags = flags_joined(source->flags, scanner->flags);
    g_autoptr(Program) program = program_parse_text(source->path, text, (const char *const *)flags, NULL);
    if (!program || program->errors->len > 0)
        return NULL;
    program_link(program, plan);
    apply_settings(program, &scanner->config);
    return g_steal_pointer(&program);
}
