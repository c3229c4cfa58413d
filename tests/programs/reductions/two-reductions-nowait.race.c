// After nowait, one thread may multiply into r before another has added its share of the first loop.
#include <stdio.h>
int main(void)
{
    long r = 0;
#pragma omp parallel num_threads(4)
    {
#pragma omp for reduction(+ : r) nowait
        for (int i = 0; i < 1000; i++)
            r += i;
#pragma omp for reduction(* : r)
        for (int i = 0; i < 8; i++)
            r *= 2;
    }
    printf("%ld\n", r);
    return 0;
}
