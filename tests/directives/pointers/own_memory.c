/* Memory that each thread allocates in the region. */
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double *values;
    int *marks;
    int count;
} Work;

static double smooth(double *buffer, const double *row, int m)
{
    double sum = 0;
    for (int j = 0; j < m; j++)
        buffer[j] = row[j] * 2;
    for (int j = 0; j < m; j++)
        sum += buffer[m - 1 - j];
    return sum;
}

static Work *work_new(int m)
{
    Work *work = malloc(sizeof *work);
    work->values = malloc(sizeof(double) * (size_t)m);
    work->marks = calloc((size_t)m, sizeof(int));
    work->count = m;
    return work;
}

void plain(int n, int m, const double *restrict in, double *restrict out)
{
#pragma omp parallel
    {
        double *buffer = malloc(sizeof(double) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            out[i] = smooth(buffer, in + i, m);
        free(buffer);
    }
}

void in_record(int n, int m, const double *restrict in, double *restrict out)
{
#pragma omp parallel
    {
        Work work = {.values = malloc(sizeof(double) * (size_t)m), .count = m};
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            out[i] = smooth(work.values, in + i, work.count);
        free(work.values);
    }
}

void by_constructor(int n, int m, const double *restrict in, double *restrict out)
{
#pragma omp parallel
    {
        Work *work = work_new(m);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            out[i] = smooth(work->values, in + i, work->count);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            out[i] += smooth(work->values, in + i, work->count);
        free(work->values);
        free(work->marks);
        free(work);
    }
}

void own_rows(int n, int m, const double *restrict in, double *restrict out)
{
#pragma omp parallel
    {
        double **rows = malloc(sizeof *rows * (size_t)m);
        for (int k = 0; k < m; k++)
            rows[k] = malloc(sizeof(double) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            out[i] = smooth(rows[i % m], in + i, m);
        for (int k = 0; k < m; k++)
            free(rows[k]);
        free(rows);
    }
}

void own_rows_of_one_block(int n, int m, const double *restrict in, double *restrict out)
{
#pragma omp parallel
    {
        double *rows[4], *block = malloc(sizeof(double) * 4 * (size_t)m);
        for (int k = 0; k < 4; k++)
            rows[k] = block + k * m;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: safe */
            out[i] = smooth(rows[i % 4], in + i, m);
        free(block);
    }
}

void published(int n, int m, const double *restrict in, double *restrict out)
{
    double *all[256];
#pragma omp parallel
    {
        int me = omp_get_thread_num();
        all[me] = malloc(sizeof(double) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional the rows of all */
            out[i] = smooth(all[me], in + i, m);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional the rows of all */
            out[i] += smooth(all[me], in + i, m);
        free(all[me]);
    }
}

void published_and_merged(int n, int m, const int *restrict bin, double *restrict out)
{
    double *all[256];
#pragma omp parallel
    {
        int me = omp_get_thread_num(), threads = omp_get_num_threads();
        double *own = calloc((size_t)m, sizeof(double));
        all[me] = own;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional */
            own[bin[i]] += 1;
#pragma omp for
        for (int k = 0; k < m; k++) /* expect: conditional */
            for (int t = 0; t < threads; t++)
                out[k] += all[t][k];
        free(own);
    }
}

void first_uses_result(int n, int m, const int *restrict bin, double *restrict out)
{
#pragma omp parallel
    {
        double *own = omp_get_thread_num() == 0 ? out : calloc((size_t)m, sizeof(double));
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional */
            own[bin[i]] += 1;
    }
}

void grown(int n, const int *restrict size, const double *restrict in, double *restrict out)
{
#pragma omp parallel
    {
        double *buffer = NULL;
        int room = 0;
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            if (size[i] > room)
                buffer = realloc(buffer, sizeof(double) * (size_t)(room = size[i]));
            out[i] = smooth(buffer, in + i, size[i]);
        }
        free(buffer);
    }
}

/* Twins whose threads reach the same memory. */

void rows_of_shared_block(int n, int m, double *block, const double *restrict in, double *restrict out)
{
#pragma omp parallel
    {
        double *rows[4];
        for (int k = 0; k < 4; k++)
            rows[k] = block + k * m;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            out[i] = smooth(rows[i % 4], in + i, m);
    }
}

void merged_too_early(int n, int m, const int *restrict bin, double *restrict out)
{
    double *all[256];
#pragma omp parallel
    {
        int me = omp_get_thread_num(), threads = omp_get_num_threads();
        double *own = calloc((size_t)m, sizeof(double));
        all[me] = own;
#pragma omp barrier
#pragma omp for nowait
        for (int i = 0; i < n; i++) /* expect: unproven */
            own[bin[i]] += 1;
#pragma omp for
        for (int k = 0; k < m; k++) /* expect: unproven */
            for (int t = 0; t < threads; t++)
                out[k] += all[t][k];
    }
}

void one_allocates(int n, int m, const double *restrict in, double *restrict out)
{
    double *buffer;
#pragma omp parallel
    {
#pragma omp single
        buffer = malloc(sizeof(double) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: race */
            out[i] = smooth(buffer, in + i, m);
    }
}

void broadcast(int n, int m, const double *restrict in, double *restrict out)
{
#pragma omp parallel
    {
        double *buffer;
#pragma omp single copyprivate(buffer)
        buffer = malloc(sizeof(double) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: race */
            out[i] = smooth(buffer, in + i, m);
    }
}

void reads_others_at_once(int n, int m, double *restrict out)
{
    double *all[256];
#pragma omp parallel
    {
        double *own = calloc((size_t)m, sizeof(double));
        all[omp_get_thread_num()] = own;
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            own[0] = i;
            out[i] = all[0][0];
        }
    }
}

void publishes_in_one_place(int n, int m, double **last, double *restrict out)
{
#pragma omp parallel
    {
        double *own = calloc((size_t)m, sizeof(double));
#pragma omp master
        *last = own;
#pragma omp barrier
        const double *first = *last;
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            own[0] = i;
            out[i] = first[0];
        }
    }
}

void one_row_is_shared(int n, int m, double *block, const double *restrict in, double *restrict out)
{
#pragma omp parallel
    {
        double *rows[4];
        for (int k = 0; k < 4; k++)
            rows[k] = malloc(sizeof(double) * (size_t)m);
        rows[m % 4] = block;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: unproven */
            out[i] = smooth(rows[i % 4], in + i, m);
    }
}

void rows_replaced_later(int rounds, int n, int m, double *block, const double *restrict in,
                         double *restrict out)
{
#pragma omp parallel
    {
        double *rows[4];
        for (int k = 0; k < 4; k++)
            rows[k] = malloc(sizeof(double) * (size_t)m);
        for (int round = 0; round < rounds; round++) {
#pragma omp for
            for (int i = 0; i < n; i++) /* expect: unproven */
                out[i] = smooth(rows[i % 4], in + i, m);
            rows[round % 4] = block;
        }
    }
}

void carried_in_own_rows(int n, int m, const double *restrict in, double *restrict out)
{
#pragma omp parallel
    {
        double *rows[4];
        for (int k = 0; k < 4; k++)
            rows[k] = calloc((size_t)m, sizeof(double));
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            rows[i % 4][0] = in[i];
            out[i] = rows[(i + 1) % 4][0];
        }
    }
}

/* Rows of the caller's are older than a thread's blocks. */
void beside_rows(int n, int m, double **a, double *restrict out)
{
#pragma omp parallel
    {
        double *buffer = malloc(sizeof(double) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional */
            out[i] = smooth(buffer, a[i], m);
        free(buffer);
    }
}

/* An iteration that clears all of its block finds nothing old there, whatever the subscripts. */
void cleared(int n, int m, const int *restrict bin, double *restrict out)
{
#pragma omp parallel
    {
        double *counts = malloc(sizeof(double) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: safe */
            memset(counts, 0, sizeof(double) * (size_t)m);
            counts[bin[i]] += 1;
            out[i] = counts[bin[i + 1]];
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: safe */
            for (int k = 0; k < m; k++)
                counts[k] = 0;
            counts[bin[i]] += 1;
            out[i] = counts[bin[i + 1]];
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            for (int k = 0; k < m - 1; k++)
                counts[k] = 0;
            counts[bin[i]] += 1;
            out[i] = counts[bin[i + 1]];
        }
        free(counts);
    }
}

static double *kept, *copied;
#pragma omp threadprivate(kept, copied)

void keep_buffers(int m)
{
#pragma omp parallel
    kept = malloc(sizeof(double) * (size_t)m);
    copied = malloc(sizeof(double) * (size_t)m);
}

void threadprivate_buffers(int n, int m, const double *restrict in, double *restrict out)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional the arrays kept do not overlap each other */
        out[i] = smooth(kept, in + i, m);
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional the arrays kept do not overlap each other */
            out[i] = smooth(kept, in + i, m);
    }
#pragma omp parallel for copyin(copied)
    for (int i = 0; i < n; i++) /* expect: race */
        out[i] = smooth(copied, in + i, m);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        out[i] = smooth(copied, in + i, m);
}

