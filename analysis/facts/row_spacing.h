/* How far apart the file sets the pointers of a table. This proves nothing. It tells where the rows may not
 * be assumed to lie apart. */
#ifndef ANALYSIS_FACTS_ROW_SPACING_H
#define ANALYSIS_FACTS_ROW_SPACING_H

#include "analysis/facts/usage.h"

/* The least number of bytes between two pointers that are stored in the table of this entry, or -1 if the
 * file does not show it. */
Wide row_spacing(Usage *usage, const Node *entry);

#endif
