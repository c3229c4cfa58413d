/* A loop as the default model reads it: variant 6. It is the result of a light static analysis, which
 * docs/model.md describes: the header, then an entry for each call, jump and written object. */
#ifndef MLM_FOOTPRINT_FOOTPRINT_H
#define MLM_FOOTPRINT_FOOTPRINT_H

#include "mlm/tokens/outline.h"

/* What a model of a variant from 5 on reads of one loop. It begins with the loop's label, which without a
 * labeller is LABEL_HIDDEN. */
Outline loop_words(const Program *program, const Loop *loop, unsigned variant, Labeller *labeller,
                   const void *data);

/* The rule that the model must beat: a plain header, no call and no jump, and each written object is an array
 * at the counter, or a scalar with one kind of change. */
bool has_simple_footprint(const Loop *loop);

#endif
