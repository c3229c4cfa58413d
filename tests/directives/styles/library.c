#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

static int comparisons, *keys;

static int by_value(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static int by_key(const void *a, const void *b)
{
    return keys[*(const int *)a] - keys[*(const int *)b];
}

static int counting(const void *a, const void *b)
{
    comparisons++;
    return by_value(a, b);
}

void sorts(int *a, const int *restrict start, int n, int m)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        qsort(a + i * m, m, sizeof *a, by_value);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional never decrease */
        qsort(a + start[i], start[i + 1] - start[i], sizeof *a, by_value);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional keys */
        qsort(a + i * 8, 8, sizeof *a, by_key);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        qsort(a + i * 8, 9, sizeof *a, by_value);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven complex-call */
        qsort(a + i * 8, 8, sizeof *a, counting);
}

void searches(int *restrict found, int *restrict sorted, int n, int m)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        found[i] = bsearch(&found[i], sorted, m, sizeof *sorted, by_value) != NULL;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        sorted[i] = bsearch(&found[i], sorted, m, sizeof *sorted, by_value) != NULL;
}

void logs(int *a, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: conditional order of its output */
        if (a[i] < 0)
            syslog(LOG_ERR, "%d: %s", i, strerror(-a[i]));
        usleep(1);
    }
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static long total;

void mutexes(const int *restrict a, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: safe */
        pthread_mutex_lock(&mutex);
        total += a[i];
        pthread_mutex_unlock(&mutex);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race */
        pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;
        pthread_mutex_lock(&own);
        total += a[i];
        pthread_mutex_unlock(&own);
    }
}
