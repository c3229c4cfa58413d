/* What the syntax tells of a function that makes tasks and calls itself. */
#ifndef ANALYSIS_FACTS_RECURSIVE_TASKS_H
#define ANALYSIS_FACTS_RECURSIVE_TASKS_H

#include "analysis/facts/usage.h"
#include "frontend/ast/directive.h"

/* Its first `task`, if it is judged in this file, and neither it nor its callees have other directives than
 * those of tasks and of mutual exclusion. Else NULL. */
const Directive *first_task(Usage *usage, const Function *function);
/* Whether all tasks that a call makes, and their descendants, are complete when it returns. */
bool awaits_own_tasks(Usage *usage, const Function *function);

/* The parameter from which it walks a tree, or NULL. It then hands only that node's links on to itself,
 * changes no link, and through pointers touches only that node and its children. */
const Variable *tree_root(Usage *usage, const Function *function);

#endif
