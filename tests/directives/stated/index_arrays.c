#include <omp.h>
#include <stdlib.h>

struct M {
    int *idx, cols;
};

void by_name(int m, int n, int ld, const int *restrict perm, const int *restrict col, double *restrict y,
             const int *restrict table)
{
#pragma omp parallel for
    for (int i = 0; i < m; i++) /* expect: safe */
        y[perm[i]] += 1;
#pragma omp parallel for
    for (int i = 0; i < m; i++) /* expect: safe */
        for (int k = 0; k < n; k++)
            y[perm[i] * n + col[k]] += 1;
#pragma omp parallel for
    for (int i = 0; i < m; i++) /* expect: safe */
        y[omp_get_thread_num() * n + col[i]] += 1;
#pragma omp parallel for
    for (int i = 0; i < m; i++) /* expect: conditional ld >= n */
        y[i * ld + col[i]] += n;
#pragma omp parallel for
    for (int i = 0; i < m; i++) /* expect: unproven */
        y[i * (n - 1) + col[i]] += 1;
#pragma omp parallel for
    for (int i = 0; i < m; i++) /* expect: unproven */
        y[col[i]] += 1;
#pragma omp parallel for
    for (int i = 0; i < m; i++) /* expect: unproven */
        y[perm[i / 2]] += 1;
#pragma omp parallel for
    for (int i = 0; i < m; i++) { /* expect: unproven */
        const int *row = table + 4 * i;
        y[row[0]] += 1;
    }
    const int *p = perm + 1;
#pragma omp parallel for
    for (int i = 0; i < m; i++) /* expect: safe */
        y[p[i]] += 1;
}

void by_member(int m, const struct M *a, double *restrict y)
{
    const int *idx = a->idx;
    int c = a->cols;
#pragma omp parallel for
    for (int i = 0; i < m; i++) /* expect: safe */
        y[i * c + idx[i]] += 1;
}

void against_the_fill(int n, int *restrict half, int *restrict mixed, int *restrict far, double *restrict y)
{
    for (int i = 0; i < n; i++) {
        half[i] = i / 2;
        mixed[i] = 7 * i % n;
        far[i] = rand() % (2 * n); // NOLINT
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        y[half[i]] += 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        y[mixed[i]] += 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        y[i * n + far[i]] += 1;
}
