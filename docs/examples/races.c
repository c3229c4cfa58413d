/* Two directives that are wrong, and one that is right. */
double norm(int n, const double *x)
{
    double sum = 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        sum += x[i] * x[i];
    return sum;
}

void mirror(int n, double *restrict to, double *restrict from)
{
#pragma omp parallel
    {
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            from[i] *= 2;
#pragma omp for
        for (int i = 0; i < n; i++)
            to[i] = from[n - 1 - i];
    }
}

void clear(int n, double *x)
{
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        x[i] = 0;
}
