/* `_Generic`, complex numbers, vectors, and pointers to arrays of variable length. */
#include <stddef.h>
#include <tgmath.h>

typedef float Real;
typedef double Pair __attribute__((vector_size(16)));
typedef enum { RED } Colour;

static int last;

static void keep_float(float *to, float value)
{
    *to = value;
}

static void keep_double(double *to, double value)
{
    *to = value;
}

static void own(int *a, int i)
{
    a[i] = i;
}

static void shift(int *a, int i)
{
    a[i + 1] = a[i];
}

#define KEEP(to, value) _Generic((to), float *: keep_float, double *: keep_double)(to, value)
#define BY_TYPE(x, ...)                                                                                      \
    _Generic((x), Real: own, long int: own, const char *: own, default: shift)(__VA_ARGS__)

void selection(int n, int *a, float *restrict f, double *d, const long *l)
{
    for (int i = 0; i < n; i++) { /* expect: parallel */
        KEEP(&f[i], 1);
        KEEP(&d[i], _Generic(last++, int: 1, default: last++));
    }
    for (int i = 0; i < n; i++) /* expect: parallel */
        BY_TYPE(f[0], a, i);
    for (int i = 0; i < n; i++) /* expect: parallel */
        BY_TYPE(*l, a, i);
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        BY_TYPE(d[0], a, i);
    for (int i = 0; i < n; i++) /* expect: sequential flow-dependence */
        BY_TYPE("text", a, i);
    for (int i = 0; i < n; i++) /* expect: parallel */
        _Generic(sizeof n, default: a[0], size_t: a[i]) = i;
    for (int i = 0; i < n; i++) /* expect: sequential output-dependence */
        _Generic(n, default: a[0], size_t: a[_Generic(n, int: i, char: n)]) = i;
    for (int i = 0; i < n; i++) /* expect: unknown _Generic */
        _Generic((Colour)n, unsigned: a[0], default: a[i]) = i;
    for (int i = 0; i < n; i++) /* expect: parallel */
        __builtin_choose_expr(sizeof(Real) == 4, own, shift)(a, i);
}

void type_generic(int n, float *f, double complex *z)
{
    for (int i = 0; i < n; i++) /* expect: parallel */
        f[i] = sqrt(fabs(f[i])) + (float)pow(f[i], 2);
    for (int i = 0; i < n; i++) /* expect: parallel */
        z[i] = exp(z[i]) * conj(z[i]) + creal(z[i]) * I;
    for (int i = 1; i < n; i++) /* expect: sequential flow-dependence */
        f[i] = sqrt(f[i - 1]);
}

double complex parts(int n, double complex *z)
{
    double complex sum = 0, t;
    for (int i = 0; i < n; i++) /* expect: parallel reduction(+:sum) */
        sum += z[i] * z[i];
    for (int i = 1; i < n; i++) /* expect: parallel */
        __real__ z[i] = __imag__ z[i - 1] + __imag__(I * i);
    for (int i = 1; i < n; i++) /* expect: sequential flow-dependence */
        __imag__ z[i] = __imag__ z[i - 1];
    for (int i = 0; i < n; i++) { /* expect: parallel firstprivate(t) lastprivate(t) */
        __real__ t = i;
        __imag__ t = 1;
        z[i] = t;
    }
    for (int i = 0; i < n; i++) { /* expect: sequential flow-dependence */
        z[i] = t;
        __imag__ t = i;
    }
    return sum;
}

void vectors(int n, Pair *restrict v, double *restrict a)
{
    for (int i = 0; i < n; i++) { /* expect: parallel */
        Pair twice = v[i] * 2 + (Pair){a[i], 1};
        twice[0] += 1;
        a[i] = twice[0] + (twice * twice)[1];
    }
    for (int i = 1; i < n; i++) /* expect: parallel */
        v[i][0] = v[i - 1][1];
    for (int i = 1; i < n; i++) /* expect: sequential flow-dependence */
        v[i][1] = v[i - 1][1];
}

void variable_rows(int n, int m, int (*restrict to)[m], const int (*restrict from)[n], void *block)
{
    for (int i = 0; i < n; i++)     /* expect: parallel */
        for (int j = 0; j < m; j++) /* expect: parallel */
            to[i][j] = from[j][i];
    double(*rows)[m] = (double(*)[m])block;
    for (int i = 0; i < n; i++)     /* expect: parallel */
        for (int j = 0; j < m; j++) /* expect: parallel */
            rows[i][j] = 0;
}
