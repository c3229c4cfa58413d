// may stay open
// defaultmap(firstprivate: aggregate) gives the region its own copy of a[], so the host never sees the
// stores.
#include <stdio.h>
int main(void)
{
    int a[50] = {0};
#pragma omp target parallel for defaultmap(firstprivate : aggregate)
    for (int i = 0; i < 50; i++)
        a[i] = i + 1;
    printf("%d\n", a[49]);
    return 0;
}
