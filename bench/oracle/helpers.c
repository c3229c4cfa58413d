#include "bench/oracle/helpers.h"

const char helper_types[] = "typedef void Put(unsigned *to, int at, unsigned v);\n"
                            "struct tidy { Put *apply; };\nstruct untidy { Put *apply; };\n";

const Helper helpers[] = {
    {HOME_ONE, "const int order[14] = {3, 9, 0, 12, 5, 1, 7, 13, 2, 10, 4, 8, 11, 6};"},
    {HOME_TWO, "const int folded[14] = {3, 9, 0, 12, 5, 9, 7, 13, 2, 10, 4, 3, 11, 6};"},
    {HOME_ANY, "unsigned larger(unsigned u, unsigned v) { if (u > v) return u; return v; }"},
    {HOME_ANY, "unsigned bits(unsigned v) { return v ? (v & 1) + bits(v >> 1) : 0; }"},
    {HOME_ANY, "unsigned scaled(unsigned v) { return v * gain + 1; }"},
    {HOME_ONE, "unsigned counted(unsigned v) { static unsigned calls; calls++; return v; }"},
    {HOME_ANY, "void put(unsigned *to, int at, unsigned v) { to[at] = v; }"},
    {HOME_ANY, "void add(unsigned *to, unsigned v) { *to += v; }"},
    {HOME_ANY, "void add_atomically(unsigned *to, unsigned v) {\n#pragma omp atomic\n*to += v;\n}"},
    {HOME_ANY, "void fill(unsigned *to, int count, unsigned v) { while (count-- > 0) *to++ = v; }"},
    {HOME_ANY,
     "unsigned sum(const unsigned *from, int count) { return count > 0 ? *from + sum(from + 1, count "
     "- 1) : 0; }"},
    {HOME_ANY,
     "void spread(unsigned *to, int count, int step) { if (count > 0) { spread(to + step, count - 1, "
     "step); *to += 1; } }"},
    {HOME_ANY,
     "void mark(unsigned *to, int count) { if (count > 0) { to[0] = 1; mark(to + 1, count - 1); } }"},
    {HOME_ANY, "unsigned first_of(struct pair both) { return both.x; }"},
    {HOME_ANY, "int length_of(int n) { return n; }"},
    {HOME_ANY, "unsigned *row_of(unsigned *from, int at, int width) { return from + at * width; }"},

    /* Recursion across files. */
    {HOME_ONE, "unsigned is_even(unsigned v) { return v % 8 == 0 ? 1 : is_odd(v - 1); }"},
    {HOME_TWO, "unsigned is_odd(unsigned v) { return v % 8 == 0 ? 0 : is_even(v - 1); }"},
    {HOME_ONE,
     "void ping(unsigned *to, int count) { if (count > 0) { *to += 1; pong(to + 1, count - 1); } }"},
    {HOME_TWO,
     "void pong(unsigned *to, int count) { if (count > 0) { *to += 2; ping(to + 1, count - 1); } }"},

    /* Twins, which differ in what they touch. */
    {HOME_ONE, "static int place@ONE(int at) { return at; }"},
    {HOME_TWO, "static int place@TWO(int at) { return at / 2; }"},
    {HOME_MAIN, "static int place@MAIN(int at) { return at % 5; }"},
    {HOME_ONE, "void put_whole(unsigned *to, int at, unsigned v) { to[place@ONE(at)] = v; }"},
    {HOME_TWO, "void put_half(unsigned *to, int at, unsigned v) { to[place@TWO(at)] = v; }"},
    {HOME_MAIN, "void put_round(unsigned *to, int at, unsigned v) { put_whole(to, place@MAIN(at), v); }"},
    {HOME_ONE, "static unsigned level@ONE = 0;"},
    {HOME_TWO, "static unsigned level@TWO = 1;"},
    {HOME_ONE, "unsigned raising(unsigned v) { level@ONE++; return v; }"},
    {HOME_TWO, "unsigned raised(unsigned v) { return v + level@TWO; }"},
    {HOME_DECOY, "static void put_half(unsigned *to, int at, unsigned v) { to[at] = v; }"},
    {HOME_DECOY, "void keep_decoy(unsigned *to) { put_half(to, 0, 0); }"},

    /* Names that have another definition. */
    {HOME_TWO, "void put_strongly(unsigned *to, int at, unsigned v) { to[at / 3] = v; }"},
    {HOME_DECOY, "__attribute__((weak)) void put_strongly(unsigned *to, int at, unsigned v) { to[at] = v; }"},
    {HOME_ONE, "void disputed(unsigned *to, int at, unsigned v) { to[at % 4] = v; }"},
    {HOME_DECOY, "void disputed(unsigned *to, int at, unsigned v) { to[at] = v; }"},

    /* Pointers to functions. */
    {HOME_ANY, "void apply(Put *act, unsigned *to, int at, unsigned v) { act(to, at, v); }"},
    {HOME_ONE, "Put *const acts[3] = {put, put_whole, put_half};"},
    {HOME_TWO, "struct tidy tidy = {put_whole};"},
    {HOME_ONE, "struct untidy untidy = {put_half};"},

    /* What fills index arrays, and what parts work. */
    {HOME_ANY, "void count_up(int *to, int count, int step) { for (int f = 0; f < count; f++) to[f] = f * "
               "step; }"},
    {HOME_ANY, "int begin_of(int n, int parts, int at) { int size = n / parts, rest = n % parts; return at * "
               "size + (at < rest ? at : rest); }"},
    {HOME_ANY,
     "void share(int n, int parts, int at, int *low, int *high) { int size = (n + parts - 1) / parts; "
     "*low = size * at < n ? size * at : n; *high = *low + size < n ? *low + size : n; }"},
    {HOME_ANY,
     "void share_badly(int n, int parts, int at, int *low, int *high) { int size = n / parts; *low = "
     "size * at; *high = *low + size + (at < n % parts); }"},
};

const size_t helper_count = sizeof helpers / sizeof *helpers;
