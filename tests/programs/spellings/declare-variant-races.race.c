// In a parallel region the call goes to the variant, which increments a global with no protection.
#include <stdio.h>
int calls, a[1000];
int square_counted(int v)
{
    calls++;
    return v * v;
}
#pragma omp declare variant(square_counted) match(construct = {parallel})
int square(int v)
{
    return v * v;
}
int main(void)
{
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < 1000; i++)
            a[i] = square(i);
    }
    printf("%d %d\n", a[999], calls);
    return 0;
}
