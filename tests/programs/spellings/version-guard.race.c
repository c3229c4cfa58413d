// An OpenMP 5 compiler takes the guarded directive, which lacks a reduction on sum.
#include <stdio.h>
int main(void)
{
    long sum = 0;
#if _OPENMP >= 201811
#pragma omp parallel for
#endif
    for (int i = 0; i < 100000; i++)
        sum += i;
    printf("%ld\n", sum);
    return 0;
}
