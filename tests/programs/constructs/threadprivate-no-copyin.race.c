// may stay open
// Without copyin only the primary thread's scale is 3; the other threads multiply by 1.
#include <stdio.h>
int scale = 1;
#pragma omp threadprivate(scale)
int a[1000];
int main(void)
{
    scale = 3;
#pragma omp parallel for
    for (int i = 0; i < 1000; i++)
        a[i] = scale * i;
    printf("%d\n", a[999]);
    return 0;
}
