/* Synchronisation outside of any region of its own function, such as an `atomic` in a library. */
#ifndef FUSION_SCAN_STRAY_GUARDS_H
#define FUSION_SCAN_STRAY_GUARDS_H

#include "fusion/report/report.h"

/* The lines of those of the file that no judged directive of the program runs; or NULL. */
GPtrArray *unchecked_guards(Arena *arena, const Program *program, const DirectiveResult *results,
                            const SourceFile *file);
/* Origin: those of other files than the scanned one that one does run; or NULL. */
GPtrArray *guards_checked_elsewhere(Arena *arena, const Program *program, const DirectiveResult *results);

#endif
