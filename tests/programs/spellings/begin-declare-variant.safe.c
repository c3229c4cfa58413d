// Both definitions of twice are pure, and each iteration writes its own element.
#include <stdio.h>
int a[100];
int twice(int v)
{
    return 2 * v;
}
#pragma omp begin declare variant match(device = {kind(host)})
int twice(int v)
{
    return v + v;
}
#pragma omp end declare variant
int main(void)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++)
        a[i] = twice(i);
    printf("%d\n", a[99]);
    return 0;
}
