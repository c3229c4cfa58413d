/* A witness agrees with itself, and needs no input that is wrong for one thread too. */
#include <stdint.h>

union mask {
    unsigned word;
    int value;
    float real;
    unsigned char byte[4];
};

int a[100];
unsigned digest;
void log_step(void);

void shared_bytes(const union mask *restrict mask, const unsigned *restrict word)
{
    for (int i = 1; i < 100; i++) /* expect: unknown */
        if (mask->word == 0 && mask->byte[1])
            a[i] = a[i - 1];
    for (int i = 1; i < 100; i++) /* expect: sequential flow-dependence */
        if (mask->word != 0 && mask->byte[1] == 0)
            a[i] = a[i - 1];
    for (int i = 1; i < 100; i++) /* expect: unknown */
        if (mask->word == 0 && mask->real > 1)
            a[i] = a[i - 1];
    for (int i = 1; i < 100; i++) /* expect: sequential flow-dependence */
        if (mask->value < 0 && mask->word > 5)
            a[i] = a[i - 1];
    for (int i = 1; i < 100; i++) /* expect: unknown */
        if (*word < 256 && ((const unsigned char *)word)[2])
            a[i] = a[i - 1];
    if (mask->word == 0)
        for (int i = 1; i < 100; i++) /* expect: unknown */
            if (mask->byte[3])
                a[i] = a[i - 1];
}

void no_stride(double *restrict x, int n, int stride)
{
    for (int i = 0; i < n; i++) { /* expect: unknown */
        x[i * stride] = i;
        log_step();
    }
}

void wraps_and_ends(unsigned first, unsigned count, uint64_t start, unsigned char level)
{
    for (int i = 0; i < 100; i++) /* expect: unknown */
        for (unsigned seq = first; seq - first < count; seq++)
            if (seq < first)
                digest = digest * 31 + i;
    for (int i = 0; i < 100; i++) /* expect: unknown */
        for (uint64_t seq = start; seq - start < count; seq++)
            if (seq < start)
                digest = digest * 31 + i;
    for (int i = 0; i < 100; i++) /* expect: unknown */
        for (unsigned char c = 200; (unsigned char)(c - 200) < level; c++)
            if (c < 100)
                digest = digest * 31 + i;
    for (int i = 0; i < 100; i++) /* expect: unknown */
        for (unsigned seq = first; first - seq < count; seq--)
            if (seq > first)
                digest = digest * 31 + i;
    for (int i = 0; i < 100; i++) /* expect: parallel */
        for (unsigned seq = first; seq < count; seq++)
            if (seq < first)
                digest = digest * 31 + i;
}
