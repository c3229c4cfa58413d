/* Packed triangles. */
#include <stddef.h>

#define PAIR(i, j) ((i) > (j) ? (i) * ((i) + 1) / 2 + (j) : (j) * ((j) + 1) / 2 + (i))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

void lower(int n, double *a)
{
    for (int i = 0; i < n; i++)      /* expect: parallel */
        for (int j = 0; j <= i; j++) /* expect: parallel */
            a[i * (i + 1) / 2 + j] += 1;
}

void lower_by_columns(int n, double *a)
{
    for (int j = 0; j < n; j++)     /* expect: parallel */
        for (int i = j; i < n; i++) /* expect: parallel */
            a[i * (i + 1) / 2 + j] += 1;
}

void lower_one_too_far(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        for (int j = 0; j <= i + 1; j++)
            a[i * (i + 1) / 2 + j] = 1;
}

void lower_with_whole_rows(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        for (int j = 0; j < n; j++)
            a[i * (i + 1) / 2 + j] = 1;
}

void strictly_lower(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = 0; j < i; j++)
            a[i * (i - 1) / 2 + j] += 1;
}

void strictly_lower_with_diagonal(int n, double *a)
{
    for (int i = 1; i < n; i++) /* expect: sequential */
        for (int j = 0; j <= i; j++)
            a[i * (i - 1) / 2 + j] = 1;
}

void halved_too_early(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        for (int j = 0; j <= i; j++)
            a[i / 2 * (i + 1) + j] = 1;
}

void upper(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = i; j < n; j++)
            a[i * n - i * (i + 1) / 2 + j] += 1;
}

void upper_with_one_product(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = i + 1; j < n; j++)
            a[i * (2 * n - i - 1) / 2 + j - i - 1] += 1;
}

void upper_from_the_end(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = i + 1; j < n; j++)
            a[n * (n - 1) / 2 - (n - i) * (n - i - 1) / 2 + j - i - 1] += 1;
}

void upper_one_too_early(int n, double *a)
{
    for (int i = 1; i < n; i++) /* expect: sequential */
        for (int j = i - 1; j < n; j++)
            a[i * n - i * (i + 1) / 2 + j] = 1;
}

void shifted(int n, double *a)
{
    for (int i = n - 1; i >= 0; i--) /* expect: parallel */
        for (int j = 0; j <= i; j++)
            a[(i * (i + 1) >> 1) + j] += 1;
}

void widened(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = 0; j <= i; j++)
            a[(size_t)i * (size_t)(i + 1) / 2 + (size_t)j] += 1;
}

void of_sizes(size_t n, double *a)
{
    for (size_t i = 0; i < n; i++) /* expect: conditional wrap around */
        for (size_t j = 0; j <= i; j++)
            a[i * (i + 1) / 2 + j] += 1;
}

void of_blocks(int n, int size, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = 0; j <= i; j++)
            for (int k = 0; k < size * size; k++)
                a[(i * (i + 1) / 2 + j) * size * size + k] += 1;
}

void one_after_another(int count, int n, double *a)
{
    int pairs = n * (n + 1) / 2;
    for (int k = 0; k < count; k++) /* expect: parallel */
        for (int i = 0; i < n; i++) /* expect: parallel */
            for (int j = 0; j <= i; j++)
                a[k * pairs + i * (i + 1) / 2 + j] += 1;
}

void one_after_another_too_close(int count, int n, double *a)
{
    for (int k = 0; k < count; k++) /* expect: sequential */
        for (int i = 0; i < n; i++)
            for (int j = 0; j <= i; j++)
                a[k * (n * (n - 1) / 2) + i * (i + 1) / 2 + j] = 1;
}

void with_running_place(int n, double *a)
{
    for (int i = 0; i < n; i++) { /* expect: parallel */
        double *row = a + i * (i + 1) / 2;
        for (int j = 0; j <= i; j++)
            *row++ = j;
    }
}

void pairs_in_order(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = 0; j <= i; j++)
            a[PAIR(i, j)] += 1;
}

void pairs_with_one_fixed(int n, int j, double *a)
{
    if (j >= 0)
        for (int i = 0; i < n; i++) /* expect: parallel */
            a[MAX(i, j) * (MAX(i, j) + 1) / 2 + MIN(i, j)] += 1;
}

void pairs_both_ways(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        for (int j = 0; j < n; j++)
            a[PAIR(i, j)] = 1;
}

void diagonal(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        a[i * (i + 3) / 2] *= 2;
}

void from_any_row(int first, int n, double *a)
{
    for (int i = first; i < n; i++) /* expect: sequential */
        a[i * (i + 1) / 2] = 1;
}

void from_the_row_before(int n, double *a)
{
    for (int i = 1; i < n; i++) /* expect: sequential */
        for (int j = 0; j < i; j++)
            a[i * (i + 1) / 2 + j] += a[i * (i - 1) / 2 + j];
}

void tetrahedron(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = 0; j <= i; j++)
            for (int k = 0; k <= j; k++)
                a[i * (i + 1) * (i + 2) / 6 + j * (j + 1) / 2 + k] += 1;
}

void pairs_of_pairs(int n, double *a)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = 0; j <= i; j++) {
            int ij = i * (i + 1) / 2 + j;
            for (int kl = 0; kl <= ij; kl++)
                a[ij * (ij + 1) / 2 + kl] += 1;
        }
}
