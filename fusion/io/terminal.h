/* Text for a terminal. Whatever is put on a page is made plain first. */
#ifndef FUSION_IO_TERMINAL_H
#define FUSION_IO_TERMINAL_H

#include "fusion/io/json.h"

#include <stdbool.h>

#define BOLD "1"
#define FAINT "2"
#define ALERT "1;35"

typedef struct {
    GString *out;
    bool has_colour;
} Page;

/* The style may be NULL. */
void put(const Page *page, const char *style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void end_line(const Page *page);
const char *plural(unsigned count);
/* How many columns the first `bytes` of a line take up when it is shown. */
unsigned shown_width(const char *line, size_t bytes);
/* The source lines of a place, with a caret, and of another that may be NULL. */
void put_excerpts(const Page *page, const char *indent, const cJSON *main, const cJSON *other);

/* The two halves of that. A note may stand by the caret, and `other` is NULL or on the same line. */
void put_source(const Page *page, const char *indent, const cJSON *excerpt);
void put_carets(const Page *page, const char *indent, const cJSON *excerpt, const cJSON *other,
                const char *note);

/* diagnostics.c */
void put_findings(const Page *page, const cJSON *file, bool shows_notes);
void put_levels(const Page *page, const cJSON *summary, const char *style); /* how many findings each has */
void put_failures(const Page *page, const cJSON *summary);                  /* and ends the line */
void put_outcome(const Page *page, const cJSON *summary, bool shows_notes); /* all that `check` ends with */
void put_gate_summary(const Page *page, const cJSON *summary, bool shows_notes);

#endif
