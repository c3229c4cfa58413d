/* Suspects that the syntax alone shows, for a directive whose code could not be executed. */
#ifndef ANALYSIS_SUSPECTS_ASSIGNED_SCALARS_H
#define ANALYSIS_SUSPECTS_ASSIGNED_SCALARS_H

#include "analysis/directives.h"

/* Gives the doubt each scalar that the directive's threads share, and that all of them may assign outside of
 * any protection. */
void suspect_assigned_scalars(const Program *program, const Directive *directive, Flaw *doubt);

#endif
