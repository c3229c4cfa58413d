/* A stream may write to the program's memory. */
#include <stdio.h>

int a[200];
char lines[10][16];

void length_of_stream(void)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fflush(out);
    size_t before = length;
    puts("elsewhere");
    size_t none = length - before;
    fputc('x', out);
    fflush(out);
    size_t shift = length - before;
    for (int i = 0; i < 100; i++) /* expect: parallel */
        a[i + none] = a[i] + 1;
    for (int i = 0; i < 100; i++) /* expect: unknown may-depend */
        a[i + shift] = a[i] + 1;
}

void buffer_of_stream(void)
{
    char buffer[4];
    FILE *out = fmemopen(buffer, sizeof buffer, "w");
    buffer[0] = 0;
    fputc(1, out);
    fclose(out);
    int shift = buffer[0];
    for (int i = 0; i < 100; i++) /* expect: unknown may-depend */
        a[i + shift] = a[i] + 1;
}

void own_streams(void)
{
    for (int i = 0; i < 10; i++) { /* expect: unknown */
        FILE *out = fmemopen(lines[i], sizeof lines[i], "w");
        fprintf(out, "%d", i);
        fclose(out);
    }
}

void in_order(FILE *out)
{
    for (int i = 0; i < 10; i++) /* expect: sequential input-output */
        fputs(lines[i], out);
}
