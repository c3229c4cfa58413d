/* One counter for several dimensions, taken apart by `/` and `%`. */
#include <stddef.h>

void rejoined(int m, int n, double *a)
{
    for (int ij = 0; ij < m * n; ij++) /* expect: parallel */
        a[ij / n * n + ij % n] += 1;
}

void transposed(int m, int n, double *a)
{
    for (int ij = 0; ij < m * n; ij++) /* expect: parallel */
        a[ij % n * m + ij / n] += 1;
}

void transposed_with_wrong_stride(int m, int n, double *a)
{
    for (int ij = 0; ij < m * n; ij++) /* expect: conditional n >= m */
        a[ij % n * n + ij / n] += 1;
}

void transposed_one_too_far(int m, int n, double *a)
{
    for (int ij = 0; ij <= m * n; ij++) /* expect: sequential */
        a[ij % n * m + ij / n] = 1;
}

void transposed_with_own_total(int m, int n, int total, double *a)
{
    for (int ij = 0; ij < total; ij++) /* expect: conditional m * n >= total */
        a[ij % n * m + ij / n] += 1;
}

void by_subtraction(int m, int n, double *a)
{
    for (int ij = 0; ij < m * n; ij++) { /* expect: parallel */
        int i = ij / n, j = ij - i * n;
        a[j * m + i] += 1;
    }
}

void by_subtraction_of_sizes(size_t m, size_t n, double *a)
{
    for (size_t ij = 0; ij < m * n; ij++) { /* expect: parallel */
        size_t i = ij / n, j = ij - i * n;
        a[j * m + i] += 1;
    }
}

void narrowed(int m, int n, double *a)
{
    for (long ij = 0; ij < (long)m * n; ij++) { /* expect: parallel */
        int i = (int)(ij / n), j = (int)(ij % n);
        a[(long)j * m + i] += 1;
    }
}

void widened(int m, int n, double *a)
{
    for (int ij = 0; ij < m * n; ij++) /* expect: parallel */
        a[(size_t)(ij % n) * (size_t)m + (size_t)(ij / n)] += 1;
}

void without_sign(unsigned size, unsigned n, unsigned channels, double *a)
{
    for (unsigned at = 0; at < size; at++) /* expect: conditional wrap around */
        for (unsigned k = 0; k < channels; k++)
            a[at % n + k * n + at / n * n * channels] += 1;
}

void channels_between(int size, int n, int channels, double *a)
{
    for (int at = 0; at < size; at++) /* expect: parallel */
        for (int k = 0; k < channels; k++)
            a[at % n + k * n + at / n * n * channels] += 1;
}

void one_channel_too_many(int size, int n, int channels, double *a)
{
    for (int at = 0; at < size; at++) /* expect: sequential */
        for (int k = 0; k <= channels; k++)
            a[at % n + k * n + at / n * n * channels] = 1;
}

void remainders_of_either_sign(int size, int n, double *a)
{
    for (int at = -size; at < size; at++) /* expect: sequential */
        a[at % n * 2 * size + at / n * 0] = 1;
}

void only_the_quotient(int size, int n, double *a)
{
    for (int at = 0; at < size; at++) /* expect: sequential */
        a[at / n] = 1;
}

void only_the_remainder(int size, int n, double *a)
{
    for (int at = 0; at < size; at++) /* expect: sequential */
        a[at % n] = 1;
}

void their_sum(int m, int n, double *a)
{
    for (int at = 0; at < m * n; at++) /* expect: sequential */
        a[at % n + at / n] = 1;
}

void rotated(int n, int shift, double *a)
{
    if (shift < 0)
        return;
    for (int i = 0; i < n; i++) /* expect: parallel */
        a[(i + shift) % n] += 1;
}

void rotated_once_too_often(int n, double *a)
{
    for (int i = 0; i <= n; i++) /* expect: sequential */
        a[(i + 1) % n] = 1;
}

/* With m and n below 0 the loop runs too, and its rows overlap. */
void with_halo(int m, int n, double *a)
{
    for (int ij = 0; ij < m * n; ij++) /* expect: conditional n > 0 */
        a[(ij / n + 1) * (n + 2) + ij % n + 1] += 1;
}

void with_pitch(int m, int n, int pitch, double *a)
{
    for (int ij = 0; ij < m * n; ij++) /* expect: conditional pitch >= n */
        a[ij / n * pitch + ij % n] += 1;
}

void three_levels(int d, int h, int w, double *a)
{
    for (int at = 0; at < d * h * w; at++) { /* expect: parallel */
        int x = at % w, y = at / w % h, z = at / w / h;
        a[(x * h + y) * d + z] += 1;
    }
}

void three_levels_by_products(int d, int h, int w, double *a)
{
    for (int at = 0; at < d * h * w; at++) { /* expect: parallel */
        int z = at / (w * h), y = at / w % h, x = at % w;
        a[(z * w + x) * h + y] += 1;
    }
}

void three_levels_from_the_top(int n, double *a)
{
    for (int at = 0; at < n * n * n; at++) { /* expect: parallel */
        int i = at / (n * n), j = at % (n * n) / n, k = at % n;
        a[(k * n + j) * n + i] += 1;
    }
}

void a_level_used_twice(int n, double *a)
{
    for (int at = 0; at < n * n * n; at++) { /* expect: sequential */
        int i = at / (n * n), k = at % n;
        a[(k * n + i) * n + i] = 1;
    }
}

void four_levels(int b, int c, int h, int w, double *a)
{
    for (int at = 0; at < b * c * h * w; at++) { /* expect: parallel */
        int rest = at, x = rest % w;
        rest /= w;
        int y = rest % h;
        rest /= h;
        int k = rest % c, image = rest / c;
        a[((image * h + y) * w + x) * c + k] += 1;
    }
}

void mirrored_in_place(int n, double *a)
{
    for (int ij = 0; ij < n * n; ij++) { /* expect: parallel */
        int i = ij / n, j = ij % n;
        if (i < j)
            a[i * n + j] = a[j * n + i];
    }
}

void mirrored_everywhere(int n, double *a)
{
    for (int ij = 0; ij < n * n; ij++) /* expect: sequential */
        a[ij / n * n + ij % n] = a[ij % n * n + ij / n];
}

void divides_only_if_it_can(int size, int n, double *a)
{
    for (int at = 0; at < size; at++) /* expect: sequential */
        a[n ? at / n * n + at % n : 0] = 1;
}

void tiles_by_number(int down, int across, int size, double *a)
{
    for (int tile = 0; tile < down * across; tile++) /* expect: parallel */
        for (int i = tile / across * size; i < (tile / across + 1) * size; i++)
            for (int j = tile % across * size; j < (tile % across + 1) * size; j++)
                a[i * across * size + j] += 1;
}

void clamped_tiles_by_number(int m, int n, int size, double *a)
{
    int down = (m + size - 1) / size, across = (n + size - 1) / size;
    for (int tile = 0; tile < down * across; tile++) { /* expect: parallel */
        int top = tile / across * size, left = tile % across * size;
        for (int i = top; i < top + size && i < m; i++)
            for (int j = left; j < left + size && j < n; j++)
                a[i * n + j] += 1;
    }
}
