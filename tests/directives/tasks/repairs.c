/* Each error here has a repair. */
int a[8], x, y;

void lacks_a_dependence(void)
{
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp task depend(out : x)
        x = 1;
#pragma omp task
        y = x;
    }
}

void lacks_a_wait(void)
{
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp task
        x = 1;
        y = x;
    }
}

void shares_its_counter(void)
{
    int i;
#pragma omp parallel /* finds: task-race */
#pragma omp single
    for (i = 0; i < 8; i++) {
#pragma omp task shared(i)
        {
            int seen = i;
            (void)seen;
        }
    }
}

int lacks_a_copy_back(void)
{
    int result[2] = {0};
#pragma omp target map(to : result[0 : 2]) /* finds: stale-mapping */
    result[0] = 5;
    return result[0];
}
