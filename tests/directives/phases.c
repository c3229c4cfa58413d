/* Loops among the other parts of their region. */
#include <omp.h>
#include <stdlib.h>

#define N 64

int u[N], a[N], b[N], history[N][N], total, width;

void partial_sums(void)
{
#pragma omp parallel
    {
        int own = 0;
#pragma omp for nowait
        for (int i = 0; i < N; i++) /* expect: safe */
            own += u[i];
#pragma omp atomic
        total += own;
    }
#pragma omp parallel
    {
        int own = 0;
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: race data-race */
            own += u[i];
        total += own;
    }
#pragma omp parallel
    {
        int own = 0;
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: race wrong-reduction */
            own += u[i];
#pragma omp single
        total = own;
    }
}

void partial_extremes(void)
{
#pragma omp parallel
    {
        int own = 0;
#pragma omp for nowait
        for (int i = 0; i < N; i++) /* expect: safe */
            if (u[i] > own)
                own = u[i];
#pragma omp critical
        if (own > total)
            total = own;
    }
#pragma omp parallel
    {
        int own = 0;
#pragma omp for nowait
        for (int i = 0; i < N; i++) /* expect: race wrong-reduction */
            if (u[i] > own)
                own = u[i];
#pragma omp atomic
        total += own;
    }
#pragma omp parallel
    {
        int own = 1;
#pragma omp for nowait
        for (int i = 0; i < N; i++) /* expect: conditional partial results in own */
            own += u[i];
#pragma omp atomic
        total += own;
    }
#pragma omp parallel
    {
        int counts[8] = {0};
#pragma omp for nowait
        for (int i = 0; i < N; i++) /* expect: safe */
            counts[u[i] & 7]++;
#pragma omp critical
        for (int k = 0; k < 8; k++)
            a[k] = a[k] + counts[k];
    }
}

void set_up_by_one(void)
{
#pragma omp parallel
    {
#pragma omp single
        width = u[0];
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: safe */
            a[i] = width;
    }
#pragma omp parallel
    {
#pragma omp master
        width = u[0];
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: race missing-barrier */
            a[i] = width;
    }
#pragma omp parallel
    {
#pragma omp single nowait
        width = u[0];
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: safe */
            a[i] = width;
    }
}

/* What one thread sets before a barrier, all see after it. */
void distance_set_by_one(void)
{
    int distance = 0;
#pragma omp parallel
    {
        if (omp_get_thread_num() == 1)
            distance = 1;
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < N - 1; i++) /* expect: unproven may-depend */
            a[i] = a[i + distance];
    }
}

void time_steps(int steps)
{
#pragma omp parallel
    for (int t = 0; t < steps; t++) {
#pragma omp for
        for (int i = 1; i < N - 1; i++) /* expect: safe */
            b[i] = a[i - 1] + a[i + 1];
#pragma omp for
        for (int i = 1; i < N - 1; i++) /* expect: safe */
            a[i] = b[i];
    }
#pragma omp parallel
    for (int t = 0; t < steps; t++) {
#pragma omp for
        for (int i = 1; i < N - 1; i++) /* expect: race missing-barrier */
            b[i] = a[i - 1] + a[i + 1];
#pragma omp for nowait
        for (int i = 1; i < N - 1; i++) /* expect: race missing-barrier */
            a[i] = b[i];
    }
#pragma omp parallel
    for (int t = 1; t < N; t++) {
#pragma omp for
        for (int i = 1; i < N; i++) /* expect: safe */
            history[t][i] = history[t - 1][i - 1];
    }
#pragma omp parallel
    for (int t = 1; t < N; t++) {
#pragma omp for schedule(static) nowait
        for (int i = 1; i < N; i++) /* expect: race */
            history[t][i] = history[t - 1][i - 1];
    }
}

void until_converged(void)
{
    int change = 1;
#pragma omp parallel
    while (change > 0) {
#pragma omp barrier
#pragma omp single
        change = 0;
#pragma omp for reduction(+ : change)
        for (int i = 0; i < N; i++) { /* expect: safe */
            a[i] /= 2;
            change += a[i];
        }
    }
}

