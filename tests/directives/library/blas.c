/* BLAS and LAPACK touch what their extents and strides say. */
#include <stdlib.h>

void daxpy_(const int *, const double *, const double *, const int *, double *, const int *);
void dcopy_(const int *, const double *, const int *, double *, const int *);
double ddot_(const int *, const double *, const int *, const double *, const int *);
void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *, const double *,
            const int *, const double *, const int *, const double *, double *, const int *);
void dpotrf_(const char *, int *, double *, int *, int *);
void dpotrs_(const char *, int *, int *, double *, int *, double *, int *, int *);
void dsyev_(const char *, const char *, int *, double *, int *, double *, double *, int *, int *);
void cblas_dscal(int, double, double *, int);
void cblas_zcopy(int, const void *, int, void *, int);
void cblas_dgemv(int, int, int, int, double, const double *, int, const double *, int, double, double *, int);
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int, double,
                 double *, int);
int LAPACKE_dgesv(int, int, int, double *, int, int *, double *, int);
void scopy_(int count, float *from, float *to);

enum { BY_ROWS = 101, BY_COLUMNS = 102, PLAIN = 111, TRANSPOSED = 112 };

void vectors(int rows, int n, const double *restrict x, double *restrict y, double alpha)
{
    const int one = 1, back = -1, more = n + 1;
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        daxpy_(&n, &alpha, x, &one, y + i * n, &one);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        daxpy_(&n, &alpha, x, &one, y + i * n, &back);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race */
        daxpy_(&more, &alpha, x, &one, y + i * n, &one);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race */
        daxpy_(&n, &alpha, x + i * n, &one, y, &one);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        y[i] = ddot_(&n, x + i * n, &one, x, &one);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race */
        y[i] = ddot_(&n, y, &one, x, &one);
}

void strides(int rows, int n, double *y, double _Complex *z)
{
#pragma omp parallel for
    for (int j = 0; j < n; j++) /* expect: safe */
        cblas_dscal(rows, 2, y + j, n);
#pragma omp parallel for
    for (int j = 0; j <= 8; j++) /* expect: race */
        cblas_dscal(rows, 2, y + j, 8);
#pragma omp parallel for
    for (int j = 0; j < n; j++) /* expect: safe */
        cblas_zcopy(4, z + 8 * j, 1, z + 8 * j + 4, 1);
#pragma omp parallel for
    for (int j = 0; j < n; j++) /* expect: race */
        cblas_zcopy(4, y + 8 * j, 1, y + 8 * j + 4, 1);
}

void products(int count, int m, int n, int k, const double *restrict a, const double *restrict b,
              double *restrict c)
{
    const double one = 1, zero = 0;
    const char plain = 'N';
#pragma omp parallel for
    for (int i = 0; i < count; i++) /* expect: safe */
        dgemm_(&plain, "T", &m, &n, &k, &one, a, &m, b, &n, &zero, c + (size_t)i * m * n, &m);
#pragma omp parallel for
    for (int i = 0; i < count; i++) /* expect: race */
        dgemm_("N", "N", &m, &n, &k, &one, a, &m, b, &k, &one, c, &m);
#pragma omp parallel for
    for (int i = 0; i < 64; i += 8) /* expect: safe */
        cblas_dgemm(BY_COLUMNS, PLAIN, PLAIN, 8, 16, k, 1, a + i, 64, b, k, 0, c + i, 64);
#pragma omp parallel for
    for (int i = 0; i < 64; i += 8) /* expect: race */
        cblas_dgemm(BY_ROWS, PLAIN, PLAIN, 8, 16, k, 1, a + i, k, b, 16, 0, c + i, 64);
#pragma omp parallel for
    for (int i = 0; i < count; i++) /* expect: safe */
        cblas_dgemv(BY_ROWS, PLAIN, 4, 8, 1, a, 8, b, 1, 0, c + 4 * i, 1);
#pragma omp parallel for
    for (int i = 0; i < count; i++) /* expect: race */
        cblas_dgemv(BY_ROWS, TRANSPOSED, 4, 8, 1, a, 8, b, 1, 0, c + 4 * i, 1);
}

/* A condition names the numbers that are passed by their addresses. */
void blocks(int m, int n, int ldc, const int *restrict length, const double *restrict a, double *restrict c)
{
    const double one = 1, zero = 0;
    const int next = 1;
#pragma omp parallel for
    for (int i = 0; i < m; i += 16) { /* expect: conditional ldc >= m */
        int rows = m - i < 16 ? m - i : 16;
        dgemm_("N", "N", &rows, &n, &n, &one, a + i, &m, a, &n, &zero, c + i, &ldc);
    }
#pragma omp parallel for
    for (int i = 0; i < m; i++) /* expect: conditional ldc >= (*length) */
        dcopy_(length, a, &next, c + i * ldc, &next);
}

