/* Some loops of a corpus for the accelerator's test bench, and what it must print for them. */
#include "bench/loops.h"
#include "mlm/hardware/accelerator.h"

static void add_window(GString *windows, GString *expected, const Graph *graph, const Lanes *lanes,
                       const Sample *sample)
{
    g_autoptr(GArray) ids = sample_as_voted(sample);
    g_autofree int32_t *scores = graph_run(graph, &g_array_index(ids, int, 0), ids->len, 0);
    g_string_append_printf(windows, "%u 0", ids->len);
    for (unsigned i = 0; i < ids->len; i++)
        g_string_append_printf(windows, " %d", g_array_index(ids, int, i));
    g_string_append_c(windows, '\n');
    for (unsigned i = 0; i < graph_last(graph)->columns; i++)
        g_string_append_printf(expected, "%d ", scores[i]);
    g_string_append_printf(expected, "in %" G_GUINT64_FORMAT " cycles\n", cycles_for(lanes, graph, ids->len));
}

int main(int count, char **arguments)
{
    guint64 wanted = 0;
    if (count != 6 || !g_ascii_string_to_unsigned(arguments[3], 10, 1, G_MAXUINT, &wanted, NULL)) {
        g_printerr("usage: windows MODEL LANES LOOPS WINDOWS_FILE CORPUS\n");
        return 2;
    }
    g_autoptr(GError) error = NULL;
    Lanes lanes = {0};
    g_autoptr(Model) model =
        lanes_parse(&lanes, arguments[2], &error) ? model_named(arguments[1], &error) : NULL;
    g_autoptr(Graph) graph = model ? graph_new(model, &error) : NULL;
    g_autoptr(GArray) samples = graph ? read_loops(model, (const char *const *)&arguments[5], &error) : NULL;
    g_autoptr(GString) windows = g_string_new(NULL), expected = g_string_new(NULL);
    for (unsigned i = 0; samples && i < MIN(samples->len, wanted); i++)
        add_window(windows, expected, graph, &lanes, &g_array_index(samples, Sample, i));
    if (!samples || !g_file_set_contents(arguments[4], windows->str, -1, &error)) {
        g_printerr("windows: %s\n", error->message);
        return 2;
    }
    g_print("%s", expected->str);
    return 0;
}
