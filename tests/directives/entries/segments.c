#include <stdlib.h>

void counted_then_filled(int n, int m, const int *a, int *start, int *y)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: conditional */
        start[i + 1] = 0;
        for (int j = 0; j < m; j++)
            if (a[j] < i)
                start[i + 1]++;
    }
    for (int i = 0; i < n; i++)
        start[i + 1] += start[i];
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional start[i + 1] - start[i] is at least the total */
        for (int j = 0, k = start[i]; j < m; j++)
            if (a[j] < i)
                y[k++] = j;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven is not seen to leave room */
        for (int j = 0, k = start[i]; j < m; j++)
            if (a[j] <= i)
                y[k++] = j;
}

#define GATHER(out, cursor, limit)                                                                           \
    for (int j = row[i]; j < row[i + 1]; j++)                                                                \
        if (column[j] > (limit)) {                                                                           \
            place[column[j]] = cursor;                                                                       \
            (out)[(cursor)++] = 0;                                                                           \
        }                                                                                                    \
    for (int j = row[i]; j < row[i + 1]; j++)                                                                \
        if (place[column[j]] >= 0)                                                                           \
            for (int k = row[column[j]]; k < row[column[j] + 1]; k++)                                        \
                if (place[column[k]] >= 0) {                                                                 \
                    (out)[place[column[k]]] += (out)[place[column[j]]];                                      \
                    (out)[place[column[j]]] -= k;                                                            \
                }

/* The arrays that come first take all the work, and neighbours meet in the last. */
void late_race(int parts, int n, const int *row, const int *column, const int *first, double *a, double *b,
               double *c, int *ends)
{
#pragma omp parallel for
    for (int t = 0; t < parts; t++) { /* expect: race ends[ */
        int size = n / parts, rest = n - size * parts, *place = calloc(n, sizeof *place);
        int from = t * size + (t < rest ? t : rest), to = from + size + (t < rest);
        int in_a = first[t], in_b = first[t], in_c = first[t];
        for (int i = from; i < to; i++) {
            GATHER(a, in_a, 0)
            GATHER(b, in_b, 1)
            GATHER(c, in_c, 2)
            ends[i] = in_a;
            ends[i + 1] = in_b;
        }
        free(place);
    }
}
