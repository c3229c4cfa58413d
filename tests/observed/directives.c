/* Each directive runs. Only those with `finding:` may get an error, and it must have that text. The prover is
 * not shown callees.c. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 8 };

int pick(int i);
void touch(double *place), print_original(void);

static double a[N], b[N], *own;
#pragma omp threadprivate(own)

static void races(int n)
{
#pragma omp parallel for /* finding: [observed-race] */
    for (int i = 0; i < n; i++)
        a[pick(i)] = i;
#pragma omp parallel for /* finding: in a run, i=1 read `*place`, which i=0 had written */
    for (int i = 0; i < n; i++)
        touch(b);
#pragma omp parallel for collapse(2) /* finding: j=1 wrote */
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i + pick(j)] = j;
#pragma omp parallel for /* finding: [observed-race] */
    for (int i = 0; i < n; i++) {
        a[pick(i)] = i;
#pragma omp critical
        b[0]++;
    }
}

static void clauses(int n)
{
    double t, sum = 0, scratch[1], *bins = b;
#pragma omp parallel for private(t, scratch) reduction(+ : sum)
    for (int i = 0; i < n; i++) {
        scratch[pick(i)] = t = i;
        touch(&sum);
        touch(&t);
    }
    print_original();
    printf(" %g\n", sum);
#pragma omp parallel for reduction(+ : bins[ : N])
    for (int i = 0; i < n; i++)
        touch(bins);
#pragma omp parallel for if (n > N)
    for (int i = 0; i < n; i++)
        touch(b);
#pragma omp parallel for schedule(static, 2)
    for (int i = 0; i < n; i++)
        touch(&b[i / 2]);
}

static void synchronisation(int n)
{
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for ordered
    for (int i = 0; i < n; i++) {
#pragma omp ordered
        touch(b);
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
#pragma omp atomic
        a[pick(i)] += 1;
        omp_set_lock(&lock);
        touch(b);
        omp_unset_lock(&lock);
    }
}

static void share_out(int n, double *place)
{
#pragma omp for
    for (int i = 0; i < n; i++)
        touch(place);
}

static void copies(int n)
{
    share_out(n, b);
#pragma omp parallel
    {
        double local = 0, *block = calloc(1, sizeof *block);
#pragma omp for
        for (int i = 0; i < n; i++) {
            touch(&local);
            touch(block);
        }
        share_out(n, &local);
        own = block;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        touch(own);
#pragma omp parallel num_threads(N)
    share_out(n, &b[omp_get_thread_num()]);
}

int main(int count, char **arguments)
{
    omp_set_num_threads(4);
    races(N - 1 + count);
    clauses(N - 1 + count);
    synchronisation(N - 1 + count);
    copies(N - 1 + count);
    return arguments[0] && omp_get_max_threads() == 1 ? 0 : 1;
}
