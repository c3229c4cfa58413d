/* What the prover found, in the words of the report. The names never change. */
#ifndef FUSION_REPORT_WORDING_H
#define FUSION_REPORT_WORDING_H

#include "analysis/directives.h"

const char *reason_name(ReasonCode code);
const char *race_name(RaceKind kind); /* that of its rule */
char *assumption_text(const Assumption *assumption);

#endif
