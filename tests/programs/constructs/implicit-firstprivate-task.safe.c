// may stay open
// Each task gets its own copy of the private t and sets it before use, so no unset value is used.
#include <stdio.h>
int a[32];
int main(void)
{
    int t = 0;
#pragma omp parallel private(t)
#pragma omp single
    for (int i = 0; i < 32; i++) {
#pragma omp task
        {
            t = i * i;
            a[i] = t + 1;
        }
    }
    printf("%d\n", a[31]);
    return 0;
}
