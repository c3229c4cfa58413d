/* The same statements in another order. */
#include <math.h>
#include <stddef.h>

#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))

void differs_dropped_offset(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1] + b[i];
#else
#pragma omp parallel for
    for (int i = 1; i < n; i++)
        a[i] = a[i] + b[i];
#endif
}

void equivalent_interchanged(int n, int m, double a[restrict n][m], const double b[restrict n][m])
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i][j] = b[i][j] * 2;
#else
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++)
            a[i][j] = 2 * b[i][j];
#endif
}

void equivalent_flat(int n, int m, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i * m + j] = b[i * m + m - 1 - j];
#else
    for (int j = m - 1; j >= 0; j--)
        for (int i = 0; i < n; i++)
            a[j + m * i] = b[(i + 1) * m - j - 1];
#endif
}

void assumed_row_length(int n, int m, double *restrict a, const double *restrict b, int ld)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i * ld + j] += b[j];
#else
    for (int j = 0; j < m; j++)
        for (int i = 0; i < n; i++)
            a[i * ld + j] += b[j];
#endif
}

void equivalent_reversed(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = b[i] + i;
#else
    for (int k = n; k > 0; k--)
        a[k - 1] = b[k - 1] + (k - 1);
#endif
}

void differs_reversed(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1] * b[i];
#else
    for (int i = n - 1; i > 0; i--)
        a[i] = a[i - 1] * b[i];
#endif
}

void equivalent_peeled(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = i == 0 ? b[0] : a[i - 1] + b[i];
#else
    if (n > 0)
        a[0] = b[0];
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1] + b[i];
#endif
}

void differs_peeled_when_empty(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = b[i];
#else
    a[0] = b[0];
    for (int i = 1; i < n; i++)
        a[i] = b[i];
#endif
}

void equivalent_unrolled(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i + 1] = a[i] * b[i];
#else
    int i = 0;
    for (; i + 1 < n; i += 2) {
        a[i + 1] = a[i] * b[i];
        a[i + 2] = a[i + 1] * b[i + 1];
    }
    for (; i < n; i++)
        a[i + 1] = a[i] * b[i];
#endif
}

void equivalent_unrolled_by_remainder(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = b[i];
#else
    for (int i = 0; i < n - n % 2; i += 2) {
        a[i] = b[i];
        a[i + 1] = b[i + 1];
    }
    for (int i = n / 2 * 2; i < n; i++)
        a[i] = b[i];
#endif
}

void differs_without_remainder(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = b[i];
#else
    for (int i = 0; i + 1 < n; i += 2) {
        a[i] = b[i];
        a[i + 1] = b[i + 1];
    }
#endif
}

void equivalent_fused_with_shift(int n, double *restrict a, const double *restrict b, double *restrict c)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        c[i] = b[i] * 2;
    for (int i = 0; i < n - 1; i++)
        a[i] = c[i] + c[i + 1];
#else
    for (int i = 0; i < n; i++) {
        c[i] = b[i] * 2;
        if (i > 0)
            a[i - 1] = c[i - 1] + c[i];
    }
#endif
}

void differs_fused(int n, double *restrict a, const double *restrict b, double *restrict c)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        c[i] = b[i] * 2;
    for (int i = 0; i < n - 1; i++)
        a[i] = c[i] + c[i + 1];
#else
    for (int i = 0; i < n; i++) {
        c[i] = b[i] * 2;
        if (i < n - 1)
            a[i] = c[i] + c[i + 1];
    }
#endif
}

void differs_at_tile_edge(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = b[i];
#else
    for (int t = 0; t < n; t += 100)
        for (int i = t; i <= MIN(t + 98, n - 1); i++)
            a[i] = b[i];
#endif
}

void equivalent_tiled_in_doubles(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1] + b[i];
#else
    for (int t = MAX(0, ceil((double)-30 / (double)32)); t <= floor((double)(n - 1) / (double)32); t++)
        for (int i = MAX(1, 32 * t); i <= MIN(n - 1, 32 * t + 31); i++)
            a[i] = a[i - 1] + b[i];
