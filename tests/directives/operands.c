/* Expressions in clauses: they have their C types, and they count as uses. */
#define N 1

enum { ALONE = 1, PAIR };

struct team {
    int size;
    unsigned char narrow;
};

int a[101], grid[20][20], sizes[8], shift;

static int one(void)
{
    return 1;
}

static int sets_shift(void)
{
    shift = 1;
    return 4;
}

void constants(void)
{
#pragma omp parallel for num_threads(ALONE)
    for (int i = 0; i < 100; i++) /* expect: safe */
        a[i] = a[i + 1];
#pragma omp parallel for num_threads(PAIR)
    for (int i = 0; i < 100; i++) /* expect: race */
        a[i] = a[i + 1];
#pragma omp parallel for if (sizeof(int) > 64)
    for (int i = 0; i < 100; i++) /* expect: safe */
        a[i] = a[i + 1];
#pragma omp simd safelen(sizeof(int) * PAIR)
    for (int i = 0; i < 90; i++) /* expect: safe */
        a[i + 8] = a[i];
#pragma omp parallel for collapse(N + 1)
    for (int i = 0; i < 20; i++) /* expect: safe */
        for (int j = 0; j < 20; j++)
            grid[i][j] = i;
#pragma omp parallel for collapse(N + 1)
    for (int i = 0; i < 20; i++) /* expect: race */
        for (int j = 1; j < 20; j++)
            grid[i][j] = grid[i][j - 1];
}

void types(void)
{
    int minus = -1, wide = 256;
#pragma omp parallel for if (minus < 1u)
    for (int i = 0; i < 100; i++) /* expect: safe */
        a[i] = a[i + 1];
#pragma omp parallel for if (minus > 1u)
    for (int i = 0; i < 100; i++) /* expect: race */
        a[i] = a[i + 1];
#pragma omp parallel for if ((unsigned char)wide)
    for (int i = 0; i < 100; i++) /* expect: safe */
        a[i] = a[i + 1];
}

void floats(double x)
{
#pragma omp parallel for if (x > 0.5)
    for (int i = 0; i < 100; i++) /* expect: safe */
        a[i] = i;
#pragma omp parallel for if (x > 0.5)
    for (int i = 0; i < 100; i++) /* expect: race */
        a[i] = a[i + 1];
}

void guarded_by_float(double x)
{
#pragma omp parallel for if (x > 0.5)
    for (int i = 0; i < 100; i++) /* expect: unproven */
        a[i] = x > 0.25 ? 0 : a[i + 1];
}

void members(const struct team *given)
{
    struct team own;
    own.size = 1;
#pragma omp parallel for num_threads(own.size)
    for (int i = 0; i < 100; i++) /* expect: safe */
        a[i] = a[i + 1];
#pragma omp parallel for num_threads(given->size)
    for (int i = 0; i < 100; i++) /* expect: race */
        a[i] = a[i + 1];
}

void calls(void)
{
#pragma omp parallel for num_threads(one())
    for (int i = 0; i < 100; i++) /* expect: safe */
        a[i] = a[i + 1];
    shift = 0;
#pragma omp parallel for num_threads(sets_shift())
    for (int i = 0; i < 100; i++) /* expect: race */
        a[i] = a[i + shift];
}

void read_by_an_expression(void)
{
    int count = 1;
#pragma omp parallel for private(count)
    for (int i = 0; i < 8; i++) { /* expect: race lost-last-value */
        count = sizes[i];
        a[i] = count;
    }
#pragma omp parallel for num_threads(count + 1) private(count)
    for (int i = 0; i < 8; i++) /* expect: safe */
        a[i] = i;
}

void set_before_the_expression(void)
{
    int count = 1;
#pragma omp parallel for private(count)
    for (int i = 0; i < 8; i++) { /* expect: safe */
        count = sizes[i];
        a[i] = count;
    }
    count = 2;
#pragma omp parallel for schedule(static, count)
    for (int i = 0; i < 8; i++) /* expect: safe */
        a[i] = i;
}

void read_by_a_section(void)
{
    int count = 1;
#pragma omp parallel for private(count)
    for (int i = 0; i < 8; i++) { /* expect: race lost-last-value */
        count = sizes[i];
        a[i] = count;
    }
#pragma omp target update to(a[0 : count])
}
