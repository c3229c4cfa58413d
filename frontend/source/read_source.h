/* What a source file must be before libclang sees it. */
#ifndef FRONTEND_SOURCE_READ_SOURCE_H
#define FRONTEND_SOURCE_READ_SOURCE_H

#include <glib.h>

char *read_source(const char *path, GError **error);
/* A character of Shift-JIS may end in the byte of a backslash, which would draw the next line into a `//`
 * comment. Returns a copy without those, or NULL if there are none. */
char *without_false_splices(const char *text);
const char *behind_byte_order_mark(const char *text); /* the text itself, if it has none */

#endif
