#include "cli/support/arguments.h"

#include "cli/support/inputs.h"
#include "cli/support/output.h"
#include "frontend/parse.h"
#include "mlm/tokens/normalise.h"

enum { TIMEOUT_SECONDS = 300, MAX_MEGABYTES = 2048 };

bool options_parse(char **arguments, const char *summary, const GOptionEntry *const *tables, int *status)
{
    gboolean shows_version = FALSE;
    const GOptionEntry version[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, &shows_version, "Show the version", NULL}, {0}};
    g_auto(GStrv) copy = g_strdupv(arguments);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_set_summary(context, summary);
    for (; *tables; tables++)
        g_option_context_add_main_entries(context, *tables, NULL);
    g_option_context_add_main_entries(context, version, NULL);
    if (!g_option_context_parse_strv(context, &copy, &error))
        *status = complain_of_usage(error->message);
    else if (shows_version)
        *status = show_version();
    return !error && !shows_version;
}

bool arguments_parse_all(Arguments *parsed, char **arguments, const char *summary,
                         const GOptionEntry *const *tables, int *status)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new(), all = g_ptr_array_new();
    for (; *arguments && !g_str_equal(*arguments, "--"); arguments++)
        g_ptr_array_add(own, *arguments);
    g_ptr_array_add(own, NULL);
    *parsed = (Arguments){
        .jobs = (int)g_get_num_processors(), .timeout = TIMEOUT_SECONDS, .max_memory = MAX_MEGABYTES};
    const GOptionEntry common[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &parsed->output, "Write to FILE", "FILE"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &parsed->jobs, "Files to work on at once (all cores)", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &parsed->timeout,
         "Give a file up after so long (300; 0 for never)", "SECONDS"},
        {"max-memory", 0, 0, G_OPTION_ARG_INT, &parsed->max_memory,
         "Give a file up if it needs more (2048; 0 for never)", "MB"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &parsed->paths, NULL,
         "PATH... [-- COMPILER FLAGS]"},
        {0},
    };
    for (; *tables; tables++)
        g_ptr_array_add(all, (void *)*tables);
    g_ptr_array_add(all, (void *)common);
    g_ptr_array_add(all, NULL);
    if (!options_parse((char **)own->pdata, summary, (const GOptionEntry *const *)all->pdata, status))
        return false;
    g_autoptr(GError) error = NULL;
    parsed->flags = flags_settled((const char *const *)arguments + (*arguments ? 1 : 0),
                                  &(FlagOrigin){.sources = parsed->paths}, &error);
    if (!parsed->flags) {
        *status = complain("%s", error->message);
        return false;
    }
    inputs_add_flags(parsed->flags);
    if (parsed->jobs >= 1 && parsed->timeout >= 0 && parsed->max_memory >= 0)
        return true;
    *status = complain_of_usage(parsed->jobs < 1 ? "--jobs must be at least 1"
                                                 : "--timeout and --max-memory cannot be negative");
    return false;
}

bool arguments_parse(Arguments *parsed, char **arguments, const char *summary, const GOptionEntry *entries,
                     int *status)
{
    if (!arguments_parse_all(parsed, arguments, summary, (const GOptionEntry *[]){entries, NULL}, status))
        return false;
    if (!parsed->paths)
        *status = complain_of_usage("name at least one C or C++ file or folder");
    return parsed->paths != NULL;
}

void arguments_clear(Arguments *arguments)
{
    g_strfreev(arguments->paths);
    g_strfreev(arguments->flags);
    g_free(arguments->output);
}

bool variant_exists(int variant)
{
    if (!is_variant(variant))
        complain_of_usage("--variant must be " VARIANTS);
    return is_variant(variant);
}
