/* reduction and linear clauses, right and wrong. */
#include <math.h>

#define N 64

int u[N], r[N], histogram[8], grid[N][8];
double x[N];

#pragma omp declare reduction(merge:int : omp_out += omp_in) initializer(omp_priv = 0)

int operators(void)
{
    int most = 0, least = 0, bits = 0, all = 1, debt = 0, count = 0;
    double peak = 0;
#pragma omp parallel for reduction(max : most, peak) reduction(min : least) reduction(^ : bits)              \
    reduction(&& : all) reduction(- : debt) reduction(+ : count)
    for (int i = 0; i < N; i++) { /* expect: safe */
        if (u[i] > most)
            most = u[i];
        least = u[i] < least ? u[i] : least;
        peak = fmax(peak, x[i]);
        bits ^= u[i];
        all = all && u[i];
        debt -= u[i];
        count++;
    }
    return most + least + bits + all + debt + count + (int)peak;
}

int wrong_extreme(void)
{
    int most = 0;
#pragma omp parallel for reduction(min : most)
    for (int i = 0; i < N; i++) /* expect: race use reduction(max:most) instead */
        if (u[i] > most)
            most = u[i];
    return most;
}

int flags(void)
{
    int found = 0, seen = 0, counted = 0;
#pragma omp parallel for reduction(|| : found) reduction(| : seen)
    for (int i = 0; i < N; i++) /* expect: safe */
        if (u[i] == 3)
            found = seen = 1;
#pragma omp parallel for reduction(+ : counted)
    for (int i = 0; i < N; i++) /* expect: unproven unclear-reduction */
        if (u[i] == 3)
            counted = 1;
    return found + seen + counted;
}

int no_reduction(void)
{
    int s = 0;
#pragma omp parallel for reduction(+ : s)
    for (int i = 0; i < N; i++) { /* expect: race wrong-reduction */
        s += u[i];
        r[i] = s;
    }
#pragma omp parallel for reduction(+ : s)
    for (int i = 0; i < N; i++) /* expect: race wrong-reduction */
        s = s * 3 + u[i];
#pragma omp parallel for reduction(+ : s)
    for (int i = 0; i < N; i++) /* expect: race wrong-reduction */
        s = u[i];
#pragma omp parallel for reduction(+ : s)
    for (int i = 0; i < N; i++) /* expect: race wrong-reduction */
        s = u[i] - s;
#pragma omp parallel for reduction(merge : s)
    for (int i = 0; i < N; i++) /* expect: safe */
        s += u[i];
    return s;
}

void sections(int *totals, int n)
{
#pragma omp parallel for reduction(+ : histogram[ : 8])
    for (int i = 0; i < N; i++) /* expect: safe */
        histogram[u[i] & 7]++;
#pragma omp parallel for reduction(+ : histogram[0 : 4])
    for (int i = 0; i < N; i++) /* expect: race goes beyond the section */
        histogram[i % 8] += u[i];
#pragma omp parallel for reduction(+ : totals[0 : n])
    for (int i = 0; i < N; i++) /* expect: safe */
        for (int j = 0; j < n; j++)
            totals[j] += grid[i][j];
#pragma omp parallel for reduction(+ : totals[0 : n])
    for (int i = 0; i < N; i++) /* expect: conditional stays within the section totals[0 : n] */
        totals[u[i]]++;
    int j = 0;
#pragma omp parallel for private(j) reduction(+ : totals[j])
    for (int i = 0; i < N; i++) /* expect: race goes beyond the section */
        for (j = 0; j < 8; j++)
            totals[j] += grid[i][j];
}

int nested(void)
{
    int s = 0;
#pragma omp parallel for reduction(+ : s)
    for (int i = 0; i < N; i++) { /* expect: safe */
#pragma omp simd reduction(+ : s)
        for (int j = 0; j < 8; j++) /* expect: safe */
            s += grid[i][j];
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: race missing-reduction */
#pragma omp simd reduction(+ : s)
        for (int j = 0; j < 8; j++) /* expect: safe */
            s += grid[i][j];
    }
    return s;
}

int on_the_region(void)
{
    int s = 0;
#pragma omp parallel reduction(+ : s)
    {
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: safe */
            s += u[i];
    }
#pragma omp parallel reduction(* : s)
    {
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: race wrong-reduction */
            s += u[i];
    }
    return s;
}

void read_too_early(void)
{
    int s = 0;
#pragma omp parallel
    {
#pragma omp for reduction(+ : s) nowait
        for (int i = 0; i < N; i++) /* expect: race missing-barrier */
            s += u[i];
#pragma omp single
        r[0] = s;
    }
}

void steps(int step)
{
    int k = 0, *p = r;
#pragma omp simd linear(p : 2)
    for (int i = 0; i < N / 2; i++) { /* expect: safe */
        *p = u[i];
        p += 2;
    }
#pragma omp parallel for linear(k : step)
    for (int i = 0; i < N; i++) { /* expect: safe */
        r[i] = k;
        k += step;
    }
#pragma omp parallel for linear(k)
    for (int i = 0; i < N; i++) { /* expect: unproven linear-step */
        r[i] = k;
        if (u[i])
            k++;
    }
}
