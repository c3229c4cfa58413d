// may stay open
/* NaN stands for "no value": fmax keeps it when all data are missing, but the clause's starting value
 * replaces it. */
#include <math.h>
#include <stdio.h>

double peak(const double *x, int n)
{
    double most = NAN;
#pragma omp parallel for reduction(max : most)
    for (int i = 0; i < n; i++)
        most = fmax(most, x[i]);
    return most;
}

int main(void)
{
    double x[4] = {NAN, NAN, NAN, NAN};
    printf("%g\n", peak(x, 4));
    return 0;
}
