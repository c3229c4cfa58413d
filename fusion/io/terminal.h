/* Text for a terminal. Whatever is put on it is made plain first. */
#ifndef FUSION_IO_TERMINAL_H
#define FUSION_IO_TERMINAL_H

#include "fusion/io/snippet.h"

#include <glib.h>
#include <stdbool.h>

#define BOLD "1"
#define FAINT "2"
#define ALERT "1;35"

typedef struct {
    GString *out;
    bool has_colour;
} Terminal;

/* The style may be NULL. */
void put(const Terminal *terminal, const char *style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void end_line(const Terminal *terminal);
const char *plural(unsigned count);
/* How many columns the first `bytes` of a line take up when it is shown. */
unsigned shown_width(const char *line, size_t bytes);
/* The source lines of a place, with a caret, and of another that may be NULL; then their trails. */
void put_excerpts(const Terminal *terminal, const char *indent, const Snippet *main, const Snippet *other);

/* The two halves of that. A note may stand by the caret, and `other` is NULL or on the same line. */
void put_source(const Terminal *terminal, const char *indent, const Snippet *excerpt);
void put_carets(const Terminal *terminal, const char *indent, const Snippet *excerpt, const Snippet *other,
                const char *note);

#endif
