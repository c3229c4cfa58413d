/* One version, run on made-up data. */
#ifndef ANALYSIS_EQUIVALENCE_TRIAL_H
#define ANALYSIS_EQUIVALENCE_TRIAL_H

#include "analysis/equivalence/estimate.h"

enum { SHOWN_SUBSCRIPTS = 6 };

typedef struct {
    const Array *array;
    uint64_t block; /* a digest of the leading subscripts */
    int64_t offset;
    Estimate value;
    const Reference *writer; /* the first */
    int subscripts[SHOWN_SUBSCRIPTS];
} Cell;

typedef struct {
    const ScopPair *pair;
    const Wide *parameters;
    unsigned seed;
    long steps; /* that are left */
} TrialInput;

/* The set of the Cells that it wrote. NULL if the run is undefined, or takes more steps than are left. */
GHashTable *run_version(TrialInput *input, Version version);
Estimate value_in(const TrialInput *input, GHashTable *memory, const Cell *place);

#endif
