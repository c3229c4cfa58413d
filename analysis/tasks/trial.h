/* A repair is proved by making it in the tree, and asking again. */
#ifndef ANALYSIS_TASKS_TRIAL_H
#define ANALYSIS_TASKS_TRIAL_H

#include "analysis/directives.h"

typedef struct {
    const Program *program;
    const DirectiveResult *before;
    void (*ask)(DirectiveResult *result, void *data);
    void *data;
} Trial;

/* Gives the flaw the repair if it is gone afterwards, and nothing new has come. The item's clause takes the
 * place of what its kind says of the variable. */
bool try_clause(const Trial *trial, Flaw *flaw, const Directive *directive, Item item, const char *clauses);
bool try_taskwait(const Trial *trial, Flaw *flaw, const Node *statement); /* before that one */

#endif
