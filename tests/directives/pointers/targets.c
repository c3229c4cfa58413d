/* Calls through pointers, and compound literals, among threads. */
#include <omp.h>
#include <stdlib.h>

typedef void Kernel(double *a, int i);

static double total;

static void own(double *a, int i)
{
    a[i] = i;
}

static void negate(double *a, int i)
{
    a[i] = -a[i];
}

static void add_up(double *a, int i)
{
    total += a[i];
}

static void add_up_safely(double *a, int i)
{
#pragma omp atomic
    total += a[i];
}

static Kernel *const harmless[] = {own, negate, add_up_safely}, *const mixed[] = {own, add_up};

void tables(int n, int k, const int *restrict kinds, double *restrict a)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        harmless[kinds[i]](a, i);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race total */
        mixed[k](a, i);
#pragma omp parallel for if (k == 0)
    for (int i = 0; i < n; i++) /* expect: safe */
        mixed[k](a, i);
#pragma omp parallel
    {
        Kernel *kernel = omp_get_thread_num() % 2 ? own : negate;
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional which thread's number */
            kernel(a, i);
    }
}

void shared_pointer(int n, double *restrict a)
{
    Kernel *kernel;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race missing-private */
        kernel = i % 2 ? own : negate;
        kernel(a, i);
    }
}

/* Each caller says whether its kernel bears threads. */
void maybe_parallel(int n, double *restrict a, Kernel *kernel, int is_parallel)
{
#pragma omp parallel for if (is_parallel)
    for (int i = 0; i < n; i++) /* expect: unproven */
        kernel(a, i);
}

typedef struct {
    Kernel *apply, *gather;
} Operations;

static const Operations plain = {own, own}, summing = {.gather = add_up, .apply = negate};

void apply(int n, double *restrict a, const Operations *operations)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional operations->apply points to own or negate */
        operations->apply(a, i);
    Kernel *kernel = operations->apply;
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: conditional operations->apply points to own or negate */
            kernel(a, i);
    }
}

void gather(int n, double *restrict a, const Operations *operations)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race total */
        operations->gather(a, i);
}

void callers(int n, double *a)
{
    maybe_parallel(n, a, own, 1);
    maybe_parallel(n, a, add_up, 0);
    gather(n, a, &plain);
    gather(n, a, &summing);
}

static void shift_all(double *to, const double *from, int n)
{
#pragma omp for
    for (int i = 0; i < n; i++) /* expect: unproven */
        to[i] = from[i + 1];
}

void shares_out_through_pointer(int n, double *a)
{
    void (*shift)(double *, const double *, int) = shift_all;
#pragma omp parallel /* finds: unproven-directive */
    shift(a, a, n);
}

static int next(int *counter)
{
    return ++*counter;
}

void literals(int n, int *restrict out)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        out[i] = next(&(int){i});
#pragma omp parallel
    {
        int *pair = (int[2]){0};
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: safe */
            pair[0] = i;
            out[i] = next(pair);
        }
    }
    int *shared = (int[2]){0};
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race */
        shared[0] = i;
        out[i] = next(shared);
    }
}
