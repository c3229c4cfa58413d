/* Which copy of the data is current (OpenMP 5.2, 5.8.3 and 13.9). */
enum { N = 16 };

static int stays_for_two_regions(void)
{
    int a[N], b[N];
    for (int i = 0; i < N; i++)
        a[i] = i;
#pragma omp target data map(to : a) map(from : b) /* finds: nothing */
    {
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(2)
        for (int i = 0; i < N; i++) /* expect: safe */
            b[i] = a[i];
#pragma omp target /* finds: nothing */
        b[0] += a[1];
    }
    return b[0];
}

static int host_changes_it(void)
{
    int a[N] = {0}, seen = 0;
#pragma omp target data map(to : a)
    {
        a[0] = 1;
#pragma omp target map(to : a) map(from : seen) /* finds: stale-mapping */
        seen = a[0];
    }
    return seen;
}

static int updated_in_each_step(int steps)
{
    int a[N] = {0}, sum = 0;
#pragma omp target enter data map(to : a) /* finds: nothing */
    for (int t = 0; t < steps; t++) {
#pragma omp target /* finds: nothing */
        a[0] += t + 1;
#pragma omp target update from(a[0 : 1]) /* finds: nothing */
        sum += a[0];
    }
#pragma omp target exit data map(release : a) /* finds: nothing */
    return sum;
}

static int update_is_too_short(void)
{
    int a[N] = {0};
#pragma omp target enter data map(to : a)
#pragma omp target /* finds: stale-mapping */
    a[3] = 1;
#pragma omp target update from(a[0 : 2])
#pragma omp target exit data map(delete : a)
    return a[3];
}

static int still_counted(void)
{
    int a[N] = {0};
#pragma omp target enter data map(to : a)
#pragma omp target enter data map(to : a)
#pragma omp target /* finds: stale-mapping */
    a[0] = 1;
#pragma omp target exit data map(from : a)
    int seen = a[0];
#pragma omp target exit data map(delete : a)
    return seen;
}

static int comes_back_over_the_hosts(void)
{
    int a[N] = {0};
#pragma omp target data map(tofrom : a) /* finds: stale-mapping */
    a[1] = 7;
    return a[1];
}

static int only_compared(void)
{
    int a[N] = {0};
#pragma omp target map(to : a) /* finds: unproven-directive */
    a[0] = 1;
    return a[0] == 0;
}

int main(int count, char **arguments)
{
    (void)arguments;
    return stays_for_two_regions() + host_changes_it() + updated_in_each_step(count) + update_is_too_short() +
           still_counted() + comes_back_over_the_hosts() + only_compared();
}
