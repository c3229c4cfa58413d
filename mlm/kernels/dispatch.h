/* The kernels that inference spends its time in. */
#ifndef MLM_KERNELS_DISPATCH_H
#define MLM_KERNELS_DISPATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Column counts that are a multiple of this are fastest. */
enum { LANES = 16, ALIGNMENT = LANES * sizeof(float) };

/* Row r begins at values[r * stride]. */
typedef struct {
    float *values;
    size_t rows, columns, stride;
} Matrix;

/* How a binarised encoder makes bits of the inputs of its linear layers. */
typedef enum {
    BINARY_NONE,
    BINARY_SIGN,
    BINARY_DITHER, /* each sign's error goes to the next token (Ando and others, FPT 2018) */
    BINARY_DELTA,  /* the sign of a channel less the next one */
    BINARY_KINDS
} Binary;

enum { WORD_BITS = 32 };

/* A row has `words` words. Bit i of word k is channel 32 k + i, and is set for +1. The spare bits are set. */
typedef struct {
    uint32_t *values;
    size_t rows, words;
} Bits;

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

/* sum = start + left * right. `start` may be `sum`, or with a stride of 0 one row for all. */
typedef void Product(Matrix sum, Matrix start, Matrix left, Matrix right);
/* sum += left * right, where the values of `left` that are below 0 become 0 */
typedef void RectifiedProduct(Matrix sum, Matrix left, Matrix right);
/* Each value becomes exp(scale * (value - its column's highest)), and `sums` gets the sum of each column. The
 * columns are a multiple of LANES. */
typedef void Exponential(Matrix scores, float scale, float *sums);

/* The same as a Product with the columns of `right` from `first` on, by XNOR and population counts. */
typedef void BitProduct(Matrix sum, Matrix start, Bits left, const Signs *right, size_t first);
/* A bit is set for each value from 0 up, after what `binary` makes of it. Dithering changes `x`. */
typedef void Packing(Bits bits, Matrix x, Binary binary);
struct Model;
/* The forward pass, which leaves the label's row in `result`. */
typedef void Forward(const struct Model *model, const int *ids, size_t count, size_t label, float *result);

/* kernels/bits.c */
BitProduct set_bit_product_portable, set_bit_product_avx2, set_bit_product_avx512;
Packing binarise_portable, binarise_avx2, binarise_avx512;

/* kernels/floats.c */
Product set_product_portable, set_product_avx2, set_product_avx512;
RectifiedProduct add_rectified_portable, add_rectified_avx2, add_rectified_avx512;
Exponential exponentiate_portable, exponentiate_avx2, exponentiate_avx512;

/* kernels/encoder.c */
Forward encode_portable, encode_avx2, encode_avx512;

/* Those for one kind of processor. */
typedef struct {
    const char *name;
    bool (*is_supported)(void);
    Product *set_product;
    RectifiedProduct *add_rectified;
    Exponential *exponentiate;
    BitProduct *set_bit_product;
    Packing *binarise;
    Forward *encode;
} Kernels;

/* The fastest first, and the portable ones last; then one without a name. */
extern const Kernels all_kernels[];
const Kernels *best_kernels(void);

#endif
