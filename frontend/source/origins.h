/* Which lines a definition is made from: its own, and those of the macros, types, declarations and `#if`s
 * that it depends on. This goes by names alone, and so errs towards too many. No verdict rests on it. */
#ifndef FRONTEND_SOURCE_ORIGINS_H
#define FRONTEND_SOURCE_ORIGINS_H

#include "frontend/ast/program.h"

/* What gives a name its meaning, at file scope. A function's body is none: calls are followed in the tree. */
typedef struct {
    const char *name;
    Place place;
    unsigned end;
} NameSource;

/* Sets the `origins` of the program's functions and of its variables at file scope. */
void trace_origins(Program *program, const GArray *names);

#endif
