// Every thread initialises the shared lock, which can reset it while another thread holds it.
#include <omp.h>
#include <stdio.h>
int main(void)
{
    omp_lock_t lock;
    int count = 0;
#pragma omp parallel num_threads(4)
    {
        omp_init_lock(&lock);
        omp_set_lock(&lock);
        count += 1;
        omp_unset_lock(&lock);
    }
    printf("%d\n", count);
    return 0;
}
