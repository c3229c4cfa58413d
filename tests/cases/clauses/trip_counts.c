/* What a directive computes before its loop: the bound in the counter's type, the step and the count. */
#include <limits.h>
#include <stddef.h>

double a[70000];
struct layout {
    int count, stride;
};

void ordinary(int lo, int hi, long wide, size_t size, unsigned count, double *p)
{
    for (int i = lo; i < hi; i++) /* expect: parallel */
        p[i] = 1;
    for (int i = hi; i >= lo; i -= 3) /* expect: parallel */
        p[i] = 1;
    for (int i = 0; i < wide; i++) /* expect: parallel */
        p[i] = 1;
    for (int i = 0; i < size; i++) /* expect: parallel */
        p[i] = 1;
    for (unsigned i = 1; i < count; i += 4) /* expect: parallel */
        p[i] = 1;
    for (size_t i = 0; i < size - 1; i++) /* expect: parallel */
        p[i] = 1;
    for (unsigned char i = 0; i < 200; i++) /* expect: parallel */
        p[i] = 1;
}

void bound_outside(int n, long wide)
{
    for (unsigned short i = 0; i < n - 1; i++) /* expect: conditional (n - 1) >= 0 */
        a[i] = 1;
    for (unsigned i = 0; i < wide; i++) /* expect: conditional wide >= 0 */
        a[i] = 1;
    for (unsigned char i = 9; i > n; i--) /* expect: conditional n <= 255 */
        a[i] = 1;
    for (unsigned short i = 0; i < (n & 1023); i++) /* expect: parallel */
        a[i] = 1;
    for (int i = 0; i < n - n * 0x100000000; i++) /* expect: conditional >= -2147483648 */
        a[i] = 1;
}

long count_overflows(signed char lo, signed char hi)
{
    long count = 0;
    for (int x = -2000000000; x < 2000000000; x += 1000000) /* expect: sequential prologue */
        count++;
    for (int x = -2000000000; x < 0; x += 1000000000) /* expect: sequential prologue */
        count++;
    for (signed char c = -100; c < 100; c++) /* expect: sequential prologue */
        count++;
    for (unsigned char c = 250; c > 0; c -= 10) /* expect: sequential prologue */
        count++;
    for (signed char c = lo; c < hi; c++) /* expect: conditional (long)hi - lo <= 127 */
        count++;
    for (long x = -2000000000; x < 2000000000; x += 1000000) /* expect: parallel reduction(+:count) */
        count++;
    return count;
}

/* With no point, the box is from INT_MAX to INT_MIN, and GCC runs two iterations. */
void empty_box(const int *x, int n)
{
    int lo = INT_MAX, hi = INT_MIN;
    for (int i = 0; i < n; i++) {
        lo = x[i] < lo ? x[i] : lo;
        hi = x[i] > hi ? x[i] : hi;
    }
    for (int i = lo; i <= hi; i++) /* expect: unknown prologue */
        a[i] = 1;
}

void steps(int n, int parts, int step, const struct layout *layout)
{
    for (int i = 0; i < n; i += step) /* expect: conditional step > 0 */
        a[i] = 1;
    for (int i = 0; i < 100; i += step) /* expect: parallel */
        a[i] = 1;
    for (int i = 0; i < n; i += layout->stride) /* expect: conditional can be read before the loop */
        a[i] = 1;
    for (int i = 0; i < n; i += 1 + 100 / parts) /* expect: conditional can be read before the loop */
        a[i] = 1;
    if (step > 0)
        for (int i = 0; i < n; i += step) /* expect: parallel */
            a[i] = 1;
}

long called_far_apart(int lo, int hi)
{
    long count = 0;
    for (int x = lo; x < hi; x += 1000) /* expect: sequential prologue */
        count++;
    return count;
}

long called_close_by(int lo, int hi)
{
    long count = 0;
    for (int x = lo; x < hi; x += 1000) /* expect: parallel reduction(+:count) */
        count++;
    return count;
}

void called_empty(int n)
{
    for (unsigned short i = 0; i < n - 1; i++) /* expect: sequential prologue */
        a[i] = 1;
}

void called_from_zero(int n)
{
    for (unsigned short i = 0; i < n - 1; i++) /* expect: unknown prologue */
        a[i] = 1;
}

void called_with_no_step(int n)
{
    int step = n / 4;
    for (int i = 0; i < n; i += step) /* expect: sequential */
        a[i] = 1;
}

void called_with_null(int n, const struct layout *layout)
{
    for (int i = 0; i < n; i += layout->stride) /* expect: sequential prologue */
        a[i] = 1;
}

void passes_on(int n)
{
    called_empty(n - 5);
}

long callers(void)
{
    passes_on(5);
    for (int n = 0; n < 9; n++)
        called_from_zero(n);
    called_with_no_step(0);
    called_with_null(0, NULL);
    return called_far_apart(-(1 << 30), 1500000000) + called_close_by(-1000000, 1000000);
}

int items = 0;

void empty_at_first(void)
{
    for (unsigned short i = 0; i < items - 1; i++) /* expect: unknown prologue */
        a[i] = 1;
}

void linear_steps(long *restrict start, int w, int h, long size)
{
    long offset = 0;
    for (int i = 0; i < 8; i++) { /* expect: parallel linear(offset:(long)w * h) */
        start[i] = offset;
        offset += (long)w * h;
    }
    for (int i = 0; i < 8; i++) { /* expect: parallel linear(offset:size) */
        start[i] = offset;
        offset += size;
    }
    for (unsigned i = 0; i < 8; i++) /* expect: parallel linear(offset:-1L) */
        start[i] = offset--;
    for (int i = 0; i < 8; i++) { /* expect: parallel linear(offset:1000000000L) */
        start[i] = offset;
        offset += 1000000000;
    }
}

void step_behind_null(long *restrict start, int n, const long *step)
{
    long offset = 0;
    for (int i = 0; i < n; i++) { /* expect: unknown prologue */
        start[i] = offset;
        offset += *step;
    }
}

void sum_behind_null(double *restrict sum, int n)
{
    for (int i = 0; i < n; i++) /* expect: unknown prologue */
        sum[0] += a[i];
}

void passes_nothing(void)
{
    step_behind_null(NULL, 0, NULL);
    sum_behind_null(NULL, 0);
}
