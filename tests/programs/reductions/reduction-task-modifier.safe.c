// The task modifier lets the explicit tasks join the region's reduction, each with a private copy.
#include <stdio.h>
int main(void)
{
    int sum = 0;
#pragma omp parallel reduction(task, + : sum)
#pragma omp single
    for (int i = 0; i < 50; i++) {
#pragma omp task in_reduction(+ : sum)
        sum += i;
    }
    printf("%d\n", sum);
    return 0;
}
