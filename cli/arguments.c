/* The command line of the commands that read C files. */
#include "cli/cli.h"

#include "mlm/normalise.h"

bool arguments_parse_all(Arguments *parsed, char **arguments, const char *summary,
                         const GOptionEntry *const *tables, int *status)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *arguments && !g_str_equal(*arguments, "--"); arguments++)
        g_strv_builder_add(builder, *arguments);
    g_auto(GStrv) own = g_strv_builder_end(builder);
    *parsed =
        (Arguments){.flags = *arguments ? arguments + 1 : arguments, .jobs = (int)g_get_num_processors()};
    gboolean shows_version = FALSE;
    const GOptionEntry common[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &parsed->output, "Write to FILE", "FILE"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &parsed->jobs, "Files to work on at once (all cores)", "N"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &shows_version, "Show the version", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &parsed->paths, NULL,
         "PATH... [-- COMPILER FLAGS]"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_set_summary(context, summary);
    for (; *tables; tables++)
        g_option_context_add_main_entries(context, *tables, NULL);
    g_option_context_add_main_entries(context, common, NULL);
    if (!g_option_context_parse_strv(context, &own, &error))
        *status = complain_of_usage(error->message);
    else if (shows_version)
        *status = show_version();

    else if (parsed->jobs < 1)
        *status = complain_of_usage("--jobs must be at least 1");
    else
        return true;
    return false;
}

bool arguments_parse(Arguments *parsed, char **arguments, const char *summary, const GOptionEntry *entries,
                     int *status)
{
    if (!arguments_parse_all(parsed, arguments, summary, (const GOptionEntry *[]){entries, NULL}, status))
        return false;
    if (!parsed->paths)
        *status = complain_of_usage("name at least one C file or folder");
    return parsed->paths != NULL;
}

void arguments_clear(Arguments *arguments)
{
    g_strfreev(arguments->paths);
    g_free(arguments->output);
}

bool variant_exists(int variant)
{
    if (variant < 0 || variant >= VARIANT_COUNT)
        complain_of_usage("--variant must be from 0 to 5");
    return variant >= 0 && variant < VARIANT_COUNT;
}
