/* loopjury export */
#include "cli/cli.h"

int command_export(char **arguments)
{
    g_autofree char *output = NULL;
    g_auto(GStrv) paths = NULL;
    gboolean is_int8 = FALSE;
    const GOptionEntry entries[] = {
        {"int8", 0, 0, G_OPTION_ARG_NONE, &is_int8, "Round the encoder's matrices to 8 bits", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the model to FILE", "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "[MODEL]"},
        {0},
    };
    int status = STATUS_DONE;
    if (!options_parse(arguments, "Write a model, or without one the shipped model, to a file for --model.",
                       (const GOptionEntry *[]){entries, NULL}, &status))
        return status;
    if (!output || (paths && paths[1]))
        return complain_of_usage(output ? "name one model at most" : "name the model file to write with -o");
    if (!output_is_usable(output, NULL) || (paths && !output_spares(output, paths[0])))
        return STATUS_TROUBLE;
    g_autoptr(GError) error = NULL;
    g_autoptr(Model) model = paths ? model_read(paths[0], &error) : model_shipped(&error);
    if (!model)
        return complain("%s", error->message);
    if (is_int8)
        model_round(model);
    g_autoptr(GString) bytes = model_bytes(model);
    return output_write_bytes(output, bytes->str, bytes->len) ? STATUS_DONE : STATUS_TROUBLE;
}
