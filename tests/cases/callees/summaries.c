/* Callees that cannot be run in place, as they jump into a loop, and allocators' wrappers. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define TANGLED(statement)                                                                                   \
    int left = 3;                                                                                            \
    goto inside;                                                                                             \
    while (left-- > 0) {                                                                                     \
    inside:                                                                                                  \
        statement;                                                                                           \
    }

typedef struct {
    int count;
    double *data;
} Vector;

int calls;
double *last_seen;
void complain(const char *text);

static void fill(double *to, const double *from)
{
    TANGLED(to[left] = from[left])
}

static void fill_vector(Vector *vector)
{
    TANGLED(vector->data[left] = vector->count)
}

static void recount(Vector *vector)
{
    TANGLED(vector->count += left)
}

static void recount_next(Vector *vector)
{
    TANGLED(vector[1].count += vector->count)
}

static void fill_counted(double *to)
{
    TANGLED(to[left] = calls++)
}

static void aim(double **pointer, double *at)
{
    TANGLED(*pointer = at)
}

static void fill_by_way_of(double *own, double *other)
{
    double *to = own;
    aim(&to, other);
    TANGLED(to[left] = 0)
}

static void fill_redirected(Vector *vector, Vector *same, double *other)
{
    TANGLED((same->data = other, vector->data[left] = 0))
}

static void fill_through_number(uintptr_t address)
{
    TANGLED(((double *)address)[left] = 0)
}

void own_memory(double *restrict out, const double *restrict in, double *shared, Vector *vectors, int n)
{
    for (int i = 0; i < n; i++) { /* expect: parallel */
        double own[4];
        fill(own, in);
        out[i] = own[0];
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        double own[4];
        fill(own, out);
        out[i] = own[0];
    }
    for (int i = 0; i < n; i++) /* expect: unknown complex-call */
        fill(out + i, in);
    for (int i = 0; i < n; i++) { /* expect: parallel */
        double own[4];
        Vector vector;
        vector.count = i;
        vector.data = own;
        fill_vector(&vector);
        out[i] = own[0];
    }
    for (int i = 0; i < n; i++) { /* expect: unknown complex-call */
        Vector vector;
        vector.data = shared;
        fill_vector(&vector);
    }
    for (int i = 0; i < n; i++) /* expect: parallel */
        recount(&vectors[i]);
    for (int i = 0; i < n; i++) /* expect: unknown */
        recount_next(&vectors[i]);
    for (int i = 0; i < n; i++) { /* expect: unknown complex-call */
        double own[4];
        fill_counted(own);
    }
    for (int i = 0; i < n; i++) { /* expect: unknown complex-call */
        double own[4];
        fill_by_way_of(own, shared);
    }
    for (int i = 0; i < n; i++) { /* expect: unknown complex-call */
        double own[4];
        Vector vector;
        vector.data = own;
        fill_redirected(&vector, &vector, shared);
    }
    for (int i = 0; i < n; i++) /* expect: unknown complex-call */
        fill_through_number((uintptr_t)shared);
}

static void *get_new(size_t size)
{
    char *block = NULL;
    TANGLED(block = block ? block : malloc(size + 63))
    if (!block) {
        complain("no memory");
        exit(1);
    }
    return (void *)(((uintptr_t)block + 63) & ~(uintptr_t)63);
}

static void *get_cached(size_t size)
{
    static void *block;
    TANGLED(block = block ? block : malloc(size))
    return block;
}

static void *get_kept(size_t size)
{
    double *block = NULL;
    TANGLED(last_seen = block = malloc(size))
    return block;
}

void before_the_loop(const double *in, int n)
{
    double *fresh = get_new(8000);
    for (int i = 0; i < n; i++) /* expect: parallel */
        fresh[i] = in[i + 1];
    double *cached = get_cached(8000);
    for (int i = 0; i < n; i++) /* expect: conditional does not overlap */
        cached[i] = in[i + 1];
    double *kept = get_kept(8000);
    for (int i = 0; i < n; i++) /* expect: unknown */
        kept[i] = last_seen[i + 1];
}

static void *or_exit(size_t size)
{
    void *block = size > 0 ? malloc(size) : NULL;
    if (size > 0 && block == NULL) {
        fprintf(stderr, "no memory\n");
        exit(1);
    }
    return block;
}

static void *or_complain(size_t size)
{
    void *block = calloc(1, size);
    if (block)
        return block;
    complain("no memory");
    return NULL;
}

static void *or_null(size_t size)
{
    char *block = malloc(size);
    if (!block)
        return NULL;
    block[0] = 0;
    return block;
}

static void *and_count(size_t size)
{
    void *block = malloc(size);
    if (!block)
        abort();
    calls++;
    return block;
}

static void *and_complain(size_t size)
{
    void *block = malloc(size);
    if (!block || size > 100)
        complain("too much");
    return block;
}

#define WITH_SCRATCH(allocator)                                                                              \
    {                                                                                                        \
        double *scratch = allocator(size);                                                                   \
        scratch[0] = i;                                                                                      \
        out[i] = scratch[0];                                                                                 \
        free(scratch);                                                                                       \
    }

void in_the_loop(double *restrict out, size_t size, int n)
{
    for (int i = 0; i < n; i++) /* expect: conditional no allocation fails */
        WITH_SCRATCH(or_exit)
    for (int i = 0; i < n; i++) /* expect: conditional no allocation fails */
        WITH_SCRATCH(or_complain)
    for (int i = 0; i < n; i++) /* expect: parallel */
        WITH_SCRATCH(or_null)
    for (int i = 0; i < n; i++) /* expect: sequential */
        WITH_SCRATCH(and_count)
    for (int i = 0; i < n; i++) /* expect: unknown */
        WITH_SCRATCH(and_complain)
}
