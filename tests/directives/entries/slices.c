#include <omp.h>
#include <stdlib.h>
#include <string.h>

void transposed(int n, int np, int bs, const int *ptr, const int *index, const double *v, double *w,
                double *y)
{
#pragma omp parallel
    {
        int rank = omp_get_thread_num();
        memset(&w[rank * np], 0, np * sizeof *w);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional the entries of index lie in 0..np - 1 */
            for (int j = ptr[i]; j < ptr[i + 1]; j++)
                w[rank * np + index[j]] += v[j];
#pragma omp for nowait
        for (int i = 0; i < n; i++) /* expect: conditional + k lie in 0..np - 1 */
            for (int k = 0; k < bs; k++)
                w[rank * np + index[i] * bs + k] += v[i];
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < np; i++) { /* expect: conditional */
            y[i] = 0;
            for (int t = 0; t < omp_get_num_threads(); t++)
                y[i] += w[t * np + i];
        }
    }
}

void through_pointer(int n, int bins, const int *key, long *work)
{
#pragma omp parallel
    {
        long *own = &work[omp_get_thread_num() * bins];
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional the entries of key lie in 0..bins - 1 */
            own[key[i]]++;
    }
}

void without_loop(int n, int bins, const int *key, long *work)
{
#pragma omp parallel /* finds: conditional-directive */
    for (int i = omp_get_thread_num(); i < n; i += omp_get_num_threads())
        work[omp_get_thread_num() * bins + key[i]]++;
}

void merged_too_early(int n, int bins, const int *key, long *work, long *all)
{
#pragma omp parallel
    {
        int rank = omp_get_thread_num();
#pragma omp for nowait
        for (int i = 0; i < n; i++) /* expect: race missing-barrier */
            work[rank * bins + key[i]]++;
#pragma omp for
        for (int b = 0; b < bins; b++) /* expect: race missing-barrier */
            for (int t = 0; t < omp_get_num_threads(); t++)
                all[b] += work[t * bins + b];
    }
}

void shared_slices(int n, int bins, const int *key, long *work)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven index-array */
        work[omp_get_thread_num() % 2 * bins + key[i]]++;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven index-array */
        work[omp_get_thread_num() + key[i]]++;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven index-array */
        work[key[i]]++;
}

void collapsed(int n, int d2, int d3, const int *a, double *p)
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) /* expect: conditional the entries of a lie in 0..d3 - 1 */
        for (int j = 0; j < n; j++)
            for (int k = 0; k < 9; k++)
                p[i * d2 * d3 + (j + n) * d3 + a[k]] += 1;
}

void filled_beyond_slice(int n, long *restrict work)
{
    int key[64];
    for (int i = 0; i < 64; i++)
        key[i] = i;
#pragma omp parallel for
    for (int i = 0; i < 64; i++) /* expect: race */
        work[omp_get_thread_num() * 32 + key[i]] += n;
}

void keys_of_earlier_phase(int n, int bins, const float *x, int *key, long *work)
{
#pragma omp parallel
    {
        int rank = omp_get_thread_num();
#pragma omp for
        for (int i = 0; i < n; i++)
            key[i] = (int)x[i];
        memset(work + rank * bins, 0, bins * sizeof *work);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional the entries of key lie in 0..bins - 1 */
            work[rank * bins + key[i]]++;
    }
}

/* Subscripts that come back from a list in which the iteration has noted them. */
void noted(int n, int m, int width, const int *column, int *seen, int *list, int *sizes)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: conditional list lie in 0..width - 1 */
        int *own = seen + omp_get_thread_num() * width;
        for (int j = 0; j < m; j++) {
            list[i * m + j] = column[i * m + j];
            own[column[i * m + j]] = 1;
        }
        for (int j = 0; j < m; j++)
            own[list[i * m + j]] = 0;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        for (int j = 0; j < m; j++)
            list[i * m + j] = j == 0 ? width : column[j];
        for (int j = 0; j < m; j++)
            seen[i * width + list[i * m + j]] = 0;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven do not seem to lie in */
        for (int j = 0; j <= width; j++)
            list[i * (width + 1) + j] = j;
        for (int j = 0; j <= width; j++)
            sizes[i * width + list[i * (width + 1) + j]] = 0;
    }
}
