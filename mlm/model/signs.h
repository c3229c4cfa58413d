/* The one-bit weights of a binarised encoder. */
#ifndef MLM_MODEL_SIGNS_H
#define MLM_MODEL_SIGNS_H

#include <stddef.h>
#include <stdint.h>

/* How a binarised encoder makes bits of the inputs of its linear layers. */
typedef enum {
    BINARY_NONE,
    BINARY_SIGN,
    BINARY_DITHER, /* each sign's error goes to the next token (Ando and others, FPT 2018) */
    BINARY_DELTA,  /* the sign of a channel less the next one */
    BINARY_KINDS
} Binary;

enum { WORD_BITS = 32 };

/* A matrix of one-bit weights. A column's result is its offset, plus its factor for each bit that agrees. */
typedef struct {
    uint32_t *words; /* (words, columns), each with 32 rows of its column. The spare bits are clear. */
    float *factors, *offsets;
    size_t columns;
} Signs;

static inline size_t words_for(size_t bits)
{
    return (bits + WORD_BITS - 1) / WORD_BITS;
}

#endif
