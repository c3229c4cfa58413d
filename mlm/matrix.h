/* The one kernel that inference spends its time in. */
#ifndef MLM_MATRIX_H
#define MLM_MATRIX_H

#include <stddef.h>

/* Column counts that are a multiple of this are fastest. */
enum { LANES = 16 };

/* Row r begins at values[r * stride]. */
typedef struct {
    float *values;
    size_t rows, columns, stride;
} Matrix;

/* sum += left * right */
void matrix_add_product(Matrix sum, Matrix left, Matrix right);

#endif
