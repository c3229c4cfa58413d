/* loopjury scan */
#include "cli/cli.h"

int command_scan(char **arguments)
{
    g_auto(Review) review = {.has_shards = true};
    int status = STATUS_DONE;
    gboolean explains = FALSE;
    const GOptionEntry entries[] = {
        {"explain", 0, 0, G_OPTION_ARG_NONE, &explains, "Mark the tokens that moved the model's vote most",
         NULL},
        {0},
    };
    if (!review_parse(
            &review, arguments,
            "Give the prover's and the model's vote on every `for` loop, and show where they differ.\n"
            "Folders are searched for *.c files.",
            entries, &status))
        return status;
    if (explains && review.has_no_model)
        return complain_of_usage("--explain and --no-mlm exclude each other");
    if (!review_prepare(&review))
        return STATUS_TROUBLE;
    if (explains)
        review.scanner->explained = G_MAXUINT;
    if (review.shard)
        return review_shard(&review, LEVEL_ERROR);
    g_autoptr(loopjury_report) report = report_new(review_files(&review), &review.omissions);
    g_autofree char *text = review_text(&review, report);
    return review_write(&review, report, text);
}
