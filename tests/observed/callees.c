#include <stdio.h>

int pick(int i)
{
    return i & 0;
}

void touch(double *place)
{
    *place += 1;
}

/* Without OpenMP, it would print 0. */
void print_original(void)
{
    int original = 5;
#pragma omp parallel private(original)
    original = 0;
    printf("%d", original);
}
