/* What a target region reads must get to the device, and what it writes must come back. */
#include <omp.h>

enum { N = 64 };

int whole_section(void)
{
    int a[N] = {0};
#pragma omp target teams distribute parallel for map(tofrom : a[0 : N])
    for (int i = 0; i < N; i++) /* expect: safe */
        a[i] += i;
    return a[1];
}

int short_section(void)
{
    int a[N] = {0};
#pragma omp target teams distribute parallel for map(tofrom : a[0 : N - 1])
    for (int i = 0; i < N; i++) /* expect: unproven may lie outside */
        a[i] += i;
    return a[1];
}

void late_section(int *a, int n)
{
#pragma omp target parallel for map(a[1 : n])
    for (int i = 0; i < n; i++) /* expect: unproven may lie outside */
        a[i] += i;
#pragma omp target parallel for map(a[1 : n])
    for (int i = 1; i <= n; i++) /* expect: safe */
        a[i] += i;
}

void indexed_section(int *restrict out, const int *restrict in, const int *restrict where, int n, int m)
{
#pragma omp target parallel for map(from : out[0 : n]) map(to : in[0 : m], where[0 : n])
    for (int i = 0; i < n; i++) /* expect: conditional stays within the section in */
        out[i] = in[where[i]];
}

int serial_part(void)
{
    int a[N] = {0};
#pragma omp target map(a[0 : 8]) /* finds: unproven-directive */
    a[8] = 1;
#pragma omp target map(a[0 : 8]) /* finds: nothing */
    a[7] = 1;
    return a[7];
}

int directions(void)
{
    int a[N] = {0}, b[N] = {0}, scratch[N];
#pragma omp target parallel for map(from : a)
    for (int i = 0; i < N; i++) /* expect: race stale-mapping */
        a[i] += 1;
#pragma omp target parallel for map(from : a)
    for (int i = 0; i < N / 2; i++) /* expect: unproven may not have set all */
        a[i] = 1;
#pragma omp target parallel for map(always, to : a) map(from : b) map(alloc : scratch)
    for (int i = 0; i < N; i++) { /* expect: safe */
        scratch[i] = a[i];
        b[i] = scratch[i];
    }
#pragma omp target parallel for map(to : b)
    for (int i = 0; i < N; i++) /* expect: race stale-mapping */
        b[i] = 2;
    return a[0] + b[0];
}

int scalars(void)
{
    int lost = 0, kept = 0, scratch = 0;
#pragma omp target /* finds: unproven-directive */
    lost = 1;
#pragma omp target defaultmap(tofrom : scalar) /* finds: nothing */
    kept = 1;
#pragma omp target /* finds: nothing */
    scratch++;
    return lost + kept;
}

void pointers(int *restrict p, int *restrict q)
{
    int own[N];
    int *alias = own;
#pragma omp target parallel for
    for (int i = 0; i < N; i++) /* expect: conditional the device can reach p[i] */
        p[i] = 0;
#pragma omp target parallel for is_device_ptr(q)
    for (int i = 0; i < N; i++) /* expect: safe */
        q[i] = 0;
#pragma omp target parallel for
    for (int i = 0; i < N; i++) /* expect: unproven no clause maps */
        alias[i] = 0;
}

int deferred(void)
{
    int a[N];
#pragma omp target parallel for nowait
    for (int i = 0; i < N; i++) /* expect: race task-race */
        a[i] = i;
    return a[0];
}

/* Each region has its own copy of t, which the threads within one share. */
void copies(int *out)
{
    int t = 0;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {         /* expect: safe */
#pragma omp target map(from : out[i : 1]) /* finds: unproven-directive */
        {
            t = i;
            out[i] = t;
        }
    }
#pragma omp target parallel for map(out[0 : N])
    for (int i = 0; i < N; i++) { /* expect: race */
        t = i;
        out[i] = t;
    }
}
