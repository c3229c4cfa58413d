/* loopjury audit */
#include "fusion/audit/audit.h"
#include "cli/commands/commands.h"
#include "cli/driver/project_run.h"
#include "cli/driver/workers.h"
#include "cli/support/inputs.h"
#include "cli/support/output.h"
#include "fusion/audit/codec.h"
#include "fusion/audit/originals.h"
#include "fusion/audit/simd_claims.h"
#include "fusion/html/html.h"
#include "fusion/report/codec.h"

#include <string.h>

typedef struct {
    const char *name;
    GPtrArray *paths;
    GPtrArray *sources; /* of a tool's outputs */
    Claims *claims;     /* or its report */
} Tool;

typedef struct {
    ProjectRun run;
    char **originals, **reports;
    Arena *arena;
    GPtrArray *tools;
    const Tool *own_original; /* the tool whose outputs stand in for the originals */
} Request;

static void request_clear(Request *request)
{
    for (unsigned i = 0; i < request->tools->len; i++) {
        Tool *tool = request->tools->pdata[i];
        g_clear_pointer(&tool->sources, g_ptr_array_unref);
        g_clear_pointer(&tool->claims, claims_free);
    }
    project_run_clear(&request->run);
    g_strfreev(request->originals);
    g_strfreev(request->reports);
    arena_free(request->arena);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

/* The length of NAME in NAME=PATH. A path that exists is a path, whatever it holds. */
static size_t name_length(const char *argument)
{
    size_t length = strcspn(argument, "=/");
    return argument[length] == '=' && !g_file_test(argument, G_FILE_TEST_EXISTS) ? length : 0;
}

/* Paths of one name are one tool's. */
static Tool *add_path(Request *request, const char *argument, const char *unnamed)
{
    size_t length = name_length(argument);
    const char *name = length > 0 ? arena_printf(request->arena, "%.*s", (int)length, argument) : unnamed;
    Tool *tool = NULL;
    for (unsigned i = 0; i < request->tools->len; i++)
        tool = g_str_equal(((Tool *)request->tools->pdata[i])->name, name) ? request->tools->pdata[i] : tool;
    if (!tool) {
        tool = arena_copy(request->arena, &(Tool){.name = name, .paths = arena_list(request->arena)},
                          sizeof *tool);
        g_ptr_array_add(request->tools, tool);
    }
    g_ptr_array_add(tool->paths,
                    (void *)arena_printf(request->arena, "%s", argument + (length > 0 ? length + 1 : 0)));
    return tool;
}

static void add_all(GStrvBuilder *builder, const GPtrArray *paths)
{
    for (unsigned i = 0; i < paths->len; i++)
        g_strv_builder_add(builder, paths->pdata[i]);
}

/* Sorts the arguments into tools, and leaves the originals as the run's paths. Returns what is wrong. */
static const char *gather_tools(Request *request)
{
    Arguments *arguments = &request->run.arguments;
    g_autoptr(GStrvBuilder) originals = g_strv_builder_new();
    bool has_originals = request->originals != NULL;
    g_strv_builder_addv(originals,
                        has_originals ? (const char **)request->originals : (const char *[]){NULL});
    for (char **path = arguments->paths; path && *path; path++) {
        bool is_original = request->reports && !request->originals && name_length(*path) == 0;
        has_originals |= is_original;
        if (is_original)
            g_strv_builder_add(originals, *path);
        else
            add_path(request, *path, "tool");
    }
    unsigned writers = request->tools->len;
    for (char **report = request->reports; report && *report; report++) {
        unsigned index = 0;
        Tool *tool = add_path(request, *report, "claims");
        if (g_ptr_array_find(request->tools, tool, &index) && index < writers)
            return "a tool's outputs and its claims need different names";
        tool->claims = tool->claims ? tool->claims : claims_new();
        claims_read(tool->claims, tool->paths->pdata[tool->paths->len - 1]);
    }
    if (request->tools->len == 0)
        return "name a parallelizer's output files, or its report with --claims";
    if (!has_originals && !request->run.build && writers < request->tools->len)
        return "--claims needs the files that were compiled; name them with --original";
    request->own_original = has_originals || request->run.build ? NULL : request->tools->pdata[0];
    if (request->own_original)
        add_all(originals, request->own_original->paths);
    g_strfreev(arguments->paths);
    arguments->paths = g_strv_builder_end(originals);
    if (!arguments->paths[0])
        g_clear_pointer(&arguments->paths, g_strfreev);
    return NULL;
}

/* Returns false if the output would overwrite one of them, or if a tool has none that can be read. */
static bool find_outputs(const Request *request)
{
    const ProjectRun *run = &request->run;
    for (unsigned i = 0; i < request->tools->len; i++) {
        Tool *tool = request->tools->pdata[i];
        inputs_add_list(tool->paths);
        if (tool->claims)
            continue;
        g_ptr_array_add(tool->paths, NULL);
        Omissions omissions = {0};
        tool->sources = project_sources(run->arena, (const char *const *)tool->paths->pdata, NULL,
                                        &run->scanner->config, &omissions);
        if (tool->sources->len == 0)
            return !complain_of_nothing_read();
        inputs_add_sources(tool->sources);
        inputs_add_omitted(&omissions);
    }
    return output_is_usable(run->arguments.output);
}

typedef struct {
    GHashTable *originals; /* an output's Source -> its original's */
    const loopjury_scanner *scanner;
} Pairing;

static void *compare_with_original(Arena *arena, const Source *source, const void *data)
{
    const Pairing *pairing = data;
    return compare_sources(arena, g_hash_table_lookup(pairing->originals, source), source, pairing->scanner);
}

static GHashTable *by_path(const GPtrArray *sources)
{
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < sources->len; i++)
        g_hash_table_insert(table, ((Source *)sources->pdata[i])->path, sources->pdata[i]);
    return table;
}

