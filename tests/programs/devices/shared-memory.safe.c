// may stay open
#ifndef SHIFT /* GCC 12 lacks it */
#pragma omp requires unified_shared_memory
#endif

int main(void)
{
    int a[2] = {0};
#pragma omp target map(to : a)
    a[0] = 1;
    return a[0];
}
