/* What bounds the threads, the teams, the tasks and the lanes. */
#include <omp.h>

enum { N = 100 };
int a[N + 1], total;

void thread_limits(void)
{
#pragma omp teams num_teams(1) thread_limit(1)
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: safe */
        total += i;
#pragma omp teams num_teams(1) thread_limit(2)
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: race */
        total += i;
#pragma omp teams distribute parallel for num_teams(1) thread_limit(1)
    for (int i = 0; i < N; i++) /* expect: safe */
        total += i;
#pragma omp teams distribute parallel for thread_limit(1)
    for (int i = 0; i < N; i++) /* expect: race */
        total += i;
}

void set_teams(void)
{
    omp_set_num_teams(1);
#pragma omp teams /* finds: nothing */
    total = 1;
#pragma omp teams num_teams(2) /* finds: same-value-store */
    total = 1;
}

void no_active_level(void)
{
    omp_set_max_active_levels(0);
#pragma omp parallel /* finds: nothing */
    total = 1;
}

void void_counts(void)
{
    int none = 0;
#pragma omp parallel for num_threads(none)
    for (int i = 0; i < N; i++) /* expect: race */
        total = 3 * total + i;
#pragma omp parallel for schedule(dynamic, none)
    for (int i = 0; i < N; i++) /* expect: unproven must be positive */
        a[i] = i;
}

void tasks(void)
{
#pragma omp taskloop num_tasks(1)
    for (int i = 0; i < N; i++) /* expect: safe */
        total += i;
#pragma omp taskloop num_tasks(2)
    for (int i = 0; i < N; i++) /* expect: race */
        total += i;
#pragma omp taskloop grainsize(60)
    for (int i = 0; i < N; i++) /* expect: unproven */
        total += i;
#pragma omp taskloop grainsize(50)
    for (int i = 0; i < N; i++) /* expect: race */
        total += i;
}

void lanes(int is_apart)
{
#pragma omp simd if (0)
    for (int i = 0; i < N; i++) /* expect: safe */
        a[i + 1] = a[i];
#pragma omp simd if (simd : is_apart)
    for (int i = 0; i < N; i++) /* expect: race */
        a[i + 1] = a[i];
#pragma omp parallel for simd if (simd : 0)
    for (int i = 0; i < N; i++) /* expect: race */
        a[i + 1] = a[i];
#pragma omp parallel for simd if (parallel : 0)
    for (int i = 0; i < N; i++) /* expect: race */
        a[i + 1] = a[i];
}

void chunks(void)
{
#pragma omp parallel for schedule(static, 2)
    for (int i = 0; i < N; i++) /* expect: safe */
        a[i / 2] = 3 * a[i / 2] + i;
#pragma omp parallel for schedule(static, 2) order(concurrent)
    for (int i = 0; i < N; i++) /* expect: race */
        a[i / 2] = 3 * a[i / 2] + i;
#pragma omp parallel for num_threads(1) order(concurrent)
    for (int i = 0; i < N; i++) /* expect: unproven */
        a[i + 1] = a[i];
#pragma omp parallel loop num_threads(1)
    for (int i = 0; i < N; i++) /* expect: unproven */
        a[i + 1] = a[i];
}

void running_copy(void)
{
    int sum = 0;
#pragma omp parallel for schedule(static, 4) firstprivate(sum)
    for (int i = 0; i < N; i++) { /* expect: unproven */
        sum = i % 4 == 0 ? 0 : sum;
        a[i] = ++sum;
    }
#pragma omp parallel for schedule(static, 4) firstprivate(sum)
    for (int i = 0; i < N; i++) { /* expect: race carried-private */
        sum = 3 * sum + i;
        a[i] = sum;
    }
}

int per_thread = 1, never_set = 1;
#pragma omp threadprivate(per_thread, never_set)

