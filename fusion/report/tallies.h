/* The lines of counts that end a report, in the terminal and on a page. */
#ifndef FUSION_REPORT_TALLIES_H
#define FUSION_REPORT_TALLIES_H

#include "fusion/report/report.h"

typedef enum { TALLY_DIRECTIVES, TALLY_UNCHECKED, TALLY_SILENCED, TALLY_UNREAD, TALLY_KINDS } TallyKind;

const char *tally_title(TallyKind kind);
char *tally_text(const Summary *summary,
                 TallyKind kind); /* the counts that are not 0; NULL if there is none */

#endif
