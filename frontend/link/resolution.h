/* Which definition an external name stands for. */
#ifndef FRONTEND_LINK_RESOLUTION_H
#define FRONTEND_LINK_RESOLUTION_H

#include "frontend/link/archive.h"

typedef struct {
    const char *name;
    const Symbol *symbol; /* NULL if there is none, or if the file's own stands */
    Absence absence;
    GPtrArray *definers; /* char: paths; NULL unless some are known */
} Resolution;

/* Whether one program can hold both. */
bool can_be_linked(const SymbolTable *a, const SymbolTable *b);
/* As the file `own` sees it. */
Resolution resolve_name(Arena *arena, const Archive *archive, const SymbolTable *own, const char *name);

#endif
