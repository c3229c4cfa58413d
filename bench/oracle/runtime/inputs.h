/* Sets the data of generated programs, and compares what they leave of it. */
#ifndef ORACLE_INPUTS_H
#define ORACLE_INPUTS_H

#define ORACLE_RUNS
#include "data.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ANY = -1000, REGION_COUNT = 13, STATE_BYTES = 1 << 16 };

typedef unsigned Entry(int n, int m, int k, unsigned *p, unsigned *q, unsigned *restrict r, unsigned **rows,
                       struct span *span);

/* What is assumed of the data. */
enum {
    NEEDS_APART = 1,    /* pointers do not overlap */
    NEEDS_RISING = 2,   /* `starts` never decreases */
    NEEDS_DISTINCT = 4, /* no two entries of `key` that a program can read are equal */
    NEEDS_BOUNDED = 8,  /* they lie below m, n or a small constant, which the seed chooses */
};

typedef unsigned Needs;

typedef struct {
    uint64_t seed;
    Needs needs;
    int parameters[3]; /* n, m and k, or ANY */
} Input;

typedef struct {
    const char *name; /* between spaces */
    void *address;
    size_t size;
} Region;

extern const Region regions[REGION_COUNT];

/* A number below the limit. */
unsigned draw(uint64_t *seed, unsigned limit);
/* Sets all data, and calls the function. */
unsigned call_with(Entry *entry, const Input *input);
/* For generated code, before its loop. `high` is not in the range. */
bool keys_lie_in(long low, long high);
bool keys_are_distinct(void);
/* Copies all data to `state`, and tells whether it was there already. */
bool keep_state(unsigned char *state);

#endif
