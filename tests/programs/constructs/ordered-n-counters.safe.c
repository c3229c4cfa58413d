// ordered(2) associates both loops, so j is private too, and each iteration writes its own element.
#include <stdio.h>
int g[20][20];
int main(void)
{
    int i, j;
#pragma omp parallel for ordered(2)
    for (i = 0; i < 20; i++)
        for (j = 0; j < 20; j++)
            g[i][j] = i * j;
    printf("%d\n", g[19][19]);
    return 0;
}
