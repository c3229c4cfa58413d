// The target task is deferred by nowait, so the host reads a[] while the task may still write it.
#include <stdio.h>
#define N 4096
int a[N];
int main(void)
{
#pragma omp target teams distribute parallel for map(tofrom : a) nowait
    for (int i = 0; i < N; i++)
        a[i] = i + 1;
    printf("%d\n", a[N - 1]);
#pragma omp taskwait
    return 0;
}
