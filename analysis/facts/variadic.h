/* The builtins behind <stdarg.h> (C11 7.16), and the library's functions that take a va_list. */
#ifndef ANALYSIS_FACTS_VARIADIC_H
#define ANALYSIS_FACTS_VARIADIC_H

#include "frontend/ast/program.h"

typedef enum { LIST_NONE, LIST_START, LIST_COPY, LIST_END, LIST_FORMAT } ListUse;

/* Where a va_list is taken to hold how many arguments it has passed, and a pointer that stands for them. */
enum { LIST_POSITION = 0, LIST_ARGUMENTS = 8 };

ListUse list_use(const Node *call);
/* Of a LIST_FORMAT call: the function that takes the arguments themselves, such as printf for vprintf. */
Function plain_twin(const Node *call);
bool is_next_argument(const Node *node); /* va_arg */

#endif
