/* Directives around calls of the C library, and in functions whose callers are in sight. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char text[100][32];
int numbers[101], *handles[100];
unsigned seeds[100];

int formats(void)
{
    int width = 0;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        (void)snprintf(text[i], 32, "%1$d%2$n", i, &width);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        numbers[i] = rand_r(&seeds[i]);
        (void)snprintf(text[i], 32, "%p", (void *)&numbers[i + 1]);
    }
    return width;
}

void own_errno(void)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        errno = 0;
        numbers[i] = strtol(text[i], NULL, 10) > 0 && errno == 0;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven thread-local */
        numbers[i] = strtol(text[i], NULL, 10) > 0 && errno == 0;
}

void copied_address(void)
{
    int value;
#pragma omp parallel for private(value)
    for (int i = 0; i < 100; i++) { /* expect: unproven */
        int *where = &value;
        memcpy(&handles[i], &where, sizeof where);
    }
}

void copy(int *to, const int *from)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        to[i] = from[i];
}

void shift(void)
{
    copy(numbers + 1, numbers);
}
