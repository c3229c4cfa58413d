/* A stretch of one line of a file, which can be shown without the file. */
#ifndef FUSION_IO_SNIPPET_H
#define FUSION_IO_SNIPPET_H

typedef struct {
    unsigned line, column, length; /* from 1, and in bytes */
    const char *source;            /* the whole line; or NULL */
} Snippet;

unsigned character_column(const Snippet *snippet, unsigned column); /* from one in bytes */

#endif
