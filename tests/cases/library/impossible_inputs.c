/* A witness needs no value that the library never gives, and none on which one thread already fails. */
// NOLINTBEGIN(clang-analyzer-core.NullDereference,bugprone-sizeof-expression)
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int a[300], *places[9];

void process(void)
{
    int offset = 100 + getpid() % 8;
    for (int i = 0; i < 100; i++) /* expect: unknown may-depend */
        a[i] = a[i + offset];
}

void seconds(time_t now)
{
    struct tm parts;
    localtime_r(&now, &parts);
    int offset = 100 + parts.tm_sec;
    for (int i = 0; i < 100; i++) /* expect: unknown may-depend */
        a[i] = a[i + offset];
}

void share(void)
{
    double drawn = drand48();
    for (int i = 0; i < 100; i++) /* expect: unknown may-depend */
        a[i] = drawn >= 1 ? a[i + 1] : 0;
    for (int i = 0; i < 100; i++) /* expect: sequential */
        a[i] = drawn < 1 ? a[i + 1] : 0;
}

void undefined(int *restrict out, const int *p, const int *q, int divisor)
{
    for (int i = 1; i < 100; i++) /* expect: unknown may-depend */
        if (p == q && *p != *q)
            out[i] = out[i - 1];
    for (int i = 1; i < 100; i++) /* expect: sequential */
        if (p != q && *p != *q)
            out[i] = out[i - 1];
    for (int i = 1; i < 100; i++) /* expect: unknown may-depend */
        if (!p && *p)
            out[i] = out[i - 1];
    for (int i = 1; i < 100; i++) { /* expect: unknown may-depend */
        int quotient = i / divisor;
        if (divisor == 0)
            out[i] = out[i - 1] + quotient;
    }
}

void printed_address(void)
{
    int distance = 100, *same = NULL;
    char text[32];
    snprintf(text, sizeof text, "%p", (void *)&distance);
    sscanf(text, "%p", (void **)&same);
    *same = 1;
    for (int i = 0; i < 100; i++) /* expect: conditional distance */
        a[i + distance] = a[i] + 1;
}

void errno_of_one_thread(void)
{
    const int *first = &errno;
    for (int i = 0; i < 9; i++) { /* expect: unknown thread-local */
        errno = i;
        a[i] = *first;
    }
}

void errno_addresses(void)
{
    for (int i = 0; i < 9; i++) /* expect: unknown another address */
        places[i] = &errno;
}

double through_bytes(void)
{
    double sum = 0;
    for (int i = 0; i < 100; i++) { /* expect: unknown */
        double copy = 0;
        memcpy(&copy, &sum, sizeof sum);
        copy += a[i];
        memcpy(&sum, &copy, sizeof sum);
    }
    return sum;
}

void measured(void)
{
    for (size_t i = 0; i < sizeof a / sizeof a[i]; i++) /* expect: sequential names the counter */
        a[i] = 0;
    for (size_t i = 0; i < sizeof a / sizeof a[0]; i++) /* expect: parallel */
        a[i] = 0;
}
// NOLINTEND(clang-analyzer-core.NullDereference,bugprone-sizeof-expression)
