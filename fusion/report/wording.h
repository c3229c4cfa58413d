/* The report's values in words. The names never change, and that of a value for "none" is NULL. */
#ifndef FUSION_REPORT_WORDING_H
#define FUSION_REPORT_WORDING_H

#include "fusion/report/report.h"

const char *access_kind_name(AccessReportKind kind);
const char *answer_name(Answer answer);
const char *basis_name(Basis basis);
const char *file_status_name(FileStatus status);
const char *ml_alone_name(ModelAlone alone);
const char *observed_name(ObservedVerdict verdict);
const char *outcome_name(FusionOutcome outcome);
const char *reason_name(ReasonCode code);
const char *silencer_name(Silencer silencer);

char *assumption_text(const Assumption *assumption);
/* On one line: its message, its places in other files, its further blockers and its repair. */
char *finding_text(const Finding *finding);

#endif
