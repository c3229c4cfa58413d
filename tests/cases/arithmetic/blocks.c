/* Blocks of a variable size, of which the last may be short. */
#include <stddef.h>
#include <string.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))

void clamped(int n, int size, double *a)
{
    for (int b = 0; b < (n + size - 1) / size; b++) /* expect: parallel */
        for (int i = b * size; i < MIN(b * size + size, n); i++)
            a[i] += 1;
}

void clamped_one_too_far(int n, int size, double *a)
{
    for (int b = 0; b < (n + size - 1) / size; b++) /* expect: sequential */
        for (int i = b * size; i <= MIN(b * size + size, n); i++)
            a[i] = 1;
}

void clamped_length(int count, int n, int size, int m, double *a)
{
    for (int b = 0; b < count; b++) { /* expect: parallel */
        int length = MIN(size, n - b * size);
        for (int i = 0; i < length; i++)
            for (int j = 0; j < m; j++)
                a[(b * size + i) * m + j] += 1;
    }
}

void clamped_columns(int count, int n, int size, int m, double *a)
{
    for (int b = 0; b < count; b++) { /* expect: parallel */
        int first = b * size, end = MIN(first + size, n);
        for (int i = 0; i < m; i++)
            for (int j = first; j < end; j++)
                a[i * n + j] += 1;
    }
}

void columns_without_clamp(int n, int size, int m, double *a)
{
    for (int b = 0; b < (n + size - 1) / size; b++) /* expect: sequential */
        for (int i = 0; i < m; i++)
            for (int j = b * size; j < b * size + size; j++)
                a[i * n + j] = 1;
}

void left_early(int count, int n, int size, double *a)
{
    for (int b = 0; b < count; b++) /* expect: parallel */
        for (int i = b * size; i < (b + 1) * size; i++) {
            if (i >= n)
                break;
            a[i] += 1;
        }
}

void by_steps(int m, int n, int high, int wide, double *a)
{
    for (int top = 0; top < m; top += high)        /* expect: conditional high > 0 */
        for (int left = 0; left < n; left += wide) /* expect: conditional wide > 0 */
            for (int i = top; i < MIN(top + high, m); i++)
                for (int j = left; j < MIN(left + wide, n); j++)
                    a[j * m + i] += 1;
}

void size_is_a_product(int count, int n, int rows, int m, double *a)
{
    for (int b = 0; b < count; b++) /* expect: conditional m > 0 */
        for (int i = b * rows * m; i < MIN((b + 1) * rows, n) * m; i++)
            a[i] += 1;
}

void cleared(int n, int size, int m, double *a)
{
    if (m < 0)
        return;
    for (int first = 0; first < n; first += size) /* expect: conditional size > 0 */
        memset(a + first * m, 0, (size_t)(MIN(size, n - first) * m) * sizeof *a);
}

void of_sizes(size_t count, size_t n, size_t size, double *a)
{
    for (size_t b = 0; b < count; b++) /* expect: conditional wrap around */
        for (size_t i = b * size; i < MIN(b * size + size, n); i++)
            a[i] += 1;
}

void last_takes_the_rest(int parts, int n, double *a)
{
    for (int p = 0; p < parts; p++) /* expect: parallel */
        for (int i = p * (n / parts); i < (p == parts - 1 ? n : (p + 1) * (n / parts)); i++)
            a[i] += 1;
}

void first_takes_the_rest(int parts, int n, double *a)
{
    for (int p = 0; p < parts; p++) /* expect: sequential */
        for (int i = p * (n / parts); i < (p == 0 ? n : (p + 1) * (n / parts)); i++)
            a[i] = 1;
}

void butterflies(int n, int half, double *a)
{
    for (int k = 0; k < n / 2; k++) { /* expect: parallel */
        int at = k / half * 2 * half + k % half;
        double low = a[at];
        a[at] += a[at + half];
        a[at + half] -= low;
    }
}
