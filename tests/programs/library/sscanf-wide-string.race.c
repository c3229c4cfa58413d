// %ls stores a whole wide string, so the words of neighbouring iterations overlap in out[].
#include <stdio.h>
#include <wchar.h>
wchar_t out[128];
int main(void)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++)
        sscanf("abcdef", "%ls", &out[i]);
    printf("%d\n", (int)out[25]);
    return 0;
}
