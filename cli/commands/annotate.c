/* loopjury annotate */
#include "fusion/annotate/annotate.h"
#include "cli/commands/commands.h"
#include "cli/driver/project_run.h"
#include "cli/driver/workers.h"
#include "cli/support/output.h"
#include "fusion/io/terminal.h"
#include "fusion/report/codec.h"

enum { LEAST_WORK = 30000 }; /* as bench/threshold.sh measures it */

// clang-format off
static const Schema insertion_schema = STRUCT_OF(Insertion,
    MEMBER("offset", Insertion, offset, &count_schema),
    MEMBER("loop", Insertion, loop, &count_schema),
    MEMBER("text", Insertion, text, &bytes_schema),
    MEMBER("function", Insertion, function, &bytes_schema),
    MEMBER("callees", Insertion, callees, &bytes_list_schema));

static const Schema annotated_schema = STRUCT_OF(AnnotatedFile,
    INLINE(AnnotatedFile, file, &file_schema),
    MEMBER("insertions", AnnotatedFile, insertions, LIST_OF(&insertion_schema)),
    MEMBER("decisions", AnnotatedFile, decisions, LIST_OF(&count_schema)),
    MEMBER("sha256", AnnotatedFile, sha256, OR_NULL(&text_schema)));

static const Schema size_schema = STRUCT_OF(Size,
    MEMBER("kind", Size, kind, &count_schema),
    MEMBER("value", Size, value, &number_schema),
    MEMBER("name", Size, name, OPTIONAL(&bytes_schema)),
    MEMBER("left", Size, left, OPTIONAL(POINTER_TO(&size_schema))),
    MEMBER("right", Size, right, OPTIONAL(POINTER_TO(&size_schema))));

static const Schema store_schema = STRUCT_OF(SizeStore,
    MEMBER("name", SizeStore, name, &bytes_schema),
    MEMBER("size", SizeStore, size, POINTER_TO(&size_schema)));

static const Schema call_schema = STRUCT_OF(CallEdge,
    MEMBER("caller", CallEdge, caller, OR_NULL(&bytes_schema)),
    MEMBER("callee", CallEdge, callee, &bytes_schema));

static const Schema survey_schema = STRUCT_OF(FileSurvey,
    INLINE(FileSurvey, file, &file_schema),
    MEMBER("stores", FileSurvey, stores, LIST_OF(&store_schema)),
    MEMBER("calls", FileSurvey, calls, LIST_OF(&call_schema)),
    MEMBER("pointed_to", FileSurvey, pointed_to, &bytes_list_schema));
// clang-format on

static void *survey_one(Arena *arena, const Source *source, const void *scanner)
{
    return survey_source(arena, scanner, source);
}

static void *annotate_one(Arena *arena, const Source *source, const void *options)
{
    return annotate_source(arena, options, source);
}

static void tell_outcome(unsigned added, unsigned files, const unsigned *left, bool is_written)
{
    static const char *const reasons[DECISION_COUNT] = {
        [DECISION_CONDITIONAL] = "parallel only under an assumption (see --conditional)",
        [DECISION_SMALL] = "too small to gain (see --min-work)",
        [DECISION_IN_MACRO] = "made by a macro",
        [DECISION_GENERIC] = "in a template, or in a function that is constexpr or has structured bindings",
        [DECISION_PREPROCESSED] = "with an #if inside, or another pragma in front",
        [DECISION_COMMENTED_OUT] = "at or near a directive that is commented out",
        [DECISION_CALLED_IN_PARALLEL] = "in a function that threads call",
        [DECISION_UNCONFIRMED] = "whose directive `loopjury check` would not prove safe"};
    tell("%s %u directive%s to %u file%s", is_written ? "added" : "the patch adds", added, plural(added),
         files, plural(files));
    for (Decision decision = 0; decision < DECISION_COUNT; decision++)
        if (reasons[decision] && left[decision] > 0)
            tell("left %u loop%s %s", left[decision], plural(left[decision]), reasons[decision]);
}

