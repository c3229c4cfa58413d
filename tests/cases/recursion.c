/* Callees that call themselves, strings, and jumps back. */
#include <stdio.h>
#include <string.h>

double a[256], b[64];
char names[64][16];
static int calls;

static void clear(double *to, int count)
{
    if (count <= 0)
        return;
    *to = 0;
    clear(to + 1, count - 1);
}

static double sum(const double *from, int count)
{
    return count > 0 ? *from + sum(from + 1, count - 1) : 0;
}

static int counted(int depth)
{
    calls++;
    return depth > 0 ? counted(depth - 1) : 0;
}

void regions_of_arguments(void)
{
    for (int i = 0; i < 32; i++) /* expect: parallel */
        clear(a + 4 * i, 4);
    for (int i = 0; i < 32; i++) /* expect: unknown may-depend */
        clear(a + 4 * i, 5);
    for (int i = 0; i < 32; i++) /* expect: parallel */
        a[4 * i] = sum(a + 4 * i, 4);
    for (int i = 0; i < 32; i++) /* expect: sequential flow-dependence */
        b[i] = counted(i);
}

void strings(void)
{
    char text[32], copy[32];
    for (int i = 0; i < 64; i++) { /* expect: parallel private(text) */
        snprintf(text, sizeof text, "%s", names[i]);
        strcat(text, "!");
        b[i] = (double)strlen(text);
    }
    for (int i = 0; i < 64; i++) { /* expect: unknown may-depend */
        strcpy(copy, names[i]);
        b[i] = copy[9];
    }
}

void jump_back(void)
{
    for (int i = 0; i < 64; i++) { /* expect: parallel */
        int tries = 0;
    again:
        b[i] /= 2;
        if (b[i] > 1 && ++tries < 9)
            goto again;
    }
}
