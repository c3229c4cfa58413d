/* The other loop constructs, and clauses that limit who runs what. */
#include <omp.h>

#define N 64
#define LANES 4
#define TWO_LOOPS(n)                                                                                         \
    for (int i = 1; i < (n); i++)                                                                            \
        a[i] += a[i - 1];                                                                                    \
    _Pragma("omp parallel for") for (int i = 0; i < (n); i++) b[i] = a[i]
#define COUNT(x)                                                                                             \
    do {                                                                                                     \
        int amount = (x);                                                                                    \
        _Pragma("omp atomic") total += amount;                                                               \
    } while (0)
#define COUNT_BADLY(x)                                                                                       \
    do {                                                                                                     \
        total += (x);                                                                                        \
        _Pragma("omp atomic") b[0]++;                                                                        \
    } while (0)

int a[N], b[N], m[N][N], total;

void pragmas_within_macros(void)
{
    TWO_LOOPS(N); /* expect: safe */
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: safe */
        COUNT(a[i]);
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: race missing-reduction */
        COUNT_BADLY(a[i]);
}

void one_thread(int n, int offset)
{
#pragma omp parallel for num_threads(1)
    for (int i = 1; i < N; i++) /* expect: safe */
        a[i] += a[i - 1];
#pragma omp parallel for if (0)
    for (int i = 1; i < N; i++) /* expect: safe */
        a[i] += a[i - 1];
#pragma omp parallel for if (n > 10)
    for (int i = 1; i < n; i++) /* expect: race */
        a[i] += a[i - 1];
#pragma omp parallel for if (offset >= n)
    for (int i = 0; i < n; i++) /* expect: safe */
        a[i + offset] = a[i];
}

void chunks(void)
{
#pragma omp parallel for schedule(static, 8)
    for (int i = 0; i < N; i++) /* expect: safe */
        b[i / 8] += a[i];
#pragma omp parallel for schedule(dynamic, 4)
    for (int i = 0; i < N; i++) /* expect: race */
        b[i / 8] += a[i];
#pragma omp parallel for schedule(guided, 8)
    for (int i = 0; i < N; i++) /* expect: race */
        b[i / 8] += a[i];
}

void lanes(void)
{
    int t;
#pragma omp simd safelen(LANES)
    for (int i = LANES; i < N; i++) /* expect: safe */
        a[i] = a[i - LANES];
#pragma omp simd simdlen(LANES)
    for (int i = LANES; i < N; i++) /* expect: race simd-dependence */
        a[i] = a[i - LANES];
#pragma omp simd safelen(LANES)
    for (int i = 4; i < N; i += 2) /* expect: race simd-dependence */
        a[i] = a[i - 4];
#pragma omp simd
    for (int i = 0; i < N - 1; i++) /* expect: safe */
        a[i] = a[i + 1];
#pragma omp simd
    for (int i = 1; i < N; i++) { /* expect: race simd-dependence */
        a[i] = 0;
        b[i] = a[i - 1];
        a[i] = 1;
    }
#pragma omp simd private(t)
    for (int i = 0; i < N; i++) { /* expect: safe */
        t = a[i];
        b[i] = t * t;
    }
#pragma omp parallel for
    for (int i = 0; i < N; i++) { /* expect: safe */
#pragma omp simd
        for (int j = 1; j < N; j++) /* expect: race simd-dependence */
            m[i][j] = m[i][j - 1];
    }
}

void task_loops(void)
{
    int t, s = 0;
#pragma omp parallel
#pragma omp single
    {
        int own;
#pragma omp taskloop
        for (int i = 0; i < N; i++) { /* expect: safe */
            own = a[i];
            b[i] = own;
        }
#pragma omp taskloop reduction(+ : s)
        for (int i = 0; i < N; i++) /* expect: safe */
            s += a[i];
    }
#pragma omp parallel master taskloop grainsize(4)
    for (int i = 0; i < N; i++) { /* expect: race add private(t) */
        t = a[i];
        b[i] = t;
    }
#pragma omp parallel
#pragma omp taskloop
    for (int i = 0; i < N; i++) /* expect: race data-race */
        b[i] += s;
}

void loop_construct(void)
{
#pragma omp parallel loop
    for (int i = 0; i < N; i++) /* expect: safe */
        b[i] = a[i];
#pragma omp teams loop num_teams(1)
    for (int i = 1; i < N; i++) /* expect: race */
        b[i] = b[i - 1];
}

int devices(void)
{
    int s = 0;
#pragma omp target teams distribute parallel for simd map(to : a) map(from : b)
    for (int i = 0; i < N; i++) /* expect: safe */
        b[i] = a[i];
#pragma omp target teams distribute parallel for map(to : a, b)
    for (int i = 0; i < N; i++) /* expect: unproven does not come back */
        b[i] = a[i];
#pragma omp target teams
#pragma omp distribute
    for (int i = 0; i < N; i++) { /* expect: safe */
#pragma omp parallel for
        for (int j = 0; j < N; j++) /* expect: safe */
            m[i][j] = a[i];
    }
#pragma omp target teams map(tofrom : s)
#pragma omp distribute parallel for reduction(+ : s)
    for (int i = 0; i < N; i++) /* expect: unproven only within each team */
        s += a[i];
    return s;
}

void forms(int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race loop-form */
        if (a[i] < 0)
            n--;
}

/* A race that takes a stride of 0, or rows that overlap, is left open. */
void unexpected_inputs(int *restrict y, const int *restrict begin, const int *restrict end, int n, int stride)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        for (int j = begin[i]; j < end[i]; j++)
            y[j]++;
#pragma omp parallel for
    for (int i = 1; i < n; i++) /* expect: race */
        y[i * stride] = y[(i - 1) * stride];
}
