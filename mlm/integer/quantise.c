/* From a model to its integer graph. */
#include "mlm/integer/affine.h"

#include <math.h>

/* Rounding moves values a little past their bounds. */
#define HEADROOM 1.1

/* With fewer bits behind the point, the votes would be noise. */
enum { LEAST_FRACTION = 4, MOST_FRACTION = 24, ROOM = 1 << ADDRESS_BITS };

enum { PART_QUERY, PART_KEY, PART_VALUE, PART_MERGE, PART_EXPAND, PART_CONTRACT, PARTS };

typedef struct {
    const Model *model;
    Graph *graph;
    GArray *parts;             /* Affine: PARTS for each layer */
    unsigned normalised, wide; /* addresses. The queries, or the hidden rows, begin at `wide`. */
    int residual_fraction;
    GError *error; /* the first */
} Lowering;

static G_GNUC_PRINTF(3, 4) void refuse(Lowering *lowering, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!lowering->error)
        lowering->error =
            g_error_new(G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s cannot be lowered: %s", name, why);
}

static int fraction_for(Lowering *lowering, const char *name, double reach, int bits)
{
    int fraction = MOST_FRACTION;
    while (fraction >= LEAST_FRACTION && !(ldexp(reach * HEADROOM, fraction) < ldexp(1, bits - 1)))
        fraction--;
    if (fraction < LEAST_FRACTION)
        refuse(lowering, name, "its results may reach %.3g, which is too large for %d bits", reach, bits);
    return fraction;
}

static void add_step(Lowering *lowering, const char *name, GraphStep step)
{
    step.name = g_strdup(name);
    step.inner = step.inner ? step.inner : lowering->model->settings.width;
    step.columns = step.columns ? step.columns : step.inner;
    g_array_append_val(lowering->graph->steps, step);
}

/* Returns the bits behind the point of its results. `spread` is how much they grow later on. */
static int add_linear(Lowering *lowering, const Affine *affine, GraphStep step, int input_fraction,
                      double spread)
{
    Graph *graph = lowering->graph;
    int fraction = step.flags & STEP_ACCUMULATES
                       ? lowering->residual_fraction
                       : fraction_for(lowering, affine->name, affine_reach(affine) * spread,
                                      step.flags & STEP_WIDENS ? WIDE_BITS : NARROW_BITS);
    if (graph->weights->len + (size_t)affine->rows * affine->columns >= ROOM)
        refuse(lowering, affine->name, "with it, the model has more than %d weights", ROOM - 1);
    if (lowering->error)
        return fraction;
    step.operation = OPERATOR_LINEAR;
    affine_round(affine, input_fraction, fraction, graph, &step);
    add_step(lowering, affine->name, step);
    return fraction;
}

static void add_norm(Lowering *lowering, const ModelTensor *gain, bool has_one_row)
{
    add_step(lowering, gain->name,
             (GraphStep){.operation = OPERATOR_NORM,
                         .flags = has_one_row ? STEP_ONE_ROW | STEP_FROM_LABEL : 0,
                         .target = lowering->normalised});
}

