/* What waits for a task (OpenMP 5.2, 12.5, 12.6, 15.4 and 15.5). */
int a[64], x, y;

void groups_reach_descendants(void)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    {
#pragma omp taskgroup
        {
#pragma omp task
            {
#pragma omp task
                x = 1;
            }
        }
        y = x;
    }
}

void waits_with_depend(void)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    {
#pragma omp task depend(out : x)
        x = 1;
#pragma omp taskwait depend(in : x)
        y = x;
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp task
        y = 1;
#pragma omp taskwait depend(in : x)
        x = y;
    }
}

void undeferred(int n)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    {
#pragma omp task if (0)
        x = 1;
#pragma omp task final(1)
        {
#pragma omp task
            y = x;
            y++;
        }
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp task if (n > 9)
        x = 1;
        y = x;
    }
}

void waits_on_one_way(int n)
{
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp task
        x = 1;
        if (n > 0) {
#pragma omp taskwait
        }
        y = x;
    }
}

void loops_of_tasks(void)
{
#pragma omp parallel /* finds: nothing */
#pragma omp single
    {
#pragma omp taskloop grainsize(4)
        for (int i = 0; i < 64; i++) /* expect: safe */
            a[i] = i;
        x = a[5];
    }
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
#pragma omp taskloop nogroup
        for (int i = 0; i < 64; i++)
            a[i] = i;
        x = a[5];
    }
}

void tasks_of_iterations(void)
{
#pragma omp parallel for
    for (int i = 0; i < 64; i++) { /* expect: race task-race */
#pragma omp task
        a[i] = i;
        a[i]++;
    }
}

void leaves_its_task(void)
{
#pragma omp task /* finds: conditional-directive */
    x = 1;
}

void calls_it(void)
{
#pragma omp parallel /* finds: task-race */
#pragma omp single
    {
        leaves_its_task();
        y = x;
    }
}
