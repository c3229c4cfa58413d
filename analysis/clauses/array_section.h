/* Array sections for reductions (OpenMP 5.0, 2.1.5). Within the loop, a section's variable leads to the
 * private copy, so the loop may have no other use for it. */
#ifndef ANALYSIS_CLAUSES_ARRAY_SECTION_H
#define ANALYSIS_CLAUSES_ARRAY_SECTION_H

#include "analysis/dependence/access_groups.h"

/* An array section that holds just the group's elements, or NULL */
const char *element_section(LoopQuery *query, const Group *group);
const char *range_section(LoopQuery *query, const Group *group);
/* Whether any section is conceivable: one must begin with a plain identifier (2.19.5.1), not with
 * `s->values`. */
bool has_base_variable(const LoopQuery *query, const Group *group);
/* C++'s clauses also name a reference, and a member within its class (OpenMP 5.2, 3.2.1). Else NULL. */
const char *own_name_of(const LoopQuery *query, const Node *node);

#endif
