/* The parallelism of the operators, and the time that follows from it. */
#include "mlm/hardware/accelerator.h"

#include <string.h>

/* Cycles: of a square root, of a reciprocal, and from the end of one step to the beginning of the next. */
enum { ROOT_CYCLES = 30, RECIPROCAL_CYCLES = 20, STEP_CYCLES = 2 };

const char *const operator_names[OPERATORS] = {"embed", "norm", "linear", "rotate", "attention"};

static bool parse_item(Lanes *lanes, bool *is_named, char *item, GError **error)
{
    char *equals = strchr(item, '=');
    guint64 count = 0;
    unsigned which = 0;
    if (equals)
        *equals = '\0';
    while (which < OPERATORS && !g_str_equal(item, operator_names[which]))
        which++;
    if (equals && which == OPERATORS) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "--lanes: there is no operator `%s`; they are embed, norm, linear, rotate and attention",
                    item);
        return false;
    }
    const char *number = equals ? equals + 1 : item;
    if (!g_ascii_string_to_unsigned(number, 10, 1, MOST_LANES, &count, NULL) || (count & (count - 1)) != 0) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "--lanes: `%s` is not a power of two from 1 to %d", number, MOST_LANES);
        return false;
    }
    for (unsigned i = 0; i < OPERATORS; i++) {
        lanes->of[i] = (equals ? i == which : !is_named[i]) ? (unsigned)count : lanes->of[i];
        is_named[i] |= equals && i == which;
    }
    return true;
}

bool lanes_parse(Lanes *lanes, const char *text, GError **error)
{
    bool is_named[OPERATORS] = {0};
    g_autofree char *whole = g_strconcat("1,", text ? text : "1", NULL);
    g_auto(GStrv) items = g_strsplit(whole, ",", -1);
    for (char **item = items; *item; item++)
        if (!parse_item(lanes, is_named, *item, error))
            return false;
    return true;
}

static bool divide(const Lanes *lanes, GraphOperator operation, const char *name, unsigned size,
                   GError **error)
{
    static const char *const parts[OPERATORS] = {"channels", "channels", "inputs",
                                                 "pairs of channels in a head", "channels in a head"};
    if (size % lanes->of[operation] == 0)
        return true;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s has %u %s, which do not split into %u lanes; %s=%u would fit", name, size,
                parts[operation], lanes->of[operation], operator_names[operation], size & -size);
    return false;
}

bool lanes_fit(const Lanes *lanes, const Graph *graph, GError **error)
{
    unsigned head_width = graph->settings.width / graph->settings.heads;
    bool fits = divide(lanes, OPERATOR_EMBED, "embedding", graph->settings.width, error);
    for (unsigned i = 0; fits && i < graph->steps->len; i++) {
        const GraphStep *step = graph_step(graph, i);
        fits = divide(lanes, step->operation, step->name,
                      step->operation == OPERATOR_ROTATE      ? head_width / 2
                      : step->operation == OPERATOR_ATTENTION ? head_width
                                                              : step->inner,
                      error);
    }
    return fits;
}

/* The small numbers are the cycles in which a pipeline empties. */
static uint64_t step_cycles(const Lanes *lanes, const Graph *graph, const GraphStep *step, uint64_t tokens)
{
    uint64_t rows = step->flags & STEP_ONE_ROW ? 1 : tokens,
             groups = step->inner / lanes->of[step->operation];
    switch (step->operation) {
    case OPERATOR_NORM:
        return rows * (2 * groups + ROOT_CYCLES + RECIPROCAL_CYCLES + 2);
    case OPERATOR_LINEAR:
        return rows * step->columns * (groups + ((step->flags & STEP_ACCUMULATES) != 0)) + 3;
    case OPERATOR_ROTATE:
        return rows * groups + 3;
    default:
        return rows * (groups * (2 * tokens + 1) + graph->settings.heads * (tokens + RECIPROCAL_CYCLES + 6));
    }
}

uint64_t cycles_for(const Lanes *lanes, const Graph *graph, unsigned tokens)
{
    uint64_t cycles = (uint64_t)tokens * (graph->settings.width / lanes->of[OPERATOR_EMBED] + 2) +
                      2 * (uint64_t)graph_last(graph)->columns;
    for (unsigned i = 0; i < graph->steps->len; i++)
        cycles += step_cycles(lanes, graph, graph_step(graph, i), tokens) + STEP_CYCLES;
    return cycles;
}