#endif
}

void differs_by_constant_bound(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < MIN(n, 100); i++)
        a[i] = b[i];
#else
    for (int i = 0; i < MIN(n, 101); i++)
        a[i] = b[i];
#endif
}

void differs_by_fixed_bound(double *restrict a)
{
#ifndef REWRITTEN
    for (int i = 0; i < 100; i++)
        a[i] = 1;
#else
    for (int i = 0; i < 99; i++)
        a[i] = 1;
#endif
}

void equivalent_pointer_walk(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[2 * i] = b[i];
#else
    double *to = a;
    const double *from = b;
    for (int left = n; left > 0; left--, to += 2)
        *to = *from++;
#endif
}

void assumed_size(int n, double *restrict a)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = 0;
#else
    for (size_t i = 0; i < (size_t)n; i++)
        a[i] = 0;
#endif
}

void assumed_unequal(int n, double *restrict a)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = 0;
#else
    for (int i = 0; i != n; i++)
        a[i] = 0;
#endif
}

void open_may_miss_its_end(int n, double *restrict a)
{
#ifndef REWRITTEN
    for (int i = 2; i < n; i++)
        a[i] = 0;
#else
    for (int i = 2; i != n; i++)
        a[i] = 0;
#endif
}

void open_narrow_counter(int n, double *restrict a)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = 0;
#else
    for (unsigned char i = 0; i < n; i++)
        a[i] = 0;
#endif
}

void open_unsigned_wrap(unsigned n, double *restrict a)
{
#ifndef REWRITTEN
    for (unsigned i = 1; i < n; i++)
        a[i] = 0;
#else
    for (unsigned i = 0; i < n - 1; i++)
        a[i + 1] = 0;
#endif
}

void open_index_array(int n, double *restrict a, const double *restrict b, const int *to)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[to[i]] = b[i];
#else
    for (int i = n - 1; i >= 0; i--)
        a[to[i]] = b[i];
#endif
}

void equivalent_tile_starts_at_greater_multiple(int steps, int n, double a[restrict n])
{
#ifndef REWRITTEN
    for (int t = 0; t < steps; t++)
        for (int i = 1; i < n - 1; i++)
            a[i] = (a[i - 1] + a[i + 1]) / 2;
#else
    for (int tt = 0; tt < steps; tt += 16)
        for (int ss = MAX(16 * (n / 64), tt) - 16 * (n / 64 + 1); ss < tt + 16 + n; ss += 16)
            for (int t = tt; t < MIN(tt + 16, steps); t++)
                for (int s = MAX(ss, t + 1); s < MIN(ss + 16, t + n - 1); s++)
                    a[s - t] = (a[s - t - 1] + a[s - t + 1]) / 2;
#endif
}

void differs_tile_starts_too_late(int steps, int n, double a[restrict n])
{
#ifndef REWRITTEN
    for (int t = 0; t < steps; t++)
        for (int i = 1; i < n - 1; i++)
            a[i] = (a[i - 1] + a[i + 1]) / 2;
#else
    for (int tt = 0; tt < steps; tt += 4)
        for (int ss = MAX(n - 2 - (n - 2) % 4, tt); ss < tt + 4 + n; ss += 4)
            for (int t = tt; t < MIN(tt + 4, steps); t++)
                for (int s = MAX(ss, t + 1); s < MIN(ss + 4, t + n - 1); s++)
                    a[s - t] = (a[s - t - 1] + a[s - t + 1]) / 2;
#endif
}

void equivalent_addends_swapped(int n, int *restrict a, const int *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++)
        a[i] = b[i] + b[n - i] == 3;
#else
    for (int i = n; i > 0; i--)
        a[n - i] = b[i] + b[n - i] == 3;
#endif
}

void open_early_exit(int n, double *restrict a, const double *restrict b)
{
#ifndef REWRITTEN
    for (int i = 0; i < n; i++) {
        if (b[i] < 0)
            break;
        a[i] = 1;
    }
#else
    for (int i = 0; i < n; i++)
        if (b[i] >= 0)
            a[i] = 1;
#endif
}