/* Marks that each iteration takes back. */
void marks(int n, int m, const int *restrict start, const int *restrict column, int *restrict counts)
{
#pragma omp parallel
    {
        int *is_seen = calloc((size_t)m, sizeof(int)), *seen = malloc(sizeof(int) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: conditional each iteration leaves is_seen as it found it */
            int count = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                if (!is_seen[column[j]])
                    seen[count++] = column[j];
                is_seen[column[j]] = 1;
            }
            for (int k = 0; k < count; k++)
                is_seen[seen[k]] = 0;
            counts[i] = count;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            counts[i] = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                counts[i] += !is_seen[column[j]];
                is_seen[column[j]] = 1;
            }
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            for (int k = 0; k < m; k++)
                counts[i] += is_seen[k] += start[i];
            for (int k = 1; k < m; k++)
                is_seen[k] = 0;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven may-carry */
            counts[i] = is_seen[column[i]]++;
            is_seen[0] = 0;
        }
    }
}

void unset_marks(int n, int m, const int *restrict column, int *restrict counts)
{
#pragma omp parallel
    {
        int *unset = malloc(sizeof(int) * (size_t)m), blank[64], cleared[64] = {0};
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            unset[column[i]] = 1;
            counts[i] = unset[column[i + 1]];
            unset[column[i]] = 0;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            blank[column[i]] = 1;
            counts[i] = blank[column[i + 1]];
            blank[column[i]] = 0;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: conditional leaves cleared as it found it */
            cleared[column[i]] = 1;
            counts[i] = cleared[column[i + 1]];
            cleared[column[i]] = 0;
        }
    }
}

void greatest_of_nothing(int n, const double *restrict a, double *restrict greatest)
{
    double best = 0;
#pragma omp parallel private(best)
    {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: race uninitialised-private */
            if (a[i] > best)
                best = a[i];
        greatest[omp_get_thread_num()] = best;
    }
}

static double slots[4];

static void *entered_twice(void *out)
{
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 100; i++) { /* expect: race data-race */
        slots[omp_get_thread_num()] = i;
        ((int *)out)[i] = (int)slots[omp_get_thread_num()];
    }
    return out;
}

void start_two(pthread_t *ids, int *first, int *other)
{
    pthread_create(&ids[0], NULL, entered_twice, first);
    pthread_create(&ids[1], NULL, entered_twice, other);
}
