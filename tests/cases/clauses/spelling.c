/* Directives that a compiler would not take, or whose copies would not fit. */
#define BELOW(a, b) ((a) < (b))
#define max 100
#define min(a, b) ((a) < (b) ? (a) : (b))
#define linear(x) (2 * (x) + 1)

enum colour { RED, GREEN, BLUE };
enum { ONE = 1, BINS = 100000 };
int a[1000];
double p[BINS], q[BINS], r[BINS];

void headers(int n, unsigned back)
{
    int i, one = 1;
    for (i = 0; BELOW(i, n); i++) /* expect: sequential not-canonical */
        a[i] = 1;
    for ((i = 0); i < n; i++) /* expect: sequential not-canonical */
        a[i] = 1;
    for ((i) = 0; i < n; i++) /* expect: sequential not-canonical */
        a[i] = 1;
    for (i = (0); (i) < (n); (i++)) /* expect: parallel */
        a[i] = 1;
    for (i = 0; i != n; i += one) /* expect: sequential not-canonical */
        a[i] = 1;
    for (i = 0; i != n; i += ONE) /* expect: parallel */
        a[i] = 1;
    for (unsigned u = 9; u > 0; u += -1U) /* expect: sequential not-canonical */
        a[u] = 1;
    for (unsigned u = 9; u != 0; u += -1U) /* expect: sequential not-canonical */
        a[u] = 1;
    for (i = 9; i > 0; i += back) /* expect: sequential not-canonical */
        a[i] = 1;
    for (unsigned u = 9; u > 0; u -= 1U) /* expect: parallel */
        a[u] = 1;
    for (enum colour c = RED; c < BLUE; c++) /* expect: unknown unspellable */
        a[c] = 1;
    for (_Bool b = 0; b < 1; b++) /* expect: sequential not-canonical */
        a[b] = 1;
}

int words(void)
{
    register int most = 0, least = 0, k = 0;
    for (int i = 0; i < max; i++) /* expect: unknown the word `max` */
        most = a[i] > most ? a[i] : most;
    for (int i = 0; i < max; i++) /* expect: parallel reduction(min:least) */
        least = min(least, a[i]);
    for (int i = 0; i < max; i++) /* expect: unknown the word `linear` */
        a[k++] = i;
    return most + least;
}

int const_member(void)
{
    struct {
        const int tag;
        int value;
    } kept = {1, 0}, scratch = {2, 0};
    for (int i = 0; i < 100; i++) /* expect: unknown unspellable */
        kept.value = i;
    for (int i = 0; i < 100; i++) { /* expect: parallel private(scratch) */
        scratch.value = i;
        a[i] = scratch.value;
    }
    return kept.value;
}

void copies(void)
{
    for (int i = 0; i < 3 * BINS; i++) { /* expect: parallel reduction(+:p, q) */
        p[i % BINS] += 1;
        q[i % BINS] += 2;
    }
    for (int i = 0; i < 3 * BINS; i++) { /* expect: unknown too-large */
        p[i % BINS] += 1;
        q[i % BINS] += 2;
        r[i % BINS] += 3;
    }
}

void stale_name(double *restrict sums, int bin)
{
    int where[1] = {0};
    for (int i = 0; i < 100; i++) { /* expect: unknown */
        int *first = where;
        *first = bin;
        sums[where[0]] += a[i];
    }
}
