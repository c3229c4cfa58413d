/* What is atomic is a location, however the statement spells it; and what else orders threads only in part.
 */
#include <omp.h>

enum { N = 100 };
int a[N], count;
union {
    int whole;
    float real;
} cell;

void spellings(void)
{
    int *p = &count;
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: safe */
#pragma omp atomic
        p[0] += i;
#pragma omp atomic
        count = i + (count);
    }
}

void operand_is_not_atomic(void)
{
    int *p = &count;
#pragma omp parallel /* finds: ineffective-lock */
    {
#pragma omp atomic
        count += *p;
    }
}

void captured_is_not_atomic(void)
{
    int seen;
#pragma omp parallel /* finds: data-race */
    {
#pragma omp atomic capture
        seen = count++;
    }
#pragma omp parallel private(seen) /* finds: nothing */
    {
#pragma omp atomic capture
        {
            seen = count;
            count += 2;
        }
    }
}

void mixed_types(void)
{
#pragma omp parallel /* finds: ineffective-lock */
    {
#pragma omp atomic
        cell.whole++;
#pragma omp atomic
        cell.real += 1;
    }
}

void last_store(void)
{
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: safe */
#pragma omp atomic write
        count = omp_get_num_procs();
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race order-dependence */
#pragma omp atomic write
        count = 2 * i;
    }
}

void lock_lifetime(omp_lock_t *lock)
{
#pragma omp parallel /* finds: data-race */
    omp_init_lock(lock);
#pragma omp parallel /* finds: missing-barrier */
    {
#pragma omp master
        omp_init_lock(lock);
        omp_set_lock(lock);
        omp_unset_lock(lock);
    }
#pragma omp parallel /* finds: nothing */
    {
#pragma omp single
        omp_init_lock(lock);
        omp_set_lock(lock);
        omp_unset_lock(lock);
    }
}

void ordered_levels(void)
{
#pragma omp parallel for simd ordered
    for (int i = 0; i < N; i++) { /* expect: race */
#pragma omp ordered simd
        count = 3 * count + i;
    }
#pragma omp parallel for simd ordered
    for (int i = 0; i < N; i++) { /* expect: safe */
#pragma omp ordered threads simd
        count = 3 * count + i;
    }
}

void order_in_region(void)
{
#pragma omp parallel /* finds: conditional-directive */
    {
#pragma omp critical
        count = 3 * count + omp_get_thread_num();
    }
}

static void fill(void)
{
#pragma omp for
    for (int j = 0; j < N; j++)
        a[j] = 1;
}

void nesting(void)
{
#pragma omp parallel /* finds: unproven-directive */
    {
#pragma omp single
        fill();
    }
#pragma omp parallel /* finds: unproven-directive */
    if (omp_get_thread_num() == 0)
        fill();
#pragma omp parallel /* finds: nothing */
    fill();
}

void two_reductions(void)
{
#pragma omp parallel /* finds: unproven-directive */
    {
#pragma omp for reduction(+ : count) nowait
        for (int i = 0; i < N; i++)
            count += i;
#pragma omp for reduction(+ : count)
        for (int i = 0; i < N; i++)
            count += 2;
    }
}
