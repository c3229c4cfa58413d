#include <stdlib.h>

enum { N = 1000 };

void elsewhere(void);

void functions_of_index(int n, int m, double *restrict y)
{
    int *p = malloc(n * sizeof *p), *q = malloc(n * sizeof *q);
    for (int i = 0; i < n; i++) {
        p[i] = n - 1 - i;
        q[n - 1 - i] = 2 * i + 1;
    }
    for (int i = 0; i < n; i++) /* expect: parallel */
        y[p[i]] += 1;
    for (int i = 0; i < n; i++) /* expect: parallel */
        y[q[p[i]]] += y[2 * i];
    for (int t = 0; t < m; t++)
        for (int i = 0; i < n; i++) /* expect: parallel */
            for (int k = 0; k < m; k++)
                y[p[i] * m + k] *= 2;
    for (int i = 0; i < n; i++) /* expect: sequential */
        y[p[i]] = y[i];
}

static void reverse(int *p, int n)
{
    for (int i = 0; i < n; i++)
        p[i] = n - 1 - i;
}

void in_callee(int n, int *restrict p, double *restrict y)
{
    reverse(p, n);
    for (int i = 0; i < n; i++) /* expect: parallel */
        y[p[i]] += 1;
    for (int i = 0; i <= n; i++) /* expect: unknown */
        y[p[i]] += 1;
    for (int i = -1; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
}

void duplicates(int n, int *restrict p, int *restrict q, double *restrict y)
{
    for (int i = 0; i < n; i++) {
        p[i] = i / 2;
        q[i] = i % 16;
    }
    for (int i = 0; i < n; i++) /* expect: sequential */
        y[p[i]] = i;
    for (int i = 0; i < n; i++) /* expect: sequential */
        y[q[i]] = i;
}

void narrowed(int n, unsigned char *restrict p, double *restrict y)
{
    for (int i = 0; i < n; i++)
        p[i] = (unsigned char)i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
}

void not_all_set(int n, int flag, const double *x, int *restrict p, double *restrict y)
{
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            p[i] = i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
    for (int i = 0; i < n; i += 2)
        p[i] = i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
    for (int i = 0; i < n; i++) {
        if (x[i] < 0)
            break;
        p[i] = i;
    }
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
    if (flag)
        reverse(p, n);
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
}

void changed_since(int n, int *p, int *other, double *restrict y)
{
    reverse(p, n);
    p[0] = 0;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
    reverse(p, n);
    other[0] = 0;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
    reverse(p, n);
    elsewhere();
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
    for (int i = 0; i < n; i++) {
        p[i] = i;
        other[i] = 0;
    }
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
    reverse(p, n);
    for (int t = 0; t < 2; t++) {
        for (int i = 0; i < n; i++) /* expect: unknown */
            y[p[i]] += 1;
        p[1] = p[0];
    }
    reverse(p, n);
    for (int i = 0; i < n - 1; i++) { /* expect: unknown */
        y[p[i]] += 1;
        ((char *)p)[4 * i] = 0;
    }
}

void in_range(int n, int ld, const int *restrict ptr, const unsigned *restrict hash, double *restrict y)
{
    int col[N], side[N];
    if (ld < 1)
        return;
    for (int j = 0; j < N; j++) {
        col[j] = rand() % ld;
        if (hash[j] > 9)
            side[j] = 0;
        else
            side[j] = (int)(hash[j] % 4);
    }
    for (int i = 0; i < n; i++) /* expect: parallel */
        for (int j = ptr[i]; j < ptr[i + 1]; j++)
            y[i * ld + col[j]] += 1;
    for (int i = 0; i < N; i++) /* expect: parallel */
        y[4 * i + side[i]] += 1;
    for (int i = 0; i < N; i++) /* expect: unknown */
        y[3 * i + side[i]] += 1;
    for (int i = 0; i < N; i++) /* expect: unknown */
        y[col[i]] = i;
}

void nests(double *restrict y)
{
    int turned[12 * 20], summed[12 * 20], holes[12 * 20];
    for (int i = 0; i < 12; i++)
        for (int j = 0; j < 20; j++) {
            turned[i * 20 + j] = j * 12 + i;
            summed[i * 20 + j] = i + j;
        }
    for (int i = 0; i < 12; i++)
        for (int j = 0; j < 19; j++)
            holes[i * 20 + j] = i * 20 + j;
    for (int k = 0; k < 240; k++) /* expect: parallel */
        y[turned[k]] += 1;
    for (int k = 0; k < 240; k++) /* expect: unknown */
        y[summed[k]] = k;
    for (int k = 0; k < 240; k++) /* expect: unknown */
        y[holes[k]] += 1;
}

void compaction(int n, const double *restrict x, int *restrict list, double *restrict y)
{
    int m = 0;
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            list[m++] = i;
    for (int k = 0; k < m; k++) /* expect: parallel */
        y[list[k]] += 1;
    for (int k = 0; k <= m; k++) /* expect: unknown */
        y[list[k]] += 1;
    for (int k = 0; k < n; k++) /* expect: unknown */
        y[list[k]] += 1;
    for (int i = 0; i < n; i++)
        if (x[i] < 1)
            list[m++] = i;
    for (int k = 0; k < m; k++) /* expect: unknown */
        y[list[k]] += 1;
}

void bad_compactions(int n, const double *restrict x, int *restrict list, double *restrict y)
{
    int m = 0;
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            list[m++] = i / 2;
    for (int k = 0; k < m; k++) /* expect: unknown */
        y[list[k]] += 1;
    m = 0;
    for (int i = 0; i < n; i++) {
        if (x[i] > 0)
            list[m] = i;
        if (x[i] > -1)
            m++;
    }
    for (int k = 0; k < m; k++) /* expect: unknown */
        y[list[k]] += 1;
    m = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 2; j++)
            if (x[i] > j)
                list[m++] = i;
    for (int k = 0; k < m; k++) /* expect: unknown */
        y[list[k]] += 1;
    m = 0;
    for (int t = 0; t < 2; t++) {
        for (int i = 0; i < n; i++)
            if (x[i] > 0)
                list[m++] = i;
        for (int k = 0; k < m; k++) /* expect: unknown */
            y[list[k]] += 1;
    }
}

