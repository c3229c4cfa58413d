/* Each kind of kernel that this processor can run, and 8-bit weights. */
#include "mlm/kernels/dispatch.h"
#include "tests/support.h"

#include <math.h>
#include <string.h>

enum { STRIDE = 131, SIZE = STRIDE * STRIDE };

static float *random_values(void)
{
    float *values = g_new(float, SIZE);
    for (size_t i = 0; i < SIZE; i++)
        values[i] = (float)g_test_rand_int_range(-8, 9) / 4; /* so that all sums are exact */
    return values;
}

/* With a stride of 0, one row is the start of all. */
static void check_product(const Kernels *kernels, size_t rows, size_t inner, size_t columns, size_t stride)
{
    g_autofree float *left = random_values(), *right = random_values(), *sum = random_values(),
                     *start = random_values(), *expected = g_memdup2(sum, SIZE * sizeof *sum);
    kernels->set_product((Matrix){sum, rows, columns, STRIDE}, (Matrix){.values = start, .stride = stride},
                         (Matrix){left, rows, inner, STRIDE}, (Matrix){right, inner, columns, STRIDE});
    for (size_t i = 0; i < SIZE; i++) {
        for (size_t k = 0; i / STRIDE < rows && i % STRIDE < columns && k < inner; k++)
            expected[i] = (k == 0 ? start[i / STRIDE * stride + i % STRIDE] : expected[i]) +
                          left[i / STRIDE * STRIDE + k] * right[k * STRIDE + i % STRIDE];
        g_assert_cmpfloat(sum[i], ==, expected[i]);
    }
}

static void check_rectified(const Kernels *kernels, size_t inner, size_t columns, float lowering)
{
    enum { ROWS = 5 };
    g_autofree float *left = random_values(), *right = random_values(), *sum = random_values(),
                     *expected = g_memdup2(sum, SIZE * sizeof *sum);
    for (size_t i = 0; i < SIZE; i++)
        left[i] -= lowering;
    for (size_t i = 0; i < SIZE; i++)
        for (size_t k = 0; i / STRIDE < ROWS && i % STRIDE < columns && k < inner; k++)
            expected[i] += MAX(left[i / STRIDE * STRIDE + k], 0) * right[k * STRIDE + i % STRIDE];
    kernels->add_rectified((Matrix){sum, ROWS, columns, STRIDE}, (Matrix){left, ROWS, inner, STRIDE},
                           (Matrix){right, inner, columns, STRIDE});
    for (size_t i = 0; i < SIZE; i++)
        g_assert_cmpfloat(sum[i], ==, expected[i]);
}

static void check_exponential(const Kernels *kernels, float scale)
{
    enum { ROWS = 100, COLUMNS = 2 * LANES };
    g_autofree float *scores = random_values(), *before = g_memdup2(scores, SIZE * sizeof *scores);
    float sums[COLUMNS];
    kernels->exponentiate((Matrix){scores, ROWS, COLUMNS, STRIDE}, scale, sums);
    for (size_t column = 0; column < COLUMNS; column++) {
        double highest = -INFINITY, sum = 0;
        for (size_t row = 0; row < ROWS; row++)
            highest = MAX(highest, before[row * STRIDE + column]);
        for (size_t row = 0; row < ROWS; row++) {
            double exact = exp((before[row * STRIDE + column] - highest) * scale);
            g_assert_cmpfloat_with_epsilon(scores[row * STRIDE + column], exact, 1e-5 * exact + 1e-11);
            sum += exact;
        }
        g_assert_cmpfloat_with_epsilon(sums[column], sum, 1e-5 * sum);
    }
}

static void test_kernels(void)
{
    for (const Kernels *kernels = all_kernels; kernels->name; kernels++) {
        for (size_t columns = 1; kernels->is_supported() && columns <= STRIDE; columns += 5)
            check_product(kernels, 1 + columns % 23, 1 + columns % 17, columns, columns % 2 * STRIDE);
        for (size_t columns = 8; kernels->is_supported() && columns <= STRIDE; columns += 8) {
            check_rectified(kernels, 136 - columns, columns, 0);
            check_rectified(kernels, 64, columns, 1.5F);
        }
        for (int power = -2; kernels->is_supported() && power < 8; power++)
            check_exponential(kernels, ldexpf(1, power));
    }
}

static void encode_alone(Forward *encode, const Model *model, Buffers *buffers, const int *ids, size_t count,
                         float *row)
{
    encode(model, buffers, (Sequences){ids, &(Sequence){count, count / 2}, 1}, &row);
}