/* A file that is built in several ways gets only what is proved in each. */
static GPtrArray *one_for_each_file(const GPtrArray *builds)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *files = g_ptr_array_new();
    for (unsigned i = 0; i < builds->len; i++) {
        AnnotatedFile *build = builds->pdata[i],
                      *first = g_hash_table_lookup(known, file_on_disk(&build->file));
        if (first) {
            keep_common_insertions(first, build);
        } else {
            g_hash_table_insert(known, (void *)file_on_disk(&build->file), build);
            g_ptr_array_add(files, build);
        }
    }
    return files;
}

/* Writes to the files, or to `patch` if there is one. */
static int apply(const GPtrArray *builds, Survey *survey, GString *patch)
{
    g_autoptr(GPtrArray) files = one_for_each_file(builds);
    leave_called_functions(files, survey);
    unsigned added = 0, changed = 0, left[DECISION_COUNT] = {0};
    int status = tell_errors(builds);
    for (unsigned i = 0; i < files->len; i++) {
        const AnnotatedFile *annotated = files->pdata[i];
        g_autoptr(GError) error = NULL;
        g_auto(Fix) fix = {0};
        for (unsigned j = 0; j < annotated->decisions->len; j++)
            left[*(const unsigned *)annotated->decisions->pdata[j]]++;
        if (!annotation_prepare(&fix, annotated, &error)) {
            status = complain("%s", error->message);
        } else if (fix.changes > 0 && !patch &&
                   !output_edit_source(file_on_disk(&annotated->file), fix.after)) {
            status = STATUS_TROUBLE;
        } else if (fix.changes > 0) {
            added += fix.changes;
            changed++;
            if (patch)
                fix_as_diff(&fix, file_on_disk(&annotated->file), patch);
        }
    }
    tell_outcome(added, changed, left, !patch);
    return status;
}

int command_annotate(char **arguments)
{
    g_auto(ProjectRun) run = {.writes_no_report = true};
    gboolean is_in_place = FALSE, takes_conditional = FALSE;
    int least_work = LEAST_WORK, status = STATUS_DONE;
    const GOptionEntry entries[] = {
        {"in-place", 'i', 0, G_OPTION_ARG_NONE, &is_in_place, "Change the files, and print no patch", NULL},
        {"conditional", 0, 0, G_OPTION_ARG_NONE, &takes_conditional,
         "Also take loops that need an assumption, and state it", NULL},
        {"min-work", 0, 0, G_OPTION_ARG_INT, &least_work,
         "Leave loops of fewer than about N operations (30000)", "N"},
        {0},
    };
    if (!project_run_parse(&run, arguments,
                           "Add the proved OpenMP directive to the outermost parallel loops, as a patch.\n"
                           "Folders are searched for C and C++ files.",
                           entries, &status))
        return status;
    if (least_work < 0 || (is_in_place && run.arguments.output))
        return complain_of_usage(least_work < 0 ? "--min-work cannot be negative"
                                                : "--in-place and -o exclude each other");
    if (!project_run_prepare(&run))
        return STATUS_TROUBLE;
    if (run.sources->len == 0)
        return complain_of_nothing_read();
    g_autoptr(Archive) archive = project_run_archive(&run, false);
    Job surveying = {survey_one, run.scanner, &survey_schema};
    g_autoptr(Survey) survey =
        survey_new(run.arena, run_workers(run.arena, run.program, &run.arguments, &surveying));
    Job job = {annotate_one, &(AnnotateOptions){run.scanner, takes_conditional, least_work, archive, survey},
               &annotated_schema};
    const GPtrArray *answers = run_workers(run.arena, run.sources, &run.arguments, &job);
    g_autoptr(GString) patch = is_in_place ? NULL : g_string_new(NULL);
    status = apply(answers, survey, patch);
    return !patch || output_write(run.arguments.output, patch->str) ? status : STATUS_TROUBLE;
}
