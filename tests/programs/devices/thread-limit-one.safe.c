// thread_limit(1) leaves the parallel region of the single team with one thread.
#include <stdio.h>
int main(void)
{
    int count = 0;
#pragma omp target teams num_teams(1) thread_limit(1) map(tofrom : count)
    {
#pragma omp parallel for
        for (int i = 0; i < 1000; i++)
            count += 1;
    }
    printf("%d\n", count);
    return 0;
}
