#ifndef EXERCISES_GRAMMAR_H
#define EXERCISES_GRAMMAR_H

#include "bench/expand.h"

/* The functions around one loop, whose entry is `@NAME`. The loop stands on the line after `@BEFORE`, with
 * `@ITERATION` between its header and its body, and `@AFTER` behind it. */
char *exercise_write(Recipe recipe);

#endif
