/* A region is not proved for a caller that could not be run. */
static int a[2];

static int work(void)
{
    int seen = 0;
#pragma omp target map(to : a) map(from : seen) /* finds: unproven-directive */
    seen = a[0];
    return seen;
}

int plain_caller(void)
{
    return work();
}

/* It changes what is on the device already, and its jump keeps it from being run. */
int main(int count, char **arguments)
{
    (void)arguments;
    int i = 0;
#pragma omp target enter data map(to : a)
    if (count > 9)
        goto inside;
    for (; i < 2; i++) {
    inside:
        a[i] = 1;
    }
    return work();
}

int other_roots_keep_their_errors(void)
{
    int own[2] = {0};
#pragma omp target map(to : own) /* finds: stale-mapping */
    own[0] = 1;
    return own[0];
}
