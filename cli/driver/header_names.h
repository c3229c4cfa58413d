/* The names under which a text may make the preprocessor look for a file. */
#ifndef CLI_DRIVER_HEADER_NAMES_H
#define CLI_DRIVER_HEADER_NAMES_H

#include <glib.h>

/* Rather too many than too few: comments and skipped code count. NULL if the text may ask for a file that it
 * does not name, or read one that is not listed among a program's inputs. */
GPtrArray *header_names(const char *text);

#endif
