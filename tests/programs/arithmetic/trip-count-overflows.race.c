/* The counter never overflows, but bound minus start does, and OpenMP computes the trip count in the
 * counter's type. */
#include <stdio.h>

int main(void)
{
    long samples = 0;
#pragma omp parallel for reduction(+ : samples)
    for (int x = -2000000000; x < 2000000000; x += 1000000)
        samples++;
    printf("%ld\n", samples);
    return 0;
}
