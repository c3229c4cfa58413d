/* A thread's own table may begin with pointers to what all threads share, and its own memory may be shared.
 */
#include <omp.h>
#include <stdlib.h>

void copied(int n, double *shared)
{
    double *table[2] = {shared, shared};
#pragma omp parallel firstprivate(table)
    {
        table[0] = malloc(sizeof(double));
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            *table[i % 2] = i;
    }
}

void grown(int n, double *shared)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        double **table = malloc(sizeof *table);
        table[0] = shared;
        table = realloc(table, 2 * sizeof *table);
        table[1] = malloc(sizeof(double));
        *table[i % 2] = i;
    }
}

static double **make_again(double *first, int depth);

static double **make(double *first, int depth)
{
    if (depth > 0)
        return make_again(first, depth - 1);
    double **table = malloc(2 * sizeof *table);
    table[0] = first;
    return table;
}

static double **make_again(double *first, int depth)
{
    return make(first, depth);
}

void made(int n, double *shared)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        double **table = make(shared, 1);
        table[1] = malloc(sizeof(double));
        *table[i % 2] = i;
    }
}

void on_stacks(double *restrict a)
{
    double *table[64];
#pragma omp parallel /* finds: data-race */
    {
        double own[2] = {0};
        table[omp_get_thread_num()] = own;
#pragma omp barrier
        a[omp_get_thread_num()] = table[0][0];
        own[0] = 1;
#pragma omp barrier
    }
}
