/* What a task shares, and what it has of its own (OpenMP 5.2, 5.1.1, 5.5.10 and 12.5). */
int a[64], x, own;
#pragma omp threadprivate(own)

void shared_counter(void)
{
    int i;
#pragma omp parallel /* finds: nothing */
#pragma omp single
    for (i = 0; i < 64; i++) {
#pragma omp task firstprivate(i)
        a[i] = i;
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
    for (i = 0; i < 64; i++) {
#pragma omp task
        {
            int seen = i;
            (void)seen;
        }
    }
}

void frame_dies(void)
{
    int local = 1;
#pragma omp task shared(local) /* finds: task-race */
    local++;
}

void frame_lasts(void)
{
    int local = 1;
#pragma omp task shared(local) /* finds: nothing */
    local++;
#pragma omp taskwait
}

int result_stays_in_the_copy(void)
{
    int result = 0;
#pragma omp task /* finds: lost-last-value */
    result = 5;
#pragma omp taskwait
    return result;
}

int result_may_be_merged(void)
{
    int result = 0;
#pragma omp task mergeable /* finds: lost-last-value */
    result++;
#pragma omp taskwait
    return result;
}

void reductions(void)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
#pragma omp taskgroup task_reduction(+ : x)
    for (int i = 0; i < 64; i++) {
#pragma omp task in_reduction(+ : x)
        x += a[i];
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
#pragma omp taskgroup task_reduction(+ : x)
    for (int i = 0; i < 64; i++) {
#pragma omp task
        x += a[i];
    }
}

void threadprivate_across_a_scheduling_point(void)
{
#pragma omp parallel /* finds: unproven-directive */
#pragma omp single
    for (int i = 0; i < 64; i++) {
#pragma omp task
        {
            own = i;
#pragma omp taskyield
            a[i] = own;
        }
    }
}

int copy_is_meant(void)
{
    int original = 1;
#pragma omp task default(firstprivate) /* finds: unproven-directive */
    original = 2;
#pragma omp taskwait
    return original;
}