static void add_layer(Lowering *lowering, unsigned layer)
{
    const Graph *graph = lowering->graph;
    const Affine *parts = &g_array_index(lowering->parts, Affine, (size_t)layer * PARTS);
    bool is_last = layer + 1 == graph->settings.layers;
    unsigned rows = is_last ? STEP_ONE_ROW : 0, input = lowering->normalised, wide = lowering->wide;
    unsigned adds = STEP_ACCUMULATES | STEP_WIDENS | (is_last ? STEP_ONE_ROW | STEP_TO_LABEL : 0);
    g_autofree char *name = g_strdup_printf("layers.%u.attention", layer);
    add_norm(lowering, layer_tensor(lowering->model, layer, TENSOR_ATTENTION_GAIN), false);
    int query = add_linear(
        lowering, &parts[PART_QUERY],
        (GraphStep){.flags = is_last ? rows | STEP_FROM_LABEL : 0, .source = input, .target = wide},
        UNIT_FRACTION, G_SQRT2);
    int key = add_linear(lowering, &parts[PART_KEY], (GraphStep){.source = input, .target = graph->keys},
                         UNIT_FRACTION, G_SQRT2);
    int value = add_linear(lowering, &parts[PART_VALUE],
                           (GraphStep){.source = input, .target = graph->values}, UNIT_FRACTION, 1);
    add_step(lowering, name,
             (GraphStep){.operation = OPERATOR_ROTATE, .flags = rows, .source = wide, .target = wide});
    add_step(lowering, name,
             (GraphStep){.operation = OPERATOR_ROTATE, .source = graph->keys, .target = graph->keys});
    add_step(lowering, name,
             (GraphStep){.operation = OPERATOR_ATTENTION,
                         .flags = rows,
                         .source = wide,
                         .target = input,
                         .shift = (unsigned)(query + key - POWER_FRACTION)});
    add_linear(lowering, &parts[PART_MERGE], (GraphStep){.flags = adds, .source = input}, value, 1);
    add_norm(lowering, layer_tensor(lowering->model, layer, TENSOR_FEED_GAIN), is_last);
    int hidden = add_linear(lowering, &parts[PART_EXPAND],
                            (GraphStep){.flags = rows, .source = input, .target = wide}, UNIT_FRACTION, 1);
    add_linear(lowering, &parts[PART_CONTRACT], (GraphStep){.flags = adds, .source = wide}, hidden, 1);
}

/* The Bayesian layers decide by their means. `#parallel` gets their log-odds, and `#empty` 0. */
static void add_bayes(Lowering *lowering)
{
    const Model *model = lowering->model;
    unsigned features = model->settings.features, units = features / FEATURES_PER_UNIT;
    g_auto(Affine) feature = affine_new(bayes_tensor(model, TENSOR_FEATURE),
                                        bayes_tensor(model, TENSOR_FEATURE_BIAS), 0, features);
    g_auto(Affine) unit =
        affine_new(bayes_tensor(model, TENSOR_UNIT_MEAN), bayes_tensor(model, TENSOR_UNIT_BIAS), 0, units);
    const ModelTensor *means = bayes_tensor(model, TENSOR_ODDS_MEAN);
    g_autofree float *pairs = g_new0(float, 2 * (size_t)units);
    for (size_t i = 0; i < units; i++)
        pairs[2 * i] = means->values[i];
    g_auto(Affine) odds = affine_new(
        &(ModelTensor){.name = means->name, .rows = units, .columns = 2, .values = pairs}, NULL, 0, 2);
    odds.biases[0] = bayes_tensor(model, TENSOR_ODDS_BIAS)->values[0];
    feature.rectifies = unit.rectifies = true;
    affine_follow_norm(&feature, &model->tensors[TENSOR_FINAL_GAIN]);
    affine_follow(&unit, &feature);
    affine_follow(&odds, &unit);
    unsigned narrow = lowering->normalised, wide = lowering->wide;
    int fraction =
        add_linear(lowering, &feature, (GraphStep){.flags = STEP_ONE_ROW, .source = narrow, .target = wide},
                   UNIT_FRACTION, 1);
    fraction = add_linear(lowering, &unit,
                          (GraphStep){.flags = STEP_ONE_ROW, .source = wide, .target = narrow}, fraction, 1);
    fraction = add_linear(lowering, &odds,
                          (GraphStep){.flags = STEP_ONE_ROW | STEP_WIDENS, .source = narrow, .target = wide},
                          fraction, 1);
    lowering->graph->first_word = WORD_PARALLEL;
    lowering->graph->score_fraction = (unsigned)fraction;
}

