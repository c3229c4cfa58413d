/* Allocated storage takes the type of each store, so different types alone do not keep pointers apart. */
#include <stdlib.h>

struct vector {
    long count;
    double *data;
};
struct node {
    int value;
    struct node *next;
};

double declared[100];

void converted(float *narrow, const double *wide, int *indices, const long *count)
{
    for (int i = 0; i < 100; i++) /* expect: conditional narrow does not overlap wide */
        narrow[i] = (float)wide[i];
    for (int i = 0; i < 100; i++) { /* expect: conditional narrow does not overlap indices */
        narrow[i] = 0;
        indices[i] = i;
    }
    for (int i = 0; i < 100; i++) /* expect: parallel */
        narrow[i] = (float)declared[i];
    for (int i = 0; i < 100; i++) /* expect: parallel */
        narrow[i] += (float)wide[i];
    for (long i = 0; i < *count; i++) /* expect: parallel */
        narrow[i] = 0;
}

void described(struct vector *vector, struct node **lists, double *sums)
{
    for (long i = 0; i < 100; i++) /* expect: parallel */
        vector->data[i] = (double)vector->count;
    for (int i = 0; i < 100; i++) { /* expect: conditional data of another type */
        double sum = 0;
        for (const struct node *node = lists[i]; node; node = node->next)
            sum += node->value;
        sums[i] = sum;
    }
}

static void narrow_all(float *narrow, const double *wide)
{
    for (int i = 0; i < 100; i++) /* expect: sequential */
        narrow[i] = (float)wide[i];
}

static void widen_all(double *wide, const float *narrow)
{
    for (int i = 0; i < 100; i++) /* expect: parallel */
        wide[i] = narrow[i];
}

void in_place(void)
{
    void *store = calloc(100, sizeof(double));
    narrow_all(store, store);
    widen_all(malloc(100 * sizeof(double)), store);
}
