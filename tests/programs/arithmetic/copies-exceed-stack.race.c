// may stay open
/* Each array is under 1 MiB, but the ten copies that this clause (the one that scan suggests) makes overflow
 * an 8 MiB stack. */
#include <stdio.h>

enum { BINS = 130000 };
static double a[BINS], b[BINS], c[BINS], d[BINS], e[BINS], f[BINS], g[BINS], h[BINS], p[BINS], q[BINS];

int main(void)
{
#pragma omp parallel for reduction(+ : a, b, c, d, e, f, g, h, p, q)
    for (int i = 0; i < 300000; i++) {
        int bin = i % BINS;
        a[bin] += 1, b[bin] += 2, c[bin] += 3, d[bin] += 4, e[bin] += 5;
        f[bin] += 6, g[bin] += 7, h[bin] += 8, p[bin] += 9, q[bin] += 10;
    }
    printf("%g\n", q[0]);
    return 0;
}
