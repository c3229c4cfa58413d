/* From the paths that a user names to C files. */
#ifndef FUSION_SOURCES_H
#define FUSION_SOURCES_H

#include <glib.h>

typedef struct {
    char *path;
    const char *root;  /* the path that the user named */
    const char *fault; /* why there is nothing to read, or NULL */
} Source;

/* Folders are searched for `*.c` in order of name, leaving out hidden ones. No file is listed twice. */
GPtrArray *find_sources(const char *const *paths);

#endif
