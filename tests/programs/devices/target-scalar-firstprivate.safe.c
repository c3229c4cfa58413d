// may stay open
// An unmapped scalar is firstprivate in a target region, so each region changes only its own t.
#include <stdio.h>
int out[8];
int main(void)
{
    int t = 5;
#pragma omp parallel for
    for (int i = 0; i < 8; i++) {
#pragma omp target map(from : out[i : 1])
        {
            t = i * i;
            out[i] = t + 1;
        }
    }
    printf("%d\n", out[7]);
    return 0;
}
