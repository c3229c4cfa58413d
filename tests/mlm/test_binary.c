/* One-bit inputs and weights, against plain code. */
#include "mlm/kernels/dispatch.h"
#include "tests/support.h"

#include <math.h>

enum { ROWS = 19, MOST = 530 };

static float *random_values(size_t count)
{
    float *values = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)g_test_rand_int_range(-12, 13) / 8; /* so that all sums are exact */
    return values;
}

static float sign_of(float value)
{
    return value < 0 ? -1 : 1;
}

/* Each as its paper gives it. */
static float *plain_bits(const float *x, size_t columns, Binary binary)
{
    float *bits = g_new0(float, ROWS *columns);
    for (size_t column = 0; column < columns; column++) {
        float error = 0;
        for (size_t at = column; at < ROWS * columns; at += columns) {
            float wanted = binary == BINARY_DELTA    ? x[at] - x[at - column + (column + 1) % columns]
                           : binary == BINARY_DITHER ? CLAMP(x[at], -1, 1) + error
                                                     : x[at];
            bits[at] = sign_of(wanted);
            error = wanted - bits[at];
        }
    }
    return bits;
}

static Model *model_of(unsigned width, unsigned hidden, Binary binary)
{
    GPtrArray *words = g_ptr_array_new();
    for (size_t i = 0; i < SPECIAL_WORDS; i++)
        g_ptr_array_add(words, (void *)special_words[i]);
    Model *model = model_new(&(Settings){5, 32, width, 1, 1, hidden, 0, binary}, words);
    for (unsigned i = 0; i < model->tensor_count; i++) {
        tensor_allocate(&model->tensors[i]);
        for (size_t j = 0; j < tensor_size(&model->tensors[i]); j++)
            model->tensors[i].values[j] = i == TENSOR_CALIBRATION || g_test_rand_bit() ? 0.5F : -0.5F;
    }
    model_binarise(model);
    return model;
}

static void check_layer(const Kernels *kernels, const Model *model, unsigned which, size_t first)
{
    const ModelTensor *matrix = layer_tensor(model, 0, which);
    size_t inner = matrix->rows, columns = matrix->columns - first;
    g_autofree float *x = random_values(ROWS * inner), *start = random_values(columns),
                     *sums = g_new0(float, ROWS *columns),
                     *signs = plain_bits(x, inner, model->settings.binary);
    g_autofree uint32_t *words = g_new0(uint32_t, ROWS *words_for(inner));
    Bits bits = {words, ROWS, words_for(inner)};
    kernels->binarise(bits, (Matrix){x, ROWS, inner, inner}, model->settings.binary);
    kernels->set_bit_product((Matrix){sums, ROWS, columns, columns}, (Matrix){.values = start}, bits,
                             matrix->signs, first);
    float lift = is_rectified(model->settings.binary, which) ? 1 : 0;
    for (size_t i = 0; i < ROWS * columns; i++) {
        float expected = start[i % columns];
        for (size_t k = 0; k < inner; k++)
            expected += (signs[i / columns * inner + k] + lift) *
                        matrix->values[k * matrix->columns + first + i % columns];
        g_assert_cmpfloat(sums[i], ==, expected);
    }
}

static void test_counts(void)
{
    static const unsigned shapes[][2] = {{2, 3}, {32, 31}, {50, 97}, {96, 256}, {66, MOST}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes) * (BINARY_KINDS - 1); i++) {
        const unsigned *shape = shapes[i % G_N_ELEMENTS(shapes)];
        g_autoptr(Model) model =
            model_of(shape[0], shape[1], (Binary)(BINARY_SIGN + i / G_N_ELEMENTS(shapes)));
        for (const Kernels *kernels = all_kernels; kernels->name; kernels++) {
            if (!kernels->is_supported())
                continue;
            check_layer(kernels, model, TENSOR_QKV, shape[0]);
            check_layer(kernels, model, TENSOR_EXPAND, 0);
            check_layer(kernels, model, TENSOR_CONTRACT, 0);
        }
    }
}

/* A byte's count is at its highest where all bits agree. */
static void test_full_agreement(void)
{
    enum { WORDS = 100, COLUMNS = 2 * LANES };
    static uint32_t words[WORDS * COLUMNS];
    float factors[COLUMNS], zeros[COLUMNS] = {0}, sums[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        factors[i] = 1;
    for (const Kernels *kernels = all_kernels; kernels->name; kernels++) {
        if (!kernels->is_supported())
            continue;
        kernels->set_bit_product((Matrix){sums, 1, COLUMNS, COLUMNS}, (Matrix){.values = zeros},
                                 (Bits){words, 1, WORDS}, &(Signs){words, factors, zeros, COLUMNS}, 0);
        for (size_t i = 0; i < COLUMNS; i++)
            g_assert_cmpint(lroundf(sums[i]), ==, (long)WORDS * WORD_BITS);
    }
}

static void test_file(void)
{
    g_autoptr(Model) model = model_of(50, 97, BINARY_DITHER);
    g_autoptr(GString) bytes = model_bytes(model);
    g_autoptr(Model) copy = model_parse((const unsigned char *)bytes->str, bytes->len, NULL);
    g_assert_cmpint(copy->settings.binary, ==, BINARY_DITHER);
    for (unsigned i = 0; i < model->tensor_count; i++)
        for (size_t j = 0; j < tensor_size(&model->tensors[i]); j++)
            g_assert_cmpfloat(copy->tensors[i].values[j], ==, model->tensors[i].values[j]);
    g_assert_true(model_write(model, "model", NULL));
    run_shell(
        "sed 's/\"dither\"/\"delta\" /' model >other; sed 's/\"dither\"/\"dotted\"/' model >unknown; : >a.c");
    assert_run("scan --model other a.c", 2, "do not match its checksum");
    assert_run("scan --model unknown a.c", 2, "one of sign, dither and delta");
}

static void test_tiny(void)
{
    write_text("a.c", "#include <stdio.h>\nvoid f(int n, double *restrict a) {\nfor (int i = 0; i < n; i++) "
                      "a[i] = 0;\nfor (int i = 0; i < n; i++) printf(\"%d\", i); }");
    assert_run("scan --model tiny a.c", 0, "2 agree, 0 disagree");
    run_shell("loopjury export -o copy tiny; cmp copy '" SOURCE_ROOT "/mlm/model/tiny.safetensors';"
              "loopjury scan --format json --model tiny a.c >1; loopjury scan --format json --model copy a.c "
              ">2; cmp 1 2;"
              "loopjury scan --format json a.c >3; if cmp -s 1 3; then exit 1; fi");
    assert_run("scan --model ./tiny a.c", 2, "./tiny: No such file");
    assert_run("train --binary half -o m corpus", 2, "--binary must be sign, dither or delta");
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/binary/counts", test_counts);
    tests_add("/binary/full-agreement", test_full_agreement);
    tests_add("/binary/file", test_file);
    tests_add("/binary/tiny", test_tiny);
    return g_test_run();
}
