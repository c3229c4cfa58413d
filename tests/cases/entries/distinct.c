#include <stdlib.h>
#include <string.h>

void plain(int n, int m, int ld, const int *p, const int *q, const double *x, double *y, double **rows)
{
    for (int i = 0; i < n; i++) /* expect: conditional the entries of p are distinct */
        y[p[i]] = x[i];
    for (int i = 0; i < n; i++) /* expect: conditional the entries of p are distinct */
        for (int k = 0; k < m; k++)
            y[p[i] * m + k] = x[i];
    for (int i = 0; i < n; i++) /* expect: conditional ld >= m */
        for (int k = 0; k < m; k++)
            y[p[i] * ld + k] = x[i];
    for (int i = 0; i < n; i++) /* expect: conditional the entries of p are distinct */
        memcpy(y + p[i] * m, x + i * m, m * sizeof *y);
    for (int i = 0; i < n; i++) /* expect: conditional the entries of p are distinct */
        rows[p[i]][0] = x[i];
    for (int i = 0; i < n; i++) /* expect: conditional the entries of q are distinct */
        y[p[q[i]]] = x[i];
    for (int i = 0; i < n; i++) /* expect: conditional the values of p[2 * i + 1] are distinct */
        y[p[2 * i + 1]] = x[i];
    for (int i = 0; i < n; i++) /* expect: conditional p that are stored through are distinct */
        if (p[i] >= 0)
            y[p[i]] = x[i];
    for (int i = 0; i < n; i++) /* expect: conditional the pairs ( */
        y[p[i] * m + q[i]] = x[i];
    for (int i = 0; i < n; i++) /* expect: conditional the entries of q lie in 0..m - 1 */
        for (int k = 0; k < ld; k++)
            y[p[i] * m + q[k]] = x[i];
    for (int i = 0; i < n; i++) /* expect: conditional the entries of p are distinct */
        for (int k = 0; k < m; k++)
            y[p[i * m + k]] = x[i];
}

void store_then_update(int n, int m, const int *p, const double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: conditional the entries of p are distinct */
        y[p[i]] = 0;
        for (int k = 0; k < m; k++)
            y[p[i]] += x[k];
    }
}

static void add(double *to, double value)
{
    *to += value;
}

void updates(int n, const int *p, const double *x, double *y)
{
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        y[p[i]] += x[i];
    for (int i = 0; i < n; i++) { /* expect: unknown index-array */
        double old = y[p[i]];
        y[p[i]] = old + x[i];
    }
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        add(&y[p[i]], x[i]);
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        if (x[i] > y[p[i]])
            y[p[i]] = x[i];
    for (int i = 0; i < n; i++) { /* expect: unknown index-array */
        if (x[i] > 0)
            y[p[i]] = 0;
        y[p[i]] += x[i];
    }
    for (int i = 0; i < n; i++) { /* expect: unknown index-array */
        double old;
        memcpy(&old, &y[p[i]], sizeof old);
        y[p[i]] = old + 1;
    }
}

void not_enough(int n, int m, const int *p, const int *q, const double *x, double *y)
{
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        y[p[i] / 2] = x[i];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        y[p[i / 2]] = x[i];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        y[p[i] + i] = x[i];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        y[p[i] + q[i]] = x[i];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        y[p[i]] = y[q[i]] = x[i];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        y[p[i]] = y[p[i + 1]] = x[i];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        for (int k = 0; k < m; k++)
            y[p[i] + k] = x[i];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        for (int k = 0; k < m; k++)
            y[p[k]] = x[i];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        y[(unsigned char)p[i]] = x[i];
}

void columns(int n, const int *ptr, const int *col, const double *v, double *y)
{
    for (int i = 0; i < n; i++)                   /* expect: unknown index-array */
        for (int j = ptr[i]; j < ptr[i + 1]; j++) /* expect: conditional col[j] in this row are distinct */
            y[col[j]] = v[j];
    for (int j = 0; j < n; j++) /* expect: unknown do not seem to be distinct */
        y[col[j]] = v[j];
}

void keys(int n, const int *key, int *count, int *last)
{
    for (int i = 0; i < n; i++) {
        int k = key[i];
        count[k]++;
    }
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        last[key[i]] = i;
}

void too_few(int n, const unsigned char *bytes, const int *p, int *last)
{
    static int few[16];
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        last[bytes[i]] = i;
    for (int i = 0; i < 256; i++) /* expect: conditional the entries of bytes are distinct */
        last[bytes[i]] = i;
    for (int i = 0; i < 17; i++) /* expect: unknown do not seem to be distinct */
        few[p[i]] = i;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        last[p[i]] = 1;
}

struct maps {
    int *wrapped, *random, *halved, *patched, *copied, *clamped, *shuffled, *cleared;
};

static int pick(int n)
{
    return rand() % n;
}

static void set_all(int *to, int n)
{
    for (int i = 0; i < n; i++)
        to[i] = pick(n);
}

void make_maps(struct maps *m, int n, int k)
{
    set_all(m->random, n);
    m->cleared = calloc((size_t)n, sizeof(int));
    for (int i = 0; i < n; i++) {
        int half = i / 2;
        m->wrapped[i] = i % k;
        m->halved[i] = half;
        m->patched[i] = m->shuffled[i] = i;
        m->copied[i] = m->wrapped[i];
        m->clamped[i] = i < k ? i : k;
    }
    m->patched[n - 1] = m->patched[0];
    for (int i = 1; i < n; i++) {
        int j = rand() % (i + 1), t = m->shuffled[i];
        m->shuffled[i] = m->shuffled[j];
        m->shuffled[j] = t;
    }
}

