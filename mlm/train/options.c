#include "mlm/train/options.h"

#define BINARY_RATE 0.005

static const char *fault_of(const TrainOptions *options)
{
    if (!options->corpora)
        return "name at least one corpus; `loopjury corpus` makes one";
    if (!options->output)
        return "name the model file to write with -o";
    if (options->epochs < 1 || options->batch_tokens < 1 || options->threads < 1 || !(options->rate > 0))
        return "--epochs, --batch, --jobs and --rate must be above 0";
    if (!(options->share > 0 && options->share <= 1))
        return "--share must be above 0, and at most 1";
    if (options->seed < 0 || options->stop_after < 0)
        return "--seed and --stop-after cannot be negative";
    if (options->vocabulary <= SPECIAL_WORDS)
        return "--vocabulary must be at least 8";
    if (options->binary &&
        (options->settings.binary == BINARY_NONE || options->settings.binary == BINARY_KINDS))
        return "--binary must be sign, dither or delta";
    if (options->binary && options->follows_paper)
        return "--binary does not go with --preset paper";
    return settings_fault(&options->settings);
}

static const TrainOptions standard_preset = {
    .settings = {.window = 256, .width = 96, .layers = 5, .heads = 6, .hidden = 256, .features = 128},
    .vocabulary = 500,
    .epochs = 10,
    .batch_tokens = 3072,
    .seed = 1,
    .rate = 0.003,
};

/* The paper leaves the window, the hidden width, the vocabulary and the batch open. */
static const TrainOptions paper_preset = {
    .settings = {.window = 512, .width = 1024, .layers = 6, .heads = 8, .hidden = 4096},
    .follows_paper = true,
    .vocabulary = 2000,
    .epochs = 20,
    .batch_tokens = 3072,
    .seed = 1,
    .rate = 1e-5,
};

static bool parse_over(TrainOptions *options, const TrainOptions *defaults, char **arguments, char **preset,
                       GError **error)
{
    *options = *defaults;
    options->share = 1;
    options->threads = (int)g_get_num_processors();
    Settings *settings = &options->settings;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, "Write the model to FILE", "FILE"},
        {"preset", 0, 0, G_OPTION_ARG_STRING, preset,
         "standard, or paper: the published method, with its own defaults", "NAME"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &options->start,
         "Go on from this model, with its sizes and words", "FILE"},
        {"binary", 0, 0, G_OPTION_ARG_STRING, &options->binary,
         "Distil the shipped model, or that of --from, into one of single bits: sign, dither or delta",
         "KIND"},
        {"epochs", 0, 0, G_OPTION_ARG_INT, &options->epochs, "Passes over the corpus (10)", "N"},
        {"rate", 0, 0, G_OPTION_ARG_DOUBLE, &options->rate, "Peak learning rate (0.003; with --binary 0.005)",
         "X"},
        {"batch", 0, 0, G_OPTION_ARG_INT, &options->batch_tokens, "Tokens in a batch (3072)", "N"},
        {"layers", 0, 0, G_OPTION_ARG_INT, &settings->layers, "Layers of the encoder (5)", "N"},
        {"width", 0, 0, G_OPTION_ARG_INT, &settings->width, "Width of the encoder (96)", "N"},
        {"heads", 0, 0, G_OPTION_ARG_INT, &settings->heads, "Attention heads (6)", "N"},
        {"hidden", 0, 0, G_OPTION_ARG_INT, &settings->hidden, "Width of the feed-forward parts (256)", "N"},
        {"window", 0, 0, G_OPTION_ARG_INT, &settings->window, "Tokens that one pass reads (256)", "N"},
        {"vocabulary", 0, 0, G_OPTION_ARG_INT, &options->vocabulary, "Words that the model knows (500)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &options->seed, "Seed of the split, the weights and the masks (1)",
         "N"},
        {"hold-out", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->held_out,
         "Choose and calibrate by this project, not by a tenth of all", "NAME"},
        {"share", 0, 0, G_OPTION_ARG_DOUBLE, &options->share, "Train on only this share of the loops (1)",
         "X"},
        {"stop-after", 0, 0, G_OPTION_ARG_INT, &options->stop_after,
         "Save a checkpoint and stop after N more steps", "N"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->threads, "Threads (all cores)", "N"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &options->shows_version, "Show the version", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->corpora, NULL, "-o FILE CORPUS..."},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(
        context, "Train a model on corpora from `loopjury corpus`.\n"
                 "Progress is kept in FILE.checkpoint, and the same command resumes from it.");
    g_option_context_add_main_entries(context, entries, NULL);
    g_auto(GStrv) copy = g_strdupv(arguments);
    return g_option_context_parse_strv(context, &copy, error);
}

bool train_options_parse(TrainOptions *options, char **arguments, GError **error)
{
    g_autofree char *preset = NULL, *again = NULL;
    if (!parse_over(options, &standard_preset, arguments, &preset, error))
        return false;
    if (g_strcmp0(preset, "paper") == 0) {
        train_options_clear(options);
        parse_over(options, &paper_preset, arguments, &again, NULL);
    }
    if (options->binary && !options->follows_paper) {
        TrainOptions binary_preset = standard_preset;
        binary_preset.rate = BINARY_RATE;
        train_options_clear(options);
        parse_over(options, &binary_preset, arguments, &again, NULL);
    }
    options->settings.binary = options->binary ? binary_named(options->binary) : BINARY_NONE;
    const char *fault = options->shows_version ? NULL
                        : preset && !options->follows_paper && !g_str_equal(preset, "standard")
                            ? "--preset must be standard or paper"
                            : fault_of(options);
    if (fault)
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, fault);
    return !fault;
}

void train_options_clear(TrainOptions *options)
{
    g_free(options->output);
    g_free(options->start);
    g_free(options->binary);
    g_strfreev(options->corpora);
    g_strfreev(options->held_out);
}
