/* The integer graph in software. Each operator has a Verilog module of its name. */
#include "mlm/integer/graph.h"

#include <math.h>

typedef struct {
    const Graph *graph;
    int32_t *memory;
    unsigned count, label;
} Pass;

static int64_t rounded(int64_t value, unsigned shift)
{
    return (value + ((int64_t)1 << shift >> 1)) >> shift;
}

static int32_t saturated(int64_t value, unsigned bits)
{
    int64_t highest = ((int64_t)1 << (bits - 1)) - 1;
    return (int32_t)CLAMP(value, -highest - 1, highest);
}

/* rounded(x * factor, shift) is x / value, with UNIT_FRACTION bits behind the point. */
typedef struct {
    int64_t factor;
    unsigned shift;
} Reciprocal;

static Reciprocal reciprocal(int64_t value)
{
    unsigned length = g_bit_storage((gulong)value);
    return (Reciprocal){((int64_t)1 << (length + UNIT_FRACTION)) / MAX(value, 1), length};
}

/* Rows get the length 1. */
static void norm(const Pass *pass, const int32_t *source, int32_t *target)
{
    int64_t squares = pass->graph->epsilon;
    for (size_t i = 0; i < pass->graph->settings.width; i++)
        squares += (int64_t)source[i] * source[i];
    int64_t root = (int64_t)sqrt((double)squares) + 1;
    while (root * root > squares)
        root--;
    Reciprocal share = reciprocal(root);
    for (size_t i = 0; i < pass->graph->settings.width; i++)
        target[i] = (int32_t)rounded(source[i] * share.factor, share.shift);
}

/* So many products fit a 32-bit sum. */
enum { SHORT_SUM = 1 << (32 - NARROW_BITS - WEIGHT_BITS) };

static void linear(const Pass *pass, const GraphStep *step, const int32_t *source, int32_t *target)
{
    const int8_t *weights = &g_array_index(pass->graph->weights, int8_t, step->first_weight);
    for (size_t j = 0; j < step->columns; j++, weights += step->inner) {
        GraphColumn column = g_array_index(pass->graph->columns, GraphColumn, step->first_column + j);
        int64_t sum = 0;
        for (size_t first = 0; first < step->inner; first += SHORT_SUM) {
            int32_t part = 0;
            for (size_t i = first; i < MIN(first + SHORT_SUM, step->inner); i++)
                part += source[i] * weights[i];
            sum += part;
        }
        int64_t value = rounded(sum * column.factor, step->shift) + column.bias +
                        (step->flags & STEP_ACCUMULATES ? target[j] : 0);
        target[j] = saturated(step->flags & STEP_RECTIFIES ? MAX(value, 0) : value,
                              step->flags & STEP_WIDENS ? WIDE_BITS : NARROW_BITS);
    }
}

static void rotate(const Pass *pass, int32_t *row, size_t position)
{
    const Settings *settings = &pass->graph->settings;
    size_t half = settings->width / settings->heads / 2;
    for (size_t first = 0; first < settings->width; first += 2 * half) {
        for (size_t i = 0; i < half; i++) {
            const int16_t *turn = &pass->graph->turns[2 * (position * half + i)];
            int64_t low = row[first + i], high = row[first + half + i];
            row[first + i] = saturated(rounded(low * turn[0] - high * turn[1], TURN_FRACTION), NARROW_BITS);
            row[first + half + i] =
                saturated(rounded(low * turn[1] + high * turn[0], TURN_FRACTION), NARROW_BITS);
        }
    }
}

static int64_t power_below(const Graph *graph, int64_t distance)
{
    return distance / POWERS > UNIT_FRACTION ? 0 : graph->powers[distance % POWERS] >> distance / POWERS;
}

static void attention(const Pass *pass, const GraphStep *step, const int32_t *query, int32_t *target)
{
    const Graph *graph = pass->graph;
    size_t width = graph->settings.width, head_width = width / graph->settings.heads;
    const int32_t *keys = &pass->memory[graph->keys], *values = &pass->memory[graph->values];
    g_autofree int64_t *scores = g_new0(int64_t, pass->count);
    for (size_t first = 0; first < width; first += head_width) {
        int64_t highest = G_MININT64, total = 0;
        for (size_t key = 0; key < pass->count; key++) {
            int64_t sum = 0;
            for (size_t i = first; i < first + head_width; i++)
                sum += (int64_t)query[i] * keys[key * width + i];
            scores[key] = sum >> step->shift;
            highest = MAX(highest, scores[key]);
        }
        for (size_t key = 0; key < pass->count; key++) {
            scores[key] = power_below(graph, highest - scores[key]);
            total += scores[key];
        }
        Reciprocal share = reciprocal(total);
        for (size_t key = 0; key < pass->count; key++)
            scores[key] = rounded(scores[key] * share.factor, share.shift);
        for (size_t i = first; i < first + head_width; i++) {
            int64_t sum = 0;
            for (size_t key = 0; key < pass->count; key++)
                sum += scores[key] * values[key * width + i];
            target[i] = saturated(rounded(sum, UNIT_FRACTION), NARROW_BITS);
        }
    }
}

static void run_step(const Pass *pass, const GraphStep *step)
{
    for (size_t row = 0; row < (step->flags & STEP_ONE_ROW ? 1 : pass->count); row++) {
        int32_t *source = &pass->memory[step->source +
                                        (step->flags & STEP_FROM_LABEL ? pass->label : row) * step->inner],
                *target = &pass->memory[step->target +
                                        (step->flags & STEP_TO_LABEL ? pass->label : row) * step->columns];
        if (step->operation == OPERATOR_NORM)
            norm(pass, source, target);
        else if (step->operation == OPERATOR_LINEAR)
            linear(pass, step, source, target);
        else if (step->operation == OPERATOR_ROTATE)
            rotate(pass, source, step->flags & STEP_ONE_ROW ? pass->label : row);
        else
            attention(pass, step, source, target);
    }
}

int32_t *graph_run(const Graph *graph, const int *ids, unsigned count, unsigned label)
{
    size_t width = graph->settings.width;
    g_autofree int32_t *memory = g_new0(int32_t, graph->memory_size);
    for (size_t i = 0; i < count * width; i++)
        memory[i] =
            graph->embedding[(size_t)ids[i / width] * width + i % width] * (1 << graph->embedding_shift);
    for (unsigned i = 0; i < graph->steps->len; i++)
        run_step(&(Pass){graph, memory, count, label}, graph_step(graph, i));
    return g_memdup2(&memory[graph_last(graph)->target], graph_last(graph)->columns * sizeof *memory);
}
