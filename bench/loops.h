/* The input of the programs that measure a model. */
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include "mlm/train/dataset.h"

/* A list of Sample: the distinct loops of these corpora that fit one window, in an order that is always the
 * same. */
GArray *read_loops(const Model *model, const char *const *corpora, GError **error);

#endif
