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

static bool has_vnni(void)
{
    return has_avx512() && __builtin_cpu_supports("avx512vnni");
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
    {"VNNI", has_vnni, KERNELS(avx512), set_integer_product_vnni},
    {"AVX-512", has_avx512, KERNELS(avx512), set_integer_product_avx512},
    {"AVX2", has_avx2, KERNELS(avx2), set_integer_product_avx2},
#endif
    {"portable", always, KERNELS(portable), set_integer_product_portable},
    {0},
};

const Kernels *best_kernels(void)
{
    const Kernels *kernels = all_kernels;
    while (!kernels->is_supported())
        kernels++;
    return kernels;
}
