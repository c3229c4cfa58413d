/* loopjury audit */
#include "fusion/audit/audit.h"
#include "cli/cli.h"
#include "fusion/html/html.h"

#include <string.h>

typedef struct {
    const char *name;
    GPtrArray *paths;
    GPtrArray *sources; /* of a tool's outputs */
    Claims *claims;     /* or its report */
} Tool;

typedef struct {
    Review review;
    char **originals, **reports;
    Arena *arena;
    GPtrArray *tools;
    const Tool *own_original; /* the tool whose outputs stand in for the originals */
} Audit;

static void audit_clear(Audit *audit)
{
    for (unsigned i = 0; i < audit->tools->len; i++) {
        Tool *tool = audit->tools->pdata[i];
        g_clear_pointer(&tool->sources, g_ptr_array_unref);
        g_clear_pointer(&tool->claims, claims_free);
    }
    review_clear(&audit->review);
    g_strfreev(audit->originals);
    g_strfreev(audit->reports);
    arena_free(audit->arena);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audit, audit_clear)

/* The length of NAME in NAME=PATH. A path that exists is a path, whatever it holds. */
static size_t name_length(const char *argument)
{
    size_t length = strcspn(argument, "=/");
    return argument[length] == '=' && !g_file_test(argument, G_FILE_TEST_EXISTS) ? length : 0;
}

/* Paths of one name are one tool's. */
static Tool *add_path(Audit *audit, const char *argument, const char *unnamed)
{
    size_t length = name_length(argument);
    const char *name = length > 0 ? arena_printf(audit->arena, "%.*s", (int)length, argument) : unnamed;
    Tool *tool = NULL;
    for (unsigned i = 0; i < audit->tools->len; i++)
        tool = g_str_equal(((Tool *)audit->tools->pdata[i])->name, name) ? audit->tools->pdata[i] : tool;
    if (!tool) {
        tool =
            arena_copy(audit->arena, &(Tool){.name = name, .paths = arena_list(audit->arena)}, sizeof *tool);
        g_ptr_array_add(audit->tools, tool);
    }
    g_ptr_array_add(tool->paths,
                    (void *)arena_printf(audit->arena, "%s", argument + (length > 0 ? length + 1 : 0)));
    return tool;
}

static void add_all(GStrvBuilder *builder, const GPtrArray *paths)
{
    for (unsigned i = 0; i < paths->len; i++)
        g_strv_builder_add(builder, paths->pdata[i]);
}

/* Sorts the arguments into tools, and leaves the originals as the review's paths. Returns what is wrong. */
static const char *gather_tools(Audit *audit)
{
    Arguments *arguments = &audit->review.arguments;
    g_autoptr(GStrvBuilder) originals = g_strv_builder_new();
    bool has_originals = audit->originals != NULL;
    g_strv_builder_addv(originals, has_originals ? (const char **)audit->originals : (const char *[]){NULL});
    for (char **path = arguments->paths; path && *path; path++) {
        bool is_original = audit->reports && !audit->originals && name_length(*path) == 0;
        has_originals |= is_original;
        if (is_original)
            g_strv_builder_add(originals, *path);
        else
            add_path(audit, *path, "tool");
    }
    unsigned writers = audit->tools->len;
    for (char **report = audit->reports; report && *report; report++) {
        unsigned index = 0;
        Tool *tool = add_path(audit, *report, "claims");
        if (g_ptr_array_find(audit->tools, tool, &index) && index < writers)
            return "a tool's outputs and its claims need different names";
        tool->claims = tool->claims ? tool->claims : claims_new();
        claims_read(tool->claims, tool->paths->pdata[tool->paths->len - 1]);
    }
    if (audit->tools->len == 0)
        return "name a parallelizer's output files, or its report with --claims";
    if (!has_originals && !audit->review.build && writers < audit->tools->len)
        return "--claims needs the files that were compiled; name them with --original";
    audit->own_original = has_originals || audit->review.build ? NULL : audit->tools->pdata[0];
    if (audit->own_original)
        add_all(originals, audit->own_original->paths);
    g_strfreev(arguments->paths);
    arguments->paths = g_strv_builder_end(originals);
    if (!arguments->paths[0])
        g_clear_pointer(&arguments->paths, g_strfreev);
    return NULL;
}

