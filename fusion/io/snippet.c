#include "fusion/io/snippet.h"

#include <glib.h>
#include <string.h>

unsigned character_column(const Snippet *snippet, unsigned column)
{
    const char *line = snippet->source;
    return line && column - 1 <= strlen(line) ? (unsigned)g_utf8_strlen(line, column - 1) + 1 : column;
}
