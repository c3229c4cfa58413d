/* Reentrant functions, aligned allocators, builtins and intrinsics. */
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

void reentrant(int n, int *restrict out, const time_t *restrict times)
{
    unsigned seed = 1;
    struct tm parts;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: safe */
        unsigned own = i;
        out[i] = rand_r(&own);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        out[i] = rand_r(&seed);
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: safe */
        struct tm own;
        out[i] = gmtime_r(times + i, &own)->tm_year;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        out[i] = gmtime_r(times + i, &parts)->tm_year;
}

void aligned(int n, double *restrict out)
{
    void *shared;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: safe */
        double *own;
        if (posix_memalign((void **)&own, 64, 64))
            continue;
        own[0] = i;
        out[i] = own[0];
        free(own);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        posix_memalign(&shared, 64, 64);
}

void atomics(int n, int *restrict counts, const int *restrict keys, int *restrict out)
{
    int total = 0, next = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        __sync_fetch_and_add(&counts[keys[i]], 1);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        __atomic_fetch_add(&total, keys[i], __ATOMIC_RELAXED);
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race */
        __sync_fetch_and_add(&total, 1);
        total++;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional order */
        out[i] = __sync_fetch_and_add(&next, 1);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race order-dependence */
        __atomic_store_n(&next, i, __ATOMIC_RELAXED);
    out[0] = total + next;
}

void overflows(int n, const int *restrict keys, int *restrict out)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        __builtin_mul_overflow(keys[i], i, &out[i]);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        __builtin_mul_overflow(keys[i], i, &out[i / 2]);
}

long standard(int n, int *restrict slots, int *restrict seen)
{
    atomic_long total = 0;
    int expected = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        atomic_fetch_add(&total, i);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        __atomic_compare_exchange_n(&slots[i], &seen[i], i, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        __atomic_compare_exchange_n(&slots[i], &expected, i, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        __atomic_exchange(&slots[i], &expected, &seen[i], __ATOMIC_SEQ_CST);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        __atomic_exchange(&slots[i], &seen[i], &expected, __ATOMIC_SEQ_CST);
    return total;
}

/* Locks that are made of builtins are neither proved nor refuted. */
int locks(int n, int *lock)
{
    int total = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        while (__sync_lock_test_and_set(lock, 1))
            ;
        total += i;
        __sync_lock_release(lock);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        if (__sync_bool_compare_and_swap(lock, 0, 1))
            total++;
    return total;
}

#ifdef __SSE2__
#include <emmintrin.h>
#define LOAD _mm_loadu_ps
#define STORE _mm_storeu_ps
#define ADD _mm_add_ps
#else
#include <arm_neon.h>
#define LOAD vld1q_f32
#define STORE vst1q_f32
#define ADD vaddq_f32
#endif

void vectors(int n, float *restrict y, const float *restrict x)
{
#pragma omp parallel for
    for (int i = 0; i < n; i += 4) /* expect: safe */
        STORE(y + i, ADD(LOAD(x + i), LOAD(y + i)));
#pragma omp parallel for
    for (int i = 0; i < n; i += 3) /* expect: race */
        STORE(y + i, ADD(LOAD(x + i), LOAD(x + i)));
#pragma omp parallel for
    for (int i = 0; i < n; i += 4) /* expect: race */
        STORE(y + i, ADD(LOAD(x + i), LOAD(y + i + 1)));
}
