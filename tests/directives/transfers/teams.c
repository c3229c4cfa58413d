/* Threads that map the same data share one reference count (OpenMP 5.2, 5.8.3). */
static int a[2];

static void refresh(void)
{
#pragma omp target update from(a) /* finds: unproven-directive */
}

/* The first call, by one thread, says nothing of the later ones. */
int main(void)
{
#pragma omp target enter data map(to : a) /* finds: unproven-directive */
    refresh();
#pragma omp parallel num_threads(2)
    refresh();
    return a[0];
}

int other_roots_keep_their_errors(void)
{
    int own[2] = {0};
#pragma omp target map(to : own) /* finds: stale-mapping */
    own[0] = 1;
    return own[0];
}
