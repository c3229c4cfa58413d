/* The compilers' ThreadSanitizer pass reports a program's accesses to the stub of `loopjury cc`. */
#ifndef ORACLE_HOOKS_H
#define ORACLE_HOOKS_H

#include <stddef.h>

typedef enum { USE_READ = 0, USE_WRITE = 1, USE_ATOMIC = 2 } Use;

/* Each runtime has its own. It is called just before the access, which the instruction at `code` makes. */
void trace_access(const void *address, size_t size, Use use, const void *code);

void trace_accesses(void); /* from now on */

#endif
