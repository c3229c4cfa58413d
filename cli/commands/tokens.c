/* loopjury tokens */
#include "cli/cli.h"

#include "frontend/ast/directive.h"
#include "mlm/tokens/outline.h"

typedef struct {
    const char *const *flags;
    unsigned variant;
} Request;

static const char *label_as_written(const Loop *loop, const void *data)
{
    (void)data;
    return loop->directive && (loop->directive->constructs & OMP_FOR) ? LABEL_PARALLEL : LABEL_EMPTY;
}

static void add_line(cJSON *lines, GPtrArray *words)
{
    g_ptr_array_add(words, NULL);
    g_autofree char *line = g_strjoinv(" ", (char **)words->pdata);
    json_add_text(lines, NULL, line);
}

static cJSON *tokenise(const Source *source, const void *data)
{
    const Request *request = data;
    cJSON *entry = NULL;
    g_autoptr(Program) program = entry_parse(source, request->flags, &entry);
    if (!program || program->errors->len > 0) /* the tree would lack statements */
        return entry;
    cJSON *lines = cJSON_AddArrayToObject(entry, "lines");
    if (request->variant != OUTLINE_VARIANT) {
        g_autoptr(GPtrArray) words =
            normalise(program, 0, program->own_tokens, request->variant, label_as_written, NULL);
        add_line(lines, words);
    }
    for (unsigned i = 0; request->variant == OUTLINE_VARIANT && i < program->loops->len; i++) {
        const Loop *loop = program->loops->pdata[i];
        g_auto(Outline) outline = outline_loop(program, loop, label_as_written, NULL);
        if (loop->place.file->index == 0)
            add_line(lines, outline.words);
    }
    return entry;
}

int command_tokens(char **arguments)
{
    int variant = RENAMING_VARIANT, status = STATUS_DONE;
    const GOptionEntry entries[] = {
        {"variant", 0, 0, G_OPTION_ARG_INT, &variant, "The normalisation, from 0 to 5 (4)", "N"}, {0}};
    g_auto(Arguments) parsed = {0};
    if (!arguments_parse(
            &parsed, arguments,
            "Show each program as one line of tokens. A loop is labelled #parallel if it has an\n"
            "OpenMP `for` directive, and #empty if not. The variants rename:\n"
            "  0  nothing\n  1  counters, in order of appearance\n  2  those, and all other variables\n"
            "  3  counters, by the depth of their loop\n  4  those, and all other variables\n"
            "Variant 5 shows each loop's outline, which the shipped model reads.",
            entries, &status))
        return status;
    g_autoptr(GPtrArray) sources = find_sources((const char *const *)parsed.paths, false);
    if (!variant_exists(variant) || !output_is_usable(parsed.output, sources))
        return STATUS_TROUBLE;
    g_autoptr(cJSON) files = run_workers(sources, &parsed, tokenise,
                                         &(Request){(const char *const *)parsed.flags, (unsigned)variant});
    g_autoptr(GString) text = g_string_new(NULL);
    for (const cJSON *file = files->child; file; file = file->next) {
        for (const cJSON *line = json_first(file, "lines"); line; line = line->next) {
            if (sources->len > 1) {
                append_plain(text, json_text(file, "path"));
                g_string_append(text, ": ");
            }
            append_plain(text, line->valuestring);
            g_string_append_c(text, '\n');
        }
    }
    status = tell_errors(files);
    return output_write(parsed.output, text->str) ? status : STATUS_TROUBLE;
}
