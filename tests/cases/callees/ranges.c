/* Routines whose subscripts depend on data or on recursion, and twins that leave their range. */
#include <stddef.h>
#include <string.h>

#define SWAP(type, a, b)                                                                                     \
    {                                                                                                        \
        type held = (a);                                                                                     \
        (a) = (b);                                                                                           \
        (b) = held;                                                                                          \
    }

/* Runs the call on each row, which it may name by `lo` and `hi`, both included. */
#define ON_ROW(call)                                                                                         \
    {                                                                                                        \
        int lo = i * 64;                                                                                     \
        int hi = lo + 63;                                                                                    \
        call;                                                                                                \
    }

static void swap_at(int *v, int i, int j)
{
    SWAP(int, v[i], v[j])
}

static void swap(int *a, int *b){SWAP(int, *a, *b)}

#define LOMUTO(name, first_step, last, next)                                                                 \
    void name(int *v, int lo, int hi)                                                                        \
    {                                                                                                        \
        if (lo >= hi)                                                                                        \
            return;                                                                                          \
        swap_at(v, lo, (lo + hi) / 2);                                                                       \
        int end = lo;                                                                                        \
        for (int k = lo + 1; k <= (last); k++)                                                               \
            if (v[k] < v[lo])                                                                                \
                swap_at(v, end += (first_step), k);                                                          \
        swap_at(v, lo, end);                                                                                 \
        name(v, lo, end - 1);                                                                                \
        name(v, end + 1, (next));                                                                            \
    }

LOMUTO(lomuto, 1, hi, hi) LOMUTO(lomuto_leaps, 2, hi, hi) LOMUTO(lomuto_overruns, 1, hi + 1, hi)
    LOMUTO(lomuto_creeps, 1, hi, hi + 1)

        void by_lomuto(int *v, int n)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        ON_ROW(lomuto(v, lo, hi))
    for (int i = 0; i < n; i++) /* expect: unknown */
        ON_ROW(lomuto(v, lo, hi + 1))
    for (int i = 0; i < n; i++) /* expect: sequential */
        lomuto(v, 0, n - 1);
    for (int i = 0; i < n; i++) /* expect: unknown */
        ON_ROW(lomuto_leaps(v, lo, hi))
    for (int i = 0; i < n; i++) /* expect: unknown */
        ON_ROW(lomuto_overruns(v, lo, hi))
    for (int i = 0; i < n; i++) /* expect: unknown */
        ON_ROW(lomuto_creeps(v, lo, hi))
}

#define HOARE(name, choice, below, exchange)                                                                 \
    void name(int lo, int hi, int *key, double *load)                                                        \
    {                                                                                                        \
        if (hi <= lo)                                                                                        \
            return;                                                                                          \
        int pivot = (choice);                                                                                \
        int up = lo;                                                                                         \
        int down = hi;                                                                                       \
        while (up <= down) {                                                                                 \
            while (below)                                                                                    \
                up++;                                                                                        \
            while (pivot < key[down])                                                                        \
                down--;                                                                                      \
            if (up <= down) {                                                                                \
                exchange;                                                                                    \
                SWAP(double, load[up], load[down])                                                           \
                up++;                                                                                        \
                down--;                                                                                      \
            }                                                                                                \
        }                                                                                                    \
        name(lo, down, key, load);                                                                           \
        name(up, hi, key, load);                                                                             \
    }

HOARE(hoare, key[lo + (hi - lo) / 2], key[up] < pivot, swap(&key[up], &key[down]))
HOARE(hoare_passes_equals, key[lo], key[up] <= pivot, swap(&key[up], &key[down]))
HOARE(hoare_on_mean, (key[lo] + key[hi]) / 2 + 1, key[up] < pivot, swap(&key[up], &key[down]))
HOARE(hoare_on_neighbour, key[hi + 1], key[up] < pivot, swap(&key[up], &key[down]))
HOARE(hoare_overwrites, key[lo], key[up] < pivot, key[up] = key[down])
HOARE(hoare_moves_pivot, key[lo], key[up] < pivot, (swap(&key[up], &key[down]), pivot++))

void by_hoare(int *key, double *load, const int *start, int n)
{
    for (int i = 0; i < n; i++) /* expect: conditional does not overlap */
        ON_ROW(hoare(lo, hi, key, load))
    for (int i = 0; i < n; i++) /* expect: conditional the entries of start never decrease */
        hoare(start[i], start[i + 1] - 1, key, load);
    for (int i = 0; i < n; i++) /* expect: unknown */
        hoare(start[i], start[i + 1], key, load);
    for (int i = 0; i < n; i++) /* expect: unknown */
        ON_ROW(hoare(lo, hi, key, (double *)key))
    for (int i = 0; i < n; i++) /* expect: unknown */
        ON_ROW(hoare_passes_equals(lo, hi, key, load))
    for (int i = 0; i < n; i++) /* expect: unknown */
        ON_ROW(hoare_on_mean(lo, hi, key, load))
    for (int i = 0; i < n; i++) /* expect: unknown */
        ON_ROW(hoare_on_neighbour(lo, hi, key, load))
    for (int i = 0; i < n; i++) /* expect: unknown */
        ON_ROW(hoare_overwrites(lo, hi, key, load))
    for (int i = 0; i < n; i++) /* expect: unknown */
        ON_ROW(hoare_moves_pivot(lo, hi, key, load))
}

