// The conversion %2$n stores through its argument, so all iterations write the shared variable width.
#include <stdio.h>
char text[200][16];
int main(void)
{
    int width = 0;
#pragma omp parallel for
    for (int i = 0; i < 200; i++)
        snprintf(text[i], 16, "%1$d%2$n", i, &width);
    printf("%d\n", width);
    return 0;
}
