/* Tables of offsets that the code in sight fills. */
#include <stdlib.h>
#include <string.h>

#define DATA int n, int m, const int *restrict a, int *restrict ptr, int *restrict y

#define USE_ROW(i)                                                                                           \
    for (int j = ptr[i]; j < ptr[i + 1]; j++)                                                                \
    y[j] += i

void summed(DATA)
{
    ptr[0] = 0;
    for (int i = 0; i < n; i++)
        ptr[i + 1] = ptr[i] + (a[i] & 7);
    for (int i = 0; i < n; i++) /* expect: parallel */
        USE_ROW(i);
    for (int i = 0; i < m; i++) /* expect: conditional the entries of ptr never decrease */
        USE_ROW(i);
    ptr[n / 2] = 0;
    for (int i = 0; i < n; i++) /* expect: unknown */
        USE_ROW(i);
}

void summed_with_sign(int n, const int *restrict a, int *restrict ptr, int *restrict y)
{
    for (int i = 0; i < n; i++)
        ptr[i + 1] = ptr[i] + a[i];
    for (int i = 0; i < n; i++) /* expect: conditional the entries of ptr never decrease */
        for (int j = 0; j < a[i]; j++)
            y[ptr[i] + j] += i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        for (int j = 0; j <= a[i]; j++)
            y[ptr[i] + j] += i;
    for (int i = 0; i < n; i++)
        ptr[i + 1] = ptr[i] + (a[i] & 3) - 1;
    for (int i = 0; i < n; i++) /* expect: unknown can make its entries decrease */
        USE_ROW(i);
}

void running_total(int n, const int *restrict a, int *restrict ptr, int *restrict y, int *restrict length)
{
    int total = 0;
    for (int i = 0; i < n; i++)
        length[i] = 1 + (a[i] & 3);
    for (int i = 0; i < n; i++) {
        ptr[i] = total;
        total += length[i];
    }
    ptr[n] = total;
    for (int i = 0; i < n; i++) /* expect: parallel */
        USE_ROW(i);
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = 0; j < length[i]; j++)
            y[ptr[i] + j] += i;
    for (int i = 0; i < n; i++) /* expect: parallel */
        y[ptr[i]] += i;
    length[3] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown */
        for (int j = 0; j < length[i]; j++)
            y[ptr[i] + j] += i;
}

void formulas(int n, int m, int *restrict ptr, int *restrict y)
{
    for (int i = 0; i <= n; i++)
        ptr[i] = i * m;
    for (int i = 0; i < n; i++) /* expect: parallel */
        USE_ROW(i);
    for (int i = 0; i <= n; i++)
        ptr[i] = 5 * i < m ? 5 * i : m;
    for (int i = 0; i < n; i++) /* expect: parallel */
        USE_ROW(i);
    for (int i = 0; i <= n; i++)
        ptr[i] = i * m / n;
    for (int i = 0; i < n; i++) /* expect: parallel */
        USE_ROW(i);
    for (int i = 0; i <= n; i++)
        ptr[i] = rand();
    for (int i = 0; i < n; i++) /* expect: unknown */
        USE_ROW(i);
    for (int i = 0; i <= n; i++)
        ptr[i] = i * 7 % m;
    for (int i = 0; i < n; i++) /* expect: unknown */
        USE_ROW(i);
}

void histogram(int n, int m, const int *restrict a, int *restrict y)
{
    int *ptr = calloc(n + 1, sizeof *ptr);
    for (int k = 0; k < m; k++)
        ptr[a[k] + 1]++;
    for (int i = 0; i < n; i++) /* expect: unknown */
        USE_ROW(i);
    for (int i = 0; i < n; i++)
        ptr[i + 1] += ptr[i];
    for (int i = 0; i < n; i++) /* expect: parallel */
        USE_ROW(i);
    memset(ptr, 0, (n + 1) * sizeof *ptr);
    for (int k = 0; k < m; k++)
        ptr[a[k] + 1]++;
    for (int i = 1; i <= n; i++)
        ptr[i] += ptr[i - 1];
    for (int i = 0; i < n; i++) /* expect: parallel */
        USE_ROW(i);
    memset(ptr, 0, n);
    for (int k = 0; k < m; k++)
        ptr[a[k] + 1]++;
    for (int i = 1; i <= n; i++)
        ptr[i] += ptr[i - 1];
    for (int i = 0; i < n; i++) /* expect: conditional the entries of ptr never decrease */
        USE_ROW(i);
    free(ptr);
}

