/* `private` throws away the chunk size that the loop leaves, so the later schedule clause gets 0, and GCC's
 * runtime never ends. */
#include <stdio.h>

int sizes[8] = {1, 1, 2, 2, 2, 3, 3, 3}, doubled[8], squares[100];

int main(void)
{
    int chunk = 0;
#pragma omp parallel for private(chunk)
    for (int i = 0; i < 8; i++) {
        chunk = sizes[i];
        doubled[i] = 2 * chunk;
    }
#pragma omp parallel for schedule(dynamic, chunk)
    for (int i = 0; i < 100; i++)
        squares[i] = i * i;
    printf("%d\n", squares[99]);
    return 0;
}
