// The tasks of the taskloop take part in the group's reduction, so each adds to a private copy.
#include <stdio.h>
int main(void)
{
    long sum = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sum)
    {
#pragma omp taskloop in_reduction(+ : sum)
        for (int i = 0; i < 1000; i++)
            sum += i;
    }
    printf("%ld\n", sum);
    return 0;
}
