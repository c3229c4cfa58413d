/* Products with 8-bit weights. Each row of inputs is rounded to 16 bits, at a scale of its own, and the sums
 * are whole numbers. So every processor gives the same bits, whichever rows go together. */
#include "mlm/kernels/vectors.h"

#include <math.h>

enum { BLOCK_ROWS = WIDTH == 4 ? 4 : 6, BLOCK_VECTORS = 2, MOST_PAIRS = MOST_PAIRED_ROWS / 2 };

typedef int32_t Pair __attribute__((may_alias));
typedef uint32_t Unsigned __attribute__((vector_size(sizeof(Words))));

typedef struct {
    _Alignas(Pair) int16_t values[BLOCK_ROWS][2 * MOST_PAIRS];
    float scales[BLOCK_ROWS];
} Rounded;

/* Each lane gains the products of its two halves. */
static inline Words add_pairs(Words sum, Words left, Words right)
{
#if defined(__AVX512VNNI__)
    return (Words)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)left, (__m512i)right);
#elif defined(__AVX512BW__)
    return sum + (Words)_mm512_madd_epi16((__m512i)left, (__m512i)right);
#elif defined(__AVX2__)
    return sum + (Words)_mm256_madd_epi16((__m256i)left, (__m256i)right);
#else
    return sum + (left >> 16) * (right >> 16) +
           ((Words)((Unsigned)left << 16) >> 16) * ((Words)((Unsigned)right << 16) >> 16);
#endif
}

/* No sum can leave 32 bits. Adding 1.5 * 2^23 rounds a float to a whole number. */
static float round_row(int16_t *restrict rounded, const float *restrict values, size_t count)
{
    const float rounder = 0x1.8p23F,
                limit = (float)MIN(G_MAXINT16, G_MAXINT32 / ((G_MAXINT8 + 1) * count) - 1);
    float highest = 1e-20F;
#pragma omp simd reduction(max : highest)
    for (size_t i = 0; i < count; i++)
        highest = fabsf(values[i]) > highest ? fabsf(values[i]) : highest;
    float factor = limit / highest;
    for (size_t i = 0; i < count; i++)
        rounded[i] = (int16_t)(int32_t)(values[i] * factor + rounder - rounder);
    if (count % 2)
        rounded[count] = 0;
    return highest / limit;
}

typedef struct {
    Matrix sum, start;
    const Rounded *left;
    const ModelTensor *right;
    size_t first, row;
} Block;

/* `rows` and `vectors` are constants at each call, so that the sums stay in registers. */
static inline __attribute__((always_inline)) void set_block(const Block *block, size_t column, size_t rows,
                                                            size_t vectors)
{
    const ModelTensor *right = block->right;
    Words sums[BLOCK_ROWS * BLOCK_VECTORS] = {0};
    for (size_t k = 0; k < (right->rows + 1) / 2; k++) {
        const Words *weights = (const Words *)&right->pairs[2 * (k * right->columns + block->first + column)];
#pragma GCC unroll 12
        for (size_t i = 0; i < rows * vectors; i++)
            sums[i] = add_pairs(sums[i], (Words){0} + ((const Pair *)block->left->values[i / vectors])[k],
                                weights[i % vectors]);
    }
    const Floats *scales = (const Floats *)&right->scales[block->first + column];
#pragma GCC unroll 12
    for (size_t i = 0; i < rows * vectors; i++)
        vectors_at(block->sum, block->row + i / vectors, column)[i % vectors] =
            vectors_at(block->start, block->row + i / vectors, column)[i % vectors] +
            __builtin_convertvector(sums[i], Floats) * scales[i % vectors] * block->left->scales[i / vectors];
}

static void set_value(const Block *block, size_t row, size_t column)
{
    const ModelTensor *right = block->right;
    int32_t sum = 0;
    for (size_t k = 0; k < right->rows; k++)
        sum += block->left->values[row][k] *
               right->pairs[2 * (k / 2 * right->columns + block->first + column) + k % 2];
    block->sum.values[(block->row + row) * block->sum.stride + column] =
        block->start.values[(block->row + row) * block->start.stride + column] +
        (float)sum * right->scales[block->first + column] * block->left->scales[row];
}

static inline __attribute__((always_inline)) void set_rows(Block *block, Rounded *rounded, Matrix left,
                                                           size_t rows)
{
    for (size_t i = 0; i < rows; i++)
        rounded->scales[i] =
            round_row(rounded->values[i], &left.values[(block->row + i) * left.stride], left.columns);
    size_t column = 0;
    for (; column + BLOCK_VECTORS * WIDTH <= block->sum.columns; column += BLOCK_VECTORS * WIDTH)
        set_block(block, column, rows, BLOCK_VECTORS);
    for (; column + WIDTH <= block->sum.columns; column += WIDTH)
        set_block(block, column, rows, 1);
    for (; column < block->sum.columns; column++)
        for (size_t i = 0; i < rows; i++)
            set_value(block, i, column);
    block->row += rows;
}

void NAMED(set_integer_product, KIND)(Matrix sum, Matrix start, Matrix left, const ModelTensor *right,
                                      size_t first)
{
    Rounded rounded;
    Block block = {sum, start, &rounded, right, first, 0};
    while (block.row + BLOCK_ROWS <= left.rows)
        set_rows(&block, &rounded, left, BLOCK_ROWS);
    while (block.row + 2 <= left.rows)
        set_rows(&block, &rounded, left, 2);
    if (block.row < left.rows)
        set_rows(&block, &rounded, left, 1);
}
