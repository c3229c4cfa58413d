/* The files of an accelerator: the operators, and a top module that sizes them. */
#include "mlm/hardware/accelerator.h"

#include <string.h>

#define EMBEDDED(name)                                                                                       \
    __asm__(".pushsection .rodata\n.hidden verilog_" #name "\n.global verilog_" #name "\nverilog_" #name     \
            ": .incbin \"" VERILOG_PARTS #name ".v\"\n.byte 0\n.popsection\n");                              \
    extern const char verilog_##name[];
#define LISTED(name) {#name ".v", verilog_##name},
#define MODULES(each)                                                                                        \
    each(loopjury_attention) each(loopjury_core) each(loopjury_embed) each(loopjury_linear)                  \
        each(loopjury_memory) each(loopjury_norm) each(loopjury_ram) each(loopjury_reciprocal)               \
            each(loopjury_rom) each(loopjury_rotate) each(loopjury_round) each(testbench)

MODULES(EMBEDDED)

static const struct {
    const char *name, *text;
} modules[] = {MODULES(LISTED)};

const Port ports[PORTS] = {
    {"clock", true, 1},          {"reset", true, 1},          {"tokens_tvalid", true, 1},
    {"tokens_tready", false, 1}, {"tokens_tdata", true, 16},  {"tokens_tuser", true, 1},
    {"tokens_tlast", true, 1},   {"scores_tvalid", false, 1}, {"scores_tready", true, 1},
    {"scores_tdata", false, 32}, {"scores_tlast", false, 1},
};

static void put_parameters(GString *text, const Graph *graph, const Lanes *lanes)
{
    const Settings *settings = &graph->settings;
    const struct {
        const char *name;
        unsigned value;
    } sizes[] = {{"WIDTH", settings->width},
                 {"HEADS", settings->heads},
                 {"WINDOW", settings->window},
                 {"WORDS", graph->words},
                 {"STEPS", graph->steps->len},
                 {"WEIGHTS", graph->weights->len},
                 {"COLUMNS", graph->columns->len},
                 {"MEMORY", graph->memory_size},
                 {"KEYS", graph->keys},
                 {"VALUES", graph->values},
                 {"EMBEDDING_SHIFT", graph->embedding_shift}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        g_string_append_printf(text, "      .%s(%u),\n", sizes[i].name, sizes[i].value);
    unsigned banks = 1;
    for (unsigned i = 0; i < OPERATORS; i++) {
        g_autofree char *name = g_ascii_strup(operator_names[i], -1);
        g_string_append_printf(text, "      .%s_LANES(%u),\n", name, lanes->of[i]);
        banks = MAX(banks, lanes->of[i]);
    }
    g_string_append_printf(
        text, "      .BANKS(%u),\n      .EPSILON(60'd%" G_GINT64_FORMAT "),\n      .FOLDER(FOLDER)\n", banks,
        graph->epsilon);
}

static GString *top_module(const Model *model, const Graph *graph, const Lanes *lanes)
{
    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        "// Made by loopjury " LOOPJURY_VERSION " for the model %s.\n"
        "// In: up to %u ids of vocabulary.json. tuser marks the label; without it, that is the first "
        "token.\n"
        "// Out: the scores of the ids from %u to %u, signed, with %u bits behind the point.\n"
        "// The vote is parallel if id %d has the highest. The reset is synchronous and active high.\n"
        "module " TOP_MODULE " #(\n    parameter FOLDER = \"./\"  // of the .mem files\n) (\n",
        model->checksum, graph->settings.window, graph->first_word,
        graph->first_word + graph_last(graph)->columns - 1, graph->score_fraction, WORD_PARALLEL);
    for (size_t i = 0; i < PORTS; i++) {
        g_string_append(text, ports[i].is_input ? "    input " : "    output ");
        if (ports[i].bits > 1)
            g_string_append_printf(text, "[%u:0] ", ports[i].bits - 1);
        g_string_append_printf(text, "%s%s\n", ports[i].name, i + 1 < PORTS ? "," : "");
    }
    g_string_append(text, ");\n  loopjury_core #(\n");
    put_parameters(text, graph, lanes);
    g_string_append(text, "  ) core (\n");
    for (size_t i = 0; i < PORTS; i++)
        g_string_append_printf(text, "      .%s(%s)%s\n", ports[i].name, ports[i].name,
                               i + 1 < PORTS ? "," : "");
    return g_string_append(text, "  );\nendmodule\n");
}

static void free_text(void *text)
{
    g_string_free(text, TRUE);
}

static int compare_names(const void *left, const void *right, G_GNUC_UNUSED void *data)
{
    return strcmp(left, right);
}

Package package_new(const Model *model, const Graph *graph, const Lanes *lanes)
{
    GTree *files = g_tree_new_full(compare_names, NULL, NULL, free_text);
    Package package = {files, add_images(files, graph, lanes)};
    g_tree_insert(files, TOP_MODULE ".v", top_module(model, graph, lanes));
    for (size_t i = 0; i < G_N_ELEMENTS(modules); i++) {
        /* The test bench, which comes last, is no part of the design. */
        if (i + 1 == G_N_ELEMENTS(modules))
            g_tree_insert(files, "component.xml", component_description(model, files));
        g_tree_insert(files, (void *)modules[i].name, g_string_new(modules[i].text));
    }
    g_autofree char *words = model_vocabulary_text(model);
    g_tree_insert(files, "vocabulary.json", g_string_append_c(g_string_new(words), '\n'));
    return package;
}

void package_clear(Package *package)
{
    g_clear_pointer(&package->files, g_tree_unref);
}
