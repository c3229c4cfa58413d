/* Subscripts that are not affine. */
#include <stddef.h>

void three_dimensions(int l, int m, int n, double *a)
{
    for (int i = 0; i < l; i++)         /* expect: parallel */
        for (int j = 0; j < m; j++)     /* expect: parallel */
            for (int k = 0; k < n; k++) /* expect: parallel */
                a[(i * m + j) * n + k] += 1;
}

void padded(int m, int n, double *a)
{
    for (int i = 1; i <= m; i++) /* expect: parallel */
        for (int j = 1; j <= n; j++)
            a[i * (n + 2) + j] = a[i * (n + 2) + j - 1];
}

void leading_dimension(int m, int n, int pitch, double *a)
{
    for (int i = 0; i < m; i++) /* expect: conditional pitch >= n */
        for (int j = 0; j < n; j++)
            a[i * pitch + j] = 0;
}

void previous_row(int m, int n, double *a)
{
    for (int i = 1; i < m; i++) /* expect: sequential flow-dependence */
        for (int j = 0; j < n; j++)
            a[i * n + j] = a[(i - 1) * n + j];
}

void variable_length(int m, int n, double a[m][n])
{
    for (int i = 0; i < m; i++) /* expect: parallel */
        for (int j = 1; j < n; j++)
            a[i][j] = a[i][j - 1];
}

/* a[i][-1] is undefined, and in practice the end of the row before. */
void out_of_bounds(double a[9][9])
{
    for (int i = 1; i < 9; i++) /* expect: sequential flow-dependence */
        for (int j = 0; j < 9; j++)
            a[i][j] = a[i][j - 1];
}

void unsigned_sizes(unsigned m, unsigned n, size_t rows, size_t columns, double *a)
{
    for (unsigned i = 0; i < m; i++) /* expect: conditional does not wrap around */
        for (unsigned j = 0; j < n; j++)
            a[i * n + j] = 0;
    for (size_t i = 0; i < rows; i++) /* expect: parallel */
        for (size_t j = 0; j < columns; j++)
            a[i * columns + j] = 0;
}

void sparse_rows(int n, const int *starts, const int *columns, const double *v, const double *x,
                 double *restrict y)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int k = starts[i]; k < starts[i + 1]; k++)
            y[i] += v[k] * x[columns[k]];
}

void long_shift(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: sequential i=8 reads a[8], which i=0 wrote */
        a[i + 8] = a[i];
}

void rows_by_pointer(int n, double **a)
{
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        a[i + 1][0] = a[i][0];
    for (int j = 0; j < n; j++) /* expect: conditional the rows of a do not overlap */
        for (int i = 1; i < n; i++)
            a[i][j] = a[i - 1][j];
}

void compressed_rows(int n, const int *restrict starts, const int *restrict ends, double *restrict v)
{
    for (int i = 0; i < n; i++) /* expect: conditional the entries of starts never decrease */
        for (int k = starts[i]; k < starts[i + 1]; k++)
            v[k] *= 2;
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        for (int k = starts[i]; k <= starts[i + 1]; k++)
            v[k] = 2 * v[k] + 1;
    for (int i = 0; i < n; i++) /* expect: sequential output-dependence */
        for (int k = starts[i]; k < ends[i]; k++)
            v[k] = i;
}

#define BYTE(words, at) (*(unsigned char *)((size_t)((unsigned char *)(words) + (at)) ^ 3))

void swapped_bytes(int n, unsigned *line)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        BYTE(line, i) += 1;
    for (int i = 0; i < n; i++) /* expect: sequential which i= */
        BYTE(line, i) = ((unsigned char *)line)[i];
}

void padded_blocks(int count, int size, int m, int n, double *a)
{
    for (int b = 0; b < count; b++) /* expect: conditional size >= m * n */
        for (int i = 0; i < m; i++)
            for (int j = 0; j < n; j++)
                a[b * size + i * n + j] = 0;
}
