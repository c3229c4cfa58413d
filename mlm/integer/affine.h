/* A linear layer on its way into the graph, with bounds on its results that hold for every input. */
#ifndef MLM_INTEGER_AFFINE_H
#define MLM_INTEGER_AFFINE_H

#include "mlm/integer/graph.h"

typedef struct {
    char *name;
    unsigned rows, columns;
    double *weights; /* (columns, rows) */
    double *biases, *lows, *highs;
    bool rectifies;
} Affine;

/* Some columns of a matrix and of its bias, which may be NULL. */
Affine affine_new(const ModelTensor *matrix, const ModelTensor *bias, unsigned first, unsigned columns);
void affine_clear(Affine *affine);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Affine, affine_clear)

void affine_scale(Affine *affine, double factor);
/* These two set the bounds. Its input is a row of length 1, for which it takes over the norm's gain, */
void affine_follow_norm(Affine *affine, const ModelTensor *gain);
/* or lies within the bounds of another's results. */
void affine_follow(Affine *affine, const Affine *before);
double affine_reach(const Affine *affine); /* the farthest of its bounds from 0 */

/* Adds its weights, rounded, to the graph, and completes its step. */
void affine_round(const Affine *affine, int input_fraction, int result_fraction, Graph *graph,
                  GraphStep *step);

#endif
