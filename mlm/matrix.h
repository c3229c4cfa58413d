/* The kernels that inference spends its time in. */
#ifndef MLM_MATRIX_H
#define MLM_MATRIX_H

#include <stdbool.h>
#include <stddef.h>

/* Column counts that are a multiple of this are fastest. */
enum { LANES = 16 };

/* Row r begins at values[r * stride]. */
typedef struct {
    float *values;
    size_t rows, columns, stride;
} Matrix;

/* sum += left * right */
typedef void Product(Matrix sum, Matrix left, Matrix right);
/* Each value becomes exp(scale * (value - its column's highest)), and `sums` gets the sum of each column. The
 * columns are a multiple of LANES. */
typedef void Exponential(Matrix scores, float scale, float *sums);

/* kernels/kernels.c */
Product add_product_portable, add_product_avx2, add_product_avx512;
Exponential exponentiate_portable, exponentiate_avx2, exponentiate_avx512;

/* Those for one kind of processor. */
typedef struct {
    const char *name;
    bool (*is_supported)(void);
    Product *add_product;
    Exponential *exponentiate;
} Kernels;

/* The fastest first, and the portable ones last; then one without a name. */
extern const Kernels all_kernels[];
const Kernels *best_kernels(void);

#endif
