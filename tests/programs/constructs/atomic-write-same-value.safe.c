// All threads atomically store the same answer, so the order of the stores does not matter.
#include <omp.h>
#include <stdio.h>
int a[100];
int main(void)
{
    int on_host = -1;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) {
        a[i] = i;
#pragma omp atomic write
        on_host = omp_is_initial_device();
    }
    printf("%d %d\n", on_host, a[99]);
    return 0;
}
