/* What a call may do, for the calls whose bodies are not executed in place. */
#ifndef ANALYSIS_FACTS_MOD_REF_H
#define ANALYSIS_FACTS_MOD_REF_H

#include "analysis/facts/usage.h"

/* All that a call may do, with the calls that it makes in turn. */
struct ModRef {
    GPtrArray *reads, *writes; /* Variable, none of them local */
    bool reads_pointees, writes_pointees;
    bool has_effects;              /* input, output, hidden state or the end of the program */
    bool sets_errno, uses_streams; /* the latter other than the standard ones */
    bool has_directives;
    bool is_opaque;       /* it runs code that is not in sight */
    bool calls_elsewhere; /* among that, a function that another file defines */
};

const ModRef *usage_mod_ref(Usage *usage, const Function *function);
/* Whether the code calls, itself or through others, a function of another file than this or the C library. */
bool calls_elsewhere(Usage *usage, const Node *root);

#endif
