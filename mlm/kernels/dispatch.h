/* The kernels that inference spends its time in. */
#ifndef MLM_KERNELS_DISPATCH_H
#define MLM_KERNELS_DISPATCH_H

#include "mlm/model/model.h"

/* Column counts that are a multiple of this are fastest. */
enum { LANES = ALIGNMENT / sizeof(float) };

/* Row r begins at values[r * stride]. */
typedef struct {
    float *values;
    size_t rows, columns, stride;
} Matrix;

/* A row has `words` words. Bit i of word k is channel 32 k + i, and is set for +1. The spare bits are set. */
typedef struct {
    uint32_t *values;
    size_t rows, words;
} Bits;

/* sum = start + left * right. `start` may be `sum`, or with a stride of 0 one row for all. */
typedef void Product(Matrix sum, Matrix start, Matrix left, Matrix right);
/* sum += left * right, where the values of `left` that are below 0 become 0 */
typedef void RectifiedProduct(Matrix sum, Matrix left, Matrix right);
/* Each value becomes exp(scale * (value - its column's highest)), and `sums` gets the sum of each column. The
 * columns are a multiple of LANES. */
typedef void Exponential(Matrix scores, float scale, float *sums);

/* The same as a Product with the columns of `right` from `first` on, by XNOR and population counts. */
typedef void BitProduct(Matrix sum, Matrix start, Bits left, const Signs *right, size_t first);
/* The same with a tensor that has pairs. */
typedef void IntegerProduct(Matrix sum, Matrix start, Matrix left, const ModelTensor *right, size_t first);
/* A bit is set for each value from 0 up, after what `binary` makes of it. Dithering changes `x`. */
typedef void Packing(Bits bits, Matrix x, Binary binary);

/* What the passes of one model with one kind of kernels keep between them. It begins as zeros, and grows to
 * the longest pass. */
typedef struct {
    Matrix x;      /* (tokens, width) */
    Matrix input;  /* (tokens, width): x normalised, or the heads' results */
    Matrix wide;   /* (tokens, 3 width or hidden) */
    Matrix turns;  /* (tokens, head width): for each position, the cosines and then the sines of its angles */
    Matrix values; /* (head width, tokens) */
    Matrix queries, result; /* (head width, QUERIES) */
    Matrix scores;          /* (tokens, QUERIES) */
    uint32_t *bits;         /* of a binarised encoder's inputs */
} Buffers;

static inline void buffers_clear(Buffers *buffers)
{
    const Matrix all[] = {buffers->x,      buffers->input,   buffers->wide,   buffers->turns,
                          buffers->values, buffers->queries, buffers->result, buffers->scores};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_aligned_free(all[i].values);
    g_free(buffers->bits);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffers, buffers_clear)

typedef struct {
    size_t length, label;
} Sequence;

/* Sequences that are encoded together share each load of the weights, and nothing else: each gets the bits
 * that it would get alone. Dithering runs from token to token, so it takes only one. */
typedef struct {
    const int *ids; /* of one after the other */
    const Sequence *each;
    size_t count;
} Sequences;

/* The forward pass, which leaves each label's row in `results`. */
typedef void Forward(const Model *model, Buffers *buffers, Sequences batch, float *const *results);

/* bits.c */
BitProduct set_bit_product_portable, set_bit_product_avx2, set_bit_product_avx512;
Packing binarise_portable, binarise_avx2, binarise_avx512;

/* floats.c */
Product set_product_portable, set_product_avx2, set_product_avx512;
RectifiedProduct add_rectified_portable, add_rectified_avx2, add_rectified_avx512;
Exponential exponentiate_portable, exponentiate_avx2, exponentiate_avx512;

/* integers.c */
IntegerProduct set_integer_product_portable, set_integer_product_avx2, set_integer_product_avx512,
    set_integer_product_vnni;
/* encoder.c */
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
    IntegerProduct *set_integer_product;
    bool is_avx512;
} Kernels;

/* The fastest first, and the portable ones last; then one without a name. */
extern const Kernels all_kernels[];
const Kernels *best_kernels(void); /* LOOPJURY_NO_AVX512=1 leaves those out, to time the others */

#endif
