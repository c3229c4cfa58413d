/* Products and exponentials of floats. A block of sums fills most of the processor's registers. */
#include "mlm/kernels/vectors.h"

enum { BLOCK_ROWS = WIDTH == 16 ? 8 : WIDTH == 8 ? 6 : 4, BLOCK_VECTORS = WIDTH == 16 ? 3 : 2 };

/* A sparse product takes about SPARSE_COST times as long for each value that it uses. */
enum { SPARSE_VECTORS = 6, SPARSE_COST = 3, MOST_LISTED = 4096 };

/* The most rows of `right` that are copied at once. */
enum { PANEL_ROWS = 256, ROWS_WORTH_A_COPY = 2 * BLOCK_ROWS };

/* `rows` and `vectors` are constants at each call, so that the sums stay in registers. */
static inline __attribute__((always_inline)) void
set_block(Matrix sum, Matrix start, Matrix left, Matrix right, size_t row, size_t rows, size_t vectors)
{
    Floats sums[BLOCK_ROWS * BLOCK_VECTORS];
#pragma GCC unroll 24
    for (size_t i = 0; i < rows * vectors; i++)
        sums[i] = vectors_at(start, row + i / vectors, 0)[i % vectors];
    for (size_t k = 0; k < left.columns; k++) {
#pragma GCC unroll 24
        for (size_t i = 0; i < rows * vectors; i++)
            sums[i] +=
                left.values[(row + i / vectors) * left.stride + k] * vectors_at(right, k, 0)[i % vectors];
    }
#pragma GCC unroll 24
    for (size_t i = 0; i < rows * vectors; i++)
        vectors_at(sum, row + i / vectors, 0)[i % vectors] = sums[i];
}

/* The columns of a wide matrix would crowd into a few sets of the cache, so they are copied together. */
static inline __attribute__((always_inline)) void set_columns(Matrix sum, Matrix start, Matrix left,
                                                              Matrix right, size_t column, size_t vectors)
{
    _Alignas(sizeof(Floats)) Floats panel[PANEL_ROWS * BLOCK_VECTORS];
    sum.values += column;
    start.values += column;
    right.values += column;
    if (left.rows >= ROWS_WORTH_A_COPY && right.rows <= PANEL_ROWS && right.stride > vectors * WIDTH) {
        for (size_t k = 0; k < right.rows; k++)
            for (size_t i = 0; i < vectors; i++)
                panel[k * vectors + i] = vectors_at(right, k, 0)[i];
        right.values = (float *)panel;
        right.stride = vectors * WIDTH;
    }
    size_t row = 0;
    for (; row + BLOCK_ROWS <= left.rows; row += BLOCK_ROWS)
        set_block(sum, start, left, right, row, BLOCK_ROWS, vectors);
    for (; row + 3 <= left.rows; row += 3)
        set_block(sum, start, left, right, row, 3, vectors);
    if (row + 2 == left.rows)
        set_block(sum, start, left, right, row, 2, vectors);
    else if (row < left.rows)
        set_block(sum, start, left, right, row, 1, vectors);
}

void NAMED(set_product, KIND)(Matrix sum, Matrix start, Matrix left, Matrix right)
{
    size_t column = 0;
    /* Two blocks of two vectors are faster than one of three and one of one. */
    for (; column + BLOCK_VECTORS * WIDTH <= right.columns &&
           (BLOCK_VECTORS == 2 || (right.columns - column) / WIDTH != 4);
         column += BLOCK_VECTORS * WIDTH)
        set_columns(sum, start, left, right, column, BLOCK_VECTORS);
    for (; BLOCK_VECTORS > 2 && column + 2 * WIDTH <= right.columns; column += 2 * WIDTH)
        set_columns(sum, start, left, right, column, 2);
    for (; column + WIDTH <= right.columns; column += WIDTH)
        set_columns(sum, start, left, right, column, 1);
    for (; column < right.columns; column++) {
        for (size_t row = 0; row < left.rows; row++) {
            float value = start.values[row * start.stride + column];
            for (size_t k = 0; k < left.columns; k++)
                value += left.values[row * left.stride + k] * right.values[k * right.stride + column];
            sum.values[row * sum.stride + column] = value;
        }
    }
}