static void test_encoders(void)
{
    g_autoptr(Model) model = model_shipped(NULL);
    g_autofree float *expected = g_new(float, model->settings.width),
                     *row = g_new(float, model->settings.width);
    int ids[STRIDE];
    for (size_t i = 0; i < STRIDE; i++)
        ids[i] = g_test_rand_int_range(0, 60);
    for (size_t count = 1; count <= STRIDE; count += 26) {
        g_auto(Buffers) plain = {0};
        encode_alone(encode_portable, model, &plain, ids, count, expected);
        for (const Kernels *kernels = all_kernels; kernels->name; kernels++) {
            if (!kernels->is_supported())
                continue;
            g_auto(Buffers) buffers = {0};
            encode_alone(kernels->encode, model, &buffers, ids, count, row);
            for (size_t i = 0; i < model->settings.width; i++)
                g_assert_cmpfloat_with_epsilon(row[i], expected[i], 1e-2);
        }
    }
}

/* What longer and shorter passes left in the buffers changes no bit of a result. */
static void check_reuse(const Kernels *kernels, const Model *model)
{
    static const size_t counts[] = {20, 3, STRIDE, 1, 49, STRIDE - 1};
    size_t size = model->settings.width * sizeof(float);
    g_autofree float *expected = g_malloc(size), *row = g_malloc(size);
    g_auto(Buffers) used = {0};
    int ids[STRIDE];
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        for (size_t j = 0; j < STRIDE; j++)
            ids[j] = g_test_rand_int_range(0, 60);
        g_auto(Buffers) fresh = {0};
        encode_alone(kernels->encode, model, &fresh, ids, counts[i], expected);
        encode_alone(kernels->encode, model, &used, ids, counts[i], row);
        g_assert_cmpint(memcmp(row, expected, size), ==, 0);
    }
}

static void test_reused_buffers(void)
{
    g_autoptr(Model) model = model_shipped(NULL), tiny = model_named("tiny", NULL);
    for (const Kernels *kernels = all_kernels; kernels->name; kernels++) {
        if (!kernels->is_supported())
            continue;
        check_reuse(kernels, model);
        check_reuse(kernels, tiny);
    }
}

static void check_batch(const Kernels *kernels, const Model *model)
{
    static const Sequence sequences[] = {{20, 10}, {3, 1}, {1, 0}, {49, 24}, {8, 4}};
    enum { COUNT = G_N_ELEMENTS(sequences), TOKENS = 81 };
    size_t width = model->settings.width;
    g_autofree float *together = g_new(float, COUNT *width), *alone = g_new(float, width);
    float *rows[COUNT];
    int ids[TOKENS];
    for (size_t i = 0; i < TOKENS; i++)
        ids[i] = g_test_rand_int_range(0, 60);
    for (size_t i = 0; i < COUNT; i++)
        rows[i] = &together[i * width];
    g_auto(Buffers) buffers = {0};
    kernels->encode(model, &buffers, (Sequences){ids, sequences, COUNT}, rows);
    for (size_t i = 0, start = 0; i < COUNT; start += sequences[i++].length) {
        encode_alone(kernels->encode, model, &buffers, &ids[start], sequences[i].length, alone);
        for (size_t j = 0; j < width; j++)
            g_assert_cmpfloat(rows[i][j], ==, alone[j]);
    }
}

static void test_batches(void)
{
    static const char *const names[] = {"default", "rounded", "tiny"};
    run_shell("loopjury export --int8 -o rounded");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Model) model = model_named(names[i], NULL);
        for (const Kernels *kernels = all_kernels; kernels->name; kernels++)
            if (kernels->is_supported())
                check_batch(kernels, model);
    }
}

/* The portable kernels, which come last, round each product before they add it. */
static void test_same_bits(void)
{
    static const char *const names[] = {"default", "tiny"};
    int ids[STRIDE];
    for (size_t i = 0; i < STRIDE; i++)
        ids[i] = g_test_rand_int_range(0, 60);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Model) model = model_named(names[i], NULL);
        g_autofree float *expected = g_new(float, model->settings.width),
                         *row = g_new(float, model->settings.width);
        g_auto(Buffers) best = {0};
        encode_alone(best_kernels()->encode, model, &best, ids, STRIDE, expected);
        for (const Kernels *kernels = best_kernels(); kernels[1].name; kernels++) {
            g_auto(Buffers) buffers = {0};
            encode_alone(kernels->encode, model, &buffers, ids, STRIDE, row);
            for (size_t j = 0; j < model->settings.width; j++)
                g_assert_cmpfloat(row[j], ==, expected[j]);
        }
    }
}

