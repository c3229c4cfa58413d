// b is mapped only to the device, so with separate memory the host prints its old value.
#include <stdio.h>
int main(void)
{
    int a[100], b[100];
    for (int i = 0; i < 100; i++) {
        a[i] = i;
        b[i] = 0;
    }
#pragma omp target data map(to : a, b)
    {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < 100; i++)
            b[i] = 2 * a[i];
    }
    printf("%d\n", b[99]);
    return 0;
}
