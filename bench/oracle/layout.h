/* The files in which loopjury gets a batch: one, or several. A sample has the same lines in all of them. */
#ifndef ORACLE_LAYOUT_H
#define ORACLE_LAYOUT_H

#include "bench/oracle/batch.h"

/* The helpers for one file, each with this before it: "static " or "". */
void append_helpers(GString *file, const char *linkage);
/* The first line of each sample, and of what would follow. */
int *sample_starts(const Batch *batch);
/* The report on all samples. Its first file has their entries. */
cJSON *batch_ask(const Batch *batch, const char *command, const char *includes, bool is_split);

#endif
