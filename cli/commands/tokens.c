/* loopjury tokens */
#include "cli/commands/commands.h"
#include "cli/driver/workers.h"
#include "cli/support/inputs.h"
#include "cli/support/output.h"
#include "frontend/ast/directive.h"
#include "fusion/io/escape.h"
#include "fusion/report/codec.h"
#include "fusion/scan/scanner.h"
#include "mlm/footprint/footprint.h"

typedef struct {
    const char *const *flags;
    unsigned variant;
} Request;

typedef struct {
    FileReport file;
    GPtrArray *lines; /* text */
} Tokenised;

// clang-format off
static const Schema tokenised_schema = STRUCT_OF(Tokenised,
    INLINE(Tokenised, file, &file_schema),
    MEMBER("lines", Tokenised, lines, &text_list_schema));
// clang-format on

static const char *label_as_written(const Loop *loop, const void *data)
{
    (void)data;
    return loop->directive && (loop->directive->constructs & OMP_FOR) ? LABEL_PARALLEL : LABEL_EMPTY;
}

static void add_line(Arena *arena, GPtrArray *lines, GPtrArray *words)
{
    g_ptr_array_add(words, NULL);
    g_autofree char *line = g_strjoinv(" ", (char **)words->pdata);
    g_ptr_array_add(lines, (void *)valid_text(arena, line));
}

static void *tokenise(Arena *arena, const Source *source, const void *data)
{
    const Request *request = data;
    Tokenised *result = schema_new(arena, &tokenised_schema);
    g_autoptr(Program) program = parse_source(arena, source, request->flags, &result->file);
    if (!program || program->errors->len > 0) /* the tree would lack statements */
        return result;
    if (!is_by_loop(request->variant)) {
        g_autoptr(GPtrArray) words =
            normalise(program, 0, program->own_tokens, request->variant, label_as_written, NULL);
        add_line(arena, result->lines, words);
    }
    for (unsigned i = 0; is_by_loop(request->variant) && i < program->loops->len; i++) {
        const Loop *loop = program->loops->pdata[i];
        g_auto(Outline) outline = loop_words(program, loop, request->variant, label_as_written, NULL);
        if (loop->place.file->index == 0)
            add_line(arena, result->lines, outline.words);
    }
    return result;
}

int command_tokens(char **arguments)
{
    int variant = RENAMING_VARIANT, status = STATUS_DONE;
    const GOptionEntry entries[] = {
        {"variant", 0, 0, G_OPTION_ARG_INT, &variant, "The normalisation, " VARIANTS " (4)", "N"}, {0}};
    g_auto(Arguments) parsed = {0};
    if (!arguments_parse(
            &parsed, arguments,
            "Show each program as one line of tokens. A loop is labelled #parallel if it has an\n"
            "OpenMP `for` directive, and #empty if not. The variants rename:\n"
            "  0  nothing\n  1  counters, in order of appearance\n  2  those, and all other variables\n"
            "  3  counters, by the depth of their loop\n  4  those, and all other variables\n"
            "The others have a line for each loop:\n  5  its outline\n  6  its footprint, which the default "
            "model reads\n"
            "  10 to 14  its tokens, renamed as by 0 to 4; the plain model reads 14",
            entries, &status))
        return status;
    g_autoptr(GPtrArray) sources = find_sources((const char *const *)parsed.paths, false);
    inputs_add_sources(sources);
    if (!variant_exists(variant) || !output_is_usable(parsed.output))
        return STATUS_TROUBLE;
    g_autoptr(Arena) arena = arena_new();
    Job job = {tokenise, &(Request){(const char *const *)parsed.flags, (unsigned)variant}, &tokenised_schema};
    const GPtrArray *files = run_workers(arena, sources, &parsed, &job);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < files->len; i++) {
        const Tokenised *result = files->pdata[i];
        for (unsigned j = 0; j < result->lines->len; j++) {
            if (sources->len > 1) {
                append_plain(text, result->file.path);
                g_string_append(text, ": ");
            }
            append_plain(text, result->lines->pdata[j]);
            g_string_append_c(text, '\n');
        }
    }
    status = tell_errors(files);
    return output_write(parsed.output, text->str) ? status : STATUS_TROUBLE;
}
