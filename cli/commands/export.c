/* loopjury export */
#include "cli/commands/commands.h"
#include "cli/support/arguments.h"
#include "cli/support/inputs.h"
#include "cli/support/output.h"
#include "mlm/hardware/accelerator.h"

enum { USUAL_TOKENS = 48 };

static int export_file(Model *model, const char *output, bool is_int8)
{
    if (is_int8)
        model_round(model);
    g_autoptr(GString) bytes = model_bytes(model);
    return output_write_bytes(output, bytes->str, bytes->len) ? STATUS_DONE : STATUS_TROUBLE;
}

static char *figures_of(const Graph *graph, const Lanes *lanes, uint64_t fixed_bits)
{
    GString *text = g_string_new("lanes          ");
    unsigned window = graph->settings.window, usual = MIN(USUAL_TOKENS, window / 2);
    for (unsigned i = 0; i < OPERATORS; i++)
        g_string_append_printf(text, "%s=%u%c", operator_names[i], lanes->of[i],
                               i + 1 < OPERATORS ? ',' : '\n');
    g_string_append_printf(text,
                           "cycles a loop  %" G_GUINT64_FORMAT " at %u tokens, %" G_GUINT64_FORMAT
                           " at the full window of %u\n",
                           cycles_for(lanes, graph, usual), usual, cycles_for(lanes, graph, window), window);
    g_string_append_printf(
        text, "memory bits    %" G_GUINT64_FORMAT ", of which %" G_GUINT64_FORMAT " are weights and tables\n",
        fixed_bits + working_bits(graph), fixed_bits);
    return g_string_free(text, FALSE);
}

static int export_verilog(const Model *model, const char *folder, const Lanes *lanes)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Graph) graph = graph_new(model, &error);
    if (!graph || !lanes_fit(lanes, graph, &error))
        return complain("%s", error->message);
    g_auto(Package) package = package_new(model, graph, lanes);
    g_autofree char *figures = figures_of(graph, lanes, package.fixed_bits);
    return output_write_folder(folder, package.files) && output_write(NULL, figures) ? STATUS_DONE
                                                                                     : STATUS_TROUBLE;
}

static const char *misuse(const char *output, const char *folder, bool is_int8, const char *lanes)
{
    if (!output && !folder)
        return "name the model file to write with -o, or a folder with --verilog";
    if (folder && (output || is_int8))
        return "--verilog goes with neither -o nor --int8";
    if (folder && !*folder)
        return "--verilog needs a folder's name";
    return lanes && !folder ? "--lanes needs --verilog" : NULL;
}

int command_export(char **arguments)
{
    g_autofree char *output = NULL, *folder = NULL, *lane_counts = NULL;
    g_auto(GStrv) paths = NULL;
    gboolean is_int8 = FALSE;
    const GOptionEntry entries[] = {
        {"int8", 0, 0, G_OPTION_ARG_NONE, &is_int8, "Round the encoder's matrices to 8 bits", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the model to FILE", "FILE"},
        {"verilog", 0, 0, G_OPTION_ARG_FILENAME, &folder, "Write an accelerator for the model to DIR", "DIR"},
        {"lanes", 0, 0, G_OPTION_ARG_FILENAME, &lane_counts,
         "Its values a cycle, as in 4 or 4,linear=32; by embed, norm, linear, rotate, attention (1)", "LIST"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "[MODEL]"},
        {0},
    };
    int status = STATUS_DONE;
    if (!options_parse(
            arguments,
            "Write a model, or without one the shipped model, to a file for --model or as Verilog.",
            (const GOptionEntry *[]){entries, NULL}, &status))
        return status;
    const char *fault =
        paths && paths[1] ? "name one model at most" : misuse(output, folder, is_int8, lane_counts);
    g_autoptr(GError) error = NULL;
    Lanes lanes = {0};
    if (fault || !lanes_parse(&lanes, lane_counts, &error))
        return complain_of_usage(fault ? fault : error->message);
    inputs_add_model(paths ? paths[0] : NULL);
    if (!output_is_usable(output))
        return STATUS_TROUBLE;
    g_autoptr(Model) model = model_named(paths ? paths[0] : NULL, &error);
    if (!model)
        return complain("%s", error->message);
    return folder ? export_verilog(model, folder, &lanes) : export_file(model, output, is_int8);
}
