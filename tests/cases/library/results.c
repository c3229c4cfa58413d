/* The bounds of the library's results, and generators with a seed of their own. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int a[1000];
unsigned seeds[100];
unsigned short triples[100][3], shorts[300];
double draws[100];

void bounds(FILE *file, unsigned bits)
{
    char name[16] = "";
    int drawn = 100 + rand() % 8, typed = 101 + getchar(), counted = 100 + __builtin_popcount(bits);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        a[i] = a[i + drawn] + a[i + typed] + a[i + counted];
    size_t got = fread(name, 1, 15, file), length = strlen(name);
    for (size_t i = 0; i < got; i++) /* expect: parallel */
        a[i] = a[i + 15];
    for (size_t i = 0; i < length; i++) /* expect: parallel */
        a[i] = a[i + 15];
    for (size_t i = 0; i < got; i++) /* expect: sequential anti-dependence */
        a[i] = a[i + 14];
}

void known_length(void)
{
    static const char word[40] = "abcde";
    const char *same = "abcde";
    size_t length = 10 * strlen(word) + 10 * strlen(same);
    for (size_t i = 0; i < 100; i++) /* expect: parallel */
        a[i] = a[i + length];
    for (size_t i = 0; i < 101; i++) /* expect: sequential anti-dependence */
        a[i] = a[i + length];
}

void own_seeds(void)
{
    for (int i = 0; i < 100; i++) /* expect: parallel */
        a[i] = rand_r(&seeds[i]);
    for (int i = 0; i < 100; i++) /* expect: sequential flow-dependence */
        a[i] = rand_r(&seeds[i / 2]);
    for (int i = 0; i < 100; i++) /* expect: parallel */
        draws[i] = erand48(triples[i]) + erand48(&shorts[3 * i]);
    for (int i = 0; i < 100; i++) /* expect: sequential flow-dependence */
        draws[i] = erand48(&shorts[2 * i]);
    struct drand48_data generator;
    for (int i = 0; i < 100; i++) { /* expect: parallel private(generator) */
        srand48_r(i, &generator);
        drand48_r(&generator, &draws[i]);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < 100; i++) /* expect: parallel */
        a[i] = a[i + 100 + argc];
    return 0;
}
