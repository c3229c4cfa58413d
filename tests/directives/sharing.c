/* First values, last values, and values that pass through private copies. */
#include <omp.h>
#include <string.h>

#define N 64
#define SCRATCH t, v
#define PRIVATE(...) private(__VA_ARGS__)

unsigned u[N], r[N], m[N][N], latest;
static unsigned factor;

static unsigned scaled(unsigned x)
{
    return x * factor;
}

void macros_in_clauses(void)
{
    unsigned t, v;
#pragma omp parallel for PRIVATE(SCRATCH)
    for (int i = 0; i < N; i++) { /* expect: safe */
        t = u[i];
        v = t + 1;
        r[i] = t * v;
    }
}

void set_on_one_path(void)
{
    unsigned t = 0;
#pragma omp parallel for private(t)
    for (int i = 0; i < N; i++) { /* expect: race uninitialised-private */
        if (u[i] > 3)
            t = u[i];
        r[i] = t;
    }
}

void set_unless_empty(int n)
{
    unsigned t = 0;
#pragma omp parallel for private(t)
    for (int i = 0; i < N; i++) { /* expect: unproven may-be-unset */
        for (int j = 0; j < n; j++)
            t = m[i][j];
        r[i] = t;
    }
}

void carried(void)
{
    unsigned previous = 0;
#pragma omp parallel for firstprivate(previous)
    for (int i = 0; i < N; i++) { /* expect: race carried-private */
        r[i] = previous;
        previous = u[i];
    }
}

void running_index(void)
{
    int k = 0;
#pragma omp parallel for firstprivate(k)
    for (int i = 0; i < N; i++) /* expect: race use linear(k:1) instead */
        r[k++] = u[i];
}

unsigned sum_in_firstprivate(void)
{
    unsigned s = 0;
#pragma omp parallel for firstprivate(s)
    for (int i = 0; i < N; i++) /* expect: race use reduction(+:s) instead */
        s += u[i];
    return s;
}

unsigned sum_in_both(void)
{
    unsigned s = 0;
#pragma omp parallel for firstprivate(s) lastprivate(s)
    for (int i = 0; i < N; i++) /* expect: race carried-private */
        s += u[i];
    return s;
}

int counter_read_later(void)
{
    int i = 0;
#pragma omp parallel for
    for (i = 0; i < N; i++) /* expect: race add lastprivate(i) */
        r[i] = 0;
    return i;
}

int counter_kept(void)
{
    int i, j;
#pragma omp parallel for lastprivate(i)
    for (i = 0; i < N; i++) /* expect: safe */
        r[i] = 0;
#pragma omp simd
    for (j = 0; j < N; j++) /* expect: safe */
        r[j] = 1;
    return i + j;
}

unsigned set_anew(int flag)
{
    unsigned t = 0, v = 0;
#pragma omp parallel for private(t)
    for (int i = 0; i < N; i++) { /* expect: safe */
        t = u[i];
        r[i] = t;
    }
#pragma omp parallel for private(v)
    for (int i = 0; i < N; i++) { /* expect: conditional the value that the loop leaves in v */
        v = u[i];
        r[i] = v;
    }
    t = 1;
    if (flag)
        v = 2;
    return t + v;
}

void global_result(void)
{
#pragma omp parallel for private(latest)
    for (int i = 0; i < N; i++) /* expect: conditional leaves in latest */
        latest = u[i];
}

unsigned last_sometimes(void)
{
    unsigned t = 0, v = 0;
#pragma omp parallel for firstprivate(t) lastprivate(t)
    for (int i = 0; i < N; i++) /* expect: race lost-last-value */
        if (u[i] > 7)
            t = u[i];
#pragma omp parallel for lastprivate(conditional : v)
    for (int i = 0; i < N; i++) /* expect: safe */
        if (u[i] > 7)
            v = u[i];
    return t + v;
}

void scratch_arrays(void)
{
    unsigned row[N], weights[2] = {3, 5};
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race add private(row) */
        for (int j = 0; j < N; j++)
            row[j] = m[j][i];
        r[i] = row[0] + row[N - 1];
    }
#pragma omp parallel for private(row) firstprivate(weights)
    for (int i = 0; i < N; i++) { /* expect: safe */
        memcpy(row, m[i], sizeof row);
        r[i] = row[0] * weights[0] + row[N - 1] * weights[1];
    }
#pragma omp parallel for private(weights)
    for (int i = 0; i < N; i++) { /* expect: race uninitialised-private */
        weights[0] = u[i];
        r[i] = weights[0] + weights[1];
    }
}

void private_pointer_to_shared(void)
{
    unsigned cell, *p = &cell;
#pragma omp parallel for firstprivate(p)
    for (int i = 0; i < N; i++) { /* expect: race loop-carried-dependence */
        *p = u[i];
        r[i] = *p;
    }
}

void callee_misses_the_copy(void)
{
#pragma omp parallel for private(factor)
    for (int i = 0; i < N; i++) { /* expect: unproven missed-copy */
        factor = u[i];
        r[i] = scaled(2);
    }
}

void defaults(void)
{
    unsigned t = 0, base = u[0];
#pragma omp parallel for default(none) shared(u, r, base) private(t)
    for (int i = 0; i < N; i++) { /* expect: safe */
        t = u[i] + base;
        r[i] = t;
    }
#pragma omp parallel for default(shared) shared(t, base)
    for (int i = 0; i < N; i++) { /* expect: race use private(t) instead */
        t = u[i] + base;
        r[i] = t;
    }
}

void shadowed(void)
{
    unsigned t = 0;
    {
        unsigned *outer = &t, t = 0;
#pragma omp parallel for private(t)
        for (int i = 0; i < N; i++) { /* expect: race *outer */
            t = u[i];
            *outer = t;
        }
    }
}

unsigned private_to_the_region(void)
{
    unsigned t = 0, base = 5;
#pragma omp parallel private(t)
    {
#pragma omp for
        for (int i = 0; i < N; i++) { /* expect: race lost-last-value */
            t = u[i];
            r[i] = t;
        }
    }
#pragma omp parallel private(base)
    {
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: race uninitialised-private */
            r[i] = base;
    }
    return t;
}

void carried_in_the_region(void)
{
#pragma omp parallel
    {
        unsigned previous = 0;
#pragma omp for
        for (int i = 0; i < N; i++) { /* expect: race carried-private */
            r[i] = previous;
            previous = u[i];
        }
    }
}

void seeded_by_thread(void)
{
#pragma omp parallel
    {
        unsigned state = (unsigned)omp_get_thread_num();
#pragma omp for
        for (int i = 0; i < N; i++) { /* expect: conditional `state` */
            state = state * 69069 + 1;
            r[i] = state;
        }
    }
}

void carried_along_a_row(void)
{
    unsigned t;
#pragma omp parallel for collapse(2) private(t)
    for (int i = 0; i < N; i++) /* expect: race uninitialised-private */
        for (int j = 0; j < N; j++) {
            if (j == 0)
                t = u[i];
            m[i][j] = t;
        }
}
