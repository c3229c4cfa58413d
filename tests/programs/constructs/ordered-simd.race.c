// ordered simd orders only the lanes of one thread, so the ordered clause does not keep threads from updating
// total together.
#include <stdio.h>
int a[4000];
int main(void)
{
    long total = 0;
    for (int i = 0; i < 4000; i++)
        a[i] = i;
#pragma omp parallel for simd ordered
    for (int i = 0; i < 4000; i++) {
#pragma omp ordered simd
        total += a[i];
    }
    printf("%ld\n", total);
    return 0;
}
