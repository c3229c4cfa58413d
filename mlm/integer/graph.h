/* A model as a list of steps on whole numbers. graph.c runs it, and the Verilog of hardware/ gives the same
 * bits.
 *
 * All values lie in one memory, in rows of tokens. Each buffer has a fixed number of bits behind the point,
 * chosen so that no input can overflow it. */
#ifndef MLM_INTEGER_GRAPH_H
#define MLM_INTEGER_GRAPH_H

#include "mlm/model/model.h"

enum {
    WIDE_BITS = 24,   /* of the residual rows and the scores */
    NARROW_BITS = 18, /* of all other values */
    EMBEDDING_BITS = 16,
    WEIGHT_BITS = 8,
    FACTOR_BITS = 16,
    ADDRESS_BITS = 24,
    SHIFT_BITS = 6,
    TURN_BITS = 16,
    TURN_FRACTION = 14,
    UNIT_FRACTION = 16, /* of normalised rows, and of attention's weights */
    POWER_FRACTION = 6, /* of attention's scores, which are powers of two */
    POWERS = 1 << POWER_FRACTION,
    MOST_LANES = 64,
};

typedef enum {
    OPERATOR_EMBED, /* it runs as the tokens come in, and so is no step */
    OPERATOR_NORM,
    OPERATOR_LINEAR,
    OPERATOR_ROTATE,
    OPERATOR_ATTENTION,
    OPERATORS
} GraphOperator;

typedef enum {
    STEP_ONE_ROW = 1,      /* only the label's row matters, and it is kept in the first row of a buffer */
    STEP_FROM_LABEL = 2,   /* but the source has it in its own place */
    STEP_TO_LABEL = 4,     /* and so has the target */
    STEP_RECTIFIES = 8,    /* ReLU */
    STEP_ACCUMULATES = 16, /* it adds to its target */
    STEP_WIDENS = 32,      /* its results have WIDE_BITS */
    STEP_FLAG_BITS = 6,
} StepFlag;

typedef struct {
    char *name; /* of its layer */
    GraphOperator operation;
    unsigned flags;
    unsigned source, target; /* addresses */
    unsigned inner, columns; /* the lengths of their rows */
    unsigned shift;
    unsigned first_weight, first_column;
} GraphStep;

/* A linear step's result is the sum of products times the factor, shifted, plus the bias. */
typedef struct {
    int32_t factor, bias;
} GraphColumn;

typedef struct {
    Settings settings;
    unsigned words;     /* in the vocabulary */
    GArray *steps;      /* GraphStep */
    GArray *weights;    /* int8_t, a column after the other */
    GArray *columns;    /* GraphColumn */
    int16_t *embedding; /* (words, width) */
    unsigned embedding_shift;
    int16_t *turns; /* (window, head width / 2, 2): cosine and sine */
    int32_t powers[POWERS];
    int64_t epsilon;                    /* what a norm adds to its sum of squares */
    unsigned keys, values, memory_size; /* the residual rows begin at address 0 */
    /* The last step's results are the scores of the words from this one on. */
    unsigned first_word, score_fraction;
} Graph;

static inline const GraphStep *graph_step(const Graph *graph, unsigned at)
{
    return &g_array_index(graph->steps, GraphStep, at);
}

static inline const GraphStep *graph_last(const Graph *graph)
{
    return graph_step(graph, graph->steps->len - 1);
}

/* quantise.c: an error names the layer. */
Graph *graph_new(const Model *model, GError **error);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/* graph.c: as many scores as the last step has columns. */
int32_t *graph_run(const Graph *graph, const int *ids, unsigned count, unsigned label);

#endif
