/* What the commands that analyse a project share: their options, the project's files, and their entries. */
#include "cli/cli.h"
#include "cli/driver/cache.h"
#include "fusion/report/shard.h"
#include "mlm/integer/graph.h"

/* An explanation costs a pass of the model for each token, so a page has only about so many unasked. */
enum { PAGE_EXPLANATIONS = 200 };

bool review_is(const Review *review, const char *format)
{
    return g_str_equal(review->format ? review->format : review->formats[0], format);
}

bool review_parse(Review *review, char **arguments, const char *summary, const GOptionEntry *own, int *status)
{
    review->formats = review->formats ? review->formats : report_formats;
    g_autofree char *choices = listed(review->formats);
    const GOptionEntry shared[] = {
        {"build", 'p', 0, G_OPTION_ARG_FILENAME, &review->build,
         "Take files and flags from DIR/compile_commands.json", "DIR"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &review->config, "Read FILE, not the nearest .loopjury",
         "FILE"},
        {"whole-program", 0, 0, G_OPTION_ARG_NONE, &review->whole_program,
         "No other file uses a file's functions or globals", NULL},
        {0},
    };
    const GOptionEntry reporting[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &review->format, choices, "FORMAT"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &review->model,
         "Use this model, or tiny: the shipped one-bit model", "FILE"},
        {"integer", 0, 0, G_OPTION_ARG_NONE, &review->is_integer,
         "Run the model as the integer graph of `export --verilog`", NULL},
        {"no-mlm", 0, 0, G_OPTION_ARG_NONE, &review->has_no_model, "Let only the prover vote", NULL},
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &review->has_no_cache,
         "Neither use nor keep results of other runs", NULL},
        {0},
    };
    const GOptionEntry sharding[] = {{"shard", 0, 0, G_OPTION_ARG_FILENAME, &review->shard,
                                      "Do one of N parts, for `loopjury merge`", "K/N"},
                                     {0}};
    review->has_no_model = review->writes_no_report;
    if (!arguments_parse_all(&review->arguments, arguments, summary,
                             (const GOptionEntry *[]){own, shared,
                                                      review->writes_no_report ? NULL : reporting,
                                                      review->has_shards ? sharding : NULL, NULL},
                             status))
        return false;
    if (!format_exists(review->format, review->formats))
        *status = STATUS_TROUBLE;
    else if ((review->model || review->is_integer) && review->has_no_model)
        *status = complain_of_usage(review->model ? "--model and --no-mlm exclude each other"
                                                  : "--integer and --no-mlm exclude each other");
    return *status == STATUS_DONE;
}

static bool refuse(const char *message)
{
    complain("%s", message);
    return false;
}

bool review_prepare(Review *review)
{
    const Arguments *arguments = &review->arguments;
    if (!arguments->paths && !review->build) {
        complain_of_usage("name at least one C file or folder, or a build folder with -p");
        return false;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *fault = NULL;
    unsigned options =
        (review->has_no_model ? LOOPJURY_NO_MLM : 0) | (review->whole_program ? LOOPJURY_WHOLE_PROGRAM : 0);
    review->scanner =
        loopjury_scanner_new(options, review->model, (const char *const *)arguments->flags, &fault);
    if (!review->scanner)
        return refuse(fault);
    if (review->is_integer)
        review->scanner->graph = graph_new(review->scanner->model, &error);
    bool has_config = !error && config_read(&review->scanner->config, review->config, &error);
    g_autoptr(GPtrArray) commands = has_config && review->build ? database_read(review->build, &error) : NULL;
    if (error)
        return refuse(error->message);
    review->sources = project_sources((const char *const *)arguments->paths, commands,
                                      &review->scanner->config, &review->omissions);
    if (review->sources->len == 0 && review->omissions.not_built > 0)
        return refuse("the compilation database lists none of these files");
    if (review_is(review, "html"))
        review->scanner->explained = MAX(PAGE_EXPLANATIONS / MAX(review->sources->len, 1), 1);
    return output_is_usable(arguments->output, review->sources);
}

static cJSON *scan_source(const Source *source, const void *scanner)
{
    return entry_scan(scanner, source, NULL);
}

static cJSON *scan_unless_known(const Source *source, const void *cache)
{
    return cache_scan((Cache *)cache, source);
}

static cJSON *scan_sources(const Review *review, const GPtrArray *sources, const loopjury_scanner *scanner)
{
    g_autoptr(Cache) cache = review->has_no_cache ? NULL : cache_new(scanner);
    return cache ? run_workers(sources, &review->arguments, scan_unless_known, cache)
                 : run_workers(sources, &review->arguments, scan_source, scanner);
}

cJSON *review_sources(const Review *review, const GPtrArray *sources, const loopjury_scanner *scanner)
{
    return merge_entries(scan_sources(review, sources, scanner));
}

cJSON *review_files(const Review *review)
{
    return review_sources(review, review->sources, review->scanner);
}

char *review_text(const Review *review, const loopjury_report *report)
{
    return report_text(report, review->format, review->scanner->only_directed,
                       output_has_colour(review->arguments.output), review->shows_notes);
}

int review_shard(const Review *review, Level fail_on)
{
    unsigned number = 0, count = 0;
    if (!shard_parse(review->shard, &number, &count))
        return complain_of_usage("--shard must be K/N, with K from 1 to N");
    if (review->format && !review_is(review, "json"))
        return complain_of_usage("a shard is always JSON; give --format to `loopjury merge`");
    g_autoptr(GPtrArray) own = shard_sources(review->sources, number, count);
    g_autoptr(cJSON) shard =
        shard_new(review->scanner, &(RunSettings){review->scanner->only_directed, fail_on, review->omissions},
                  review->sources, number, count, scan_sources(review, own, review->scanner));
    g_autofree char *text = json_printed(shard);
    bool is_written = output_write(review->arguments.output, text);
    return tell_errors(json_at(shard, "entries")) == STATUS_DONE && is_written ? STATUS_DONE : STATUS_TROUBLE;
}

int review_write(const Review *review, const loopjury_report *report, const char *text)
{
    bool is_written = output_write(review->arguments.output, text);
    int status = tell_errors(json_at(report->tree, "files"));
    return is_written ? status : STATUS_TROUBLE;
}

void review_clear(Review *review)
{
    g_clear_pointer(&review->sources, g_ptr_array_unref);
    arguments_clear(&review->arguments);
    loopjury_scanner_delete(review->scanner);
    g_free(review->build);
    g_free(review->config);
    g_free(review->format);
    g_free(review->model);
    g_free(review->shard);
}
