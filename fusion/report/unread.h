/* What a run did not read, other than for an error: files that it left out, and directives that #if did. */
#ifndef FUSION_REPORT_UNREAD_H
#define FUSION_REPORT_UNREAD_H

#include "fusion/report/report.h"

#define NOTHING_READ "no source file was read"

typedef struct {
    const char *path; /* "." where a shard has only counts */
    unsigned line;    /* 0 for a whole file */
    const char *message;
} Unread;

GArray *unread_parts(const Report *report); /* Unread */

#endif
