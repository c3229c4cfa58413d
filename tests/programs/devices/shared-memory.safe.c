// may stay open
#pragma omp requires unified_shared_memory

int main(void)
{
    int a[2] = {0};
#pragma omp target map(to : a)
    a[0] = 1;
    return a[0];
}
