/* A clause's expression, or a condition on parameters, is held to each call in sight. */
#include <stddef.h>

int a[100];

void small_chunks(int n)
{
#pragma omp parallel for schedule(static, n / 8)
    for (int i = 0; i < n; i++) /* expect: unproven prologue */
        a[i] = 0;
}

void large_chunks(int n)
{
#pragma omp parallel for schedule(static, n / 8)
    for (int i = 0; i < n; i++) /* expect: safe */
        a[i] = 0;
}

void few_threads(int n)
{
#pragma omp parallel for num_threads(n / 100)
    for (int i = 0; i < n; i++) /* expect: unproven prologue */
        a[i] = 0;
}

void condition(const int *size)
{
#pragma omp parallel for if (*size > 3)
    for (int i = 0; i < 100; i++) /* expect: unproven prologue */
        a[i] = 0;
}

int last_value(int n)
{
    int i = 0;
#pragma omp parallel for lastprivate(i)
    for (i = 0; i < n; i++) /* expect: unproven prologue */
        a[i] = 0;
    return i;
}

void narrow_rows(int n, int stride)
{
#pragma omp parallel for
    for (int i = 0; i < 9; i++) /* expect: race */
        for (int j = 0; j < n; j++)
            a[i * stride + j] += i;
}

int callers(int n)
{
    narrow_rows(n, n - 1);
    small_chunks(3);
    large_chunks(80);
    few_threads(3);
    condition(NULL);
    return last_value(0);
}

void orphaned(double *to, const double *from)
{
#pragma omp for
    for (int i = 0; i < 100; i++) /* expect: conditional overlap */
        to[i] = from[i];
}
