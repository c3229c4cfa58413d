/* The choice of a format. */
#ifndef CLI_SUPPORT_FORMATS_H
#define CLI_SUPPORT_FORMATS_H

#include "fusion/format/format.h"

const char *const *report_formats(void); /* their names, the default first, and then NULL */
char *listed(const char *const *words);
bool format_exists(const char *format, const char *const *formats); /* NULL does. It says why not. */
char *report_text(const Report *report, const char *format,
                  const ViewOptions *options); /* in one that exists */

#endif
