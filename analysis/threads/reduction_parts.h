/* Reductions that are not just a copy for each thread: those that tasks take part in (OpenMP 5.2, 5.5.9
 * to 5.5.11), and scans (5.6). */
#ifndef ANALYSIS_THREADS_REDUCTION_PARTS_H
#define ANALYSIS_THREADS_REDUCTION_PARTS_H

#include "analysis/memory/state.h"

/* Finds the reduction that an item of `in_reduction` belongs to, before its copy is made. */
void join_reduction(State *state, const Scope *scope, const Item *item);
void combine_task_reductions(State *state, const Scope *group);

bool is_scanned(const Directive *loop); /* it has `inscan` */
/* In the scan phase, an item's name leads to its prefix, of which nothing is known. So the copy sees the
 * input phase alone. */
void begin_scanned_iteration(State *state, const Scope *loop);
void pass_scan(State *state, const Directive *scan);
void end_scanned_iteration(State *state, const Scope *loop);

#endif
