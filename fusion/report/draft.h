/* Drafts of the contracts that would speak of a blocker. They show the form; what is true, only the user can
 * say. Each is NULL where no contract can name the subject. */
#ifndef FUSION_REPORT_DRAFT_H
#define FUSION_REPORT_DRAFT_H

#include "frontend/ast/program.h"

char *draft_for_call(const Node *call, const Function *callee); /* `callee` is NULL for an unknown one */
char *draft_for_array(const Node *array);

#endif
