/* Variables that are on the device from the start (OpenMP 5.2, 7.8). */
#include <stdlib.h>

#pragma omp declare target
static int factor = 1, *cells;
#pragma omp end declare target

static int attached(void)
{
    cells = calloc(4, sizeof *cells);
#pragma omp target map(cells[0 : 4]) /* finds: unproven-directive */
    cells[0] = 1;
    return cells[0];
}

int main(void)
{
    int seen = 0;
    factor = 2;
#pragma omp target map(from : seen) /* finds: stale-mapping */
    seen = factor;
    return seen + attached();
}
