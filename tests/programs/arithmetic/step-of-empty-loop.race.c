/* An empty loop never evaluates its step, but the directive does, through a null pointer. */
#include <stdio.h>

struct layout {
    int stride;
};

void clear(float *restrict data, int n, const struct layout *layout)
{
#pragma omp parallel for
    for (int i = 0; i < n; i += layout->stride)
        data[i] = 0;
}

int main(void)
{
    clear(NULL, 0, NULL);
    puts("done");
    return 0;
}
