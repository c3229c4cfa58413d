/* What a written directive computes before its loop, and the room that its copies take. */
// NOLINTBEGIN(bugprone-too-small-loop-variable,clang-analyzer-core.NullDereference)
#include <omp.h>
#include <stddef.h>

enum { BINS = 100000 };
double a[BINS], b[BINS], c[BINS];
struct grid {
    int columns;
};

long counts(int n, const struct grid *grid)
{
    long count = 0;
#pragma omp parallel for reduction(+ : count)
    for (signed char i = -100; i < 100; i += 50) /* expect: race loop-form */
        count++;
#pragma omp parallel for schedule(guided) reduction(+ : count)
    for (signed char i = -100; i < 100; i += 50) /* expect: unproven prologue */
        count++;
#pragma omp parallel for reduction(+ : count)
    for (unsigned short i = 0; i < n - 1; i++) /* expect: conditional (n - 1) >= 0 */
        count++;
#pragma omp parallel for collapse(2) reduction(+ : count)
    for (unsigned char i = 0; i < 20; i++) /* expect: unproven prologue */
        for (unsigned char j = 0; j < 20; j++)
            count++;
#pragma omp parallel for collapse(2) reduction(+ : count)
    for (int i = 0; i < 70000; i++) /* expect: unproven prologue */
        for (int j = 0; j < 70000; j++)
            count++;
#pragma omp parallel for collapse(2) reduction(+ : count)
    for (int i = 0; i < n; i++) /* expect: safe */
        for (long j = 0; j < 70000; j++)
            count++;
#pragma omp parallel for collapse(2) reduction(+ : count)
    for (int i = 0; i < n; i++) /* expect: conditional can be read before the loop */
        for (int j = 0; j < grid->columns; j++)
            count++;
    return count;
}

long called_large(int n)
{
    long count = 0;
#pragma omp parallel for collapse(2) reduction(+ : count)
    for (int i = 0; i < n; i++) /* expect: unproven prologue */
        for (int j = 0; j < n; j++)
            count++;
    return count;
}

void steps(long *restrict start, int w, int h)
{
    long offset = 0;
#pragma omp parallel for linear(offset : w *h)
    for (int i = 0; i < 8; i++) { /* expect: unproven prologue */
        start[i] = offset;
        offset += (long)w * h;
    }
#pragma omp parallel for linear(offset : (long)w *h)
    for (int i = 0; i < 8; i++) { /* expect: safe */
        start[i] = offset;
        offset += (long)w * h;
    }
#pragma omp parallel for linear(offset : 1000000000)
    for (int i = 0; i < 8; i++) { /* expect: unproven prologue */
        start[i] = offset;
        offset += 1000000000;
    }
#pragma omp parallel for linear(offset : -1)
    for (unsigned i = 0; i < 8; i++) /* expect: unproven prologue */
        start[i] = offset--;
}

void stale(double *restrict sums, int bin)
{
    int at = 0;
#pragma omp parallel for firstprivate(at) reduction(+ : sums[at : 1])
    for (int i = 0; i < 100; i++) { /* expect: unproven prologue */
        at = bin;
        sums[at] += a[i];
    }
}

void called_with_null(double *sums, int n)
{
#pragma omp parallel for reduction(+ : sums[0 : 1])
    for (int i = 0; i < n; i++) /* expect: unproven prologue */
        sums[0] += i;
}

void called_with_many(double *sums, int n)
{
#pragma omp parallel for reduction(+ : sums[0 : n])
    for (int i = 0; i < 9; i++) /* expect: unproven too-large */
        for (int j = 0; j < n; j++)
            sums[j] += i;
}

void called_with_no_step(int n, const long *step, int stride)
{
    long offset = 0;
#pragma omp parallel for linear(offset : *step)
    for (int i = 0; i < n; i++) { /* expect: unproven prologue */
        a[i] = (double)offset;
        offset += *step;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i += stride) /* expect: unproven */
        a[i] = 1;
}

long callers(double *sums)
{
    called_with_no_step(0, NULL, -2);
    called_with_null(NULL, 0);
    called_with_many(sums, 2000000);
    return called_large(70000);
}

void copies(void)
{
#pragma omp parallel for reduction(+ : a, b)
    for (int i = 0; i < 3 * BINS; i++) /* expect: safe */
        a[i % BINS] += 1, b[i % BINS] += 1;
#pragma omp parallel for reduction(+ : a, b, c)
    for (int i = 0; i < 3 * BINS; i++) /* expect: unproven too-large */
        a[i % BINS] += 1, b[i % BINS] += 1, c[i % BINS] += 1;
#pragma omp parallel firstprivate(a, b, c) /* finds: unproven-directive */
    a[0] = b[0] + c[0];
}

int separate_bits(void)
{
    int bits = 0;
#pragma omp parallel for reduction(| : bits)
    for (int i = 0; i < 8; i++) /* expect: unproven unclear-reduction */
        if (a[i] > 0)
            bits += 1 << i;
    return bits;
}

double one_chunk(void)
{
    double total = 0;
#pragma omp parallel
    {
        double own = 0;
#pragma omp for schedule(static, 4)
        for (int i = 1; i < 8; i += 2) /* expect: conditional partial results */
            own = a[i] > own ? a[i] : own;
#pragma omp critical
        total += own;
    }
    return total;
}

int counting(int *restrict out)
{
    int n = 0;
#pragma omp parallel for reduction(+ : n)
    for (int i = 0; i < 100; i++) /* expect: safe */
        n = 2 + (n - 1);
#pragma omp parallel for reduction(+ : n)
    for (int i = 0; i < 100; i++) { /* expect: unproven unclear-reduction */
        int next = n + 1;
        n = next;
    }
#pragma omp parallel for reduction(+ : n)
    for (int i = 0; i < 100; i++) { /* expect: race wrong-reduction */
        n = n + 1;
        out[i] = n;
    }
    return n;
}

void empty_slice(unsigned *cells, unsigned width)
{
#pragma omp parallel /* finds: conditional-directive */
    {
        unsigned me = omp_get_thread_num(), team = omp_get_num_threads();
        for (unsigned p = me * width; p < (me + 1) * width - 1; p++)
            cells[p % team * width + p / team] += 1;
    }
}
// NOLINTEND(bugprone-too-small-loop-variable,clang-analyzer-core.NullDereference)
