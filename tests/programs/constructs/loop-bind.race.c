// may stay open
// With bind(thread) every thread of the team runs all the iterations, so they all update each a[i].
#include <stdio.h>
int a[1000];
int main(void)
{
#pragma omp parallel num_threads(4)
    {
#pragma omp loop bind(thread)
        for (int i = 0; i < 1000; i++)
            a[i] += 1;
    }
    printf("%d\n", a[0]);
    return 0;
}