void shuffles(int n, int *restrict p, double *restrict y)
{
    reverse(p, n);
    for (int i = n - 1; i > 0; i--) {
        int j = rand() % (i + 1), t = p[i];
        p[i] = p[j];
        p[j] = t;
    }
    for (int i = 0; i < n; i++) /* expect: parallel */
        y[p[i]] += 1;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] = y[n - 1 - i];
    reverse(p, n);
    for (int i = n - 1; i > 0; i--) {
        int j = rand() % (i + 2), t = p[i];
        p[i] = p[j];
        p[j] = t;
    }
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
    reverse(p, n);
    for (int i = n - 1; i > 0; i--) {
        int j = rand() % (i + 1);
        p[i] = p[j];
        p[j] = p[i];
    }
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] += 1;
}

static int positive_places(int n, const double *x, int *list)
{
    int count = 0;
    for (int i = 0; i < n; i++) {
        if (x[i] <= 0)
            continue;
        list[count] = i;
        count++;
    }
    return count;
}

void compaction_in_callee(int n, const double *restrict x, int *restrict list, double *restrict y)
{
    int count = positive_places(n, x, list);
    for (int k = 0; k < count; k++) /* expect: parallel */
        for (int d = 0; d < 3; d++)
            y[3 * list[k] + d] += x[k];
}

void wide_compaction(size_t n, const double *restrict x, double *restrict y)
{
    size_t *list = malloc(n * sizeof *list), count = 0;
    for (size_t i = 0; i < n; i++)
        if (x[i] > 0)
            list[count++] = i;
    for (size_t k = 0; k < count; k++) /* expect: parallel */
        y[list[k]] += 1;
    free(list);
}

void other_length(int n, int m, int *restrict p, double *restrict y)
{
    reverse(p, n);
    for (int i = 0; i < m; i++) /* expect: conditional n >= m */
        y[p[i]] += 1;
    for (int i = 0; i <= n; i++) /* expect: unknown */
        y[p[i]] = 2;
    for (int i = 0; i < 8; i++)
        p[i] = i * m;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[p[i]] = 2;
}

void listed_twice(int n, const double *restrict x, int *restrict list, double *restrict y)
{
    int m = 0;
    for (int i = 0; i < n; i++) {
        if (x[i] > 0)
            list[m++] = i;
        if (x[i] > 1)
            list[m++] = i;
    }
    for (int k = 0; k < m; k++) /* expect: unknown do not seem to be distinct */
        y[list[k]] = 2;
}

void inverse(int n, const int *restrict p, int *restrict q, double *restrict y)
{
    for (int i = 0; i < n; i++)
        q[p[i]] = i;
    for (int i = 0; i < n; i++) /* expect: conditional the entries of q are distinct */
        y[q[i]] = 2;
}
