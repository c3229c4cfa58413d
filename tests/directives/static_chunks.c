/* A static schedule with a chunk size says which thread has which iteration. */
unsigned a[64], b[64];

void round_the_threads(int n)
{
#pragma omp parallel for num_threads(2) schedule(static, 1)
    for (int i = 2; i < n; i++) /* expect: unproven */
        a[i] = a[i - 2];
#pragma omp parallel for num_threads(2) schedule(static, 1)
    for (int i = 3; i < n; i++) /* expect: race */
        a[i] = a[i - 3];
#pragma omp parallel for num_threads(3) schedule(static, 1)
    for (int i = 2; i < n; i++) /* expect: race */
        a[i] = a[i - 2];
}

void other_lengths(int n)
{
#pragma omp parallel
    {
#pragma omp for schedule(static, 2) nowait
        for (int i = 0; i < 8; i++) /* expect: safe */
            b[i] = a[i];
#pragma omp for schedule(static, 2)
        for (int i = 0; i < n; i++)
            a[i]++;
    }
#pragma omp parallel
    {
#pragma omp for schedule(static, 2) nowait
        for (int i = 0; i < 8; i++) /* expect: race missing-barrier */
            b[i] = a[i];
#pragma omp for schedule(static, 2)
        for (int i = 1; i < n; i++)
            a[i]++;
    }
}

/* The first thread has the first ordered block, which all others wait for. */
void behind_the_first_block(int n)
{
#pragma omp parallel
    {
#pragma omp master
        a[1] = 7;
#pragma omp for schedule(static, 1) ordered
        for (int i = 0; i < n; i++) { /* expect: unproven */
#pragma omp ordered
            a[i]++;
        }
    }
#pragma omp parallel
    {
#pragma omp master
        a[1] = 7;
#pragma omp for schedule(dynamic) ordered
        for (int i = 0; i < n; i++) { /* expect: race missing-barrier */
#pragma omp ordered
            a[i]++;
        }
    }
}
