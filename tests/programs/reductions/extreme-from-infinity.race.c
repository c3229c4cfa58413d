// may stay open
/* Clang starts each copy at DBL_MAX, so with no candidate the result is DBL_MAX and no longer infinite. */
#include <math.h>
#include <stdio.h>

double nearest(const double *distance, const char *is_open, int n)
{
    double best = INFINITY;
#pragma omp parallel for reduction(min : best)
    for (int i = 0; i < n; i++)
        if (is_open[i] && distance[i] < best)
            best = distance[i];
    return best;
}

int main(void)
{
    double distance[16] = {0};
    char is_open[16] = {0};
    puts(isinf(nearest(distance, is_open, 16)) ? "unreachable" : "reachable");
    return 0;
}
