/* Marks for the loops and calls of a preprocessed file, which runtime/marks.h declares. */
#ifndef FUSION_MARK_MARK_H
#define FUSION_MARK_MARK_H

#include "fusion/mark/edits.h"
#include "fusion/mark/preprocessed.h"

/* C that needs no preprocessing but its own. `runtime` is the path of the library that it will load. */
MarkedText mark_unit(const Preprocessed *unit, const char *runtime, bool has_openmp);
/* assembly.c: what the compiler made of that, with the table from its addresses to its sites. */
char *with_site_rows(const char *assembly, const MarkedText *marked, GError **error);

#endif
