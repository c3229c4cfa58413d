// n = n + 1 only adds to the private copy, which is what reduction(+: n) asks for.
#include <stdio.h>
int main(void)
{
    int n = 0;
#pragma omp parallel
    {
#pragma omp for reduction(+ : n)
        for (int i = 0; i < 1000; i++)
            n = n + 1;
    }
    printf("%d\n", n);
    return 0;
}