/* Without Bayesian layers, a vote needs the scores of all words. */
static void add_output(Lowering *lowering)
{
    const ModelTensor *tensors = lowering->model->tensors, *embedding = &tensors[TENSOR_EMBEDDING];
    g_autofree float *transposed = g_new(float, tensor_size(embedding));
    for (size_t i = 0; i < tensor_size(embedding); i++)
        transposed[i % embedding->columns * embedding->rows + i / embedding->columns] = embedding->values[i];
    g_auto(Affine) output = affine_new(
        &(ModelTensor){
            .name = "output", .rows = embedding->columns, .columns = embedding->rows, .values = transposed},
        &tensors[TENSOR_OUTPUT_BIAS], 0, embedding->rows);
    affine_follow_norm(&output, &tensors[TENSOR_FINAL_GAIN]);
    lowering->graph->score_fraction = (unsigned)add_linear(lowering, &output,
                                                           (GraphStep){.flags = STEP_ONE_ROW | STEP_WIDENS,
                                                                       .source = lowering->normalised,
                                                                       .target = lowering->wide},
                                                           UNIT_FRACTION, 1);
}

/* Attention gives a mean of values, so their bounds hold for it. Its scores come out as powers of two. */
static void add_parts(Lowering *lowering, unsigned layer)
{
    const Settings *settings = &lowering->model->settings;
    const ModelTensor *tensors = layer_tensor(lowering->model, layer, 0);
    Affine parts[PARTS];
    for (unsigned i = PART_QUERY; i <= PART_VALUE; i++) {
        parts[i] =
            affine_new(&tensors[TENSOR_QKV], &tensors[TENSOR_QKV_BIAS], i * settings->width, settings->width);
        if (i == PART_QUERY)
            affine_scale(&parts[i], 1 / (G_LN2 * sqrt((double)settings->width / settings->heads)));
        affine_follow_norm(&parts[i], &tensors[TENSOR_ATTENTION_GAIN]);
    }
    parts[PART_MERGE] = affine_new(&tensors[TENSOR_MERGE], NULL, 0, settings->width);
    affine_follow(&parts[PART_MERGE], &parts[PART_VALUE]);
    parts[PART_EXPAND] =
        affine_new(&tensors[TENSOR_EXPAND], &tensors[TENSOR_EXPAND_BIAS], 0, settings->hidden);
    parts[PART_EXPAND].rectifies = true;
    affine_follow_norm(&parts[PART_EXPAND], &tensors[TENSOR_FEED_GAIN]);
    parts[PART_CONTRACT] = affine_new(&tensors[TENSOR_CONTRACT], NULL, 0, settings->width);
    affine_follow(&parts[PART_CONTRACT], &parts[PART_EXPAND]);
    g_array_append_vals(lowering->parts, parts, PARTS);
}

/* The residual rows have one format, in which the embedding and all that the layers add must fit. */
static void add_embedding(Lowering *lowering)
{
    Graph *graph = lowering->graph;
    const ModelTensor *embedding = &lowering->model->tensors[TENSOR_EMBEDDING];
    double largest = 0;
    for (size_t i = 0; i < tensor_size(embedding); i++)
        largest = MAX(largest, fabsf(embedding->values[i]));
    int own = fraction_for(lowering, embedding->name, largest, EMBEDDING_BITS), fraction = own;
    for (unsigned i = 0; i < lowering->parts->len; i++) {
        const Affine *part = &g_array_index(lowering->parts, Affine, i);
        bool is_added = i % PARTS == PART_MERGE || i % PARTS == PART_CONTRACT;
        fraction_for(lowering, part->name, affine_reach(part), is_added ? WIDE_BITS : NARROW_BITS);
        largest += is_added ? affine_reach(part) : 0;
        fraction = fraction_for(lowering, part->name, largest, WIDE_BITS);
    }
    own = MIN(own, fraction);
    lowering->residual_fraction = fraction;
    graph->embedding_shift = (unsigned)(fraction - own);
    graph->embedding = g_new0(int16_t, tensor_size(embedding));
    for (size_t i = 0; !lowering->error && i < tensor_size(embedding); i++)
        graph->embedding[i] = (int16_t)lround(ldexp(embedding->values[i], own));
    graph->epsilon = MAX(llround(ldexp((double)NORM_EPSILON * graph->settings.width, 2 * fraction)), 1);
}

