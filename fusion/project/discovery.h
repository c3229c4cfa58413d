/* From the paths that a user names to C files. */
#ifndef FUSION_PROJECT_DISCOVERY_H
#define FUSION_PROJECT_DISCOVERY_H

#include "fusion/project/config.h"

typedef struct {
    char *path;
    const char *root;  /* the path that the user named */
    const char *fault; /* why there is nothing to read, or NULL */
    char **flags;      /* its own, or NULL */
    bool is_foreign;   /* it is in another language than C */
} Source;

/* How many files were not read, by cause. */
typedef struct {
    unsigned other_languages, excluded, not_built;
} Omissions;

/* discovery.c */
void source_free(void *source);
/* Folders are searched for `*.c` in order of name, leaving out hidden ones. No file is listed twice. */
GPtrArray *find_sources(const char *const *paths, bool lists_foreign);

/* compile_commands.c: a Source for each command of a build folder's compile_commands.json */
GPtrArray *compile_commands_read(const char *place, GError **error);

/* project.c: `paths` or `commands` may be NULL */
GPtrArray *project_sources(const char *const *paths, const GPtrArray *commands, const Config *config,
                           Omissions *omissions);

#endif
