// Atomics exclude each other only if their types are compatible; these use one location as int and as float.
#include <stdio.h>
union {
    int n;
    float x;
} cell;
int main(void)
{
#pragma omp parallel num_threads(4)
    {
#pragma omp atomic update
        cell.n += 1;
#pragma omp atomic update
        cell.x += 1.0f;
    }
    printf("%d\n", cell.n);
    return 0;
}
