#include "fusion/io/snippet.h"

#include <string.h>

unsigned character_column(const Snippet *snippet, unsigned column)
{
    const char *line = snippet->source;
    return line && column - 1 <= strlen(line) ? (unsigned)g_utf8_strlen(line, column - 1) + 1 : column;
}

const TrailStep *last_step(const Snippet *snippet)
{
    return snippet->trail && snippet->trail->len > 0 ? snippet->trail->pdata[snippet->trail->len - 1] : NULL;
}

const char *step_on_disk(const TrailStep *step)
{
    return step->raw_path ? step->raw_path : step->path;
}
