// In a parallel region the call goes to the variant, whose update is atomic.
#include <stdio.h>
int total;
void add_atomic(int v)
{
#pragma omp atomic
    total += v;
}
#pragma omp declare variant(add_atomic) match(construct = {parallel})
void add(int v)
{
    total += v;
}
int main(void)
{
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < 1000; i++)
            add(i);
    }
    printf("%d\n", total);
    return 0;
}
