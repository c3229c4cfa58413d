// may stay open
/* The section (the one that scan suggests) is chosen before the loop, while where[0] is still 0; the loop
 * adds to sums[bin]. */
#include <stdio.h>

void add_up(double *restrict sums, const double *restrict x, int bin)
{
    int where[1] = {0};
#pragma omp parallel for private(where) reduction(+ : sums[where[0] : 1])
    for (int i = 0; i < 100; i++) {
        int *first = where;
        *first = bin;
        sums[where[0]] += x[i];
    }
}

int main(void)
{
    double sums[4] = {0}, x[100] = {1, 2, 3, [99] = 4};
    add_up(sums, x, 1);
    printf("%g\n", sums[1]);
    return 0;
}
