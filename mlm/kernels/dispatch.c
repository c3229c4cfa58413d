#include "mlm/kernels/dispatch.h"

static bool always(void)
{
    return true;
}

#ifdef __x86_64__
static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vl");
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

#define KERNELS(kind)                                                                                        \
    set_product_##kind, add_rectified_##kind, exponentiate_##kind, set_bit_product_##kind, binarise_##kind,  \
        encode_##kind

const Kernels all_kernels[] = {
#ifdef __x86_64__
    {"AVX-512", has_avx512, KERNELS(avx512)},
    {"AVX2", has_avx2, KERNELS(avx2)},
#endif
    {"portable", always, KERNELS(portable)},
    {0},
};

const Kernels *best_kernels(void)
{
    const Kernels *kernels = all_kernels;
    while (!kernels->is_supported())
        kernels++;
    return kernels;
}
