/* `@file` on a compiler's command line stands for the words in that file. */
#ifndef FRONTEND_SOURCE_RESPONSE_FILE_H
#define FRONTEND_SOURCE_RESPONSE_FILE_H

#include "frontend/ast/arena.h"

#include <stdbool.h>

typedef struct {
    Arena *arena;
    const char *folder; /* where the compiler runs; NULL for the current one */
    GPtrArray *paths;   /* gets each file that is read */
} ResponseFiles;

/* Adds the word, or those that it stands for. */
bool add_expanded(const ResponseFiles *files, GPtrArray *words, const char *word, GError **error);

#endif
