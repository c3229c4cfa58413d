#include "mlm/integer/affine.h"

#include <math.h>

Affine affine_new(const ModelTensor *matrix, const ModelTensor *bias, unsigned first, unsigned columns)
{
    size_t rows = matrix->rows;
    Affine affine = {g_strdup(matrix->name),
                     matrix->rows,
                     columns,
                     g_new0(double, rows *columns),
                     g_new0(double, columns),
                     g_new0(double, columns),
                     g_new0(double, columns),
                     false};
    for (size_t j = 0; j < columns; j++) {
        affine.biases[j] = bias ? bias->values[first + j] : 0;
        for (size_t i = 0; i < rows; i++)
            affine.weights[j * rows + i] = matrix->values[i * matrix->columns + first + j];
    }
    return affine;
}

void affine_clear(Affine *affine)
{
    g_free(affine->name);
    g_free(affine->weights);
    g_free(affine->biases);
    g_free(affine->lows);
    g_free(affine->highs);
}

static double *column_of(const Affine *affine, size_t column)
{
    return &affine->weights[column * affine->rows];
}

void affine_scale(Affine *affine, double factor)
{
    for (size_t j = 0; j < affine->columns; j++) {
        affine->biases[j] *= factor;
        for (size_t i = 0; i < affine->rows; i++)
            column_of(affine, j)[i] *= factor;
    }
}

static void set_bounds(Affine *affine, size_t column, double low, double high)
{
    double least = affine->rectifies ? 0 : -INFINITY;
    affine->lows[column] = MAX(affine->biases[column] + low, least);
    affine->highs[column] = MAX(affine->biases[column] + high, least);
}

/* By Cauchy and Schwarz, a product is at most as large as its column is long. */
void affine_follow_norm(Affine *affine, const ModelTensor *gain)
{
    for (size_t j = 0; j < affine->columns; j++) {
        double squares = 0, *weights = column_of(affine, j);
        for (size_t i = 0; i < affine->rows; i++) {
            weights[i] *= gain->values[i] * sqrt(affine->rows);
            squares += weights[i] * weights[i];
        }
        set_bounds(affine, j, -sqrt(squares), sqrt(squares));
    }
}

void affine_follow(Affine *affine, const Affine *before)
{
    for (size_t j = 0; j < affine->columns; j++) {
        double low = 0, high = 0;
        for (size_t i = 0; i < affine->rows; i++) {
            double a = column_of(affine, j)[i] * before->lows[i],
                   b = column_of(affine, j)[i] * before->highs[i];
            low += MIN(a, b);
            high += MAX(a, b);
        }
        set_bounds(affine, j, low, high);
    }
}

/* A bias is stored in the format of the results, even if ReLU cuts them off. */
double affine_reach(const Affine *affine)
{
    double reach = 0;
    for (size_t j = 0; j < affine->columns; j++)
        reach = MAX(MAX(reach, fabs(affine->biases[j])), MAX(-affine->lows[j], affine->highs[j]));
    return reach;
}

/* The weight that counts as 1. */
static double unit_of(const Affine *affine, size_t column)
{
    double largest = 0;
    for (size_t i = 0; i < affine->rows; i++)
        largest = MAX(largest, fabs(column_of(affine, column)[i]));
    return largest / G_MAXINT8;
}

void affine_round(const Affine *affine, int input_fraction, int result_fraction, Graph *graph,
                  GraphStep *step)
{
    enum { MOST_SHIFT = 60, MOST_FACTOR = (1 << FACTOR_BITS) - 1 };
    double largest = 0;
    for (size_t j = 0; j < affine->columns; j++)
        largest = MAX(largest, unit_of(affine, j));
    int shift = MOST_SHIFT;
    while (shift > 0 && ldexp(largest, shift + result_fraction - input_fraction) > (double)MOST_FACTOR)
        shift--;
    step->inner = affine->rows;
    step->columns = affine->columns;
    step->shift = (unsigned)shift;
    step->first_weight = graph->weights->len;
    step->first_column = graph->columns->len;
    step->flags |= affine->rectifies ? STEP_RECTIFIES : 0;
    for (size_t j = 0; j < affine->columns; j++) {
        double unit = unit_of(affine, j), factor = ldexp(unit, shift + result_fraction - input_fraction);
        GraphColumn column = {(int32_t)lround(fmin(factor, MOST_FACTOR)),
                              (int32_t)lround(ldexp(affine->biases[j], result_fraction))};
        g_array_append_val(graph->columns, column);
        for (size_t i = 0; i < affine->rows; i++)
            g_array_append_vals(graph->weights,
                                &(int8_t){(int8_t)(unit > 0 ? lround(column_of(affine, j)[i] / unit) : 0)},
                                1);
    }
}
