/* FFTW's plans may be executed, but not made, by several threads. MPI's thread level is not known. */
#include <stddef.h>

typedef double fftw_complex[2];
typedef struct fftw_plan_s *fftw_plan;
fftw_plan fftw_plan_dft_1d(int, fftw_complex *, fftw_complex *, int, unsigned);
fftw_plan fftw_plan_dft_c2r_1d(int, fftw_complex *, double *, unsigned);
void fftw_execute(fftw_plan), fftw_destroy_plan(fftw_plan), fftw_free(void *), *fftw_malloc(size_t);
void fftw_execute_dft(fftw_plan, fftw_complex *, fftw_complex *);
void fftw_execute_dft_c2r(fftw_plan, fftw_complex *, double *);
int MPI_Comm_rank(int, int *), MPI_Send(const void *, int, int, int, int, int);

enum { ESTIMATE = 64 };

void transforms(int rows, int n, fftw_complex *restrict in, fftw_complex *restrict out, double *restrict real)
{
    fftw_plan plan = fftw_plan_dft_1d(n, in, out, -1, ESTIMATE),
              back = fftw_plan_dft_c2r_1d(8, in, real, ESTIMATE);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        fftw_execute_dft(plan, in, out + i * n);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race */
        fftw_execute_dft(plan, in + i * n, out);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race */
        fftw_execute(plan);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        fftw_execute_dft_c2r(back, in + 5 * i, real + 8 * i);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: unproven */
        fftw_execute_dft_c2r(back, in, real + 8 * i);
}

void unknown_plan(int rows, int n, fftw_plan plan, fftw_complex *restrict in, fftw_complex *restrict out)
{
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: unproven */
        fftw_execute_dft(plan, in, out + i * n);
}

void planning(int rows, int n, fftw_complex *restrict in, fftw_complex *restrict out)
{
#pragma omp parallel for
    for (int i = 0; i < rows; i++) { /* expect: race unsafe-call */
        fftw_plan plan = fftw_plan_dft_1d(n, in + i * n, out + i * n, -1, ESTIMATE);
        fftw_execute(plan);
        fftw_destroy_plan(plan);
    }
#pragma omp parallel for
    for (int i = 0; i < rows; i++) { /* expect: conditional order */
        fftw_plan plan;
#pragma omp critical
        plan = fftw_plan_dft_1d(n, in + i * n, out + i * n, -1, ESTIMATE);
        fftw_execute(plan);
#pragma omp critical
        fftw_destroy_plan(plan);
    }
#pragma omp parallel for
    for (int i = 0; i < rows; i++) { /* expect: safe */
        double *own = fftw_malloc(sizeof *own);
        *own = in[i][0];
        out[i][1] = *own;
        fftw_free(own);
    }
}

void messages(int n, int *ranks)
{
    int rank;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        MPI_Comm_rank(0, &ranks[i]);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        MPI_Comm_rank(i, &rank);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven MPI_Send */
        MPI_Send(ranks + i, 1, 0, i, 0, 0);
}