/* The functions of a header are compared with each file that includes it. */
static int compare_outputs(const ProjectRun *run, const Tool *tool, const GPtrArray *outputs)
{
    g_autoptr(GHashTable) before = by_path(run->sources), after = by_path(tool->sources),
                          originals = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) sources = g_ptr_array_new(), asked = g_ptr_array_new(), failed = g_ptr_array_new();
    for (unsigned i = 0; i < outputs->len; i++) {
        Output *output = outputs->pdata[i];
        Source *own = g_hash_table_lookup(after, file_on_disk(output->file)),
               *original =
                   output->original ? g_hash_table_lookup(before, file_on_disk(output->original)) : NULL;
        if (own && original) {
            g_hash_table_insert(originals, own, original);
            g_ptr_array_add(sources, own);
            g_ptr_array_add(asked, output);
        }
    }
    Job job = {compare_with_original, &(Pairing){originals, run->scanner}, &file_rewrites_schema};
    const GPtrArray *answers = run_workers(run->arena, sources, &run->arguments, &job);
    for (unsigned i = 0; i < answers->len; i++) {
        FileRewrites *answer = answers->pdata[i];
        ((Output *)asked->pdata[i])->compared = answer;
        if (answer->file.status == FILE_FAILED)
            g_ptr_array_add(failed, &answer->file);
    }
    return tell_errors(failed);
}

/* Only the directives of an output are judged. Its loops have their verdicts as originals. */
static int add_outputs(const Request *request, const Tool *tool, Audit *audit)
{
    if (tool == request->own_original) {
        audit_outputs(audit, tool->name, pair_outputs(audit, audit->report->files));
        return STATUS_DONE;
    }
    loopjury_scanner scanner = *request->run.scanner;
    scanner.model = NULL;
    scanner.skips_verdicts = true;
    const GPtrArray *outputs = project_run_files(&request->run, tool->sources, &scanner);
    const GPtrArray *pairs = pair_outputs(audit, outputs);
    int status = tell_errors(outputs) | compare_outputs(&request->run, tool, pairs);
    audit_outputs(audit, tool->name, pairs);
    return status;
}

