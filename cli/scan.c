/* loopjury scan */
#include "cli/cli.h"

int command_scan(char **arguments)
{
    g_auto(Review) review = {0};
    int status = STATUS_DONE;
    if (!review_parse(
            &review, arguments,
            "Give the prover's and the model's vote on every `for` loop, and show where they differ.\n"
            "Folders are searched for *.c files.",
            (const GOptionEntry[]){{0}}, &status))
        return status;
    if (!review_prepare(&review))
        return STATUS_TROUBLE;
    g_autoptr(loopjury_report) report = report_new(review_files(&review), &review.omissions);
    g_autofree char *text = review_text(&review, report);
    return review_write(&review, report, text);
}
