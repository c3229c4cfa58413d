/* Segments of other shapes than plain compressed rows, with tables that are made elsewhere. */
#include <string.h>

#define ROWS int n, const int *restrict ptr, const int *restrict other, double *restrict y

void blocks(int n, const int *restrict ptr, double *restrict y, int size)
{
    for (int b = 0; b < n; b++) /* expect: conditional the entries of ptr never decrease */
        for (int i = 0; i < ptr[b + 1] - ptr[b]; i++)
            y[ptr[b] + i] += b;
    for (int b = 0; b < n; b++) /* expect: unknown */
        for (int i = 0; i <= ptr[b + 1] - ptr[b]; i++)
            y[ptr[b] + i] += b;
    for (int b = 0; b < n; b++) /* expect: conditional the entries of ptr never decrease */
        for (int i = ptr[b] * size; i < ptr[b + 1] * size; i++)
            y[i] += b;
    for (int b = 0; b < n; b++) /* expect: conditional the entries of ptr never decrease */
        for (int j = ptr[b]; j < ptr[b + 1]; j++)
            for (int i = 0; i < size; i++)
                y[j * size + i] += b;
    for (int b = 0; b < n; b++) /* expect: conditional the entries of ptr never decrease */
        memset(y + ptr[b], 0, (ptr[b + 1] - ptr[b]) * sizeof *y);
    for (int b = 0; b < n; b++) /* expect: conditional the entries of ptr never decrease */
        for (double *p = y + ptr[b]; p < y + ptr[b + 1]; p++)
            *p += b;
    for (int b = n - 1; b >= 0; b--) /* expect: conditional the entries of ptr never decrease */
        for (int j = ptr[b + 1] - 1; j >= ptr[b]; j--)
            y[j] += b;
}

void nested(ROWS)
{
    for (int b = 0; b < n; b++) /* expect: conditional the entries of other never decrease */
        for (int i = other[b]; i < other[b + 1]; i++)
            for (int j = ptr[i]; j < ptr[i + 1]; j++)
                y[j] += b;
    for (int b = 0; b < n; b++) /* expect: conditional the entries of other never decrease */
        for (int j = ptr[other[b]]; j < ptr[other[b + 1]]; j++)
            y[j] += b;
    for (int b = 0; b < n; b++) /* expect: unknown */
        for (int j = ptr[other[b]]; j < ptr[other[b + 1] + 1]; j++)
            y[j] += b;
    for (int b = 0; b < n; b++) /* expect: unknown */
        for (int j = ptr[other[b]]; j < ptr[other[b] + 1]; j++)
            y[j] += b;
}

void first_of_each_row(int n, const int *restrict ptr, double *restrict y)
{
    for (int i = 0; i < n; i++) { /* expect: conditional each entry of ptr is greater than the one before */
        y[ptr[i]] = -1;
        for (int j = ptr[i] + 1; j < ptr[i + 1]; j++)
            y[j] = i;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        y[ptr[i]] += 1;
        for (int j = ptr[i] + 1; j < ptr[i + 1]; j++)
            y[j] = i;
    }
}

void starts_and_lengths(int n, const int *restrict start, const int *restrict length, double *restrict y)
{
    for (int i = 0; i < n; i++) /* expect: conditional start[i + 1] - start[i] is at least length[i] */
        for (int j = 0; j < length[i]; j++)
            y[start[i] + j] = i;
    for (int i = 0; i < n; i++) /* expect: conditional start[i + 1] - start[i] is at least length[i] */
        for (int j = start[i]; j < start[i] + length[i]; j++)
            y[j] = i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        for (int j = 0; j <= length[i]; j++)
            y[start[i] + j] = i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        for (int j = 0; j < length[i]; j++)
            y[start[i] + j] += i;
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = start[i];
        for (int j = 0; j < n; j++)
            if (length[j] > i)
                y[k++] += j;
    }
}

double row_sum(const int *ptr, const double *y, int i)
{
    double sum = 0;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
        sum += y[j];
    return sum;
}

double refill(ROWS, int m)
{
    for (int i = 0; i < n; i++) { /* expect: conditional ptr[i + 1] - ptr[i] is at least the total */
        int k = ptr[i];
        for (int j = 0; j < m; j++)
            if (other[j] > i)
                y[k++] = j;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i + 1];
        for (int j = 0; j < m; j++)
            if (other[j] > i)
                y[k++] = j;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = ptr[i / 2];
        for (int j = 0; j < m; j++)
            if (other[j] > i)
                y[k++] = j;
    }
    return row_sum(ptr, y, 0);
}

struct Bounds {
    int begin[64], end[64];
};

struct Row {
    int begin, end;
};

void members(const struct Bounds *restrict bounds, const struct Row *restrict rows, double *restrict y)
{
    for (int i = 0; i < 63; i++) /* expect: conditional the entries of bounds->begin never decrease */
        for (int j = bounds->begin[i]; j < bounds->begin[i + 1]; j++)
            y[j] += i;
    for (int i = 0; i < 63; i++) /* expect: unknown */
        for (int j = bounds->end[i]; j < bounds->begin[i]; j++)
            y[j] += i;
    for (int i = 0; i < 63; i++) /* expect: conditional the entries of rows[].begin never decrease */
        for (int j = rows[i].begin; j < rows[i + 1].begin; j++)
            y[j] += i;
    for (int i = 0; i < 63; i++) /* expect: unknown */
        for (int j = rows[i].begin; j < rows[i].end; j++)
            y[j] += i;
}

void changed_table(int n, int *restrict ptr, double *restrict y)
{
    for (int i = 0; i < n; i++) { /* expect: unknown */
        for (int j = ptr[2 * i]; j < ptr[2 * i + 1]; j++)
            y[j] += i;
        ptr[2 * i] = 0;
    }
}

/* The diagonal comes first, and `index` holds the offsets as well as the columns. */
void diagonal_first(int n, const int *restrict index, const int *restrict ptr, double *restrict y)
{
    for (int i = 0; i < n; i++) { /* expect: conditional index[i] is at least n */
        y[i] = 1;
        for (int j = index[i]; j < index[i + 1]; j++)
            y[j] *= index[j];
    }
    for (int i = 0; i < n; i++) /* expect: conditional the entries of index that hold offsets never */
        for (int j = index[i]; j < index[i + 1]; j++)
            y[j] = 0;
    for (int i = 0; i < n; i++) /* expect: unknown */
        for (int j = index[i]; j < index[i + 1]; j++)
            y[index[j]] += 1;
    for (int i = 0; i < n; i++) { /* expect: sequential */
        y[i] = 1;
        for (int j = index[i] - 1; j < index[i + 1] - 1; j++)
            y[j] *= 2;
    }
    for (int i = 0; i < n; i++) { /* expect: sequential */
        y[i] = 1;
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            y[j] *= 2;
    }
}

void records(int n, const int *restrict pairs, double *restrict y)
{
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = pairs[i], other = pairs[i + 1];
        for (int j = 0; j < n; j++)
            if (other > j % 7)
                y[k++] += j;
    }
}
