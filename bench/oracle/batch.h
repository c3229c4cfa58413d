/* Some loops, judged by the prover and then held against execution. */
#ifndef ORACLE_BATCH_H
#define ORACLE_BATCH_H

#include "bench/oracle/grammar.h"

typedef struct {
    Recipe recipe;
    char *verdict;
    char *statement; /* the directive with its assumptions, or the reason */
    char *fault;     /* NULL if execution bears the verdict out */
} Sample;

/* Fills in the samples. `folder` is for files. Ends the program if a tool fails. */
void batch_run(Sample *samples, unsigned count, const char *loopjury, const char *folder);
void sample_clear(Sample *sample);
/* A loop as the prover sees it. */
char *plain_text(Recipe recipe, unsigned number);

#endif
