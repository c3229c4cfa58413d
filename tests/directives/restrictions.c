/* What OpenMP forbids is not proved, even where no two accesses meet. */
#include <omp.h>

enum { N = 100 };
int a[N], b[N], total, own;
#pragma omp threadprivate(own)
omp_lock_t lock;

static void count(void)
{
#pragma omp critical
    total++;
}

static void count_in_order(void)
{
#pragma omp ordered
    total++;
}

static int threads(void)
{
    return omp_get_num_threads();
}

static int through_own(int value)
{
    own = value;
    return own;
}

void critical_within_critical(void)
{
#pragma omp parallel /* finds: unproven-directive */
#pragma omp critical
    count();
#pragma omp parallel /* finds: nothing */
#pragma omp critical(other)
    count();
}

void ordered_blocks(void)
{
#pragma omp parallel for ordered
    for (int i = 0; i < N; i++) { /* expect: unproven more than once */
        count_in_order();
        count_in_order();
    }
#pragma omp parallel for ordered
    for (int i = 0; i < N; i++) { /* expect: safe */
        if (i < 7)
            count_in_order();
        if (i > 7)
            count_in_order();
    }
#pragma omp parallel for ordered
    for (int i = 0; i < N; i++) { /* expect: unproven may not stand within */
#pragma omp critical
        count_in_order();
    }
}

void unordered_iterations(void)
{
#pragma omp parallel for order(concurrent)
    for (int i = 0; i < N; i++) /* expect: unproven may not stand within */
        count();
#pragma omp parallel for order(concurrent)
    for (int i = 0; i < N; i++) /* expect: unproven may not call */
        a[i] = threads();
#pragma omp parallel for order(concurrent)
    for (int i = 0; i < N; i++) /* expect: race */
        total++;
#pragma omp parallel for order(concurrent)
    for (int i = 0; i < N; i++) /* expect: unproven threadprivate */
        a[i] = through_own(i);
}

void misused_locks(void)
{
#pragma omp parallel for simd
    for (int i = 0; i < N; i++) { /* expect: unproven a lock may not be set */
        omp_set_lock(&lock);
        total++;
        omp_unset_lock(&lock);
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: unproven set already */
        omp_set_lock(&lock);
        omp_set_lock(&lock);
        omp_unset_lock(&lock);
        omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: unproven destroyed */
        omp_set_lock(&lock);
        omp_unset_lock(&lock);
    }
    omp_init_lock(&lock);
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: safe */
        omp_set_lock(&lock);
        omp_unset_lock(&lock);
    }
}

void uneven_threads(void)
{
#pragma omp parallel /* finds: unproven-directive */
    if (omp_get_thread_num() == 0) {
#pragma omp barrier
    }
#pragma omp parallel
    {
        int is_chosen = 0;
#pragma omp single
        is_chosen = 1;
        if (is_chosen) {
#pragma omp for
            for (int i = 0; i < N; i++) /* expect: unproven only some threads */
                a[i]++;
        }
    }
#pragma omp parallel
    {
        int chunk = omp_get_thread_num() + 1;
#pragma omp for schedule(static, chunk)
        for (int i = 0; i < N; i++) /* expect: unproven depends on the thread */
            a[i]++;
    }
}

void schedules_with_lanes(void)
{
#pragma omp parallel
    {
#pragma omp for simd schedule(simd : static) nowait
        for (int i = 0; i < N; i++) /* expect: unproven */
            a[i] = i;
#pragma omp for schedule(static)
        for (int i = 0; i < N; i++) /* expect: unproven */
            b[i] = a[i];
    }
}

void alignments(void)
{
    int *odd = a + 1, *even = a + 4;
#pragma omp simd aligned(odd : 16)
    for (int i = 0; i < 8; i++) /* expect: unproven alignment */
        odd[i] = i;
#pragma omp simd aligned(even : 16)
    for (int i = 0; i < 8; i++) /* expect: safe */
        even[i] = i;
}

int counter_of_an_empty_nest(void)
{
    int i, j, none = 0;
#pragma omp parallel for collapse(2) lastprivate(i, j)
    for (i = 0; i < N; i++) /* expect: unproven no iteration */
        for (j = 0; j < none; j++)
            a[i] = j;
    return i;
}
