/* Doubles that hold integers exactly, as in the bounds of tiled loops: `ceil((double)n / (double)32)`. */
#ifndef ANALYSIS_MEMORY_WHOLE_NUMBERS_H
#define ANALYSIS_MEMORY_WHOLE_NUMBERS_H

#include "analysis/term/term.h"

/* The integer that a double is equal to, or NULL. */
Term *whole_number_of(Terms *terms, Term *real);

#endif
