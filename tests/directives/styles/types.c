#include <stddef.h>

void widened(double *out, int rows, int columns)
{
    size_t width = columns;
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        for (size_t j = 0; j < width; j++)
            out[i * width + j] = 1;
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race */
        for (size_t j = 0; j < width; j++)
            out[j] += i;
#pragma omp parallel for
    for (size_t block = 0; block < width; block += 64) { /* expect: safe */
        size_t count = width - block < 64 ? width - block : 64;
        for (int i = 0; i < rows; i++)
            for (size_t j = 0; j < count; j++)
                out[i * width + block + j] = 1;
    }
}

/* A limit of -1 stands for none. */
void unlimited(int *restrict out, const char *restrict text, int n, int limit)
{
    if (limit >= 0)
        return;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        for (size_t j = 0; j < (size_t)limit; j++) {
            if (!text[j])
                break;
            out[j] = i;
        }
}

volatile int cancelled;

void volatiles(volatile double *restrict a, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional use `cancelled` */
        if (!cancelled)
            a[i] = 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        a[i] = a[i + 1];
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        cancelled++;
}
