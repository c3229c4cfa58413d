/* The question about the tasks that one thread makes: whether two of them, or one and its maker, can meet.
 * What different threads' tasks do to each other is for the region's own query. */
#ifndef ANALYSIS_TASKS_TASK_QUERY_H
#define ANALYSIS_TASKS_TASK_QUERY_H

#include "analysis/dependence/access_groups.h"
#include "analysis/order/happens_before.h"
#include "analysis/races/query.h"

/* What a repair needs to know of a race, once the query is gone. */
typedef struct {
    Flaw *flaw;
    const Directive
        *tasks[2]; /* the outermost around the earlier access and the later; the second may be NULL */
    const Node *accesses[2]; /* NULL if it is in another function than its task */
    bool writes[2];
    const Node
        *statement; /* that leads to the later access, in a block that holds the earlier task; or NULL */
} TaskRace;

typedef struct {
    RaceQuery race;
    const Region *region;
    TaskGraph graph;
    GPtrArray *beside; /* Event: those in a task, and those that may happen while one runs */
    GArray *races;     /* TaskRace */
    bool is_alone;     /* no other query answers for the code's obstacles and pointers */
    bool unrolls, has_recursion;
    bool leaves_tasks; /* some may still use the callers' memory at the end */
} TaskQuery;

/* conflicts.c */
void check_task_conflicts(TaskQuery *own);
/* For a witness: that another thread is there to run the task. */
Term *has_other_workers(const TaskQuery *own, const Scope *task);

/* lifetimes.c */
void check_lifetimes(TaskQuery *own);

/* copies.c */
void check_task_data(TaskQuery *own, const Group *group); /* one of the whole query's */
void check_reduced_originals(TaskQuery *own);

#endif
