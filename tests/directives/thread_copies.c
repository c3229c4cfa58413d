/* Which thread's copy holds a value, from one region to the next. */
#include <omp.h>

enum { N = 100 };
int a[N], total;
static int part, scale, number, mark, share, lost;
#pragma omp threadprivate(part, scale, number, mark, share, lost)

void collected_by_fewer(void)
{
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < N; i++) /* expect: unproven may not find */
        share += i;
#pragma omp parallel num_threads(2)
#pragma omp atomic
    total += share;
}

void collected_by_all(void)
{
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < N; i++) /* expect: conditional combined afterwards */
        mark += i;
    total = mark;
#pragma omp parallel num_threads(4)
    if (omp_get_thread_num() > 0) {
#pragma omp atomic
        total += mark;
    }
}

void first_value_counted_often(void)
{
    part = 5;
#pragma omp parallel for copyin(part)
    for (int i = 0; i < N; i++) /* expect: unproven not 0 */
        part += i;
#pragma omp parallel reduction(+ : total)
    total += part;
}

void read_in_region(void)
{
    scale = 3;
#pragma omp parallel reduction(+ : total) /* finds: unproven-directive */
    total += scale;
#pragma omp parallel reduction(+ : total) copyin(scale) /* finds: nothing */
    total += scale;
}

void set_unevenly(void)
{
#pragma omp parallel
    number = omp_get_thread_num();
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: unproven copyin */
        a[i] = number;
}

int set_by_any(void)
{
#pragma omp parallel /* finds: unproven-directive */
#pragma omp single
    scale = 1;
    return scale;
}

void show(const int *values);

void copies_passed_on(void)
{
    int copied[N] = {0};
#pragma omp parallel for firstprivate(copied)
    for (int i = 0; i < N; i++) /* expect: unproven read after the loop */
        copied[i] = i;
    show(copied);
}

void one_copy_read(void)
{
#pragma omp parallel
    {
        int own[N] = {0};
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: unproven only one thread's */
            own[i] = i;
#pragma omp single
        total = own[N - 1];
    }
}

int never_collected(void)
{
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: race */
        lost += i;
    return lost;
}