#define FILL_ROW(i, end, test)                                                                               \
    for (int j = 0, k = ptr[i]; j < end; j++)                                                                \
        if (test)                                                                                            \
    y[k++] = j

void counted(DATA)
{
    for (int i = 0; i < n; i++) {
        int count = 0;
        for (int j = 0; j < m; j++)
            if (a[i * m + j] > 0)
                count++;
        ptr[i + 1] = count;
    }
    for (int i = 0; i < n; i++) /* expect: unknown */
        USE_ROW(i);
    ptr[0] = 0;
    for (int i = 0; i < n; i++)
        ptr[i + 1] += ptr[i];
    for (int i = 0; i < n; i++) /* expect: parallel */
        FILL_ROW(i, m, a[i * m + j] > 0);
    for (int i = 0; i < n; i++) /* expect: parallel */
        FILL_ROW(i, m, a[i * m + j] > 5);
    for (int i = 0; i < n; i++) /* expect: unknown is not seen to leave room */
        FILL_ROW(i, m, a[i * m + j] >= 0);
    for (int i = 0; i < n; i++) /* expect: unknown */
        FILL_ROW(i, m + 1, a[i * m + j] > 0);
    for (int i = 0; i < n; i++) /* expect: unknown */
        FILL_ROW(i, m, a[j * m + i] > 0);
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i];
        for (int j = 0; j < m; j++)
            if (a[i * m + j] > 0)
                y[k++] = j;
        y[k++] = -1;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i];
        for (int j = 0; j < m; j++)
            if (a[i * m + j] > 0) {
                y[k++] = i;
                y[k++] = j;
            }
    }
}

void counted_in_one_pass(int n, int m, int *restrict a, int *restrict ptr, int *restrict y)
{
    int total = 0;
    ptr[0] = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++)
            if (a[i * m + j] != 0)
                total++;
        ptr[i + 1] = total;
    }
    for (int i = 0; i < n; i++) /* expect: parallel */
        FILL_ROW(i, m, a[i * m + j] != 0);
    a[m] = 1;
    for (int i = 0; i < n; i++) /* expect: unknown */
        FILL_ROW(i, m, a[i * m + j] != 0);
}

void counted_by_columns(int n, const int *restrict a, int *restrict counts, int *restrict ptr,
                        int *restrict y)
{
    for (int i = 0; i < n; i++)
        counts[i] = 0;
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            if (a[i * n + j] != 0)
                counts[j]++;
    ptr[0] = 0;
    for (int i = 0; i < n; i++)
        ptr[i + 1] = ptr[i] + counts[i];
    for (int i = 0; i < n; i++) /* expect: parallel */
        FILL_ROW(i, n, a[j * n + i] != 0);
    for (int i = 0; i < n; i++) /* expect: unknown */
        FILL_ROW(i, n, a[i * n + j] != 0);
}

void counted_through_any_pointers(int n, int m, const int *a, int *work, int *ptr, int *y)
{
    for (int i = 0; i <= n; i++)
        work[i] = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            if (a[j] < i)
                work[i + 1]++;
    for (int i = 0; i < n; i++)
        work[i + 1] += work[i];
    for (int i = 0; i <= n; i++)
        ptr[i] = work[i];
    for (int i = 0; i < n; i++) /* expect: conditional ptr[i + 1] - ptr[i] is at least the total */
        FILL_ROW(i, m, a[j] < i);
    for (int i = 0; i < n; i++) /* expect: unknown */
        FILL_ROW(i, m, a[j] <= i);
}