void use_maps(const struct maps *m, int n, double *y)
{
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[m->wrapped[i]] = i;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[m->random[i]] = i;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[m->halved[i]] = i;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[m->patched[i]] = i;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[m->copied[i]] = i;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[m->clamped[i]] = i;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[m->cleared[i]] = i;
    for (int i = 0; i < n; i++) /* expect: conditional the entries of m->shuffled are distinct */
        y[m->shuffled[i]] = i;
}

void scatter(int n, const int *p, double *y)
{
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[p[i]] = i;
}

void scatter_twice(double *y)
{
    int places[] = {3, 1, 3};
    scatter(3, places, y);
}

struct orders {
    int *sorted, *merged;
};

void make_orders(struct orders *o, const struct orders *from, int n, int a, int b, int *count)
{
    for (int i = 0; i < n; i++) {
        o->sorted[i] = i;
        o->merged[i] = i;
    }
    for (int i = 0; i < n; i++)
        o->sorted[i] = from->sorted[i];
    for (int i = 0; i < n; i++) {
        int saved = o->sorted[i];
        o->sorted[i] = o->sorted[a];
        o->sorted[a] = saved;
        int root = o->merged[b];
        o->merged[i] = root;
    }
    for (int i = 0; i < n; i++) {
        count[o->sorted[i]]++;
        count[o->merged[i]]++;
    }
}

void use_orders(const struct orders *o, int n, double *y)
{
    for (int i = 0; i < n; i++) /* expect: conditional the entries of o->sorted are distinct */
        y[o->sorted[i]] = i;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[o->merged[i]] = i;
}

void totals(int n, int *sums, int *start, double *y)
{
    for (int i = 0; i < n; i++)
        sums[i + 1] += sums[i];
    for (int i = 0; i < n; i++)
        start[i] = sums[i];
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[start[i]] = i;
}

void running(int n, const int *key, int *group, int *start, int *slot, double *y)
{
    for (int i = 0, g = 0, total = 0, next = 0; i < n; i++) {
        group[i] = g;
        if (key[i] > 2)
            g++;
        start[i] = total;
        total += key[i];
        if (key[i] > 0)
            slot[i] = next++;
        else
            slot[i] = -1;
    }
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[group[i]] = i;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[start[i]] = i;
    for (int i = 0; i < n; i++) /* expect: conditional that are stored through are distinct */
        if (slot[i] >= 0)
            y[slot[i]] = i;
}

static void number(int *to, int n)
{
    for (int i = 0; i < n; i++)
        to[i] = i;
}

void patched_after_call(int n, int *map, double *y)
{
    number(map, n);
    map[n - 1] = 0;
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        y[map[i]] = i;
}

void listed_rows(int n, int m, const int *list, const int *key, int *start, int *first, double *y)
{
    for (int i = 0; i < n; i++)
        start[i + 1] += start[i];
    for (int i = 0; i < m; i++) /* expect: conditional the values of start[list[i]] are distinct */
        y[start[list[i]]] = i;
    for (int i = 0; i < m; i++)
        first[key[i] + 1]++;
    for (int i = 0; i < n; i++)
        first[i + 1] += first[i];
    for (int i = 0; i < m; i++) /* expect: unknown do not seem to be distinct */
        y[first[key[i]]] = i;
}

struct numbers {
    int count, *data;
};

void set_in_turn(struct numbers *v, int period)
{
    for (int i = 0; i < v->count; i++)
        v->data[i] = i % period;
}

void invert(int n, const struct numbers *v, struct numbers *w)
{
    for (int i = 0; i < n; i++) /* expect: conditional the entries of v->data are distinct */
        w->data[v->data[i]] = i;
}

void invert_again(int n, const struct numbers *v, struct numbers *w)
{
    for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
        w->data[v->data[i]] = i;
}

void invert_turns(struct numbers *v, struct numbers *w, int period)
{
    set_in_turn(v, period);
    invert_again(v->count, v, w);
}

void name_used_again(int n, int *list, int *bins, double *y)
{
    for (int i = 0; i < n; i++) /* expect: conditional the entries of list are distinct */
        y[list[i]] = i;
    list = malloc((size_t)n * sizeof *list);
    for (int i = 0; i < n; i++)
        list[i] = i / 2;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < n; i++) /* expect: unknown do not seem to be distinct */
            y[bins[i]] = i;
        bins = malloc((size_t)n * sizeof *bins);
        for (int i = 0; i < n; i++)
            bins[i] = i / 2;
    }
}

/* The loop may read entries that were never filled, also after two have changed places. */
void swapped_and_outrun(double *restrict out, int *restrict to, int n)
{
    for (int k = 0; k < n; k++)
        to[k] = 11 - k;
    int kept = to[1];
    to[1] = to[2];
    to[2] = kept;
    for (int i = 0; i <= 8; i++) /* expect: unknown */
        out[to[i]] = i;
}

/* Nothing in sight fills the array whose entries change places. */
void swapped_input(double *restrict out, int *restrict to, int n, int p, int q)
{
    int kept = to[p];
    to[p] = to[q];
    to[q] = kept;
    for (int i = 0; i < n; i++) /* expect: conditional */
        out[to[i]] = i;
}
