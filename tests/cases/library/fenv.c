/* Each thread has its own floating-point flags. */
#include <fenv.h>

double values[100];
int counts[100];

int divides_by_zero(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    for (int i = 0; i < 100; i++) /* expect: unknown thread-local */
        values[i] = 1 / values[i];
    for (int i = 0; i < 100; i++) /* expect: parallel */
        counts[i] = 2 * i;
    return fetestexcept(FE_DIVBYZERO);
}
