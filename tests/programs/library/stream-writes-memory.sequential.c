// may stay open
/* fflush stores the length of a memory stream, so `shift` is 1 and each iteration reads what the last one
 * wrote. */
#include <stdio.h>

int a[200];

int main(void)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fflush(out);
    size_t before = length;
    fputc('x', out);
    fflush(out);
    size_t shift = length - before;
    for (int i = 0; i < 100; i++) /* judged */
        a[i + shift] = a[i] + 1;
    printf("%d\n", a[100]);
    return 0;
}
