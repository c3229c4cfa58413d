/* loopjury annotate */
#include "fusion/annotate/annotate.h"
#include "cli/cli.h"
#include "fusion/io/terminal.h"

enum { LEAST_WORK = 3000 };

static cJSON *annotate_one(const Source *source, const void *annotating)
{
    return annotate_source(annotating, source);
}

static void tell_outcome(unsigned added, unsigned files, const unsigned *left, bool is_written)
{
    static const char *const reasons[FATE_COUNT] = {
        [FATE_CONDITIONAL] = "parallel only under an assumption (see --conditional)",
        [FATE_SMALL] = "too small to gain (see --min-work)",
        [FATE_IN_MACRO] = "made by a macro",
        [FATE_PREPROCESSED] = "with an #if inside, or another pragma in front",
        [FATE_CALLED_IN_PARALLEL] = "in a function that threads call",
        [FATE_UNCONFIRMED] = "whose directive `loopjury check` would not prove safe"};
    tell("%s %u directive%s to %u file%s", is_written ? "added" : "the patch adds", added, plural(added),
         files, plural(files));
    for (Fate fate = 0; fate < FATE_COUNT; fate++)
        if (reasons[fate] && left[fate] > 0)
            tell("left %u loop%s %s", left[fate], plural(left[fate]), reasons[fate]);
}

/* A file that is built in several ways gets only what is proved in each. */
static GPtrArray *one_entry_a_file(const cJSON *entries)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *files = g_ptr_array_new();
    for (cJSON *entry = entries->child; entry; entry = entry->next) {
        cJSON *first = g_hash_table_lookup(known, json_text(entry, "path"));
        if (first) {
            keep_common_insertions(first, entry);
        } else {
            g_hash_table_insert(known, (void *)json_text(entry, "path"), entry);
            g_ptr_array_add(files, entry);
        }
    }
    return files;
}

/* Writes to the files, or to `patch` if there is one. */
static int apply(const cJSON *entries, GString *patch)
{
    g_autoptr(GPtrArray) files = one_entry_a_file(entries);
    unsigned added = 0, changed = 0, left[FATE_COUNT] = {0};
    int status = tell_errors(entries);
    for (unsigned i = 0; i < files->len; i++) {
        const cJSON *entry = files->pdata[i];
        g_autoptr(GError) error = NULL;
        g_auto(Fix) fix = {0};
        Fate fate = 0;
        for (const cJSON *count = json_first(entry, "left"); count; count = count->next)
            left[fate++] += (unsigned)count->valueint;
        if (!annotation_prepare(&fix, entry, &error)) {
            status = complain("%s", error->message);
        } else if (fix.changes > 0 && !patch && !output_write(json_text(entry, "path"), fix.after)) {
            status = STATUS_TROUBLE;
        } else if (fix.changes > 0) {
            added += fix.changes;
            changed++;
            if (patch)
                fix_as_diff(&fix, json_text(entry, "path"), patch);
        }
    }
    tell_outcome(added, changed, left, !patch);
    return status;
}

int command_annotate(char **arguments)
{
    g_auto(Review) review = {.writes_no_report = true};
    gboolean is_in_place = FALSE, takes_conditional = FALSE;
    int least_work = LEAST_WORK, status = STATUS_DONE;
    const GOptionEntry entries[] = {
        {"in-place", 'i', 0, G_OPTION_ARG_NONE, &is_in_place, "Change the files, and print no patch", NULL},
        {"conditional", 0, 0, G_OPTION_ARG_NONE, &takes_conditional,
         "Also take loops that need an assumption, and state it", NULL},
        {"min-work", 0, 0, G_OPTION_ARG_INT, &least_work,
         "Leave loops of fewer than about N operations (3000)", "N"},
        {0},
    };
    if (!review_parse(&review, arguments,
                      "Add the proved OpenMP directive to the outermost parallel loops, as a patch.\n"
                      "Folders are searched for *.c files.",
                      entries, &status))
        return status;
    if (least_work < 0 || (is_in_place && review.arguments.output))
        return complain_of_usage(least_work < 0 ? "--min-work cannot be negative"
                                                : "--in-place and -o exclude each other");
    if (!review_prepare(&review))
        return STATUS_TROUBLE;
    g_autoptr(cJSON) answers = run_workers(review.sources, &review.arguments, annotate_one,
                                           &(Annotating){review.scanner, takes_conditional, least_work});
    g_autoptr(GString) patch = is_in_place ? NULL : g_string_new(NULL);
    status = apply(answers, patch);
    return !patch || output_write(review.arguments.output, patch->str) ? status : STATUS_TROUBLE;
}
