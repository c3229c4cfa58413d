/* Which names the linker takes for one. An entity is a Function or a Variable. */
#ifndef FRONTEND_CLANG_SYMBOLS_H
#define FRONTEND_CLANG_SYMBOLS_H

#include "frontend/ast/program.h"

typedef struct Symbols Symbols;

Symbols *symbols_new(Program *program);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

void symbols_rename(Symbols *symbols, const void *entity, const char *label);
void symbols_alias(Symbols *symbols, const void *entity, const char *target);
void symbols_assembly(Symbols *symbols, const char *text); /* at file scope */
/* Makes each use of a function one of the definition behind it, and sets Variable.alias_of. */
void symbols_link(Symbols *symbols);

#endif