void thread_values(void)
{
    per_thread = 3;
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: unproven copyin */
        a[i] = per_thread;
#pragma omp parallel for copyin(per_thread)
    for (int i = 0; i < N; i++) /* expect: safe */
        a[i] = per_thread;
#pragma omp parallel for
    for (int i = 0; i < N; i++) /* expect: conditional the same value */
        a[i] = never_set;
}

int empty_loops(int n)
{
    int last = 1, i;
#pragma omp parallel for lastprivate(last)
    for (i = 0; i < n; i++) /* expect: conditional runs at least once */
        last = a[i];
#pragma omp parallel for firstprivate(last) lastprivate(last)
    for (i = 0; i < n; i++) /* expect: safe */
        last = a[i];
#pragma omp parallel for lastprivate(i)
    for (i = 1; i < n; i++) /* expect: conditional runs at least once */
        a[i] = 0;
    return last + i;
}

void set_by_one(void)
{
    int step = 3;
#pragma omp parallel firstprivate(step)
    {
#pragma omp single
        step = total;
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: unproven only some threads */
            a[i] += step;
#pragma omp single copyprivate(step)
        step = total;
#pragma omp for
        for (int i = 0; i < N; i++) /* expect: safe */
            a[i] += step;
    }
}

/* Iteration 2 is always the second thread's, and iteration 4 never. */
void dealt_chunks(void)
{
#pragma omp parallel /* finds: unproven-directive */
    {
#pragma omp for schedule(static, 2) nowait
        for (int i = 0; i < N; i++)
            a[i] = 1;
        if (omp_get_thread_num() == 1)
            total = a[2];
    }
#pragma omp parallel /* finds: missing-barrier */
    {
#pragma omp for schedule(static, 2) nowait
        for (int i = 0; i < N; i++)
            a[i] = 1;
        if (omp_get_thread_num() == 1)
            total = a[4];
    }
}

static void count_and_wait(void)
{
    total++;
#pragma omp barrier /* finds: nothing */
}

void team_of_one(void)
{
#pragma omp parallel num_threads(1) /* finds: nothing */
    count_and_wait();
}

int same_last_value(void)
{
    int last = 1;
#pragma omp parallel for private(last)
    for (int i = 9; i > 0; i--) /* expect: conditional */
        a[i] = last = i;
    return last;
}

unsigned past_the_copy_of_one_thread(void)
{
    unsigned sum = 2, *to = &sum;
#pragma omp parallel for num_threads(1) reduction(+ : sum)
    for (unsigned i = 0; i < 8; i++) /* expect: unproven missed-copy */
        *to += i;
#pragma omp parallel num_threads(1) reduction(+ : sum) /* finds: unproven-directive */
    *to += 1;
    return sum;
}

void nesting_switched_off(void)
{
    omp_set_max_active_levels(1);
#pragma omp parallel for
    for (int i = 0; i < N; i++)
#pragma omp parallel for
        for (int j = 0; j < N; j++) /* expect: unproven */
            a[i] += j;
    omp_set_max_active_levels(2);
#pragma omp parallel for
    for (int i = 0; i < N; i++)
#pragma omp parallel for
        for (int j = 0; j < N; j++) /* expect: race */
            a[i] += j;
}

void settings_that_do_not_last(void)
{
    omp_set_max_active_levels(0);
    omp_set_nested(1);
#pragma omp parallel /* finds: same-value-store */
    total = 1;
#pragma omp target
    omp_set_num_threads(1);
#pragma omp parallel /* finds: same-value-store */
    total = 1;
}

void literals_in_clauses(void)
{
#pragma omp parallel for if ('(' == ')') num_threads(sizeof ",)")
    for (int i = 0; i < N; i++) /* expect: safe */
        total += i;
}

void condition_of_a_nest(int n, int m, int *cells)
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) /* expect: unproven */
        for (int j = 0; j < 40; j++)
            cells[100000 * i + j] = cells[100000 * i + j + m * i + 1];
}
