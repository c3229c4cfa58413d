#include <stdlib.h>

void rows(int n, int ld, const int *ptr, const int *col, const double *v, double *out)
{
    for (int i = 0; i < n; i++) /* expect: conditional the entries of col lie in 0..ld - 1 */
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            out[i * ld + col[j]] += v[j];
    for (int i = 0; i < n; i++) /* expect: conditional the entries of col lie in 1..ld */
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            out[i * ld + col[j] - 1] += v[j];
    for (int i = n; i-- > 0;)
        out[i] = 0;
    for (int i = 0; i < n; i++) /* expect: conditional the values of j - ptr[i] lie in 0..ld - 1 */
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            out[i * ld + j - ptr[i]] = v[j];
    for (int i = 0; i < n; i++) /* expect: conditional the entries of col lie in 0..7 */
        out[8 * i + col[i]] += 1;
    for (int i = 0; i < n; i++) { /* expect: conditional the entries of col lie in 0..ld / 2 - 1 */
        out[i * ld + 2 * col[i]] += 1;
        out[i * ld + 2 * col[i] + 1] += 1;
    }
}

void shifted(int n, int ld, int low, const int *col, double *out)
{
    for (int i = 0; i < n; i++) /* expect: conditional the entries of col lie in low.. */
        out[i * ld + col[i] - low] += 1;
    for (int i = 0; i < n; i++) { /* expect: conditional the entries of col lie in -1..ld - 2 */
        for (int k = 0; k < ld; k++)
            out[i * ld + k] = 0;
        out[i * ld + col[i] + 1] += 1;
    }
}

void two_levels(int n, int na, int nb, int stride, const int *a, const int *b, double *p)
{
    for (int i = 0; i < n; i++) /* expect: conditional the entries of a lie in 0..na - 1 */
        for (int k = 0; k < 9; k++)
            for (int l = 0; l < 9; l++)
                p[i * na * nb + a[k] * nb + b[l]] += 1;
    for (int i = 0; i < n; i++) /* expect: conditional lie in 0..stride - 1 */
        for (int k = 0; k < 9; k++)
            for (int l = 0; l < 9; l++)
                p[i * stride + a[k] * nb + b[l]] += 1;
    for (int i = 0; i < n; i++) /* expect: conditional the values of a[3 * k + 1] lie in 0..na - 1 */
        for (int k = 0; k < 9; k++)
            p[i * na + a[3 * k + 1]] += 1;
}

void with_condition(int n, int m, int na, int nb, const int *a, double *p)
{
    for (int i = 0; i < n; i++) /* expect: conditional nb >= m */
        for (int k = 0; k < m; k++)
            p[(i * na + a[i]) * nb + k] += 1;
}

void other_types(size_t n, size_t ld, unsigned w, const size_t *far, const unsigned *near, const float *x,
                 float *out)
{
    for (size_t i = 0; i < n; i++) /* expect: conditional the entries of far lie in 0..ld - 1 */
        out[i * ld + far[i]] += 1;
    for (unsigned i = 0; i < w; i++) /* expect: conditional does not wrap around */
        out[i * w + near[i]] += 1;
    for (int i = 0; i < 100; i++) { /* expect: conditional the values of bin lie in 0..15 */
        int bin = (int)(x[i] * 16);
        out[i * 16 + bin] += 1;
    }
}

void no_row(int n, int ld, const int *col, double *out)
{
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        out[i + col[i]] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        out[i * ld + col[i] * ld] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        out[i / 2 * ld + col[i]] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to lie in */
        for (int k = 0; k < ld; k++)
            out[i * ld + col[i] + k] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        out[i * ld + col[i]] = out[(i + 1) * ld + col[i]];
}

void own_range(int n, int ld, const int *col, const unsigned char *pixel, int *out)
{
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        out[i * ld + col[i] % (2 * ld)] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        out[i * 8 + (col[i] & 15)] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to lie in 0..254 */
        out[i * 255 + pixel[i]] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to lie in */
        if (col[i] >= 0 && col[i] <= ld)
            out[i * ld + col[i]] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown */
        if (col[i] < 0)
            out[i * ld + col[i]] += 1;
}

void written(int n, int ld, int *col, double *out)
{
    for (int i = 0; i < n; i++) { /* expect: unknown */
        out[i * ld + col[i]] += 1;
        col[i] = 0;
    }
}

void filled_too_far(int n, int ld, int *col, int *other, double *out)
{
    for (int i = 0; i < n; i++) {
        col[i] = rand() % (ld + 1);
        other[i] = rand();
    }
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to lie in 0..ld - 1 */
        out[i * ld + col[i]] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to lie in 0..ld - 1 */
        out[i * ld + other[i]] += 1;
}

int classes[1000];

void choose_classes(void)
{
    for (int i = 0; i < 1000; i++)
        classes[i] = rand() % 12;
}

void filled_elsewhere(double *out)
{
    for (int i = 0; i < 1000; i++) /* expect: unknown do not seem to lie in 0..9 */
        out[i * 10 + classes[i]] += 1;
    for (int i = 0; i < 1000; i++) /* expect: conditional the entries of classes lie in 0..11 */
        out[i * 12 + classes[i]] += 1;
}

void broken_by_caller(int n, int ld, const int *col, double *out)
{
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to lie in */
        out[i * ld + col[i]] += 1;
}

void caller(int n, int ld, int *col, double *out)
{
    for (int i = 0; i < n; i++)
        col[i] = rand() % (2 * ld);
    broken_by_caller(n, ld, col, out);
}

void either_layout(int n, int m, int by_rows, const int *at, double *out)
{
    int step = by_rows ? m : 1;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to lie in */
        out[i * step + at[i]] += 1;
    for (int i = 0; i < n; i++) /* expect: conditional that are used in out[i * m + at[i]] lie in */
        if (at[i] != -1)
            out[i * m + at[i]] += 1;
}

void many_updates(int n, int ld, const int *a, const int *b, const int *c, const int *d, double *out)
{
    for (int i = 0; i < n; i++) { /* expect: conditional the entries of d lie in 0..ld - 1 */
        out[i * ld + a[i]] += 1;
        out[i * ld + b[i]] += 1;
        out[i * ld + c[i]] += 1;
        out[i * ld + d[i]] += 1;
    }
}

/* The array begins with offsets into itself, which do not lie in that range. */
void behind_offsets(double *restrict out, const int *index, int n, int m)
{
    for (int i = 0; i < n; i++) /* expect: conditional the values of index[j] lie in 0..m - 1 */
        for (int j = index[i]; j < index[i + 1]; j++)
            out[i * m + index[j]] += 1;
}

/* Running totals do not stay below a constant. */
void shifted_rows(double *restrict out, const int *length, int n)
{
    int start[16] = {0};
    for (int i = 0; i < 12; i++)
        start[i + 1] = start[i] + (length[i] & 3);
    for (int i = 0; i < n; i += 2) /* expect: unknown */
        for (int j = start[i]; j < start[i + 1]; j++)
            out[16 + j - i] += 1;
    for (int i = 0; i < n; i += 2) /* expect: unknown */
        for (int j = start[i]; j <= start[i + 1]; j++)
            out[16 + j - i] += 1;
}
