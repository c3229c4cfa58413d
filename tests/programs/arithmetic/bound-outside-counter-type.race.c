/* With n = 0 the bound is -1 and nothing runs; OpenMP converts the bound to the counter's type, and GCC runs
 * 65535 iterations. */
#include <stdio.h>

static int marks[65536];

void mark_gaps(int n)
{
#pragma omp parallel for
    for (unsigned short i = 0; i < n - 1; i++)
        marks[i] = 1;
}

int main(void)
{
    mark_gaps(0);
    printf("%d\n", marks[100]);
    return 0;
}
