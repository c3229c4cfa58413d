// may stay open
/* The loop adds a 64-bit product; the clause (the one that scan suggests) computes it in int, where it
 * overflows. */
#include <stdio.h>

void plane_offsets(long *restrict start, int planes, int w, int h)
{
    long offset = 0;
#pragma omp parallel for linear(offset : w *h)
    for (int i = 0; i < planes; i++) {
        start[i] = offset;
        offset += (long)w * h;
    }
}

int main(void)
{
    long start[8];
    plane_offsets(start, 8, 70000, 70000);
    printf("%ld\n", start[7]);
    return 0;
}
