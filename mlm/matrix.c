#include "mlm/matrix.h"

#include <stdlib.h> /* for __GLIBC__, whose loader makes the choice of processor */

enum { BLOCK_ROWS = 6 };

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));

#if defined(__x86_64__) && defined(__GLIBC__)
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

/* `count` is a constant at each call, so that the sums stay in registers. */
static inline __attribute__((always_inline)) void add_block(Matrix sum, Matrix left, Matrix right, size_t row,
                                                            size_t column, size_t count)
{
    Lanes sums[BLOCK_ROWS] = {0};
    for (size_t k = 0; k < left.columns; k++) {
        Lanes factors = *(const Lanes *)&right.values[k * right.stride + column];
#pragma GCC unroll 6
        for (size_t i = 0; i < count; i++)
            sums[i] += left.values[(row + i) * left.stride + k] * factors;
    }
#pragma GCC unroll 6
    for (size_t i = 0; i < count; i++)
        *(Lanes *)&sum.values[(row + i) * sum.stride + column] += sums[i];
}

FOR_EACH_PROCESSOR static void add_columns(Matrix sum, Matrix left, Matrix right, size_t column)
{
    size_t row = 0;
    for (; row + BLOCK_ROWS <= left.rows; row += BLOCK_ROWS)
        add_block(sum, left, right, row, column, BLOCK_ROWS);
    for (; row < left.rows; row++)
        add_block(sum, left, right, row, column, 1);
}

void matrix_add_product(Matrix sum, Matrix left, Matrix right)
{
    size_t whole = right.columns - right.columns % LANES;
    for (size_t column = 0; column < whole; column += LANES)
        add_columns(sum, left, right, column);
    for (size_t column = whole; column < right.columns; column++)
        for (size_t row = 0; row < left.rows; row++)
            for (size_t k = 0; k < left.columns; k++)
                sum.values[row * sum.stride + column] +=
                    left.values[row * left.stride + k] * right.values[k * right.stride + column];
}
