/* Text of the user's, made fit to be shown. */
#ifndef FUSION_IO_ESCAPE_H
#define FUSION_IO_ESCAPE_H

#include "frontend/ast/arena.h"

/* Appends it with control characters spelled out, so that it cannot steer a terminal. */
void append_plain(GString *out, const char *text);
/* A copy in which bytes that are not UTF-8 are replaced. NULL stays NULL. */
const char *valid_text(Arena *arena, const char *text);
char *without_spaces(const char *text); /* for comparing code, however it is spaced */

#endif
