/* What printf and scanf read and write is what their formats say. */
#include <stdio.h>
#include <wchar.h>

char text[100][16], joined[400], words[100][8];
wchar_t wide[400], wide_text[100][16];
int numbers[101], widths[100];
char *copies[100];

void counts(const char *format)
{
    static const char counted[] = "%d%n";
    const char *plain = "%d %p";
    int width = 0;
    for (int i = 0; i < 100; i++) { /* expect: sequential flow-dependence */
        numbers[i] = width;
        sprintf(text[i], "%1$d%2$n", i, &width);
    }
    for (int i = 0; i < 100; i++) { /* expect: sequential flow-dependence */
        numbers[i] = width;
        snprintf(text[i], 16, "%*.*d%%%n", 2, 3, i, &width);
    }
    for (int i = 0; i < 100; i++) { /* expect: sequential flow-dependence */
        numbers[i] = width;
        swprintf(wide_text[i], 16, L"%d%n", i, &width);
    }
    for (int i = 0; i < 100; i++) /* expect: sequential flow-dependence */
        sprintf(text[i], counted, numbers[i], &numbers[i + 1]);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        sprintf(text[i], counted, i, &widths[i]);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        sprintf(text[i], plain, numbers[i], &numbers[i + 1]);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        sprintf(text[i], "%%n%d\0%n", numbers[i], &numbers[i + 1]);
    for (int i = 0; i < 100; i++) /* expect: unknown */
        sprintf(text[i], format, numbers[i], &numbers[i + 1]);
    for (int i = 0; i < 100; i++) /* expect: conditional text does not overlap format */
        sprintf(text[i], format, numbers[i], words[i]);
}

void strings(void)
{
    for (int i = 0; i < 100; i++) { /* expect: parallel */
        joined[i] = 'a';
        sprintf(text[i], "%p", (void *)&joined[i + 1]);
    }
    for (int i = 0; i < 100; i++) { /* expect: parallel */
        joined[2 * i] = 'a';
        sprintf(text[i], "%.2s%.*s", &joined[2 * i], 1, &joined[2 * i + 1]);
    }
    for (int i = 0; i < 100; i++) { /* expect: unknown */
        joined[2 * i] = 'a';
        sprintf(text[i], "%2s", &joined[2 * i]);
    }
}

void scanned(const char *format)
{
    for (int i = 0; i < 100; i++) /* expect: sequential output-dependence */
        sscanf(words[i], "%ls", &wide[i]);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        sscanf(words[i], "%3ls", &wide[4 * i]);
    for (int i = 0; i < 100; i++) /* expect: unknown */
        sscanf(words[i], "%4l[^]%]", &wide[4 * i]);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        sscanf(words[i], "%*d%c%hhd", &joined[2 * i], &joined[2 * i + 1]);
    for (int i = 0; i < 100; i++) /* expect: sequential output-dependence */
        sscanf(words[i], "%3c", &joined[2 * i]);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        sscanf(words[i], "%2$ms %1$d", &numbers[i], &copies[i]);
    for (int i = 0; i < 100; i++) /* expect: sequential output-dependence */
        swscanf(wide_text[i], L"%S", &wide[i]);
    for (int i = 0; i < 100; i++) /* expect: unknown */
        sscanf(words[i], format, &wide[i]);
}