/* Of one row, with the rows of `right` that are listed. */
static inline __attribute__((always_inline)) void add_listed(Floats *sum, const float *left, Matrix right,
                                                             size_t column, const unsigned *list,
                                                             size_t count, size_t vectors)
{
    Floats sums[SPARSE_VECTORS];
#pragma GCC unroll 6
    for (size_t i = 0; i < vectors; i++)
        sums[i] = sum[i];
    for (size_t k = 0; k < count; k++) {
#pragma GCC unroll 6
        for (size_t i = 0; i < vectors; i++)
            sums[i] += left[list[k]] * vectors_at(right, list[k], column)[i];
    }
#pragma GCC unroll 6
    for (size_t i = 0; i < vectors; i++)
        sum[i] = sums[i];
}

static void add_sparse(Matrix sum, Matrix left, Matrix right, size_t row)
{
    unsigned list[MOST_LISTED];
    size_t count = 0, column = 0;
    for (unsigned first = 0; first < left.columns; first += WIDTH)
        for (uint32_t rest = negative_lanes(-*vectors_at(left, row, first)); rest; rest &= rest - 1)
            list[count++] = first + (unsigned)__builtin_ctz(rest);
    const float *values = &left.values[row * left.stride];
    for (; column + SPARSE_VECTORS * WIDTH <= right.columns; column += SPARSE_VECTORS * WIDTH)
        add_listed(vectors_at(sum, row, column), values, right, column, list, count, SPARSE_VECTORS);
    for (; column < right.columns; column += WIDTH)
        add_listed(vectors_at(sum, row, column), values, right, column, list, count, 1);
}

/* In a trained model, ReLU leaves few values above 0. */
void NAMED(add_rectified, KIND)(Matrix sum, Matrix left, Matrix right)
{
    bool fits = left.columns % WIDTH == 0 && right.columns % WIDTH == 0 && left.columns <= MOST_LISTED;
    size_t active = 0;
    for (size_t row = 0; row < left.rows; row++) {
        float *values = &left.values[row * left.stride];
        unsigned count = 0;
        for (size_t i = 0; i < left.columns; i++) {
            count += values[i] > 0;
            values[i] = values[i] > 0 ? values[i] : 0;
        }
        active += count;
    }
    if (!fits || active * SPARSE_COST > left.rows * left.columns) {
        NAMED(set_product, KIND)(sum, sum, left, right);
        return;
    }
    for (size_t row = 0; row < left.rows; row++)
        add_sparse(sum, left, right, row);
}

static inline Floats higher(Floats a, Floats b)
{
    Words is_a = a > b;
    return (Floats)((is_a & (Words)a) | (~is_a & (Words)b));
}

/* 2^x for x up to 0, within 3e-6: a whole power, times Taylor's series of the rest. Adding 1.5 * 2^23 rounds
 * a float to a whole number, which then stands in its lowest bits. */
static inline Floats power_of_two(Floats x)
{
    const float rounder = 0x1.8p23F;
    const Floats least = (Floats){0} - 40;
    x = higher(x, least);
    Floats whole = x + rounder, rest = (x - (whole - rounder)) * 0.69314718F;
    Floats series =
        1 + rest * (1 + rest * (1.0F / 2 + rest * (1.0F / 6 + rest * (1.0F / 24 + rest * (1.0F / 120)))));
    return (Floats)((Words)series + ((Words)whole - (Words)((Floats){0} + rounder)) * (1 << 23));
}

void NAMED(exponentiate, KIND)(Matrix scores, float scale, float *sums)
{
    for (size_t column = 0; column < scores.columns; column += WIDTH) {
        Floats highest = *vectors_at(scores, 0, column), sum = {0};
        for (size_t row = 1; row < scores.rows; row++)
            highest = higher(highest, *vectors_at(scores, row, column));
        for (size_t row = 0; row < scores.rows; row++) {
            Floats *values = vectors_at(scores, row, column);
            *values = power_of_two((*values - highest) * (scale * 1.44269504F));
            sum += *values;
        }
        *(Floats *)&sums[column] = sum;
    }
}
