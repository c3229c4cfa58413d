/* Proofs of a whole function, or of its changed parts between calls and other code that is not affine. */
#ifndef ANALYSIS_EQUIVALENCE_FRAGMENTS_H
#define ANALYSIS_EQUIVALENCE_FRAGMENTS_H

#include "analysis/equivalence/extraction.h"
#include "analysis/solver/equivalence.h"

typedef struct {
    const NormalForm *forms[VERSIONS];
    GPtrArray *assumptions; /* text, in the forms' arena */
} Comparison;

/* Each returns what stops the proof, or NULL. The first also tells for which parameters it failed. */
const char *prove_extracted(const Comparison *comparison, const Extraction *extraction,
                            const GPtrArray **suspects);
const char *prove_by_fragments(const Comparison *comparison);

#endif
