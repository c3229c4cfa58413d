/* A static schedule gives the first iteration to the first thread, whatever the step. */
void strided(int n, int step, int *restrict a, int *restrict first)
{
    if (step < 1)
        return;
#pragma omp parallel
    {
#pragma omp for nowait schedule(static)
        for (int i = 0; i < n; i += step) /* expect: unproven */
            a[i] = i;
#pragma omp master
        *first = a[0];
    }
}

void dealt_freely(int n, int *restrict a, int *restrict first)
{
#pragma omp parallel /* finds: missing-barrier */
    {
#pragma omp for nowait schedule(dynamic)
        for (int i = 0; i < n; i += 2)
            a[i] = i;
#pragma omp master
        *first = a[0];
    }
}
