/* The prover's places and witnesses, copied out of a Program for the report. */
#ifndef FUSION_REPORT_EXCERPT_H
#define FUSION_REPORT_EXCERPT_H

#include "fusion/report/report.h"

Snippet snippet_of(Arena *arena, const Excerpt *excerpt);
Excerpt directive_excerpt(const Directive *directive);
/* The excerpt if it lies in the directive's file; else the directive, with a trail that leads to it. */
Excerpt excerpt_under(Arena *arena, const Directive *directive, const Excerpt *excerpt);
GPtrArray *accesses_of(Arena *arena, const Reason *reason);   /* AccessReport */
GPtrArray *parameters_of(Arena *arena, const Reason *reason); /* Binding */
ReasonReport *reason_report(Arena *arena, const Reason *reason);
/* ContractReport: those that the verdict on a loop or a region rests on; or NULL. */
GPtrArray *contracts_of(Arena *arena, const Program *program, const Node *statement);

#endif
