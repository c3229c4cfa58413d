/* One loop for each kind of answer. */
#include <math.h>

double sample(int at);

double norm(int n, const double *x)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * x[i];
    return sqrt(sum);
}

void scale(int n, double *to, const double *from)
{
    for (int i = 0; i < n; i++)
        to[i] = 2 * from[i];
}

void smooth(int n, double *x)
{
    for (int i = 1; i < n; i++)
        x[i] = (x[i - 1] + x[i]) / 2;
}

void reverse(int n, double *x)
{
    for (int i = 0; i < n; i++)
        x[i] = x[n - 1 - i];
}

void fill(int n, double *x)
{
    for (int i = 0; i < n; i++)
        x[i] = sample(i);
}
