/* Conditions as isl sets, with one dimension for each unknown. */
#ifndef ANALYSIS_SOLVER_ISL_ENCODING_H
#define ANALYSIS_SOLVER_ISL_ENCODING_H

#include "analysis/term/term.h"

#include <isl/set.h>

typedef struct Encoding Encoding;

/* Has a dimension for each unknown of these conditions. NULL if they are too many. */
Encoding *encoding_new(isl_ctx *context, Terms *terms, Term *const *conditions, unsigned count);
void encoding_free(Encoding *encoding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Encoding, encoding_free)

const GPtrArray *encoding_unknowns(const Encoding *encoding);
__isl_give isl_set *encode_ranges(Encoding *encoding); /* each unknown within its interval */
__isl_give isl_set *encode_condition(Encoding *encoding, Term *condition);
bool decode_value(__isl_keep isl_val *value, Wide *result);

#endif
