/* Each thread has its own errno. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

char fields[8][32];
double values[8];
int is_bad[8];

void cleared_first(void)
{
    for (int i = 0; i < 8; i++) { /* expect: parallel */
        errno = 0;
        values[i] = strtod(fields[i], NULL);
        is_bad[i] = errno == ERANGE;
    }
}

void carried(void)
{
    errno = 0;
    for (int i = 0; i < 8; i++) { /* expect: unknown thread-local */
        values[i] = strtod(fields[i], NULL);
        is_bad[i] = errno == ERANGE;
    }
}

void sometimes_cleared(void)
{
    for (int i = 0; i < 8; i++) { /* expect: unknown thread-local */
        if (i % 2 == 0)
            errno = 0;
        is_bad[i] = errno;
    }
}

int read_afterwards(void)
{
    errno = 0;
    for (int i = 0; i < 8; i++) /* expect: unknown may read what this leaves in it */
        values[i] = log(values[i]);
    for (int i = 0; i < 8; i++) /* expect: parallel */
        values[i] = fabs(values[i]);
    return errno;
}

static void take_roots(void)
{
    for (int i = 0; i < 8; i++) /* expect: unknown thread-local */
        values[i] = sqrt(values[i]);
}

static int last_error(void)
{
    return errno;
}

int read_by_caller(void)
{
    take_roots();
    return last_error();
}

static void die(const char *what)
{
    perror(what);
    exit(1);
}

int set_anew(void)
{
    for (int i = 0; i < 8; i++) /* expect: parallel */
        values[i] = log(values[i]);
    FILE *file = fopen("log", "w");
    if (!file)
        die("log");
    errno = 0;
    fclose(file);
    return errno;
}
