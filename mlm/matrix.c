#include "mlm/matrix.h"

static bool always(void)
{
    return true;
}

#ifdef __x86_64__
static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

const Kernels all_kernels[] = {
#ifdef __x86_64__
    {"AVX-512", has_avx512, add_product_avx512, exponentiate_avx512, add_bit_product_avx512,
     pack_signs_avx512},
    {"AVX2", has_avx2, add_product_avx2, exponentiate_avx2, add_bit_product_avx2, pack_signs_avx2},
#endif
    {"portable", always, add_product_portable, exponentiate_portable, add_bit_product_portable,
     pack_signs_portable},
    {0},
};

const Kernels *best_kernels(void)
{
    const Kernels *kernels = all_kernels;
    while (!kernels->is_supported())
        kernels++;
    return kernels;
}
