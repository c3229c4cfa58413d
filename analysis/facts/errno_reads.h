/* Where the file reads errno, and whether a loop may have left what is read there. */
#ifndef ANALYSIS_FACTS_ERRNO_READS_H
#define ANALYSIS_FACTS_ERRNO_READS_H

#include "analysis/facts/usage.h"

bool call_reads_errno(const Node *call);
/* The first of Usage.errno_reads that may see what the statement leaves in errno, or NULL. */
const Node *errno_reader_after(Usage *usage, const Node *statement);

#endif
