// The counters of an ordered(2) nest are predetermined private, so default(none) needs no clause for them.
#include <stdio.h>
int main(void)
{
    int i, j, g[12][12] = {{0}};
#pragma omp parallel for ordered(2) default(none) shared(g)
    for (i = 1; i < 12; i++)
        for (j = 1; j < 12; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
            g[i][j] = g[i - 1][j] + g[i][j - 1] + 1;
#pragma omp ordered depend(source)
        }
    printf("%d\n", g[11][11]);
    return 0;
}
