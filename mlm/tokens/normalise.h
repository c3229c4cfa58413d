/* Tokens as the model reads them: a label in front of each `for`, and variables without their names. */
#ifndef MLM_TOKENS_NORMALISE_H
#define MLM_TOKENS_NORMALISE_H

#include "frontend/ast/program.h"

#define LABEL_PARALLEL "#parallel"
#define LABEL_EMPTY "#empty"
#define LABEL_HIDDEN "[MASK]"

/* Variants 0 to 4 rename a program's tokens, the last of them every variable. For 5, see outline.h. */
enum { RENAMING_VARIANT = 4, OUTLINE_VARIANT, VARIANT_COUNT };

typedef const char *Labeller(const Loop *loop, const void *data);

/* The words for tokens [first, end), with names numbered within that range. Without a labeller, every label
 * is LABEL_HIDDEN. */
GPtrArray *normalise(const Program *program, unsigned first, unsigned end, unsigned variant,
                     Labeller *labeller, const void *data);

#endif
