/* What attributes, and the pragmas that stand for them, say of the Program's types and names. */
#ifndef FRONTEND_CLANG_ATTRIBUTES_H
#define FRONTEND_CLANG_ATTRIBUTES_H

#include "frontend/clang/reader.h"

/* Once the tree is read. The unit must have been parsed with its implicit attributes. */
void read_attributes(Reader *reader);

#endif
