/* Writes that look like races where no witness shows one, and their twins that do not. */
#include <omp.h>

void note(int i);
int bin_of(double x);
int own_slot(void);
void acquire(void *lock), release(void *lock);

void histogram(int n, const int *restrict v, int *restrict h)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven iterations may race on `h` */
        h[v[i]] += 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven possible-race */
        h[v[i]] = h[v[i]] + 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven put `omp atomic` on the update */
        h[i + v[i]]++;
}

struct table {
    int *counts, width;
};

void histogram_among_calls(int n, const int *v, const double *x, struct table *t, int *h)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven may race on `t->counts` */
        note(i);
        t->counts[v[i] * t->width]++;
        note(i);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven may race on `h` */
        h[bin_of(x[i])]++;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven may race on `h` */
        int bin = bin_of(x[i]);
        h[bin]++;
    }
}

void transposed_product(int n, const int *restrict start, const int *restrict col, double *restrict y,
                        double **rows)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven may race on `y` */
        for (int j = start[i]; j < start[i + 1]; j++)
            if (col[j] != i)
                y[col[j]] += i;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven may race on `rows` */
        for (int j = 0; j < 4; j++)
            rows[col[i]][j] += 1;
}

void scatters(int n, const int *restrict p, const int *restrict q, double *restrict a)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven one writes `a[p[i]]` while another reads `a[q[i]]` */
        a[p[i]] = a[q[i]];
#pragma omp parallel for /* finds: unproven-directive */
    for (int i = 0; i < n; i++) {
        note(i);
        a[p[i]] = i;
    }
}

void read_outside_critical(int n, const int *restrict v, const double *restrict x, double *restrict best)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven protect both accesses in the same way */
        if (x[i] > best[v[i]]) {
#pragma omp critical
            best[v[i]] = x[i];
        }
}

void own_places(int n, int width, const int *start, const int *col, double *a, const int *lo)
{
#pragma omp parallel for /* finds: unproven-directive */
    for (int i = 0; i < n; i++) {
        int k = start[i];
        for (int j = 0; j < width; j++)
            if (col[j] > i)
                a[k++] += 1;
        note(i);
    }
#pragma omp parallel for /* finds: unproven-directive */
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < width; j++)
            a[start[i] + j] += 1;
        note(i);
    }
#pragma omp parallel for /* finds: unproven-directive */
    for (int i = 0; i < n; i++) {
        a[omp_get_thread_num() * width + col[i]] += 1;
        note(i);
    }
#pragma omp parallel for /* finds: unproven-directive */
    for (int i = 0; i < n; i++)
        a[own_slot()] += 1;
#pragma omp parallel /* finds: unproven-directive */
    {
        int t = omp_get_thread_num(), first = lo[t], end = lo[t + 1];
        for (int i = 0; i < n; i++) {
            int at = col[i];
            if (first <= at && at < end)
                a[at] += 1;
        }
        note(t);
    }
}

int order[4] = {2, 0, 3, 1}, twice[4] = {2, 0, 2, 1};

void tables_in_sight(double *a)
{
#pragma omp parallel for /* finds: unproven-directive */
    for (int i = 0; i < 4; i++)
        a[order[i]] += 1;
#pragma omp parallel for
    for (int i = 0; i < 4; i++) /* expect: unproven possible-race */
        a[twice[i]] += 1;
}

void bounds_of_own_parts(int n, const int *start, const int *col, double *a)
{
#pragma omp parallel for /* finds: unproven-directive */
    for (int i = 0; i < n; i++) {
        for (int j = start[i]; j < start[i + 1]; j++)
            if (col[j] == i)
                a[start[i]] += 1;
        note(i);
    }
#pragma omp parallel /* finds: unproven-directive */
    {
        a[start[omp_get_thread_num()]] += 1;
        note(0);
    }
}

int beside_another_error(int n, const int *restrict v, int *restrict h, int *restrict a)
{
    int hits = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race on `hits` */
        a[i + 1] = a[i];
        if (v[i] * v[i] * v[i] % 1000003 == 77)
            hits++;
    }
#pragma omp parallel for /* finds: loop-carried-dependence */
    for (int i = 0; i < n; i++) {
        a[i + 1] = a[i];
        h[v[i]]++;
    }
    return hits;
}

void scratch_of_the_library(int width, char *restrict line, const char *restrict text, void *lock)
{
#pragma omp parallel /* finds: unproven-directive */
    {
        acquire(lock);
        __builtin_memcpy(line, text, width);
        release(lock);
    }
}

void locked_elsewhere(int n, const int *v, int *h, void *lock)
{
#pragma omp parallel for /* finds: unproven-directive */
    for (int i = 0; i < n; i++) {
        acquire(lock);
        h[v[i]]++;
        release(lock);
    }
}

void beside_unmodelled_construct(int n, double *a)
{
    double t;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven likely repair: private(t) */
        t = a[i];
        a[i] = t * t;
#pragma omp error at(execution) severity(warning)
    }
}

/* A jump into a loop keeps the code from being executed. */
double never_executed(int n, double *a)
{
    double sum = 0, t, own, guarded = 0;
    int last = 0, j;
#pragma omp parallel for private(own, j) reduction(+ : guarded)
    for (int i = 0; i < n; i++) { /* expect: unproven likely repair: reduction(+:sum) */
        j = 0;
        goto inside;
        for (; j < 3; j++) {
        inside:
            t = a[i];
            sum += t;
        }
    }
#pragma omp parallel for private(own, j) reduction(+ : sum) /* finds: unproven-directive */
    for (int i = 0; i < n; i++) {
        j = 0;
        goto within;
        for (; j < 3; j++) {
        within:
            own = a[i];
            double inner = own;
            inner *= 2;
            sum += inner;
#pragma omp atomic
            guarded += own;
        }
        if (i == n - 1)
            last = j;
    }
    return sum + guarded + last;
}

int flags(int n, const double *a)
{
    int has_negative = 0, where = 0, stop = 0, ready = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race same-value-store */
        if (a[i] < 0)
            has_negative = 1;
#pragma omp parallel /* finds: same-value-store */
    ready = 1;
#pragma omp parallel for /* finds: loop-carried-dependence */
    for (int i = 0; i < n; i++)
        if (a[i] < 0)
            where = i;
#pragma omp parallel /* finds: data-race */
    if (!stop)
        stop = 1;
    return has_negative + where + stop + ready;
}
