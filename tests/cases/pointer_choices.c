/* What is known of a pointer behind a choice, a store to another record, or a union. */
#include <stdlib.h>

typedef struct Block {
    struct Block *next, *previous;
} Block;

typedef struct {
    long size, capacity;
    double *high, *low;
    int *map;
} Vector;

Block blocks = {&blocks, &blocks};

static void *aligned(size_t size)
{
    union {
        void *pointer;
        unsigned long bits;
    } address;
    Block *block = malloc(sizeof *block);
    block->previous = blocks.previous;
    blocks.previous->next = block;
    blocks.previous = block;
    address.pointer = malloc(size + 16);
    address.bits = (address.bits + 15) & ~15UL;
    return address.pointer;
}

void halves(Vector *v, int n)
{
    v->high = aligned(2 * sizeof(double) * (size_t)n);
    v->low = v->high + n;
    aligned(8);
    for (int i = 0; i < n; i++) { /* expect: parallel */
        v->high[i] = 1;
        v->low[i] = 2;
    }
    v->low = v->high + n - 1;
    aligned(8);
    for (int i = 0; i < n; i++) { /* expect: sequential */
        v->high[i] = 1;
        v->low[i] = 2;
    }
}

Vector shared;

void may_be_the_variable(Vector *v, int n)
{
    v->high = malloc(2 * sizeof(double) * (size_t)n);
    v->low = v->high + n;
    shared.low = v->high + 1;
    for (int i = 0; i < n; i++) { /* expect: unknown */
        v->high[i] = 1;
        v->low[i] = 2;
    }
}

void may_be_any_pointer(Vector *v, void **slot, int n)
{
    v->high = malloc(2 * sizeof(double) * (size_t)n);
    v->low = v->high + n;
    *slot = v->high + 1;
    for (int i = 0; i < n; i++) { /* expect: unknown */
        v->high[i] = 1;
        v->low[i] = 2;
    }
}

void shrink(Vector *v);

void either(Vector *v, int n, int most, double least)
{
    int *map = malloc(sizeof(int) * (size_t)n);
    v->map = map;
    if (least != 0 || most > 0) {
        shrink(v);
        map = v->map;
    }
    for (int i = 0; i < n; i++) /* expect: parallel */
        map[i] = 2 * map[i];
    for (int i = 0; i < n; i++) /* expect: sequential */
        map[i] = v->map[i + 1];
}

typedef struct {
    int *columns;
} Matrix;

Matrix *matrix_new(void);

Matrix *copy_columns(const Matrix *from, int n)
{
    Matrix *to = matrix_new();
    int *fresh = malloc(sizeof(int) * (size_t)n);
    to->columns = fresh;
    const int *old = from->columns;
    for (int i = 0; i < n; i++) /* expect: conditional */
        fresh[i] = old[i + 1];
    return to;
}

void replace_columns(Matrix *from, int n)
{
    Matrix *to = from;
    int *fresh = malloc(sizeof(int) * (size_t)n);
    to->columns = fresh;
    matrix_new();
    const int *old = from->columns;
    for (int i = 0; i < n; i++) /* expect: unknown */
        fresh[i] = old[i + 1];
}
