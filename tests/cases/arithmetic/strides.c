/* Many dimensions, and strides that are products or unrelated. */

void eight_dimensions(int n, double *t)
{
    for (int ij = 0; ij < n * n; ij++) { /* expect: parallel */
        int i = ij / n, j = ij % n;
        for (int k = 0; k != n; k++)
            for (int l = 0; l != n; l++) /* expect: parallel */
                for (int p = 0; p != n; p++)
                    for (int q = 0; q != n; q++)
                        for (int r = 0; r != n; r++)
                            for (int s = 0; s != n; s++) /* expect: parallel */
                                t[s + n * (r + n * (q + n * (p + n * (l + n * (k + n * (j + n * i))))))] += 1;
    }
}

void six_sizes(const int a, const int b, const int c, const int d, const int e, const int f, double *t)
{
    for (int k = 0; k < c; k++) /* expect: parallel */
        for (int i = 0; i < a; i++)
            for (int j = 0; j < b; j++)
                for (int l = 0; l < d; l++)
                    for (int p = 0; p < e; p++)
                        for (int q = 0; q < f; q++)
                            t[((((i * b + j) * c + k) * d + l) * e + p) * f + q] += 1;
}

void one_dimension_too_long(int n, double *t)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                for (int l = 0; l <= n; l++)
                    for (int p = 0; p < n; p++)
                        for (int q = 0; q < n; q++)
                            t[q + n * (p + n * (l + n * (k + n * (j + n * i))))] = 1;
}

void upsampled(int m, int n, int factor, double *a)
{
    for (int i = 0; i < m; i++) /* expect: parallel */
        for (int j = 0; j < n; j++)
            for (int u = 0; u < factor; u++)
                for (int v = 0; v < factor; v++)
                    a[(i * factor + u) * n * factor + j * factor + v] += 1;
}

void diagonals_of_square_blocks(int count, int size, double *a)
{
    for (int i = 0; i < count; i++) /* expect: parallel */
        for (int j = 0; j < size; j++)
            a[i * size * size + j * size + j] -= 1;
}

void diagonals_of_blocks(int count, int rows, int columns, double *a)
{
    for (int i = 0; i < count; i++) /* expect: conditional columns > 0 */
        for (int j = 0; j < rows; j++)
            a[i * rows * columns + j * rows + j] -= 1;
}

void two_strides(int n, int count, int down, int across, double *y)
{
    for (int i = 0; i < n; i++) /* expect: conditional across >= n * down */
        for (int j = 0; j < count; j++)
            y[j * across + i * down] += 1;
}

void two_strides_unrolled(int n, int down, int across, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: conditional down >= 3 * across */
        y[i * down] += 1;
        y[i * down + across] += 1;
        y[i * down + 2 * across] += 1;
    }
}

void planes_with_pitch(int d, int h, int w, int pitch, int plane, double *a)
{
    for (int z = 0; z < d; z++) /* expect: conditional plane */
        for (int y = 0; y < h; y++)
            for (int x = 0; x < w; x++)
                a[z * plane + y * pitch + x] += 1;
}

static void strides_in_sight(int n, int count, int down, int across, double *y)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        for (int j = 0; j < count; j++)
            y[j * across + i * down] = 1;
}

void equal_strides(double *y)
{
    strides_in_sight(100, 4, 1, 1, y);
}

void wide_counters_with_narrow_bounds(int m, int n, int pitch, double *a)
{
    for (unsigned long i = 0; i < m; i++) /* expect: conditional pitch >= n */
        for (unsigned long j = 0; j < n; j++)
            a[i * pitch + j] += 1;
}

/* The conversion is a test here, and no bound. */
void negative_offset_as_flag(int n, int offset, double *a)
{
    for (unsigned long i = 0; i < n; i++) /* expect: sequential */
        a[(unsigned long)offset > 1UL << 40 ? 0 : i] = i;
}

void words_of_bit_rows(int n, int pitch, unsigned *a)
{
    for (int i = 0; i < n; i += 32) /* expect: conditional (pitch / 32) >= */
        for (int k = 0; k < 32; k++)
            a[i / 32 + k * (pitch / 32)] = k;
}

void rows_of_bits(int m, int n, int pitch, unsigned char *a)
{
    for (int i = 0; i < m; i++) /* expect: conditional pitch >= n && pitch % 8 == 0 */
        for (int j = 0; j < n; j++)
            a[(i * pitch + j) / 8] |= 1 << j % 8;
}

void rows_of_bits_without_gaps(int m, int n, unsigned char *a)
{
    for (int i = 0; i < m; i++) /* expect: sequential */
        for (int j = 0; j < n; j++)
            a[(i * n + j) / 8] = j;
}

void inside_a_margin(int count, int h, int w, int margin, double *a)
{
    for (int c = 0; c < count; c++) /* expect: conditional margin >= 0 */
        for (int y = margin; y < h - margin; y++)
            for (int x = margin; x < w - margin; x++)
                a[(c * h + y) * w + x] += 1;
}

void edge_transposed_in_place(int inner, int n, int pitch, double *a)
{
    for (int j = 0; j < inner; j++) /* expect: conditional pitch >= n */
        for (int i = inner; i < n; i++) {
            double kept = a[i * pitch + j];
            a[i * pitch + j] = a[j * pitch + i];
            a[j * pitch + i] = kept;
        }
}

void lower_transposed_in_place(int n, int pitch, double *a)
{
    for (int i = 0; i < n; i++) /* expect: conditional pitch >= n */
        for (int j = 0; j < i; j++) {
            double kept = a[i * pitch + j];
            a[i * pitch + j] = a[j * pitch + i];
            a[j * pitch + i] = kept;
        }
}

void all_transposed_in_place(int n, int pitch, double *a)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        for (int j = 0; j < n; j++)
            a[i * pitch + j] = a[j * pitch + i];
}

void pitch_widened_before(int m, int n, int given, double *a)
{
    const unsigned long pitch = given;
    for (int i = 0; i < m; i++) /* expect: conditional (long)pitch >= n */
        for (int j = 0; j < n; j++)
            a[i * pitch + j] += 1;
}

static void add_to_channels(unsigned long own, unsigned long count, unsigned channels, int plane, double *at)
{
    for (unsigned long other = 0; other < count; other++)
        for (int c = 0; c < channels && other != own; c++)
            at[c * plane] += 1;
}

void beside_a_wide_counter(int count, int channels, int h, int w, double *a)
{
    for (int b = 0; b < count; b++) /* expect: conditional */
        for (int y = 0; y < h; y++)
            for (int x = 0; x < w; x++)
                add_to_channels((b * h + y) * w + x, count * h * w, channels, h * w,
                                a + b * channels * h * w + y * w + x);
}
