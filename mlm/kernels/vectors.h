/* The build compiles the kernels once for each kind of processor, and KIND goes into their names. Vectors are
 * as wide as the processor's. */
#ifndef MLM_KERNELS_VECTORS_H
#define MLM_KERNELS_VECTORS_H

#include "mlm/kernels/dispatch.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define JOINED(name, kind) name##_##kind
#define NAMED(name, kind) JOINED(name, kind)

#if defined(__AVX512BW__)
enum { WIDTH = 16 };
#elif defined(__AVX2__)
enum { WIDTH = 8 };
#else
enum { WIDTH = 4 };
#endif

typedef float Floats __attribute__((vector_size(WIDTH * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef int32_t Words __attribute__((vector_size(WIDTH * sizeof(float)), aligned(sizeof(float)), may_alias));

static inline Floats *vectors_at(Matrix matrix, size_t row, size_t column)
{
    return (Floats *)&matrix.values[row * matrix.stride + column];
}

static inline uint32_t negative_lanes(Floats x)
{
#if defined(__AVX512BW__)
    return _mm512_cmp_ps_mask((__m512)x, _mm512_setzero_ps(), _CMP_LT_OQ);
#elif defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((__m256)(x < 0));
#else
    Words bits = (x < 0) & (Words){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

#endif
