/* A stretch of one line of a file, which can be shown without the file. */
#ifndef FUSION_IO_SNIPPET_H
#define FUSION_IO_SNIPPET_H

#include <glib.h>

typedef struct {
    unsigned line, column, length; /* from 1, and in bytes */
    const char *source;            /* the whole line; or NULL */
    /* TrailStep: where it leads into another file, the further calls and last the place itself; else NULL */
    GPtrArray *trail;
} Snippet;

typedef struct {
    const char *path;
    const char *raw_path; /* its bytes, if those are not UTF-8; else NULL */
    const char *function; /* or NULL */
    const char *text;
    Snippet at;
} TrailStep;

unsigned character_column(const Snippet *snippet, unsigned column); /* from one in bytes */
const TrailStep *last_step(const Snippet *snippet);                 /* NULL without a trail */
const char *step_on_disk(const TrailStep *step);                    /* the path that opens its file */

#endif