void listed(int *restrict y)
{
    int ptr[] = {0, 5, 3, 8};
    ptr[0] = 1;
    for (int i = 0; i < 3; i++) /* expect: unknown */
        USE_ROW(i);
}

void badly_summed(int n, int is_wanted, const int *restrict a, int *restrict ptr, int *restrict y)
{
    for (int i = 0; i < n; i++)
        ptr[i + 1] = a[i] & 3;
    for (int i = 4; i < n; i++)
        ptr[i + 1] += ptr[i];
    for (int i = 0; i < n; i++) /* expect: unknown can make its entries decrease */
        USE_ROW(i);
    for (int i = 0; i < n; i++)
        ptr[i + 1] = a[i] & 3;
    for (int i = 0; i < n / 2; i++)
        ptr[i + 1] += ptr[i];
    for (int i = 0; i < n; i++) /* expect: unknown can make its entries decrease */
        USE_ROW(i);
    for (int i = 0; i < n; i++)
        ptr[i + 1] = a[i] & 3;
    for (int i = n - 1; i >= 0; i--)
        ptr[i + 1] += ptr[i];
    for (int i = 0; i < n; i++) /* expect: unknown can make its entries decrease */
        USE_ROW(i);
    for (int i = 0; i < n; i++)
        ptr[i + 1] = a[i] & 3;
    if (is_wanted)
        for (int i = 0; i < n; i++)
            ptr[i + 1] += ptr[i];
    for (int i = 0; i < n; i++) /* expect: unknown can make its entries decrease */
        USE_ROW(i);
}

void never_counted(DATA)
{
    int *zeros = calloc(n + 1, sizeof *zeros);
    for (int i = 0; i < n; i++) /* expect: unknown is not seen to leave room */
        for (int j = 0, k = zeros[i]; j < m; j++)
            if (a[j] > i)
                y[k++] = j;
    memset(ptr, 0, (n + 1) * sizeof *ptr);
    for (int i = 0; i < n; i++) /* expect: unknown is not seen to leave room */
        FILL_ROW(i, m, a[j] > i);
    for (int j = ptr[0]; j < ptr[1]; j++)
        y[j] = zeros[j + 1] - zeros[j];
    free(zeros);
}

void with_optional_head(int n, const int *row, const double *x, int *ptr, double *y)
{
    for (int i = 0; i < n; i++) {
        ptr[i + 1] = row[i + 1] - row[i];
        if (x[i] != 0)
            ptr[i + 1]++;
    }
    for (int i = 0; i < n; i++)
        ptr[i + 1] += ptr[i];
    for (int i = 0; i < n; i++) { /* expect: conditional ptr[i + 1] - ptr[i] is at least the total */
        int k = ptr[i];
        if (x[i] != 0)
            y[k++] = x[i];
        for (int j = row[i]; j < row[i + 1]; j++)
            y[k++] = x[j];
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i];
        y[k++] = x[i];
        for (int j = row[i]; j < row[i + 1]; j++)
            y[k++] = x[j];
    }
}

void scattered_positions(double *restrict y, const int *order)
{
    int start[16] = {0};
    for (int k = 0; k < 12; k++)
        start[order[k]] = k + 1;
    for (int i = 0; i < 8; i++) /* expect: unknown decrease */
        for (int j = start[i]; j < start[i + 1]; j++)
            y[j] += i;
}

static const int places[6] = {3, 5, 0, 4, 2, 1};

void scattered_by_table(double *restrict y)
{
    int start[8] = {0};
    for (int k = 0; k < 6; k++)
        start[places[k]] = k + 1;
    for (int i = 0; i < 5; i++) /* expect: unknown decrease */
        for (int j = start[i]; j < start[i + 1]; j++)
            y[j] += i;
}

/* Only a row that began at -1 could reach y[0]. */
void rows_begin_in_the_array(double *restrict y, const int *restrict start, int n)
{
    for (int i = 0; i < n; i++) { /* expect: sequential y[1] */
        for (int j = start[i]; j < start[i + 1]; j++)
            y[j + 1] += 1;
        y[i] = i;
    }
}
