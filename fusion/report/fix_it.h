/* A repair as a change to the text of one `#pragma` line. Comments and line breaks stay as they are. */
#ifndef FUSION_REPORT_FIX_IT_H
#define FUSION_REPORT_FIX_IT_H

#include "fusion/report/report.h"

const FixIt *fix_it_new(Arena *arena, const Directive *own,
                        const Flaw *flaw);                /* NULL if the repair is for another file */
bool edit_directive(GString *text, const Repair *repair); /* false if a macro hides what it has to change */

#endif
