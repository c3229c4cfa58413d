/* The speed of each kernel beside libtorch and OpenBLAS, on one thread and the shipped model's shapes. */
#include "mlm/kernels/dispatch.h"
#include "mlm/train/network.h"

#include <cblas.h>
#include <time.h>

#define OPERATIONS 1e9

enum { ROUNDS = 5 };

/* These two are only called with `sum` as their start. */
static void by_openblas(Matrix sum, G_GNUC_UNUSED Matrix start, Matrix left, Matrix right)
{
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)left.rows, (int)right.columns,
                (int)left.columns, 1, left.values, (int)left.stride, right.values, (int)right.stride, 1,
                sum.values, (int)sum.stride);
}

static void by_libtorch(Matrix sum, G_GNUC_UNUSED Matrix start, Matrix left, Matrix right)
{
    network_add_product(sum.values, left.values, right.values, left.rows, left.columns, right.columns);
}

static IntegerProduct *timed;

/* It takes the bytes of `right` for pairs, and its first row for scales. */
static void by_integers(Matrix sum, Matrix start, Matrix left, Matrix right)
{
    timed(sum, start, left,
          &(ModelTensor){.rows = (unsigned)right.rows,
                         .columns = (unsigned)right.columns,
                         .scales = right.values,
                         .pairs = (int16_t *)right.values},
          0);
}

static Matrix matrix_of(size_t rows, size_t columns)
{
    return (Matrix){g_aligned_alloc0(rows * columns, sizeof(float), LANES * sizeof(float)), rows, columns,
                    columns};
}

/* The best of some rounds, in GFLOP/s. */
static double speed_of(Product *product, const unsigned *shape)
{
    Matrix left = matrix_of(shape[0], shape[1]), right = matrix_of(shape[1], shape[2]),
           sum = matrix_of(shape[0], shape[2]);
    double each = 2.0 * shape[0] * shape[1] * shape[2], best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        long count = (long)(OPERATIONS / each);
        clock_t start = clock();
        for (long i = 0; i < count; i++)
            product(sum, sum, left, right);
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        best = MAX(best, (double)count * each / seconds / OPERATIONS);
    }
    g_aligned_free(left.values);
    g_aligned_free(right.values);
    g_aligned_free(sum.values);
    return best;
}

static void show(const char *name, Product *product, const Settings *settings)
{
    const unsigned window = settings->window, width = settings->width, usual = 48;
    const unsigned shapes[][3] = {{usual, width, settings->hidden},
                                  {window, width, 2 * width},
                                  {window, width, settings->hidden},
                                  {window, settings->hidden, width},
                                  {window, width / settings->heads, usual}};
    g_print("%-18s", name);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree char *cell = product
                                    ? g_strdup_printf("%.0f", speed_of(product, shapes[i]))
                                    : g_strdup_printf("%ux%ux%u", shapes[i][0], shapes[i][1], shapes[i][2]);
        g_print("%12s", cell);
    }
    g_print("\n");
}

int main(void)
{
    g_autoptr(Model) model = model_shipped(NULL);
    g_autoptr(Network) network = network_new(model, (Regime){.threads = 1}, NULL);
    openblas_set_num_threads(1);
    show("GFLOP/s", NULL, &model->settings);
    for (const Kernels *kernels = all_kernels; kernels->name; kernels++)
        if (kernels->is_supported())
            show(kernels->name, kernels->set_product, &model->settings);
    for (const Kernels *kernels = all_kernels; kernels->name; kernels++) {
        g_autofree char *name = g_strconcat(kernels->name, ", 8 bits", NULL);
        timed = kernels->set_integer_product;
        if (kernels->is_supported())
            show(name, by_integers, &model->settings);
    }
    show("OpenBLAS", by_openblas, &model->settings);
    show("libtorch", by_libtorch, &model->settings);
    return 0;
}
