/* Streams that are tied to memory by a buffer or by functions of the program's. */
#define _GNU_SOURCE
#include <stdio.h>

int a[300];
static int written;

static ssize_t count_bytes(void *cookie, const char *bytes, size_t size)
{
    (void)cookie;
    (void)bytes;
    written += (int)size;
    return (ssize_t)size;
}

void by_cookie(void)
{
    FILE *out = fopencookie(NULL, "w", (cookie_io_functions_t){.write = count_bytes});
    written = 0;
    fputc('x', out);
    fflush(out);
    for (int i = 0; i < 100; i++) /* expect: unknown may-depend */
        a[i + written] = a[i] + 1;
}

void by_buffer(void)
{
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    buffer[0] = 0;
    putchar(1);
    for (int i = 0; i < 100; i++) /* expect: unknown may-depend */
        a[i + buffer[0]] = a[i] + 1;
}
