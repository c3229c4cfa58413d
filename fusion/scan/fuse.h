/* What the two votes on one loop come to. The model decides only what the prover leaves open. */
#ifndef FUSION_SCAN_FUSE_H
#define FUSION_SCAN_FUSE_H

#include "fusion/report/report.h"

bool verdict_is_yes(VerdictKind kind);
Answer verdict_answer(VerdictKind kind);
/* An open loop is parallel only by a confident vote. */
Fusion fuse_votes(VerdictKind verdict, Answer vote, bool is_confident);

#endif
