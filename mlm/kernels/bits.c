/* Products of bits. A vector holds one word of each of its columns. Words are split into their low and high
 * nibbles once, and a shuffle then counts the set bits of all nibbles of a vector. */
#include "mlm/kernels/vectors.h"

/* A byte can hold the counts of so many words. */
enum { NIBBLES = 0x0F0F0F0F, MOST_WORDS = 15, BLOCK_ROWS = WIDTH == 16 ? 8 : 4, BLOCK_VECTORS = 2 };

#ifdef __AVX2__
#define COUNTS _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4)
#endif

/* The set bits in each byte, which is below 16. */
static inline Words byte_counts(Words x)
{
#if defined(__AVX512BW__)
    return (Words)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(COUNTS), (__m512i)x);
#elif defined(__AVX2__)
    return (Words)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(COUNTS), (__m256i)x);
#else
    x -= x >> 1 & 0x05050505;
    return (x & 0x03030303) + (x >> 2 & 0x03030303);
#endif
}

/* Of each word. */
static inline Words byte_sums(Words x)
{
#if defined(__AVX512BW__)
    return (Words)_mm512_madd_epi16(_mm512_maddubs_epi16((__m512i)x, _mm512_set1_epi8(1)),
                                    _mm512_set1_epi16(1));
#elif defined(__AVX2__)
    return (Words)_mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)x, _mm256_set1_epi8(1)),
                                    _mm256_set1_epi16(1));
#else
    x = (x & 0x00FF00FF) + (x >> 8 & 0x00FF00FF);
    return (x & 0xFFFF) + (x >> 16);
#endif
}

