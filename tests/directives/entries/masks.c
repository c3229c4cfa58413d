/* A mask that says which iteration fills a place is like an index array. */
#include <stdbool.h>

void chooses_owner(double *restrict y, const double *x, const bool *mask, int n)
{
#pragma omp parallel for
    for (int k = 0; k < 6; k++) /* expect: unproven */
        for (int i = 0; i < n; i++)
            if (mask[k * n + i])
                y[i] = x[k * n + i];
#pragma omp parallel for collapse(2)
    for (int k = 0; k < 6; k++) /* expect: unproven */
        for (int i = 0; i < n; i++) {
            if (!mask[k * n + i])
                continue;
            y[i] = k;
        }
}

/* With a stride of 0, all would read one entry. */
void strided_mask(double *restrict y, const bool *mask, long n, long stride)
{
#pragma omp parallel for
    for (long k = 0; k < 6; k++) /* expect: unproven */
        for (long i = 0; i < n; i++)
            if (mask[k * stride + i])
                y[i] = (double)k;
}

void expects_several(double *restrict y, const double *x, const bool *mask, int n)
{
#pragma omp parallel for
    for (int k = 0; k < 6; k++) /* expect: race */
        for (int i = 0; i < n; i++)
            if (mask[k * n + i])
                y[i] += x[k];
#pragma omp parallel for
    for (int k = 0; k < 6; k++) /* expect: race */
        for (int i = 0; i < n; i++)
            if (mask[k * n + i])
                y[i] = 1;
}

void chooses_no_owner(double *restrict y, const double *x, const bool *mask, int n)
{
#pragma omp parallel for
    for (int k = 0; k < 6; k++) /* expect: race */
        for (int i = 0; i < n; i++)
            if (mask[i])
                y[i] = x[k];
#pragma omp parallel for
    for (int k = 0; k < 6; k++) /* expect: race */
        for (int i = 0; i < n; i++)
            if (mask[k])
                y[i] = x[k];
#pragma omp parallel for
    for (int k = 0; k < 6; k++) /* expect: race */
        for (int l = 0; l < 4; l++)
            for (int i = 0; i < n; i++)
                if (mask[l * n + i])
                    y[i] = x[k];
}

void fill_missing(double *restrict blocks, const int *restrict counts, int rows, int width)
{
#pragma omp parallel for
    for (int row = 0; row < rows; row++) /* expect: conditional the entries of counts lie in 0..width */
        for (int at = 0; at < counts[row]; at++)
            if (blocks[row * width + at] == 0)
                blocks[row * width + at] = row + 1;
}
