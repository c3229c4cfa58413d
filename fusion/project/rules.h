/* The rules that findings are filed under. Their names never change. */
#ifndef FUSION_PROJECT_RULES_H
#define FUSION_PROJECT_RULES_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR, LEVEL_COUNT } Level;

typedef struct {
    const char *name;
    Level level;
    const char *title, *meaning, *help;
} Rule;

const Rule *rule_at(size_t index); /* NULL past the last */
const Rule *rule_named(const char *name);
const char *level_name(Level level);
Level level_named(const char *name); /* LEVEL_COUNT if there is none */

#endif