/* With a `beta` of 0, the product does not read what the last iteration left. */
void scratch(int count, const double *restrict a, double *restrict traces)
{
    double c[16];
#pragma omp parallel for private(c)
    for (int i = 0; i < count; i++) { /* expect: safe */
        cblas_dgemm(BY_ROWS, PLAIN, PLAIN, 4, 4, 4, 1, a + i, 4, a, 4, 0, c, 4);
        traces[i] = c[0] + c[15];
    }
#pragma omp parallel for private(c)
    for (int i = 0; i < count; i++) { /* expect: race uninitialised-private */
        cblas_dgemm(BY_ROWS, PLAIN, PLAIN, 4, 4, 4, 1, a + i, 4, a, 4, 1, c, 4);
        traces[i] = c[0] + c[15];
    }
}

void sums(int n, const double *restrict x, double *restrict out)
{
    const int one = 1, four = 4;
    const double alpha = 2;
    double sum[4] = {0};
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) /* expect: safe */
        daxpy_(&four, &alpha, x + i, &one, sum, &one);
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: safe */
#pragma omp critical
        daxpy_(&four, &alpha, x + i, &one, sum, &one);
    }
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) { /* expect: race wrong-reduction */
        sum[0] += x[i];
        dcopy_(&one, sum, &one, out + i, &one);
    }
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) { /* expect: race wrong-reduction */
        sum[0] += x[i];
        out[i] = ddot_(&four, sum, &one, x, &one);
    }
    out[0] = sum[0];
}

/* With a `beta` of 1 a product only adds, so each thread may keep a sum of its own. */
void partial_sums(int count, int n, const double *restrict a, double *restrict out, double beta)
{
    const double one = 1, minus = -1.0;
#pragma omp parallel
    {
        double *own = calloc(n * n, sizeof *own);
#pragma omp for
        for (int i = 0; i < count; i++) /* expect: safe */
            dgemm_("N", "T", &n, &n, &n, &one, a + i, &n, a, &n, &one, own, &n);
#pragma omp critical
        for (int j = 0; j < n * n; j++)
            out[j] += own[j];
    }
    double sum[4] = {0};
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++) /* expect: safe */
        cblas_dgemv(BY_ROWS, PLAIN, 4, 4, 2, a + i, 4, a, 1, 1, sum, 1);
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++) /* expect: race wrong-reduction */
        cblas_dgemv(BY_ROWS, PLAIN, 4, 4, 2, a + i, 4, a, 1, minus, sum, 1);
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++) /* expect: unproven */
        cblas_dgemv(BY_ROWS, PLAIN, 4, 4, 2, a + i, 4, a, 1, beta, sum, 1);
    out[0] = sum[0];
}

void factors(int count, int n, double *restrict a, double *restrict b, double *restrict work,
             int *restrict pivots)
{
    int status, one = 1, room = 64;
#pragma omp parallel for
    for (int i = 0; i < count; i++) { /* expect: safe */
        int status;
        dpotrf_("L", &n, a + (long)i * n * n, &n, &status);
        dpotrs_("L", &n, &one, a + (long)i * n * n, &n, b + (long)i * n, &n, &status);
    }
#pragma omp parallel for
    for (int i = 0; i < count; i++) /* expect: race */
        dpotrf_("L", &n, a + (long)i * n * n, &n, &status);
#pragma omp parallel for private(status)
    for (int i = 0; i < count; i++) /* expect: race */
        dsyev_("V", "U", &n, a + (long)i * n * n, &n, b + (long)i * n, work, &room, &status);
#pragma omp parallel for
    for (int i = 0; i < count; i++) /* expect: safe */
        LAPACKE_dgesv(BY_ROWS, 3, 1, a + 9 * i, 3, pivots + 3 * i, b + 3 * i, 1);
#pragma omp parallel for
    for (int i = 0; i < count; i++) /* expect: race */
        LAPACKE_dgesv(BY_ROWS, 3, 1, a + 9 * i, 3, pivots, b + 3 * i, 1);
}

/* A function of such a name that takes other arguments is not the library's. */
void namesake(int n, float *a)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven unknown-call */
        scopy_(1, a + i, a + i);
}
