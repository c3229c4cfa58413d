// num_tasks(1) puts all iterations into one task, which runs them in order.
#include <stdio.h>
int main(void)
{
    long sum = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskloop num_tasks(1) shared(sum)
    for (int i = 0; i < 1000; i++)
        sum += i;
    printf("%ld\n", sum);
    return 0;
}
