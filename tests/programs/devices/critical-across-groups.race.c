// may stay open
// Each target region starts its own contention group, so the critical sections do not exclude each other.
#include <stdio.h>
int main(void)
{
    int count = 0;
#pragma omp target data map(tofrom : count)
#pragma omp parallel num_threads(4)
    {
#pragma omp target map(tofrom : count)
        {
#pragma omp critical
            count += 1;
        }
    }
    printf("%d\n", count);
    return 0;
}
