/* Random affine kernels, and their rewrites by isl's code generator. */
#ifndef BENCH_REWRITES_KERNEL_H
#define BENCH_REWRITES_KERNEL_H

#include <glib.h>
#include <stdbool.h>

/* A kernel has the sizes n and m, a row's length `ld`, and the arrays a, b, c, x and y. */
enum { MAX_DEPTH = 3, MAX_STATEMENTS = 4, ARRAYS = 5, ROW = 96 };

typedef struct {
    unsigned nest; /* statements of one nest share their outermost loop */
    unsigned depth;
    const char *lows[MAX_DEPTH], *highs[MAX_DEPTH]; /* of i, j and k; the latter are excluded */
    const char *code, *respelled;
    const char *reads, *write; /* as isl's maps */
} KernelStatement;

typedef struct {
    GStringChunk *texts;
    bool is_flat;
    unsigned count;
    KernelStatement statements[MAX_STATEMENTS];
} Kernel;

static inline unsigned pick(GRand *random, unsigned count)
{
    return (unsigned)g_rand_int_range(random, 0, (int)count);
}

/* kernel.c */
Kernel kernel_new(GRand *random);
void append_signature(GString *out, const Kernel *kernel, unsigned number);
void append_loops(GString *out, const Kernel *kernel);
char *instance_of(const Kernel *kernel, unsigned statement); /* such as "S1[i, j]" */

/* schedule.c: the statements in another order, which may break dependences or hold a slip */
void append_rewrite(GString *out, const Kernel *kernel, GRand *random);

#endif
