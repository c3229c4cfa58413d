/* Regions without a loop directive. Here a comment stands on the region's directive. */
#include <omp.h>

int a[4096], x, y, flag;

void unseen_barrier(void);

void slices(int *restrict p, int n)
{
#pragma omp parallel /* finds: nothing */
    {
        int size = (n + omp_get_num_threads() - 1) / omp_get_num_threads(),
            begin = size * omp_get_thread_num();
        int end = begin + size < n ? begin + size : n;
        for (int i = begin; i < end; i++)
            p[i]++;
    }
#pragma omp parallel /* finds: nothing */
    {
        int me = omp_get_thread_num(), all = omp_get_num_threads();
        for (int i = me * n / all; i < (me + 1) * n / all; i++)
            p[i]++;
    }
#pragma omp parallel /* finds: nothing */
    for (int i = omp_get_thread_num(); i < n; i += omp_get_num_threads())
        p[i]++;
#pragma omp parallel /* finds: data-race */
    {
        int size = n / omp_get_num_threads(), begin = size * omp_get_thread_num();
        for (int i = begin; i <= begin + size; i++)
            p[i]++;
    }
#pragma omp parallel /* finds: data-race */
    for (int i = omp_get_thread_num(); i < n; i += 2)
        p[i]++;
}

void neighbours(void)
{
#pragma omp parallel /* finds: nothing */
    {
        a[omp_get_thread_num()] = 1;
#pragma omp barrier
        if (omp_get_thread_num() == 0)
            x = a[1];
    }
#pragma omp parallel /* finds: missing-barrier */
    {
        a[omp_get_thread_num()] = 1;
#pragma omp master
        x = a[1];
    }
#pragma omp parallel /* finds: unproven-directive */
    {
        a[omp_get_thread_num()] = 1;
        unseen_barrier();
#pragma omp master
        x = a[1];
    }
}

void sections(void)
{
#pragma omp parallel sections /* finds: nothing */
    {
        x = 1;
#pragma omp section
        y = 1;
    }
#pragma omp parallel sections /* finds: data-race */
    {
#pragma omp section
        x = 1;
#pragma omp section
        y = x;
    }
}

void copies(void)
{
    int own = 1;
#pragma omp parallel private(own) /* finds: uninitialised-private */
    a[omp_get_thread_num()] = own;
#pragma omp parallel private(own) /* finds: nothing */
    {
#pragma omp single copyprivate(own)
        own = x;
        a[omp_get_thread_num()] = own;
    }
}

void first_come(void)
{
#pragma omp parallel /* finds: unproven-directive */
    {
        int is_first = 0;
#pragma omp critical
        if (!flag)
            is_first = flag = 1;
        if (is_first)
            x = 1;
    }
}

void home_made_signal(void)
{
#pragma omp parallel sections /* finds: unproven-directive */
    {
        {
            x = 1;
#pragma omp atomic write seq_cst
            flag = 1;
        }
#pragma omp section
        {
            for (int seen = 0; !seen;) {
#pragma omp atomic read seq_cst
                seen = flag;
            }
            x = 2;
        }
    }
}

void tasks(void)
{
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp task
        x = 1;
        y = x;
    }
#pragma omp parallel /* finds: nothing */
#pragma omp single
    {
#pragma omp task depend(out : x)
        x = 1;
#pragma omp task depend(in : x) depend(out : y)
        y = x;
#pragma omp task depend(in : y)
        x = y;
#pragma omp taskwait
        flag = x;
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp task
        {
#pragma omp task
            x = 1;
        }
#pragma omp taskwait
        y = x;
    }
#pragma omp parallel /* finds: nothing */
#pragma omp single
    for (int i = 0; i < 8; i++) {
#pragma omp task
        a[i] = i;
    }
#pragma omp task /* finds: conditional-directive */
    x = 1;
}
