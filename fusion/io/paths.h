/* Names of files, as a reader and as a repository know them. */
#ifndef FUSION_IO_PATHS_H
#define FUSION_IO_PATHS_H

#include <glib.h>

char *path_real(const char *path); /* absolute, through links as far as it exists */
/* From the folder, with `..` where it must go up. */
char *path_from(const char *folder, const char *path);
char *path_shown(const char *path); /* from the current folder if it lies there, else absolute */
/* The nearest folder, from the current one up to the repository's, that has an entry of this name; or NULL.
 */
char *folder_with(const char *name);
char *path_in_repository(const char *path); /* from the current folder, if there is no repository */

/* The paths of what a folder holds, in order of name, without hidden ones; NULL with errno set. */
GPtrArray *folder_entries(const char *folder);

/* A text file without its byte-order mark. An error names the file. */
char *read_whole(const char *path, GError **error);
char *file_digest(const char *path); /* the SHA-256 of a regular file; NULL if it cannot be read */
/* Sets an error that begins with the file and, unless it is 0, the line. Returns FALSE. */
gboolean fail_at(GError **error, const char *path, unsigned line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

#endif
