// The digraph spells a parallel loop whose iterations read the element that the next one writes.
#include <stdio.h>
int a[1001];
int main(void)
{
    for (int i = 0; i <= 1000; i++)
        a[i] = i;
    // clang-format off
%:pragma omp parallel for
    // clang-format on
    for (int i = 0; i < 1000; i++)
        a[i] = a[i + 1];
    printf("%d\n", a[249]);
    return 0;
}
