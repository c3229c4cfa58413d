/* Values separated by tabs, commas or semicolons, with quotes as in RFC 4180. */
#ifndef FUSION_IO_CSV_READER_H
#define FUSION_IO_CSV_READER_H

#include <glib.h>

/* The records of a file, each a list of cells that begins with its line number. */
GPtrArray *read_records(const char *path, GError **error);
char *read_as_utf8(const char *path, GError **error);

#endif