void barrier_on_one_path(int wait)
{
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < N; i++) /* expect: race missing-barrier */
            a[i] = u[i];
        if (wait) {
#pragma omp barrier
        }
#pragma omp for
        for (int i = 0; i < N; i++)
            b[i] = a[N - 1 - i];
    }
}

void schedules(void)
{
#pragma omp parallel
    {
#pragma omp for schedule(static, 4) nowait
        for (int i = 0; i < N; i++) /* expect: safe */
            a[i] = u[i];
#pragma omp for schedule(static, 4)
        for (int i = 0; i < N; i++) /* expect: safe */
            b[i] = a[i];
    }
#pragma omp parallel
    {
#pragma omp for schedule(static, 4) nowait
        for (int i = 0; i < N; i++) /* expect: race missing-barrier */
            a[i] = u[i];
#pragma omp for schedule(static, 2)
        for (int i = 0; i < N; i++)
            b[i] = a[i];
    }
#pragma omp parallel
    {
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < N; i++) /* expect: race missing-barrier */
            a[i] = u[i];
#pragma omp for schedule(dynamic)
        for (int i = 0; i < N; i++)
            b[i] = a[i];
    }
#pragma omp parallel
    {
#pragma omp for schedule(static) nowait
        for (int i = 0; i < N; i++) /* expect: race missing-barrier */
            a[i] = u[i];
#pragma omp for schedule(static)
        for (int i = 0; i < N / 2; i++)
            b[i] = a[i];
    }
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < N; i++) /* expect: conditional the same static schedule */
            a[i] = u[i];
#pragma omp for
        for (int i = 0; i < N; i++)
            b[i] = a[i];
    }
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < N; i++) /* expect: safe */
            a[i] = u[i];
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: safe */
            b[i] = u[N - 1 - i];
    }
}

void protected_but_unordered(void)
{
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < N; i++) { /* expect: conditional the order in which */
#pragma omp atomic
            total += u[i];
        }
#pragma omp for
        for (int i = 0; i < N; i++) {
#pragma omp atomic
            total ^= u[i];
        }
    }
}

void own_buffers(void)
{
#pragma omp parallel
    {
        int *row = malloc(N * sizeof *row);
#pragma omp for
        for (int i = 0; i < N; i++) { /* expect: safe */
            for (int j = 0; j < N; j++)
                row[j] = history[j][i];
            a[i] = row[0] + row[N - 1];
        }
        free(row);
    }
}

void places_by_thread(int *restrict work, int n)
{
#pragma omp parallel
    {
        int me = omp_get_thread_num(), *own = work + me * n;
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: safe */
            for (int j = 0; j < n; j++)
                own[j] += history[i][j];
    }
#pragma omp parallel
    {
        int pair = omp_get_thread_num() / 2;
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: race */
            b[pair] += u[i];
    }
#pragma omp parallel
    {
        int shift = omp_get_thread_num();
#pragma omp for
        for (int i = 0; i < N / 2; i++) /* expect: race loop-carried-dependence */
            b[i + shift] = u[i];
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: conditional the order in which */
        b[omp_get_thread_num()] = b[omp_get_thread_num()] * 3 + u[i];
}

static void clear(int *p)
{
#pragma omp for
    for (int i = 0; i < N; i++) /* expect: race */
        p[i] = 0;
}

void orphan_with_shifted_arguments(void)
{
#pragma omp parallel num_threads(2)
    clear(history[0] + omp_get_thread_num());
}

void orphan_of_unseen_callers(int *p)
{
#pragma omp for
    for (int i = 0; i < N; i++) /* expect: conditional with the same arguments */
        p[i] = 0;
}

void orphan_on_globals(void)
{
#pragma omp for
    for (int i = 0; i < N; i++) /* expect: safe */
        a[i] = u[i];
}

static void fill_without_waiting(void)
{
#pragma omp for nowait
    for (int i = 0; i < N; i++) /* expect: race missing-barrier */
        a[i] = u[i];
}

void orphan_and_caller(void)
{
#pragma omp parallel
    {
        fill_without_waiting();
#pragma omp single
        total = a[N - 1];
    }
}
