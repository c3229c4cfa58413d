/* A template's loop or directive is judged in each instantiation, and reported once, at its worst. */
#ifndef FUSION_SCAN_INSTANCES_H
#define FUSION_SCAN_INSTANCES_H

#include "analysis/directives.h"

bool directive_is_outranked(const Program *program, const DirectiveResult *results,
                            const Directive *directive);
/* `verdicts` may be NULL. */
bool loop_is_outranked(const Program *program, const DirectiveResult *results, const Verdict *verdicts,
                       const Loop *loop);
/* The message, with the template's arguments if the directive is an instantiation's. */
const char *with_instance(const Program *program, const Directive *directive, const char *message);

#endif
