#include "cli/driver/project_run.h"

#include "cli/driver/linked_run.h"
#include "cli/support/formats.h"
#include "cli/support/inputs.h"
#include "cli/support/observed.h"
#include "cli/support/output.h"
#include "frontend/parse.h"
#include "fusion/scan/shard.h"
#include "mlm/integer/graph.h"

/* An explanation costs a pass of the model for each token, so a page has only about so many unasked. */
enum { PAGE_EXPLANATIONS = 200 };

bool project_run_has_format(const ProjectRun *run, const char *format)
{
    return g_str_equal(run->format ? run->format : run->formats[0], format);
}

bool project_run_parse(ProjectRun *run, char **arguments, const char *summary, const GOptionEntry *own,
                       int *status)
{
    run->formats = run->formats ? run->formats : report_formats();
    g_autofree char *choices = listed(run->formats);
    const GOptionEntry shared[] = {
        {"build", 'p', 0, G_OPTION_ARG_FILENAME, &run->build,
         "Take files and flags from DIR/compile_commands.json", "DIR"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &run->config, "Read FILE, not the nearest .loopjury", "FILE"},
        {"whole-program", 0, 0, G_OPTION_ARG_NONE, &run->whole_program,
         "No other file uses a file's functions or globals", NULL},
        {0},
    };
    const GOptionEntry reporting[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &run->format, choices, "FORMAT"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &run->models,
         run->has_rivals ? "Use this model, or a shipped one; several are compared"
                         : "Use this model, or a shipped one: default, plain, tiny or outline",
         "FILE"},
        {"integer", 0, 0, G_OPTION_ARG_NONE, &run->is_integer,
         "Run the model as the integer graph of `export --verilog`", NULL},
        {"no-mlm", 0, 0, G_OPTION_ARG_NONE, &run->has_no_model, "Let only the prover vote", NULL},
        OBSERVED_OPTION(&run->observed),
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &run->has_no_cache,
         "Neither use nor keep results of other runs", NULL},
        {0},
    };
    const GOptionEntry sharding[] = {
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &run->shard, "Do one of N parts, for `loopjury merge`", "K/N"},
        {"fail-on-unread", 0, 0, G_OPTION_ARG_NONE, &run->fails_on_unread,
         "Fail if a file is left out, or a directive by #if", NULL},
        {"allow-empty", 0, 0, G_OPTION_ARG_NONE, &run->allows_empty, "Do not fail if no file is left to read",
         NULL},
        {0}};
    run->has_no_model = run->writes_no_report;
    if (!arguments_parse_all(&run->arguments, arguments, summary,
                             (const GOptionEntry *[]){own, shared, run->writes_no_report ? NULL : reporting,
                                                      run->has_shards ? sharding : NULL, NULL},
                             status))
        return false;
    if (!format_exists(run->format, run->formats))
        *status = STATUS_TROUBLE;
    else if ((run->models || run->is_integer) && run->has_no_model)
        *status = complain_of_usage(run->models ? "--model and --no-mlm exclude each other"
                                                : "--integer and --no-mlm exclude each other");
    return *status == STATUS_DONE;
}

static bool refuse(const char *message)
{
    complain("%s", message);
    return false;
}

/* A named header is read by those that include it. Only what is named counts as left out. */
static GPtrArray *sources_with_project(ProjectRun *run, const GPtrArray *commands)
{
    const Config *config = &run->scanner->config;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (char **path = run->arguments.paths; *path; path++)
        if (language_of_name(*path) != LANGUAGE_OTHER)
            g_ptr_array_add(paths, *path);
    if (paths->len > 0)
        g_ptr_array_unref(project_sources(run->arena, (const char *const *)paths->pdata, commands, config,
                                          &run->omissions));
    g_ptr_array_add(paths, ".");
    return project_sources(run->arena, (const char *const *)paths->pdata, commands, config, &(Omissions){0});
}

static bool read_rivals(const ProjectRun *run, GError **error)
{
    static char *const none[] = {NULL};
    run->scanner->rival_names = run->has_rivals && run->models ? run->models + 1 : none;
    run->scanner->rivals = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
    for (char *const *name = run->scanner->rival_names; *name; name++) {
        Model *model = model_named(*name, error);
        if (!model)
            return false;
        g_ptr_array_add(run->scanner->rivals, model);
    }
    return true;
}

