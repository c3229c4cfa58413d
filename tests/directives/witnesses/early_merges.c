/* Threads scatter into slices of their own, which are then merged. */
#include <omp.h>

void merge(int n, int bins, const int *restrict bin, int *restrict own, int *restrict total)
{
    int threads = omp_get_max_threads();
#pragma omp parallel /* finds: missing-barrier */
    {
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            own[omp_get_thread_num() * bins + bin[i]]++;
#pragma omp for
        for (int b = 0; b < bins; b++)
            for (int t = 0; t < threads; t++)
                total[b] += own[t * bins + b];
    }
#pragma omp parallel /* finds: missing-barrier */
    {
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            own[omp_get_thread_num() * bins + bin[i]]++;
#pragma omp single
        for (int t = 0; t < threads; t++)
            for (int b = 0; b < bins; b++)
                total[b] += own[t * bins + b];
    }
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional */
            own[omp_get_thread_num() * bins + bin[i]]++;
#pragma omp for
        for (int b = 0; b < bins; b++)
            for (int t = 0; t < threads; t++)
                total[b] += own[t * bins + b];
    }
}

/* The data may keep to the lower half. */
void merge_upper_half(int n, int bins, const int *restrict bin, int *restrict own, int *restrict total)
{
    int threads = omp_get_max_threads();
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < n; i++) /* expect: unproven */
            own[omp_get_thread_num() * bins + bin[i]]++;
#pragma omp for
        for (int b = bins / 2; b < bins; b++)
            for (int t = 0; t < threads; t++)
                total[b] += own[t * bins + b];
    }
}
