/* Results and complaints. */
#ifndef CLI_SUPPORT_OUTPUT_H
#define CLI_SUPPORT_OUTPUT_H

#include "fusion/report/report.h"

enum { STATUS_DONE = 0, STATUS_FOUND = 1, STATUS_TROUBLE = 2 };

/* Each writes a line to standard error. `complain` returns STATUS_TROUBLE. */
void tell(const char *format, ...) G_GNUC_PRINTF(1, 2);
int complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
int complain_of_usage(const char *message);
int show_version(void);
/* Refuses, before any work is done, an output file that is one of the inputs so far, or has no folder. */
bool output_is_usable(const char *path);
/* To a file, all at once, or without a path to standard output. It refuses an input, and says why it fails.
 */
bool output_write(const char *path, const char *text);
bool output_edit_source(const char *path, const char *text); /* the only way to write to an input */
/* Files (name -> GString) in a folder, which is made if need be. After a failure, none of them is there. */
bool output_write_folder(const char *path, GTree *files);
bool output_write_bytes(const char *path, const char *bytes, size_t size);
bool output_has_colour(const char *path);
/* Tells the errors of each FileReport, and returns the exit status that they call for. */
int tell_errors(const GPtrArray *files);
/* Likewise, what the report leaves unread. */
int tell_unread(const Report *report, bool fails_on_unread, bool allows_empty);
int complain_of_nothing_read(void);

#endif