static void test_without_avx512(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
        g_test_trap_assert_passed();
        return;
    }
    g_setenv("LOOPJURY_NO_AVX512", "1", TRUE);
    g_assert_true(g_strv_contains((const char *[]){"AVX2", "portable", NULL}, best_kernels()->name));
}

/* The encoder has 430,080 weights in its matrices, and each loses three bytes. */
static void test_int8(void)
{
    run_shell("loopjury export -o whole; cmp whole '" SOURCE_ROOT
              "/mlm/model/loopjury.safetensors'; loopjury export --int8 -o small whole;"
              "test $(($(wc -c <whole) - $(wc -c <small))) -gt 1270000; loopjury export --int8 -o "
              "again small; cmp small again");
    g_autoptr(cJSON) exact =
        run_for_json("scan --format json '" SOURCE_ROOT "/tests/directives/clauses.c'", 0);
    g_autoptr(cJSON) rounded =
        run_for_json("scan --format json --model small '" SOURCE_ROOT "/tests/directives/clauses.c'", 0);
    double farthest = 0;
    for (const cJSON *a = json_first(json_first(exact, "files"), "loops"),
                     *b = json_first(json_first(rounded, "files"), "loops");
         a; a = a->next, b = b->next)
        farthest = MAX(farthest, fabs(json_number(a, "mlm.probability") - json_number(b, "mlm.probability")));
    g_assert_true(farthest > 0 && farthest < 0.05);
    assert_run("export --int8", 2, "-o");
    assert_run("export -o whole whole", 2, "would overwrite");
}

static void check_integer_product(const ModelTensor *right, Matrix left, size_t first)
{
    g_autofree float *start = random_values(), *plain = g_new0(float, SIZE), *all = g_new0(float, SIZE),
                     *alone = g_new0(float, SIZE);
    size_t columns = right->columns - first;
    set_integer_product_portable((Matrix){plain, left.rows, columns, STRIDE}, (Matrix){.values = start}, left,
                                 right, first);
    for (size_t i = 0; i < left.rows * columns; i++) {
        double sum = start[i % columns];
        for (size_t k = 0; k < left.columns; k++)
            sum += (double)left.values[i / columns * STRIDE + k] *
                   right->values[k * right->columns + first + i % columns];
        g_assert_cmpfloat_with_epsilon(plain[i / columns * STRIDE + i % columns], sum, 0.01);
    }
    for (const Kernels *kernels = all_kernels; kernels->name; kernels++) {
        if (!kernels->is_supported())
            continue;
        kernels->set_integer_product((Matrix){all, left.rows, columns, STRIDE}, (Matrix){.values = start},
                                     left, right, first);
        for (size_t row = 0; row < left.rows; row++)
            kernels->set_integer_product(
                (Matrix){alone + row * STRIDE, 1, columns, STRIDE}, (Matrix){.values = start},
                (Matrix){left.values + row * STRIDE, 1, left.columns, STRIDE}, right, first);
        for (size_t i = 0; i < SIZE; i++)
            g_assert_true(all[i] == plain[i] && alone[i] == plain[i]);
    }
}

/* Each gives the portable one's bits, for a row alone as among others. */
static void test_integer_products(void)
{
    static const unsigned shapes[][4] = {
        {1, 1, 1, 0}, {13, 96, 96, 0}, {9, 7, 101, 3}, {6, 131, 64, 32}, {7, 16, 56, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree float *left = random_values(), *values = random_values(),
                         *scales = g_new(float, shapes[i][2]);
        ModelTensor right = {
            .rows = shapes[i][1], .columns = shapes[i][2], .values = values, .scales = scales};
        for (size_t column = 0; column < right.columns; column++)
            scales[column] = column % 2 ? 0.25F : 0.03125F;
        tensor_pair(&right);
        check_integer_product(&right, (Matrix){left, shapes[i][0], right.rows, STRIDE}, shapes[i][3]);
        g_free(right.pairs);
    }
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, NULL);
    tests_add("/kernels/match-plain-code", test_kernels);
    tests_add("/kernels/encoders-agree", test_encoders);
    tests_add("/kernels/reused-buffers", test_reused_buffers);
    tests_add("/kernels/batches", test_batches);
    tests_add("/kernels/same-bits", test_same_bits);
    tests_add("/kernels/without-avx512", test_without_avx512);
    tests_add("/kernels/int8", test_int8);
    tests_add("/kernels/integer-products", test_integer_products);
    return g_test_run();
}
