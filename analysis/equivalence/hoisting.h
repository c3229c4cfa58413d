/* Tools that write C89 move declarations, and their first values with them, to the top of their block. */
#ifndef ANALYSIS_EQUIVALENCE_HOISTING_H
#define ANALYSIS_EQUIVALENCE_HOISTING_H

#include "analysis/equivalence/normal_form.h"

/* The statements, with each such declaration as early as it can stand without a change in meaning. */
GPtrArray *with_hoisted_declarations(const NormalForm *form, const GPtrArray *statements);

#endif
