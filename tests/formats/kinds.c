/* One of each kind of thing that a report holds. Files beside this one were made from it, so it never
 * changes. */
#include "kinds.h"

int elsewhere(int), lookup(int);

double total(int n, const double *x)
{
    double sum = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

void copy(int n, int *to, const int *from)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        to[i] = from[i];
}

void reverse(int n, int *a)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        a[i] = a[n - 1 - i];
}

void fill(int *a)
{
#pragma omp parallel for
    for (int i = 0; i < 9; i++)
        a[i] = elsewhere(i);
    // loopjury: ignore[unproven-directive] it only reads a table
#pragma omp parallel for
    for (int i = 0; i < 9; i++)
        a[i] = lookup(i);
#ifdef NEVER
#pragma omp barrier
#endif
}
