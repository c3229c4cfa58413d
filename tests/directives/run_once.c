/* Constructs other than loops, and constructs that lack the team that they need. */
#include <omp.h>

enum { N = 100 };
int a[N], total;

int lost_values(void)
{
    int t = 5, table[4] = {0};
#pragma omp parallel sections private(t) /* finds: unproven-directive */
    {
        t = 1;
#pragma omp section
        total = 2;
    }
    a[0] = t;
#pragma omp parallel sections lastprivate(t) /* finds: unproven-directive */
    {
        t = 1;
#pragma omp section
        total = 2;
    }
    a[1] = t;
#pragma omp parallel sections lastprivate(t) /* finds: nothing */
    {
        total = 2;
#pragma omp section
        t = 1;
    }
    a[2] = t;
#pragma omp target firstprivate(table) /* finds: unproven-directive */
    table[1] = 1;
    a[3] = table[1];
#pragma omp parallel for firstprivate(table)
    for (int i = 0; i < 4; i++) /* expect: unproven is read after the loop */
        table[i] = i;
    return table[1];
}

void operators(void)
{
#pragma omp parallel sections reduction(* : total) /* finds: unproven-directive */
    {
        total += 1;
#pragma omp section
        total += 2;
    }
#pragma omp parallel sections reduction(+ : total) /* finds: nothing */
    {
        total += 1;
#pragma omp section
        total += 2;
    }
}

static void count_once(void)
{
#pragma omp single
    total++;
}

static void spread(void)
{
#pragma omp distribute
    for (int i = 0; i < N; i++) /* expect: unproven does not bind */
        a[i] += 1;
}

void wrong_teams(void)
{
#pragma omp teams /* finds: unproven-directive */
    count_once();
#pragma omp parallel /* finds: unproven-directive */
    spread();
}

void no_lock_yet(void)
{
    omp_lock_t lock;
#pragma omp parallel /* finds: unproven-directive */
    {
        omp_set_lock(&lock);
        total++;
        omp_unset_lock(&lock);
    }
}

void thread_numbers(void)
{
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: conditional which thread's number */
        a[i] = omp_get_thread_num();
}

void lone_worker(void)
{
#pragma omp parallel num_threads(1)
#pragma omp taskloop
    for (int i = 0; i < N; i++) /* expect: unproven */
        total += i;
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskloop
    for (int i = 0; i < N; i++) /* expect: race */
        total += i;
}