/* The lanes of `x` from the second on, and then the first of `next`. */
static inline Floats followed_by(Floats x, Floats next)
{
#if defined(__AVX512BW__)
    return __builtin_shufflevector(x, next, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
#elif defined(__AVX2__)
    return __builtin_shufflevector(x, next, 1, 2, 3, 4, 5, 6, 7, 8);
#else
    return __builtin_shufflevector(x, next, 1, 2, 3, 4);
#endif
}

static inline float held(float value)
{
    value = value < -1 ? -1 : value;
    return value > 1 ? 1 : value;
}

/* Each value is held between -1 and 1, and gets the error that the sign of the one above it left. */
static void dither(Matrix x)
{
    for (size_t i = 0; i < x.columns; i++)
        x.values[i] = held(x.values[i]);
    for (size_t row = 1; row < x.rows; row++) {
        float *restrict values = &x.values[row * x.stride];
        const float *restrict above = values - x.stride;
        for (size_t i = 0; i < x.columns; i++)
            values[i] = held(values[i]) + (above[i] - (above[i] < 0 ? -1.0F : 1.0F));
    }
}

/* The last channel's neighbour is the first. */
static inline __attribute__((always_inline)) void pack_signs(Bits bits, Matrix x, bool subtracts)
{
    for (size_t row = 0; row < x.rows; row++) {
        const float *values = &x.values[row * x.stride];
        uint32_t *words = &bits.values[row * bits.words];
        size_t column = 0;
        for (; column + WORD_BITS <= x.columns; column += WORD_BITS) {
            uint32_t negative = 0;
            for (size_t i = column; i < column + WORD_BITS; i += WIDTH) {
                Floats own = *vectors_at(x, row, i);
                if (subtracts)
                    own -= i + WIDTH < x.columns ? *vectors_at(x, row, i + 1)
                                                 : followed_by(own, *vectors_at(x, row, 0));
                negative |= negative_lanes(own) << (i - column);
            }
            *words++ = ~negative;
        }
        if (column < x.columns)
            *words = UINT32_MAX;
        for (; column < x.columns; column++)
            *words ^= (uint32_t)(values[column] < (subtracts ? values[(column + 1) % x.columns] : 0))
                      << column % WORD_BITS;
    }
}

void NAMED(binarise, KIND)(Bits bits, Matrix x, Binary binary)
{
    if (binary == BINARY_DITHER)
        dither(x);
    if (binary == BINARY_DELTA)
        pack_signs(bits, x, true);
    else
        pack_signs(bits, x, false);
}

/* Some words of some rows, split. */
typedef struct {
    int32_t nibbles[MOST_WORDS][BLOCK_ROWS][2];
    size_t first, count;
} Strip;

/* In each byte. The strip's bits are inverted, which makes XNOR of XOR. */
static inline Words agreements(Words weights, const Strip *strip, size_t word, size_t row)
{
    return byte_counts((weights & NIBBLES) ^ strip->nibbles[word][row][0]) +
           byte_counts((weights >> 4 & NIBBLES) ^ strip->nibbles[word][row][1]);
}

/* `rows` and `vectors` are constants at each call, so that the counts stay in registers. */
static inline __attribute__((always_inline)) void set_block(Matrix sum, Matrix start, const Strip *strip,
                                                            const Signs *right, size_t first, size_t column,
                                                            size_t rows, size_t vectors)
{
    Words counts[BLOCK_ROWS * BLOCK_VECTORS];
    const uint32_t *words = &right->words[strip->first * right->columns + first + column];
#pragma GCC unroll 16
    for (size_t i = 0; i < rows * vectors; i++)
        counts[i] = agreements(((const Words *)words)[i % vectors], strip, 0, i / vectors);
    for (size_t k = 1; k < strip->count; k++) {
        words += right->columns;
#pragma GCC unroll 16
        for (size_t i = 0; i < rows * vectors; i++)
            counts[i] += agreements(((const Words *)words)[i % vectors], strip, k, i / vectors);
    }
    const Floats *factors = (const Floats *)&right->factors[first + column];
    Floats offsets[BLOCK_VECTORS];
    for (size_t i = 0; i < vectors; i++)
        offsets[i] = strip->first == 0 ? ((const Floats *)&right->offsets[first + column])[i] : (Floats){0};
#pragma GCC unroll 16
    for (size_t i = 0; i < rows * vectors; i++)
        vectors_at(sum, i / vectors, column)[i % vectors] =
            vectors_at(start, i / vectors, column)[i % vectors] + offsets[i % vectors] +
            factors[i % vectors] * __builtin_convertvector(byte_sums(counts[i]), Floats);
}

static inline __attribute__((always_inline)) void
set_rows(Matrix sum, Matrix start, Bits left, const Signs *right, size_t first, size_t row, size_t rows)
{
    Strip strip;
    sum.values += row * sum.stride;
    start.values += row * start.stride;
    for (strip.first = 0; strip.first < left.words; strip.first += MOST_WORDS, start = sum) {
        strip.count = left.words - strip.first < MOST_WORDS ? left.words - strip.first : MOST_WORDS;
        for (size_t k = 0; k < strip.count; k++) {
            for (size_t i = 0; i < rows; i++) {
                uint32_t word = ~left.values[(row + i) * left.words + strip.first + k];
                strip.nibbles[k][i][0] = (int32_t)(word & NIBBLES);
                strip.nibbles[k][i][1] = (int32_t)(word >> 4 & NIBBLES);
            }
        }
        size_t column = 0;
        for (; column + BLOCK_VECTORS * WIDTH <= sum.columns; column += BLOCK_VECTORS * WIDTH)
            set_block(sum, start, &strip, right, first, column, rows, BLOCK_VECTORS);
        if (column + WIDTH <= sum.columns)
            set_block(sum, start, &strip, right, first, column, rows, 1);
    }
}

void NAMED(set_bit_product, KIND)(Matrix sum, Matrix start, Bits left, const Signs *right, size_t first)
{
    size_t row = 0;
    for (; row + BLOCK_ROWS <= left.rows; row += BLOCK_ROWS)
        set_rows(sum, start, left, right, first, row, BLOCK_ROWS);
    for (; row < left.rows; row++)
        set_rows(sum, start, left, right, first, row, 1);
    for (size_t column = first + sum.columns / WIDTH * WIDTH; column < first + sum.columns; column++) {
        for (row = 0; row < left.rows; row++) {
            int count = 0;
            for (size_t k = 0; k < left.words; k++)
                count += __builtin_popcount(
                    ~(left.values[row * left.words + k] ^ right->words[k * right->columns + column]));
            sum.values[row * sum.stride + column - first] =
                start.values[row * start.stride + column - first] + right->offsets[column] +
                right->factors[column] * (float)count;
        }
    }
}
