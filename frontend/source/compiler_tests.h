/* Whether the tests of the compiler in some code can reach a directive. Most only choose attributes and
 * builtins. This goes by names, in any order and in all groups of each `#if`, and so errs towards yes. */
#ifndef FRONTEND_SOURCE_COMPILER_TESTS_H
#define FRONTEND_SOURCE_COMPILER_TESTS_H

#include <glib.h>
#include <stdbool.h>

bool may_ask_for_compiler(const char *text);
/* `texts` are all files of a translation unit but the system's, and `macros` the names of all that it
 * defines. */
bool directives_may_vary(const GPtrArray *texts, GHashTable *macros);

#endif
