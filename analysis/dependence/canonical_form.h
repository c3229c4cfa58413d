/* The canonical loop form (OpenMP 5.0, 2.9.1). */
#ifndef ANALYSIS_DEPENDENCE_CANONICAL_FORM_H
#define ANALYSIS_DEPENDENCE_CANONICAL_FORM_H

#include "analysis/dependence/query.h"

bool check_form(LoopQuery *query);
void check_header(LoopQuery *query);

#endif
