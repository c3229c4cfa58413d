#include <omp.h>
#include <stdlib.h>

void plain(int n, const int *p, const double *x, double *y)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional the entries of p are distinct */
        y[p[i]] = x[i];
#pragma omp simd
    for (int i = 0; i < n; i++) /* expect: conditional the entries of p are distinct */
        y[p[i]] = x[i];
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven index-array */
        y[p[i]] += x[i];
}

void by_hand(int n, const int *p, double *y)
{
#pragma omp parallel /* finds: conditional-directive */
    if (omp_get_thread_num() < n)
        y[p[omp_get_thread_num()]] = 2;
#pragma omp parallel /* finds: unproven-directive */
    for (int i = 0; i < n; i++)
        y[p[i]] = 2;
}

void beside_histogram(int n, const int *key, const double *x, double *sum, int *last)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven do not seem to be distinct */
#pragma omp atomic
        sum[key[i]] += x[i];
        last[key[i]] = i;
    }
}

void filled(int n, int *restrict p, double *restrict y)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        p[i] = n - 1 - i;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        y[p[i]] += 1;
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            y[p[i]] += 1;
    }
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            y[p[i]] += 1;
#pragma omp single
        p[0] = p[1];
    }
    for (int i = 0; i < n; i++)
        p[i] = i / 2;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        y[p[i]] = i;
}

void partly_filled(int n, int *restrict p, double *restrict y)
{
#pragma omp parallel
    if (omp_get_thread_num() == 1)
        for (int i = 0; i < n; i++)
            p[i] = i;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        y[p[i]] += 1;
}

void filled_in_region(int n, int *restrict p, double *restrict y)
{
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < n; i++)
            p[i] = n - 1 - i;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional the entries of p are distinct */
            y[p[i]] = 2;
#pragma omp for
        for (int i = 0; i <= n; i++) /* expect: unproven */
            y[p[i]] = 2;
    }
}
