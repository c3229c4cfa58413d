// may stay open
// Every chunk of four begins by resetting pos, so no iteration reads what another chunk left.
#include <stdio.h>
int a[400];
int main(void)
{
    int pos = 0;
#pragma omp parallel for schedule(static, 4) firstprivate(pos)
    for (int i = 0; i < 400; i++) {
        if (i % 4 == 0)
            pos = 0;
        pos += i;
        a[i] = pos;
    }
    printf("%d\n", a[399]);
    return 0;
}
