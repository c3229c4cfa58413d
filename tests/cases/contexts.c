/* What is known before a loop, and at the calls of its function. */
#include <assert.h>
#include <stdlib.h>

double a[200], b[200];
static int offset = 100;
static const int order[4] = {2, 0, 3, 1};
static const int repeats[4] = {2, 0, 2, 1};

void after_early_return(int k)
{
    if (k < 100)
        return;
    for (int i = 0; i < 100; i++) /* expect: parallel */
        a[i + k] = a[i];
}

void after_assert(int k)
{
    assert(k == 0);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        a[i + k] = a[i] + 1;
}

void never_written_static(void)
{
    for (int i = 0; i < 100; i++) /* expect: parallel */
        a[i + offset] = a[i];
}

void index_tables(void)
{
    for (int i = 0; i < 4; i++) /* expect: parallel */
        a[order[i]] = b[i];
    for (int i = 0; i < 4; i++) /* expect: sequential i=2 writes a[2], which i=0 wrote */
        a[repeats[i]] = b[i];
}

/* The first round has k = 0, and the second k = 1. */
void changed_by_outer_loop(void)
{
    int k = 0;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 100; i++) /* expect: sequential flow-dependence */
            a[i + k] = a[i] + 1;
        k++;
    }
}

void changed_by_unseen_call(void)
{
    extern void choose(double **pointer);
    double *p = a;
    choose(&p);
    for (int i = 0; i < 100; i++) /* expect: conditional p does not overlap b */
        p[i] = b[i + 1];
}

void pointers_swapped_by_outer_loop(double *p, double *q)
{
    for (int round = 0; round < 9; round++) {
        for (int i = 0; i < 100; i++) /* expect: conditional p does not overlap q */
            p[i] = q[i + 1];
        double *other = p;
        p = q;
        q = other;
    }
}

void fresh_memory_and_parameter(const double *source)
{
    double *copy = malloc(100 * sizeof *copy);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        copy[i] = source[i + 1];
    free(copy);
}

static void pointed_to(double *to, const double *from)
{
    for (int i = 0; i < 100; i++) /* expect: conditional to does not overlap from */
        to[i] = from[i + 1];
}

void (*const hook)(double *, const double *) = pointed_to;

static void called_recursively(double *to, const double *from, int depth)
{
    for (int i = 0; i < 100; i++) /* expect: unknown same object */
        to[i] = from[i + 1];
    if (depth > 0)
        called_recursively(to, to, depth - 1);
}

void public_function(double *to, const double *from)
{
    for (int i = 0; i < 100; i++) /* expect: conditional to does not overlap from */
        to[i] = from[i + 1];
}

void callers(void)
{
    pointed_to(a, b);
    called_recursively(a, b, 1);
    public_function(a, b);
}

/* The jump comes back with p = b. */
void backward_jump(int again)
{
    double *p = a;
top:
    for (int i = 0; i < 100; i++) /* expect: unknown may be given the same object */
        p[i] = b[i + 1];
    p = b;
    if (again--)
        goto top;
}

void assertion_in_loop(void)
{
    for (int i = 0; i < 100; i++) { /* expect: conditional no assertion in the loop fails */
        assert(b[i] > 0);
        a[i] = b[i];
    }
}

void same_object_at_first(double *other)
{
    double *p = a;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 100; i++) /* expect: unknown may be given the same object */
            p[i] = a[i + 1];
        p = other;
    }
}

struct image {
    int width;
    float *data;
};

static void set_pixel(struct image to, int x, int y)
{
    to.data[y * to.width + x] = 0;
}

void record_passed_by_value(struct image picture, int y)
{
    for (int x = 0; x < picture.width; x++) /* expect: parallel */
        set_pixel(picture, x, y);
}
