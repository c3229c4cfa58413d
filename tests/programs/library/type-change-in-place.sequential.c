/* Allocated storage may change its type: iteration i overwrites half of the double that iteration i/2 must
 * read first. */
#include <stdio.h>
#include <stdlib.h>

static void narrow(float *dst, const double *src, int n)
{
    for (int i = 0; i < n; i++) /* judged */
        dst[i] = (float)src[i];
}

int main(void)
{
    void *store = malloc(1000 * sizeof(double));
    for (int i = 0; i < 1000; i++)
        ((double *)store)[i] = i;
    narrow(store, store, 1000);
    printf("%g %g\n", ((float *)store)[200], ((float *)store)[999]);
    return 0;
}
