// may stay open
// Only half of a[] is mapped, yet the loop writes all of it.
#include <stdio.h>
int a[16];
int main(void)
{
#pragma omp target teams distribute parallel for map(tofrom : a[0 : 8])
    for (int i = 0; i < 16; i++)
        a[i] = i + 1;
    printf("%d\n", a[15]);
    return 0;
}
