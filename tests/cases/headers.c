/* The forms of a loop's header. */
#include <stddef.h>
#include <string.h>

double a[1000];

void canonical(int n, int step, size_t size, double *begin, double *end)
{
    for (int i = n; i > 0; i -= 3) /* expect: parallel */
        a[i] = a[i + 1];
    for (int i = 0; n > i; i = 2 + i) /* expect: parallel */
        a[i] = a[i + 1];
    for (int i = 0; i != n; ++i) /* expect: parallel */
        a[i] = 1;
    for (int i = 0; i < n; i += step) /* expect: conditional step > 0 */
        for (int j = i; j < i + step; j++)
            a[j] = 1;
    for (size_t i = 0; i < size; i++) /* expect: parallel */
        a[i + 1] = 1;
    for (double *p = begin; p < end; p++) /* expect: parallel */
        *p += 1;
}

void not_canonical(int n, int i)
{
    for (; i < n; i++) /* expect: sequential not-canonical */
        a[i] = 1;
    for (i = 1; i < n; i *= 2) /* expect: sequential not-canonical */
        a[i] = 1;
    for (i = 0; i * i < n; i++) /* expect: sequential not-canonical */
        a[i] = 1;
    for (i = 0; i < n && a[i] > 0; i++) /* expect: sequential not-canonical */
        a[i] = 1;
    for (i = 0; i < n - i; i++) /* expect: sequential not-canonical */
        a[i] = 1;
    for (i = 0; i != n; i += 2) /* expect: sequential not-canonical */
        a[i] = 1;
    for (int j = 0, k = 1; j < n; j++) /* expect: sequential not-canonical */
        a[j] = k;
    for (unsigned u = 9; u < 10; u--) /* expect: sequential not-canonical */
        a[u] = 1;
    for (i = 0; i < 9.5; i++) /* expect: sequential not-canonical */
        a[i] = 1;
}

void counter_may_wrap(unsigned n, double *p)
{
    for (unsigned i = 0; i < n; i += 7) /* expect: unknown trip-count */
        p[i] += 1;
}

void bound_in_memory(char *text, int *lengths, int *counts)
{
    for (size_t i = 0; i < strlen(text); i++) /* expect: unknown bound-may-change */
        text[i] = (char)(text[i] - 'a');
    for (size_t i = 0; i < strlen(text); i++) /* expect: conditional counts does not overlap text */
        counts[i] = text[i];
    for (int i = lengths[0]; i < 9; i++) /* expect: unknown bound-may-change */
        lengths[i] = 5;
}

int counter_read_afterwards(int n)
{
    int i;
    for (i = 0; i < n; i++) /* expect: conditional the loop runs at least once */
        a[i] = 1;
    return i;
}

void bounds_by_extremes(int m, int n)
{
    for (int i = m > 0 ? m : 0; i < (n < 99 ? n : 99); i++) /* expect: parallel */
        a[i + 99] = a[i];
    for (int i = 99; i >= (m < n ? m : n); i--) /* expect: parallel */
        a[i] = 1;
}
