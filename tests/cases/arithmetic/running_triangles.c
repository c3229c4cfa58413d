/* Counters and pointers whose step grows from row to row. */
#include <stddef.h>

void packed(int count, int n, double *a)
{
    for (int k = 0; k < count; k++) { /* expect: parallel */
        double *own = a + k * (n * (n + 1) / 2);
        for (int i = 0, ij = 0; i < n; i++)
            for (int j = 0; j <= i; j++, ij++)
                own[ij] += 1;
    }
}

void packed_without_room_for_diagonal(int count, int n, double *a)
{
    for (int k = 0; k < count; k++) { /* expect: sequential */
        double *own = a + k * (n * (n - 1) / 2);
        for (int i = 0, ij = 0; i < n; i++)
            for (int j = 0; j <= i; j++, ij++)
                own[ij] = 1;
    }
}

void by_pointer(int count, int n, double *a)
{
    for (int k = 0; k < count; k++) { /* expect: parallel */
        double *row = a + k * (n * (n + 1) / 2);
        for (int i = 0; i < n; i++) {
            for (int j = 0; j <= i; j++)
                row[j] += 1;
            row += i + 1;
        }
    }
}

void upper(int count, int n, double *a)
{
    for (int k = 0; k < count; k++) { /* expect: parallel */
        int at = k * (n * (n + 1) / 2);
        for (int i = 0; i < n; i++)
            for (int j = i; j < n; j++)
                a[at++] += 1;
    }
}

void fits_exactly(int count, double *a)
{
    for (int k = 0; k < count; k++) { /* expect: parallel */
        int at = 0;
        for (int i = 3; i < 40; i++)
            at += i;
        a[k * 777] = a[k * 777 + at - 1];
    }
}

void one_beyond(int count, double *a)
{
    for (int k = 0; k < count; k++) { /* expect: sequential */
        int at = 0;
        for (int i = 3; i < 40; i++)
            at += i;
        a[k * 777] = a[k * 777 + at];
    }
}

void grows_now_and_then(int count, int n, const char *skips, double *a)
{
    for (int k = 0; k < count; k++) { /* expect: unknown */
        int at = k * (n * (n + 1) / 2);
        for (int i = 0; i < n; i++) {
            a[at] += 1;
            at += i + 1 + skips[i];
        }
    }
}

void with_wide_counters(int count, int n, double *a)
{
    size_t pairs = (size_t)n * (n + 1) / 2;
    for (int k = 0; k < count; k++) /* expect: conditional */
        for (size_t i = 0, ij = 0; i < n; i++)
            for (size_t j = 0; j <= i; j++, ij++)
                a[k * pairs + ij] += 1;
}
