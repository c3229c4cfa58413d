/* The clause or the wait that cures a race of tasks. */
#ifndef ANALYSIS_TASKS_REPAIRS_H
#define ANALYSIS_TASKS_REPAIRS_H

#include "analysis/tasks/task_query.h"
#include "analysis/tasks/trial.h"

void find_task_repairs(const Trial *trial, const GArray *races); /* TaskRace */

#endif
