/* Cursors whose steps are bounded by the segment or the slice that they start in. */
#include <stddef.h>

#define ROWS int n, const int *restrict ptr, const double *restrict x, double *restrict out

void filtered(ROWS)
{
    for (int i = 0; i < n; i++) { /* expect: conditional the entries of ptr never decrease */
        int k = ptr[i];
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            if (x[j] > 0)
                out[k++] = x[j];
    }
    for (int i = 0; i < n; i++) { /* expect: conditional the entries of ptr never decrease */
        int k = ptr[i];
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            if (x[j] > 0)
                out[k++] = x[j];
            else if (x[j] < -1)
                out[k++] = -x[j];
        for (int j = ptr[i]; j < k; j++)
            out[j] *= 2;
    }
    for (int i = 0; i < n; i++) { /* expect: conditional the entries of ptr never decrease */
        double *to = out + ptr[i];
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            if (x[j] > 0)
                *to++ = x[j];
    }
    for (int i = 0; i < n; i++) { /* expect: conditional the entries of ptr never decrease */
        int low = ptr[i], high = ptr[i + 1], j = low;
        while (j < ptr[i + 1]) {
            if (x[j] > 0)
                out[low++] = x[j];
            else
                out[--high] = x[j];
            j++;
        }
    }
    for (int i = 0; i < n; i++) { /* expect: conditional the entries of ptr never decrease */
        int j = ptr[i];
        while (j < ptr[i + 1]) {
            out[j] = 0;
            j += x[j] > 0 ? 2 : 1;
        }
    }
}

void overrun(ROWS)
{
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i];
        for (int j = ptr[i]; j <= ptr[i + 1]; j++)
            if (x[j] > 0)
                out[k++] = x[j];
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i];
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            if (x[j] > 0)
                out[++k] = x[j];
        out[ptr[i]] = k;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i];
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            if (x[j] > 0)
                out[k++] = x[j];
        out[k] = 0;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i];
        for (int j = ptr[i]; j < ptr[i + 1]; j++) {
            if (x[j] > 0)
                out[k++] = x[j];
            if (x[j] > 1)
                out[k++] = x[j];
        }
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i];
        for (int j = ptr[i]; j < ptr[i + 1]; j++) {
            out[k] = x[j];
            k += x[j] > 0 ? 1 : -1;
        }
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i];
        for (int j = ptr[i]; j < ptr[i + 1]; j++) {
            out[k++] = x[j];
            if (x[j] > 0)
                k = 0;
        }
    }
}

void merged(ROWS, const int *restrict other)
{
    for (int i = 0; i < n; i++) { /* expect: conditional the entries of other never decrease */
        int k = ptr[i] + other[i];
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            if (x[j] > 0)
                out[k++] = x[j];
        for (int j = other[i]; j < other[i + 1]; j++)
            out[k++] = x[j];
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i];
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            out[k++] = x[j];
        for (int j = other[i]; j < other[i + 1]; j++)
            out[k++] = x[j];
    }
    for (int t = 0; t < n; t++) { /* expect: conditional the entries of ptr never decrease */
        int k = ptr[8 * t];
        for (int i = 8 * t; i < 8 * t + 8; i++)
            for (int j = ptr[i]; j < ptr[i + 1]; j++)
                out[k++] = x[j];
    }
    for (int t = 0; t < n; t++) { /* expect: unknown */
        int k = ptr[8 * t];
        for (int i = 8 * t; i <= 8 * t + 8; i++)
            for (int j = ptr[i]; j < ptr[i + 1]; j++)
                out[k++] = x[j];
    }
}

void unsigned_cursor(size_t n, const size_t *restrict ptr, const double *restrict x, double *restrict out)
{
    for (size_t i = 0; i < n; i++) { /* expect: conditional the entries of ptr never decrease */
        size_t k = ptr[i];
        for (size_t j = ptr[i]; j < ptr[i + 1]; j++)
            if (x[j] > 0)
                out[k++] = x[j];
    }
}

void slices(int n, int m, int width, const double *restrict x, int *restrict out, int *restrict counts)
{
    for (int i = 0; i < n; i++) { /* expect: parallel */
        int count = 0;
        for (int j = 0; j < m; j++)
            if (x[j] > i)
                out[i * m + count++] = j;
    }
    for (int i = 0; i < n; i++) { /* expect: parallel */
        counts[i] = 0;
        for (int j = 0; j < m; j++)
            if (x[j] > i)
                out[i * m + counts[i]++] = j;
    }
    for (int i = 0; i < n; i++) { /* expect: parallel */
        int count = 0;
        for (int j = 0; j < m && count < width; j++)
            if (x[j] > i)
                out[i * width + count++] = j;
    }
    for (int i = 0; i < n; i++) { /* expect: conditional width is at least the total of the steps of count */
        int count = 0;
        for (int j = 0; j < m; j++)
            if (x[j] > i) {
                out[2 * (i * width + count)] = j;
                out[2 * (i * width + count) + 1] = i;
                count++;
            }
    }
    for (int i = 0; i < n; i++) { /* expect: sequential */
        int count = 0;
        for (int j = 0; j <= m; j++)
            if (x[j] > i)
                out[i * m + count++] = j;
    }
    for (int i = 0; i < n; i++) { /* expect: sequential */
        int count = 0;
        for (int j = 0; j < m && count <= width; j++)
            if (x[j] > i)
                out[i * width + count++] = j;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int count = 0;
        for (int j = 0; j < 9; j++)
            if (x[j] > i)
                out[i * 8 + count++] = j;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        signed char count = 0;
        for (int j = 0; j < 200; j++)
            if (x[j] > i)
                out[i * 200 + count++] = j;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int count = 0;
        for (int j = 0; j < m; j++) {
            out[i * width + count] = j;
            count += x[j] > i;
        }
    }
}

static int set_bits(int *positions, unsigned long mask)
{
    int count = 0;
    for (int bit = 0; mask; bit++, mask >>= 1)
        if (mask & 1)
            positions[count++] = bit;
    return count;
}

void bits(int n, int width, const unsigned long *restrict masks, int *restrict out)
{
    int found[64];
    for (int i = 0; i < n; i++) /* expect: conditional width is at least the total of the steps of count */
        set_bits(&out[i * width], masks[i]);
    for (int i = 0; i < n; i++) { /* expect: parallel private(found) */
        int count = set_bits(found, masks[i]);
        for (int j = 0; j < count; j++)
            out[i] += found[j];
    }
}

void one_too_many(int n, const unsigned long *restrict masks, int *restrict out)
{
    int found[65] = {0};
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int count = set_bits(found, masks[i]);
        for (int j = 0; j <= count; j++)
            out[i] += found[j];
    }
}

void gaps(int n, const double *restrict x, int *restrict out)
{
    int found[64] = {0};
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int count = 0;
        for (int j = 0; j < 64; j++)
            if (x[j] > i) {
                if (x[j] > 2 * i)
                    found[count] = j;
                count++;
            }
        for (int j = 0; j < count; j++)
            out[i] += found[j];
    }
}

void narrow_slices(int n, int m, const int *restrict x, int *restrict out)
{
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = i;
        for (int j = 0; x[j] != 0; j++)
            if (x[j] > i)
                out[k++] = j;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = 2 * i;
        for (int j = 0; j < m; j++)
            if (x[j] > i)
                out[k++] = j;
    }
}
