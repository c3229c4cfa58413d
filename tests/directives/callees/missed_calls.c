/* Orphaned loops whose only calls are in a function that cannot be run. */
static int total;

static void with_own_buffer(double *buffer, double *out, int n)
{
#pragma omp for
    for (int i = 0; i < n; i++) { /* expect: unproven */
        buffer[0] = i;
        out[i] = buffer[0];
    }
}

static void with_global(int n)
{
#pragma omp for
    for (int i = 0; i < n; i++) /* expect: race */
        total += i;
}

static void with_shared_buffer(double *buffer, double *out, int n)
{
#pragma omp for
    for (int i = 0; i < n; i++) { /* expect: race */
        buffer[0] = i;
        out[i] = buffer[0];
    }
}

void shares_a_buffer(double *out, int n)
{
    double buffer[1];
#pragma omp parallel
    with_shared_buffer(buffer, out, n);
}

void jumps(double *out, int n, int skips)
{
#pragma omp parallel
    {
        double buffer[1];
        int i = 0;
        if (skips)
            goto inside;
        for (; i < 2; i++) {
        inside:
            with_own_buffer(buffer, out, n);
            with_global(n);
            with_shared_buffer(buffer, out, n);
        }
    }
}
