// order(concurrent) lets the iterations of one chunk run in any order, so the dependence inside each pair is
// not kept.
#include <stdio.h>
int a[1000];
int main(void)
{
#pragma omp parallel for schedule(static, 2) order(concurrent)
    for (int i = 0; i < 1000; i++)
        a[i / 2] = 10 * a[i / 2] + i % 2 + 1;
    printf("%d\n", a[499]);
    return 0;
}
