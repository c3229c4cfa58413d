/* Which loops of a region share its flaws. */
#include <omp.h>
#include <stdlib.h>

void elsewhere(void);

void obstacle_behind_barrier(int n, double *restrict a, double *restrict b)
{
#pragma omp parallel /* finds: unproven-directive */
    {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            a[i] = 0;
#pragma omp for nowait
        for (int i = 0; i < n; i++) /* expect: unproven */
            b[i] = 0;
        elsewhere();
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            a[i] = 1;
    }
}

void obstacle_comes_round(int n, int steps, double *restrict a)
{
#pragma omp parallel
    for (int step = 0; step < steps; step++) {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            a[i] = step;
        elsewhere();
    }
}

void barrier_may_be_missed(int n, int waits, double *a, const double *b)
{
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < n; i++) /* expect: unproven the region that runs it is not proved safe */
            a[i] = b[i];
        if (waits) {
#pragma omp barrier
        }
        elsewhere();
    }
}

static void clear(int n, double *a)
{
#pragma omp for
    for (int i = 0; i < n; i++) /* expect: unproven */
        a[i] = 0;
}

void called_twice(int n, double *a)
{
#pragma omp parallel
    {
        clear(n, a);
        elsewhere();
        clear(n, a);
    }
}

void race_behind_barrier(int n, double *restrict a, double *restrict b)
{
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            a[i] = 0;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            b[i] = a[i];
        b[0] = 1;
    }
}

void race_feeds_loop(int n, double *restrict a)
{
    int shift;
#pragma omp parallel
    {
        shift = 0;
        int own = shift;
        shift = omp_get_thread_num();
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            a[i + own] = 0;
    }
}

/* The region is not proved, so its loop tells what the region assumes. */
void lends_assumptions(int n, double *a, double *b)
{
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < n; i++) /* expect: conditional a does not overlap b */
            a[i] = 0;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional a does not overlap b */
            b[i] = 0;
        elsewhere();
    }
}

void breaks_lent_assumption(int n, double *a, double *b)
{
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < n; i++) /* expect: race */
            a[i] = 0;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: race */
            b[i] = 1;
        elsewhere();
    }
}

void breaker(int n, double *a)
{
    breaks_lent_assumption(n, a, a + 1);
}

typedef struct Node {
    struct Node *next;
    double value;
} Node;

void lost_pointer(int n, double *restrict a, Node *list)
{
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            a[i] = 0;
#pragma omp for nowait
        for (int i = 0; i < n; i++) /* expect: unproven */
            a[i] = 1;
#pragma omp master
        for (Node *node = list; node; node = node->next)
            node->value = 0;
    }
}