/* Returns false if the output would overwrite one of them. */
static bool find_outputs(const Audit *audit)
{
    const Review *review = &audit->review;
    bool is_usable = true;
    for (unsigned i = 0; i < audit->tools->len; i++) {
        Tool *tool = audit->tools->pdata[i];
        for (unsigned j = 0; j < tool->paths->len; j++)
            is_usable = is_usable && output_spares(review->arguments.output, tool->paths->pdata[j]);
        if (tool->claims)
            continue;
        g_ptr_array_add(tool->paths, NULL);
        tool->sources = project_sources((const char *const *)tool->paths->pdata, NULL,
                                        &review->scanner->config, &(Omissions){0});
        is_usable = is_usable && output_is_usable(review->arguments.output, tool->sources);
    }
    return is_usable;
}

/* Only the directives of an output are judged. Its loops have their verdicts as originals. */
static int hear_outputs(const Audit *audit, const Tool *tool, cJSON *report)
{
    if (tool == audit->own_original) {
        audit_outputs(report, tool->name, json_at(report, "files"));
        return STATUS_DONE;
    }
    loopjury_scanner scanner = *audit->review.scanner;
    scanner.model = NULL;
    scanner.skips_verdicts = true;
    g_autoptr(cJSON) outputs = review_sources(&audit->review, tool->sources, &scanner);
    audit_outputs(report, tool->name, outputs);
    return tell_errors(outputs);
}

typedef struct {
    const Claims *claims;
    const loopjury_scanner *scanner;
} Question;

static cJSON *ask_of_lanes(const Source *source, const void *data)
{
    const Question *question = data;
    return judge_lanes(question->claims, source, question->scanner);
}

static int hear_claims(const Audit *audit, const Tool *tool, cJSON *report)
{
    const Review *review = &audit->review;
    claims_locate(tool->claims, json_at(report, "files"));
    g_autoptr(GPtrArray) doubted = g_ptr_array_new();
    for (unsigned i = 0; i < review->sources->len; i++)
        if (has_lanes_in_doubt(tool->claims, review->sources->pdata[i]))
            g_ptr_array_add(doubted, review->sources->pdata[i]);
    g_autoptr(cJSON) answers =
        run_workers(doubted, &review->arguments, ask_of_lanes, &(Question){tool->claims, review->scanner});
    take_lane_judgements(tool->claims, answers);
    audit_claims(report, tool->name, tool->claims);
    for (unsigned i = 0; i < tool->claims->faults->len; i++)
        complain("%s", (const char *)tool->claims->faults->pdata[i]);
    return tool->claims->faults->len > 0 ? STATUS_TROUBLE : STATUS_DONE;
}

static char *audit_text(const Review *review, const cJSON *report)
{
    return review_is(review, "json")       ? json_printed(report)
           : review_is(review, "html")     ? report_as_html("audit", report, NULL)
           : review_is(review, "markdown") ? audit_as_markdown(report)
           : review_is(review, "csv")
               ? audit_as_csv(report)
               : audit_as_text(report, output_has_colour(review->arguments.output), review->shows_notes);
}

int command_audit(char **arguments)
{
    Arena *arena = arena_new();
    g_auto(Audit) audit = {.review.formats =
                               (const char *[]){"text", "markdown", "csv", "json", "html", NULL},
                           .arena = arena,
                           .tools = arena_list(arena)};
    Review *review = &audit.review;
    const GOptionEntry entries[] = {
        {"original", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &audit.originals,
         "The programs that the tools were given", "PATH"},
        {"claims", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &audit.reports,
         "A report of GCC, Clang or ICC, or a table of loops", "NAME=FILE"},
        {"notes", 0, 0, G_OPTION_ARG_NONE, &review->shows_notes,
         "List the claims that are assumed or open, too", NULL},
        {0},
    };
    int status = STATUS_DONE;
    if (!review_parse(
            review, arguments,
            "Find the wrong directives of automatic parallelizers, and the loops that they missed.\n"
            "Each PATH is a tool's output; write NAME=PATH to compare several tools.\n"
            "The status is 1 if anything is refuted, and 2 if some input could not be read.",
            entries, &status))
        return status;
    const char *misuse = gather_tools(&audit);
    if (misuse)
        return complain_of_usage(misuse);
    if (!review_prepare(review) || !find_outputs(&audit))
        return STATUS_TROUBLE;
    review->scanner->describes = add_shape;
    g_autoptr(loopjury_report) report = report_new(review_files(review), &review->omissions);
    for (unsigned i = 0; i < audit.tools->len; i++) {
        const Tool *tool = audit.tools->pdata[i];
        status |=
            tool->claims ? hear_claims(&audit, tool, report->tree) : hear_outputs(&audit, tool, report->tree);
    }
    unsigned refuted = audit_finish(report->tree);
    g_autofree char *text = audit_text(review, report->tree);
    status |= review_write(review, report, text);
    return status != STATUS_DONE ? STATUS_TROUBLE : refuted > 0 ? STATUS_FOUND : STATUS_DONE;
}
