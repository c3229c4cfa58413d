#include <omp.h>
#include <stdlib.h>
#include <string.h>

void transposed(double *restrict out, int n, int m)
{
#pragma omp parallel
    {
        double *t = malloc(sizeof(double) * m * m);
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: safe */
            for (int j = 0; j < m; j++)
                for (int k = 0; k < m; k++)
                    t[j * m + k] = i + k;
            for (int j = 0; j < m * m; j++)
                out[i] += t[j]; // NOLINT
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            for (int j = 0; j < m * m; j++)
                out[i] += t[j];
            for (int j = 0; j < m; j++)
                for (int k = 0; k < m; k++)
                    t[j * m + k] = i + k;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            for (int j = 0; j < m && i % 4 == 0; j++)
                for (int k = 0; k < m; k++)
                    t[j * m + k] = i + k;
            for (int j = 0; j < m * m; j++)
                out[i] += t[j];
        }
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven may-carry */
            for (int j = 0; j < m; j++) {
                for (int k = 0; k < m; k++)
                    t[j * m + k] = i + k;
                for (int k = 0; k < m; k++)
                    out[i] += t[k * m + j];
            }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            for (int k = 0; k < m; k++)
                t[i % 2 * m + k] = i + k;
            for (int j = 0; j < 2 * m; j++)
                out[i] += t[j];
        }
        free(t);
    }
}

void blocks(double *restrict out, const int *restrict start, const int *restrict at, int n, int m, int most)
{
#pragma omp parallel
    {
        double *t = malloc(sizeof(double) * most);
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            int rows = start[i + 1] - start[i];
            for (int j = 0; j < rows; j++)
                for (int k = 0; k < m; k++)
                    t[k * rows + j] = i + k;
            for (int j = 0; j < rows * m; j++)
                out[i] += t[j]; // NOLINT
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            memset(t, 0, sizeof(double) * m * m);
            for (int j = 0; j < m; j++)
                for (int k = 0; k < m; k++)
                    t[j * m + k] += i;
            out[i] = t[0];
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            memset(t, 0, m * m);
            for (int j = 0; j < m; j++)
                for (int k = 0; k < m; k++)
                    t[j * m + k] += i;
            out[i] = t[m];
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            int rows = start[i + 1] - start[i];
            for (int j = 0; j < rows; j++)
                for (int k = 0; k < m; k++)
                    t[k * rows + j] = i + k;
            for (int j = 0; j < m * m; j++)
                out[i] += t[j];
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            for (int k = 0; k < m; k++)
                t[k * m + at[i]] = i + k;
            for (int j = 0; j < m * m; j++)
                out[i] += t[j];
        }
        free(t);
    }
}

static unsigned scramble(unsigned *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    return *state;
}

void draws(unsigned *restrict out, const unsigned *restrict in, int n)
{
#pragma omp parallel
    {
        unsigned seed = omp_get_thread_num(), state = seed + 1, hash = seed, place = seed;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional which thread's `seed` */
            out[i] = rand_r(&seed);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional which thread's `state` */
            out[i] = scramble(&state);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven may-carry */
            out[i] = hash = hash * 65599 + in[i];
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven may-carry */
            out[i] = place++;
    }
}

void one_seed(unsigned *restrict out, int n, unsigned seed)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        out[i] = seed = seed * 69069 + 1;
}
