/* Loops whose iterations wait for each other, or have phases (OpenMP 5.2, 5.6, 15.9.6 and 16.1). */
enum { N = 64 };
int a[N], b[N], m[N][N];

void distances(void)
{
#pragma omp parallel for ordered(1)
    for (int i = 4; i < N; i++) { /* expect: safe */
#pragma omp ordered depend(sink : i - 2)
        a[i] = a[i - 4];
#pragma omp ordered depend(source)
    }
#pragma omp parallel for ordered(1)
    for (int i = 2; i < N; i++) { /* expect: race */
#pragma omp ordered depend(sink : i - 2)
        a[i] = a[i - 1];
#pragma omp ordered depend(source)
    }
#pragma omp parallel for ordered(1)
    for (int i = 1; i < N; i++) { /* expect: race */
#pragma omp ordered depend(sink : i - 1)
#pragma omp ordered depend(source)
        a[i] = a[i - 1];
    }
#pragma omp parallel for ordered(1)
    for (int i = 1; i < N; i++) { /* expect: unproven no source */
#pragma omp ordered depend(sink : i - 1)
        a[i] = a[i - 1];
    }
}

void wavefront(void)
{
#pragma omp parallel for ordered(2)
    for (int i = 1; i < N; i++) /* expect: safe */
        for (int j = 1; j < N; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
            m[i][j] = m[i - 1][j] + m[i][j - 1] + m[i - 1][j - 1];
#pragma omp ordered depend(source)
        }
#pragma omp parallel for ordered(2)
    for (int i = 1; i < N; i++) /* expect: race */
        for (int j = 1; j < N - 1; j++) {
#pragma omp ordered depend(sink : i - 1, j)
            m[i][j] = m[i - 1][j + 1];
#pragma omp ordered depend(source)
        }
}

void scans(void)
{
    int sum = 0;
#pragma omp parallel for reduction(inscan, + : sum)
    for (int i = 0; i < N; i++) { /* expect: safe */
        sum += a[i];
#pragma omp scan inclusive(sum)
        b[i] = sum;
    }
#pragma omp parallel for reduction(inscan, + : sum)
    for (int i = 0; i < N; i++) { /* expect: race */
        sum *= a[i];
#pragma omp scan inclusive(sum)
        b[i] = sum;
    }
}

#pragma omp declare reduction(product:int : omp_out *= omp_in) initializer(omp_priv = 1)
#pragma omp declare reduction(from_zero:int : omp_out *= omp_in) initializer(omp_priv = 0)

int declared(void)
{
    int all = 1;
#pragma omp parallel for reduction(product : all)
    for (int i = 0; i < N; i++) /* expect: safe */
        all *= a[i];
#pragma omp parallel for reduction(from_zero : all)
    for (int i = 0; i < N; i++) /* expect: race wrong-reduction */
        all *= a[i];
    return all;
}

void cancelled(void)
{
#pragma omp parallel
#pragma omp for
    for (int i = 0; i < N; i++) { /* expect: conditional */
        b[i] = a[i];
#pragma omp cancel for if (a[i] < 0)
    }
}

void without_a_number(void)
{
#pragma omp parallel for ordered
    for (int i = 1; i < N; i++) { /* expect: unproven */
#ifndef SHIFT                     /* compilers refuse it */
#pragma omp ordered depend(sink : i - 1)
#endif
        a[i] = a[i - 1];
    }
}

struct tally {
    int sum, count;
};

#pragma omp declare reduction(both : struct tally : omp_out.sum += omp_in.sum,                               \
                                  omp_out.count += omp_in.count) initializer(omp_priv = {0, 0})
#pragma omp declare reduction(only_sum : struct tally : omp_out.sum += omp_in.sum)                           \
    initializer(omp_priv = {0, 0})

int declared_for_a_struct(void)
{
    struct tally all = {0, 0};
#pragma omp parallel for reduction(both : all)
    for (int i = 0; i < N; i++) { /* expect: safe */
        all.sum += a[i];
        all.count++;
    }
#pragma omp parallel for reduction(only_sum : all)
    for (int i = 0; i < N; i++) { /* expect: race wrong-reduction */
        all.sum += a[i];
        all.count++;
    }
    return all.sum / all.count;
}
