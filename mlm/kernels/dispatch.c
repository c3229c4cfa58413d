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
    {"VNNI", has_vnni, KERNELS(avx512), set_integer_product_vnni, true},
    {"AVX-512", has_avx512, KERNELS(avx512), set_integer_product_avx512, true},
    {"AVX2", has_avx2, KERNELS(avx2), set_integer_product_avx2, false},
#endif
    {"portable", always, KERNELS(portable), set_integer_product_portable, false},
    {0},
};

static void *choose_kernels(G_GNUC_UNUSED void *data)
{
    const Kernels *kernels = all_kernels;
    bool avoids_avx512 = g_strcmp0(g_getenv("LOOPJURY_NO_AVX512"), "1") == 0;
    while (!kernels->is_supported() || (avoids_avx512 && kernels->is_avx512))
        kernels++;
    return (void *)kernels;
}

const Kernels *best_kernels(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, choose_kernels, NULL);
}
