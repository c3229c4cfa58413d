/* What .loopjury says of functions that are not in sight. */
void fill(double *, int), scale(double *, int, int), set_at(double *, int), set_row(double *, int, int);
void copy_bytes(void *, const void *, unsigned long), pair(double *, const double *),
    maybe_fill(double *, int);
void vague(double *, const double *), pool_put(void *), make(double **), log_event(int), fatal(const char *);
double weight(int), listed(const double *), *pool_get(int), *scratch(void);
int next_id(void);

void extents(int rows, int n, double *restrict a, const double *restrict b)
{
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe by the contract for `fill` */
        fill(a + i * n, n);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race by the contract for `fill` */
        fill(a + i * 4, 5);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        scale(a + i, rows, n);
#pragma omp parallel for
    for (int i = 0; i < 3; i++) /* expect: race */
        scale(a + i, rows, 2);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        set_at(a, i);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race */
        set_at(a, i / 2);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        set_row(a, n, i);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        copy_bytes(a + i, b + i, sizeof *a);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race */
        copy_bytes(a + i, b + i, sizeof *a + 1);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        pair(a + 2 * i, b + i);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race */
        pair(a + 2 * i, a + 2 * i + 1);
}

/* What may happen stops a proof, and is no part of a witness. An argument without a clause may be used at
 * will. */
void chances(int n, double *restrict a, const double *restrict b)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        maybe_fill(a + i, 1);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        maybe_fill(a + i, 2);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven */
        vague(a + i, b);
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: safe */
        double own[4] = {0};
        vague(own, b);
        a[i] = own[0];
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        a[i] = weight(i) + listed(b);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        a[i] = listed(a);
}

void memory(int n, double *restrict a, double *shared)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: safe */
        double *own = pool_get(1), *other;
        make(&other);
        *own = *other = i;
        a[i] = *own + *other;
        pool_put(own);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        pool_put(shared);
}

void threads(int n, int *restrict a)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        log_event(i);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race unsafe-call */
        a[i] = next_id();
    if (n > 8)
        fatal("too many");
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe `fatal` */
        a[i + 8] = a[i];
}

void buffers(int n, int m, double *restrict a)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: safe `scratch` */
        double *own = scratch();
        fill(own, 2);
        a[i] = own[0] + own[1];
    }
#pragma omp parallel
    {
        double *own = scratch();
#pragma omp for
        for (int i = 0; i < n; i++) { /* expect: safe */
            own[m] = i;
            a[i] = own[m];
        }
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        double *own = scratch();
        a[i] = own[0];
        own[0] = i;
    }
}

void one_buffer(int n, double *restrict a)
{
    double *first = scratch();
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race */
        first[0] = i;
        a[i] = first[0];
    }
}

struct blas {
    void (*axpy)(const int *, const double *, const double *, const int *, double *, const int *);
    void (*other)(double *);
};
double (*table[4])(double);

void apply(int rows, int n, const struct blas *library, void (*kernel)(double *), double *restrict a,
           const double *restrict b)
{
    const int one = 1;
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe by the contract for `blas->axpy` */
        library->axpy(&n, b, b, &one, a + i * n, &one);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: race */
        library->axpy(&n, b, b, &one, a, &one);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        (*kernel)(a + i);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: safe */
        a[i] = table[i % 4](b[i]);
#pragma omp parallel for
    for (int i = 0; i < rows; i++) /* expect: unproven indirect-call */
        library->other(a + i);
}

void elsewhere(int n, void (*kernel)(double *), double *a)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven indirect-call */
        kernel(a + i);
}
