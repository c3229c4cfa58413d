// may stay open
// The orphaned for binds to the team that already shares the outer loop, so each row gets only part of its
// columns.
#include <stdio.h>
int m[8][64];
static void fill(int r)
{
#pragma omp for
    for (int c = 0; c < 64; c++)
        m[r][c] = 1;
}
int main(void)
{
#pragma omp parallel for num_threads(4)
    for (int r = 0; r < 8; r++)
        fill(r);
    int sum = 0;
    for (int r = 0; r < 8; r++)
        for (int c = 0; c < 64; c++)
            sum += m[r][c];
    printf("%d\n", sum);
    return 0;
}
