/* Loop directives over subscripts that multiply and divide. */

void collapsed(int half, double *t)
{
    int n = 2 * half;
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) /* expect: safe */
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) {
                double *block = t + ((i * n + j) * n + k) * n * n * n;
                for (int x = 0; x < n; x++)
                    for (int y = 0; y < n; y++)
                        for (int z = 0; z < n; z++)
                            block[x * n * n + y * n + z] += 1;
            }
}

void collapsed_over_a_sum(int n, double *t)
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) /* expect: race */
        for (int j = 0; j < n; j++)
            for (int x = 0; x < n; x++)
                t[(i + j) * n * n + x * n + x] += 1;
}

void collapsed_by_hand(int m, int n, double *a)
{
#pragma omp parallel for
    for (int ij = 0; ij < m * n; ij++) /* expect: safe */
        a[ij % n * m + ij / n] += 1;
}

void divided_by_the_wrong_size(int m, int n, double *a)
{
#pragma omp parallel for
    for (int ij = 0; ij < m * n; ij++) /* expect: race */
        a[ij / m * n + ij % n] += 1;
}

void row_sums(int m, int n, double *sums)
{
#pragma omp parallel for
    for (int ij = 0; ij < m * n; ij++) /* expect: race */
        sums[ij / n] += ij % n;
}

void packed(int n, double *a)
{
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++) /* expect: safe */
        for (int j = 0; j <= i; j++)
            a[i * (i + 1) / 2 + j] += 1;
}

void packed_and_collapsed(int n, double *a)
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) /* expect: safe */
        for (int j = 0; j <= i; j++)
            a[i * (i + 1) / 2 + j] += 1;
}

void packed_too_tightly(int n, double *a)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        for (int j = 0; j <= i; j++)
            a[i * (i - 1) / 2 + j] += 1;
}

void two_strides(int n, int count, int down, int across, double *y)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional across >= n * down */
        for (int j = 0; j < count; j++)
            y[j * across + i * down] += 1;
}

/* Only a width of 0 makes two rows begin at one place, and that is no input to report. */
void first_column(int count, int high, int wide, int window, double *a)
{
    int width = wide - window + 1;
#pragma omp parallel for
    for (int c = 0; c < count; c++) { /* expect: conditional */
        for (int i = 0; i < high; i++)
            a[(c * high + i) * width] = 0;
        for (int i = 0; i < high; i++)
            for (int j = 1; j < width; j++)
                a[(c * high + i) * width + j] = 1;
    }
}
