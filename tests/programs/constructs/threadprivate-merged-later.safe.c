// Equal teams with dynamic adjustment off keep their threadprivate copies, and the second region adds them
// all.
#include <omp.h>
#include <stdio.h>
long part;
#pragma omp threadprivate(part)
int main(void)
{
    long total = 0;
    omp_set_dynamic(0);
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 1000; i++)
        part += i;
#pragma omp parallel num_threads(4)
    {
#pragma omp atomic
        total += part;
    }
    printf("%ld\n", total);
    return 0;
}
