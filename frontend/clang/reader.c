/* What every part of the reader needs, and which needs none of them. */
#include "frontend/clang/reader.h"

#include <string.h>

const char *reader_string(Reader *reader, CXString string)
{
    const char *text = clang_getCString(string);
    const char *copy = text ? arena_copy(reader->arena, text, strlen(text) + 1) : "";
    clang_disposeString(string);
    return copy;
}
