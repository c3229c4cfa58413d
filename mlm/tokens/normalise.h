/* Tokens as the model reads them: a label in front of each `for`, and variables without their names. */
#ifndef MLM_TOKENS_NORMALISE_H
#define MLM_TOKENS_NORMALISE_H

#include "frontend/ast/program.h"

#define LABEL_PARALLEL "#parallel"
#define LABEL_EMPTY "#empty"
#define LABEL_HIDDEN "[MASK]"

/* Variants 0 to 4 rename a program's tokens, the last of them every variable. For 5 see outline.h, and for 6
 * footprint.h. 10 to 14 rename as 0 to 4 do, but within the tokens of one loop. */
enum {
    RENAMING_VARIANT = 4,
    OUTLINE_VARIANT = 5,
    FOOTPRINT_VARIANT = 6,
    FIRST_LOOP_VARIANT = 10,
    VARIANT_COUNT = 15
};

#define VARIANTS "from 0 to 6, or from 10 to 14"

static inline bool is_variant(double number)
{
    return (number >= 0 && number <= (double)FOOTPRINT_VARIANT) ||
           (number >= (double)FIRST_LOOP_VARIANT && number < (double)VARIANT_COUNT);
}

/* Whether each loop has words of its own, which begin with its label. */
static inline bool is_by_loop(unsigned variant)
{
    return variant > RENAMING_VARIANT;
}

typedef const char *Labeller(const Loop *loop, const void *data);

/* The words for tokens [first, end), with names numbered within that range. Without a labeller, every label
 * is LABEL_HIDDEN. */
GPtrArray *normalise(const Program *program, unsigned first, unsigned end, unsigned variant,
                     Labeller *labeller, const void *data);

GPtrArray *loop_tokens(const Program *program, const Loop *loop, unsigned variant, Labeller *labeller,
                       const void *data);

#endif
