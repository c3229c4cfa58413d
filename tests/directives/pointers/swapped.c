/* Loops that swap their buffers, or flip an index, from step to step. */
#include <stdlib.h>

enum { N = 64 };

void swapped(int steps)
{
    double *old = calloc(N, sizeof *old), *new = calloc(N, sizeof *new);
    for (int t = 0; t < steps; t++) {
#pragma omp parallel for
        for (int i = 1; i < N; i++) /* expect: safe */
            new[i] = old[i - 1];
        double *spare = old;
        old = new;
        new = spare;
    }
    for (int t = 0; t < steps; t++) {
        double first[N] = {0}, second[N], *from = first, *to = second;
        for (int round = 0; round < 2; round++) {
#pragma omp parallel for
            for (int i = 1; i < N; i++) /* expect: race */
                to[i] = from[i - 1];
            from = to;
        }
    }
}

void flipped(int steps)
{
    double block[2 * N] = {0}, *apart[2] = {block, block + N}, *close[2] = {block, block + N - 2};
    for (int t = 0, p = 0; t < steps; t++, p = 1 - p) {
#pragma omp parallel for
        for (int i = 1; i < N; i++) /* expect: safe */
            apart[1 - p][i] = apart[p][i - 1];
    }
    for (int t = 0, p = 0; t < steps; t++, p = 1 - p) {
#pragma omp parallel for
        for (int i = 1; i < N; i++) /* expect: race */
            close[1 - p][i] = close[p][i];
    }
}

int filled_in_branches(void)
{
    int signs[N], count = 0;
    for (int i = 0; i < N; i++) {
        if (i % 2)
            signs[i] = -1;
        else
            signs[i] = 1;
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: race missing-reduction */
        if (signs[i] < 0)
            count++;
    return count;
}
