/* The data that generated loops work on. */
#ifndef ORACLE_DATA_H
#define ORACLE_DATA_H

enum { C = 256, LENGTH = 2 * C, GRID = 24, WORKERS = 48, BUFFER = 8 };

struct pair {
    unsigned x, y;
};

struct flags {
    unsigned low : 4, high : 4, : 0, apart : 4;
};

struct span {
    unsigned *data;
};

union mixed {
    unsigned words[LENGTH];
    unsigned char bytes[4 * LENGTH];
};

extern unsigned a[LENGTH], b[LENGTH], grid[GRID][GRID], bins[8], total, gain;
extern int key[LENGTH], starts[GRID];
extern unsigned long longs[LENGTH];
extern struct pair pairs[LENGTH];
extern struct flags flags[LENGTH];
extern union mixed mixed;
extern struct span work[WORKERS]; /* each has a BUFFER, which is no part of the result */

/* LENGTH zeros. The prover sees the library call that the runtime stands in for. */
#ifdef ORACLE_RUNS
unsigned *allocate(void);
#else
#define allocate() ((unsigned *)calloc(LENGTH, sizeof(unsigned)))
#endif

#endif
