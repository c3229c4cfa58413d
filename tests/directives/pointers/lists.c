/* Lists that each iteration builds anew in its thread's buffer. */
#include <stdlib.h>

void lists(int n, int m, const int *restrict a, int *restrict out)
{
#pragma omp parallel
    {
        int *list = malloc(sizeof(int) * 4096);
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: safe */
            int count = 0;
            for (int j = 0; j < m; j++)
                for (int k = 0; k < j; k++)
                    if (a[i + j] > a[k])
                        list[count++] = k;
            for (int k = 0; k < count; k++)
                out[i] += list[k];
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: safe */
            int count = 1;
            list[0] = i;
            for (int head = 0; head < count; head++) {
                out[i] += list[head];
                if (count < m && a[list[head]] > 0) {
                    list[count] = a[head];
                    count++;
                }
            }
        }
    }
}

void lists_with_holes(int n, int m, const int *restrict a, int *restrict out)
{
#pragma omp parallel
    {
        int *list = malloc(sizeof(int) * 4096);
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            int count = 0;
            for (int j = 0; j < m; j++)
                if (a[i + j] > 0)
                    list[count++] = j;
            for (int k = 0; k <= count; k++)
                out[i] += list[k];
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            int count = 0;
            for (int j = 0; j < m; j++) {
                if (a[i + j] > 1)
                    list[count] = j;
                if (a[i + j] > 0)
                    count++;
            }
            for (int k = 0; k < count; k++)
                out[i] += list[k];
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            int count = 0;
            for (int j = 0; j < m; j++) {
                if (a[i + j] > 0)
                    list[count++] = j;
                if (a[i + j] < 0)
                    count += 2;
            }
            for (int k = 0; k < count; k++)
                out[i] += list[k];
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            int count = 0;
            for (int j = 0; j < m; j++) {
                if (a[i + j] <= 0)
                    continue;
                int at = count++;
                for (int k = 0; k < count; k++)
                    out[i] += list[k];
                list[at] = j;
            }
        }
    }
}

void shared_list(int n, const int *restrict a, int *restrict list, int *restrict out)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race */
        int count = 0;
        list[count++] = i;
        if (a[i] > 0)
            list[count++] = a[i];
        for (int k = 0; k < count; k++)
            out[i] += list[k];
    }
}

void retraced(int n, int m, const int *restrict start, const int *restrict column, int *restrict counts)
{
#pragma omp parallel
    {
        int *mark = calloc((size_t)m, sizeof(int)), *list = malloc(sizeof(int) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: conditional leaves mark as it found it */
            int count = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                if (!mark[column[j]]) {
                    mark[column[j]] = 1;
                    list[count++] = column[j];
                }
            }
            counts[i] = count;
            for (int k = 0; k < count; k++)
                mark[list[k]] = 0;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: conditional leaves mark as it found it */
            int count = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                if (!mark[column[j]]) {
                    mark[column[j]] = 1;
                    list[count++] = column[j];
                }
            }
            counts[i] = count;
            while (count > 0)
                mark[list[--count]] = 0;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: conditional leaves mark as it found it */
            int count = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                if (!mark[column[j]]) {
                    mark[column[j]] = 1;
                    list[count++] = column[j];
                }
            }
            counts[i] = count;
            for (int k = start[i]; k < start[i + 1]; k++)
                mark[column[k]] = 0;
        }
    }
}

void left_out(int n, int m, const int *restrict start, const int *restrict column, int *restrict counts)
{
#pragma omp parallel
    {
        int *mark = calloc((size_t)m, sizeof(int)), *list = malloc(sizeof(int) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            int count = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                if (!mark[column[j]]) {
                    mark[column[j]] = 1;
                    list[count++] = column[j];
                }
            }
            counts[i] = count;
            for (int k = 1; k < count; k++)
                mark[list[k]] = 0;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            int count = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                if (!mark[column[j]]) {
                    mark[column[j]] = 1;
                    list[count++] = column[j];
                }
            }
            counts[i] = count;
            for (int k = 0; k < count - 1; k++)
                mark[list[k]] = 0;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            int count = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                if (!mark[column[j]]) {
                    mark[column[j]] = 1;
                    list[count++] = column[j];
                }
            }
            counts[i] = count;
            for (int k = start[i] + 1; k < start[i + 1]; k++)
                mark[column[k]] = 0;
        }
    }
}

void not_reset(int n, int m, const int *restrict start, const int *restrict column, int *restrict counts)
{
#pragma omp parallel
    {
        int *mark = calloc((size_t)m, sizeof(int)), *list = malloc(sizeof(int) * (size_t)m);
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            int count = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                if (!mark[column[j]]) {
                    mark[column[j]] = 1;
                    list[count++] = column[j];
                }
            }
            counts[i] = count;
            if (count > 3)
                continue;
            for (int k = 0; k < count; k++)
                mark[list[k]] = 0;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            int count = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                if (!mark[column[j]]) {
                    mark[column[j]] = 1;
                    list[count++] = column[j];
                }
            }
            counts[i] = count;
            for (int k = 0; k < count; k++)
                mark[list[k]] = -1;
        }
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: unproven */
            int count = 0;
            for (int j = start[i]; j < start[i + 1]; j++) {
                if (!mark[column[j]]) {
                    mark[column[j]] = 1;
                    list[count++] = column[j];
                }
            }
            counts[i] = count;
            mark[start[i]] = 0;
        }
    }
}
