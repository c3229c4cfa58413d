// order(unconstrained: concurrent) makes the first schedule irreproducible, so after nowait a[i] may not be
// written yet.
#include <stdio.h>
int a[1000], b[1000];
int main(void)
{
#pragma omp parallel num_threads(4)
    {
#pragma omp for schedule(static, 10) order(unconstrained : concurrent) nowait
        for (int i = 0; i < 1000; i++)
            a[i] = i;
#pragma omp for schedule(static, 10)
        for (int i = 0; i < 1000; i++)
            a[i] *= 2;
    }
    printf("%d\n", a[999]);
    return 0;
}
