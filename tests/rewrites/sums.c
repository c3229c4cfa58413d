/* Sums and products in another order, and in private copies. */
#include <omp.h>

#define MIN(x, y) ((x) < (y) ? (x) : (y))

double assumed_reversed(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double sum = 0;
    for (int i = n - 1; i >= 0; i--)
        sum += b[i] * b[i];
    return sum;
#endif
}

double assumed_two_accumulators(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double even = 0, odd = 0;
    int i = 0;
    for (; i + 1 < n; i += 2) {
        even += b[i] * b[i];
        odd += b[i + 1] * b[i + 1];
    }
    if (i < n)
        even += b[i] * b[i];
    return even + odd;
#endif
}

double differs_counted_twice(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double sum = 0;
    for (int i = n - 1; i >= 0; i--)
        sum += b[i] * b[i];
    if (n > 40)
        sum += b[0] * b[0];
    return sum;
#endif
}

double differs_added_twice(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double sum = 0, twice;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    twice = sum + sum;
    return twice;
#endif
}

double assumed_private_copies(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double sum = 0;
#pragma omp parallel
    {
        double own = 0;
#pragma omp for
        for (int i = 0; i < n; i++)
            own += b[i] * b[i];
#pragma omp atomic
        sum += own;
    }
    return sum;
#endif
}

double open_unprotected_merge(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double sum = 0;
#pragma omp parallel
    {
        double own = 0;
#pragma omp for
        for (int i = 0; i < n; i++)
            own += b[i] * b[i];
        sum += own;
    }
    return sum;
#endif
}

double open_copies_begin_at_one(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double sum = 0;
#pragma omp parallel
    {
        double own = 1;
#pragma omp for
        for (int i = 0; i < n; i++)
            own += b[i] * b[i];
#pragma omp critical
        sum += own;
    }
    return sum - 1;
#endif
}

double assumed_blocks(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double sum = 0;
    for (int t = 0; t < n; t += 16) {
        double part = 0;
        for (int i = t; i < MIN(t + 16, n); i++)
            part += b[i] * b[i];
        sum += part;
    }
    return sum;
#endif
}

double differs_block_not_reset(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double sum = 0, part = 0;
    for (int t = 0; t < n; t += 16) {
        for (int i = t; i < MIN(t + 16, n); i++)
            part += b[i] * b[i];
        sum += part;
    }
    return sum;
#endif
}

double open_slices_by_thread(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        int size = n / omp_get_num_threads(), from = omp_get_thread_num() * size;
        for (int i = from; i < from + size; i++)
            sum += b[i] * b[i];
    }
    return sum;
#endif
}

double open_whole_loop_in_each_thread(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#else
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += b[i] * b[i];
    return sum;
#endif
}

int equivalent_integers(int n, int m, const int b[restrict n][m])
{
#ifndef REWRITTEN
    int sum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            sum += b[i][j];
    return sum;
#else
    int sum = 0;
    for (int j = 0; j < m; j++) {
        int part = 0;
        for (int i = 0; i < n; i++)
            part += b[i][j];
        sum += part;
    }
    return sum;
#endif
}

double assumed_product(int n, const double *restrict b)
{
#ifndef REWRITTEN
    double all = 1;
    for (int i = 0; i < n; i++)
        all *= b[i];
    return all;
#else
    double all = 1;
    for (int i = n - 1; i >= 0; i--)
        all = b[i] * all;
    return all;
#endif
}

void assumed_columns(int n, int m, double a[restrict n][m], const double b[restrict n][m], double *restrict x)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            x[j] -= a[i][j] * b[i][j];
#else
    for (int j = 0; j < m; j++) {
        double sum = 0;
        for (int i = 0; i < n; i++)
            sum += a[i][j] * b[i][j];
        x[j] -= sum;
    }
#endif
}

void differs_sign(int n, int m, double a[restrict n][m], const double b[restrict n][m], double *restrict x)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            x[j] -= a[i][j] * b[i][j];
#else
    for (int j = 0; j < m; j++) {
        double sum = 0;
        for (int i = 0; i < n; i++)
            sum -= a[i][j] * b[i][j];
        x[j] -= sum;
    }
#endif
}

void differs_prefix_sums(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    double sum = 0;
    for (int i = 0; i < n; i++) {
        sum += b[i];
        a[i] = sum;
    }
#else
    double sum = 0;
    for (int i = n - 1; i >= 0; i--) {
        sum += b[i];
        a[i] = sum;
    }
#endif
}

void assumed_array_copies(int n, const double b[restrict n][8], double *restrict x)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 8; j++)
            x[j] += b[i][j];
#else
#pragma omp parallel
    {
        double own[8];
        for (int j = 0; j < 8; j++)
            own[j] = 0;
#pragma omp for
        for (int i = 0; i < n; i++)
            for (int j = 0; j < 8; j++)
                own[j] += b[i][j];
#pragma omp critical
        for (int j = 0; j < 8; j++)
            x[j] += own[j];
    }
#endif
}
