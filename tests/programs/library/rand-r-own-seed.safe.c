// rand_r touches only the seed that it is given, and each iteration has its own.
#include <stdio.h>
#include <stdlib.h>
unsigned seed[500];
int draw[500];
int main(void)
{
    for (int i = 0; i < 500; i++)
        seed[i] = i + 1;
#pragma omp parallel for
    for (int i = 0; i < 500; i++)
        draw[i] = rand_r(&seed[i]);
    printf("%d\n", draw[499]);
    return 0;
}
