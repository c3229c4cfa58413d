// %p prints only the address, so no iteration reads the element that its neighbour writes.
#include <stdio.h>
int a[101];
char text[100][32];
int main(void)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) {
        a[i] = i;
        snprintf(text[i], 32, "%p", (void *)&a[i + 1]);
    }
    printf("%d\n", a[99]);
    return 0;
}
