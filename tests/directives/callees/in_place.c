/* Calls that pass one array for two pointers which a directive assumes to lie apart. */
void scale(double *y, const double *x, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: conditional passes one pointer twice, which does no harm */
        y[i] = 2 * x[i];
}

void shift(double *y, const double *x, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race loop-carried-dependence */
        y[i] = x[i + 1];
}

void update(double *y, int n)
{
    scale(y, y, n);
    shift(y, y, n);
}