static int split(float *v, int lo, int hi)
{
    float pivot = v[(lo + hi) >> 1];
    int up = lo - 1;
    int down = hi + 1;
    for (;;) {
        do
            up++;
        while (v[up] < pivot);
        while (v[--down] > pivot)
            continue;
        if (up >= down)
            return down;
        SWAP(float, v[up], v[down])
    }
}

static void sort_floats(float *v, int lo, int hi)
{
    while (lo < hi) {
        int middle = split(v, lo, hi);
        sort_floats(v, lo, middle);
        lo = middle + 1;
    }
}

static void sort_counted(int *v, size_t n)
{
    if (n < 2)
        return;
    size_t end = 0;
    for (size_t k = 1; k < n; k++)
        if (v[k] < v[0])
            swap(v + ++end, v + k);
    swap(v, v + end);
    sort_counted(v, end);
    sort_counted(v + end + 1, n - end - 1);
}

#define INSERTION(name, test)                                                                                \
    static void name(int *v, int n)                                                                          \
    {                                                                                                        \
        for (int k = 1; k < n; k++) {                                                                        \
            int held = v[k];                                                                                 \
            int at = k - 1;                                                                                  \
            while (test) {                                                                                   \
                v[at + 1] = v[at];                                                                           \
                at--;                                                                                        \
            }                                                                                                \
            v[at + 1] = held;                                                                                \
        }                                                                                                    \
    }

INSERTION(insert_all, at >= 0 && v[at] > held)
INSERTION(insert_unguarded, v[at] > held)

static void sift(double *heap, int root, int n)
{
    for (int child = 2 * root + 1; child < n; child = 2 * root + 1) {
        if (child + 1 < n && heap[child] < heap[child + 1])
            child++;
        if (heap[root] >= heap[child])
            return;
        SWAP(double, heap[root], heap[child])
        root = child;
    }
}

static void heap_sort(double *heap, int n)
{
    for (int root = n / 2 - 1; root >= 0; root--)
        sift(heap, root, n);
    for (int end = n - 1; end > 0; end--) {
        SWAP(double, heap[0], heap[end])
        sift(heap, 0, end);
    }
}

void by_others(int *v, float *f, double *d, const int *start, int n, int m)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        ON_ROW(sort_floats(f, lo, hi))
    for (int i = 0; i < n; i++) /* expect: parallel */
        sort_counted(v + i * 64, 64);
    for (int i = 0; i < n; i++) /* expect: unknown */
        sort_counted(v + i * 64, 65);
    for (int i = 0; i < n; i++) /* expect: parallel */
        insert_all(&v[i * m], m);
    for (int i = 0; i < n; i++) /* expect: conditional the entries of start never decrease */
        insert_all(v + start[i], start[i + 1] - start[i]);
    for (int i = 0; i < n; i++) /* expect: unknown */
        insert_unguarded(v + i * 64, 64);
    for (int i = 0; i < n; i++) /* expect: parallel */
        heap_sort(d + i * 64, 64);
}

static void on_odd(double *v, int lo, int hi);

static void on_even(double *v, int lo, int hi)
{
    if (lo > hi)
        return;
    v[lo] *= 2;
    on_odd(v, lo + 1, hi);
}

static void on_odd(double *v, int lo, int hi)
{
    if (lo > hi)
        return;
    v[hi] += 1;
    on_even(v, lo, hi - 1);
}

static void halve(int *v, unsigned lo, unsigned hi)
{
    v[lo] = 0;
    if (lo > hi)
        return;
    halve(v, lo + (hi - lo) / 2 + 1, hi);
    halve(v, lo, lo + (hi - lo) / 2 - 1); /* wraps around at 0 */
}

int table[6400];

static void peeks(int *v, int lo, int hi)
{
    if (lo >= hi)
        return;
    v[lo] = table[0];
    peeks(v, lo, (lo + hi) / 2);
    peeks(v, (lo + hi) / 2 + 1, hi);
}

static void turn_blocks(double *v, int lo, int hi, int size)
{
    double held[16];
    if (lo >= hi)
        return;
    memcpy(held, &v[size * lo], size * sizeof(double));
    memcpy(&v[size * lo], &v[hi * size], size * sizeof(double));
    memcpy(&v[size * hi], held, size * sizeof(double));
    turn_blocks(v, lo + 1, (lo + hi) / 2, size);
    turn_blocks(v, (lo + hi) / 2 + 1, hi - 1, size);
}

static void spill_blocks(double *v, int lo, int hi, int size)
{
    if (lo >= hi)
        return;
    memset(&v[size * hi], 0, (size + 1) * sizeof(double));
    spill_blocks(v, lo, (lo + hi) / 2, size);
    spill_blocks(v, (lo + hi) / 2 + 1, hi, size);
}

void by_halves(double *d, int *v, int n, int size)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        ON_ROW(on_even(d, lo, hi))
    for (int i = 0; i < n; i++) /* expect: sequential */
        ON_ROW(on_even(d, lo, hi + 1))
    for (int i = 0; i < 100; i++) /* expect: unknown */
        ON_ROW(halve(v, lo, hi - 1))
    for (int i = 0; i < 100; i++) /* expect: sequential */
        ON_ROW(peeks(table, lo, hi))
    for (int i = 0; i < n; i++) /* expect: parallel */
        ON_ROW(turn_blocks(d, lo, hi, size))
    for (int i = 0; i < n; i++) /* expect: sequential */
        ON_ROW(spill_blocks(d, lo, hi, size))
}
