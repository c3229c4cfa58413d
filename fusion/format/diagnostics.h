/* Findings as a compiler would print them, and the lines that sum a check up. */
#ifndef FUSION_FORMAT_DIAGNOSTICS_H
#define FUSION_FORMAT_DIAGNOSTICS_H

#include "fusion/io/terminal.h"
#include "fusion/report/report.h"

void put_findings(const Terminal *terminal, const FileReport *file, bool shows_notes);
void put_levels(const Terminal *terminal, const Summary *summary,
                const char *style);                                  /* how many findings each has */
void put_failures(const Terminal *terminal, const Summary *summary); /* and ends the line */
void put_outcome(const Terminal *terminal, const Summary *summary,
                 bool shows_notes); /* all that `check` ends with */
void put_gate_summary(const Terminal *terminal, const Summary *summary, bool shows_notes);

#endif
