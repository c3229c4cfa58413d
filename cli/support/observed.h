/* --observed */
#ifndef CLI_SUPPORT_OBSERVED_H
#define CLI_SUPPORT_OBSERVED_H

#include "fusion/observe/traces.h"
#include "fusion/report/report.h"

#define OBSERVED_OPTION(paths)                                                                               \
    {"observed", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, paths, "Add what the traces of `loopjury cc` show",      \
     "PATH"}

Traces *read_observed(char **paths); /* names those that are not used; NULL if none is left */
void tell_contradictions(const Report *report);

#endif