static void add_tables(Graph *graph)
{
    size_t half = graph->settings.width / graph->settings.heads / 2;
    graph->turns = g_new(int16_t, 2 * half * graph->settings.window);
    for (size_t position = 0; position < graph->settings.window; position++) {
        for (size_t i = 0; i < half; i++) {
            double angle = (double)position * pow(ROTARY_BASE, -(double)i / (double)half);
            graph->turns[2 * (position * half + i)] = (int16_t)lround(ldexp(cos(angle), TURN_FRACTION));
            graph->turns[2 * (position * half + i) + 1] = (int16_t)lround(ldexp(sin(angle), TURN_FRACTION));
        }
    }
    for (int i = 0; i < POWERS; i++)
        graph->powers[i] = (int32_t)lround(ldexp(exp2(-i / (double)POWERS), UNIT_FRACTION));
}

static size_t in_whole_lines(size_t size)
{
    return (size + MOST_LANES - 1) / MOST_LANES * MOST_LANES;
}

static void lay_out_memory(Lowering *lowering)
{
    Graph *graph = lowering->graph;
    const Settings *settings = &graph->settings;
    size_t rows = in_whole_lines((size_t)settings->window * settings->width);
    size_t wide = rows + MAX(rows, in_whole_lines(settings->features));
    size_t size = wide + in_whole_lines(MAX(MAX(3 * rows, (size_t)settings->window * settings->hidden),
                                            settings->features > 0 ? settings->features : graph->words));
    if (size >= ROOM)
        refuse(lowering, "layers.0", "its rows take %zu words of memory, and there is room for %d", size,
               ROOM - 1);
    if (graph->words > G_MAXUINT16 || (size_t)graph->words * settings->width >= ROOM)
        refuse(lowering, "embedding", "a vocabulary of %u words is too large", graph->words);
    lowering->normalised = (unsigned)rows;
    lowering->wide = (unsigned)wide;
    graph->keys = (unsigned)(wide + rows);
    graph->values = (unsigned)(wide + 2 * rows);
    graph->memory_size = (unsigned)size;
}

static void step_clear(void *step)
{
    g_free(((GraphStep *)step)->name);
}

Graph *graph_new(const Model *model, GError **error)
{
    g_autoptr(Graph) graph = g_new(Graph, 1);
    *graph = (Graph){.settings = model->settings,
                     .words = model->vocabulary->len,
                     .steps = g_array_new(FALSE, FALSE, sizeof(GraphStep)),
                     .weights = g_array_new(FALSE, FALSE, sizeof(int8_t)),
                     .columns = g_array_new(FALSE, FALSE, sizeof(GraphColumn))};
    g_array_set_clear_func(graph->steps, step_clear);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Affine));
    g_array_set_clear_func(parts, (GDestroyNotify)affine_clear);
    Lowering lowering = {.model = model, .graph = graph, .parts = parts};
    if (model->settings.binary)
        refuse(
            &lowering, layer_tensor(model, 0, TENSOR_QKV)->name,
            "its inputs are single bits, for which the graph has no operator; use a float or an 8-bit model");
    lay_out_memory(&lowering);
    for (unsigned layer = 0; !lowering.error && layer < model->settings.layers; layer++)
        add_parts(&lowering, layer);
    add_embedding(&lowering);
    for (unsigned layer = 0; !lowering.error && layer < model->settings.layers; layer++)
        add_layer(&lowering, layer);
    add_norm(&lowering, &model->tensors[TENSOR_FINAL_GAIN], true);
    (model->settings.features > 0 ? add_bayes : add_output)(&lowering);
    if (lowering.error) {
        g_propagate_error(error, lowering.error);
        return NULL;
    }
    add_tables(graph);
    return g_steal_pointer(&graph);
}

void graph_free(Graph *graph)
{
    g_array_unref(graph->steps);
    g_array_unref(graph->weights);
    g_array_unref(graph->columns);
    g_free(graph->embedding);
    g_free(graph->turns);
    g_free(graph);
}
