// The host changes a[] while it is mapped and sends no update, so a device with its own memory reads old
// values.
#include <stdio.h>
int a[100], b[100];
int main(void)
{
#pragma omp target data map(to : a) map(from : b)
    {
        for (int i = 0; i < 100; i++)
            a[i] = i;
#pragma omp target teams distribute parallel for
        for (int i = 0; i < 100; i++)
            b[i] = a[i] + 1;
    }
    printf("%d\n", b[99]);
    return 0;
}