typedef struct {
    const Claims *claims;
    const loopjury_scanner *scanner;
} Question;

static void *ask_of_lanes(Arena *arena, const Source *source, const void *data)
{
    const Question *question = data;
    return judge_lanes(arena, question->claims, source, question->scanner);
}

static int add_claims(const Request *request, const Tool *tool, Audit *audit)
{
    const ProjectRun *run = &request->run;
    claims_locate(tool->claims, audit->report->files);
    g_autoptr(GPtrArray) doubted = g_ptr_array_new();
    for (unsigned i = 0; i < run->sources->len; i++)
        if (has_lanes_in_doubt(tool->claims, run->sources->pdata[i]))
            g_ptr_array_add(doubted, run->sources->pdata[i]);
    Job job = {ask_of_lanes, &(Question){tool->claims, run->scanner}, &lane_proofs_schema};
    const GPtrArray *answers = run_workers(run->arena, doubted, &run->arguments, &job);
    for (unsigned i = 0; i < answers->len; i++)
        take_lane_proofs(tool->claims, answers->pdata[i]);
    audit_claims(audit, tool->name, tool->claims);
    for (unsigned i = 0; i < tool->claims->faults->len; i++)
        complain("%s", (const char *)tool->claims->faults->pdata[i]);
    return tool->claims->faults->len > 0 ? STATUS_TROUBLE : STATUS_DONE;
}

static char *audit_text(const ProjectRun *run, const Audit *audit)
{
    return project_run_has_format(run, "json") ? schema_print(&report_schema, audit->report)
           : project_run_has_format(run, "html")
               ? report_as_html("audit", audit->report, NULL, audit->outputs)
           : project_run_has_format(run, "markdown") ? audit_as_markdown(audit)
           : project_run_has_format(run, "csv")
               ? audit_as_csv(audit)
               : audit_as_text(audit, output_has_colour(run->arguments.output), run->shows_notes);
}

int command_audit(char **arguments)
{
    Arena *arena = arena_new();
    g_auto(Request) request = {.run.formats =
                                   (const char *[]){"text", "markdown", "csv", "json", "html", NULL},
                               .arena = arena,
                               .tools = arena_list(arena)};
    ProjectRun *run = &request.run;
    const GOptionEntry entries[] = {
        {"original", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.originals,
         "The programs that the tools were given", "PATH"},
        {"claims", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.reports,
         "A report of GCC, Clang or ICC, or a table of loops", "NAME=FILE"},
        {"notes", 0, 0, G_OPTION_ARG_NONE, &run->shows_notes,
         "List the claims and rewrites that are assumed or open, too", NULL},
        {0},
    };
    int status = STATUS_DONE;
    if (!project_run_parse(
            run, arguments,
            "Find the wrong directives and rewrites of parallelizers, and the loops that they missed.\n"
            "Each PATH is a tool's output; write NAME=PATH to compare several tools.\n"
            "The status is 1 if anything is refuted or differs, and 2 if some input could not be read.",
            entries, &status))
        return status;
    const char *misuse = gather_tools(&request);
    if (misuse)
        return complain_of_usage(misuse);
    if (!project_run_prepare(run) || !find_outputs(&request))
        return STATUS_TROUBLE;
    run->scanner->describes = add_signature;
    Audit *audit = audit_new(run->arena, project_run_report(run));
    for (unsigned i = 0; i < request.tools->len; i++) {
        const Tool *tool = request.tools->pdata[i];
        status |= tool->claims ? add_claims(&request, tool, audit) : add_outputs(&request, tool, audit);
    }
    unsigned refuted = audit_finish(audit);
    g_autofree char *text = audit_text(run, audit);
    status |= project_run_write(run, audit->report, text);
    return status != STATUS_DONE ? STATUS_TROUBLE : refuted > 0 ? STATUS_FOUND : STATUS_DONE;
}
