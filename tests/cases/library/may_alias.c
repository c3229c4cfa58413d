/* A may_alias type may be used for any object, even one with a declared type. */
typedef unsigned __attribute__((may_alias)) word;

float samples[100];

void any_words(word *bits)
{
    for (int i = 1; i < 100; i++) /* expect: conditional bits does not overlap samples */
        bits[i] |= samples[i - 1] < 0;
}

static void spread_sign(word *bits, const float *x)
{
    for (int i = 1; i < 100; i++) /* expect: sequential flow-dependence */
        bits[i] = x[i - 1] < 0;
}

void in_place(void)
{
    spread_sign((word *)samples, samples);
}