bool project_run_prepare(ProjectRun *run)
{
    const Arguments *arguments = &run->arguments;
    if (!arguments->paths && !run->build) {
        complain_of_usage("name at least one C or C++ file or folder, or a build folder with -p");
        return false;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *fault = NULL;
    unsigned options =
        (run->has_no_model ? LOOPJURY_NO_MLM : 0) | (run->whole_program ? LOOPJURY_WHOLE_PROGRAM : 0);
    run->arena = arena_new();
    const char *model =
        !run->models ? NULL : run->models[run->has_rivals ? 0 : g_strv_length(run->models) - 1];
    run->scanner = loopjury_scanner_new(options, model, (const char *const *)arguments->flags, &fault);
    if (!run->scanner)
        return refuse(fault);
    if (run->is_integer)
        run->scanner->graph = graph_new(run->scanner->model, &error);
    bool has_config =
        !error && read_rivals(run, &error) && config_read(&run->scanner->config, run->config, &error);
    const Config *config = &run->scanner->config;
    g_autofree char *database = run->build ? compile_commands_path(run->build) : NULL;
    g_autoptr(GPtrArray) commands =
        has_config && database ? compile_commands_read(database, config, &error) : NULL;
    if (error)
        return refuse(error->message);
    run->scanner->traces = run->traces = run->observed ? read_observed(run->observed) : NULL;
    if (run->observed && !run->traces)
        return false;
    run->sources = run->adds_project ? sources_with_project(run, commands)
                                     : project_sources(run->arena, (const char *const *)arguments->paths,
                                                       commands, config, &run->omissions);
    g_auto(GStrv) idle = idle_exclusions(config, run->omissions.files);
    for (char **message = idle; *message; message++)
        tell("%s", *message);
    if (run->sources->len == 0 && run->omissions.counts[OMITTED_NOT_BUILT] > 0)
        return refuse("the compilation database lists none of these files");
    run->others = commands && arguments->paths ? other_sources(run->sources, commands, config) : NULL;
    run->program = arena_list(run->arena);
    g_ptr_array_extend(run->program, run->sources, NULL, NULL);
    if (run->others)
        g_ptr_array_extend(run->program, run->others, NULL, NULL);
    if (project_run_has_format(run, "html"))
        run->scanner->explained = MAX(PAGE_EXPLANATIONS / MAX(run->sources->len, 1), 1);
    for (char **name = run->models; name && *name; name++)
        inputs_add_model(*name);
    inputs_add(config->path);
    inputs_add_flags(config->flags);
    inputs_add(database);
    inputs_add_sources(commands);
    inputs_add_sources(run->sources);
    inputs_add_omitted(&run->omissions);
    return output_is_usable(arguments->output);
}

/* Other sources than the run's own are a program by themselves. */
static LinkedRun linked_run(const ProjectRun *run, const GPtrArray *sources, const loopjury_scanner *scanner)
{
    return (LinkedRun){run->arena, &run->arguments, scanner, sources == run->sources ? run->program : sources,
                       !run->has_no_cache};
}

Archive *project_run_archive(const ProjectRun *run, bool keeps_loops)
{
    loopjury_scanner scanner = *run->scanner;
    scanner.only_directed = !keeps_loops;
    LinkedRun linked = linked_run(run, run->sources, &scanner);
    return linked_archive(&linked);
}

GPtrArray *project_run_files(const ProjectRun *run, const GPtrArray *sources, const loopjury_scanner *scanner)
{
    LinkedRun linked = linked_run(run, sources, scanner);
    return merge_files(run->arena, linked_scan(&linked, sources));
}

Report *project_run_report(const ProjectRun *run)
{
    return report_new(run->arena, project_run_files(run, run->sources, run->scanner), &run->omissions);
}

char *project_run_text(const ProjectRun *run, const Report *report)
{
    ViewOptions options = {run->scanner->only_directed, output_has_colour(run->arguments.output),
                           run->shows_notes};
    return report_text(report, run->format, &options);
}

int project_run_shard(const ProjectRun *run, Level fail_on)
{
    unsigned number = 0, count = 0;
    if (!shard_parse(run->shard, &number, &count))
        return complain_of_usage("--shard must be K/N, with K from 1 to N");
    if (run->format && !project_run_has_format(run, "json"))
        return complain_of_usage("a shard is always JSON; give --format to `loopjury merge`");
    g_autoptr(GPtrArray) own = shard_sources(run->sources, number, count);
    LinkedRun linked = linked_run(run, run->sources, run->scanner);
    GPtrArray *units = linked_scan(&linked, own);
    RunSettings settings = {run->scanner->only_directed, fail_on,           run->omissions,
                            run->fails_on_unread,        run->allows_empty, inputs_listed(run->arena)};
    g_autofree char *text = shard_text(run->scanner, &settings, run->sources, number, count, units);
    bool is_written = output_write(run->arguments.output, text);
    if (run->sources->len == 0 && !run->allows_empty)
        return complain_of_nothing_read();
    return tell_errors(units) == STATUS_DONE && is_written ? STATUS_DONE : STATUS_TROUBLE;
}

int project_run_write(const ProjectRun *run, const Report *report, const char *text)
{
    bool is_written = output_write(run->arguments.output, text);
    int status = tell_errors(report->files) | tell_unread(report, run->fails_on_unread, run->allows_empty);
    tell_contradictions(report);
    return is_written ? status : STATUS_TROUBLE;
}

void project_run_clear(ProjectRun *run)
{
    g_clear_pointer(&run->sources, g_ptr_array_unref);
    g_clear_pointer(&run->others, g_ptr_array_unref);
    g_clear_pointer(&run->arena, arena_free);
    arguments_clear(&run->arguments);
    loopjury_scanner_delete(run->scanner);
    g_clear_pointer(&run->traces, traces_free);
    g_strfreev(run->observed);
    g_free(run->build);
    g_free(run->config);
    g_free(run->format);
    g_strfreev(run->models);
    g_free(run->shard);
}
