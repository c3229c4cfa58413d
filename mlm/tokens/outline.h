/* A loop as `--model outline` reads it: variant 5 of normalisation. Names are numbered by their role, code
 * that bears on no dependence shrinks to one token, and what the loop uses is told after it. */
#ifndef MLM_TOKENS_OUTLINE_H
#define MLM_TOKENS_OUTLINE_H

#include "mlm/tokens/normalise.h"

typedef struct {
    GPtrArray *words; /* text */
    GPtrArray *nodes; /* the Node that each word stands for, or NULL for punctuation */
} Outline;

/* Without a labeller, every label is LABEL_HIDDEN. */
Outline outline_loop(const Program *program, const Loop *loop, Labeller *labeller, const void *data);
void outline_clear(Outline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, outline_clear)

#endif
